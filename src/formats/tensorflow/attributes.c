/* The attributes of nodes and functions. */
#include "formats/tensorflow/tensorflow.h"
#include "wire/numbers.h"

/* By kind: the field that holds a value, and the one that holds it in a list. */
static const struct {
  uint8_t tag, listed;
} forms[UK_ATTRIBUTE_KIND_COUNT] = {
    [UK_ATTRIBUTE_FLOAT] = {TF_ATTR_FLOAT, TF_ATTR_FLOAT},
    [UK_ATTRIBUTE_INT] = {TF_ATTR_INT, TF_ATTR_INT},
    [UK_ATTRIBUTE_STRING] = {TF_ATTR_STRING, TF_LIST_STRING},
    [UK_ATTRIBUTE_TENSOR] = {TF_ATTR_TENSOR, TF_ATTR_TENSOR},
    [UK_ATTRIBUTE_TYPE] = {TF_ATTR_TYPE, TF_ATTR_TYPE},
    [UK_ATTRIBUTE_BOOL] = {TF_ATTR_BOOL, TF_ATTR_BOOL},
    [UK_ATTRIBUTE_SHAPE] = {TF_ATTR_SHAPE, TF_ATTR_SHAPE},
    [UK_ATTRIBUTE_FUNCTION] = {TF_ATTR_FUNCTION, TF_LIST_FUNCTION},
};

bool uk_tf_holds_numbers(const uk_source *source, const uk_field *field, uint32_t tag) {
  return source->text ? uk_field_number(field) == tag >> 3 : uk_field_repeats(field, tag);
}

static uk_attribute_kind kind_of(const uk_source *source, const uk_field *field, bool in_list) {
  for (uk_attribute_kind kind = 1; kind < UK_ATTRIBUTE_KIND_COUNT; kind++) {
    uint32_t tag = in_list ? forms[kind].listed : forms[kind].tag;
    if (!tag || uk_field_number(field) != tag >> 3) continue;
    bool is_packed = in_list && field->tag == UK_PACKED(tag) && field->value.end > field->value.start;
    return field->tag == tag || source->text || is_packed ? kind : UK_NO_ATTRIBUTE_KIND;
  }
  return UK_NO_ATTRIBUTE_KIND;
}

static bool is_numeric(uk_attribute_kind kind) { return (forms[kind].tag & 7) != UK_WIRE_LENGTH; }

static void set_numbers(uk_arena *arena, uk_attribute *self, const int64_t *numbers) {
  if (self->kind == UK_ATTRIBUTE_TYPE) {
    uk_type *types = UK_NEW(arena, uk_type, self->count);
    for (uint32_t i = 0; i < self->count; i++) types[i] = uk_tf_type((uint64_t)numbers[i]);
    self->types = types;
    return;
  }
  uk_element element = self->kind == UK_ATTRIBUTE_FLOAT  ? UK_FLOAT32
                       : self->kind == UK_ATTRIBUTE_BOOL ? UK_BOOL
                                                         : UK_INT64;
  uk_content content = uk_content_from_bits(arena, element, numbers, self->count);
  if (content.floats)
    self->floats = content.floats;
  else
    self->integers = content.integers;
}

static uk_bytes decode_string(uk_arena *arena, uk_source *source, uk_attribute_kind kind, const uk_field *field) {
  if (kind == UK_ATTRIBUTE_FUNCTION)
    return uk_bytes_copy(arena,
                         uk_find_bytes(uk_open(source, field, &uk__tf__name_attr_list__descriptor), TF_CALL_NAME));
  if (field->value.end - field->value.start > UK_MAX_NAME) return uk_bytes_of("");
  return uk_bytes_copy(arena, uk_field_bytes(source, field));
}

/* `fields` hold the values, of a kind that is no number. */
static void set_messages(uk_arena *arena, uk_model *model, uk_attribute *self, const uk_field *fields) {
  if (self->kind == UK_ATTRIBUTE_TENSOR) {
    uk_tensor *tensors = UK_NEW(arena, uk_tensor, self->count);
    for (uint32_t i = 0; i < self->count; i++) tensors[i] = uk_tf_decode_tensor(arena, model, &fields[i]);
    self->tensors = tensors;
  } else if (self->kind == UK_ATTRIBUTE_SHAPE) {
    uk_type *types = UK_NEW(arena, uk_type, self->count);
    for (uint32_t i = 0; i < self->count; i++) {
      types[i].kind = UK_TENSOR;
      uk_tf_read_shape(arena, uk_open(&model->source, &fields[i], &uk__tf__tensor_shape_proto__descriptor), &types[i]);
    }
    self->types = types;
  } else {
    uk_bytes *strings = UK_NEW(arena, uk_bytes, self->count);
    for (uint32_t i = 0; i < self->count; i++)
      strings[i] = decode_string(arena, &model->source, self->kind, &fields[i]);
    self->strings = strings;
  }
}

