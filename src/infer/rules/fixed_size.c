#include "findings/rule.h"

const uk_rule uk_rule_fixed_size = {
    .name = "fixed-size",
    .summary = "A dimension is declared free, but the model runs for one value only.",
    .meaning =
        "An exporter that traces one example turns its sizes into constants. The input still names the dimension, "
        "so the model loads, and fails for any other size. The finding names the constant that pins it.",
    .example = "x: float32[batch,2,3]\n"
               "y = Reshape(x, [1,6])",
    .cure = "Export again with the dimension dynamic, put -1 in the constant, or declare the one size that works.",
    .level = UNKNOT_LEVEL_SHAPES,
};
