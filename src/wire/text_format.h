/* Protobuf's text format, behind the cursor. The file is held whole, and one pass pairs up its brackets, so that
 * stepping over a message costs as little as it does in binary. */
#ifndef UK_WIRE_TEXT_FORMAT_H
#define UK_WIRE_TEXT_FORMAT_H

#include "wire/cursor.h"

typedef struct uk_text_index {
  uint32_t start;      /* past any byte-order mark */
  uk_pairs brackets;   /* each message's opening and closing offset, by the former */
  uint32_t hint;       /* the bracket found last */
  uint32_t fault_line; /* of the latest uk_text_fail */
  uk_text decoded;
  UK_LIST(uk_span) unknown_enums; /* the values that uk_text_validate found to be no name of their enum */
  uk_ids lines;                   /* the line at the start of each block of the file, as far as was needed */
} uk_text_index;

#define UK_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Switches the source to the text format. */
void uk_text_begin(uk_source *source);
/* The line of `offset`, from 1. */
uint32_t uk_text_line(uk_source *source, uint64_t offset);
/* Fails with the line and column of `offset`. */
_Noreturn void uk_text_fail(uk_source *source, uint64_t offset, const char *fault);
/* The first offset from `at` on that is neither space nor comment. */
uint64_t uk_text_skip_blank(const uk_source *source, uint64_t at, uint64_t end);
/* The offset after the quoted string that starts at `at`. */
uint64_t uk_text_skip_string(uk_source *source, uint64_t at);

static inline uk_bytes uk_text_at(const uk_source *source, uk_span span) {
  return (uk_bytes){source->window + span.start, (size_t)(span.end - span.start)};
}

bool uk_text_next(uk_cursor *self, uk_field *field);
uk_field uk_text_field_at(uk_source *source, uk_span span);
/* Joins and unescapes the strings of one value. The result lasts until the next call. */
uk_bytes uk_text_decode(uk_source *source, uk_span value);

/* The length that uk_text_decode would give, at no cost in memory. */
uint64_t uk_text_decoded_length(uk_source *source, uk_span value);

/* The `varint` of a name that its enum lacks. */
enum { UK_UNKNOWN_ENUM = INT32_MAX };

/* Reads a bare value as the type of its field: a number, a bool or an enum as its integer, and a float or a double as
 * its bits. Fails if it is no such value. */
uint64_t uk_text_scalar(uk_source *source, uk_span value, const ProtobufCFieldDescriptor *field);

/* Checks every message from `cursor` down as protobuf's parser does. A schema must list all of its message's fields,
 * or none, and then only the syntax is checked. */
void uk_text_validate(uk_cursor cursor);

#endif
