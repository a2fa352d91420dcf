#include "findings/rule.h"

const uk_rule uk_rule_type_not_allowed = {
    .name = "type-not-allowed",
    .summary = "An operator does not take this type.",
    .meaning = "An input or an output has a type that this version of the operator does not allow there.",
    .example = "shape: int32[2]\n"
               "y = Reshape(x, shape)    # shape must be int64",
    .cure = "Cast the value to a type that the operator takes, or use a version of the operator that takes it.",
    .level = UNKNOT_LEVEL_TYPES,
};
