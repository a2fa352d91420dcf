/* Byte strings, building text, and making a model's bytes safe to show. */
#ifndef UK_BASE_TEXT_H
#define UK_BASE_TEXT_H

#include "base/arena.h"

#include <string.h>

/* Any bytes, NUL included. */
typedef struct uk_bytes {
  const char *at;
  size_t length;
} uk_bytes;

static inline uk_bytes uk_bytes_of(const char *text) { return (uk_bytes){text, strlen(text)}; }

static inline bool uk_bytes_equal(uk_bytes a, uk_bytes b) {
  return a.length == b.length && (a.length == 0 || memcmp(a.at, b.at, a.length) == 0);
}

static inline bool uk_bytes_are(uk_bytes bytes, const char *text) { return uk_bytes_equal(bytes, uk_bytes_of(text)); }

static inline bool uk_bytes_start(uk_bytes bytes, const char *prefix) {
  return bytes.length >= strlen(prefix) && memcmp(bytes.at, prefix, strlen(prefix)) == 0;
}

static inline uk_bytes uk_bytes_from(uk_bytes bytes, size_t start) {
  return (uk_bytes){bytes.at + start, bytes.length - start};
}

static inline bool uk_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline char uk_lower(char c) { return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c; }
static inline bool uk_is_letter(char c) { return uk_lower(c) >= 'a' && uk_lower(c) <= 'z'; }
static inline bool uk_is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

int uk_bytes_compare(uk_bytes a, uk_bytes b);
/* The index of the first `needle`, or bytes.length. */
size_t uk_bytes_find(uk_bytes bytes, const char *needle);
/* Whether `word` is one of the space-separated `words`. */
bool uk_bytes_among(uk_bytes word, const char *words);
/* The text up to the next `separator` or the end. Steps `rest` past both. */
uk_bytes uk_take_part(const char **rest, char separator);
/* Reads one or more digits, and nothing else, that fit in 63 bits. */
bool uk_bytes_decimal(uk_bytes bytes, uint64_t *value);
/* A NUL-terminated copy. */
uk_bytes uk_bytes_copy(uk_arena *arena, uk_bytes bytes);

/* Growing text or bytes. Start with {.arena = arena}. */
typedef struct uk_text {
  uk_arena *arena;
  char *at;
  uint32_t count, capacity;
} uk_text;

void uk_append(uk_text *self, uk_bytes bytes);
void uk_put(uk_text *self, const char *text);
void uk_print(uk_text *self, const char *format, ...) UK_PRINTF(2);
/* Appends `bytes` with controls, direction overrides and invalid UTF-8 spelled as \n, \xNN or \uNNNN. */
void uk_put_escaped(uk_text *self, uk_bytes bytes);
/* The text so far, NUL-terminated. */
const char *uk_text_string(uk_text *self);
static inline uk_bytes uk_text_bytes(const uk_text *self) { return (uk_bytes){self->at, self->count}; }

const char *uk_format(uk_arena *arena, const char *format, ...) UK_PRINTF(2);
/* For a message: escaped, and shortened in the middle if very long. */
const char *uk_show(uk_arena *arena, uk_bytes bytes);
/* For a JSON string: the same bytes, but NUL and invalid UTF-8 spelled as \xNN. */
const char *uk_utf8(uk_arena *arena, uk_bytes bytes);
/* How many of the first bytes are printable ASCII. */
size_t uk_printable_prefix(uk_bytes bytes);
/* "1,234". */
const char *uk_number(uk_arena *arena, uint64_t number);
/* To six digits: "0.5", "1e-05". */
const char *uk_show_float(uk_arena *arena, double number);
/* "1 node", "1,234 nodes". */
const char *uk_counted(uk_arena *arena, uint64_t count, const char *noun);

#endif
