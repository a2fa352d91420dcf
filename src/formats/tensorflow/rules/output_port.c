#include "formats/tensorflow/rules/rules.h"

const uk_rule uk_rule_output_port = {
    .name = "output-port",
    .summary = "An input names an output that its producer does not have.",
    .meaning = "A node's operator and attributes settle how many outputs it has, and in a function what they are "
               "called. A return or a signature may make the same mistake.",
    .example = "halves = Split(axis, x)    # num_split: 2\n"
               "sum = AddV2(halves:1, halves:2)",
    .cure = "Correct the port, which counts from 0. To wait for a node that has no output, write a control input.",
    .level = UNKNOT_LEVEL_OPERATORS,
    .format = &uk_tensorflow,
};
