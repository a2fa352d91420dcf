/* Reading ONNX models. */
#ifndef UK_FORMATS_ONNX_ONNX_H
#define UK_FORMATS_ONNX_ONNX_H

#include "formats/onnx/fields.h"
#include "model/attribute.h"
#include "model/build.h"

extern const uk_format_ops uk_onnx;
extern const uk_container uk_onnx_model;
extern const struct uk_infer_ops uk_onnx_infer;
extern const struct uk_info_ops uk_onnx_info;
extern const struct uk_work_ops uk_onnx_work;
extern const struct uk_compare_ops uk_onnx_compare;
extern const struct uk_file_ops uk_onnx_files;
extern const struct uk_repair_ops uk_onnx_repair;
extern const struct uk_convert_ops uk_onnx_convert;
extern const struct uk_explain_ops uk_onnx_explain;
extern const struct uk_extract_ops uk_onnx_extract;

/* An entry of a training step's initialization_binding or update_binding. */
typedef struct uk_onnx_training_binding {
  uint32_t step;
  bool is_update;
  uk_name key, value;
} uk_onnx_training_binding;

/* The model's `details`. */
typedef struct uk_onnx_details {
  int64_t ir_version;
  UK_LIST(uk_onnx_training_binding) bindings;
  uk_ids spelled_out; /* the nodes that give the standard domain by its name */
} uk_onnx_details;

static inline const uk_onnx_details *uk_onnx_details_of(const uk_model *model) { return model->details; }
static inline int64_t uk_onnx_ir_version(const uk_model *model) { return uk_onnx_details_of(model)->ir_version; }

void uk_onnx_read(uk_model *model);

/* A name and the field that holds it; all zero if there is none. */
typedef struct uk_named {
  uk_name name;
  uk_span field;
} uk_named;

/* Reads a tensor's description, never its data, and records it if that is external. `node` may be UK_NONE. */
uk_named uk_onnx_read_tensor(uk_model *model, const uk_field *tensor, uint32_t scope, uint32_t node);
/* Where the external tensor in the field at `span` says that its data is. Its place in the model is not filled in. */
uk_external uk_onnx_describe_external(uk_model *model, uk_span span);
/* Lists the distinct side files, once every tensor has been read. */
void uk_onnx_list_side_files(uk_model *model);
/* The bits of one element of a data type; 0 for strings and unknown types. */
uint32_t uk_onnx_element_bits(uint64_t data_type);

/* See model/attribute.h. */
uk_attributes uk_onnx_node_attributes(uk_arena *arena, uk_model *model, uint32_t node);
uk_attributes uk_onnx_function_attributes(uk_arena *arena, uk_model *model, uint32_t scope);
uk_type uk_onnx_declared_type(uk_arena *arena, uk_model *model, uint32_t value);
bool uk_onnx_constant(uk_arena *arena, uk_model *model, uk_ref definition, uk_tensor *tensor);
uk_content uk_onnx_content(uk_arena *arena, uk_model *model, const uk_tensor *tensor);

/* Each decodes the message in `field`. */
uk_type uk_onnx_decode_type(uk_arena *arena, uk_model *model, const uk_field *field);
uk_tensor uk_onnx_decode_tensor(uk_arena *arena, uk_model *model, const uk_field *field);
uk_tensor uk_onnx_decode_sparse_tensor(uk_arena *arena, uk_model *model, const uk_field *field);

/* The value of an attribute's `type` field for this kind, or 0. */
uint32_t uk_onnx_attribute_type(uk_attribute_kind kind, bool is_list);
/* The field that holds the data of this type, where that is not raw. */
uint32_t uk_onnx_data_tag(uk_element element);
/* The element type of a TensorProto.DataType, or none. Up to the newest, the two have the same numbers. */
static inline uk_element uk_onnx_element(int64_t data_type) {
  return data_type > 0 && data_type <= UK_INT2 ? (uk_element)data_type : UK_NO_ELEMENT;
}

uk_source_line uk_onnx_source_line(uk_arena *arena, uk_model *model, uint32_t node);

#endif
