/* Operators that join, cut and pad tensors along their axes. */
#include "formats/onnx/inference/rules.h"

static void concat_content(uk_context *ctx, uint32_t axis) {
  bool is_any_known = false;
  for (uint32_t i = 0; i < ctx->input_count; i++) is_any_known |= has_content(uk_input(ctx, i));
  uk_scalar_values content = is_any_known ? uk_new_content(ctx, 0) : (uk_scalar_values){0};
  if (content.count == 0) return;
  uk_type shape = uk_output_fact(ctx, 0)->type;
  int64_t inner = uk_stride(shape, axis), row = dim(shape, axis) * inner, offset = 0;
  for (uint32_t i = 0; i < ctx->input_count; i++) {
    uk_size size = dim(input_shape(ctx, i), axis);
    if (size < 0 || size > dim(shape, axis) || offset + size * inner > row) return;
    int64_t width = size * inner;
    for (int64_t j = 0; j < width * (content.count / row); j++)
      content.at[j / width * row + offset + j % width] = uk_scalar_at(uk_input(ctx, i), j);
    offset += width;
  }
  uk_set_content(ctx, 0, content);
}

/* Joins every `step`th input from `first` on. Returns the axis. */
static uint32_t concat_inputs(uk_context *ctx, uint32_t first, uint32_t step) {
  uk_type model = UNRANKED;
  for (uint32_t i = first; i < ctx->input_count && (!model.has_rank || volume(ctx, model) == 0); i += step)
    if (input_shape(ctx, i).has_rank) model = input_shape(ctx, i);
  uint32_t axis = axis_attribute(ctx, model, 1);
  if (axis == UK_NONE) return axis;
  uk_size *dims = uk_copy_dims(ctx, model), total = 0;
  for (uint32_t i = first; i < ctx->input_count && !has_failed(ctx); i += step) {
    uk_type shape = input_shape(ctx, i);
    total = plus(ctx, total, dim(shape, axis));
    bool fits = !shape.has_rank || shape.rank == model.rank;
    for (uint32_t j = 0; j < shape.rank && fits; j++) fits = j == axis || uk_expect_same(ctx, &dims[j], shape.dims[j]);
    if (fits) continue;
    if (volume(ctx, shape) == 0) return UK_NONE; /* ONNX Runtime may pass over an empty input */
    SHAPE_FAULT(ctx, "cannot join %s and %s along axis %u: %s", uk_shape_text(ctx, model), uk_shape_text(ctx, shape),
                axis, shape.rank == model.rank ? "their other sizes must be equal" : "their ranks differ");
  }
  dims[axis] = total;
  uk_set_shape(ctx, 0, shape_from(dims, model.rank));
  return axis;
}

static void concat(uk_context *ctx) {
  uint32_t axis = concat_inputs(ctx, 0, 1);
  if (axis != UK_NONE) concat_content(ctx, axis);
}

static void quantized_concat(uk_context *ctx) { concat_inputs(ctx, 2, 3); }

static void split_by_sizes(uk_context *ctx, uk_int_list sizes, uk_size total, uk_size *parts) {
  uk_need_count(ctx, sizes, ctx->output_count, "one for each output");
  uk_need_split(ctx, sizes, total);
  for (uint32_t i = 0; i < ctx->output_count; i++) parts[i] = item(sizes, i, ANY);
}

/* With num_outputs the last part may be smaller, but not empty. */
static void split_evenly(uk_context *ctx, uk_size total, uk_size *parts) {
  uint32_t count = ctx->output_count;
  uk_size stated = uk_positive_attribute(ctx, "num_outputs", ANY);
  if (uk_size_is_known(stated) && stated != count) {
    uk_tolerate(ctx,
                uk_format(ctx->scratch, "has num_outputs %s, but %s", uk_size_text(ctx, stated),
                          uk_counted(ctx->scratch, count, "output")),
                "leaves out some of the parts");
    total = ANY;
  }
  uk_size part = uk_size_is_known(stated) ? uk_size_ceil_div(ctx->sizes, total, count)
                                          : uk_divide_evenly(ctx, total, "elements", count, "outputs");
  for (uint32_t i = 0; i < count; i++) parts[i] = part;
  if (!uk_size_is_known(stated)) return;
  parts[count - 1] = minus(ctx, total, times(ctx, part, count - 1));
  if (is_below(parts[count - 1], 1))
    SHAPE_FAULT(ctx, "cannot split an axis of size %s into %u parts: parts of %s leave nothing for the last",
                uk_size_text(ctx, total), count, uk_size_text(ctx, part));
}

