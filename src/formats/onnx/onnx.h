/* Reading ONNX models. */
#ifndef UK_FORMATS_ONNX_ONNX_H
#define UK_FORMATS_ONNX_ONNX_H

#include "formats/build.h"
#include "formats/onnx/fields.h"

void uk_onnx_read(uk_model *model);

/* A name and the field that holds it; all zero if there is none. */
typedef struct uk_named {
  uk_name name;
  uk_span field;
} uk_named;

/* Reads a tensor's description, never its data, and records it if that is external. `node` may be UK_NONE. */
uk_named uk_onnx_read_tensor(uk_model *model, const uk_field *tensor, uint32_t scope, uint32_t node);
/* Lists the distinct side files, once every tensor has been read. */
void uk_onnx_list_side_files(uk_model *model);
/* The bits of one element of a data type; 0 for strings and unknown types. */
uint32_t uk_onnx_element_bits(uint64_t data_type);

/* The type that a graph's input, output or value_info declares; NULL if it declares none. */
const Uk__Onnx__Type *uk_onnx_value_type(uk_arena *arena, uk_model *model, const uk_value *value);

/* The line of Python that made a node. */
typedef struct uk_source_line {
  uk_bytes file; /* empty if the node carries no trace */
  uint64_t line;
  uk_bytes code; /* may be empty */
} uk_source_line;

uk_source_line uk_onnx_source_line(uk_arena *arena, uk_model *model, uint32_t node);

#endif
