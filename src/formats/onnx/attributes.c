/* The attributes of nodes and functions. */
#include "formats/onnx/onnx.h"
#include "wire/numbers.h"

/* By the value of an attribute's type: the field that then holds its value. */
static const struct {
  uint32_t tag;
  uk_attribute_kind kind;
  bool is_list;
} forms[ONNX_TYPE_COUNT] = {
    [ONNX_TYPE_FLOAT] = {ONNX_ATTRIBUTE_FLOAT, UK_ATTRIBUTE_FLOAT, false},
    [ONNX_TYPE_INT] = {ONNX_ATTRIBUTE_INT, UK_ATTRIBUTE_INT, false},
    [ONNX_TYPE_STRING] = {ONNX_ATTRIBUTE_STRING, UK_ATTRIBUTE_STRING, false},
    [ONNX_TYPE_TENSOR] = {ONNX_ATTRIBUTE_TENSOR, UK_ATTRIBUTE_TENSOR, false},
    [ONNX_TYPE_GRAPH] = {ONNX_ATTRIBUTE_GRAPH, UK_ATTRIBUTE_GRAPH, false},
    [ONNX_TYPE_FLOATS] = {ONNX_ATTRIBUTE_FLOATS, UK_ATTRIBUTE_FLOAT, true},
    [ONNX_TYPE_INTS] = {ONNX_ATTRIBUTE_INTS, UK_ATTRIBUTE_INT, true},
    [ONNX_TYPE_STRINGS] = {ONNX_ATTRIBUTE_STRINGS, UK_ATTRIBUTE_STRING, true},
    [ONNX_TYPE_TENSORS] = {ONNX_ATTRIBUTE_TENSORS, UK_ATTRIBUTE_TENSOR, true},
    [ONNX_TYPE_GRAPHS] = {ONNX_ATTRIBUTE_GRAPHS, UK_ATTRIBUTE_GRAPH, true},
    [ONNX_TYPE_SPARSE_TENSOR] = {ONNX_ATTRIBUTE_SPARSE_TENSOR, UK_ATTRIBUTE_SPARSE_TENSOR, false},
    [ONNX_TYPE_SPARSE_TENSORS] = {ONNX_ATTRIBUTE_SPARSE_TENSORS, UK_ATTRIBUTE_SPARSE_TENSOR, true},
    [ONNX_TYPE_TYPE_PROTO] = {ONNX_ATTRIBUTE_TYPE_PROTO, UK_ATTRIBUTE_TYPE, false},
    [ONNX_TYPE_TYPE_PROTOS] = {ONNX_ATTRIBUTE_TYPE_PROTOS, UK_ATTRIBUTE_TYPE, true},
};

uint32_t uk_onnx_attribute_type(uk_attribute_kind kind, bool is_list) {
  for (uint32_t type = 1; type < ONNX_TYPE_COUNT; type++)
    if (forms[type].kind == kind && forms[type].is_list == is_list) return type;
  return 0;
}

static bool fills(const uk_field *field, uint32_t type) {
  return field->tag == forms[type].tag ||
         (forms[type].is_list && field->tag == UK_PACKED(forms[type].tag) && field->value.end > field->value.start);
}

static void decode_numbers(uk_arena *arena, uk_cursor cursor, uint32_t type, uk_attribute *self) {
  uk_numbers numbers = {0};
  uint64_t count = 0;
  for (uk_field field; uk_next(&cursor, &field);) {
    if (!fills(&field, type)) continue;
    if (!self->is_list) count = numbers.count = 0;
    count += uk_read_numbers(arena, cursor.source, &field, forms[type].tag, &numbers, UK_MAX_CONTENT);
  }
  if (!self->is_list && count++ == 0) UK_PUSH(arena, numbers, 0);
  self->count = self->is_list ? (uint32_t)UK_MIN(count, UINT32_MAX) : 1;
  if (self->count == 0 || self->count > UK_MAX_CONTENT) return;
  if (self->kind == UK_ATTRIBUTE_INT)
    self->integers = numbers.at;
  else
    self->floats = uk_content_from_bits(arena, UK_FLOAT32, numbers.at, self->count).floats;
}

