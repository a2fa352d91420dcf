/* What can be proved of sizes: by intervals, and where those are too coarse, by replacing an atom with its bounds. */
#include "infer/polynomial.h"

#include <math.h>

enum { PROOF_STEPS = 24 };

static const double LARGEST_NAME = 0x1p40, LARGEST_PRODUCT = 0x1p56, EXACT = 0x1p52;

/* Past 2^52 a double is no longer exact, so a bound gives way a little. */
static uk_range widened(uk_range range) {
  if (range.low < -EXACT || range.low > EXACT) range.low *= range.low < 0 ? 1 + 0x1p-40 : 1 - 0x1p-40;
  if (range.high < -EXACT || range.high > EXACT) range.high *= range.high > 0 ? 1 + 0x1p-40 : 1 - 0x1p-40;
  return range;
}

static double times(double a, double b) { return a == 0 || b == 0 ? 0 : a * b; }

static uk_range multiplied(uk_range a, uk_range b) {
  double p = times(a.low, b.low), q = times(a.low, b.high), r = times(a.high, b.low), s = times(a.high, b.high);
  return widened((uk_range){UK_MIN(UK_MIN(p, q), UK_MIN(r, s)), UK_MAX(UK_MAX(p, q), UK_MAX(r, s))});
}

/* Without its coefficient. A product of dimensions counts elements, so it is bounded too. */
static uk_range range_of_factors(const uk_sizes *self, const uk_term *term, uk_filling filling) {
  uk_range range = {1, 1};
  bool is_of_symbols = true;
  for (int f = 0; f < UK_MAX_FACTORS && term->factors[f]; f++) {
    range = multiplied(range, self->atoms.at[term->factors[f]].range[filling]);
    is_of_symbols &= self->atoms.at[term->factors[f]].kind <= UK_ATOM_FRESH;
  }
  if (is_of_symbols) range.high = UK_MAX(range.low, UK_MIN(range.high, LARGEST_PRODUCT));
  return range;
}

static uk_range plus(uk_range a, int64_t coefficient, uk_range factors) {
  uk_range b = multiplied(widened((uk_range){(double)coefficient, (double)coefficient}), factors);
  return widened((uk_range){a.low + b.low, a.high + b.high});
}

static uk_range range_of(const uk_sizes *self, const uk_polynomial *sum, uk_filling filling) {
  if (sum->is_unknown) return (uk_range){-INFINITY, INFINITY};
  int64_t constant = uk_constant_term(sum);
  uint32_t count = sum->count - (constant != 0);
  uk_range range = {0, 0};
  for (uint32_t i = 0; i < count; i++)
    range = plus(range, sum->terms[i].coefficient, range_of_factors(self, &sum->terms[i], filling));
  const uk_expression *known = count ? uk_find_expression(self, sum->terms, count) : NULL;
  if (known && known->least != INT64_MIN) range.low = UK_MAX(range.low, (double)known->least);
  return plus(range, constant, (uk_range){1, 1});
}

static uk_range range_of_size(uk_sizes *self, uk_size size, uk_filling filling) {
  uk_polynomial sum;
  uk_load(self, &sum, size);
  return range_of(self, &sum, filling);
}

/* Of an integer that is at least 1. Where that cannot be exact, it errs by `slack`. */
static double floor_quotient(double a, double b, double slack) {
  if (a < -EXACT || a > EXACT || b > EXACT) return isinf(a) ? a : a / b + slack;
  int64_t quotient = (int64_t)a / (int64_t)b;
  return (double)(quotient - ((int64_t)a % (int64_t)b < 0));
}

static uk_range range_of_quotient(uk_range a, uk_range b) {
  if (b.low < 0 || b.high < 1) return (uk_range){-INFINITY, INFINITY};
  b.low = UK_MAX(b.low, 1);
  uk_range range = {floor_quotient(a.low, a.low < 0 ? b.low : b.high, -1),
                    floor_quotient(a.high, a.high < 0 ? b.high : b.low, 1)};
  if (a.low >= 0) range.low = UK_MAX(range.low, 0);
  return widened(range);
}

