/* Resize and Upsample. Runtimes multiply a size by its scale in float32, so these rules do too. */
#include "formats/onnx/inference/rules.h"

#include <math.h>

/* A scale such as 0.6 acts as the fraction that it stands for if it was rounded up. One rounded down can lose a row. */
static uk_size scaled_by_fraction(uk_context *ctx, uk_size size, double scale) {
  enum { MAX_DENOMINATOR = 100, MAX_SCALE = 16 };
  for (int denominator = 1; denominator <= MAX_DENOMINATOR && scale > 0 && scale < (double)MAX_SCALE; denominator++) {
    double numerator = floor(scale * denominator);
    if ((float)(numerator / denominator) == (float)scale)
      return quotient(ctx, times(ctx, size, (int64_t)numerator), denominator);
  }
  return ANY;
}

static uk_size scaled(uk_context *ctx, uk_size size, uk_scalar_value scale) {
  if (scale.is_real && scale.real <= 0)
    CONSTANT_FAULT(ctx, "has the scale %s, which must be above 0", uk_show_float(ctx->scratch, scale.real));
  uk_scalar_value product =
      uk_scalar_binary(ctx, UK_OP_MUL, UK_FLOAT32, uk_scalar_cast(ctx, UK_FLOAT32, whole(size)), scale);
  uk_size result = uk_scalar_cast(ctx, UK_INT64, uk_scalar_unary(ctx, UK_OP_FLOOR, UK_FLOAT32, product)).numerator;
  if (!uk_size_is_known(result) && scale.is_real) result = scaled_by_fraction(ctx, size, scale.real);
  return or_fresh(ctx, result, ANY);
}

static void resize_by_scales(uk_context *ctx, uk_type x, uk_axes axes, const uk_fact *scales) {
  uk_size count = volume(ctx, shape_of(scales->type)), *dims = uk_copy_dims(ctx, x);
  if (count >= 0 && count != axes.count)
    CONSTANT_FAULT(ctx, "has %s, and needs %u: one for each axis", uk_counted(ctx->scratch, (uint64_t)count, "scale"),
                   axes.count);
  for (uint32_t i = 0; i < axes.count; i++) dims[axes.at[i]] = scaled(ctx, x.dims[axes.at[i]], uk_scalar_at(scales, i));
  uk_set_shape(ctx, 0, shape_from(dims, x.rank));
}

/* One scale for all the axes: the largest that fits in `sizes`, or the smallest that covers them. */
static void keep_aspect_ratio(uk_context *ctx, uk_type x, uk_axes axes, uk_int_list sizes, uk_size *dims) {
  float scale = 0;
  bool is_known = true, fits_in = attribute_is(ctx, "keep_aspect_ratio_policy", "not_larger");
  for (uint32_t i = 0; i < axes.count && is_known; i++) {
    uk_size from = x.dims[axes.at[i]], to = item(sizes, i, ANY);
    is_known = from > 0 && to >= 0 && from < INT32_MAX && to < INT32_MAX;
    float ratio = is_known ? (float)to / (float)from : 0;
    if (i == 0 || (fits_in ? ratio < scale : ratio > scale)) scale = ratio;
  }
  for (uint32_t i = 0; i < axes.count; i++)
    dims[axes.at[i]] = is_known ? (int64_t)roundf(scale * (float)x.dims[axes.at[i]]) : uk_size_fresh(ctx->sizes, ANY);
}

static void resize_to_sizes(uk_context *ctx, uk_type x, uk_axes axes, uk_int_list sizes) {
  uk_need_count(ctx, sizes, axes.count, "one for each axis");
  uk_need_items_at_least(ctx, sizes, 0);
  uk_size *dims = uk_copy_dims(ctx, x);
  for (uint32_t i = 0; i < axes.count; i++) dims[axes.at[i]] = or_fresh(ctx, item(sizes, i, ANY), ANY);
  if (!uk_bytes_are(uk_string_attribute(ctx, "keep_aspect_ratio_policy", "stretch"), "stretch"))
    keep_aspect_ratio(ctx, x, axes, sizes, dims);
  uk_set_shape(ctx, 0, shape_from(dims, x.rank));
}

/* An empty tensor stands for an input that is left out. */
static uk_truth is_given(uk_context *ctx, uint32_t input) {
  uk_size count = uk_has_input(ctx, input) ? volume(ctx, input_shape(ctx, input)) : 0;
  return count == 0 ? UK_NO : count > 0 ? UK_YES : UK_MAYBE;
}

static bool changes(uk_context *ctx, uk_type x, uint32_t axis) {
  return uk_size_equal(ctx->sizes, dim(x, axis), dim(shape_of(uk_output_fact(ctx, 0)->type), axis)) == UK_NO;
}

