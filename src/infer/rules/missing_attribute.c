#include "findings/rule.h"

const uk_rule uk_rule_missing_attribute = {
    .name = "missing-attribute",
    .summary = "A required attribute is missing.",
    .meaning = "The operator needs an attribute that has no default, and the node does not give it.",
    .example = "y = Concat(a, b)    # no axis",
    .cure = "Add the attribute. Only the model's source can tell its value.",
    .level = UNKNOT_LEVEL_OPERATORS,
};
