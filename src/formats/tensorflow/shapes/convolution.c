/* Convolutions, pools and patches. A rule's variant is its number of spatial axes. */
#include "formats/tensorflow/shapes/rules.h"

#include "infer/vocabulary/windows.h"

static uk_image image_of(uk_context *ctx, uint32_t input, const char *role) {
  uk_type x = uk_need_shape(ctx, input, role, uk_shape_of_rank(ctx, variant_of(ctx) + 2));
  bool is_last = is_channels_last(ctx);
  return (uk_image){dim(x, 0), dim(x, is_last ? -1 : 1),
                    is_last ? uk_dims_before(uk_dims_from(x, 1), -1) : uk_dims_from(x, 2), is_last};
}

/* Of a list with a value for each axis of the input, those of the spatial axes. */
static uk_int_list spatial_part(uk_context *ctx, uk_int_list list) {
  if (is_empty_list(list)) return (uk_int_list){.name = list.name};
  uk_need_count(ctx, list, variant_of(ctx) + 2, "one for each axis of its input");
  if (list.count != variant_of(ctx) + 2)
    return (uk_int_list){list.name, true, true, variant_of(ctx), uk_shape_of_rank(ctx, variant_of(ctx)).dims};
  list.at += is_channels_last(ctx) ? 1 : 2;
  list.count -= 2;
  return list;
}

/* The same, for sizes and steps of a window. */
static uk_int_list spatial(uk_context *ctx, uk_int_list whole_list) {
  uk_int_list list = spatial_part(ctx, whole_list);
  uk_need_items_at_least(ctx, list, 1);
  return list;
}

/* The attribute has a pair for each axis of the input. */
static uk_int_list explicit_pads(uk_context *ctx) {
  uint32_t axes = variant_of(ctx), first = is_channels_last(ctx) ? 1 : 2;
  uk_int_list stated = uk_attribute_list(ctx, "explicit_paddings");
  uk_need_count(ctx, stated, 2 * (axes + 2), "a start and an end for each axis");
  uk_need_items_at_least(ctx, stated, 0);
  uk_size *pads = UK_NEW(ctx->scratch, uk_size, 2 * (size_t)axes);
  for (uint32_t i = 0; i < 2 * axes; i++) pads[i] = item(stated, 2 * (first + i % axes) + i / axes, ANY);
  return (uk_int_list){stated.name, true, true, 2 * axes, pads};
}

/* The importer refuses a convolution or a pool whose window is larger than its input. A kernel makes nothing of one
 * that is a little too large, which is how a pool's window slides. */
static uk_window window_of(uk_context *ctx, uk_type kernel, uk_int_list strides) {
  bool is_left_to_kernel =
      uk_input(ctx, 0)->is_computed || uk_attribute_named(ctx, "rates") || uk_attribute_named(ctx, "ksizes");
  uk_window window = {.use = is_left_to_kernel ? UK_WINDOW_POOL : UK_WINDOW_CONVOLUTION,
                      .kernel = kernel,
                      .strides = spatial(ctx, strides),
                      .is_same = attribute_is(ctx, "padding", "SAME")};
  window.dilations = spatial(ctx, uk_attribute_list(ctx, uk_attribute_named(ctx, "rates") ? "rates" : "dilations"));
  if (attribute_is(ctx, "padding", "EXPLICIT"))
    window.pads = explicit_pads(ctx);
  else if (!window.is_same && !attribute_is(ctx, "padding", "VALID"))
    window.kernel = UNRANKED;
  return window;
}

/* What a window with the node's strides makes of an image. */
static uk_type slide(uk_context *ctx, uk_image image, uk_type kernel, uk_size channels) {
  image.space = uk_slide(ctx, window_of(ctx, kernel, uk_attribute_list(ctx, "strides")), image.space);
  image.channels = channels;
  return uk_image_shape(ctx, image);
}

/* [kernel..., inputs, outputs] */
static uk_type filter_of(uk_context *ctx) {
  return uk_need_shape(ctx, 1, "a filter", uk_shape_of_rank(ctx, variant_of(ctx) + 2));
}