/* ONNX Runtime interpolates an image only along its height and width, wherever its channels are. */
static void check_interpolated_axes(uk_context *ctx, uk_type x) {
  if (!has_rank(x, 4) || has_failed(ctx) || ctx->reach != UK_ALWAYS_RUNS || uk_input(ctx, 0)->is_assumed) return;
  if (!attribute_is(ctx, "mode", "linear") && !attribute_is(ctx, "mode", "cubic")) return;
  if (!changes(ctx, x, 0) && !(changes(ctx, x, 1) && changes(ctx, x, 3))) return;
  uk_finding *finding = uk_fault(ctx, UK_CODE_SHAPE_MISMATCH, UK_BY_RUNTIME,
                                 "interpolates %s to %s, and ONNX Runtime can change only an image's height and width",
                                 uk_shape_text(ctx, x), uk_shape_text(ctx, uk_output_fact(ctx, 0)->type));
  for (uint32_t i = 0; i < 4; i++) uk_fault_input(ctx, finding, i);
  uk_fault_help(ctx, finding,
                "Keep the batch and the channels as they are. If the sizes hold the batch of an example, export again "
                "with a dynamic batch.");
}

static void resize(uk_context *ctx) {
  uint32_t scales = ctx->opset < 11 ? 1 : 2;
  uk_type x = input_shape(ctx, 0);
  uk_int_list sizes = uk_input_list(ctx, 3, "sizes"), listed = uk_attribute_list(ctx, "axes");
  uk_truth by_scales = is_given(ctx, scales), by_sizes = is_given(ctx, 3);
  if (by_scales == by_sizes && by_sizes != UK_MAYBE)
    uk_fault_help(
        ctx, CONSTANT_FAULT(ctx, "needs either scales or sizes, and gets %s", by_sizes == UK_YES ? "both" : "neither"),
        "Give one of the two, and leave the other's name empty.");
  listed.is_given = !is_empty_list(listed);
  if (!x.has_rank && !listed.is_given)
    x = uk_shape_of_rank(ctx, volume(ctx, input_shape(ctx, by_sizes == UK_NO ? scales : 3)));
  uk_axes axes = uk_distinct_axes(ctx, x, listed, 0);
  uk_set_shape(ctx, 0, uk_rank_only(ctx, x));
  if (!axes.is_known) return;
  if (by_sizes == UK_NO || by_scales == UK_YES)
    resize_by_scales(ctx, x, axes, uk_input(ctx, scales));
  else
    resize_to_sizes(ctx, x, axes, sizes);
  check_interpolated_axes(ctx, x);
}

static void upsample(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uk_axes axes = uk_axes_of(ctx, x, (uk_int_list){0}, 0);
  const uk_attribute *stated = uk_attribute_named(ctx, "scales");
  const double first_version[] = {1, 1, uk_float_attribute(ctx, "height_scale", 1),
                                  uk_float_attribute(ctx, "width_scale", 1)};
  uk_size count = stated ? stated->count : UK_COUNT(first_version);
  uk_fact scales = {.type = uk_tensor_type(UK_FLOAT32, &count, 1), .floats = first_version, .count = (uint32_t)count};
  if (stated) scales.floats = stated->kind == UK_ATTRIBUTE_FLOAT ? stated->floats : NULL;
  if (uk_has_input(ctx, 1)) scales = *uk_input(ctx, 1);
  for (uint32_t i = 0; scales.floats && i < scales.count; i++)
    if (scales.floats[i] < 1)
      uk_fault_help(ctx,
                    CONSTANT_FAULT(ctx, "has the scale %s, which must be at least 1",
                                   uk_show_float(ctx->scratch, scales.floats[i])),
                    "Use Resize, from opset 10, to make a tensor smaller.");
  if (axes.is_known) resize_by_scales(ctx, x, axes, &scales);
}

static void blocked_upsample(uk_context *ctx) {
  uk_type x = uk_need_shape(ctx, 0, "an input", DIMS(ANY, ANY, ANY, ANY));
  uk_int_list scales = uk_attribute_list(ctx, "scales");
  uk_set_shape(ctx, 0,
               DIMS(dim(x, 0), dim(x, 1), times(ctx, dim(x, 2), item(scales, 2, ANY)),
                    times(ctx, dim(x, 3), item(scales, 3, ANY))));
}

const uk_onnx_entry uk_onnx_resizing_shapes[] = {
    {ONNX_AI, "Resize", resize},
    {ONNX_AI, "Upsample", upsample},
    {ONNX_NCHWC, "Upsample", blocked_upsample},
    {0},
};
