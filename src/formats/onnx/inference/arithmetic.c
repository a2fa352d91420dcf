#include "formats/onnx/inference/arithmetic.h"

#include <math.h>

static uk_onnx_scalar truth(uk_truth value) { return whole(value == UK_MAYBE ? ANY : value == UK_YES); }
static uk_onnx_scalar fraction(uk_size numerator, uk_size denominator) {
  return uk_size_is_known(denominator) && !is_below(denominator, 1)
             ? (uk_onnx_scalar){.numerator = numerator, .denominator = denominator}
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

static uk_onnx_scalar of_integers(uk_context *ctx, uk_onnx_operation operation, uk_size a, uk_size b) {
  switch (operation) {
  case ONNX_ADD: return whole(plus(ctx, a, b));
  case ONNX_SUB: return whole(minus(ctx, a, b));
  case ONNX_MUL: return whole(times(ctx, a, b));
  case ONNX_DIV:
    return whole(is_at_most(ctx, 0, a) && is_at_most(ctx, 0, b) ? quotient(ctx, a, b)
                                                                : uk_size_truncating_div(ctx->sizes, a, b));
  case ONNX_MOD: return whole(uk_size_mod(ctx->sizes, a, b));
  case ONNX_FMOD: return whole(minus(ctx, a, times(ctx, b, uk_size_truncating_div(ctx->sizes, a, b))));
  case ONNX_POW: return whole(power(ctx, a, b));
  case ONNX_MIN: return whole(uk_size_min(ctx->sizes, a, b));
  case ONNX_MAX: return whole(uk_size_max(ctx->sizes, a, b));
  case ONNX_EQUAL: return truth(equal(ctx, a, b));
  case ONNX_LESS: return truth(negation(at_most(ctx, b, a)));
  case ONNX_LESS_OR_EQUAL: return truth(at_most(ctx, a, b));
  case ONNX_GREATER: return truth(negation(at_most(ctx, a, b)));
  case ONNX_GREATER_OR_EQUAL: return truth(at_most(ctx, b, a));
  case ONNX_AND: return whole(a == 0 || b == 0 ? 0 : a > 0 && b > 0 ? 1 : ANY);
  case ONNX_OR: return whole(a > 0 || b > 0 ? 1 : a == 0 && b == 0 ? 0 : ANY);
  case ONNX_XOR: return whole(a >= 0 && b >= 0 ? a != b : ANY);
  default: return whole(ANY);
  }
}

static uk_onnx_scalar of_reals(uk_onnx_operation operation, uk_element element, double a, double b) {
  switch (operation) {
  case ONNX_ADD: return uk_onnx_real(a + b, element);
  case ONNX_SUB: return uk_onnx_real(a - b, element);
  case ONNX_MUL: return uk_onnx_real(a * b, element);
  case ONNX_DIV: return b == 0 ? whole(ANY) : uk_onnx_real(a / b, element);
  case ONNX_FMOD: return b == 0 ? whole(ANY) : uk_onnx_real(fmod(a, b), element);
  case ONNX_POW:
    return b == 0.5 ? uk_onnx_real(sqrt(a), element)
           : b == 2 ? uk_onnx_real(a * a, element)
                    : whole(ANY); /* libraries round the others differently */
  case ONNX_MIN: return uk_onnx_real(UK_MIN(a, b), element);
  case ONNX_MAX: return uk_onnx_real(UK_MAX(a, b), element);
  case ONNX_EQUAL: return whole(a == b);
  case ONNX_LESS: return whole(a < b);
  case ONNX_LESS_OR_EQUAL: return whole(a <= b);
  case ONNX_GREATER: return whole(a > b);
  case ONNX_GREATER_OR_EQUAL: return whole(a >= b);
  default: return whole(ANY);
  }
}

static uk_onnx_scalar of_fractions(uk_context *ctx, uk_onnx_operation operation, uk_onnx_scalar a, uk_onnx_scalar b) {
  if (!uk_onnx_is_exact(a) || !uk_onnx_is_exact(b)) return whole(ANY);
  if (operation == ONNX_MUL) return fraction(times(ctx, a.numerator, b.numerator), a.denominator * b.denominator);
  uk_size common = UK_MAX(a.denominator, b.denominator);
  uk_size left = times(ctx, a.numerator, common / a.denominator),
          right = times(ctx, b.numerator, common / b.denominator);
  if (operation == ONNX_DIV) {
    if (!is_at_most(ctx, 0, right)) return whole(ANY);
    return uk_size_divides(ctx->sizes, right, left) == UK_YES ? whole(quotient(ctx, left, right))
                                                              : fraction(left, right);
  }
  if (operation == ONNX_POW && common != 1) return whole(ANY);
  return fraction(of_integers(ctx, operation, left, right).numerator, operation >= ONNX_EQUAL ? 1 : common);
}

uk_onnx_scalar uk_onnx_binary(uk_context *ctx, uk_onnx_operation operation, uk_element element, uk_onnx_scalar a,
                              uk_onnx_scalar b) {
  if (!uk_element_is_float(element))
    return b.denominator == 1 ? of_integers(ctx, operation, a.numerator, b.numerator) : whole(ANY);
  return a.is_real && b.is_real ? of_reals(operation, element, a.real, b.real) : of_fractions(ctx, operation, a, b);
}

uk_onnx_scalar uk_onnx_unary(uk_context *ctx, uk_onnx_operation operation, uk_element element, uk_onnx_scalar a) {
  uk_onnx_scalar zero = uk_onnx_cast(ctx, element, whole(0)), one = uk_onnx_cast(ctx, element, whole(1));
  switch (operation) {
  case ONNX_NEG: return uk_onnx_binary(ctx, ONNX_SUB, element, zero, a);
  case ONNX_ABS:
    return is_at_most(ctx, 0, a.numerator)
               ? a
               : uk_onnx_binary(ctx, ONNX_MAX, element, a, uk_onnx_binary(ctx, ONNX_SUB, element, zero, a));
  case ONNX_RELU: return uk_onnx_binary(ctx, ONNX_MAX, element, a, zero);
  case ONNX_RECIPROCAL: return uk_onnx_binary(ctx, ONNX_DIV, element, one, a);
  case ONNX_NOT: return whole(a.numerator >= 0 ? a.numerator == 0 : ANY);
  case ONNX_SIGN:
    return uk_size_is_number(a.numerator) ? uk_onnx_cast(ctx, element, whole(UK_COMPARE(a.numerator, 0))) : whole(ANY);
  case ONNX_FLOOR:
    return a.is_real ? uk_onnx_real(floor(a.real), element) : whole(quotient(ctx, a.numerator, a.denominator));
  case ONNX_CEIL:
    return a.is_real ? uk_onnx_real(ceil(a.real), element)
                     : whole(uk_size_ceil_div(ctx->sizes, a.numerator, a.denominator));
  case ONNX_ROUND: return a.is_real ? uk_onnx_real(nearbyint(a.real), element) : a.denominator == 1 ? a : whole(ANY);
  case ONNX_SQRT: return a.is_real ? uk_onnx_real(sqrt(a.real), element) : whole(ANY);
  default: return whole(ANY);
  }
}

uk_onnx_scalar uk_onnx_cast(uk_context *ctx, uk_element to, uk_onnx_scalar a) {
  if (to == UK_BOOL) return a.is_real ? whole(a.real != 0) : truth(negation(uk_size_equal(ctx->sizes, a.numerator, 0)));
  if (uk_element_is_float(to)) {
    if (a.is_real) return uk_onnx_real(a.real, to);
    return a.denominator == 1 && uk_size_is_number(a.numerator) ? uk_onnx_real((double)a.numerator, to) : a;
  }
  if (a.is_real) return whole(fabs(a.real) < 0x1p62 ? (int64_t)a.real : ANY);
  return a.denominator == 1 ? a : of_integers(ctx, ONNX_DIV, a.numerator, a.denominator);
}
