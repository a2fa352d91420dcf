#include "findings/rule.h"

const uk_rule uk_rule_attribute_value = {
    .name = "attribute-value",
    .summary = "An attribute has a value that the operator does not take.",
    .meaning = "The attribute is of the right kind, but its value is not among those that the operator allows, "
               "whatever its inputs.",
    .example = "y = Conv<auto_pad = \"SAME\">(x, w)    # SAME_UPPER or SAME_LOWER",
    .cure = "Set the attribute to one of the values that the finding lists.",
    .level = UNKNOT_LEVEL_OPERATORS,
};
