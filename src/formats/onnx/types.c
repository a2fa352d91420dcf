/* The types that values declare. */
#include "formats/onnx/onnx.h"

typedef UK_LIST(uk_size) sizes;

static uk_size decode_dimension(uk_model *model, const uk_field *dimension) {
  uk_size size = UK_SIZE_UNKNOWN;
  uk_cursor cursor = uk_open(&model->source, dimension, NULL);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag == ONNX_DIM_VALUE) size = field.varint <= INT64_MAX ? (uk_size)field.varint : UK_SIZE_UNKNOWN;
    if (field.tag != ONNX_DIM_PARAM) continue;
    uk_name name = uk_intern(&model->names, uk_field_bytes(&model->source, &field));
    size = name ? uk_size_tagged(UK_SIZE_IS_NAME, name) : UK_SIZE_UNKNOWN;
  }
  return size;
}

static void set_element(uk_type *type, uint64_t data_type) {
  type->element = (uint8_t)uk_onnx_element((int32_t)data_type);
  type->has_strange_element = !type->element && (int32_t)data_type != 0;
}

/* A message that is given twice is merged, so these add to what `type` has. */
static void merge_tensor_type(uk_arena *arena, uk_model *model, uk_cursor cursor, uk_type *type) {
  sizes dims = {(uk_size *)type->dims, type->rank, type->rank};
  for (uk_field field, dimension; uk_next(&cursor, &field);) {
    if (field.tag == ONNX_TYPE_ELEMENT) set_element(type, field.varint);
    if (field.tag != ONNX_TYPE_SHAPE) continue;
    type->has_rank = true;
    for (uk_cursor shape = uk_enter(&cursor, &field); uk_next(&shape, &dimension);)
      if (dimension.tag == ONNX_SHAPE_DIM) UK_PUSH(arena, dims, decode_dimension(model, &dimension));
  }
  type->dims = dims.at;
  type->rank = dims.count;
}

static uk_type_kind kind_of(uint32_t tag) {
  switch (tag) {
  case ONNX_TYPE_OF_TENSOR: return UK_TENSOR;
  case ONNX_TYPE_OF_SPARSE_TENSOR: return UK_SPARSE_TENSOR;
  case ONNX_TYPE_OF_SEQUENCE: return UK_SEQUENCE;
  case ONNX_TYPE_OF_MAP: return UK_MAP;
  case ONNX_TYPE_OF_OPTIONAL: return UK_OPTIONAL;
  case ONNX_TYPE_OF_OPAQUE: return UK_OPAQUE;
  default: return UK_NO_TYPE;
  }
}

static void merge_type(uk_arena *arena, uk_model *model, const uk_field *message, uk_type *type, uint32_t depth) {
  if (depth > UK_MAX_NESTING)
    uk_refuse(arena->job, UK_PAST_LIMIT, "the model is past the limit of %d levels of nested types", UK_MAX_NESTING);
  uk_cursor cursor = uk_open(&model->source, message, NULL);
  for (uk_field field, inner; uk_next(&cursor, &field);) {
    uk_type_kind kind = kind_of(field.tag);
    if (!kind) continue;
    if (kind != type->kind) *type = (uk_type){.kind = (uint8_t)kind};
    if (uk_type_is_tensor(*type)) merge_tensor_type(arena, model, uk_enter(&cursor, &field), type);
    if (!uk_type_has_item(*type)) continue;
    if (!type->item) type->item = UK_NEW(arena, uk_type, 1);
    for (uk_cursor holder = uk_enter(&cursor, &field); uk_next(&holder, &inner);) {
      if (kind == UK_MAP && inner.tag == ONNX_TYPE_ELEMENT) set_element(type, inner.varint);
      if (inner.tag == (kind == UK_MAP ? ONNX_TYPE_MAP_VALUE : ONNX_TYPE_ITEM))
        merge_type(arena, model, &inner, (uk_type *)type->item, depth + 1);
    }
  }
}

uk_type uk_onnx_decode_type(uk_arena *arena, uk_model *model, const uk_field *field) {
  uk_type type = {0};
  merge_type(arena, model, field, &type, 0);
  return type;
}

uk_type uk_onnx_declared_type(uk_arena *arena, uk_model *model, uint32_t v) {
  const uk_value *value = &model->values.at[v];
  uk_tensor tensor;
  if (uk_onnx_constant(arena, model, v | UK_VALUE_BIT, &tensor)) return tensor.type;
  uk_type type = {0};
  bool is_bare_name = value->span.start == value->name_field.start; /* a function's input or output */
  if (is_bare_name || value->kind == UK_VALUE_MENTION) return type;
  uk_cursor cursor = uk_open_at(&model->source, value->span, NULL);
  for (uk_field field; uk_next(&cursor, &field);)
    if (field.tag == ONNX_VALUE_TYPE) merge_type(arena, model, &field, &type, 0);
  return type;
}
