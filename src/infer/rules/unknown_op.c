#include "findings/rule.h"

const uk_rule uk_rule_unknown_op = {
    .name = "unknown-op",
    .summary = "No known operator has this name.",
    .meaning = "The operator is not one that the checker or the runtime defines. Its name may be mistyped, it may be "
               "in the wrong domain, or it may come from a plugin, which is only a warning unless a target is given.",
    .example = "y = Rellu(x)    # Relu was meant",
    .cure = "Correct the name or the domain, or load the library that registers the operator before the model.",
    .level = UNKNOT_LEVEL_OPERATORS,
};
