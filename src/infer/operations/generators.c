/* Tensors that are made from sizes. */
#include "infer/operations/operations.h"

#include <math.h>

void uk_set_sizes(uk_context *ctx, uint32_t output, uk_type shape) {
  uk_set_shape(ctx, output, DIMS(shape.has_rank ? shape.rank : ANY));
  uk_scalar_values content = uk_new_content(ctx, output);
  for (uint32_t i = 0; i < content.count; i++) content.at[i] = whole(dim(shape, i));
  uk_set_content(ctx, output, content);
}

void uk_set_integer(uk_context *ctx, uint32_t output, uk_size integer) {
  uk_set_shape(ctx, output, SCALAR);
  uk_scalar_values content = uk_new_content(ctx, output);
  if (content.count > 0) content.at[0] = whole(integer);
  uk_set_content(ctx, output, content);
}

void uk_fill_content(uk_context *ctx, uk_scalar_value value) {
  uk_scalar_values content = uk_new_content(ctx, 0);
  for (uint32_t i = 0; i < content.count; i++) content.at[i] = value;
  uk_set_content(ctx, 0, content);
}

static uk_size range_length(uk_context *ctx, uk_scalar_value span, uk_scalar_value delta) {
  if (span.is_real && delta.is_real) {
    double length = ceil(span.real / delta.real);
    return length < 0x1p62 ? (int64_t)UK_MAX(length, 0) : ANY;
  }
  if (!uk_scalar_is_exact(span) || !uk_scalar_is_exact(delta)) return ANY;
  uk_size length = uk_size_ceil_div(ctx->sizes, times(ctx, span.numerator, delta.denominator),
                                    times(ctx, delta.numerator, span.denominator));
  return uk_size_max(ctx->sizes, length, 0);
}

void uk_range(uk_context *ctx) {
  uk_element element = input_element(ctx, 0);
  uk_scalar_value start = uk_scalar_at(uk_input(ctx, 0), 0), delta = uk_has_input(ctx, 2)
                                                                         ? uk_scalar_at(uk_input(ctx, 2), 0)
                                                                         : uk_scalar_cast(ctx, element, whole(1));
  if (delta.numerator == 0) {
    CONSTANT_FAULT(ctx, "has delta 0, so it would never reach its limit");
    return;
  }
  uk_scalar_value span = uk_scalar_binary(ctx, UK_OP_SUB, element, uk_scalar_at(uk_input(ctx, 1), 0), start);
  uk_set_shape(ctx, 0, DIMS(or_fresh(ctx, range_length(ctx, span, delta), ANY)));
  uk_scalar_values content = uk_new_content(ctx, 0);
  for (uint32_t i = 0; i < content.count; i++)
    content.at[i] = i == 0 ? start : uk_scalar_binary(ctx, UK_OP_ADD, element, content.at[i - 1], delta);
  uk_set_content(ctx, 0, content);
  /* Of a range that is not empty, whose length needs no clamping. */
  uk_size steps = minus(ctx, uk_size_ceil_div(ctx->sizes, span.numerator, delta.numerator), 1);
  uk_set_indices(ctx, (uk_indices){.first = start.numerator,
                                   .last = plus(ctx, start.numerator, times(ctx, steps, delta.numerator)),
                                   .has_ends = true});
}
