#include "findings/rule.h"

const uk_rule uk_rule_input_type = {
    .name = "input-type",
    .summary = "An input is fed another type than it declares.",
    .meaning = "A runtime converts nothing that is fed to it. NumPy makes float64 by default, and JavaScript programs "
               "often feed int32 for int64.",
    .example = "input x: float32[1,3]\n"
               "--input x 'float64[1,3]'",
    .cure = "Convert the tensor to the declared type before feeding it.",
    .level = UNKNOT_LEVEL_TYPES,
};
