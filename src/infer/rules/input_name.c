#include "findings/rule.h"

const uk_rule uk_rule_input_name = {
    .name = "input-name",
    .summary = "A feed lacks one of the inputs, or has a name that is none.",
    .meaning = "A runtime needs every input that has no default, and refuses any other name. A newer export often has "
               "an input that the program does not know, such as `position_ids`.",
    .example = "inputs: input_ids, position_ids\n"
               "feed = {\"input_ids\": ids}",
    .cure = "Feed exactly the inputs that `unknot info` lists.",
    .level = UNKNOT_LEVEL_TYPES,
};
