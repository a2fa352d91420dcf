#include "infer/polynomial.h"

struct uk_size_result {
  uk_size a, b, result;
  uk_atom_kind operation;
};

static bool are_numbers(uk_size a, uk_size b) { return uk_size_is_number(a) && uk_size_is_number(b); }
static bool are_known(uk_size a, uk_size b) { return uk_size_is_known(a) && uk_size_is_known(b); }

static uk_size combine(uk_sizes *self, uk_size a, uk_size b, int64_t sign) {
  uk_polynomial sum;
  uk_load(self, &sum, a);
  uk_add_size(self, &sum, b, UK_CONSTANT(sign));
  return uk_store(self, &sum);
}

uk_size uk_size_add(uk_sizes *self, uk_size a, uk_size b) {
  if (!are_numbers(a, b)) return a == 0 ? b : b == 0 ? a : combine(self, a, b, 1);
  return __builtin_add_overflow(a, b, &a) ? UK_SIZE_UNKNOWN : uk_size_number(a);
}

uk_size uk_size_sub(uk_sizes *self, uk_size a, uk_size b) {
  if (!are_numbers(a, b)) return b == 0 ? a : combine(self, a, b, -1);
  return __builtin_sub_overflow(a, b, &a) ? UK_SIZE_UNKNOWN : uk_size_number(a);
}

uk_size uk_size_mul(uk_sizes *self, uk_size a, uk_size b) {
  if (are_numbers(a, b)) return __builtin_mul_overflow(a, b, &a) ? UK_SIZE_UNKNOWN : uk_size_number(a);
  if (a == 0 || b == 1) return a;
  if (b == 0 || a == 1) return b;
  uk_polynomial left, right, product;
  uk_load(self, &left, a);
  uk_load(self, &right, b);
  uk_load(self, &product, left.is_unknown || right.is_unknown ? UK_SIZE_UNKNOWN : 0);
  for (uint32_t i = 0; i < right.count; i++) uk_add_product(&product, &left, right.terms[i]);
  return uk_store(self, &product);
}

uk_size uk_size_product(uk_sizes *self, const uk_size *sizes, uint32_t count) {
  uk_size product = 1;
  for (uint32_t i = 0; i < count; i++) product = uk_size_mul(self, product, sizes[i]);
  return product;
}

/* ---- Division ---- */

static int64_t floor_div(int64_t a, int64_t b) { return a / b - (a % b != 0 && (a < 0) != (b < 0)); }
static int64_t floor_mod(int64_t a, int64_t b) { return a % b + (a % b != 0 && (a < 0) != (b < 0) ? b : 0); }

/* (n//c + rest)//d is (n + c*rest)//(c*d), so a chain of strides stays one quotient. */
static uk_size divide_flattened(uk_sizes *self, const uk_polynomial *sum, int64_t divisor) {
  for (uint32_t i = 0; i < sum->count; i++) {
    uk_term term = sum->terms[i];
    uk_atom inner = self->atoms.at[term.factors[0]];
    if (term.coefficient != 1 || term.factors[1] || inner.kind != UK_ATOM_DIV || !uk_size_is_number(inner.b)) continue;
    uk_polynomial rest = *sum, flat;
    term.coefficient = -1;
    uk_add_term(&rest, term);
    uk_load(self, &flat, inner.a);
    uk_add_product(&flat, &rest, UK_CONSTANT(inner.b));
    return uk_size_div(self, uk_store(self, &flat), uk_size_mul(self, divisor, inner.b));
  }
  return UK_SIZE_UNKNOWN;
}

/* Whole multiples of the divisor leave the quotient, whose constant is then from 0 to below the divisor. */
static uk_size divide_by_number(uk_sizes *self, uk_size size, int64_t divisor) {
  uk_polynomial sum, whole = {0}, rest = {0};
  uk_load(self, &sum, size);
  if (sum.is_unknown) return UK_SIZE_UNKNOWN;
  int64_t common = divisor, constant = uk_constant_term(&sum);
  sum.count -= constant != 0;
  for (uint32_t i = 0; i < sum.count; i++) common = uk_gcd(common, sum.terms[i].coefficient);
  for (uint32_t i = 0; i < sum.count; i++) {
    bool is_whole = sum.terms[i].coefficient % divisor == 0;
    sum.terms[i].coefficient /= is_whole ? divisor : common;
    uk_add_term(is_whole ? &whole : &rest, sum.terms[i]);
  }
  uk_add_term(&whole, UK_CONSTANT(floor_div(constant, divisor)));
  if (rest.count == 0) return uk_store(self, &whole);
  uk_add_term(&rest, UK_CONSTANT(floor_mod(constant, divisor) / common));
  divisor /= common;

  /* -n//d is -((n + d - 1)//d), so that a size padded to a multiple of 7 reads 7*((n + 6)//7). */
  int64_t sign = rest.terms[0].coefficient < 0 ? -1 : 1;
  if (sign < 0) {
    uk_polynomial negated = {0};
    uk_add_product(&negated, &rest, UK_CONSTANT(-1));
    uk_add_term(&negated, UK_CONSTANT(divisor - 1));
    rest = negated;
  }
  uk_size dividend = uk_store(self, &rest), quotient = 0;
  if (uk_size_at_most(self, dividend, divisor - 1) != UK_YES || uk_size_at_most(self, 0, dividend) != UK_YES)
    quotient = divide_flattened(self, &rest, divisor);
  if (!uk_size_is_known(quotient)) quotient = uk_compound(self, UK_ATOM_DIV, dividend, divisor);
  uk_add_size(self, &whole, quotient, UK_CONSTANT(sign));
  return uk_store(self, &whole);
}

