#include "findings/rule.h"

const uk_rule uk_rule_unknown_attribute = {
    .name = "unknown-attribute",
    .summary = "The operator has no such attribute.",
    .meaning = "The node has an attribute that this version of its operator does not define. It may be mistyped, "
               "belong to another version, or have become an input.",
    .example = "opset_import: [\"\" 18]\n"
               "y = ReduceMean<axes = [1]>(x)    # axes is an input from opset 18",
    .cure =
        "Convert the node to the version that the model imports, or remove the attribute if it has its default value.",
    .level = UNKNOT_LEVEL_OPERATORS,
};
