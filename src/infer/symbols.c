/* The symbols that expressions are made of, and expressions that a model writes as a dimension's name. */
#include "infer/polynomial.h"

uk_size uk_size_fresh(uk_sizes *self, uk_size limit) {
  self->fresh_count++;
  if (limit == 0) return 0;
  return uk_symbol(self, (uk_atom){.kind = UK_ATOM_FRESH, .a = limit, .traits = UK_HAS_DATA});
}

uk_size uk_input_symbol(uk_sizes *self, uk_name name, bool is_shared, uk_name input, uint32_t axis) {
  uk_size named = uk_size_tagged(UK_SIZE_IS_NAME, name);
  if (name && is_shared && uk_expression_of(self, named)) return named;
  uk_atom atom = {.kind = name && is_shared ? UK_ATOM_NAME : UK_ATOM_AXIS,
                  .name = name,
                  .input = input,
                  .axis = axis,
                  .traits = name ? 0 : UK_HAS_UNNAMED};
  uint64_t hash = uk_mix(uk_mix(atom.kind, input), axis);
  UK_EACH_MATCH(id, &self->atom_table, hash) {
    const uk_atom *known = &self->atoms.at[id];
    if (known->kind == UK_ATOM_AXIS && known->input == input && known->axis == axis)
      return uk_find_expression(self, &(uk_term){1, {id}}, 1)->size;
  }
  uk_size size = uk_symbol(self, atom);
  if (uk_size_is_known(size)) uk_table_add(self->arena, &self->atom_table, hash, self->atoms.count - 1);
  return size;
}

bool uk_size_is_named(const uk_sizes *self, uk_size size) {
  if (uk_size_kind_of(size) != UK_SIZE_IS_EXPRESSION) return uk_size_is_known(size);
  return !(uk_expression_of(self, size)->traits & (UK_HAS_DATA | UK_HAS_UNNAMED));
}

bool uk_size_depends_on_data(const uk_sizes *self, uk_size size) {
  return uk_size_kind_of(size) == UK_SIZE_IS_EXPRESSION && uk_expression_of(self, size)->traits & UK_HAS_DATA;
}

bool uk_size_is_of_inputs(const uk_sizes *self, uk_size size) {
  const uk_expression *expression = uk_expression_of(self, size);
  return expression ? !(expression->traits & (UK_HAS_DATA | UK_HAS_OTHER_NAME)) : uk_size_is_number(size);
}

bool uk_solve(uk_sizes *self, uk_size a, uk_size b, uk_size *symbol, int64_t *value) {
  uk_polynomial sum;
  uk_load(self, &sum, a);
  uk_add_size(self, &sum, b, UK_CONSTANT(-1));
  int64_t constant = uk_constant_term(&sum);
  sum.count -= constant != 0;
  if (sum.is_unknown || sum.count != 1 || sum.terms->factors[1] || constant == INT64_MIN) return false;
  if (self->atoms.at[sum.terms->factors[0]].kind > UK_ATOM_AXIS || constant % sum.terms->coefficient != 0) return false;
  *value = -constant / sum.terms->coefficient;
  sum.terms->coefficient = 1;
  *symbol = uk_store(self, &sum);
  return true;
}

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
