#include "findings/rule.h"

const uk_rule uk_rule_input_shape = {
    .name = "input-shape",
    .summary = "An input is fed a shape with which the model does not run.",
    .meaning = "A runtime refuses a tensor whose rank, or whose size on a fixed dimension, is not the declared one. A "
               "free dimension has conditions too: a mask must cover the cache, a text must fit the table of "
               "positions, and an image must survive the strides.",
    .example = "input images: float32[1,3,height,width]\n"
               "--input images 1x3x33x64",
    .cure = "Pad, cut or resize the input to one of the sizes that the finding names. `unknot info` lists the "
            "conditions. For a fixed dimension, export the model again with it dynamic.",
    .level = UNKNOT_LEVEL_SHAPES,
};
