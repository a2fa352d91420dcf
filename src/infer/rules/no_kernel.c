#include "findings/rule.h"

const uk_rule uk_rule_no_kernel = {
    .name = "no-kernel",
    .summary = "The runtime cannot compute this operator for these types.",
    .meaning =
        "The node is valid, but the runtime has no kernel for this version of the operator with these types on "
        "a CPU. It is an error when that runtime is the target, or a warning where the target may as well be a GPU.",
    .example = "x: float64[1,3,8,8]\n"
               "y = Conv(x, w)    # only float32 has a kernel",
    .cure = "Cast to a type that has a kernel, or use a release or a device that has one.",
    .level = UNKNOT_LEVEL_TYPES,
};
