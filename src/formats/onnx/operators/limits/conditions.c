#include "formats/onnx/operators/limits/conditions.h"

#include <inttypes.h>

bool uk_onnx_is_missing(const uk_context *context, const uk_onnx_condition *self) {
  return !uk_attribute_named(context, self->attribute);
}

bool uk_onnx_is_one(const uk_context *context, const uk_onnx_condition *self) {
  return uk_int_attribute(context, self->attribute, 0) == 1;
}

bool uk_onnx_is_negative(const uk_context *context, const uk_onnx_condition *self) {
  return uk_float_attribute(context, self->attribute, 0) < 0;
}

bool uk_onnx_is_not_positive(const uk_context *context, const uk_onnx_condition *self) {
  return uk_float_attribute(context, self->attribute, 1) <= 0;
}

bool uk_onnx_is_not_among(const uk_context *context, const uk_onnx_condition *self) {
  const uk_attribute *attribute = uk_attribute_named(context, self->attribute);
  if (!attribute || !attribute->integers || attribute->is_list) return false;
  if (attribute->kind == UK_ATTRIBUTE_STRING) return !uk_bytes_among(attribute->strings[0], self->values);
  return attribute->kind == UK_ATTRIBUTE_INT &&
         !uk_bytes_among(uk_bytes_of(uk_format(context->scratch, "%" PRId64, attribute->integers[0])), self->values);
}

bool uk_onnx_is_no_block_size(const uk_context *context, const uk_onnx_condition *self) {
  int64_t size = uk_int_attribute(context, self->attribute, self->number);
  return size < self->number || (size & (size - 1)) != 0;
}

#define EACH_INPUT(i, self)                                                                                            \
  for (uint32_t i = 0; (self)->inputs >> (i); (i)++)                                                                   \
    if ((self)->inputs & IN(i))

bool uk_onnx_is_given(const uk_context *context, const uk_onnx_condition *self) {
  bool found = false;
  EACH_INPUT(i, self) found |= uk_has_input(context, i);
  return found;
}

bool uk_onnx_is_absent(const uk_context *context, const uk_onnx_condition *self) {
  bool found = false;
  EACH_INPUT(i, self) found |= !uk_has_input(context, i);
  return found;
}

bool uk_onnx_is_left_empty(const uk_context *context, const uk_onnx_condition *self) {
  bool found = false;
  EACH_INPUT(i, self) found |= i < context->input_count && !uk_has_input(context, i);
  return found;
}

bool uk_onnx_is_unpaired(const uk_context *context, const uk_onnx_condition *self) {
  return uk_onnx_is_given(context, self) && uk_onnx_is_absent(context, self);
}

bool uk_onnx_is_not_single(const uk_context *context, const uk_onnx_condition *self) {
  bool found = false;
  EACH_INPUT(i, self) found |= given_shape(context, i).rank > 0 && uk_onnx_shape_differs(context, i, DIMS(1));
  return found;
}

bool uk_onnx_has_rank(const uk_context *context, const uk_onnx_condition *self) {
  bool found = false;
  EACH_INPUT(i, self) found |= has_rank(given_shape(context, i), (uint32_t)self->number);
  return found;
}

static bool rank_differs(const uk_context *context, uint32_t input, int64_t rank) {
  uk_type shape = given_shape(context, input);
  return shape.has_rank && shape.rank != rank;
}

bool uk_onnx_has_other_rank(const uk_context *context, const uk_onnx_condition *self) {
  bool found = false;
  EACH_INPUT(i, self) found |= rank_differs(context, i, self->number);
  return found;
}

bool uk_onnx_stores_other_rank(const uk_context *context, const uk_onnx_condition *self) {
  bool found = false;
  EACH_INPUT(i, self) found |= rank_differs(context, i, self->number) && uk_input(context, i)->is_stored;
  return found;
}

bool uk_onnx_shape_differs(const uk_context *context, uint32_t input, uk_type wanted) {
  uk_type shape = given_shape(context, input);
  bool found = wanted.has_rank && rank_differs(context, input, wanted.rank);
  for (uint32_t i = 0; i < shape.rank && !found; i++) found = differs(context, shape.dims[i], dim(wanted, i));
  return found;
}

bool uk_onnx_has_output(const uk_context *context, uint32_t output) {
  return output < context->node->output_count && context->model->outputs.at[context->node->first_output + output].name;
}