/* A list takes the kind of its first value. */
static void decode_list(uk_arena *arena, uk_model *model, uk_cursor cursor, uk_attribute *self) {
  uk_numbers numbers = {0};
  UK_LIST(uk_field) fields = {0};
  uint64_t count = 0;
  self->is_list = true;
  for (uk_field field; uk_next(&cursor, &field);) {
    uk_attribute_kind kind = kind_of(cursor.source, &field, true);
    if (!kind) continue;
    self->filled |= UK_ATTRIBUTE_BIT(kind, true);
    if (!self->kind) self->kind = (uint8_t)kind;
    if (kind != self->kind) continue;
    if (is_numeric(kind))
      count += uk_read_numbers(arena, cursor.source, &field, forms[kind].listed, &numbers, UK_MAX_CONTENT);
    else if (count++ < UK_MAX_CONTENT)
      UK_PUSH(arena, fields, field);
  }
  self->count = (uint32_t)UK_MIN(count, UINT32_MAX);
  if (count > UK_MAX_CONTENT) return;
  if (numbers.at)
    set_numbers(arena, self, numbers.at);
  else if (fields.at)
    set_messages(arena, model, self, fields.at);
}

/* An AttrValue is a oneof, so its last field counts. */
static void decode_value(uk_arena *arena, uk_model *model, const uk_field *value, uk_attribute *self) {
  uk_cursor cursor = uk_open(&model->source, value, &uk__tf__attr_value__descriptor);
  uk_field last = {0};
  for (uk_field field; uk_next(&cursor, &field);) {
    uk_attribute_kind kind = kind_of(cursor.source, &field, false);
    if (!kind && field.tag != TF_ATTR_LIST && field.tag != TF_ATTR_PLACEHOLDER) continue;
    last = field;
    self->kind = (uint8_t)kind;
  }
  if (last.tag == TF_ATTR_LIST) decode_list(arena, model, uk_enter(&cursor, &last), self);
  if (last.tag == TF_ATTR_PLACEHOLDER) self->reference = uk_intern(&model->names, uk_field_bytes(cursor.source, &last));
  if (!self->kind || self->is_list) return;
  self->filled = UK_ATTRIBUTE_BIT(self->kind, false);
  self->count = 1;
  int64_t bits = (int64_t)last.varint;
  if (uk_field_wire(&last) == UK_WIRE_FIXED32)
    bits = (int64_t)uk_little_endian(uk_source_peek(cursor.source, last.value.start, sizeof(float)), sizeof(float));
  if (is_numeric(self->kind))
    set_numbers(arena, self, &bits);
  else
    set_messages(arena, model, self, &last);
}

/* Of a message that has a name and an AttrValue. */
static uk_attribute decode_named(uk_arena *arena, const uk_cursor *holder, const uk_field *message, uk_model *model,
                                 uint32_t name_tag, uint32_t value_tag) {
  uk_attribute self = {.span = message->span, .states_kind = true};
  uk_field value = {0};
  uk_cursor cursor = uk_enter(holder, message);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag == name_tag) self.name = uk_intern(&model->names, uk_field_bytes(cursor.source, &field));
    if (field.tag == value_tag) value = field;
  }
  if (value.tag) decode_value(arena, model, &value, &self);
  return self;
}

uk_attributes uk_tf_node_attributes(uk_arena *arena, uk_model *model, uint32_t node) {
  uk_attributes list = {0};
  uk_cursor cursor = uk_open_at(&model->source, model->nodes.at[node].span, &uk__tf__node_def__descriptor);
  for (uk_field field; uk_next(&cursor, &field);)
    if (field.tag == TF_NODE_ATTR)
      UK_PUSH(arena, list, decode_named(arena, &cursor, &field, model, TF_MAP_KEY, TF_MAP_VALUE));
  return list;
}

uk_attributes uk_tf_function_attributes(uk_arena *arena, uk_model *model, uint32_t scope) {
  uk_attributes list = {0};
  uk_cursor function = uk_parts_of(model, scope).holder;
  for (uk_field part, field; uk_next(&function, &part);) {
    if (part.tag != TF_FUNCTION_SIGNATURE) continue;
    for (uk_cursor signature = uk_enter(&function, &part); uk_next(&signature, &field);)
      if (field.tag == TF_OP_ATTR)
        UK_PUSH(arena, list, decode_named(arena, &signature, &field, model, TF_ATTR_DEF_NAME, TF_ATTR_DEF_DEFAULT));
  }
  return list;
}
