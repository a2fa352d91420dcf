/* Convolutions: plain, transposed, deformable, quantized and fused. */
#include "formats/onnx/inference/rules.h"

/* The weight, as [first, second, kernel...], with the rank and the kernel that the input and the attribute ask for. */
static uk_type weight_of(uk_context *ctx, uint32_t input, uk_image x, bool is_kernel_first) {
  uk_type w = uk_need_rank(ctx, input, "a weight", 3, UK_MAX_RANK);
  if (w.has_rank && x.space.has_rank && w.rank != x.space.rank + 2)
    SHAPE_FAULT(ctx, "needs an input and a weight of one rank, and gets %s and %s",
                uk_shape_text(ctx, input_shape(ctx, 0)), uk_shape_text(ctx, w));
  if (is_kernel_first) w = uk_concat_dims(ctx, DIMS(dim(w, 0), dim(w, -1)), uk_dims_from(uk_dims_before(w, -1), 1));
  uk_int_list stated = uk_attribute_list(ctx, "kernel_shape");
  if (is_empty_list(stated)) return w;
  if (!w.has_rank) return uk_concat_dims(ctx, DIMS(ANY, ANY), list_shape(stated));
  uk_need_count(ctx, stated, w.rank - 2, "one for each spatial axis");
  uk_size *dims = uk_copy_dims(ctx, w);
  for (uint32_t i = 2; i < w.rank && !has_failed(ctx); i++)
    if (!uk_expect_same(ctx, &dims[i], item(stated, i - 2, ANY)))
      SHAPE_FAULT(ctx, "has kernel_shape %s, but its weight %s has the kernel %s", uk_list_text(ctx, stated),
                  uk_shape_text(ctx, input_shape(ctx, input)), uk_shape_text(ctx, uk_dims_from(w, 2)));
  return shape_from(dims, w.rank);
}

static void need_channels(uk_context *ctx, uk_image x, uint32_t weight, uk_size wanted, uk_size groups) {
  if (has_failed(ctx) || uk_expect_equal(ctx, x.channels, wanted)) return;
  uk_fault_help(ctx,
                SHAPE_FAULT(ctx, "gets an input with %s channels, %s, and its weight %s%s takes %s",
                            uk_size_text(ctx, x.channels), uk_shape_text(ctx, input_shape(ctx, 0)),
                            uk_shape_text(ctx, input_shape(ctx, weight)),
                            groups > 1 ? uk_format(ctx->scratch, " in %s groups", uk_size_text(ctx, groups)) : "",
                            uk_size_text(ctx, wanted)),
                !x.is_channels_last && dim(x.space, -1) == wanted
                    ? "The input's last axis has that size, so it may be laid out channels last. Transpose it to put "
                      "the channels on axis 1."
                    : "Correct the weight or the group attribute, or the layer that makes the input.");
}

static void check_bias(uk_context *ctx, uint32_t input, uk_size channels) {
  uk_type bias = input_shape(ctx, input);
  uk_size count = volume(ctx, bias);
  if (count >= 0 && channels >= 0 && count != channels)
    uk_tolerate(ctx,
                uk_format(ctx->scratch, "needs a bias for %s output channels, and gets %s", uk_size_text(ctx, channels),
                          uk_shape_text(ctx, bias)),
                count < channels ? "reads past the end of the bias" : "uses the first of its values");
}

typedef struct layout {
  uint32_t weight, bias; /* inputs */
  bool is_channels_last, is_kernel_first;
} layout;

static uk_image convolve(uk_context *ctx, layout form) {
  uk_image x = uk_image_of(ctx, 0, form.is_channels_last), y = x;
  uk_type w = weight_of(ctx, form.weight, x, form.is_kernel_first);
  uk_size groups = uk_positive_attribute(ctx, "group", 1);
  need_channels(ctx, x, form.weight, times(ctx, dim(w, 1), groups), groups);
  uk_divide_evenly(ctx, dim(w, 0), "output channels", groups, "groups");
  check_bias(ctx, form.bias, dim(w, 0));
  y.channels = dim(w, 0);
  y.space = uk_slide(ctx, uk_onnx_window_of(ctx, uk_dims_from(w, 2), UK_WINDOW_CONVOLUTION), x.space);
  uk_set_shape(ctx, 0, uk_image_shape(ctx, y));
  return y;
}

static void conv(uk_context *ctx) { convolve(ctx, (layout){.weight = 1, .bias = 2}); }
static void integer_conv(uk_context *ctx) { convolve(ctx, (layout){.weight = 1, .bias = UK_NONE}); }
static void quantized_conv(uk_context *ctx) {
  convolve(ctx, (layout){.weight = 3, .bias = 8, .is_channels_last = flag(ctx, "channels_last")});
}
static void nhwc_conv(uk_context *ctx) {
  convolve(ctx, (layout){.weight = 1, .bias = 2, .is_channels_last = true, .is_kernel_first = true});
}
static void nhwc_fused_conv(uk_context *ctx) {
  convolve(ctx, (layout){.weight = 1, .bias = 2, .is_channels_last = true});
}
static void fused_conv(uk_context *ctx) {
  uk_need_shape(ctx, 3, "a summand", uk_image_shape(ctx, convolve(ctx, (layout){.weight = 1, .bias = 2})));
}

