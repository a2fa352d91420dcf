#include "findings/rule.h"

const uk_rule uk_rule_invalid_constant = {
    .name = "invalid-constant",
    .summary = "An axis, an index or another constant is out of range for its input.",
    .meaning = "The value is an attribute or a constant input: an axis, a permutation, an index, the sizes of a split, "
               "a stride or a count of groups. No input of the inferred shape can be used with it.",
    .example = "x: float32[batch,8]\n"
               "y = Softmax(x, axis=2)",
    .cure = "Correct the value, or the shape of the input that it is applied to.",
    .level = UNKNOT_LEVEL_SHAPES,
};
