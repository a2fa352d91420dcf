/* An input's type, shape and elements, as people write them. */
#include "infer/feeds/feeds.h"

typedef struct parser {
  uk_arena *arena;
  const unknot_input *input;
} parser;

static _Noreturn void refuse(const parser *self, const char *advice) {
  uk_fail(self->arena->job, UNKNOT_INVALID_ARGUMENT, "\"%s\" is no shape for %s: %s",
          uk_show(self->arena, uk_bytes_of(self->input->shape)), uk_show(self->arena, uk_bytes_of(self->input->name)),
          advice);
}

static uk_bytes trimmed(uk_bytes text) {
  while (text.length > 0 && uk_is_space(text.at[0])) text = uk_bytes_from(text, 1);
  while (text.length > 0 && uk_is_space(text.at[text.length - 1])) text.length--;
  return text;
}

static bool is_bracketed(uk_bytes text) {
  return text.length >= 2 && ((text.at[0] == '[' && text.at[text.length - 1] == ']') ||
                              (text.at[0] == '(' && text.at[text.length - 1] == ')'));
}

static bool read_integer(uk_bytes text, int64_t *integer) {
  text = trimmed(text);
  bool is_negative = uk_bytes_start(text, "-");
  uint64_t magnitude = 0;
  bool is_valid = uk_bytes_decimal(uk_bytes_from(text, is_negative), &magnitude);
  *integer = is_negative ? -(int64_t)magnitude : (int64_t)magnitude;
  return is_valid;
}

/* "[2,5]", "(2, 5)", "(2,)", "2,5" or "2x5". */
static uk_type read_list(const parser *self, uk_bytes text) {
  const char *advice = "write whole numbers, as in [2,5], 2x5 or int64[2,5]";
  if (text.length == 0) refuse(self, advice);
  if (is_bracketed(text)) text = trimmed((uk_bytes){text.at + 1, text.length - 2});
  UK_LIST(uk_size) items = {0};
  while (text.length > 0) {
    size_t end = 0;
    while (end < text.length && text.at[end] != ',' && uk_lower(text.at[end]) != 'x') end++;
    uk_bytes word = trimmed((uk_bytes){text.at, end});
    if (uk_bytes_among(word, "? None null")) word = uk_bytes_of("-1");
    int64_t item = 0;
    if (!read_integer(word, &item) || (end + 1 == text.length && text.at[end] != ',') || items.count == UK_MAX_CONTENT)
      refuse(self, advice);
    UK_PUSH(self->arena, items, uk_size_number(item));
    text = uk_bytes_from(text, UK_MIN(end + 1, text.length));
  }
  return uk_tensor_type(UK_NO_ELEMENT, items.at, items.count);
}

static uk_element read_element(const parser *self, uk_bytes name) {
  static const char *const aliases[][2] = {
      {"float", "float32"}, {"double", "float64"}, {"half", "float16"}, {"long", "int64"}};
  char *lower = UK_NEW(self->arena, char, name.length + 1);
  for (size_t i = 0; i < name.length; i++) lower[i] = uk_lower(name.at[i]);
  name.at = lower;
  for (size_t i = 0; i < UK_COUNT(aliases); i++)
    if (uk_bytes_are(name, aliases[i][0])) name = uk_bytes_of(aliases[i][1]);
  uk_element element = uk_element_named(name);
  if (!element)
    refuse(self, uk_format(self->arena, "%s is no element type, such as float32 or int64", uk_show(self->arena, name)));
  return element;
}

static void read_elements(const parser *self, uk_feed *feed, uk_bytes text) {
  size_t dots = uk_bytes_find(text, "..");
  feed->has_range = true;
  if (dots < text.length) {
    if (!read_integer((uk_bytes){text.at, dots}, &feed->least) ||
        !read_integer(uk_bytes_from(text, dots + 2), &feed->most) || feed->least > feed->most)
      refuse(self, "write a range from its least integer to its greatest, as in = 0..99");
    return;
  }
  uk_type items =
      read_list(self, uk_bytes_among(text, "true false") ? uk_bytes_of(text.length == 4 ? "1" : "0") : text);
  if (items.rank != uk_element_count(feed->type)) refuse(self, "it must list one integer for each element");
  feed->least = INT64_MAX, feed->most = INT64_MIN;
  for (uint32_t i = 0; i < items.rank; i++) {
    UK_PUSH(self->arena, feed->content, items.dims[i]);
    feed->least = UK_MIN(feed->least, items.dims[i]);
    feed->most = UK_MAX(feed->most, items.dims[i]);
  }
}

uk_feed uk_parse_feed(uk_arena *arena, const unknot_input *input) {
  parser self = {arena, input};
  uk_bytes text = trimmed(uk_bytes_of(input->shape));
  if (uk_bytes_among(text, "sequence map")) return (uk_feed){.is_no_tensor = true};
  size_t equals = uk_bytes_find(text, "=");
  uk_bytes shape = trimmed((uk_bytes){text.at, equals});
  size_t bracket = shape.length > 0 && uk_is_letter(shape.at[0]) ? uk_bytes_find(shape, "[") % shape.length : 0;
  uk_feed feed = {.type = read_list(&self, uk_bytes_from(shape, bracket))};
  feed.is_list = uk_bytes_start(shape, "list[");
  if (bracket > 0 && !feed.is_list)
    feed.type.element = (uint8_t)read_element(&self, trimmed((uk_bytes){shape.at, bracket}));
  for (uint32_t i = 0; i < feed.type.rank; i++)
    if (feed.type.dims[i] < 0)
      refuse(&self,
             "a tensor that is fed has no open size such as -1. Give the real one, or fix only some sizes with --dim");
  if (equals < text.length) read_elements(&self, &feed, trimmed(uk_bytes_from(text, equals + 1)));
  feed.has_range &= uk_element_count(feed.type) > 0;
  return feed;
}