/* Of a field that is no list, the last counts. */
static void decode_messages(uk_arena *arena, uk_model *model, uk_cursor cursor, uint32_t type, uk_attribute *self) {
  uk_field field;
  for (uk_cursor counter = cursor; uk_next(&counter, &field);) self->count += field.tag == forms[type].tag;
  if (!self->is_list) self->count = self->count > 0 || self->kind == UK_ATTRIBUTE_STRING;
  if (self->count == 0 || self->count > UK_MAX_CONTENT || self->kind == UK_ATTRIBUTE_GRAPH) return;
  uk_bytes *strings = NULL;
  uk_type *types = NULL;
  uk_tensor *tensors = NULL;
  if (self->kind == UK_ATTRIBUTE_STRING) {
    self->strings = strings = UK_NEW(arena, uk_bytes, self->count);
    for (uint32_t i = 0; i < self->count; i++) strings[i].at = "";
  } else if (self->kind == UK_ATTRIBUTE_TYPE) {
    self->types = types = UK_NEW(arena, uk_type, self->count);
  } else {
    self->tensors = tensors = UK_NEW(arena, uk_tensor, self->count);
  }
  for (uint32_t i = 0; i < self->count && uk_next(&cursor, &field);) {
    if (field.tag != forms[type].tag) continue;
    if (strings && field.value.end - field.value.start <= UK_MAX_NAME)
      strings[i] = uk_bytes_copy(arena, uk_field_bytes(&model->source, &field));
    if (types) types[i] = uk_onnx_decode_type(arena, model, &field);
    if (tensors)
      tensors[i] = (self->kind == UK_ATTRIBUTE_TENSOR ? uk_onnx_decode_tensor
                                                      : uk_onnx_decode_sparse_tensor)(arena, model, &field);
    i += self->is_list;
  }
}

static uk_attribute decode_attribute(uk_arena *arena, uk_model *model, const uk_field *message) {
  uk_attribute self = {.span = message->span};
  uint32_t stated = 0, held = 0;
  uk_cursor start = uk_open(&model->source, message, NULL), cursor = start;
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag == ONNX_ATTRIBUTE_NAME) {
      self.name = uk_intern(&model->names, uk_field_bytes(&model->source, &field));
    } else if (field.tag == ONNX_ATTRIBUTE_TYPE) {
      if (field.varint < ONNX_TYPE_COUNT) stated = (uint32_t)field.varint; /* protobuf passes over any other */
    } else if (field.tag == ONNX_ATTRIBUTE_REFERENCE) {
      self.reference = uk_intern(&model->names, uk_field_bytes(&model->source, &field));
    } else {
      uint32_t type = held && fills(&field, held) ? held : 1;
      while (type < ONNX_TYPE_COUNT && !fills(&field, type)) type++;
      if (type == ONNX_TYPE_COUNT) continue;
      held = type;
      self.filled |= UK_ATTRIBUTE_BIT(forms[type].kind, forms[type].is_list);
    }
  }
  uint32_t type = stated ? stated : held;
  self.states_kind = stated != 0;
  self.kind = (uint8_t)forms[type].kind;
  self.is_list = forms[type].is_list;
  if (!type || self.reference) return self;
  if (self.kind == UK_ATTRIBUTE_INT || self.kind == UK_ATTRIBUTE_FLOAT)
    decode_numbers(arena, start, type, &self);
  else
    decode_messages(arena, model, start, type, &self);
  return self;
}

uk_attributes uk_onnx_node_attributes(uk_arena *arena, uk_model *model, uint32_t node) {
  uk_attributes list = {0};
  uk_cursor cursor = uk_open_at(&model->source, model->nodes.at[node].span, NULL);
  uk_skip_strings_before(&cursor, ONNX_NODE_ATTRIBUTE);
  for (uk_field field; uk_next(&cursor, &field);)
    if (field.tag == ONNX_NODE_ATTRIBUTE) UK_PUSH(arena, list, decode_attribute(arena, model, &field));
  return list;
}

uk_attributes uk_onnx_function_attributes(uk_arena *arena, uk_model *model, uint32_t scope) {
  uk_attributes list = {0};
  uk_cursor cursor = uk_open_at(&model->source, model->scopes.at[scope].span, NULL);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag == ONNX_FUNCTION_DEFAULT) UK_PUSH(arena, list, decode_attribute(arena, model, &field));
    if (field.tag == ONNX_FUNCTION_ATTRIBUTE)
      UK_PUSH(
          arena, list,
          (uk_attribute){.span = field.span, .name = uk_intern(&model->names, uk_field_bytes(&model->source, &field))});
  }
  return list;
}
