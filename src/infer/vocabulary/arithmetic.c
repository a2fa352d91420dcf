#include "infer/vocabulary/arithmetic.h"

#include <math.h>

static uk_scalar_value truth(uk_truth value) { return whole(value == UK_MAYBE ? ANY : value == UK_YES); }
static uk_scalar_value fraction(uk_size numerator, uk_size denominator) {
  return uk_size_is_known(denominator) && !is_below(denominator, 1)
             ? (uk_scalar_value){.numerator = numerator, .denominator = denominator}
             : whole(ANY);
}

/* Exporters compare a size with -1, which stands for "as it is". */
static uk_truth equal(uk_context *ctx, uk_size a, uk_size b) {
  if ((is_below(a, 0) && is_at_most(ctx, 0, b)) || (is_below(b, 0) && is_at_most(ctx, 0, a))) return UK_NO;
  return uk_size_equal(ctx->sizes, a, b);
}

/* They also test a size's sign, to count a negative index from the end. */
static uk_truth at_most(uk_context *ctx, uk_size a, uk_size b) {
  if ((a == 0 || is_below(a, 0)) && is_at_most(ctx, 0, b)) return UK_YES;
  if (is_below(b, 0) && is_at_most(ctx, 0, a)) return UK_NO;
  return uk_size_at_most(ctx->sizes, a, b);
}

static uk_truth negation(uk_truth value) { return value == UK_MAYBE ? UK_MAYBE : value == UK_YES ? UK_NO : UK_YES; }

static uk_size power(uk_context *ctx, uk_size base, uk_size exponent) {
  if (exponent < 0 || exponent > 62) return ANY;
  uk_size result = 1;
  while (exponent-- > 0) result = times(ctx, result, base);
  return is_below(result, -(1LL << 53)) || result > 1LL << 53 ? ANY : result; /* runtimes go through a double */
}

static uk_scalar_value of_integers(uk_context *ctx, uk_operation operation, uk_size a, uk_size b) {
  switch (operation) {
  case UK_OP_ADD: return whole(plus(ctx, a, b));
  case UK_OP_SUB: return whole(minus(ctx, a, b));
  case UK_OP_MUL: return whole(times(ctx, a, b));
  case UK_OP_DIV:
    return whole(is_at_most(ctx, 0, a) && is_at_most(ctx, 0, b) ? quotient(ctx, a, b)
                                                                : uk_size_truncating_div(ctx->sizes, a, b));
  case UK_OP_FLOOR_DIV: return whole(quotient(ctx, a, b));
  case UK_OP_MOD: return whole(uk_size_mod(ctx->sizes, a, b));
  case UK_OP_FMOD: return whole(minus(ctx, a, times(ctx, b, uk_size_truncating_div(ctx->sizes, a, b))));
  case UK_OP_POW: return whole(power(ctx, a, b));
  case UK_OP_MIN: return whole(uk_size_min(ctx->sizes, a, b));
  case UK_OP_MAX: return whole(uk_size_max(ctx->sizes, a, b));
  case UK_OP_EQUAL: return truth(equal(ctx, a, b));
  case UK_OP_LESS: return truth(negation(at_most(ctx, b, a)));
  case UK_OP_LESS_OR_EQUAL: return truth(at_most(ctx, a, b));
  case UK_OP_GREATER: return truth(negation(at_most(ctx, a, b)));
  case UK_OP_GREATER_OR_EQUAL: return truth(at_most(ctx, b, a));
  case UK_OP_AND: return whole(a == 0 || b == 0 ? 0 : a > 0 && b > 0 ? 1 : ANY);
  case UK_OP_OR: return whole(a > 0 || b > 0 ? 1 : a == 0 && b == 0 ? 0 : ANY);
  case UK_OP_XOR: return whole(a >= 0 && b >= 0 ? a != b : ANY);
  default: return whole(ANY);
  }
}

static uk_scalar_value of_reals(uk_operation operation, uk_element element, double a, double b) {
  switch (operation) {
  case UK_OP_ADD: return uk_scalar_real(a + b, element);
  case UK_OP_SUB: return uk_scalar_real(a - b, element);
  case UK_OP_MUL: return uk_scalar_real(a * b, element);
  case UK_OP_DIV: return b == 0 ? whole(ANY) : uk_scalar_real(a / b, element);
  case UK_OP_FMOD: return b == 0 ? whole(ANY) : uk_scalar_real(fmod(a, b), element);
  case UK_OP_POW:
    return b == 0.5 ? uk_scalar_real(sqrt(a), element)
           : b == 2 ? uk_scalar_real(a * a, element)
                    : whole(ANY); /* libraries round the others differently */
  case UK_OP_MIN: return uk_scalar_real(UK_MIN(a, b), element);
  case UK_OP_MAX: return uk_scalar_real(UK_MAX(a, b), element);
  case UK_OP_EQUAL: return whole(a == b);
  case UK_OP_LESS: return whole(a < b);
  case UK_OP_LESS_OR_EQUAL: return whole(a <= b);
  case UK_OP_GREATER: return whole(a > b);
  case UK_OP_GREATER_OR_EQUAL: return whole(a >= b);
  default: return whole(ANY);
  }
}

