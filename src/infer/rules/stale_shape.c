#include "findings/rule.h"

const uk_rule uk_rule_stale_shape = {
    .name = "stale-shape",
    .summary = "A value is declared with another shape than it has.",
    .meaning =
        "The declared rank, or a declared number, differs from the inferred one. A runtime mostly goes on with a "
        "warning, but a strict checker refuses the model and compilers plan with the wrong size. An input whose "
        "initializer has another shape is refused by all.",
    .example = "output labels: int64[1,1,5]\n"
               "labels = ArgMax(scores, keepdims=0)    # [1,5]",
    .cure = "Remove the `value_info`, or declare the inferred shape.",
    .level = UNKNOT_LEVEL_SHAPES,
};
