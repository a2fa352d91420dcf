/* What protobuf's text parser refuses beyond bad syntax. */
#include "wire/text_format.h"

/* A plain field that holds its default does not count as set, so it may be given again. */
static bool is_set(uk_source *source, const uk_field *field, const ProtobufCFieldDescriptor *known) {
  if (known->type == PROTOBUF_C_TYPE_MESSAGE || known->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) return true;
  if (uk_field_wire(field) == UK_WIRE_VARINT) return field->varint != 0;
  for (uint64_t at = field->value.start; at < field->value.end;) {
    uint64_t end = uk_text_skip_string(source, at);
    if (end - at > 2) return true;
    at = uk_text_skip_blank(source, end, field->value.end);
  }
  return false;
}

/* `set` has a bit for each field of the schema, by its place there. */
static void refuse_repeat(const uk_cursor *cursor, const ProtobufCFieldDescriptor *known, uint64_t set) {
  uk_arena *arena = cursor->source->arena;
  for (const ProtobufCFieldDescriptor *earlier = cursor->schema->fields; set; set >>= 1, earlier++) {
    bool shares_oneof = earlier->flags & known->flags & PROTOBUF_C_FIELD_FLAG_ONEOF &&
                        earlier->quantifier_offset == known->quantifier_offset;
    if (!(set & 1) || (earlier != known && !shares_oneof)) continue;
    uk_text_fail(
        cursor->source, cursor->name.start,
        earlier == known
            ? uk_format(arena, "%s is given twice, and a %s has only one", known->name, cursor->schema->short_name)
            : uk_format(arena, "%s is given beside %s, and only one of them may be", known->name, earlier->name));
  }
}

void uk_text_validate(uk_cursor cursor) {
  uk_source *source = cursor.source;
  bool is_described = cursor.schema && cursor.schema->n_fields > 0;
  uint64_t set = 0;
  for (uk_field field; uk_next(&cursor, &field);) {
    if (is_described) {
      const ProtobufCFieldDescriptor *known =
          protobuf_c_message_descriptor_get_field(cursor.schema, uk_field_number(&field));
      if (!known)
        uk_text_fail(source, cursor.name.start,
                     uk_format(source->arena, "a %s has no field called %s", cursor.schema->short_name,
                               uk_show(source->arena, uk_text_at(source, cursor.name))));
      if (known->type == PROTOBUF_C_TYPE_ENUM && field.varint == UK_UNKNOWN_ENUM &&
          !uk_is_digit(source->window[field.value.start]))
        UK_PUSH(source->arena, source->text->unknown_enums, field.value);
      if (known->label != PROTOBUF_C_LABEL_REPEATED) {
        refuse_repeat(&cursor, known, set);
        set |= (uint64_t)is_set(source, &field, known) << (known - cursor.schema->fields);
      }
    }
    if (uk_field_may_be_message(source, &field)) uk_text_validate(uk_enter(&cursor, &field));
  }
}