/* Long division. Unknown if it leaves a remainder. */
static uk_size divide_exactly(uk_sizes *self, uk_polynomial rest, const uk_polynomial *divisor) {
  uk_polynomial quotient = {0};
  while (rest.count > 0 && !rest.is_unknown && !quotient.is_unknown) {
    uk_term term = rest.terms[0];
    if (term.coefficient == INT64_MIN || term.coefficient % divisor->terms->coefficient != 0) return UK_SIZE_UNKNOWN;
    if (!uk_divide_factors(&term, divisor->terms)) return UK_SIZE_UNKNOWN;
    term.coefficient /= divisor->terms->coefficient;
    uk_add_term(&quotient, term);
    term.coefficient = -term.coefficient;
    uk_add_product(&rest, divisor, term);
  }
  return rest.is_unknown ? UK_SIZE_UNKNOWN : uk_store(self, &quotient);
}

/* Narrows `common` to what also divides every term. */
static void find_common_factor(uk_term *common, const uk_polynomial *sum) {
  for (uint32_t i = 0; i < sum->count; i++) {
    uk_term left = sum->terms[i], shared = UK_CONSTANT(uk_gcd(common->coefficient, left.coefficient));
    for (int f = 0, kept = 0; f < UK_MAX_FACTORS && common->factors[f]; f++)
      if (uk_divide_factors(&left, &(uk_term){1, {common->factors[f]}})) shared.factors[kept++] = common->factors[f];
    *common = shared;
  }
}

static void cancel(uk_polynomial *sum, const uk_term *factor) {
  for (uint32_t i = 0; i < sum->count; i++) {
    (void)uk_divide_factors(&sum->terms[i], factor);
    sum->terms[i].coefficient /= factor->coefficient;
  }
}

static uk_size divide(uk_sizes *self, uk_size a, uk_size b) {
  if (uk_size_is_number(b))
    return b > 0 ? divide_by_number(self, a, b) : uk_size_div(self, uk_size_sub(self, 0, a), uk_size_sub(self, 0, b));
  uk_polynomial dividend, divisor;
  uk_load(self, &dividend, a);
  uk_load(self, &divisor, b);
  if (dividend.is_unknown || divisor.is_unknown) return UK_SIZE_UNKNOWN;
  uk_term common = divisor.terms[0];
  find_common_factor(&common, &divisor);

  uk_polynomial primitive = divisor;
  cancel(&primitive, &UK_CONSTANT(common.coefficient));
  uk_size quotient = divide_exactly(self, dividend, &primitive);
  if (uk_size_is_known(quotient)) return uk_size_div(self, quotient, common.coefficient);

  find_common_factor(&common, &dividend);
  cancel(&dividend, &common);
  cancel(&divisor, &common);
  return uk_compound(self, UK_ATOM_DIV, uk_store(self, &dividend), uk_store(self, &divisor));
}

/* ---- Minimum, maximum and broadcast ---- */

/* In the order in which they were first met, and a number last. */
static uk_size symmetric(uk_sizes *self, uk_atom_kind kind, uk_size a, uk_size b) {
  const uk_expression *left = uk_expression_of(self, a), *right = uk_expression_of(self, b);
  bool is_ordered = !right || (left && left < right);
  return uk_compound(self, kind, is_ordered ? a : b, is_ordered ? b : a);
}

static uk_size extreme(uk_sizes *self, uk_atom_kind kind, uk_size a, uk_size b) {
  uk_size smaller = UK_SIZE_UNKNOWN;
  if (uk_size_is_number(a) && (a >= INT32_MAX || a <= -INT32_MAX))
    smaller = a < 0 ? a : b;
  else if (uk_size_is_number(b) && (b >= INT32_MAX || b <= -INT32_MAX))
    smaller = b < 0 ? b : a;
  else if (uk_size_at_most_unless_empty(self, a, b))
    smaller = a;
  else if (uk_size_at_most_unless_empty(self, b, a))
    smaller = b;
  else
    return symmetric(self, kind, a, b);
  return (smaller == a) == (kind == UK_ATOM_MIN) ? a : b;
}

/* Whether `whole` is already a broadcast of `part` with others. */
static bool includes(const uk_sizes *self, uk_size whole, uk_size part) {
  const uk_atom *atom = uk_atom_of(self, whole);
  return whole == part ||
         (atom && atom->kind == UK_ATOM_BROADCAST && (includes(self, atom->a, part) || includes(self, atom->b, part)));
}

