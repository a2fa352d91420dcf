/* Joining, cutting and padding along axes. */
#include "infer/operations/operations.h"

static void concat_content(uk_context *ctx, uk_input_range inputs, uint32_t axis) {
  bool is_any_known = false;
  for (uint32_t i = inputs.first; i < inputs.end; i++) is_any_known |= has_content(uk_input(ctx, i));
  uk_scalar_values content = is_any_known ? uk_new_content(ctx, 0) : (uk_scalar_values){0};
  if (content.count == 0) return;
  uk_type shape = uk_output_fact(ctx, 0)->type;
  int64_t inner = uk_stride(shape, axis), row = dim(shape, axis) * inner, offset = 0;
  for (uint32_t i = inputs.first; i < inputs.end; i++) {
    uk_size size = dim(input_shape(ctx, i), axis);
    if (size < 0 || size > dim(shape, axis) || offset + size * inner > row) return;
    int64_t width = size * inner;
    for (int64_t j = 0; j < width * (content.count / row); j++)
      content.at[j / width * row + offset + j % width] = uk_scalar_at(uk_input(ctx, i), j);
    offset += width;
  }
  uk_set_content(ctx, 0, content);
}

static bool has_elements(uk_context *ctx, uk_type shape) {
  for (uint32_t i = 0; i < shape.rank; i++)
    if (uk_size_at_most(ctx->sizes, 1, shape.dims[i]) != UK_YES) return false;
  return true;
}

/* A runtime may pass over an empty input, whatever its other sizes. So a size of the result is sure only if every
 * input has it, or one that has elements. */
static bool is_sure_size(uk_context *ctx, uk_input_range inputs, uint32_t axis, uk_size size) {
  bool is_shared = true;
  for (uint32_t i = inputs.first; i < inputs.end; i += inputs.step) is_shared &= dim(input_shape(ctx, i), axis) == size;
  for (uint32_t i = inputs.first; i < inputs.end && !is_shared; i += inputs.step)
    if (dim(input_shape(ctx, i), axis) == size && has_elements(ctx, input_shape(ctx, i))) return true;
  return is_shared;
}

void uk_concat(uk_context *ctx, uk_input_range inputs, uk_size stated_axis) {
  uk_type model = UNRANKED;
  for (uint32_t i = inputs.first; i < inputs.end && (!model.has_rank || volume(ctx, model) == 0); i += inputs.step)
    if (input_shape(ctx, i).has_rank) model = input_shape(ctx, i);
  uint32_t axis = uk_axis(ctx, model, stated_axis, 0);
  if (axis == UK_NONE) {
    uk_set_shape(ctx, 0, uk_rank_only(ctx, model));
    return;
  }
  uk_size *dims = uk_copy_dims(ctx, model), total = 0;
  for (uint32_t i = inputs.first; i < inputs.end && !has_failed(ctx); i += inputs.step) {
    uk_type shape = input_shape(ctx, i);
    total = plus(ctx, total, dim(shape, axis));
    if (shape.rank == model.rank && dim(shape, axis) == 0 && volume(ctx, model) != 0) continue; /* it adds nothing */
    bool fits = !shape.has_rank || shape.rank == model.rank;
    for (uint32_t j = 0; j < shape.rank && fits; j++) fits = j == axis || uk_expect_same(ctx, &dims[j], shape.dims[j]);
    if (fits) continue;
    if (volume(ctx, shape) == 0) return;
    SHAPE_FAULT(ctx, "cannot join %s and %s along axis %u: %s", uk_shape_text(ctx, model), uk_shape_text(ctx, shape),
                axis, shape.rank == model.rank ? "their other sizes must be equal" : "their ranks differ");
  }
  for (uint32_t j = 0; j < model.rank; j++)
    if (j != axis && !is_sure_size(ctx, inputs, j, dims[j]) && !uk_assume(ctx->inference, UK_SIMPLY_EMPTY))
      dims[j] = uk_size_fresh(ctx->sizes, ANY);
  dims[axis] = total;
  uk_set_shape(ctx, 0, shape_from(dims, model.rank));
  if (inputs.step != 1) return;
  concat_content(ctx, inputs, axis);
  uk_indices head = uk_indices_of(uk_input(ctx, inputs.first)), tail = uk_indices_of(uk_input(ctx, inputs.end - 1));
  bool has_head = head.has_ends && dim(input_shape(ctx, inputs.first), axis) > 0,
       has_tail = tail.has_ends && dim(input_shape(ctx, inputs.end - 1), axis) > 0;
  if (has_head || has_tail)
    uk_set_indices(ctx, (uk_indices){has_head ? head.first : ANY, has_tail ? tail.last : ANY, 0, true});
}

