#include "infer/vocabulary/content.h"

#include <float.h>
#include <math.h>

enum {
  MAX_DENOMINATOR = 1024,
  MAX_NUMERATOR = 1 << 24, /* a float32 holds every integer up to here */
  MAX_OTHER_CONTENT = 64   /* elements of what cannot be a list of indices */
};

/* Runtimes differ in whether they round between two steps of half precision, so a result counts only if it needs no
 * rounding. */
static bool fits_bits(double real, int bits) {
  int exponent = 0;
  double digits = ldexp(frexp(real, &exponent), bits);
  return digits == floor(digits) && exponent > -14 && exponent <= 16;
}

uk_scalar_value uk_scalar_real(double real, uk_element element) {
  if (!(fabs(real) <= FLT_MAX)) return whole(ANY);
  if (element == UK_FLOAT32) real = (float)real;
  if ((element == UK_FLOAT16 && !fits_bits(real, 11)) || (element == UK_BFLOAT16 && !fits_bits(real, 8)))
    return whole(ANY);
  uk_scalar_value scalar = {.numerator = ANY, .denominator = 1, .real = real, .is_real = true};
  for (int denominator = 1; denominator <= MAX_DENOMINATOR; denominator *= 2) {
    double numerator = real * denominator;
    if (numerator != floor(numerator) || fabs(numerator) > (double)MAX_NUMERATOR) continue;
    scalar.numerator = (int64_t)numerator;
    scalar.denominator = denominator;
    break;
  }
  return scalar;
}

bool uk_scalar_is_exact(uk_scalar_value scalar) {
  uk_size denominator = scalar.denominator;
  return uk_size_is_known(scalar.numerator) && denominator > 0 && denominator <= MAX_DENOMINATOR &&
         (denominator & (denominator - 1)) == 0;
}

uk_scalar_value uk_scalar_at(const uk_fact *fact, int64_t index) {
  if (index < 0 || index >= fact->count || !has_content(fact)) return whole(ANY);
  if (fact->floats) return uk_scalar_real(fact->floats[index], fact->type.element);
  uk_scalar_value scalar = {.numerator = fact->integers[index], .denominator = fact->divisor ? fact->divisor : 1};
  if (uk_element_is_float(fact->type.element) && uk_size_is_number(scalar.numerator) &&
      uk_size_is_number(scalar.denominator))
    return uk_scalar_real((double)scalar.numerator / (double)scalar.denominator, fact->type.element);
  return scalar;
}

uk_scalar_value uk_broadcast_at(const uk_fact *fact, uk_type shape, uint32_t index) {
  uk_type own = shape_of(fact->type);
  if (!has_content(fact) || own.rank > shape.rank) return whole(ANY);
  int64_t source = 0, stride = 1, rest = index;
  for (int64_t axis = -1; axis >= -(int64_t)own.rank; axis--) {
    uk_size size = dim(shape, axis);
    if (size < 1) return whole(ANY);
    if (dim(own, axis) != 1) {
      source += rest % size * stride;
      stride *= size;
    }
    rest /= size;
  }
  return uk_scalar_at(fact, source);
}

uk_scalar_values uk_new_content(uk_context *ctx, uint32_t output) {
  uk_type type = uk_output_fact(ctx, output)->type;
  if (has_failed(ctx) || !shape_of(type).has_rank || !uk_element_has_content(type.element))
    return (uk_scalar_values){0};
  int64_t limit = type.element == UK_INT64 || type.element == UK_INT32 ? UK_MAX_CONTENT : MAX_OTHER_CONTENT, count = 1;
  for (uint32_t i = 0; i < type.rank; i++) {
    if (type.dims[i] < 1 || type.dims[i] > limit / count) return (uk_scalar_values){0};
    count *= type.dims[i];
  }
  uk_scalar_values content = {UK_NEW(ctx->scratch, uk_scalar_value, (size_t)count), (uint32_t)count};
  for (uint32_t i = 0; i < content.count; i++) content.at[i] = whole(ANY);
  return content;
}

/* What would wrap around is unknown. Sizes are taken to fit 32 bits. */
static uk_size integer_of(uk_element element, uk_size size) {
  bool is_signed = element == UK_INT8 || element == UK_INT16 || element == UK_INT32 || element == UK_INT64;
  uint32_t bits = uk_element_bits(element) - is_signed;
  if (!uk_size_is_number(size)) return is_signed && bits >= 31 ? size : ANY;
  int64_t most = bits >= 63 ? INT64_MAX : ((int64_t)1 << bits) - 1;
  return size <= most && size >= (is_signed ? -most - 1 : 0) ? size : ANY;
}

