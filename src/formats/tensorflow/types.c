/* Element types and shapes, and the types that a graph's arguments, returns and signatures declare. */
#include "formats/tensorflow/tensorflow.h"

#define TYPE(name) [UK__TF__DATA_TYPE__DT_##name]

static const uint8_t elements[] = {
    TYPE(FLOAT) = UK_FLOAT32,
    TYPE(DOUBLE) = UK_FLOAT64,
    TYPE(INT32) = UK_INT32,
    TYPE(UINT8) = UK_UINT8,
    TYPE(INT16) = UK_INT16,
    TYPE(INT8) = UK_INT8,
    TYPE(STRING) = UK_STRING,
    TYPE(COMPLEX64) = UK_COMPLEX64,
    TYPE(INT64) = UK_INT64,
    TYPE(BOOL) = UK_BOOL,
    TYPE(QINT8) = UK_QINT8,
    TYPE(QUINT8) = UK_QUINT8,
    TYPE(QINT32) = UK_QINT32,
    TYPE(BFLOAT16) = UK_BFLOAT16,
    TYPE(QINT16) = UK_QINT16,
    TYPE(QUINT16) = UK_QUINT16,
    TYPE(UINT16) = UK_UINT16,
    TYPE(COMPLEX128) = UK_COMPLEX128,
    TYPE(HALF) = UK_FLOAT16,
    TYPE(RESOURCE) = UK_RESOURCE,
    TYPE(VARIANT) = UK_VARIANT,
    TYPE(UINT32) = UK_UINT32,
    TYPE(UINT64) = UK_UINT64,
    TYPE(FLOAT8_E5M2) = UK_FLOAT8_E5M2,
    TYPE(FLOAT8_E4M3FN) = UK_FLOAT8_E4M3FN,
    TYPE(FLOAT8_E4M3FNUZ) = UK_FLOAT8_E4M3FNUZ,
    TYPE(FLOAT8_E4M3B11FNUZ) = UK_FLOAT8_E4M3B11FNUZ,
    TYPE(FLOAT8_E5M2FNUZ) = UK_FLOAT8_E5M2FNUZ,
    TYPE(INT4) = UK_INT4,
    TYPE(UINT4) = UK_UINT4,
};

uk_type uk_tf_type(uint64_t data_type) {
  const uint32_t to_reference = UK__TF__DATA_TYPE__DT_FLOAT_REF - UK__TF__DATA_TYPE__DT_FLOAT;
  uint32_t number = (uint32_t)data_type, base = number > to_reference ? number - to_reference : number;
  return (uk_type){.kind = UK_TENSOR,
                   .element = base < UK_COUNT(elements) ? elements[base] : UK_NO_ELEMENT,
                   .has_strange_element = number >= UK_COUNT(elements)};
}

uint32_t uk_tf_data_type(uk_element element) {
  for (uint32_t number = 0; number < UK_COUNT(elements); number++)
    if (elements[number] == element) return number;
  return 0;
}

bool uk_tf_is_type_name(uk_bytes name) {
  for (unsigned i = 0; i < uk__tf__data_type__descriptor.n_values; i++)
    if (uk_bytes_are(name, uk__tf__data_type__descriptor.values[i].name)) return true;
  return false;
}

void uk_tf_read_shape(uk_arena *arena, uk_cursor shape, uk_type *type) {
  UK_LIST(uk_size) dims = {0};
  type->has_rank = true;
  for (uk_field field; uk_next(&shape, &field);) {
    if (field.tag == TF_SHAPE_UNKNOWN_RANK) type->has_rank = !field.varint;
    if (field.tag != TF_SHAPE_DIM) continue;
    uk_field size = {0};
    uk_find_last(uk_enter(&shape, &field), TF_DIM_SIZE, &size);
    UK_PUSH(arena, dims, (int64_t)size.varint < 0 ? UK_SIZE_UNKNOWN : (int64_t)size.varint);
  }
  type->dims = dims.at;
  type->rank = type->has_rank ? dims.count : 0;
}

uk_type uk_tf_declared_type(uk_arena *arena, uk_model *model, uint32_t value) {
  uk_tf_declaration declaration = uk_tf_details_of(model)->declarations.at[value];
  bool is_signature = model->values.at[value].kind == UK_VALUE_SIGNATURE;
  uk_type type = {0};
  if (!declaration.span.end || declaration.is_list) return type;
  uk_field shape = {0};
  uk_cursor cursor = uk_open_at(&model->source, declaration.span,
                                is_signature ? &uk__tf__tensor_info__descriptor : &uk__tf__arg_def__descriptor);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag == (is_signature ? TF_TENSOR_INFO_TYPE : TF_ARGUMENT_TYPE)) type = uk_tf_type(field.varint);
    if (is_signature && field.tag == TF_TENSOR_INFO_SHAPE) shape = field;
  }
  if (!type.element) return (uk_type){0};
  type.has_strange_element = false; /* a reference to a variable is fed and fetched as its value */
  if (shape.tag) uk_tf_read_shape(arena, uk_enter(&cursor, &shape), &type);
  return type;
}