static uk_size broadcast(uk_sizes *self, uk_size a, uk_size b) {
  if (includes(self, a, b) || uk_size_equal(self, a, 1) == UK_NO) return a;
  if (includes(self, b, a) || uk_size_equal(self, b, 1) == UK_NO) return b;
  /* The larger one, as for min(seq, 512) and seq, unless that may be 1 beside 0. */
  if (uk_size_at_most(self, a, b) == UK_YES && uk_size_at_most(self, uk_compound(self, UK_ATOM_MIN, b, 1), a) == UK_YES)
    return b;
  if (uk_size_at_most(self, b, a) == UK_YES && uk_size_at_most(self, uk_compound(self, UK_ATOM_MIN, a, 1), b) == UK_YES)
    return a;
  if (uk_size_at_most_unless_empty(self, 1, a) && uk_size_at_most_unless_empty(self, 1, b))
    return uk_size_max(self, a, b);
  return symmetric(self, UK_ATOM_BROADCAST, a, b);
}

/* These need proofs, and every layer of a model asks for the same ones. */
static uk_size remembered(uk_sizes *self, uk_atom_kind operation, uk_size a, uk_size b) {
  if (!are_known(a, b)) return UK_SIZE_UNKNOWN;
  uint64_t hash = uk_mix(uk_mix(operation, (uint64_t)a), (uint64_t)b);
  UK_EACH_MATCH(id, &self->result_table, hash) {
    const struct uk_size_result *known = &self->results.at[id];
    if (known->operation == operation && known->a == a && known->b == b) return known->result;
  }
  if (self->results.count >= UK_MAX_EXPRESSIONS) return UK_SIZE_UNKNOWN;
  uk_size result = operation == UK_ATOM_DIV         ? divide(self, a, b)
                   : operation == UK_ATOM_BROADCAST ? broadcast(self, a, b)
                                                    : extreme(self, operation, a, b);
  uk_table_add(self->arena, &self->result_table, hash, self->results.count);
  UK_PUSH(self->arena, self->results, (struct uk_size_result){a, b, result, operation});
  return result;
}

uk_size uk_size_div(uk_sizes *self, uk_size a, uk_size b) {
  if (b == 0) return UK_SIZE_UNKNOWN;
  if (b == 1 || b == -1) return uk_size_mul(self, a, b);
  return are_numbers(a, b) ? uk_size_number(floor_div(a, b)) : remembered(self, UK_ATOM_DIV, a, b);
}

uk_size uk_size_mod(uk_sizes *self, uk_size a, uk_size b) {
  if (b == 1 || b == -1) return 0;
  if (b != 0 && are_numbers(a, b)) return uk_size_number(floor_mod(a, b));
  uk_size quotient = uk_size_div(self, a, b), rest = uk_size_sub(self, a, uk_size_mul(self, quotient, b));
  return uk_size_is_number(b) || uk_size_is_number(rest) ? rest : uk_compound(self, UK_ATOM_MOD, a, b);
}

uk_size uk_size_ceil_div(uk_sizes *self, uk_size a, uk_size b) {
  if (b != 0 && are_numbers(a, b)) return uk_size_add(self, uk_size_div(self, a, b), uk_size_mod(self, a, b) != 0);
  if (uk_size_at_most(self, 0, b) != UK_YES) return uk_size_sub(self, 0, uk_size_div(self, uk_size_sub(self, 0, a), b));
  if (!uk_size_is_number(b) && uk_size_divides(self, b, a) == UK_YES) return uk_size_div(self, a, b);
  return uk_size_div(self, uk_size_add(self, a, uk_size_sub(self, b, 1)), b);
}

uk_size uk_size_truncating_div(uk_sizes *self, uk_size a, uk_size b) {
  if (b != 0 && b != -1 && are_numbers(a, b)) return uk_size_number(a / b);
  if (uk_size_divides(self, b, a) == UK_YES) return uk_size_div(self, a, b);
  if (!uk_size_at_most_unless_empty(self, 0, b)) {
    if (!uk_size_at_most_unless_empty(self, b, 0)) return UK_SIZE_UNKNOWN;
    a = uk_size_sub(self, 0, a);
    b = uk_size_sub(self, 0, b);
  }
  uk_size above = uk_size_div(self, uk_size_max(self, a, 0), b);
  return uk_size_sub(self, above, uk_size_div(self, uk_size_max(self, uk_size_sub(self, 0, a), 0), b));
}

uk_size uk_size_min(uk_sizes *self, uk_size a, uk_size b) {
  return a == b || are_numbers(a, b) ? UK_MIN(a, b) : remembered(self, UK_ATOM_MIN, a, b);
}

uk_size uk_size_max(uk_sizes *self, uk_size a, uk_size b) {
  return a == b || are_numbers(a, b) ? UK_MAX(a, b) : remembered(self, UK_ATOM_MAX, a, b);
}

uk_size uk_size_broadcast(uk_sizes *self, uk_size a, uk_size b) {
  if (a == b || b == 1) return a;
  if (a == 1) return b;
  return uk_size_is_number(a) ? a : uk_size_is_number(b) ? b : remembered(self, UK_ATOM_BROADCAST, a, b);
}
