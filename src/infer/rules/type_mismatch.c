#include "findings/rule.h"

const uk_rule uk_rule_type_mismatch = {
    .name = "type-mismatch",
    .summary = "Values that must have one type have different ones.",
    .meaning = "The operator needs several of its values to have the same type, and converts none of them itself. A "
               "conversion to float16 that missed a constant is a common cause.",
    .example = "x: float16[8]\n"
               "floor: float32[]\n"
               "y = Add(x, floor)",
    .cure = "Convert or cast the odd value to the type of the others.",
    .level = UNKNOT_LEVEL_TYPES,
};
