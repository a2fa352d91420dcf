#include "findings/rule.h"

const uk_rule uk_rule_op_deprecated = {
    .name = "op-deprecated",
    .summary = "The operator has been removed.",
    .meaning = "The operator belongs to older versions only. This often follows from raising a model's version number "
               "without converting its nodes.",
    .example = "opset_import: [\"\" 11]\n"
               "y = Upsample(x, scales)    # removed in opset 10",
    .cure = "Use the operator that replaced it, or go back to a version that has it.",
    .level = UNKNOT_LEVEL_OPERATORS,
};
