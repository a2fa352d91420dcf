#include "formats/onnx/inference/parameters.h"

#include "formats/onnx/onnx.h"

void uk_onnx_set_element_from(uk_context *ctx, uint32_t output, const char *attribute, uk_element fallback) {
  int64_t data_type = uk_int_attribute(ctx, attribute, 0);
  uk_set_element(ctx, output, data_type == 0 && !ctx->has_open_reference ? fallback : uk_onnx_element(data_type));
}

static uk_int_list axis_list(uk_context *ctx, const char *name, uk_window window, uint32_t each, int64_t least) {
  uk_int_list list = uk_attribute_list(ctx, name);
  list.is_given = !is_empty_list(list);
  uint32_t needed = each * window.kernel.rank;
  if (window.kernel.has_rank && window.use == UK_WINDOW_TRANSPOSED && list.count > needed)
    uk_tolerate(ctx, uk_format(ctx->scratch, "has %u values in %s, and needs %u", list.count, name, needed),
                "uses the first of them");
  else if (list.is_given && window.kernel.has_rank)
    uk_need_count(ctx, list, needed,
                  each == 1 ? "one for each spatial axis" : "a start and an end for each spatial axis");
  uk_need_items_at_least(ctx, list, least);
  return list;
}

static uk_int_list pads_of(uk_context *ctx, uk_window window) {
  uk_int_list pads = axis_list(ctx, "pads", window, 2, INT64_MIN);
  bool has_negative = false;
  for (uint32_t i = 0; i < pads.count; i++) has_negative |= is_below(pads.at[i], 0);
  if (has_negative)
    uk_tolerate(ctx,
                uk_format(ctx->scratch, "has pads %s, where each value must be at least 0", uk_list_text(ctx, pads)),
                "takes a negative one for a cut");
  return pads;
}

uk_window uk_onnx_window_of(uk_context *ctx, uk_type kernel, uk_window_use use) {
  uk_window window = {.use = use, .kernel = kernel, .rounds_up = uk_int_attribute(ctx, "ceil_mode", 0) == 1};
  window.is_same = attribute_is(ctx, "auto_pad", "SAME_UPPER") || attribute_is(ctx, "auto_pad", "SAME_LOWER");
  window.strides = axis_list(ctx, "strides", window, 1, 1);
  window.dilations = axis_list(ctx, "dilations", window, 1, 1);
  if (!window.is_same && !attribute_is(ctx, "auto_pad", "VALID")) window.pads = pads_of(ctx, window);
  if (use == UK_WINDOW_TRANSPOSED) window.output_padding = axis_list(ctx, "output_padding", window, 1, INT64_MIN);
  /* ONNX Runtime does so, against the specification. */
  window.pads_without_dilation = use == UK_WINDOW_POOL;
  return window;
}
