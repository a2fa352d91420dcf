/* Stored tensors: their types, and the content of small ones. */
#include "formats/onnx/onnx.h"
#include "wire/numbers.h"

static const uint32_t data_tags[] = {ONNX_TENSOR_FLOATS, ONNX_TENSOR_INT32S,  ONNX_TENSOR_STRINGS,
                                     ONNX_TENSOR_INT64S, ONNX_TENSOR_DOUBLES, ONNX_TENSOR_UINT64S};

static void set_dims(uk_type *type, uk_numbers dims) {
  for (uint32_t i = 0; i < dims.count; i++)
    if (!uk_size_is_number(dims.at[i])) dims.at[i] = INT64_MIN;
  type->has_rank = true;
  type->dims = dims.at;
  type->rank = dims.count;
}

uk_tensor uk_onnx_decode_tensor(uk_arena *arena, uk_model *model, const uk_field *message) {
  uk_tensor tensor = {.type.kind = UK_TENSOR, .span = message->span};
  uk_numbers dims = {0};
  uint64_t raw_length = 0;
  uk_cursor cursor = uk_open(&model->source, message, NULL);
  for (uk_field field; uk_next(&cursor, &field);) {
    uint64_t length = field.value.end - field.value.start;
    if (uk_field_repeats(&field, ONNX_TENSOR_DIM)) {
      uk_read_numbers(arena, &model->source, &field, ONNX_TENSOR_DIM, &dims, UK_MAX_NAME);
    } else if (field.tag == ONNX_TENSOR_TYPE) {
      tensor.type.element = (uint8_t)uk_onnx_element((int32_t)field.varint);
      tensor.type.has_strange_element = !tensor.type.element && (int32_t)field.varint != 0;
    } else if (field.tag == ONNX_TENSOR_DATA_LOCATION) {
      tensor.is_external = field.varint == 1;
    } else if (field.tag == ONNX_TENSOR_RAW_DATA) {
      tensor.has_raw_data = true;
      raw_length = length;
    } else {
      for (size_t i = 0; i < UK_COUNT(data_tags); i++) {
        if (!uk_field_repeats(&field, data_tags[i])) continue;
        tensor.data_length += length;
        if (length > 0 || field.tag == ONNX_TENSOR_STRINGS) tensor.data_fields |= 1U << uk_field_number(&field);
      }
    }
  }
  if (tensor.has_raw_data) tensor.data_length = raw_length;
  if (raw_length > 0) tensor.data_fields |= 1U << (ONNX_TENSOR_RAW_DATA >> 3);
  set_dims(&tensor.type, dims);
  return tensor;
}

uk_tensor uk_onnx_decode_sparse_tensor(uk_arena *arena, uk_model *model, const uk_field *message) {
  uk_tensor tensor = {0};
  uk_numbers dims = {0};
  uk_cursor cursor = uk_open(&model->source, message, NULL);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag == ONNX_SPARSE_VALUES) tensor = uk_onnx_decode_tensor(arena, model, &field);
    if (uk_field_repeats(&field, ONNX_SPARSE_DIM))
      uk_read_numbers(arena, &model->source, &field, ONNX_SPARSE_DIM, &dims, UK_MAX_NAME);
  }
  tensor.span = message->span;
  tensor.type.kind = UK_SPARSE_TENSOR;
  set_dims(&tensor.type, dims);
  return tensor;
}

/* A Constant that holds a number or a list counts too: its span is then the attribute's, and it has no data. */
static bool constant_of_node(uk_arena *arena, uk_model *model, uint32_t node, uk_tensor *tensor) {
  if (model->nodes.at[node].role != UK_ROLE_CONSTANT) return false;
  uk_attributes attributes = uk_node_attributes(arena, model, node);
  const uk_attribute *value = attributes.at;
  if (attributes.count != 1 || value->reference) return false;
  uk_bytes name = uk_name_bytes(model, value->name);
  if (value->kind == UK_ATTRIBUTE_TENSOR || value->kind == UK_ATTRIBUTE_SPARSE_TENSOR) {
    if (value->is_list || !value->tensors ||
        !uk_bytes_are(name, value->kind == UK_ATTRIBUTE_TENSOR ? "value" : "sparse_value"))
      return false;
    *tensor = value->tensors[0];
    return true;
  }
  static const struct {
    const char *names[2];
    uk_element element;
  } forms[] = {[UK_ATTRIBUTE_FLOAT] = {{"value_float", "value_floats"}, UK_FLOAT32},
               [UK_ATTRIBUTE_INT] = {{"value_int", "value_ints"}, UK_INT64},
               [UK_ATTRIBUTE_STRING] = {{"value_string", "value_strings"}, UK_STRING}};
  if (!value->kind || value->kind >= UK_COUNT(forms) || !uk_bytes_are(name, forms[value->kind].names[value->is_list]))
    return false;
  uk_size *length = UK_NEW(arena, uk_size, 1);
  *length = value->count;
  *tensor = (uk_tensor){.span = value->span,
                        .attribute = value,
                        .type = {.kind = UK_TENSOR,
                                 .element = (uint8_t)forms[value->kind].element,
                                 .has_rank = true,
                                 .rank = value->is_list,
                                 .dims = length}};
  return true;
}

