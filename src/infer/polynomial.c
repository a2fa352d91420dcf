/* Sums of terms, and the tables that intern them. */
#include "infer/polynomial.h"

uk_sizes *uk_sizes_new(uk_arena *arena, const uk_names *names) {
  uk_sizes *self = UK_NEW(arena, uk_sizes, 1);
  *self = (uk_sizes){.arena = arena, .names = names, .named.arena = arena};
  UK_PUSH(arena, self->atoms, (uk_atom){0});
  return self;
}

int64_t uk_gcd(int64_t a, int64_t b) {
  uint64_t x = a < 0 ? 0 - (uint64_t)a : (uint64_t)a, y = b < 0 ? 0 - (uint64_t)b : (uint64_t)b;
  while (y) {
    uint64_t rest = x % y;
    x = y;
    y = rest;
  }
  return x <= INT64_MAX ? (int64_t)x : 1;
}

static int compare_factors(const uk_term *a, const uk_term *b) {
  for (int i = 0; i < UK_MAX_FACTORS; i++)
    if (a->factors[i] != b->factors[i] || !a->factors[i]) return UK_COMPARE(a->factors[i], b->factors[i]);
  return 0;
}

int64_t uk_constant_term(const uk_polynomial *self) {
  const uk_term *last = &self->terms[self->count ? self->count - 1 : 0];
  return self->count && uk_term_is_constant(last) ? last->coefficient : 0;
}

void uk_add_term(uk_polynomial *self, uk_term term) {
  if (term.coefficient == 0) return;
  uint32_t at = 0;
  while (at < self->count && compare_factors(&self->terms[at], &term) > 0) at++;
  uk_term *place = self->terms + at;
  if (at < self->count && compare_factors(place, &term) == 0) {
    self->is_unknown |= __builtin_add_overflow(place->coefficient, term.coefficient, &place->coefficient);
    if (place->coefficient == 0) memmove(place, place + 1, (--self->count - at) * sizeof term);
  } else if (self->count == UK_MAX_TERMS) {
    self->is_unknown = true;
  } else {
    memmove(place + 1, place, (self->count++ - at) * sizeof term);
    *place = term;
  }
}

static bool multiply_terms(uk_term *product, const uk_term *a, const uk_term *b) {
  int i = 0, j = 0;
  for (int k = 0; k < UK_MAX_FACTORS; k++)
    product->factors[k] = a->factors[i] >= b->factors[j] ? a->factors[i++] : b->factors[j++];
  bool has_more = (i < UK_MAX_FACTORS && a->factors[i]) || (j < UK_MAX_FACTORS && b->factors[j]);
  return !has_more && !__builtin_mul_overflow(a->coefficient, b->coefficient, &product->coefficient);
}

bool uk_divide_factors(uk_term *term, const uk_term *divisor) {
  uk_term rest = UK_CONSTANT(term->coefficient);
  int taken = 0, kept = 0;
  for (int i = 0; i < UK_MAX_FACTORS && term->factors[i]; i++) {
    if (term->factors[i] == divisor->factors[taken])
      taken++;
    else
      rest.factors[kept++] = term->factors[i];
  }
  if (taken < UK_MAX_FACTORS && divisor->factors[taken]) return false;
  *term = rest;
  return true;
}

void uk_add_product(uk_polynomial *self, const uk_polynomial *other, uk_term factor) {
  self->is_unknown |= other->is_unknown;
  for (uint32_t i = 0; i < other->count && !self->is_unknown; i++) {
    uk_term product;
    if (multiply_terms(&product, &other->terms[i], &factor))
      uk_add_term(self, product);
    else
      self->is_unknown = true;
  }
}

void uk_add_size(uk_sizes *self, uk_polynomial *sum, uk_size size, uk_term factor) {
  uk_polynomial other;
  uk_load(self, &other, size);
  uk_add_product(sum, &other, factor);
}

static uint64_t hash_terms(const uk_term *terms, uint32_t count) {
  return uk_mix_bytes(0, (uk_bytes){(const char *)terms, count * sizeof *terms});
}

uk_expression *uk_find_expression(const uk_sizes *self, const uk_term *terms, uint32_t count) {
  uint64_t hash = hash_terms(terms, count);
  UK_EACH_MATCH(id, &self->expression_table, hash) {
    uk_expression *known = &self->expressions.at[id];
    if (known->count == count && memcmp(known->terms, terms, count * sizeof *terms) == 0) return known;
  }
  return NULL;
}

