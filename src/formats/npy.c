#include "formats/npy.h"

#include "base/limits.h"
#include "model/type.h"

#include <inttypes.h>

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

/* Takes a code such as "f8". */
static void name_type(uk_arena *arena, uk_bytes code, uk_npy *array) {
  static const char *const kinds[] = {"int", "uint", "float", "complex", "bool"};
  array->dtype = code.length > 0 && strchr("OSU", code.at[0]) ? "string" : uk_show(arena, code);
  uint64_t size = 0;
  if (code.length < 2 || !uk_bytes_decimal(uk_bytes_from(code, 1), &size) || size > 32) return;
  for (size_t i = 0; i < UK_COUNT(kinds); i++) {
    if (kinds[i][0] != code.at[0]) continue;
    array->item_size = (unsigned)size;
    array->dtype = code.at[0] == 'b' ? kinds[i] : uk_format(arena, "%s%u", kinds[i], array->item_size * 8);
    array->is_integer = strchr("iub", code.at[0]) && size >= 1 && size <= 8;
    array->is_signed = code.at[0] == 'i';
  }
}

static void read_type(parser *self, uk_npy *array) {
  if (accept(self, "["))
    uk_fail(self->arena->job, UNKNOT_UNREADABLE, "the array's dtype is a record of fields, and not a number");
  uk_bytes code = read_string(self);
  if (code.length > 0 && strchr("<>=|", code.at[0])) {
    array->is_swapped = strchr("<>", code.at[0]) && code.at[0] != native_order;
    code = (uk_bytes){code.at + 1, code.length - 1};
  }
  name_type(self->arena, code, array);
}

static void read_shape(parser *self, uk_npy *array) {
  expect(self, "(");
  array->shape.count = 0;
  while (!accept(self, ")")) {
    uk_bytes digits = {self->at, strspn(self->at, "0123456789")};
    uint64_t size = 0;
    if (!uk_bytes_decimal(digits, &size)) fail_header(self);
    UK_PUSH(self->arena, array->shape, size);
    self->at += digits.length;
    accept(self, "L"); /* from Python 2 */
    accept(self, ",");
  }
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
  if (!has_shape || !has_order || !array->dtype) fail_header(self);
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

/* UINT64_MAX if there are more than any file holds. */
static uint64_t count_items(const uk_npy *array) {
  uint64_t count = 1;
  for (uint32_t axis = 0; axis < array->shape.count; axis++)
    if (__builtin_mul_overflow(count, array->shape.at[axis], &count)) count = UINT64_MAX;
  return count;
}

/* One that is past 63 bits is taken as the nearest that is not. */
static int64_t read_item(uk_source *source, const uk_npy *array, uint64_t index) {
  unsigned size = array->item_size;
  const unsigned char *bytes = (const unsigned char *)uk_source_peek(source, array->start + index * size, size);
  bool is_big = (native_order == '>') != array->is_swapped;
  uint64_t bits = array->is_signed && bytes[is_big ? 0 : size - 1] > 0x7f ? UINT64_MAX : 0;
  for (unsigned i = 0; i < size; i++) bits = bits << 8 | bytes[is_big ? i : size - 1 - i];
  return array->is_signed ? UK_MAX((int64_t)bits, -INT64_MAX) : (int64_t)UK_MIN(bits, INT64_MAX);
}

/* Where an item lies that has this index when the last axis counts fastest. */
static uint64_t place_of(const uk_npy *array, uint64_t index) {
  if (!array->is_fortran) return index;
  uint64_t place = 0;
  for (uint32_t axis = array->shape.count; axis-- > 0; index /= array->shape.at[axis])
    place = place * array->shape.at[axis] + index % array->shape.at[axis];
  return place;
}

static void put_integers(uk_text *text, uk_source *source, const uk_npy *array, uint64_t count) {
  enum { MOST_LISTED = 16 };
  if (count <= MOST_LISTED) {
    for (uint64_t i = 0; i < count; i++)
      uk_print(text, "%s%" PRId64, i == 0 ? " = [" : ",", read_item(source, array, place_of(array, i)));
    uk_put(text, "]");
    return;
  }
  int64_t least = INT64_MAX, most = INT64_MIN;
  for (uint64_t i = 0; i < count; i++) {
    int64_t item = read_item(source, array, i);
    least = UK_MIN(least, item);
    most = UK_MAX(most, item);
  }
  uk_print(text, " = %" PRId64 "..%" PRId64, least, most);
}

const char *uk_npy_describe(uk_source *source) {
  uk_npy array = uk_npy_read_header(source);
  uint64_t count = count_items(&array);
  if (array.item_size > 0 && count > (source->from.length - array.start) / array.item_size)
    uk_refuse(source->arena->job, UK_CUT_SHORT, "the file is cut off within the array's items");
  uk_text text = {.arena = source->arena};
  /* The types of ml_dtypes, such as bfloat16, are saved as mere bytes. */
  uk_print(&text, "%s[", uk_element_named(uk_bytes_of(array.dtype)) ? array.dtype : "");
  for (uint32_t axis = 0; axis < array.shape.count; axis++)
    uk_print(&text, "%s%" PRIu64, axis > 0 ? "," : "", array.shape.at[axis]);
  uk_put(&text, "]");
  if (array.is_integer && count > 0) put_integers(&text, source, &array, count);
  return uk_text_string(&text);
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