bool uk_onnx_constant(uk_arena *arena, uk_model *model, uk_ref definition, uk_tensor *tensor) {
  if (definition == UK_NONE) return false;
  const uk_value *value = uk_ref_value(model, definition);
  if (!value) return constant_of_node(arena, model, uk_producer(model, definition), tensor);
  if (value->kind != UK_VALUE_INITIALIZER && value->kind != UK_VALUE_SPARSE_INITIALIZER) return false;
  uk_field field = uk_field_at(&model->source, value->span);
  *tensor = (value->kind == UK_VALUE_INITIALIZER ? uk_onnx_decode_tensor : uk_onnx_decode_sparse_tensor)(arena, model,
                                                                                                         &field);
  return true;
}

uint32_t uk_onnx_data_tag(uk_element element) {
  switch (element) {
  case UK_FLOAT32:
  case UK_COMPLEX64: return ONNX_TENSOR_FLOATS;
  case UK_FLOAT64:
  case UK_COMPLEX128: return ONNX_TENSOR_DOUBLES;
  case UK_INT64: return ONNX_TENSOR_INT64S;
  case UK_UINT32:
  case UK_UINT64: return ONNX_TENSOR_UINT64S;
  case UK_STRING: return ONNX_TENSOR_STRINGS;
  default: return ONNX_TENSOR_INT32S;
  }
}

/* The bits of each element; fewer or more than `count` if the data does not fit. */
static uk_numbers read_bits(uk_arena *arena, uk_model *model, const uk_tensor *tensor, uint32_t count) {
  enum { LONGEST_NUMBER = 10 };
  uk_numbers bits = {0};
  size_t width = uk_element_bits(tensor->type.element) / 8;
  uint32_t tag = uk_onnx_data_tag(tensor->type.element);
  uk_cursor cursor = uk_open_at(&model->source, tensor->span, NULL);
  uk_field field;
  if (!tensor->has_raw_data) {
    while (tensor->data_length <= (uint64_t)count * LONGEST_NUMBER && uk_next(&cursor, &field))
      if (uk_field_repeats(&field, tag)) uk_read_numbers(arena, &model->source, &field, tag, &bits, count + 1);
  } else if (tensor->data_length == count * width && uk_find_last(cursor, ONNX_TENSOR_RAW_DATA, &field)) {
    const char *raw = uk_source_peek(&model->source, field.value.start, count * width);
    UK_RESERVE(arena, bits, count);
    for (; bits.count < count; bits.count++)
      bits.at[bits.count] = (int64_t)uk_little_endian(raw + bits.count * width, width);
  }
  return bits;
}

uk_content uk_onnx_content(uk_arena *arena, uk_model *model, const uk_tensor *tensor) {
  uk_element element = tensor->type.element;
  uint32_t count = (uint32_t)uk_element_count(tensor->type);
  if (tensor->is_external || tensor->type.kind != UK_TENSOR || !uk_element_has_content(element)) return (uk_content){0};
  if (count > 0 && tensor->attribute)
    return element == UK_INT64 ? (uk_content){count, tensor->attribute->integers, NULL}
                               : (uk_content){count, NULL, tensor->attribute->floats};
  uk_numbers bits = count > 0 ? read_bits(arena, model, tensor, count) : (uk_numbers){0};
  return bits.count == count ? uk_content_from_bits(arena, element, bits.at, count) : (uk_content){0};
}
