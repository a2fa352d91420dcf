/* Every repair of a TensorFlow graph, in the order in which fix tries them. */
#include "formats/tensorflow/repairs/repairs.h"

static const uk_repair_step steps[] = {
    {{&uk_repair_drop_byte_order_mark}},
    {{&uk_repair_drop_function}},
    {{&uk_repair_drop_node, &uk_repair_drop_value}},
    {{&uk_repair_rebind}},
    {{&uk_repair_control_last, &uk_repair_drop_colocation}},
    {{&uk_repair_reorder}},
    {{&uk_repair_drop_attribute}},
    {{&uk_repair_add_attribute}},
    {{NULL}},
};

const uk_repair_ops uk_tf_repair = {
    .steps = steps,
    .drop = uk_edit_drop,
    .permute = uk_edit_permute,
    .rebind = uk_tf_rebind,
    .splice = uk_edits_apply,
};