static void channel_fault(uk_context *ctx, uk_image x, uk_type filter) {
  uk_size wanted = dim(filter, -2), other = dim(x.space, x.is_channels_last ? 0 : -1);
  uk_fault_help(
      ctx,
      SHAPE_FAULT(ctx, "has an image with %s channels, %s, and its filter %s takes %s", uk_size_text(ctx, x.channels),
                  uk_shape_text(ctx, uk_image_shape(ctx, x)), uk_shape_text(ctx, filter), uk_size_text(ctx, wanted)),
      other == wanted ? "Another axis of the image has that size, so it may be in the other layout. Transpose it, or "
                        "correct the node's data_format."
                      : "Correct the filter, or the layer that makes the image. A filter's last two axes are its "
                        "input and its output channels.");
}

/* An image with a multiple of the filter's channels is convolved in groups. */
static uk_type convolved(uk_context *ctx, uk_image x) {
  uk_type filter = filter_of(ctx);
  uk_size taken = dim(filter, -2), made = dim(filter, -1);
  bool has_groups = !state_of(ctx)->is_lenient && taken != 0;
  if (!has_failed(ctx) && !(has_groups ? uk_expect_multiple : uk_expect_equal)(ctx, x.channels, taken))
    channel_fault(ctx, x, filter);
  if (x.channels > 0) (void)uk_divide_evenly(ctx, made, "output channels", quotient(ctx, x.channels, taken), "groups");
  return slide(ctx, x, uk_dims_before(filter, -2), made);
}

static uk_type convolved_by_channel(uk_context *ctx, uk_image x) {
  uk_type filter = filter_of(ctx);
  if (!has_failed(ctx) && !uk_expect_same(ctx, &x.channels, dim(filter, -2))) channel_fault(ctx, x, filter);
  return slide(ctx, x, uk_dims_before(filter, -2), times(ctx, x.channels, dim(filter, -1)));
}

/* The first argument of a fused node is its bias. */
static void check_fused_bias(uk_context *ctx) {
  const uk_attribute *steps = uk_attribute_named(ctx, "fused_ops");
  if (steps && steps->kind == UK_ATTRIBUTE_STRING && steps->strings && uk_bytes_are(steps->strings[0], "BiasAdd") &&
      is_channels_last(ctx))
    uk_broadcast_to(ctx, 2, "a bias", shape_of(uk_output_fact(ctx, 0)->type));
}

static void convolution(uk_context *ctx) {
  if (is_vectorized(ctx)) return;
  uk_set_shape(ctx, 0, convolved(ctx, image_of(ctx, 0, "an input")));
  check_fused_bias(ctx);
}

static void depthwise(uk_context *ctx) {
  uk_set_shape(ctx, 0, convolved_by_channel(ctx, image_of(ctx, 0, "an input")));
  check_fused_bias(ctx);
}

/* The first input has the sizes of the result, or only its spatial ones. Convolving the result gives the third input.
 */
static void transpose_of(uk_context *ctx, uk_type (*forward)(uk_context *, uk_image)) {
  uk_int_list sizes = uk_vector_input(ctx, 0, "input_sizes");
  uk_image y = image_of(ctx, 2, "an input");
  uk_need_items_at_least(ctx, sizes, 0);
  if (sizes.count == variant_of(ctx)) {
    y.space = list_shape(sizes);
    y.channels = dim(filter_of(ctx), -2);
  } else {
    y.space = list_shape(spatial_part(ctx, sizes));
    y.channels = item(sizes, y.is_channels_last ? variant_of(ctx) + 1 : 1, ANY);
    if (uk_size_is_known(item(sizes, 0, ANY))) y.batch = item(sizes, 0, ANY);
  }
  uk_type result = uk_image_shape(ctx, y);
  if (volume(ctx, result) != 0) uk_need_shape(ctx, 2, "an input", forward(ctx, y));
  uk_set_shape(ctx, 0, result);
}

static void transposed(uk_context *ctx) { transpose_of(ctx, convolved); }
static void transposed_depthwise(uk_context *ctx) { transpose_of(ctx, convolved_by_channel); }

