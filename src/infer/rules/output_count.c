#include "findings/rule.h"

const uk_rule uk_rule_output_count = {
    .name = "output-count",
    .summary = "A node has too many or too few outputs.",
    .meaning = "The node lists more or fewer outputs than its operator makes, or leaves a required one empty.",
    .example = "values = TopK(x, k)    # TopK makes values and indices",
    .cure = "Give the node the outputs that its operator's signature lists. An output that nothing reads still needs a "
            "name.",
    .level = UNKNOT_LEVEL_OPERATORS,
};
