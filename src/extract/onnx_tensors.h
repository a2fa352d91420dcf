/* ONNX types and tensors in an extract. */
#ifndef UK_EXTRACT_ONNX_TENSORS_H
#define UK_EXTRACT_ONNX_TENSORS_H

#include "extract/emit.h"

extern const uk_field_rule uk_onnx_type_rules[], uk_onnx_sparse_rules[];
/* Copies a tensor, or only its name, type and shape if the extract is not to hold its data. */
uk_copier uk_onnx_copy_tensor;

/* Whether a graph's input, output or value_info says what its value is. */
bool uk_onnx_declares_type(uk_model *model, const uk_value *value);
/* Without an element type it writes an opaque type, which claims nothing and still gets a model past the first test of
 * onnx.checker, to the fault that it is to show. */
void uk_onnx_emit_type(uk_emitter *self, const uk_cut_type *type);

typedef struct uk_constant {
  uk_cut_type type; /* without an element type if the definition is no constant */
  bool loses_data;  /* in this extract */
} uk_constant;

/* Describes an initializer, or the output of a Constant node. */
uk_constant uk_onnx_cut_constant(uk_emitter *self, uk_ref definition);

#endif
