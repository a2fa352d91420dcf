/* Operators that decode, resize and adjust images, or pick boxes in them. */
#include "formats/tensorflow/shapes/rules.h"

/* With 0 channels, the file decides. */
static void set_channels(uk_context *ctx) {
  uk_size channels = size_attribute(ctx, "channels", 0);
  if (channels > 0) uk_set_shape(ctx, 0, uk_with_dim(ctx, shape_of(uk_output_fact(ctx, 0)->type), -1, channels));
}

/* A GIF has an axis of frames, unless it is not expanded. */
static void decode_any(uk_context *ctx) {
  if (uk_int_attribute(ctx, "expand_animations", 1)) return;
  uk_apply_pattern(ctx, "-> [?,?,?]", (uk_roles){0});
  set_channels(ctx);
}

/* The variant is the number of outputs that have an item for each box. */
static void suppress(uk_context *ctx) {
  uk_size most = integer_input(ctx, 2, "max_output_size");
  uk_size count =
      flag(ctx, "pad_to_max_output_size") ? or_fresh(ctx, most, ANY) : uk_size_fresh(ctx->sizes, most < 0 ? ANY : most);
  for (uint32_t i = 0; i < ctx->output_count; i++) uk_set_shape(ctx, i, i < variant_of(ctx) ? DIMS(count) : SCALAR);
}

static void suppress_by_class(uk_context *ctx) {
  uk_size batch = dim(input_shape(ctx, 0), 0), count = integer_input(ctx, 3, "max_total_size");
  if (flag(ctx, "pad_per_class"))
    count = uk_size_min(ctx->sizes, count,
                        times(ctx, integer_input(ctx, 2, "max_output_size_per_class"), dim(input_shape(ctx, 1), 2)));
  count = or_fresh(ctx, count, ANY);
  uk_set_shape(ctx, 0, DIMS(batch, count, 4));
  uk_set_shape(ctx, 1, DIMS(batch, count));
  uk_set_shape(ctx, 2, DIMS(batch, count));
}

const uk_tf_rule uk_tf_image_rules[] = {
    {"ResizeArea ResizeBicubic ResizeBilinear ResizeNearestNeighbor ResizeNearestNeighborGrad ScaleAndTranslate",
     .pattern = "[b,_,_,c] {h,w} -> [b,h,w,c]"},
    {"QuantizedResizeBilinear", .pattern = "[b,_,_,c] {h,w} () () -> [b,h,w,c] [] []"},
    {"ResizeBicubicGrad ResizeBilinearGrad", .pattern = "_ X -> X"},
    {"CropAndResize", .pattern = "[_,_,_,c] [n,4] [n] {h,w} -> [n,h,w,c]"},
    {"ExtractGlimpse ExtractGlimpseV2", .pattern = "[b,_,_,c] {h,w} [b,2] -> [b,h,w,c]"},
    {"ImageProjectiveTransformV2 ImageProjectiveTransformV3", .pattern = "[b,_,_,c] [_,8] {h,w} -> [b,h,w,c]"},
    {"AdjustContrast AdjustContrastv2", .pattern = "[N,h,w,c] ()... -> [N,h,w,c]"},
    {"AdjustHue AdjustSaturation", .pattern = "[N,h,w,3] () -> [N,h,w,3]"},
    {"HSVToRGB RGBToHSV", .pattern = "[N,3] -> [N,3]"},
    {"DrawBoundingBoxes DrawBoundingBoxesV2", .pattern = "[b,h,w,c] [b,_,4] -> [b,h,w,c]"},
    {"DecodeAndCropJpeg DecodeBmp DecodeJpeg DecodePng", .pattern = "() -> [?,?,?]", set_channels},
    {"DecodeGif", .pattern = "() -> [?,?,?,3]"},
    {"DecodeImage", .pattern = "()", decode_any},
    {"EncodeJpeg EncodeJpegVariableQuality", .pattern = "[_,_,_] -> []"},
    {"EncodePng", .pattern = "[N,_,_,_] -> N"},
    {"ExtractJpegShape", .pattern = "() -> [3]"},
    {"SampleDistortedBoundingBox SampleDistortedBoundingBoxV2 StatelessSampleDistortedBoundingBox",
     .pattern = "[3] -> [3] [3] [1,1,4]"},
    {"NonMaxSuppression NonMaxSuppressionV2 NonMaxSuppressionV3 NonMaxSuppressionV4", .pattern = "[n,4] [n] ()...",
     suppress, 1},
    {"NonMaxSuppressionV5", .pattern = "[n,4] [n] ()...", suppress, 2},
    {"NonMaxSuppressionWithOverlaps", .pattern = "[n,n] [n] ()...", suppress, 1},
    {"CombinedNonMaxSuppression", .pattern = "[b,n,_,4] [b,n,_] ()... -> _ _ _ [b]", suppress_by_class},
    {0},
};
