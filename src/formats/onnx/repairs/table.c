/* Every repair of an ONNX model, in the order in which fix tries them. Each is defined beside what proposes it. */
#include "formats/onnx/repairs/repairs.h"
#include "formats/onnx/rules/rules.h"

/* Those that no other file names. */
extern const uk_repair_kind uk_repair_move_node, uk_repair_respell_domain, uk_repair_type_attribute;
extern const uk_repair_kind uk_repair_add_import, uk_repair_guess_import, uk_repair_drop_import;
extern const uk_repair_kind uk_repair_set_opset, uk_repair_set_ir_version, uk_repair_drop_default,
    uk_repair_convert_node;
extern const uk_repair_kind uk_repair_widen, uk_repair_guess_type, uk_repair_flatten_sizes, uk_repair_set_scale_axis;
extern const uk_repair_kind uk_repair_free_batch, uk_repair_replace_number, uk_repair_renew_declaration;
extern const uk_repair_kind uk_repair_fuse_relu, uk_repair_square_by_product, uk_repair_copy_scale;

static const uk_repair_step steps[] = {
    /* Names and order, without which nothing can be inferred. */
    {{&uk_repair_drop_function}},
    {{&uk_repair_drop_node, &uk_repair_drop_value}},
    {{&uk_repair_move_node}},
    {{&uk_repair_rebind}},
    {{&uk_repair_rename_value, &uk_repair_rename_node, &uk_repair_name_output}},
    {{&uk_repair_add_identity}},
    {{&uk_repair_name_graph}},
    {{&uk_repair_respell_domain}},
    {{&uk_repair_type_attribute}},
    {{&uk_repair_reorder}},
    /* Versions, which decide what each node means. */
    {{&uk_repair_add_import}},
    {{&uk_repair_guess_import}},
    {{&uk_repair_drop_import}},
    {{&uk_repair_set_opset}},
    {{&uk_repair_set_ir_version}},
    /* Nodes, then their types, then their shapes. */
    {{&uk_repair_drop_default}},
    {{&uk_repair_convert_node}},
    {{&uk_repair_widen}},
    {{&uk_repair_guess_type}},
    {{&uk_repair_flatten_sizes}},
    {{&uk_repair_set_scale_axis}},
    {{&uk_repair_free_batch}},
    {{&uk_repair_replace_number}},
    /* Valid patterns that trip the runtime. */
    {{&uk_repair_fuse_relu}},
    {{&uk_repair_square_by_product}},
    {{&uk_repair_copy_scale}},
    /* Declarations come last, since any other repair may change what they should say. */
    {{&uk_repair_renew_declaration}},
    {{NULL}},
};

const uk_repair_ops uk_onnx_repair = {
    .steps = steps,
    .drop = uk_edit_drop,
    .permute = uk_edit_permute,
    .rebind = uk_onnx_rebind,
    .splice = uk_edits_apply,
};