static uk_range range_of_atom(uk_sizes *self, const uk_atom *atom, uk_filling filling) {
  if (atom->kind <= UK_ATOM_AXIS) {
    bool is_filled = filling == UK_ALL_FILLED || (filling == UK_ASSUMED_FILLED && !atom->may_be_empty);
    return (uk_range){is_filled && !(atom->traits & UK_HAS_OTHER_NAME), LARGEST_NAME};
  }
  uk_range a = range_of_size(self, atom->a, filling), b = range_of_size(self, atom->b, filling);
  switch (atom->kind) {
  case UK_ATOM_FRESH: return (uk_range){0, UK_MAX(0, UK_MIN(a.high, LARGEST_NAME))};
  case UK_ATOM_DIV: return range_of_quotient(a, b);
  case UK_ATOM_MOD: return b.low >= 0 ? (uk_range){0, UK_MAX(b.high - 1, 0)} : (uk_range){-INFINITY, INFINITY};
  case UK_ATOM_MIN: return (uk_range){UK_MIN(a.low, b.low), UK_MIN(a.high, b.high)};
  case UK_ATOM_MAX: return (uk_range){UK_MAX(a.low, b.low), UK_MAX(a.high, b.high)};
  default: return (uk_range){a.low >= 1 && b.low >= 1 ? UK_MAX(a.low, b.low) : 0, UK_MAX(a.high, b.high)};
  }
}

void uk_set_ranges(uk_sizes *self, uk_atom *atom) {
  for (uk_filling filling = 0; filling < UK_FILLING_COUNT; filling++)
    atom->range[filling] = range_of_atom(self, atom, filling);
}

void uk_learn_bound(uk_sizes *self, uk_size size, int64_t least) {
  if (uk_size_is_number(size) || !uk_size_is_known(size)) return;
  uk_polynomial sum;
  uk_load(self, &sum, size);
  int64_t constant = uk_constant_term(&sum);
  if (range_of(self, &sum, UK_NONE_FILLED).low >= (double)least || constant < INT32_MIN || constant > INT32_MAX) return;
  sum.count -= constant != 0;
  if (!uk_size_is_known(uk_store(self, &sum))) return;
  uk_expression *expression = uk_find_expression(self, sum.terms, sum.count);
  self->revision += expression->least != least - constant;
  expression->least = least - constant;
}

void uk_forget_bounds(uk_sizes *self) {
  for (uint32_t i = 0; i < self->expressions.count; i++) self->expressions.at[i].least = INT64_MIN;
  for (uint32_t i = 1; i < self->atoms.count; i++) uk_set_ranges(self, &self->atoms.at[i]);
  self->results.count = 0;
  self->result_table = (uk_table){0};
}

typedef struct proof {
  uk_sizes *sizes;
  uk_filling filling;
  int steps; /* that are left, which bounds the recursion too */
} proof;

static bool is_not_negative(proof *self, const uk_polynomial *sum);

/* Whether rest + factor*(size + offset) is not negative. */
static bool holds_with(proof *self, const uk_polynomial *rest, uk_term factor, uk_size size, int64_t offset) {
  uk_polynomial sum = *rest;
  uk_add_size(self->sizes, &sum, size, factor);
  uk_add_size(self->sizes, &sum, offset, factor);
  return is_not_negative(self, &sum);
}

/* a - (b - 1) <= b*(a//b) <= a, and an integer is not negative if b times it is more than -b. */
static bool holds_with_quotient(proof *self, const uk_polynomial *rest, uk_term factor, uk_size a, int64_t b) {
  uk_polynomial scaled = {0};
  uk_add_product(&scaled, rest, UK_CONSTANT(b));
  uk_add_term(&scaled, UK_CONSTANT(b - 1));
  return holds_with(self, &scaled, factor, a, factor.coefficient > 0 ? 1 - b : 0);
}

static bool is_at_least(const proof *self, uk_size size, double bound) {
  return range_of_size(self->sizes, size, self->filling).low >= bound;
}

