/* Walks the fields of a protobuf message, in the binary or the text format, without reading what it steps over.
 * Malformed input fails the job with UNKNOT_UNREADABLE and says where. */
#ifndef UK_WIRE_CURSOR_H
#define UK_WIRE_CURSOR_H

#include "base/limits.h"
#include "base/source.h"

#include <protobuf-c/protobuf-c.h>

typedef const ProtobufCMessageDescriptor uk_schema;

enum { UK_WIRE_VARINT, UK_WIRE_FIXED64, UK_WIRE_LENGTH, UK_WIRE_GROUP, UK_WIRE_GROUP_END, UK_WIRE_FIXED32 };

/* Tags join a number and a wire type, so that a field of the wrong type is unknown, as it is to protobuf. */
#define UK_VARINT(number) ((number) << 3 | UK_WIRE_VARINT)
#define UK_LENGTH(number) ((number) << 3 | UK_WIRE_LENGTH)
#define UK_FIXED32(number) ((number) << 3 | UK_WIRE_FIXED32)
#define UK_FIXED64(number) ((number) << 3 | UK_WIRE_FIXED64)
/* The tag of a repeated number's field when it is packed. */
#define UK_PACKED(tag) UK_LENGTH((tag) >> 3)

typedef struct uk_field {
  uint32_t tag;    /* in text: strings and messages are LENGTH, other values VARINT, and unknown names number 0 */
  bool listed;     /* text: an element of a [list], whose span is just its value */
  uk_span span;    /* all of it, from the tag or name */
  uk_span value;   /* binary: the payload; text: the value as written, with its quotes or brackets */
  uint64_t varint; /* the value of an integer */
} uk_field;

typedef struct uk_cursor {
  uk_source *source;
  uint64_t at, end;
  uk_schema *schema; /* gives text its field numbers; may be NULL */
  uk_span name;      /* text: the name of the latest field */
  bool in_list;
  bool is_file;
} uk_cursor;

static inline uint32_t uk_field_number(const uk_field *field) { return field->tag >> 3; }
static inline uint32_t uk_field_wire(const uk_field *field) { return field->tag & 7; }

bool uk_next_slowly(uk_cursor *self, uk_field *field);

/* Nearly every field of a graph is a one-byte tag and a length of one or two bytes, inside the window. Steps to the
 * next field if it is such a one. Never reads from the source, and never fails. */
static inline bool uk_next_quickly(uk_cursor *self, uk_field *field) {
  const uk_source *source = self->source;
  uint64_t at = self->at;
  if (!source->text && at >= source->window_start && at + 3 <= UK_MIN(self->end, source->window_end)) {
    const unsigned char *bytes = (const unsigned char *)source->window + (at - source->window_start);
    bool wide = bytes[1] > 0x7f;
    uint64_t start = at + 2 + wide;
    uint64_t end = start + (wide ? (bytes[1] & 0x7fU) | (uint32_t)bytes[2] << 7 : bytes[1]);
    if ((bytes[0] & 0x87) == UK_WIRE_LENGTH && bytes[0] > 7 && !(wide && bytes[2] > 0x7f) && end <= self->end) {
      *field = (uk_field){.tag = bytes[0], .span = {at, end}, .value = {start, end}};
      self->at = end;
      return true;
    }
  }
  return false;
}

/* Steps to the next field, or returns false at the end of the message. */
static inline bool uk_next(uk_cursor *self, uk_field *field) {
  return uk_next_quickly(self, field) || (self->at < self->end && uk_next_slowly(self, field));
}

/* A quicker way through the strings that a message begins with, as a node does with its names. It is empty unless the
 * message is binary and lies in the window, and lasts until the source is next used. */
typedef struct uk_strings {
  const unsigned char *at, *end;
} uk_strings;

enum { UK_STRING_HEADER = 2 }; /* the bytes of its tag and its length */