static uk_scalar_value of_fractions(uk_context *ctx, uk_operation operation, uk_scalar_value a, uk_scalar_value b) {
  if (!uk_scalar_is_exact(a) || !uk_scalar_is_exact(b)) return whole(ANY);
  if (operation == UK_OP_MUL) return fraction(times(ctx, a.numerator, b.numerator), a.denominator * b.denominator);
  uk_size common = UK_MAX(a.denominator, b.denominator);
  uk_size left = times(ctx, a.numerator, common / a.denominator),
          right = times(ctx, b.numerator, common / b.denominator);
  if (operation == UK_OP_DIV) {
    if (!is_at_most(ctx, 0, right)) return whole(ANY);
    return uk_size_divides(ctx->sizes, right, left) == UK_YES ? whole(quotient(ctx, left, right))
                                                              : fraction(left, right);
  }
  if (operation == UK_OP_POW && common != 1) return whole(ANY);
  return fraction(of_integers(ctx, operation, left, right).numerator, operation >= UK_OP_EQUAL ? 1 : common);
}

uk_scalar_value uk_scalar_binary(uk_context *ctx, uk_operation operation, uk_element element, uk_scalar_value a,
                                 uk_scalar_value b) {
  if (!uk_element_is_float(element))
    return b.denominator == 1 ? of_integers(ctx, operation, a.numerator, b.numerator) : whole(ANY);
  return a.is_real && b.is_real ? of_reals(operation, element, a.real, b.real) : of_fractions(ctx, operation, a, b);
}

uk_scalar_value uk_scalar_unary(uk_context *ctx, uk_operation operation, uk_element element, uk_scalar_value a) {
  uk_scalar_value zero = uk_scalar_cast(ctx, element, whole(0)), one = uk_scalar_cast(ctx, element, whole(1));
  switch (operation) {
  case UK_OP_NEG: return uk_scalar_binary(ctx, UK_OP_SUB, element, zero, a);
  case UK_OP_ABS:
    return is_at_most(ctx, 0, a.numerator)
               ? a
               : uk_scalar_binary(ctx, UK_OP_MAX, element, a, uk_scalar_binary(ctx, UK_OP_SUB, element, zero, a));
  case UK_OP_RELU: return uk_scalar_binary(ctx, UK_OP_MAX, element, a, zero);
  case UK_OP_RECIPROCAL: return uk_scalar_binary(ctx, UK_OP_DIV, element, one, a);
  case UK_OP_NOT: return whole(a.numerator >= 0 ? a.numerator == 0 : ANY);
  case UK_OP_SIGN:
    return uk_size_is_number(a.numerator) ? uk_scalar_cast(ctx, element, whole(UK_COMPARE(a.numerator, 0)))
                                          : whole(ANY);
  case UK_OP_FLOOR:
    return a.is_real ? uk_scalar_real(floor(a.real), element) : whole(quotient(ctx, a.numerator, a.denominator));
  case UK_OP_CEIL:
    return a.is_real ? uk_scalar_real(ceil(a.real), element)
                     : whole(uk_size_ceil_div(ctx->sizes, a.numerator, a.denominator));
  case UK_OP_ROUND: return a.is_real ? uk_scalar_real(nearbyint(a.real), element) : a.denominator == 1 ? a : whole(ANY);
  case UK_OP_SQRT: return a.is_real ? uk_scalar_real(sqrt(a.real), element) : whole(ANY);
  default: return whole(ANY);
  }
}

uk_scalar_value uk_scalar_cast(uk_context *ctx, uk_element to, uk_scalar_value a) {
  if (to == UK_BOOL) return a.is_real ? whole(a.real != 0) : truth(negation(uk_size_equal(ctx->sizes, a.numerator, 0)));
  if (uk_element_is_float(to)) {
    if (a.is_real) return uk_scalar_real(a.real, to);
    return a.denominator == 1 && uk_size_is_number(a.numerator) ? uk_scalar_real((double)a.numerator, to) : a;
  }
  if (a.is_real) return whole(fabs(a.real) < 0x1p62 ? (int64_t)a.real : ANY);
  return a.denominator == 1 ? a : of_integers(ctx, UK_OP_DIV, a.numerator, a.denominator);
}
