/* Operators that fold axes, or run along one. */
#include "formats/onnx/inference/rules.h"

static bool is_empty(uk_type shape) { return shape.has_rank && uk_element_count(shape) == 0; }

static bool are_axes_checked_at_load(uk_context *ctx) {
  return ctx->opset >= 11 && !uk_input(ctx, 0)->is_computed && (!uk_has_input(ctx, 1) || uk_input(ctx, 1)->is_stored);
}

static uk_type reduced(uk_context *ctx, uk_type x, uk_int_list list) {
  bool keeps = uk_int_attribute(ctx, "keepdims", 1) == 1;
  if (is_empty_list(list)) {
    if (uk_int_attribute(ctx, "noop_with_empty_axes", 0) == 1) return x;
    if (!keeps) return SCALAR;
    list.is_given = false;
  }
  if (has_rank(x, 0) && !are_axes_checked_at_load(ctx)) return SCALAR; /* the kernels pass over a scalar's axes */
  uk_type result = uk_reduced(ctx, x, list, keeps);
  for (uint32_t i = 0; i < list.count; i++)
    if (is_below(list.at[i], 0) && is_empty(x)) return UNRANKED; /* ONNX Runtime passes over such an axis */
  return result;
}

static void reduce(uk_context *ctx) {
  if (!is_empty(input_shape(ctx, 0))) uk_need_rank(ctx, 1, "axes", 1, 1);
  uk_set_shape(ctx, 0, reduced(ctx, input_shape(ctx, 0), uk_attribute_or_input(ctx, "axes", 1)));
}

static void reduce_quantized(uk_context *ctx) {
  uk_set_shape(ctx, 0, reduced(ctx, input_shape(ctx, 0), uk_attribute_list(ctx, "axes")));
}

static void reduce_integers(uk_context *ctx) {
  uk_element from = input_element(ctx, 0);
  uk_set_element(ctx, 0, from == UK_INT8 ? UK_INT32 : from == UK_UINT8 ? UK_UINT32 : UK_NO_ELEMENT);
  reduce_quantized(ctx);
}

static void fold(uk_context *ctx, uk_operation operation) {
  reduce(ctx);
  uk_reduce_content(ctx, operation);
}

static void reduce_sum(uk_context *ctx) { fold(ctx, UK_OP_ADD); }
static void reduce_product(uk_context *ctx) { fold(ctx, UK_OP_MUL); }
static void reduce_min(uk_context *ctx) { fold(ctx, UK_OP_MIN); }
static void reduce_max(uk_context *ctx) { fold(ctx, UK_OP_MAX); }

static void arg_extreme(uk_context *ctx) {
  uk_size axis = size_attribute(ctx, "axis", 0);
  uk_set_shape(ctx, 0, reduced(ctx, input_shape(ctx, 0), (uk_int_list){"axis", true, true, 1, &axis}));
}

static void accumulate(uk_context *ctx, uk_operation operation) {
  uk_type x = input_shape(ctx, 0);
  uk_axis(ctx, x, item(uk_input_list(ctx, 1, "axis"), 0, ANY), 0);
  uk_set_shape(ctx, 0, x);
  if (!flag(ctx, "exclusive") && !flag(ctx, "reverse")) uk_accumulate_content(ctx, operation);
}

static void cumulative_sum(uk_context *ctx) { accumulate(ctx, UK_OP_ADD); }
static void cumulative_product(uk_context *ctx) { accumulate(ctx, UK_OP_MUL); }

static void softmax(uk_context *ctx) {
  axis_attribute(ctx, input_shape(ctx, 0), ctx->opset < 13 ? 1 : -1);
  uk_same_shape(ctx);
}

static void all_finite(uk_context *ctx) { uk_set_shape(ctx, 0, SCALAR); }

const uk_onnx_entry uk_onnx_reduction_shapes[] = {
    {ONNX_AI, "ArgMax ArgMin", arg_extreme},
    {ONNX_AI, "CumProd", cumulative_product},
    {ONNX_AI, "CumSum", cumulative_sum},
    {ONNX_AI, "Hardmax LogSoftmax Softmax", softmax},
    {ONNX_AI, "ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMean ReduceSumSquare", reduce},
    {ONNX_AI, "ReduceMax", reduce_max},
    {ONNX_AI, "ReduceMin", reduce_min},
    {ONNX_AI, "ReduceProd", reduce_product},
    {ONNX_AI, "ReduceSum", reduce_sum},
    {ONNX_MICROSOFT, "IsAllFinite", all_finite},
    {ONNX_MICROSOFT, "QLinearReduceMean", reduce_quantized},
    {ONNX_MICROSOFT, "ReduceSumInteger", reduce_integers},
    {0},
};