static inline uk_strings uk_leading_strings(const uk_source *source, uk_span payload) {
  if (source->text || payload.start < source->window_start || payload.end > source->window_end) return (uk_strings){0};
  const unsigned char *window = (const unsigned char *)source->window;
  return (uk_strings){window + (payload.start - source->window_start), window + (payload.end - source->window_start)};
}

/* Steps over a string of under 128 bytes whose tag is at most `last_tag`, which has one byte. Gives its tag, or 0. */
static inline uint32_t uk_next_string(uk_strings *self, uint32_t last_tag, uk_bytes *string) {
  if (self->at == self->end || self->end - self->at < UK_STRING_HEADER) return 0;
  uint32_t tag = self->at[0], length = self->at[1];
  if ((tag & 7) != UK_WIRE_LENGTH || tag < UK_LENGTH(1) || tag > last_tag || length > 0x7f ||
      length > (size_t)(self->end - self->at - UK_STRING_HEADER))
    return 0;
  *string = (uk_bytes){(const char *)self->at + UK_STRING_HEADER, length};
  self->at += UK_STRING_HEADER + length;
  return tag;
}

/* Brings a cursor nearer to the fields with `tag`, by stepping over such strings with lower tags. */
static inline void uk_skip_strings_before(uk_cursor *self, uint32_t tag) {
  uk_strings strings = uk_leading_strings(self->source, (uk_span){self->at, self->end});
  for (uk_bytes string; uk_next_string(&strings, tag - 1, &string);) self->at += UK_STRING_HEADER + string.length;
}

/* The schema of the message in field `number`; NULL if `schema` is NULL or knows no message there. */
uk_schema *uk_schema_of_field(uk_schema *schema, uint32_t number);

/* The fields of the message in `field`, which has `schema`. */
static inline uk_cursor uk_open(uk_source *source, const uk_field *field, uk_schema *schema) {
  uint64_t bracket = source->text != NULL;
  return (uk_cursor){
      .source = source, .at = field->value.start + bracket, .end = field->value.end - bracket, .schema = schema};
}

/* The same for a field that `self` just gave. Only text needs a schema, so only there is one looked up. */
static inline uk_cursor uk_enter(const uk_cursor *self, const uk_field *field) {
  uk_schema *schema = self->source->text ? uk_schema_of_field(self->schema, uk_field_number(field)) : NULL;
  return uk_open(self->source, field, schema);
}

/* The file's top-level fields. */
uk_cursor uk_open_file(uk_source *source, uk_schema *schema);
/* Reads again the field that an earlier walk found at `span`. In text its number is lost. */
uk_field uk_field_at(uk_source *source, uk_span span);
/* The fields of the message in the field at `span`. */
uk_cursor uk_open_at(uk_source *source, uk_span span, uk_schema *schema);
/* Whether a LENGTH field can be entered: always in binary, and in text if it is no string. */
bool uk_field_may_be_message(const uk_source *source, const uk_field *field);

uk_bytes uk_field_bytes_slowly(uk_source *source, const uk_field *field);

/* The bytes of a LENGTH field, which last until the source is next used. Fails past UK_MAX_NAME. */
static inline uk_bytes uk_field_bytes(uk_source *source, const uk_field *field) {
  uint64_t length = field->value.end - field->value.start;
  if (source->text || length > UK_MAX_NAME) return uk_field_bytes_slowly(source, field);
  return (uk_bytes){uk_source_peek(source, field->value.start, (size_t)length), (size_t)length};
}

/* Steps to the end, and gives the last field with `tag`: the one that counts, if it is a string or a number. */
bool uk_find_last(uk_cursor cursor, uint32_t tag, uk_field *field);
/* The bytes of that field; empty if there is none. */
uk_bytes uk_find_bytes(uk_cursor cursor, uint32_t tag);

/* Reads one varint of a packed binary field that `self` has entered. */
uint64_t uk_read_varint(uk_cursor *self);

#endif