static void dilation(uk_context *ctx) {
  uk_image x = image_of(ctx, 0, "an input");
  uk_type filter = uk_need_shape(ctx, 1, "a filter", DIMS(ANY, ANY, x.channels));
  uk_set_shape(ctx, 0, slide(ctx, x, uk_dims_before(filter, -1), dim(filter, -1)));
}

/* A window may also span channels, in steps of its own size. */
static void pool(uk_context *ctx) {
  if (is_vectorized(ctx)) return;
  uk_image image = image_of(ctx, 0, "an input");
  bool is_stated = uk_attribute_named(ctx, "ksize") != NULL;
  uk_int_list sizes = is_stated ? uk_attribute_list(ctx, "ksize") : uk_input_list(ctx, 1, "ksize"),
              strides = is_stated ? uk_attribute_list(ctx, "strides") : uk_input_list(ctx, 2, "strides");
  uk_type kernel = list_shape(spatial(ctx, sizes));
  uk_size depth = item(sizes, image.is_channels_last ? variant_of(ctx) + 1 : 1, ANY);
  image.space = uk_slide(ctx, window_of(ctx, kernel, strides), image.space);
  if (depth > 1 && volume(ctx, list_shape(spatial(ctx, strides))) != 1) return; /* its kernel passes over those */
  if (depth != 1) image.channels = variant_of(ctx) == 2 && depth > 0 ? quotient(ctx, image.channels, depth) : ANY;
  uk_set_shape(ctx, 0, uk_image_shape(ctx, image));
}

static void pool_with_places(uk_context *ctx) {
  pool(ctx);
  uk_set_shape(ctx, 1, uk_output_fact(ctx, 0)->type);
}

static void patches(uk_context *ctx) {
  uk_image x = image_of(ctx, 0, "an input");
  uk_type kernel = list_shape(spatial(ctx, uk_attribute_list(ctx, "ksizes")));
  uk_set_shape(ctx, 0, slide(ctx, x, kernel, times(ctx, x.channels, volume(ctx, kernel))));
}

const uk_tf_rule uk_tf_convolution_rules[] = {
    {"Conv2D _FusedConv2D", .function = convolution, 2},
    {"Conv3D _FusedConv3D", .function = convolution, 3},
    {"QuantizedConv2D", .pattern = "-> _ [] []", convolution, 2},
    {"QuantizedConv2DAndRelu QuantizedConv2DAndReluAndRequantize QuantizedConv2DAndRequantize "
     "QuantizedConv2DPerChannel "
     "QuantizedConv2DWithBias QuantizedConv2DWithBiasAndRelu QuantizedConv2DWithBiasAndReluAndRequantize "
     "QuantizedConv2DWithBiasAndRequantize",
     .function = convolution, 2},
    {"DepthwiseConv2d DepthwiseConv2dNative FusedDepthwiseConv2dNative QuantizedDepthwiseConv2D "
     "_FusedDepthwiseConv2dNative",
     .function = depthwise, 2},
    {"Conv2DBackpropInput", .function = transposed, 2},
    {"Conv3DBackpropInputV2", .function = transposed, 3},
    {"DepthwiseConv2dNativeBackpropInput", .function = transposed_depthwise, 2},
    {"Conv2DBackpropFilter Conv3DBackpropFilterV2 DepthwiseConv2dNativeBackpropFilter", .pattern = "_ {S} -> S"},
    {"Dilation2D", .function = dilation, 2},
    {"AvgPool MaxPool MaxPoolV2", .function = pool, 2},
    {"AvgPool3D MaxPool3D", .function = pool, 3},
    {"MaxPoolWithArgmax", .function = pool_with_places, 2},
    {"QuantizedAvgPool QuantizedMaxPool", .pattern = "-> _ [] []", pool, 2},
    {"FractionalAvgPool FractionalMaxPool", .pattern = "[b,_,_,c] -> [b,?,?,c] [?] [?]"},
    {"AvgPool3DGrad AvgPoolGrad", .pattern = "{S} -> S"},
    {"Dilation2DBackpropInput MaxPool3DGrad MaxPoolGrad MaxPoolGradV2 MaxPoolGradWithArgmax",
     .function = uk_same_shape},
    {"ExtractImagePatches", .function = patches, 2},
    {"ExtractVolumePatches", .function = patches, 3},
    {0},
};