void uk_split(uk_context *ctx, uint32_t axis, const uk_size *parts) {
  uk_type x = input_shape(ctx, 0);
  uk_size start = 0;
  int64_t strides[UK_MAX_RANK];
  bool carries = has_content(uk_input(ctx, 0)) && axis < x.rank;
  for (uint32_t i = 0; carries && i < x.rank; i++) strides[i] = uk_stride(x, i);
  for (uint32_t i = 0; i < ctx->output_count; i++) {
    uk_set_shape(ctx, i, uk_with_dim(ctx, x, axis, parts[i]));
    if (carries && start >= 0 && start <= UK_MAX_CONTENT) uk_view_content(ctx, i, start * strides[axis], strides);
    start = plus(ctx, start, parts[i]);
  }
}

/* A start or an end as a place from `least` to `most`. A negative one counts from the end. */
static uk_size slice_bound(uk_context *ctx, uk_size bound, uk_size size, uk_size least, uk_size most) {
  if (bound >= INT32_MAX) return uk_size_is_number(most) ? UK_MIN(bound, most) : most;
  if (is_below(bound, -INT32_MAX + 1) && !uk_size_is_number(size)) return least;
  if (is_at_most(ctx, 0, bound)) return bound == 0 && most == size ? 0 : uk_size_min(ctx->sizes, bound, most);
  if (is_at_most(ctx, bound, -1)) return uk_size_max(ctx->sizes, plus(ctx, bound, size), least);
  uk_size is_negative = uk_size_min(ctx->sizes, uk_size_max(ctx->sizes, minus(ctx, 0, bound), 0), 1);
  return uk_size_min(ctx->sizes, uk_size_max(ctx->sizes, plus(ctx, bound, times(ctx, size, is_negative)), least), most);
}

/* Returns the length, and makes `*first` the first place. */
static uk_size slice_axis(uk_context *ctx, uk_size size, uk_cut cut, uk_size *first) {
  uk_size span = ANY, step = cut.step;
  if (size == 0) return 0;
  if (step == 1 && is_below(cut.start, 0) && cut.start > -INT32_MAX && (cut.end >= INT32_MAX || cut.end == size) &&
      !uk_size_is_number(size))
    return uk_size_min(ctx->sizes, size, -cut.start);
  if (is_at_most(ctx, 1, step)) {
    *first = slice_bound(ctx, cut.start, size, 0, size);
    span = minus(ctx, slice_bound(ctx, cut.end, size, 0, size), *first);
  } else if (is_below(step, 0)) {
    *first = slice_bound(ctx, cut.start, size, cut.starts_inside ? 0 : -1, minus(ctx, size, 1));
    span = minus(ctx, *first, slice_bound(ctx, cut.end, size, -1, minus(ctx, size, 1)));
    if (cut.starts_inside && !is_at_most(ctx, 1, size))
      span = uk_size_min(ctx->sizes, span, size); /* it may be empty */
    step = step == INT64_MIN ? INT64_MAX : minus(ctx, 0, step);
  }
  return uk_size_ceil_div(ctx->sizes, uk_size_max(ctx->sizes, span, 0), step);
}

void uk_slice(uk_context *ctx, const uk_cut *cuts) {
  uk_type x = input_shape(ctx, 0);
  uk_size *dims = uk_copy_dims(ctx, x);
  int64_t strides[UK_MAX_RANK], offset = 0;
  bool carries = has_content(uk_input(ctx, 0));
  for (uint32_t axis = 0; axis < x.rank; axis++) {
    strides[axis] = carries ? uk_stride(x, axis) : 0;
    if (!cuts[axis].is_given) continue;
    uk_size first = ANY, step = cuts[axis].step;
    dims[axis] = or_fresh(ctx, slice_axis(ctx, x.dims[axis], cuts[axis], &first), x.dims[axis]);
    carries = carries && first >= 0 && first <= UK_MAX_CONTENT && step >= -UK_MAX_CONTENT && step <= UK_MAX_CONTENT;
    if (!carries) continue;
    offset += first * strides[axis];
    strides[axis] *= step;
  }
  uk_set_shape(ctx, 0, shape_from(dims, x.rank));
  if (carries) uk_view_content(ctx, 0, offset, strides);
}

void uk_pad_content(uk_context *ctx, uk_size before, uk_scalar_value fill) {
  const uk_fact *data = uk_input(ctx, 0);
  if (!has_content(data) || before < 0 || before > UK_MAX_CONTENT) return;
  uk_scalar_values content = uk_new_content(ctx, 0);
  for (uint32_t i = 0; i < content.count; i++)
    content.at[i] = i >= before && i - before < data->count ? uk_scalar_at(data, i - before) : fill;
  uk_set_content(ctx, 0, content);
}
