#include "formats/edges/npy.h"

#include "base/limits.h"

#define MAGIC "\x93NUMPY"
enum { MAGIC_LENGTH = sizeof MAGIC - 1, LENGTH_AT = MAGIC_LENGTH + 2 };
static const char native_order = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<';

typedef struct parser {
  uk_arena *arena;
  const char *at; /* in a copy of the header that ends with a NUL */
} parser;

bool uk_is_npy(uk_source *source) {
  size_t length = (size_t)UK_MIN(source->from.length, MAGIC_LENGTH);
  return length > 0 && memcmp(uk_source_peek(source, 0, length), MAGIC, length) == 0;
}

static _Noreturn void fail_header(const parser *self) {
  uk_fail(self->arena->job, UNKNOT_UNREADABLE, "the array's header is damaged");
}

static bool accept(parser *self, const char *word) {
  self->at += strspn(self->at, " \t\r\n");
  bool found = strncmp(self->at, word, strlen(word)) == 0;
  if (found) self->at += strlen(word);
  return found;
}

static void expect(parser *self, const char *word) {
  if (!accept(self, word)) fail_header(self);
}

static uk_bytes read_string(parser *self) {
  if (!accept(self, "'")) expect(self, "\"");
  const char *start = self->at, *end = strchr(start, start[-1]);
  if (!end) fail_header(self);
  self->at = end + 1;
  return (uk_bytes){start, (size_t)(end - start)};
}

/* NumPy's name for a type such as "f8", or else the code itself. */
static const char *type_name(uk_arena *arena, uk_bytes code) {
  static const char kinds[][8] = {"int", "uint", "float", "complex"};
  if (code.length > 0 && code.at[0] == 'O') return "object";
  if (code.length > 0 && code.at[0] == 'b') return "bool";
  uint64_t size = 0;
  if (code.length > 1 && uk_bytes_decimal((uk_bytes){code.at + 1, code.length - 1}, &size) && size <= 32)
    for (size_t i = 0; i < UK_COUNT(kinds); i++)
      if (kinds[i][0] == code.at[0]) return uk_format(arena, "%s%u", kinds[i], (unsigned)size * 8);
  return uk_show(arena, code);
}

static void read_type(parser *self, uk_npy *array) {
  if (accept(self, "["))
    uk_fail(self->arena->job, UNKNOT_UNREADABLE, "the array's dtype is a record of fields, and not an integer");
  uk_bytes code = read_string(self);
  if (code.length > 0 && strchr("<>=|", code.at[0])) {
    array->is_swapped = strchr("<>", code.at[0]) && code.at[0] != native_order;
    code = (uk_bytes){code.at + 1, code.length - 1};
  }
  if (code.length != 2 || !strchr("iu", code.at[0]) || !strchr("48", code.at[1]))
    uk_fail(self->arena->job, UNKNOT_UNREADABLE, "the array's dtype is %s, and not a 32- or 64-bit integer",
            type_name(self->arena, code));
  array->is_signed = code.at[0] == 'i';
  array->item_size = (unsigned)(code.at[1] - '0');
}

static void read_shape(parser *self, uk_npy *array) {
  expect(self, "(");
  const char *start = self->at - 1;
  size_t rank = 0;
  for (; !accept(self, ")"); rank++) {
    uk_bytes digits = {self->at, strspn(self->at, "0123456789")};
    if (!uk_bytes_decimal(digits, &array->shape[rank % 2])) fail_header(self);
    self->at += digits.length;
    accept(self, "L"); /* from Python 2 */
    accept(self, ",");
  }
  if (rank != 2 || (array->shape[0] != 2 && array->shape[1] != 2))
    uk_fail(self->arena->job, UNKNOT_UNREADABLE, "the array's shape is %s, and not (E, 2) or (2, E)",
            uk_show(self->arena, (uk_bytes){start, (size_t)(self->at - start)}));
}

static void read_dictionary(parser *self, uk_npy *array) {
  bool has_shape = false, has_order = false;
  expect(self, "{");
  while (!accept(self, "}")) {
    const char *key = uk_bytes_copy(self->arena, read_string(self)).at;
    expect(self, ":");
    if (strcmp(key, "descr") == 0) {
      read_type(self, array);
    } else if (strcmp(key, "shape") == 0) {
      read_shape(self, array);
      has_shape = true;
    } else if (strcmp(key, "fortran_order") == 0) {
      array->is_fortran = accept(self, "True");
      if (!array->is_fortran) expect(self, "False");
      has_order = true;
    } else {
      fail_header(self);
    }
    accept(self, ",");
  }
  if (!has_shape || !has_order || array->item_size == 0) fail_header(self);
}

static const unsigned char *peek_header(uk_source *source, uint64_t offset, size_t length) {
  if (offset + length > source->from.length)
    uk_refuse(source->arena->job, UK_CUT_SHORT, "the file is cut off within the array's header");
  return (const unsigned char *)uk_source_peek(source, offset, length);
}

uk_npy uk_npy_read_header(uk_source *source) {
  parser self = {.arena = source->arena};
  const unsigned char *version = peek_header(source, MAGIC_LENGTH, 2);
  if (version[0] < 1 || version[0] > 3 || version[1] != 0)
    uk_fail(self.arena->job, UNKNOT_UNREADABLE, "the file has version %u.%u of the .npy format, and not 1.0 to 3.0",
            version[0], version[1]);
  size_t width = version[0] == 1 ? 2 : 4, length = 0;
  const unsigned char *digits = peek_header(source, LENGTH_AT, width);
  for (size_t i = width; i-- > 0;) length = (length << 8U) | digits[i];
  if (length > UK_MAX_NAME) fail_header(&self);
  uk_bytes header = {(const char *)peek_header(source, LENGTH_AT + width, length), length};
  self.at = uk_bytes_copy(self.arena, header).at;
  uk_npy array = {.start = LENGTH_AT + width + length};
  read_dictionary(&self, &array);
  return array;
}

uk_pieces uk_npy_write(uk_arena *arena, const uint32_t *numbers, uint32_t count) {
  enum { START = 128, LENGTH = START - LENGTH_AT - 2 }; /* the items start at a multiple of 64 bytes */
  const char *fields =
      uk_format(arena, "{'descr': '%ci4', 'fortran_order': False, 'shape': (%u,), }", native_order, count);
  char *header = UK_NEW(arena, char, START);
  memset(header, ' ', START);
  memcpy(header, MAGIC, MAGIC_LENGTH);
  memcpy(header + MAGIC_LENGTH, (const char[]){1, 0, LENGTH, 0}, 4);
  memcpy(header + START - LENGTH, fields, uk_bytes_of(fields).length);
  header[START - 1] = '\n';
  uk_pieces pieces = {0};
  UK_PUSH(arena, pieces, (unknot_piece){.bytes = header, .length = START});
  if (count > 0) UK_PUSH(arena, pieces, (unknot_piece){.bytes = numbers, .length = (uint64_t)count * sizeof *numbers});
  return pieces;
}
