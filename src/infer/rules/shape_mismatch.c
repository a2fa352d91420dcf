#include "findings/rule.h"

const uk_rule uk_rule_shape_mismatch = {
    .name = "shape-mismatch",
    .summary = "A node cannot work on inputs of these shapes.",
    .meaning =
        "Ranks or sizes that must agree do not, for any input or for those given with `--input`. Such a model may "
        "load, and then fails on its first run. The finding shows where each clashing size came from. In a "
        "subgraph that may never run, it is a warning.",
    .example = "h: float32[batch,64]\n"
               "w: float32[10,64]\n"
               "y = MatMul(h, w)    # w needs 64 rows",
    .cure = "Correct the input, weight or constant that gives the wrong size, or the node that reads it.",
    .level = UNKNOT_LEVEL_SHAPES,
};
