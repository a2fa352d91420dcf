#include "findings/rule.h"

const uk_rule uk_rule_input_count = {
    .name = "input-count",
    .summary = "A node has too many or too few inputs.",
    .meaning = "The node lists more or fewer inputs than its operator takes, or leaves a required one empty. "
               "Attributes of older versions often became inputs.",
    .example = "y = Add(x)    # Add takes 2",
    .cure = "Give the node the inputs that its operator's signature lists.",
    .level = UNKNOT_LEVEL_OPERATORS,
};