/* Whether rest + factor*atom is not negative, where `factor` has the sign of its coefficient. */
static bool holds_with_atom(proof *self, const uk_polynomial *rest, uk_term factor, uk_atom atom) {
  bool is_added = factor.coefficient > 0, one_is_enough = false;
  switch (atom.kind) {
  case UK_ATOM_FRESH: return !is_added && holds_with(self, rest, factor, atom.a, 0);
  case UK_ATOM_MOD: return !is_added && is_at_least(self, atom.b, 0) && holds_with(self, rest, factor, atom.b, -1);
  case UK_ATOM_DIV:
    if (uk_size_is_number(atom.b)) return holds_with_quotient(self, rest, factor, atom.a, atom.b);
    return !is_added && is_at_least(self, atom.a, 0) && is_at_least(self, atom.b, 0) &&
           holds_with(self, rest, factor, atom.a, 0);
  case UK_ATOM_MIN: one_is_enough = !is_added; break;
  case UK_ATOM_MAX: one_is_enough = is_added; break;
  default: one_is_enough = is_added && is_at_least(self, atom.a, 1) && is_at_least(self, atom.b, 1);
  }
  if (holds_with(self, rest, factor, atom.a, 0) == one_is_enough) return one_is_enough;
  return holds_with(self, rest, factor, atom.b, 0);
}

static void remove_term(uk_polynomial *sum, uint32_t index) {
  memmove(sum->terms + index, sum->terms + index + 1, (--sum->count - index) * sizeof *sum->terms);
}

/* batch*seq - seq: a term that is added is at least as large without factors that are at least 1. */
static bool holds_by_cancelling(proof *self, const uk_polynomial *sum) {
  for (uint32_t i = 0; i < sum->count; i++) {
    for (uint32_t j = i + 1; j < sum->count && sum->terms[i].coefficient > 0; j++) {
      uk_term extra = sum->terms[i], smaller = sum->terms[j];
      if (smaller.coefficient > 0 || uk_term_is_constant(&smaller) || !uk_divide_factors(&extra, &smaller)) continue;
      if (range_of_factors(self->sizes, &extra, self->filling).low < 1) continue;
      if (range_of_factors(self->sizes, &smaller, self->filling).low < 0) continue;
      uk_polynomial rest = *sum;
      remove_term(&rest, i);
      smaller.coefficient = extra.coefficient;
      uk_add_term(&rest, smaller);
      return is_not_negative(self, &rest);
    }
  }
  return false;
}

static bool is_not_negative(proof *self, const uk_polynomial *sum) {
  if (sum->is_unknown) return false;
  if (sum->count == 0 || uk_term_is_constant(sum->terms)) return uk_constant_term(sum) >= 0;
  uk_range range = range_of(self->sizes, sum, self->filling);
  if (range.low >= 0 || range.high < 0) return range.low >= 0;
  for (uint32_t i = 0; i < sum->count; i++) {
    for (int f = 0; f < UK_MAX_FACTORS && sum->terms[i].factors[f]; f++) {
      uk_term factor = sum->terms[i], alone = {1, {factor.factors[f]}};
      uk_atom atom = self->sizes->atoms.at[alone.factors[0]];
      if (atom.kind <= UK_ATOM_AXIS) continue;
      (void)uk_divide_factors(&factor, &alone);
      if (range_of_factors(self->sizes, &factor, self->filling).low < 0) continue;
      if (self->steps-- <= 0) return false;
      uk_polynomial rest = *sum;
      remove_term(&rest, i);
      if (holds_with_atom(self, &rest, factor, atom)) return true;
    }
  }
  return self->steps-- > 0 && holds_by_cancelling(self, sum);
}

/* Whether a + gap <= b can be proved. */
static bool is_below(uk_sizes *self, uk_size a, uk_size b, int64_t gap, uk_filling filling) {
  uk_polynomial sum;
  uk_load(self, &sum, b);
  uk_add_size(self, &sum, a, UK_CONSTANT(-1));
  uk_add_term(&sum, UK_CONSTANT(-gap));
  if (sum.is_unknown) /* such as seq - INT64_MIN */
    return range_of_size(self, a, filling).high + 1 < range_of_size(self, b, filling).low;
  return is_not_negative(&(proof){self, filling, PROOF_STEPS}, &sum);
}

