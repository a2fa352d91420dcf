/* Sampling of images, regions of interest, and detection. */
#include "formats/onnx/inference/rules.h"

static void grid_sample(uk_context *ctx) {
  uk_image x = uk_image_of(ctx, 0, false);
  uk_type wanted =
      uk_concat_dims(ctx, uk_concat_dims(ctx, DIMS(x.batch), uk_rank_only(ctx, x.space)), DIMS(x.space.rank));
  uk_type grid = uk_need_shape(ctx, 1, "a grid", wanted);
  uk_set_element(ctx, 0, input_element(ctx, 0));
  uk_set_shape(ctx, 0, uk_concat_dims(ctx, DIMS(dim(grid, 0), x.channels), uk_dims_from(uk_dims_before(grid, -1), 1)));
}

static void affine_grid(uk_context *ctx) {
  uk_int_list size = uk_vector_input(ctx, 1, "size");
  if (size.has_count && size.count != 4 && size.count != 5)
    CONSTANT_FAULT(ctx, "has %u values in size, and needs 4 or 5", size.count);
  uk_type target = size.has_count ? list_shape(size) : uk_shape_of_rank(ctx, plus(ctx, dim(input_shape(ctx, 0), 1), 2));
  if (target.rank < 2) return;
  uk_size axes = target.rank - 2;
  uk_need_rank(ctx, 0, "transforms", 3, 3);
  uk_prefer_shape(ctx, 0, "transforms", DIMS(dim(target, 0), axes, axes + 1));
  uk_set_shape(ctx, 0, uk_concat_dims(ctx, uk_splice_dims(ctx, target, 1, 1, SCALAR), DIMS(axes)));
}

static void crop_regions(uk_context *ctx, uk_size height, uk_size width) {
  uk_type x = uk_need_shape(ctx, 0, "an input", DIMS(ANY, ANY, ANY, ANY)),
          regions = uk_need_shape(ctx, 1, "regions", DIMS(ANY, 4));
  uk_type batches = uk_need_shape(ctx, 2, "batch indices", DIMS(dim(regions, 0)));
  uk_set_shape(ctx, 0, DIMS(dim(batches, 0), dim(x, 1), height, width));
}

static void roi_align(uk_context *ctx) {
  crop_regions(ctx, size_attribute(ctx, "output_height", 1), size_attribute(ctx, "output_width", 1));
}

static void crop_and_resize(uk_context *ctx) {
  uk_int_list size = uk_vector_input(ctx, 3, "crop_size");
  uk_need_items_at_least(ctx, size, 0);
  crop_regions(ctx, item(size, 0, ANY), item(size, 1, ANY));
}

static void roi_pool(uk_context *ctx) {
  uk_type x = uk_need_shape(ctx, 0, "an input", DIMS(ANY, ANY, ANY, ANY)),
          regions = uk_need_shape(ctx, 1, "regions", DIMS(ANY, 5));
  uk_int_list size = uk_attribute_list(ctx, "pooled_shape");
  uk_need_count(ctx, size, 2, "a height and a width");
  uk_need_items_at_least(ctx, size, 1);
  uk_set_shape(ctx, 0, DIMS(dim(regions, 0), dim(x, 1), item(size, 0, ANY), item(size, 1, ANY)));
}

static void pyramid_roi_align(uk_context *ctx) {
  uk_type boxes = input_shape(ctx, 0);
  uk_size size = size_attribute(ctx, "pooled_size", ANY);
  uk_set_shape(ctx, 0, DIMS(dim(boxes, 0), dim(boxes, 1), dim(input_shape(ctx, 1), 1), size, size));
}

static void suppress(uk_context *ctx) {
  uk_type boxes = uk_need_shape(ctx, 0, "boxes", DIMS(ANY, ANY, 4));
  uk_type scores = uk_need_shape(ctx, 1, "scores", DIMS(dim(boxes, 0), ANY, dim(boxes, 1)));
  uk_set_shape(ctx, 0, DIMS(uk_size_fresh(ctx->sizes, volume(ctx, scores)), 3));
}

static void suppress_to_fixed_count(uk_context *ctx) {
  uk_size batch = dim(input_shape(ctx, 0), 0), count = size_attribute(ctx, "max_output_boxes", ANY);
  uk_set_shape(ctx, 0, DIMS(batch, 1));
  uk_set_shape(ctx, 1, DIMS(batch, count, 4));
  uk_set_shape(ctx, 2, DIMS(batch, count));
  uk_set_shape(ctx, 3, DIMS(batch, count));
}

static void decode_image(uk_context *ctx) {
  uk_need_rank(ctx, 0, "an encoded image", 1, 1);
  uk_size height = uk_size_fresh(ctx->sizes, ANY), width = uk_size_fresh(ctx->sizes, ANY);
  uk_set_shape(ctx, 0, DIMS(height, width, attribute_is(ctx, "pixel_format", "Grayscale") ? 1 : 3));
}

/* The channels are padded to a block whose size depends on the processor. */
static void to_blocks(uk_context *ctx) {
  enum { LARGEST_BLOCK = 16 };
  uk_image image = uk_image_of(ctx, 0, flag(ctx, "channels_last"));
  bool is_whole = uk_size_divides(ctx->sizes, LARGEST_BLOCK, image.channels) == UK_YES;
  uk_set_shape(ctx, 0, uk_concat_dims(ctx, DIMS(image.batch, is_whole ? image.channels : ANY), image.space));
}

static void from_blocks(uk_context *ctx) {
  uk_image image = uk_image_of(ctx, 0, false);
  image.channels = size_attribute(ctx, "channels", ANY);
  image.is_channels_last = flag(ctx, "channels_last");
  uk_set_shape(ctx, 0, uk_image_shape(ctx, image));
}

const uk_onnx_entry uk_onnx_image_shapes[] = {
    {ONNX_AI, "AffineGrid", affine_grid},
    {ONNX_AI, "EfficientNMS_TRT", suppress_to_fixed_count},
    {ONNX_AI, "GridSample", grid_sample},
    {ONNX_AI, "ImageDecoder", decode_image},
    {ONNX_AI, "MaxRoiPool", roi_pool},
    {ONNX_AI, "MultilevelCropAndResize_TRT PyramidROIAlign_TRT", pyramid_roi_align},
    {ONNX_AI, "NonMaxSuppression", suppress},
    {ONNX_AI, "RoiAlign", roi_align},
    {ONNX_MICROSOFT, "CropAndResize", crop_and_resize},
    {ONNX_MICROSOFT, "GridSample", grid_sample},
    {ONNX_NCHWC, "ReorderInput", to_blocks},
    {ONNX_NCHWC, "ReorderOutput", from_blocks},
    {0},
};
