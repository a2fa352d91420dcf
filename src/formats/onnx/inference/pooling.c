/* Pools, and their reverse. */
#include "formats/onnx/inference/rules.h"

static uk_window pool_window(uk_context *ctx, uk_image x) {
  uk_int_list kernel = uk_attribute_list(ctx, "kernel_shape");
  if (x.space.has_rank)
    uk_need_count(ctx, kernel, x.space.rank,
                  uk_format(ctx->scratch, "one for each spatial axis of %s", uk_shape_text(ctx, input_shape(ctx, 0))));
  uk_need_items_at_least(ctx, kernel, 1);
  return uk_onnx_window_of(ctx, list_shape(kernel), UK_WINDOW_POOL);
}

static void pool_image(uk_context *ctx, bool is_channels_last) {
  uk_image image = uk_image_of(ctx, 0, is_channels_last);
  image.space = uk_slide(ctx, pool_window(ctx, image), image.space);
  for (uint32_t i = 0; i < ctx->output_count; i++) uk_set_shape(ctx, i, uk_image_shape(ctx, image));
}

static void pool(uk_context *ctx) { pool_image(ctx, flag(ctx, "channels_last")); }
static void nhwc_pool(uk_context *ctx) { pool_image(ctx, true); }

static void global_pool(uk_context *ctx) {
  uk_image image = uk_image_of(ctx, 0, flag(ctx, "channels_last"));
  if (!image.space.has_rank) return;
  uk_size *ones = uk_copy_dims(ctx, image.space);
  for (uint32_t i = 0; i < image.space.rank; i++) ones[i] = 1;
  image.space.dims = ones;
  uk_set_shape(ctx, 0, uk_image_shape(ctx, image));
}

static void unpool(uk_context *ctx) {
  uk_image image = uk_image_of(ctx, 0, false);
  uk_need_shape(ctx, 1, "indices", input_shape(ctx, 0));
  image.space = uk_spread(ctx, pool_window(ctx, image), image.space);
  uk_set_shape(ctx, 0,
               uk_has_input(ctx, 2) ? list_shape(uk_vector_input(ctx, 2, "output_shape")) : uk_image_shape(ctx, image));
}

const uk_onnx_entry uk_onnx_pooling_shapes[] = {
    {ONNX_AI, "AveragePool LpPool MaxPool", pool},
    {ONNX_AI, "GlobalAveragePool GlobalLpPool GlobalMaxPool", global_pool},
    {ONNX_AI, "MaxUnpool", unpool},
    {ONNX_MICROSOFT, "MaxpoolWithMask QLinearAveragePool", pool},
    {ONNX_MICROSOFT, "NhwcMaxPool", nhwc_pool},
    {ONNX_MICROSOFT, "QLinearGlobalAveragePool", global_pool},
    {ONNX_NCHWC, "AveragePool MaxPool", pool},
    {ONNX_NCHWC, "GlobalAveragePool GlobalMaxPool", global_pool},
    {0},
};
