#include "formats/onnx/inference/windows.h"

uk_onnx_image uk_onnx_image_of(uk_context *ctx, uint32_t input, bool is_channels_last) {
  uk_type x = uk_onnx_ranked(ctx, input, "an input", 3, ONNX_MAX_RANK);
  if (is_channels_last) return (uk_onnx_image){dim(x, 0), dim(x, -1), uk_onnx_from(uk_onnx_before(x, -1), 1), true};
  return (uk_onnx_image){dim(x, 0), dim(x, 1), uk_onnx_from(x, 2), false};
}

uk_type uk_onnx_image_shape(uk_context *ctx, uk_onnx_image image) {
  if (image.is_channels_last)
    return uk_onnx_join(ctx, uk_onnx_join(ctx, DIMS(image.batch), image.space), DIMS(image.channels));
  return uk_onnx_join(ctx, DIMS(image.batch, image.channels), image.space);
}

static uk_onnx_list axis_list(uk_context *ctx, const char *name, uk_onnx_window window, uint32_t each, int64_t least) {
  uk_onnx_list list = uk_onnx_attribute_list(ctx, name);
  list.is_given = !is_empty_list(list);
  uint32_t needed = each * window.kernel.rank;
  if (window.kernel.has_rank && window.use == ONNX_TRANSPOSED && list.count > needed)
    uk_onnx_tolerate(ctx, uk_format(ctx->scratch, "has %u values in %s, and needs %u", list.count, name, needed),
                     "uses the first of them");
  else if (list.is_given && window.kernel.has_rank)
    uk_onnx_need_count(ctx, list, needed,
                       each == 1 ? "one for each spatial axis" : "a start and an end for each spatial axis");
  uk_onnx_need_items_at_least(ctx, list, least);
  return list;
}

static uk_onnx_list pads_of(uk_context *ctx, uk_onnx_window window) {
  uk_onnx_list pads = axis_list(ctx, "pads", window, 2, INT64_MIN);
  bool has_negative = false;
  for (uint32_t i = 0; i < pads.count; i++) has_negative |= is_below(pads.at[i], 0);
  if (has_negative)
    uk_onnx_tolerate(
        ctx, uk_format(ctx->scratch, "has pads %s, where each value must be at least 0", uk_onnx_list_text(ctx, pads)),
        "takes a negative one for a cut");
  return pads;
}

uk_onnx_window uk_onnx_window_of(uk_context *ctx, uk_type kernel, uk_onnx_window_use use) {
  uk_onnx_window window = {.use = use, .kernel = kernel, .rounds_up = uk_int_attribute(ctx, "ceil_mode", 0) == 1};
  window.is_same = attribute_is(ctx, "auto_pad", "SAME_UPPER") || attribute_is(ctx, "auto_pad", "SAME_LOWER");
  window.strides = axis_list(ctx, "strides", window, 1, 1);
  window.dilations = axis_list(ctx, "dilations", window, 1, 1);
  if (!window.is_same && !attribute_is(ctx, "auto_pad", "VALID")) window.pads = pads_of(ctx, window);
  return window;
}

uk_size uk_onnx_extent(uk_context *ctx, uk_onnx_window window, uint32_t axis) {
  return plus(ctx, times(ctx, minus(ctx, dim(window.kernel, axis), 1), item(window.dilations, axis, 1)), 1);
}

uk_size uk_onnx_padding(uk_context *ctx, uk_onnx_window window, uint32_t axis) {
  return plus(ctx, item(window.pads, axis, 0), item(window.pads, window.kernel.rank + axis, 0));
}

static uk_size slide_axis(uk_context *ctx, uk_onnx_window window, uk_type space, uint32_t axis) {
  uk_size size = dim(space, axis), stride = item(window.strides, axis, 1), extent = uk_onnx_extent(ctx, window, axis);
  /* ONNX Runtime pads a pool as if it had no dilation, against the specification. */
  if (window.is_same)
    return window.use == ONNX_POOL && item(window.dilations, axis, 1) != 1 ? ANY
                                                                           : uk_size_ceil_div(ctx->sizes, size, stride);
  uk_size room = minus(ctx, plus(ctx, size, uk_onnx_padding(ctx, window, axis)), extent);
  if (is_below(room, 0)) {
    /* A pool that is a little too large gives an empty or a partial window, by the runtime's way of rounding. */
    if (window.use == ONNX_CONVOLUTION || (window.use == ONNX_POOL && is_at_most(ctx, room, times(ctx, stride, -2))))
      uk_fault_help(
          ctx,
          SHAPE_FAULT(ctx, "has a window of %s, which is larger than its padded input of %s, on spatial axis %u of %s",
                      uk_size_text(ctx, extent), uk_size_text(ctx, plus(ctx, room, extent)), axis,
                      uk_shape_text(ctx, space)),
          "Feed a larger input, or use a smaller kernel or more padding.");
    return window.use == ONNX_POOL && window.rounds_up && is_at_most(ctx, 1, plus(ctx, room, stride)) ? 1 : ANY;
  }
  if (!window.rounds_up) return plus(ctx, quotient(ctx, room, stride), 1);
  /* A last window that would start in the padding is dropped. */
  if (is_at_most(ctx, plus(ctx, item(window.pads, window.kernel.rank + axis, 0), stride), extent))
    return plus(ctx, uk_size_ceil_div(ctx->sizes, room, stride), 1);
  return uk_size_ceil_div(ctx->sizes, plus(ctx, size, item(window.pads, axis, 0)), stride);
}

uk_type uk_onnx_slide(uk_context *ctx, uk_onnx_window window, uk_type space) {
  if (!window.kernel.has_rank) return uk_onnx_rank_only(ctx, space);
  uk_size *dims = uk_onnx_copy_dims(ctx, window.kernel);
  for (uint32_t i = 0; i < window.kernel.rank && !has_failed(ctx); i++) dims[i] = slide_axis(ctx, window, space, i);
  return shape_from(dims, window.kernel.rank);
}

uk_type uk_onnx_spread(uk_context *ctx, uk_onnx_window window, uk_type places) {
  if (!window.kernel.has_rank) return uk_onnx_rank_only(ctx, places);
  uk_onnx_list extra = axis_list(ctx, "output_padding", window, 1, INT64_MIN);
  uk_size *dims = uk_onnx_copy_dims(ctx, window.kernel);
  for (uint32_t i = 0; i < window.kernel.rank; i++) {
    uk_size stride = item(window.strides, i, 1), reach = plus(ctx, uk_onnx_extent(ctx, window, i), item(extra, i, 0));
    if (window.is_same)
      dims[i] = is_at_most(ctx, stride, reach) && item(extra, i, 0) == 0 ? times(ctx, dim(places, i), stride) : ANY;
    else
      dims[i] = minus(ctx, plus(ctx, times(ctx, minus(ctx, dim(places, i), 1), stride), reach),
                      uk_onnx_padding(ctx, window, i));
    if (is_below(dims[i], 1) && dim(places, i) != 0)
      SHAPE_FAULT(ctx, "has pads %s, which leave nothing of spatial axis %u of %s", uk_onnx_list_text(ctx, window.pads),
                  i, uk_shape_text(ctx, places));
  }
  return shape_from(dims, window.kernel.rank);
}