static uk_truth at_most(uk_sizes *self, uk_size a, uk_size b, uk_filling filling) {
  if (!uk_size_is_known(a) || !uk_size_is_known(b)) return UK_MAYBE;
  if (a == b || (uk_size_is_number(a) && uk_size_is_number(b))) return a <= b ? UK_YES : UK_NO;
  if (is_below(self, a, b, 0, filling)) return UK_YES;
  return is_below(self, b, a, 1, filling) ? UK_NO : UK_MAYBE;
}

uk_truth uk_size_at_most(uk_sizes *self, uk_size a, uk_size b) { return at_most(self, a, b, UK_NONE_FILLED); }

bool uk_size_is_filled(uk_sizes *self, uk_size size) { return at_most(self, 1, size, UK_ALL_FILLED) == UK_YES; }

/* Recurses as deep as an expression is long. */
static void note_assumption(uk_sizes *self, uk_size size) {
  const uk_expression *sum = uk_expression_of(self, size);
  for (uint32_t i = 0; sum && i < sum->count; i++) {
    for (int f = 0; f < UK_MAX_FACTORS && sum->terms[i].factors[f]; f++) {
      uk_atom *atom = &self->atoms.at[sum->terms[i].factors[f]];
      if (atom->is_assumed_filled || atom->may_be_empty) continue;
      atom->is_assumed_filled = self->has_assumed_filled = true;
      if (atom->kind <= UK_ATOM_AXIS) continue;
      note_assumption(self, atom->a);
      note_assumption(self, atom->b);
    }
  }
}

bool uk_size_at_most_unless_empty(uk_sizes *self, uk_size a, uk_size b) {
  if (!uk_size_is_known(a) || !uk_size_is_known(b)) return false;
  if (a == b || (uk_size_is_number(a) && uk_size_is_number(b))) return a <= b;
  if (is_below(self, a, b, 0, UK_NONE_FILLED)) return true;
  if (!is_below(self, a, b, 0, UK_ASSUMED_FILLED)) return false;
  note_assumption(self, a);
  note_assumption(self, b);
  return true;
}

/* Whether the sum is never a multiple of `modulus`, or with 0, never zero, as 6*batch - 4 is not. */
static bool misses_multiples(const uk_polynomial *sum, int64_t modulus) {
  for (uint32_t i = 0; i < sum->count && !uk_term_is_constant(&sum->terms[i]); i++)
    modulus = uk_gcd(modulus, sum->terms[i].coefficient);
  return !sum->is_unknown && (modulus > 0 ? uk_constant_term(sum) % modulus : uk_constant_term(sum)) != 0;
}

uk_truth uk_size_equal(uk_sizes *self, uk_size a, uk_size b) {
  if (!uk_size_is_known(a) || !uk_size_is_known(b)) return UK_MAYBE;
  if (a == b || (uk_size_is_number(a) && uk_size_is_number(b))) return a == b ? UK_YES : UK_NO;
  uk_polynomial difference;
  uk_load(self, &difference, a);
  uk_add_size(self, &difference, b, UK_CONSTANT(-1));
  if (misses_multiples(&difference, 0)) return UK_NO;
  uk_truth below = uk_size_at_most(self, a, b), above = uk_size_at_most(self, b, a);
  return below == UK_NO || above == UK_NO ? UK_NO : below == UK_YES && above == UK_YES ? UK_YES : UK_MAYBE;
}

uk_truth uk_size_divides(uk_sizes *self, uk_size divisor, uk_size size) {
  if (divisor == 0) return uk_size_equal(self, size, 0);
  if (divisor == 1 || size == 0) return UK_YES;
  uk_size rest = uk_size_mod(self, size, divisor);
  if (uk_size_is_number(rest)) return rest == 0 ? UK_YES : UK_NO;
  uk_polynomial sum;
  uk_load(self, &sum, size);
  return uk_size_is_number(divisor) && misses_multiples(&sum, uk_gcd(divisor, 0)) ? UK_NO : UK_MAYBE;
}
