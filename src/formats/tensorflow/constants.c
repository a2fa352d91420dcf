/* Stored tensors: their types, and the content of small ones. */
#include "formats/tensorflow/tensorflow.h"
#include "wire/numbers.h"
#include "wire/text_format.h"

uk_tensor uk_tf_decode_tensor(uk_arena *arena, uk_model *model, const uk_field *message) {
  uk_tensor tensor = {.type = {.kind = UK_TENSOR, .has_rank = true}, .span = message->span};
  uint64_t raw_length = 0;
  uk_cursor cursor = uk_open(&model->source, message, &uk__tf__tensor_proto__descriptor);
  for (uk_field field; uk_next(&cursor, &field);) {
    uint64_t length = field.value.end - field.value.start;
    if (field.tag == TF_TENSOR_TYPE) {
      uk_type type = uk_tf_type(field.varint);
      tensor.type.element = type.element;
      tensor.type.has_strange_element = type.has_strange_element;
    } else if (field.tag == TF_TENSOR_SHAPE) {
      uk_tf_read_shape(arena, uk_enter(&cursor, &field), &tensor.type);
    } else if (field.tag == TF_TENSOR_CONTENT) {
      raw_length = model->source.text ? uk_text_decoded_length(&model->source, field.value) : length;
    } else if (field.tag > TF_TENSOR_CONTENT && uk_field_number(&field) < 32) {
      tensor.data_length += length;
      tensor.data_fields |= 1U << uk_field_number(&field);
    }
  }
  if (raw_length > 0) {
    tensor.has_raw_data = true;
    tensor.data_length = raw_length;
    tensor.data_fields |= 1U << (TF_TENSOR_CONTENT >> 3);
  }
  tensor.is_external = !tensor.data_fields && uk_tf_details_of(model)->has_external_weights;
  return tensor;
}

bool uk_tf_constant(uk_arena *arena, uk_model *model, uk_ref definition, uk_tensor *tensor) {
  uint32_t node = uk_producer(model, definition);
  if (node == UK_NONE || model->nodes.at[node].role != UK_ROLE_CONSTANT) return false;
  const uk_attribute *value = uk_find_attribute(model, uk_node_attributes(arena, model, node), "value");
  if (!value || value->kind != UK_ATTRIBUTE_TENSOR || value->is_list) return false;
  *tensor = value->tensors[0];
  return true;
}

uk_tf_strings uk_tf_read_strings(uk_arena *arena, uk_model *model, const uk_tensor *tensor) {
  uk_tf_strings strings = {0};
  uk_cursor cursor = uk_open_at(&model->source, tensor->span, &uk__tf__tensor_proto__descriptor);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag != TF_TENSOR_STRINGS) continue;
    if (field.value.end - field.value.start > UK_MAX_NAME) return (uk_tf_strings){0};
    UK_PUSH(arena, strings, uk_bytes_copy(arena, uk_field_bytes(cursor.source, &field)));
  }
  return strings;
}

uint32_t uk_tf_data_tag(uk_element element) {
  switch (element) {
  case UK_FLOAT32: return TF_TENSOR_FLOATS;
  case UK_FLOAT64: return TF_TENSOR_DOUBLES;
  case UK_FLOAT16:
  case UK_BFLOAT16: return TF_TENSOR_HALVES;
  case UK_INT64: return TF_TENSOR_INT64S;
  case UK_UINT32: return TF_TENSOR_UINT32S;
  case UK_UINT64: return TF_TENSOR_UINT64S;
  case UK_BOOL: return TF_TENSOR_BOOLS;
  default: return TF_TENSOR_INTS;
  }
}

/* A list that is too short goes on with its last number, and an empty one with zeros. */
static uk_numbers read_listed(uk_arena *arena, uk_cursor cursor, uint32_t tag, uint32_t count) {
  uk_numbers bits = {0};
  for (uk_field field; bits.count <= count && uk_next(&cursor, &field);)
    if (uk_tf_holds_numbers(cursor.source, &field, tag))
      uk_read_numbers(arena, cursor.source, &field, tag, &bits, count + 1);
  int64_t last = bits.count > 0 ? bits.at[bits.count - 1] : 0;
  while (bits.count < count) UK_PUSH(arena, bits, last);
  return bits;
}

uk_content uk_tf_content(uk_arena *arena, uk_model *model, const uk_tensor *tensor) {
  uk_element element = tensor->type.element;
  if (tensor->is_external || !uk_element_has_content(element) || !tensor->type.has_rank) return (uk_content){0};
  uint32_t count = (uint32_t)uk_element_count(tensor->type);
  size_t width = uk_element_bits(element) / 8;
  uk_cursor cursor = uk_open_at(&model->source, tensor->span, &uk__tf__tensor_proto__descriptor);
  uk_numbers bits = {0};
  if (!tensor->has_raw_data) {
    bits = read_listed(arena, cursor, uk_tf_data_tag(element), count);
  } else if (tensor->data_length == count * width) {
    uk_bytes raw = uk_find_bytes(cursor, TF_TENSOR_CONTENT);
    for (size_t at = 0; at + width <= raw.length; at += width)
      UK_PUSH(arena, bits, (int64_t)uk_little_endian(raw.at + at, width));
  }
  return bits.count == count ? uk_content_from_bits(arena, element, bits.at, count) : (uk_content){0};
}
