/* The same elements in another shape or order, or repeated. */
#include "infer/operations/operations.h"

/* The sizes that a Reshape has yet to account for, on each side. Those that are on both are set to 1, which keeps the
 * expressions small, and lets an unknown size that is copied cancel out. */
typedef struct balance {
  uk_size *given, *wanted;
  uint32_t given_count, wanted_count;
} balance;

static void cancel_symbols(balance *sides) {
  for (uint32_t i = 0; i < sides->wanted_count; i++)
    for (uint32_t j = 0; j < sides->given_count; j++) {
      uk_size size = sides->wanted[i];
      if (size == sides->given[j] && uk_size_is_known(size) && !uk_size_is_number(size))
        sides->wanted[i] = sides->given[j] = 1;
    }
}

static void cancel_factor(uk_context *ctx, uk_size *factor, uk_size *product) {
  if (!uk_size_is_known(*factor) || uk_size_is_number(*factor) || uk_size_is_number(*product) ||
      uk_size_divides(ctx->sizes, *factor, *product) != UK_YES)
    return;
  *product = quotient(ctx, *product, *factor);
  *factor = 1;
}

/* So that [seq,batch,32] to [7,4*batch,8], as PyTorch traces its attention, shows that seq must be 7. */
static void cancel_factors(uk_context *ctx, balance *sides) {
  for (uint32_t i = 0; i < sides->wanted_count; i++)
    for (uint32_t j = 0; j < sides->given_count; j++) {
      cancel_factor(ctx, &sides->given[j], &sides->wanted[i]);
      cancel_factor(ctx, &sides->wanted[i], &sides->given[j]);
    }
}

/* The largest number of one shape that the other lacks, or 1. */
static uk_size odd_size(uk_type shape, uk_type other) {
  uk_size odd = 1;
  for (uint32_t i = 0; i < shape.rank; i++) {
    bool is_shared = false;
    for (uint32_t j = 0; j < other.rank; j++) is_shared |= shape.dims[i] == other.dims[j];
    if (!is_shared) odd = UK_MAX(odd, shape.dims[i]);
  }
  return odd;
}

static void reshape_fault(uk_context *ctx, uk_type x, uk_int_list target, uk_type result, uint32_t open) {
  /* A product of sizes came from nowhere in the graph, so these two are the ones to trace. */
  if (odd_size(result, x) > 1) (void)uk_expect_equal(ctx, odd_size(x, result), odd_size(result, x));
  uk_size wanted = volume(ctx, open == UK_NONE ? result : uk_with_dim(ctx, result, open, 1)), given = volume(ctx, x);
  const char *counts = !uk_size_is_known(given) || !uk_size_is_known(wanted)
                           ? "the numbers of elements differ"
                           : uk_format(ctx->scratch,
                                       open == UK_NONE ? "it has %s elements, and that shape holds %s"
                                                       : "its %s elements are not a multiple of %s",
                                       uk_size_text(ctx, given), uk_size_text(ctx, wanted));
  uk_fault_help(
      ctx, SHAPE_FAULT(ctx, "cannot reshape %s to %s: %s", uk_shape_text(ctx, x), uk_list_text(ctx, target), counts),
      "If the target holds a size of the example that the model was exported with, export again with that axis "
      "dynamic. Otherwise correct the target, or the input that it does not fit.");
}

/* The place of the -1, or UK_NONE. */
static uint32_t open_place(uk_context *ctx, uk_int_list target) {
  uint32_t open = UK_NONE;
  uk_need_items_at_least(ctx, target, -1);
  for (uint32_t i = 0; i < target.count; i++) {
    if (target.at[i] != -1) continue;
    if (open != UK_NONE)
      CONSTANT_FAULT(ctx, "has the shape %s, where only one size may be -1", uk_list_text(ctx, target));
    open = i;
  }
  return open;
}

/* Whether nothing else in a target could make up for a 0 that copies a size: no -1, and no size that is 0 with it. */
static bool fails_at_zero(uk_context *ctx, uk_int_list target, uint32_t axis) {
  for (uint32_t i = 0; i < target.count; i++)
    if (i != axis && (!uk_size_is_known(target.at[i]) || is_below(target.at[i], 1) ||
                      uk_size_divides(ctx->sizes, target.at[axis], target.at[i]) == UK_YES))
      return false;
  return true;
}

