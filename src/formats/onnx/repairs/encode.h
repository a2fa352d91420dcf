/* The few messages that repairs write anew. */
#ifndef UK_FORMATS_ONNX_REPAIRS_ENCODE_H
#define UK_FORMATS_ONNX_REPAIRS_ENCODE_H

#include "formats/onnx/onnx.h"
#include "wire/message.h"

/* A small tensor of integers or floats, with its content. */
typedef struct uk_onnx_literal {
  uk_type type;
  uk_content content;
} uk_onnx_literal;

/* The nearest number of a float type. A finite one that is too large becomes the largest. */
double uk_onnx_round(uk_element element, double number);

/* Literals in `arena`. A vector's numbers are not copied. */
const uk_onnx_literal *uk_onnx_scalar(uk_arena *arena, uk_element element, double number);
const uk_onnx_literal *uk_onnx_vector(uk_arena *arena, uk_element element, uk_content content);

/* These append the fields of a message. */
void uk_onnx_put_number(uk_text *out, uint32_t tag, int64_t number);
/* The element type and the data, of a TensorProto. */
void uk_onnx_put_data(uk_text *out, const uk_onnx_literal *literal);
void uk_onnx_put_tensor(uk_text *out, uk_bytes name, const uk_onnx_literal *literal);

/* These append one field of a node. `value` holds integers, floats or one string. */
void uk_onnx_put_attribute(uk_text *out, uk_bytes name, const uk_attribute *value);
void uk_onnx_put_constant_value(uk_text *out, const uk_onnx_literal *literal);

#endif
