#include "wire/cursor.h"

#include "base/limits.h"
#include "wire/text_format.h"

#include <inttypes.h>

enum { LONGEST_VARINT = 10 };

static _Noreturn void damaged(const uk_cursor *self, uint64_t offset, const char *fault) {
  uk_fail(self->source->arena->job, UNKNOT_UNREADABLE, "the file is damaged at byte %" PRIu64 ": %s", offset, fault);
}

/* Running out of a nested message is damage; only the top level can run out of file. */
static _Noreturn void overrun(const uk_cursor *self, uint64_t offset, uint64_t missing) {
  if (!self->is_file) damaged(self, offset, "a field runs past the end of its message");
  uk_arena *arena = self->source->arena;
  uk_refuse(arena->job, UK_CUT_SHORT, "the file is cut short: it ends after %s, and at least %s %s missing",
            uk_counted(arena, self->end, "byte"), uk_counted(arena, missing, "byte"), missing == 1 ? "is" : "are");
}

uint64_t uk_read_varint(uk_cursor *self) {
  size_t available = (size_t)UK_MIN(self->end - self->at, LONGEST_VARINT);
  const unsigned char *bytes = (const unsigned char *)uk_source_peek(self->source, self->at, available);
  uint64_t value = 0;
  for (size_t i = 0; i < available; i++) {
    value |= (uint64_t)(bytes[i] & 0x7f) << 7 * i;
    if (bytes[i] < 0x80) {
      self->at += i + 1;
      return value;
    }
  }
  if (available < LONGEST_VARINT) overrun(self, self->at, 1);
  damaged(self, self->at, "a number is more than ten bytes long");
}

/* Reads one field, taking each end of a group as a field without a value. */
static void read_flat(uk_cursor *self, uk_field *field) {
  *field = (uk_field){.span.start = self->at};
  uint64_t tag = uk_read_varint(self);
  if (tag < 8 || tag > UINT32_MAX) damaged(self, field->span.start, "a field has an impossible number");
  field->tag = (uint32_t)tag;
  field->value.start = self->at;
  uint64_t length = 0;
  switch (uk_field_wire(field)) {
  case UK_WIRE_VARINT: field->varint = uk_read_varint(self); break;
  case UK_WIRE_FIXED64: length = 8; break;
  case UK_WIRE_FIXED32: length = 4; break;
  case UK_WIRE_LENGTH:
    length = uk_read_varint(self);
    field->value.start = self->at;
    break;
  case UK_WIRE_GROUP:
  case UK_WIRE_GROUP_END: break;
  default: damaged(self, field->span.start, "a field has an unknown wire type");
  }
  if (length > self->end - self->at) overrun(self, field->span.start, length - (self->end - self->at));
  self->at += length;
  field->span.end = field->value.end = self->at;
}

static void skip_group(uk_cursor *self, uk_field *group) {
  uint32_t open[UK_MAX_NESTING] = {uk_field_number(group)};
  for (size_t depth = 1; depth > 0;) {
    uk_field field;
    read_flat(self, &field);
    if (uk_field_wire(&field) == UK_WIRE_GROUP) {
      if (depth == UK_MAX_NESTING) damaged(self, field.span.start, "groups are nested too deeply");
      open[depth++] = uk_field_number(&field);
    } else if (uk_field_wire(&field) == UK_WIRE_GROUP_END && open[--depth] != uk_field_number(&field)) {
      damaged(self, field.span.start, "a group ends with the wrong number");
    }
  }
  group->span.end = group->value.end = self->at;
}

/* The next most common field, as in a tensor or an attribute: a tag of one or two bytes, and a number of one. */
static bool next_small_number(uk_cursor *self, uk_field *field) {
  const uk_source *source = self->source;
  uint64_t at = self->at;
  if (at < source->window_start || at + 3 > source->window_end) return false;
  const unsigned char *bytes = (const unsigned char *)source->window + (at - source->window_start);
  bool wide = bytes[0] > 0x7f;
  uint32_t tag = wide ? (bytes[0] & 0x7fU) | (uint32_t)bytes[1] << 7 : bytes[0];
  uint64_t end = at + 2 + wide;
  if ((tag & 7) != UK_WIRE_VARINT || tag < 8 || (bytes[1] | bytes[1 + wide]) > 0x7f || end > self->end) return false;
  *field = (uk_field){.tag = tag, .span = {at, end}, .value = {end - 1, end}, .varint = bytes[1 + wide]};
  self->at = end;
  return true;
}

bool uk_next_slowly(uk_cursor *self, uk_field *field) {
  if (self->source->text) return uk_text_next(self, field);
  if (next_small_number(self, field)) return true;
  read_flat(self, field);
  if (uk_field_wire(field) == UK_WIRE_GROUP_END) damaged(self, field->span.start, "a group ends that never began");
  if (uk_field_wire(field) == UK_WIRE_GROUP) skip_group(self, field);
  return true;
}

uk_schema *uk_schema_of_field(uk_schema *schema, uint32_t number) {
  const ProtobufCFieldDescriptor *field = schema ? protobuf_c_message_descriptor_get_field(schema, number) : NULL;
  return field && field->type == PROTOBUF_C_TYPE_MESSAGE ? field->descriptor : NULL;
}

uk_cursor uk_open_file(uk_source *source, uk_schema *schema) {
  uint64_t start = source->text ? source->text->start : 0;
  return (uk_cursor){.source = source, .at = start, .end = source->from.length, .schema = schema, .is_file = true};
}

uk_field uk_field_at(uk_source *source, uk_span span) {
  if (source->text) return uk_text_field_at(source, span);
  uk_cursor cursor = {.source = source, .at = span.start, .end = span.end};
  uk_field field;
  if (!uk_next_quickly(&cursor, &field)) uk_next_slowly(&cursor, &field);
  return field;
}

uk_cursor uk_open_at(uk_source *source, uk_span span, uk_schema *schema) {
  uk_field field = uk_field_at(source, span);
  return uk_open(source, &field, schema);
}

bool uk_field_may_be_message(const uk_source *source, const uk_field *field) {
  if (uk_field_wire(field) != UK_WIRE_LENGTH) return false;
  return !source->text || source->window[field->value.start] == '{' || source->window[field->value.start] == '<';
}

uk_bytes uk_field_bytes_slowly(uk_source *source, const uk_field *field) {
  uint64_t length = field->value.end - field->value.start;
  if (length > UK_MAX_NAME)
    uk_refuse(source->arena->job, UK_PAST_LIMIT, "the name at byte %" PRIu64 " is longer than the limit of %s",
              field->span.start, uk_counted(source->arena, UK_MAX_NAME, "byte"));
  if (source->text) return uk_text_decode(source, field->value);
  return (uk_bytes){uk_source_peek(source, field->value.start, (size_t)length), (size_t)length};
}

bool uk_find_last(uk_cursor cursor, uint32_t tag, uk_field *field) {
  bool found = false;
  for (uk_field next; uk_next(&cursor, &next);) {
    if (next.tag != tag) continue;
    *field = next;
    found = true;
  }
  return found;
}

uk_bytes uk_find_bytes(uk_cursor cursor, uint32_t tag) {
  uk_field field;
  return uk_find_last(cursor, tag, &field) ? uk_field_bytes(cursor.source, &field) : uk_bytes_of("");
}
