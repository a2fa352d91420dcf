#include "findings/rule.h"

const uk_rule uk_rule_stale_type = {
    .name = "stale-type",
    .summary = "A value is declared with another type than it has.",
    .meaning = "An output, an input or a `value_info` gives a type, and the node or initializer that makes the value "
               "gives another. A conversion to float16 or an inserted Cast often leaves the old declarations behind.",
    .example = "value_info h: float32\n"
               "h = Cast(x, to=float16)",
    .cure = "Remove the `value_info`, or correct the declaration. If the declaration is right, cast the value.",
    .level = UNKNOT_LEVEL_TYPES,
};
