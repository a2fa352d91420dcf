#include "findings/rule.h"

const uk_rule uk_rule_attribute_type = {
    .name = "attribute-type",
    .summary = "An attribute is of the wrong kind, or garbled.",
    .meaning = "The attribute holds another kind of value than its operator defines, or is not well formed: it has no "
               "name, is given twice, or does not hold what it says.",
    .example = "y = Softmax<axis = 1.0>(x)    # axis is an int",
    .cure = "Write the attribute again, as the kind that the operator defines.",
    .level = UNKNOT_LEVEL_OPERATORS,
};
