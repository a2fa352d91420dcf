/* Operators that join, cut and pad tensors along their axes. */
#include "formats/onnx/inference/rules.h"

static void concat(uk_context *ctx) {
  uk_concat(ctx, (uk_input_range){0, ctx->input_count, 1}, size_attribute(ctx, "axis", 1));
}

static void quantized_concat(uk_context *ctx) {
  uk_concat(ctx, (uk_input_range){2, ctx->input_count, 3}, size_attribute(ctx, "axis", 1));
}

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
  uk_size *parts = UK_NEW(ctx->scratch, uk_size, ctx->output_count);
  if (is_empty_list(sizes))
    split_evenly(ctx, dim(x, axis), parts);
  else
    split_by_sizes(ctx, sizes, dim(x, axis), parts);
  uk_split(ctx, axis, parts);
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
  uk_cut *cuts = UK_NEW(ctx->scratch, uk_cut, x.rank);
  for (uint32_t i = 0; i < starts.count && i < axes.count; i++) {
    uk_cut *cut = &cuts[axes.at[i]];
    *cut = (uk_cut){starts.at[i], item(ends, i, ANY), item(steps, i, 1), .is_given = true, .starts_inside = true};
    if (cut->step == 0) CONSTANT_FAULT(ctx, "has steps %s, where no step may be 0", uk_list_text(ctx, steps));
    /* ONNX Runtime alone reads these as -1. */
    if (is_below(cut->step, 0) && (cut->end == INT32_MAX || cut->end == INT64_MAX)) cut->end = ANY;
  }
  uk_slice(ctx, cuts);
}

static void pad_content(uk_context *ctx, uk_size before) {
  if (!uk_bytes_are(uk_string_attribute(ctx, "mode", "constant"), "constant") || ctx->opset < 11) return;
  uk_pad_content(ctx, before,
                 uk_has_input(ctx, 2) ? uk_scalar_at(uk_input(ctx, 2), 0)
                                      : uk_scalar_cast(ctx, input_element(ctx, 0), whole(0)));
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

const uk_onnx_entry uk_onnx_slicing_shapes[] = {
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