/* What a computed size in a target stands for, since it too means something else where it is 0 or -1. */
static uk_size computed_size(uk_context *ctx, uk_int_list target, uint32_t axis, uk_size copied, bool zero_copies) {
  uk_size size = target.at[axis];
  if (!uk_size_is_known(size) || size == copied) return size;
  if (!is_at_most(ctx, 0, size)) return uk_size_fresh(ctx->sizes, ANY);
  bool is_zero_too =
      uk_size_divides(ctx->sizes, size, copied) == UK_YES || uk_size_at_most(ctx->sizes, copied, size) == UK_YES;
  if (!zero_copies || is_zero_too || uk_size_at_most(ctx->sizes, 1, size) == UK_YES) return size;
  if ((fails_at_zero(ctx, target, axis) && uk_assume(ctx->inference, UK_SIMPLY_EMPTY)) || is_at_most(ctx, 1, size))
    return size;
  return or_fresh(ctx, plus(ctx, size, times(ctx, copied, minus(ctx, 1, uk_size_min(ctx->sizes, size, 1)))), ANY);
}

void uk_reshape(uk_context *ctx, uk_int_list target, bool zero_copies) {
  uk_type x = input_shape(ctx, 0);
  target.name = "the shape";
  uint32_t open = open_place(ctx, target);
  if (!list_shape(target).has_rank || has_failed(ctx)) return;
  uk_size *dims = uk_copy_dims(ctx, list_shape(target));
  balance sides = {uk_copy_dims(ctx, x), uk_copy_dims(ctx, list_shape(target)), x.rank, target.count};
  for (uint32_t i = 0; i < target.count; i++) {
    if (i == open) sides.wanted[i] = 1;
    if (!uk_size_is_number(dims[i]))
      dims[i] = sides.wanted[i] = computed_size(ctx, target, i, dim(x, i), zero_copies && !(x.has_rank && i >= x.rank));
    if (dims[i] != 0 || !zero_copies) continue;
    if (x.has_rank && i >= x.rank)
      CONSTANT_FAULT(ctx, "has the shape %s, whose 0 copies axis %u, which %s does not have", uk_list_text(ctx, target),
                     i, uk_shape_text(ctx, x));
    dims[i] = sides.wanted[i] = dim(x, i);
    if (i < x.rank && !uk_size_is_number(dims[i])) sides.wanted[i] = sides.given[i] = 1;
  }
  cancel_symbols(&sides);
  if (open == UK_NONE) cancel_factors(ctx, &sides);
  uk_size given = x.has_rank ? uk_size_product(ctx->sizes, sides.given, x.rank) : ANY;
  uk_size wanted = uk_size_product(ctx->sizes, sides.wanted, target.count);
  uk_type result = shape_from(dims, target.count);
  if (open == UK_NONE ? !uk_expect_equal(ctx, given, wanted) : wanted != 0 && !uk_expect_multiple(ctx, given, wanted))
    reshape_fault(ctx, x, target, result, open);
  if (open != UK_NONE) dims[open] = quotient(ctx, given, wanted);
  uk_set_shape(ctx, 0, result);
  uk_keep_content(ctx);
}

/* With no axes, the rank depends on which sizes are 1. */
static uk_type squeeze_all(uk_context *ctx, uk_type x) {
  uk_size *dims = uk_copy_dims(ctx, x);
  uint32_t rank = 0;
  for (uint32_t i = 0; i < x.rank; i++) {
    if (uk_size_equal(ctx->sizes, x.dims[i], 1) == UK_MAYBE) return UNRANKED;
    if (x.dims[i] != 1) dims[rank++] = x.dims[i];
  }
  return x.has_rank ? shape_from(dims, rank) : UNRANKED;
}

