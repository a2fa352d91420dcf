#include "findings/rule.h"

const uk_rule uk_rule_tensor_size = {
    .name = "tensor-size",
    .summary = "A tensor's data does not fit its shape and type.",
    .meaning = "A stored tensor holds more or fewer bytes or numbers than its dimensions and element type need, holds "
               "them in the wrong field, or has no valid type or shape. This is told from lengths alone.",
    .example = "w: float32[4,4], with 32 bytes of data    # needs 64",
    .cure =
        "Correct the tensor's type or dimensions if only they were edited. If data was lost, export the model again.",
    .level = UNKNOT_LEVEL_OPERATORS,
};