static uk_size intern(uk_sizes *self, const uk_term *terms, uint32_t count) {
  const uk_expression *known = uk_find_expression(self, terms, count);
  if (known) return known->size;
  uint32_t id = self->expressions.count, length = 0;
  uk_expression made = {.size = uk_size_tagged(UK_SIZE_IS_EXPRESSION, id), .least = INT64_MIN, .count = (uint8_t)count};
  for (uint32_t i = 0; i < count; i++) {
    length += uk_term_is_constant(&terms[i]) || terms[i].coefficient != 1;
    for (int f = 0; f < UK_MAX_FACTORS; f++) {
      length += self->atoms.at[terms[i].factors[f]].length;
      made.traits |= self->atoms.at[terms[i].factors[f]].traits;
    }
  }
  if (length > UK_MAX_SYMBOLS || id >= UK_MAX_EXPRESSIONS) return UK_SIZE_UNKNOWN;
  made.length = (uint16_t)length;
  made.terms = memcpy(UK_NEW(self->arena, uk_term, count), terms, count * sizeof *terms);
  UK_PUSH(self->arena, self->expressions, made);
  uk_table_add(self->arena, &self->expression_table, hash_terms(terms, count), id);
  return made.size;
}

uk_size uk_store(uk_sizes *self, const uk_polynomial *polynomial) {
  if (polynomial->is_unknown) return UK_SIZE_UNKNOWN;
  if (polynomial->count == 0 || uk_term_is_constant(polynomial->terms))
    return uk_size_number(uk_constant_term(polynomial));
  return intern(self, polynomial->terms, polynomial->count);
}

const uk_expression *uk_expression_of(const uk_sizes *self, uk_size size) {
  if (uk_size_kind_of(size) == UK_SIZE_IS_EXPRESSION) return &self->expressions.at[uk_size_index(size)];
  uint32_t mark = uk_size_kind_of(size) == UK_SIZE_IS_NAME ? uk_name_marked(&self->named, uk_size_index(size)) : 0;
  return mark ? &self->expressions.at[mark - 1] : NULL;
}

const uk_atom *uk_atom_of(const uk_sizes *self, uk_size size) {
  const uk_expression *whole = uk_expression_of(self, size);
  if (!whole || whole->count != 1 || whole->terms->coefficient != 1 || whole->terms->factors[1]) return NULL;
  return &self->atoms.at[whole->terms->factors[0]];
}

static uk_size add_atom(uk_sizes *self, uk_atom atom) {
  if (self->expressions.count >= UK_MAX_EXPRESSIONS || atom.length > UK_MAX_SYMBOLS) return UK_SIZE_UNKNOWN;
  uk_set_ranges(self, &atom);
  UK_PUSH(self->arena, self->atoms, atom);
  return intern(self, &(uk_term){1, {self->atoms.count - 1}}, 1);
}

uk_size uk_symbol(uk_sizes *self, uk_atom atom) {
  atom.length = 1;
  uk_size size = add_atom(self, atom);
  if (atom.kind != UK_ATOM_NAME || !uk_size_is_known(size)) return size;
  uk_name_mark(&self->named, atom.name, uk_size_index(size) + 1);
  return self->expressions.at[uk_size_index(size)].size = uk_size_tagged(UK_SIZE_IS_NAME, atom.name);
}

uk_size uk_compound(uk_sizes *self, uk_atom_kind kind, uk_size a, uk_size b) {
  if (!uk_size_is_known(a) || !uk_size_is_known(b)) return UK_SIZE_UNKNOWN;
  uint64_t hash = uk_mix(uk_mix(kind, (uint64_t)a), (uint64_t)b);
  UK_EACH_MATCH(id, &self->atom_table, hash) {
    const uk_atom *known = &self->atoms.at[id];
    if (known->kind == kind && known->a == a && known->b == b) return intern(self, &(uk_term){1, {id}}, 1);
  }
  uk_atom atom = {.kind = (uint8_t)kind, .a = a, .b = b};
  for (int i = 0; i < 2; i++) {
    const uk_expression *operand = uk_expression_of(self, i ? b : a);
    atom.length = (uint16_t)(atom.length + (operand ? operand->length : 1));
    if (operand) atom.traits |= operand->traits;
  }
  if (kind == UK_ATOM_BROADCAST) atom.length *= 2; /* as it is written out */
  uk_size size = add_atom(self, atom);
  if (uk_size_is_known(size))
    uk_table_add(self->arena, &self->atom_table, hash, uk_expression_of(self, size)->terms->factors[0]);
  return size;
}

void uk_load(uk_sizes *self, uk_polynomial *polynomial, uk_size size) {
  if (uk_size_kind_of(size) == UK_SIZE_IS_NAME && !uk_expression_of(self, size))
    size = uk_symbol(self, (uk_atom){.kind = UK_ATOM_NAME, .name = uk_size_index(size), .traits = UK_HAS_OTHER_NAME});
  const uk_expression *stored = uk_expression_of(self, size);
  polynomial->is_unknown = !uk_size_is_known(size);
  polynomial->count = stored ? stored->count : 0;
  if (stored) memcpy(polynomial->terms, stored->terms, stored->count * sizeof *stored->terms);
  if (uk_size_is_number(size)) uk_add_term(polynomial, UK_CONSTANT(size));
}
