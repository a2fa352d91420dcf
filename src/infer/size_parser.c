/* Expressions that a model writes as a dimension's name. */
#include "infer/polynomial.h"

static bool is_word_character(char c) { return uk_is_letter(c) || uk_is_digit(c) || c == '_' || (c & 0x80); }

bool uk_is_identifier(uk_bytes text) {
  for (size_t i = 0; i < text.length; i++)
    if (!is_word_character(text.at[i])) return false;
  return text.length > 0 && !uk_is_digit(text.at[0]);
}

typedef struct parser {
  uk_sizes *sizes;
  uk_bytes rest;
  uk_size (*look_up)(void *context, uk_bytes name);
  void *context;
  bool has_failed;
} parser;

static bool take(parser *self, const char *token) {
  while (uk_bytes_start(self->rest, " ")) self->rest = uk_bytes_from(self->rest, 1);
  if (!uk_bytes_start(self->rest, token)) return false;
  self->rest = uk_bytes_from(self->rest, strlen(token));
  return true;
}

static uk_size parse_sum(parser *self);

static uk_size parse_operand(parser *self) {
  if (take(self, "-")) return uk_size_sub(self->sizes, 0, parse_operand(self));
  bool is_min = take(self, "min(") || take(self, "Min("),
       is_max = !is_min && (take(self, "max(") || take(self, "Max("));
  if (is_min || is_max || take(self, "(")) {
    uk_size size = parse_sum(self);
    while ((is_min || is_max) && take(self, ","))
      size = (is_min ? uk_size_min : uk_size_max)(self->sizes, size, parse_sum(self));
    self->has_failed |= !take(self, ")");
    return size;
  }
  uk_bytes word = {self->rest.at, 0};
  while (word.length < self->rest.length && is_word_character(word.at[word.length])) word.length++;
  self->rest = uk_bytes_from(self->rest, word.length);
  uint64_t number = 0;
  if (uk_bytes_decimal(word, &number)) return (uk_size)number;
  return uk_is_identifier(word) ? self->look_up(self->context, word) : UK_SIZE_UNKNOWN;
}

static uk_size parse_product(parser *self) {
  for (uk_size size = parse_operand(self);;) {
    uk_size (*operation)(uk_sizes *, uk_size, uk_size) = take(self, "*")    ? uk_size_mul
                                                         : take(self, "//") ? uk_size_div
                                                         : take(self, "%")  ? uk_size_mod
                                                                            : NULL;
    if (!operation) return size;
    size = operation(self->sizes, size, parse_operand(self));
  }
}

static uk_size parse_sum(parser *self) {
  for (uk_size size = parse_product(self);;) {
    bool is_added = take(self, "+");
    if (!is_added && !take(self, "-")) return size;
    size = (is_added ? uk_size_add : uk_size_sub)(self->sizes, size, parse_product(self));
  }
}

uk_size uk_parse_size(uk_sizes *self, uk_bytes text, uk_size (*look_up)(void *context, uk_bytes name), void *context) {
  if (text.length > UK_MAX_SYMBOLS) return UK_SIZE_UNKNOWN; /* which bounds the recursion */
  parser reading = {self, text, look_up, context, false};
  uk_size size = parse_sum(&reading);
  (void)take(&reading, "");
  return reading.has_failed || reading.rest.length > 0 ? UK_SIZE_UNKNOWN : size;
}
