#include "base/text.h"

#include "base/printable.h"

#include <stdarg.h>
#include <stdio.h>

enum { SHOWN_END = 120 }; /* bytes that a message keeps of each end of a long name */

int uk_bytes_compare(uk_bytes a, uk_bytes b) {
  int order = a.length && b.length ? memcmp(a.at, b.at, UK_MIN(a.length, b.length)) : 0;
  return order ? order : UK_COMPARE(a.length, b.length);
}

size_t uk_bytes_find(uk_bytes bytes, const char *needle) {
  for (size_t i = 0; i < bytes.length; i++)
    if (bytes.at[i] == needle[0] && uk_bytes_start(uk_bytes_from(bytes, i), needle)) return i;
  return bytes.length;
}

bool uk_bytes_among(uk_bytes word, const char *words) {
  while (*words) {
    size_t length = strcspn(words, " ");
    if (uk_bytes_equal(word, (uk_bytes){words, length})) return true;
    words += length + (words[length] == ' ');
  }
  return false;
}

uk_bytes uk_take_part(const char **rest, char separator) {
  uk_bytes part = {*rest, strcspn(*rest, (const char[]){separator, '\0'})};
  *rest += part.length + (part.at[part.length] != '\0');
  return part;
}

bool uk_bytes_decimal(uk_bytes bytes, uint64_t *value) {
  *value = 0;
  for (size_t i = 0; i < bytes.length; i++) {
    uint64_t digit = (uint64_t)(bytes.at[i] - '0');
    if (!uk_is_digit(bytes.at[i]) || *value > (INT64_MAX - digit) / 10) return false;
    *value = *value * 10 + digit;
  }
  return bytes.length > 0;
}

uk_bytes uk_bytes_copy(uk_arena *arena, uk_bytes bytes) {
  char *copy = UK_NEW(arena, char, bytes.length + 1);
  if (bytes.length) memcpy(copy, bytes.at, bytes.length);
  return (uk_bytes){copy, bytes.length};
}

void uk_append(uk_text *self, uk_bytes bytes) {
  if (!bytes.length) return;
  if (!self->at || self->capacity - self->count <= bytes.length)
    self->at = uk_grow(self->arena, self->at, &self->capacity, self->count + bytes.length + 1, 1);
  memcpy(self->at + self->count, bytes.at, bytes.length);
  self->count += (uint32_t)bytes.length;
}

void uk_put(uk_text *self, const char *text) { uk_append(self, uk_bytes_of(text)); }

/* Accepts `length` bytes just printed if they fitted. Otherwise makes room for another try. */
static bool print_fitting(uk_text *self, int length) {
  size_t needed = (size_t)UK_MAX(length, 0) + 1;
  bool fitted = needed <= self->capacity - self->count;
  if (fitted)
    self->count += (uint32_t)needed - 1;
  else
    UK_RESERVE(self->arena, *self, needed);
  return fitted;
}

void uk_print(uk_text *self, const char *format, ...) {
  UK_RESERVE(self->arena, *self, 1U);
  int length = 0;
  do {
    va_list arguments;
    va_start(arguments, format);
    length = vsnprintf(self->at + self->count, self->capacity - self->count, format, arguments);
    va_end(arguments);
  } while (!print_fitting(self, length));
}

const char *uk_format(uk_arena *arena, const char *format, ...) {
  char usual[512];
  va_list arguments;
  va_start(arguments, format);
  int printed = vsnprintf(usual, sizeof usual, format, arguments);
  va_end(arguments);
  size_t size = (size_t)UK_MAX(printed, 0) + 1;
  char *text = UK_NEW(arena, char, size);
  if (size <= sizeof usual) return memcpy(text, usual, size - 1);
  va_start(arguments, format);
  (void)vsnprintf(text, size, format, arguments);
  va_end(arguments);
  return text;
}

const char *uk_text_string(uk_text *self) {
  UK_RESERVE(self->arena, *self, 1U);
  self->at[self->count] = '\0';
  return self->at;
}

size_t uk_printable_prefix(uk_bytes bytes) {
  const uint64_t ones = 0x0101010101010101U;
  size_t i = 0;
  for (uint64_t word = 0; i + sizeof word <= bytes.length; i += sizeof word) {
    memcpy(&word, bytes.at + i, sizeof word);
    if ((word | (word - ' ' * ones) | (word + ones)) & 0x80 * ones) break;
  }
  while (i < bytes.length && bytes.at[i] >= ' ' && bytes.at[i] <= '~') i++;
  return i;
}

static void put_spelled(uk_text *self, uk_bytes bytes, bool controls) {
  size_t plain = 0;
  for (size_t i = uk_printable_prefix(bytes); i < bytes.length;) {
    if (bytes.at[i] >= ' ' && bytes.at[i] <= '~') {
      i++;
      continue;
    }
    uk_character next = uk_next_character(bytes.at + i, bytes.length - i, controls);
    if (next.escape[0]) {
      uk_append(self, (uk_bytes){bytes.at + plain, i - plain});
      uk_put(self, next.escape);
      plain = i + next.length;
    }
    i += next.length;
  }
  if (plain < bytes.length) uk_append(self, uk_bytes_from(bytes, plain));
}

void uk_put_escaped(uk_text *self, uk_bytes bytes) { put_spelled(self, bytes, true); }

static size_t character_start(uk_bytes bytes, size_t index) {
  for (int back = 0; back < 3 && (bytes.at[index] & 0xc0) == 0x80; back++) index--;
  return index;
}

const char *uk_show(uk_arena *arena, uk_bytes bytes) {
  uk_text text = {.arena = arena};
  if (bytes.length > 2 * SHOWN_END + 16) {
    uk_put_escaped(&text, (uk_bytes){bytes.at, character_start(bytes, SHOWN_END)});
    uk_put(&text, "…");
    bytes = uk_bytes_from(bytes, character_start(bytes, bytes.length - SHOWN_END));
  }
  uk_put_escaped(&text, bytes);
  return uk_text_string(&text);
}

const char *uk_utf8(uk_arena *arena, uk_bytes bytes) {
  if (uk_printable_prefix(bytes) == bytes.length) return uk_bytes_copy(arena, bytes).at;
  uk_text text = {.arena = arena};
  put_spelled(&text, bytes, false);
  return uk_text_string(&text);
}

const char *uk_number(uk_arena *arena, uint64_t number) {
  char digits[32];
  size_t start = sizeof digits;
  for (int place = 0; place == 0 || number; place++, number /= 10) {
    if (place && place % 3 == 0) digits[--start] = ',';
    digits[--start] = (char)('0' + number % 10);
  }
  return uk_bytes_copy(arena, (uk_bytes){digits + start, sizeof digits - start}).at;
}

const char *uk_counted(uk_arena *arena, uint64_t count, const char *noun) {
  return uk_format(arena, "%s %s%s", uk_number(arena, count), noun, count == 1 ? "" : "s");
}

const char *uk_show_float(uk_arena *arena, double number) { return uk_format(arena, "%g", number); }
