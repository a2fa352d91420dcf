/* ONNX's types, tensors and words in an extract. */
#ifndef UK_FORMATS_ONNX_EXTRACT_TENSORS_H
#define UK_FORMATS_ONNX_EXTRACT_TENSORS_H

#include "formats/emit.h"
#include "formats/onnx/onnx.h"

extern const uk_field_rule uk_onnx_type_rules[], uk_onnx_sparse_rules[];

/* What becomes of a tensor's data in this extract. */
typedef enum uk_onnx_data {
  UK_DATA_KEPT,
  UK_DATA_ZEROED,
  UK_DATA_WITHHELD, /* zeroed only where it cannot become an input, since zeros mean something as sizes */
  UK_DATA_DROPPED
} uk_onnx_data;

uk_onnx_data uk_onnx_data_of(const uk_emitter *self, const uk_tensor *tensor);
uk_copier uk_onnx_copy_tensor;
/* For a type that is not wholly known it writes an opaque one, which claims nothing and still gets a model past the
 * first test of onnx.checker, to the fault that it is to show. */
void uk_onnx_emit_type(uk_emitter *self, uint32_t tag, uk_type type);

bool uk_onnx_is_public(const uk_plan *plan, uk_alias_kind kind, uk_bytes name);
/* Whether an attribute of a node holds what the model has learnt or was built for, as a table or a label does, and no
 * setting of its operator. */
bool uk_onnx_is_data_attribute(const uk_model *model, uint32_t node, uk_bytes name, bool is_list);
/* An Einsum's equation with its letters replaced by a, b, c and so on. Empty if the text is no equation. */
uk_bytes uk_onnx_plain_equation(uk_arena *arena, uk_bytes text);

#endif
