#include "formats/onnx/rules/rules.h"
#include "formats/onnx/values/values.h"

const uk_container uk_onnx_model = {&uk_onnx, "onnx", &uk__onnx__model_proto__descriptor, false};

const uk_format_ops uk_onnx = {
    .title = "ONNX",
    .names_values = true,
    .needs_order = true,
    .training_note =
        "Only the specification demands this: neither onnx.checker nor ONNX Runtime checks training graphs.",
    .read = uk_onnx_read,
    .node_schema = &uk__onnx__node_proto__descriptor,
    .function_schema = &uk__onnx__function_proto__descriptor,
    .node_attributes = uk_onnx_node_attributes,
    .function_attributes = uk_onnx_function_attributes,
    .declared_type = uk_onnx_declared_type,
    .constant = uk_onnx_constant,
    .content = uk_onnx_content,
    .source_line = uk_onnx_source_line,
    .check = &uk_onnx_check,
    .infer = &uk_onnx_infer,
    .values = &uk_onnx_values,
    .info = &uk_onnx_info,
    .compare = &uk_onnx_compare,
    .files = &uk_onnx_files,
    .repair = &uk_onnx_repair,
    .convert = &uk_onnx_convert,
    .explain = &uk_onnx_explain,
    .extract = &uk_onnx_extract,
};
