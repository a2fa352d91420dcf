/* Operators that give the same elements another shape or order, or repeat them. */
#include "formats/onnx/inference/rules.h"

static void reshape(uk_context *ctx) {
  uk_int_list target = uk_has_input(ctx, 1) ? uk_vector_input(ctx, 1, "a shape") : uk_attribute_list(ctx, "shape");
  uk_reshape(ctx, target, uk_int_attribute(ctx, "allowzero", 0) != 1);
}

static void flatten(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uk_size axis = size_attribute(ctx, "axis", 1);
  uint32_t at = x.has_rank && axis == x.rank ? x.rank : uk_axis(ctx, x, axis, 0);
  uk_set_shape(ctx, 0, DIMS(axis == 0 ? 1 : volume(ctx, uk_dims_before(x, at)), volume(ctx, uk_dims_from(x, at))));
  uk_keep_content(ctx);
}

static void squeeze(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uk_need_rank(ctx, 1, "axes", 1, 1);
  uk_int_list list = uk_attribute_or_input(ctx, "axes", 1);
  uk_type result = uk_squeezed(ctx, x, list);
  /* An empty list is every axis to ONNX Runtime, and none to the checker. */
  if (list.is_given && is_empty_list(list) && result.rank != x.rank) return;
  uk_set_shape(ctx, 0, result);
  uk_keep_content(ctx);
}

static void unsqueeze(uk_context *ctx) {
  uk_need_rank(ctx, 1, "axes", 0, 1);
  uk_unsqueeze(ctx, uk_attribute_or_input(ctx, "axes", 1));
}

static void transpose(uk_context *ctx) {
  uk_int_list perm = uk_attribute_list(ctx, "perm");
  uk_need_items_at_least(ctx, perm, 0);
  if (!perm.is_given || !is_empty_list(perm)) uk_transpose(ctx, perm);
}

static void expand(uk_context *ctx) {
  uk_int_list target = uk_shape_list(ctx, 1);
  uk_set_shape(ctx, 0, uk_broadcast(ctx, input_shape(ctx, 0), list_shape(target)));
  uk_broadcast_content(ctx, uk_input(ctx, 0));
}

static void tile(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  if (ctx->opset < 6) { /* a count and an axis */
    uint32_t axis = uk_axis(ctx, x, uk_scalar_cast(ctx, UK_INT64, uk_scalar_at(uk_input(ctx, 2), 0)).numerator, 0);
    uk_set_shape(ctx, 0,
                 uk_with_dim(ctx, x, axis,
                             times(ctx, dim(x, axis),
                                   uk_scalar_cast(ctx, UK_INT64, uk_scalar_at(uk_input(ctx, 1), 0)).numerator)));
    return;
  }
  uk_tile(ctx, uk_vector_input(ctx, 1, "repeats"));
}

static void depth_to_space(uk_context *ctx) {
  uk_type x = uk_need_shape(ctx, 0, "an input", DIMS(ANY, ANY, ANY, ANY));
  uk_size block = uk_positive_attribute(ctx, "blocksize", ANY),
          channels = uk_divide_evenly(ctx, dim(x, 1), "channels", times(ctx, block, block), "places of a block");
  uk_set_shape(ctx, 0, DIMS(dim(x, 0), channels, times(ctx, dim(x, 2), block), times(ctx, dim(x, 3), block)));
}

static void space_to_depth(uk_context *ctx) {
  uk_type x = uk_need_shape(ctx, 0, "an input", DIMS(ANY, ANY, ANY, ANY));
  uk_size block = uk_positive_attribute(ctx, "blocksize", ANY);
  uk_size height = uk_divide_evenly(ctx, dim(x, 2), "rows", block, "places of a block"),
          width = uk_divide_evenly(ctx, dim(x, 3), "columns", block, "places of a block");
  uk_set_shape(ctx, 0, DIMS(dim(x, 0), times(ctx, dim(x, 1), times(ctx, block, block)), height, width));
}

static void unfold_tensor(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uint32_t axis = uk_axis(ctx, x, size_attribute(ctx, "dim", -1), 0);
  uk_size size = size_attribute(ctx, "size", ANY), step = uk_positive_attribute(ctx, "step", 1);
  if (!uk_expect_at_most(ctx, size, dim(x, axis)))
    SHAPE_FAULT(ctx, "cannot take windows of %s along axis %u of %s", uk_size_text(ctx, size), axis,
                uk_shape_text(ctx, x));
  uk_size count = plus(ctx, quotient(ctx, minus(ctx, dim(x, axis), size), step), 1);
  uk_set_shape(ctx, 0, uk_concat_dims(ctx, uk_with_dim(ctx, x, axis, count), DIMS(size)));
}

const uk_onnx_entry uk_onnx_reshaping_shapes[] = {
    {ONNX_AI, "DepthToSpace", depth_to_space},
    {ONNX_AI, "Expand", expand},
    {ONNX_AI, "Flatten", flatten},
    {ONNX_AI, "Reshape", reshape},
    {ONNX_AI, "SpaceToDepth", space_to_depth},
    {ONNX_AI, "Squeeze", squeeze},
    {ONNX_AI, "Tile", tile},
    {ONNX_AI, "Transpose", transpose},
    {ONNX_AI, "Unsqueeze", unsqueeze},
    {ONNX_MICROSOFT, "ExpandDims", unsqueeze},
    {ONNX_MICROSOFT, "UnfoldTensor", unfold_tensor},
    {0},
};
