#include "findings/rule.h"

const uk_rule uk_rule_op_too_new = {
    .name = "op-too-new",
    .summary = "The operator is newer than the opset or the target.",
    .meaning = "The operator exists, but only from a later opset than the one that the model imports, or in a later "
               "release than the target.",
    .example = "opset_import: [\"\" 11]\n"
               "y = Einsum(x, w)    # Einsum came with opset 12",
    .cure = "Export or convert the model to an opset that has the operator, or use a newer runtime.",
    .level = UNKNOT_LEVEL_OPERATORS,
};