static uk_size common_denominator(uk_scalar_values content) {
  uk_size common = 1;
  for (uint32_t i = 0; i < content.count; i++) {
    if (!uk_size_is_known(content.at[i].numerator)) continue;
    if (!uk_size_is_number(content.at[i].denominator)) return content.at[i].denominator;
    common = UK_MAX(common, content.at[i].denominator);
  }
  return common;
}

static bool set_reals(uk_context *ctx, uk_fact *fact, uk_scalar_values content) {
  for (uint32_t i = 0; i < content.count; i++)
    if (!content.at[i].is_real) return false;
  double *floats = UK_NEW(ctx->scratch, double, content.count);
  for (uint32_t i = 0; i < content.count; i++) floats[i] = content.at[i].real;
  fact->floats = floats;
  fact->count = content.count;
  return true;
}

void uk_set_content(uk_context *ctx, uint32_t output, uk_scalar_values content) {
  if (content.count == 0) return;
  uk_fact *fact = uk_output_fact(ctx, output);
  bool is_float = uk_element_is_float(fact->type.element), is_any_known = false;
  if (is_float && (set_reals(ctx, fact, content) || uk_element_bits(fact->type.element) < 32)) return;
  uk_size divisor = is_float ? common_denominator(content) : 1,
          *integers = UK_NEW(ctx->scratch, uk_size, content.count);
  for (uint32_t i = 0; i < content.count; i++) {
    uk_scalar_value scalar = content.at[i];
    if (!is_float)
      integers[i] = integer_of(fact->type.element, scalar.numerator);
    else if (uk_size_divides(ctx->sizes, scalar.denominator, divisor) == UK_YES)
      integers[i] = times(ctx, scalar.numerator, quotient(ctx, divisor, scalar.denominator));
    else
      integers[i] = ANY;
    is_any_known |= uk_size_is_known(integers[i]);
  }
  if (!is_any_known || !uk_size_is_known(divisor)) return;
  fact->integers = integers;
  fact->count = content.count;
  fact->divisor = divisor == 1 ? 0 : divisor;
}

uk_indices uk_indices_of(const uk_fact *fact) {
  uk_indices indices = fact->indices;
  if (!fact->integers || fact->count == 0 || !uk_element_is_integer(fact->type.element)) return indices;
  return (uk_indices){fact->integers[0], fact->integers[fact->count - 1], indices.input, true};
}

void uk_set_indices(uk_context *ctx, uk_indices indices) {
  uk_fact *fact = uk_output_fact(ctx, 0);
  if (fact->type.element != UK_INT64 && fact->type.element != UK_INT32) return;
  indices.first = integer_of(fact->type.element, indices.first);
  indices.last = integer_of(fact->type.element, indices.last);
  fact->indices = indices.has_ends && !fact->integers ? indices : (uk_indices){.input = indices.input};
}

void uk_keep_content(uk_context *ctx) {
  const uk_fact *input = uk_input(ctx, 0);
  uk_fact *output = uk_output_fact(ctx, 0);
  uk_set_indices(ctx, input->indices);
  if (!has_content(input) || output->type.element != input->type.element ||
      volume(ctx, shape_of(output->type)) != input->count)
    return;
  output->integers = input->integers;
  output->floats = input->floats;
  output->divisor = input->divisor;
  output->count = input->count;
}

void uk_view_content(uk_context *ctx, uint32_t output, int64_t start, const int64_t *strides) {
  uk_scalar_values content = uk_new_content(ctx, output);
  uk_type shape = uk_output_fact(ctx, output)->type;
  for (uint32_t i = 0; i < content.count; i++) {
    int64_t source = start, rest = i;
    for (uint32_t axis = shape.rank; axis-- > 0; rest /= shape.dims[axis])
      source += rest % shape.dims[axis] * strides[axis];
    content.at[i] = uk_scalar_at(uk_input(ctx, 0), source);
  }
  uk_set_content(ctx, output, content);
}

int64_t uk_stride(uk_type shape, uint32_t axis) {
  uint64_t stride = uk_element_count(uk_dims_from(shape, (int64_t)axis + 1));
  return stride <= UK_MAX_CONTENT ? (int64_t)stride : 0;
}
