#include "findings/rule.h"

const uk_rule uk_rule_input_shape = {
    .name = "input-shape",
    .summary = "A shape given with --input does not fit the input's declaration.",
    .meaning = "A runtime refuses a tensor whose rank, or whose size on a fixed dimension, is not the declared one.",
    .example = "input x: float32[1,3,224,224]\n"
               "--input x 4x3x224x224",
    .cure = "Feed the declared shape, or export the model again with that dimension dynamic.",
    .level = UNKNOT_LEVEL_SHAPES,
};