static uk_type squeeze_axes(uk_context *ctx, uk_type x, uk_int_list list) {
  uk_axes axes = uk_axes_of(ctx, x, list, 0);
  if (!axes.is_known) return x.has_rank && list.count == 1 ? uk_shape_of_rank(ctx, (int64_t)x.rank - 1) : UNRANKED;
  uk_size *dims = uk_copy_dims(ctx, x);
  uint32_t rank = 0;
  for (uint32_t i = 0; i < x.rank; i++) {
    if (!has_axis(axes, i))
      dims[rank++] = x.dims[i];
    else if (!uk_expect_equal(ctx, x.dims[i], 1))
      SHAPE_FAULT(ctx, "cannot remove axis %u of %s, whose size is not 1", i, uk_shape_text(ctx, x));
  }
  return shape_from(dims, rank);
}

uk_type uk_squeezed(uk_context *ctx, uk_type x, uk_int_list list) {
  return is_empty_list(list) ? squeeze_all(ctx, x) : squeeze_axes(ctx, x, list);
}

void uk_unsqueeze(uk_context *ctx, uk_int_list list) {
  uk_type x = input_shape(ctx, 0);
  if (!x.has_rank || !list.has_count) return;
  uk_type result = uk_shape_of_rank(ctx, (int64_t)x.rank + list.count);
  uk_axes axes = uk_distinct_axes(ctx, x, list, list.count);
  uk_size *dims = uk_copy_dims(ctx, result);
  for (uint32_t i = 0, next = 0; axes.is_known && i < result.rank; i++)
    dims[i] = has_axis(axes, i) ? 1 : dim(x, next++);
  uk_set_shape(ctx, 0, result.has_rank ? shape_from(dims, result.rank) : UNRANKED);
  uk_keep_content(ctx);
}

void uk_transpose(uk_context *ctx, uk_int_list perm) {
  uk_type x = input_shape(ctx, 0);
  if (!x.has_rank) x = perm.has_count ? uk_shape_of_rank(ctx, perm.count) : UNRANKED;
  if (!x.has_rank) return;
  if (perm.has_count && perm.count != x.rank)
    CONSTANT_FAULT(ctx, "has perm %s, which is for rank %u, and gets %s", uk_list_text(ctx, perm), perm.count,
                   uk_shape_text(ctx, x));
  uk_axes axes = uk_distinct_axes(ctx, x, perm, 0);
  if (!axes.is_known) uk_set_shape(ctx, 0, uk_rank_only(ctx, x));
  if (!axes.is_known || has_failed(ctx)) return;
  uk_size dims[UK_MAX_RANK];
  int64_t strides[UK_MAX_RANK];
  bool carries = has_content(uk_input(ctx, 0));
  for (uint32_t i = 0; i < x.rank; i++) {
    uint32_t source = perm.is_given ? axes.at[i] : x.rank - 1 - i;
    dims[i] = x.dims[source];
    strides[i] = carries ? uk_stride(x, source) : 0;
  }
  uk_set_shape(ctx, 0, shape_from(dims, x.rank));
  if (carries) uk_view_content(ctx, 0, 0, strides);
  uk_set_indices(ctx, uk_input(ctx, 0)->indices);
}

void uk_tile(uk_context *ctx, uk_int_list repeats) {
  uk_type x = input_shape(ctx, 0);
  if (!x.has_rank) x = uk_rank_only(ctx, list_shape(repeats));
  if (!x.has_rank) return;
  uk_need_count(ctx, repeats, x.rank, "one for each axis of its input");
  uk_need_items_at_least(ctx, repeats, 0);
  uk_size *dims = uk_copy_dims(ctx, x);
  for (uint32_t i = 0; i < x.rank; i++) dims[i] = times(ctx, dims[i], item(repeats, i, ANY));
  uk_set_shape(ctx, 0, shape_from(dims, x.rank));
  const uk_fact *data = uk_input(ctx, 0);
  if (x.rank != 1 || data->count == 0) return;
  uk_scalar_values content = uk_new_content(ctx, 0);
  for (uint32_t i = 0; i < content.count; i++) content.at[i] = uk_scalar_at(data, i % data->count);
  uk_set_content(ctx, 0, content);
}