/* Its channels are padded to whole blocks, so they need not agree. */
static void blocked_conv(uk_context *ctx) {
  uk_image y = uk_image_of(ctx, 0, false);
  y.channels = dim(input_shape(ctx, 1), 0);
  y.space = uk_slide(ctx, uk_onnx_window_of(ctx, uk_dims_from(input_shape(ctx, 1), 2), UK_WINDOW_CONVOLUTION), y.space);
  uk_set_shape(ctx, 0, uk_image_shape(ctx, y));
}

static void deformable_conv(uk_context *ctx) {
  uk_image y = convolve(ctx, (layout){.weight = 1, .bias = 3}), field = y;
  uk_size samples =
      times(ctx, uk_positive_attribute(ctx, "offset_group", 1), volume(ctx, uk_dims_from(input_shape(ctx, 1), 2)));
  field.channels = times(ctx, samples, y.space.has_rank ? y.space.rank : ANY);
  uk_need_shape(ctx, 2, "offsets", uk_image_shape(ctx, field));
  field.channels = samples;
  uk_need_shape(ctx, 4, "a mask", uk_image_shape(ctx, field));
}

static void transposed(uk_context *ctx, uint32_t bias, uint32_t pads) {
  uk_image x = uk_image_of(ctx, 0, false), y = x;
  uk_type w = weight_of(ctx, 1, x, false), stated = list_shape(uk_attribute_list(ctx, "output_shape"));
  uk_size groups = uk_positive_attribute(ctx, "group", 1);
  need_channels(ctx, x, 1, dim(w, 0), 1);
  uk_divide_evenly(ctx, dim(w, 0), "input channels", groups, "groups");
  y.channels = times(ctx, dim(w, 1), groups);
  check_bias(ctx, bias, y.channels);
  uk_window window = uk_onnx_window_of(ctx, uk_dims_from(w, 2), UK_WINDOW_TRANSPOSED);
  if (uk_has_input(ctx, pads)) window.pads = uk_input_list(ctx, pads, "pads");
  /* ONNX Runtime also takes an output_shape that starts with the batch and the channels. */
  if (stated.rank == 0)
    y.space = uk_spread(ctx, window, x.space);
  else
    y.space = window.kernel.has_rank ? uk_dims_from(stated, -(int64_t)window.kernel.rank) : uk_rank_only(ctx, x.space);
  uk_set_shape(ctx, 0, uk_image_shape(ctx, y));
}

static void conv_transpose(uk_context *ctx) { transposed(ctx, 2, UK_NONE); }
static void conv_transpose_with_pads(uk_context *ctx) { transposed(ctx, 3, 2); }

/* The state holds the last places of the input that the next step's window needs. */
static void causal_conv(uk_context *ctx) {
  uk_type x = uk_need_rank(ctx, 0, "an input", 3, UK_MAX_RANK);
  uk_type w = uk_need_shape(ctx, 1, "a weight", uk_splice_dims(ctx, uk_rank_only(ctx, x), 0, 2, DIMS(dim(x, 1), 1)));
  uk_need_shape(ctx, 2, "a bias", DIMS(dim(x, 1)));
  uk_set_shape(ctx, 0, x);
  uk_set_shape(ctx, 1, uk_need_shape(ctx, 3, "a past state", uk_with_dim(ctx, x, -1, minus(ctx, dim(w, -1), 1))));
}

static void columns_to_image(uk_context *ctx) {
  uk_type x = uk_need_shape(ctx, 0, "an input", DIMS(ANY, ANY, ANY));
  uk_int_list image = uk_vector_input(ctx, 1, "image_shape"), block = uk_vector_input(ctx, 2, "block_shape");
  if (image.has_count) uk_need_count(ctx, block, image.count, "one for each axis of image_shape");
  uk_need_items_at_least(ctx, block, 1);
  uk_size places = volume(ctx, list_shape(block)), channels = quotient(ctx, dim(x, 1), places);
  uk_window window = uk_onnx_window_of(ctx, list_shape(block), UK_WINDOW_FOLD);
  uk_prefer_shape(ctx, 0, "an input",
                  DIMS(dim(x, 0), times(ctx, channels, places), volume(ctx, uk_slide(ctx, window, list_shape(image)))));
  uk_set_shape(ctx, 0, uk_concat_dims(ctx, DIMS(dim(x, 0), channels), list_shape(image)));
}

const uk_onnx_entry uk_onnx_convolution_shapes[] = {
    {ONNX_AI, "CausalConvWithState", causal_conv},
    {ONNX_AI, "Col2Im", columns_to_image},
    {ONNX_AI, "Conv", conv},
    {ONNX_AI, "ConvInteger", integer_conv},
    {ONNX_AI, "ConvTranspose", conv_transpose},
    {ONNX_AI, "DeformConv", deformable_conv},
    {ONNX_AI, "QLinearConv", quantized_conv},
    {ONNX_MICROSOFT, "CausalConvWithState", causal_conv},
    {ONNX_MICROSOFT, "ConvTransposeWithDynamicPads", conv_transpose_with_pads},
    {ONNX_MICROSOFT, "FusedConv", fused_conv},
    {ONNX_MICROSOFT, "NhwcConv", nhwc_conv},
    {ONNX_MICROSOFT, "NhwcFusedConv", nhwc_fused_conv},
    {ONNX_MICROSOFT, "QLinearConv", quantized_conv},
    {ONNX_NCHWC, "Conv", blocked_conv},
    {0},
};
