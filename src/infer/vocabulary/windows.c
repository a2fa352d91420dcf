#include "infer/vocabulary/windows.h"

uk_image uk_image_of(uk_context *ctx, uint32_t input, bool is_channels_last) {
  uk_type x = uk_need_rank(ctx, input, "an input", 3, UK_MAX_RANK);
  if (is_channels_last) return (uk_image){dim(x, 0), dim(x, -1), uk_dims_from(uk_dims_before(x, -1), 1), true};
  return (uk_image){dim(x, 0), dim(x, 1), uk_dims_from(x, 2), false};
}

uk_type uk_image_shape(uk_context *ctx, uk_image image) {
  if (image.is_channels_last)
    return uk_concat_dims(ctx, uk_concat_dims(ctx, DIMS(image.batch), image.space), DIMS(image.channels));
  return uk_concat_dims(ctx, DIMS(image.batch, image.channels), image.space);
}

uk_size uk_window_extent(uk_context *ctx, uk_window window, uint32_t axis) {
  return plus(ctx, times(ctx, minus(ctx, dim(window.kernel, axis), 1), item(window.dilations, axis, 1)), 1);
}

uk_size uk_window_padding(uk_context *ctx, uk_window window, uint32_t axis) {
  return plus(ctx, item(window.pads, axis, 0), item(window.pads, window.kernel.rank + axis, 0));
}

/* A runtime may round a pool's negative room toward zero, and so take one partial window. */
static uk_size floor_places(uk_context *ctx, uk_window window, uk_size room, uk_size stride) {
  uk_size places = plus(ctx, quotient(ctx, room, stride), 1);
  if (window.use != UK_WINDOW_POOL || stride == 1 || !uk_size_is_known(places)) return places;
  if (uk_size_at_most(ctx->sizes, 0, room) == UK_YES || uk_assume(ctx->inference, UK_WINDOWS_FIT)) return places;
  return uk_assume(ctx->inference, UK_SIMPLY_EMPTY) ? uk_size_max(ctx->sizes, places, 1)
                                                    : uk_size_fresh(ctx->sizes, ANY);
}

static uk_size slide_axis(uk_context *ctx, uk_window window, uk_type space, uint32_t axis) {
  uk_size size = dim(space, axis), stride = item(window.strides, axis, 1), extent = uk_window_extent(ctx, window, axis);
  if (window.is_same)
    return window.pads_without_dilation && item(window.dilations, axis, 1) != 1
               ? ANY
               : uk_size_ceil_div(ctx->sizes, size, stride);
  uk_size room = minus(ctx, plus(ctx, size, uk_window_padding(ctx, window, axis)), extent);
  if (window.use == UK_WINDOW_CONVOLUTION) (void)uk_expect_at_most(ctx, extent, plus(ctx, room, extent));
  if (is_below(room, 0)) {
    /* A pool that is a little too large gives an empty or a partial window, by the runtime's way of rounding. */
    if (window.use == UK_WINDOW_CONVOLUTION ||
        (window.use == UK_WINDOW_POOL && is_at_most(ctx, room, times(ctx, stride, -2))))
      uk_fault_help(
          ctx,
          SHAPE_FAULT(ctx, "has a window of %s, which is larger than its padded input of %s, on spatial axis %u of %s",
                      uk_size_text(ctx, extent), uk_size_text(ctx, plus(ctx, room, extent)), axis,
                      uk_shape_text(ctx, space)),
          "Feed a larger input, or use a smaller kernel or more padding.");
    return window.use == UK_WINDOW_POOL && window.rounds_up && is_at_most(ctx, 1, plus(ctx, room, stride)) ? 1 : ANY;
  }
  if (!window.rounds_up) return floor_places(ctx, window, room, stride);
  /* A last window that would start in the padding is dropped. */
  if (is_at_most(ctx, plus(ctx, item(window.pads, window.kernel.rank + axis, 0), stride), extent))
    return plus(ctx, uk_size_ceil_div(ctx->sizes, room, stride), 1);
  return uk_size_ceil_div(ctx->sizes, plus(ctx, size, item(window.pads, axis, 0)), stride);
}

uk_type uk_slide(uk_context *ctx, uk_window window, uk_type space) {
  if (!window.kernel.has_rank) return uk_rank_only(ctx, space);
  uk_size *dims = uk_copy_dims(ctx, window.kernel);
  for (uint32_t i = 0; i < window.kernel.rank && !has_failed(ctx); i++) dims[i] = slide_axis(ctx, window, space, i);
  return shape_from(dims, window.kernel.rank);
}

uk_type uk_spread(uk_context *ctx, uk_window window, uk_type places) {
  if (!window.kernel.has_rank) return uk_rank_only(ctx, places);
  uk_int_list extra = window.output_padding;
  uk_size *dims = uk_copy_dims(ctx, window.kernel);
  for (uint32_t i = 0; i < window.kernel.rank; i++) {
    uk_size stride = item(window.strides, i, 1), reach = plus(ctx, uk_window_extent(ctx, window, i), item(extra, i, 0));
    if (window.is_same)
      dims[i] = is_at_most(ctx, stride, reach) && item(extra, i, 0) == 0 ? times(ctx, dim(places, i), stride) : ANY;
    else
      dims[i] = minus(ctx, plus(ctx, times(ctx, minus(ctx, dim(places, i), 1), stride), reach),
                      uk_window_padding(ctx, window, i));
    if (is_below(dims[i], 1) && dim(places, i) != 0)
      SHAPE_FAULT(ctx, "has pads %s, which leave nothing of spatial axis %u of %s", uk_list_text(ctx, window.pads), i,
                  uk_shape_text(ctx, places));
  }
  return shape_from(dims, window.kernel.rank);
}