static void split(uk_context *ctx) {
  if (ctx->output_count == 0) return;
  uk_type x = input_shape(ctx, 0);
  uint32_t axis = axis_attribute(ctx, x, 0);
  uk_need_rank(ctx, 1, "split sizes", 1, 1);
  uk_int_list sizes = uk_attribute_or_input(ctx, "split", 1);
  uk_size *parts = UK_NEW(ctx->scratch, uk_size, ctx->output_count), start = 0;
  if (is_empty_list(sizes))
    split_evenly(ctx, dim(x, axis), parts);
  else
    split_by_sizes(ctx, sizes, dim(x, axis), parts);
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

/* Returns the length, and makes `*start` the first place. */
static uk_size slice_axis(uk_context *ctx, uk_size size, uk_size *start, uk_size end, uk_size step) {
  uk_size first = *start, span = ANY;
  if (size == 0) return 0;
  if (is_at_most(ctx, 1, step)) {
    *start = slice_bound(ctx, first, size, 0, size);
    span = minus(ctx, slice_bound(ctx, end, size, 0, size), *start);
  } else if (is_below(step, 0) && end != INT32_MAX && end != INT64_MAX) { /* ONNX Runtime alone reads these as -1 */
    *start = slice_bound(ctx, first, size, 0, minus(ctx, size, 1));
    span = minus(ctx, *start, slice_bound(ctx, end, size, -1, minus(ctx, size, 1)));
    step = step == INT64_MIN ? INT64_MAX : minus(ctx, 0, step);
  }
  return uk_size_ceil_div(ctx->sizes, uk_size_max(ctx->sizes, span, 0), step);
}

static void slice(uk_context *ctx) {
  uk_type x = uk_need_rank(ctx, 0, "an input", 1, UK_MAX_RANK);
  uk_need_rank(ctx, 1, "starts", 1, 1);
  uk_need_rank(ctx, 2, "ends", 1, 1);
  uk_int_list starts = uk_attribute_or_input(ctx, "starts", 1), ends = uk_attribute_or_input(ctx, "ends", 2);
  uk_int_list listed = uk_attribute_or_input(ctx, "axes", 3), steps = uk_input_list(ctx, 4, "steps");
  uk_set_shape(ctx, 0, uk_rank_only(ctx, x));
  if (!starts.has_count) return;
  uk_need_count(ctx, ends, starts.count, "one for each start");
  if (is_empty_list(listed))
    listed.is_given = false;
  else
    uk_need_count(ctx, listed, starts.count, "one for each start");
  if (is_empty_list(steps))
    steps.is_given = false;
  else
    uk_need_count(ctx, steps, starts.count, "one for each start");
  if (!listed.is_given && x.has_rank && starts.count > x.rank)
    CONSTANT_FAULT(ctx, "has %u starts, which is more than the axes of %s", starts.count, uk_shape_text(ctx, x));
  uk_axes axes = uk_distinct_axes(ctx, x, listed, 0);
  if (!axes.is_known || has_failed(ctx)) return;
  uk_size *dims = uk_copy_dims(ctx, x);
  int64_t strides[UK_MAX_RANK], offset = 0;
  bool carries = has_content(uk_input(ctx, 0));
  for (uint32_t i = 0; carries && i < x.rank; i++) strides[i] = uk_stride(x, i);
  for (uint32_t i = 0; i < starts.count && i < axes.count; i++) {
    uint32_t axis = axes.at[i];
    uk_size start = starts.at[i], step = item(steps, i, 1);
    if (step == 0) CONSTANT_FAULT(ctx, "has steps %s, where no step may be 0", uk_list_text(ctx, steps));
    dims[axis] = or_fresh(ctx, slice_axis(ctx, x.dims[axis], &start, item(ends, i, ANY), step), x.dims[axis]);
    carries = carries && start >= 0 && start <= UK_MAX_CONTENT && step >= -UK_MAX_CONTENT && step <= UK_MAX_CONTENT;
    if (!carries) continue;
    offset += start * strides[axis];
    strides[axis] *= step;
  }
  uk_set_shape(ctx, 0, shape_from(dims, x.rank));
  if (carries) uk_view_content(ctx, 0, offset, strides);
}

static void pad_content(uk_context *ctx, uk_size before) {
  const uk_fact *data = uk_input(ctx, 0);
  bool is_constant = uk_bytes_are(uk_string_attribute(ctx, "mode", "constant"), "constant");
  if (!has_content(data) || !is_constant || ctx->opset < 11 || before < 0 || before > UK_MAX_CONTENT) return;
  uk_scalar_value fill =
      uk_has_input(ctx, 2) ? uk_scalar_at(uk_input(ctx, 2), 0) : uk_scalar_cast(ctx, input_element(ctx, 0), whole(0));
  uk_scalar_values content = uk_new_content(ctx, 0);
  for (uint32_t i = 0; i < content.count; i++)
    content.at[i] = i >= before && i - before < data->count ? uk_scalar_at(data, i - before) : fill;
  uk_set_content(ctx, 0, content);
}

static void pad(uk_context *ctx) {
  uk_need_rank(ctx, 1, "pads", 1, dim(input_shape(ctx, 1), 0) > 1 ? 1 : 2);
  uk_type x = input_shape(ctx, 0);
  uk_int_list pads = uk_attribute_or_input(ctx, uk_attribute_named(ctx, "paddings") ? "paddings" : "pads", 1);
  uk_axes axes = uk_axes_of(ctx, x, uk_input_list(ctx, 3, "axes"), 0);
  uk_set_shape(ctx, 0, uk_rank_only(ctx, x));
  if (!axes.is_known || axes.has_repeat) return;
  uk_need_count(ctx, pads, 2 * axes.count, "a start and an end for each axis");
  uk_size *dims = uk_copy_dims(ctx, x);
  for (uint32_t i = 0; i < axes.count; i++) {
    uint32_t axis = axes.at[i];
    dims[axis] =
        or_fresh(ctx, plus(ctx, x.dims[axis], plus(ctx, item(pads, i, ANY), item(pads, axes.count + i, ANY))), ANY);
    if (is_below(dims[axis], 0))
      SHAPE_FAULT(ctx, "has pads %s, which remove more than axis %u of %s has", uk_list_text(ctx, pads), axis,
                  uk_shape_text(ctx, x));
  }
  uk_set_shape(ctx, 0, shape_from(dims, x.rank));
  if (x.rank == 1) pad_content(ctx, item(pads, 0, ANY));
}

static void center_crop_pad(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uk_int_list sizes = uk_vector_input(ctx, 1, "the shape");
  uk_axes axes = uk_distinct_axes(ctx, x, uk_attribute_list(ctx, "axes"), 0);
  if (!axes.is_known) return;
  uk_need_count(ctx, sizes, axes.count, "one for each axis");
  uk_size *dims = uk_copy_dims(ctx, x);
  for (uint32_t i = 0; i < axes.count; i++) dims[axes.at[i]] = item(sizes, i, ANY);
  uk_set_shape(ctx, 0, shape_from(dims, x.rank));
}

/* The border is left, top, right and bottom. */
static void crop(uk_context *ctx) {
  uk_type x = uk_need_shape(ctx, 0, "an input", DIMS(ANY, ANY, ANY, ANY));
  uk_int_list border = uk_attribute_list(ctx, "border"), scale = uk_attribute_list(ctx, "scale");
  uk_need_count(ctx, border, 4, "one for each side");
  uk_size height = minus(ctx, dim(x, 2), plus(ctx, item(border, 1, ANY), item(border, 3, ANY)));
  uk_size width = minus(ctx, dim(x, 3), plus(ctx, item(border, 0, ANY), item(border, 2, ANY)));
  uk_set_shape(ctx, 0, DIMS(dim(x, 0), dim(x, 1), item(scale, 0, height), item(scale, 1, width)));
}

const uk_onnx_entry uk_onnx_slicing_rules[] = {
    {ONNX_AI, "CenterCropPad", center_crop_pad},
    {ONNX_AI, "Concat", concat},
    {ONNX_AI, "Crop", crop},
    {ONNX_AI, "DynamicSlice Slice", slice},
    {ONNX_AI, "Pad", pad},
    {ONNX_AI, "Split", split},
    {ONNX_MICROSOFT, "Pad", pad},
    {ONNX_MICROSOFT, "QLinearConcat", quantized_concat},
    {0},
};
