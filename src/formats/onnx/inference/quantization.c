/* Quantizing and dequantizing, and the elementwise operators on quantized tensors. */
#include "formats/onnx/inference/rules.h"

/* A scale is one number, or one for each place along an axis, or one for each block along it. */
static void check_scale(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0), scale = input_shape(ctx, 1);
  uk_size block = uk_need_at_least(ctx, "block_size", size_attribute(ctx, "block_size", 0), 0),
          count = volume(ctx, scale);
  uk_same_shape(ctx);
  bool is_single = count == 1 && scale.rank <= 1;
  if (is_single) uk_need_volume(ctx, 2, "a zero point", 1);
  if (is_single || count < 1) return;
  uint32_t axis = axis_attribute(ctx, x, 1);
  if (block == 0)
    scale = uk_need_shape(ctx, 1, "a scale", DIMS(dim(x, axis)));
  else
    scale =
        uk_need_shape(ctx, 1, "a scale", uk_with_dim(ctx, x, axis, uk_size_ceil_div(ctx->sizes, dim(x, axis), block)));
  uk_need_shape(ctx, 2, "a zero point", scale);
}

/* A quantizer also wraps the floats that an exporter computes sizes in. */
static uk_scalar_values single_scale_content(uk_context *ctx) {
  bool is_plain = has_content(uk_input(ctx, 0)) && uk_input(ctx, 1)->count == 1 && input_element(ctx, 1) == UK_FLOAT32;
  return is_plain && !flag(ctx, "precision") ? uk_new_content(ctx, 0) : (uk_scalar_values){0};
}

static uk_size zero_point(uk_context *ctx) {
  return uk_has_input(ctx, 2) ? uk_scalar_at(uk_input(ctx, 2), 0).numerator : 0;
}

static void quantize_content(uk_context *ctx) {
  uk_element element = uk_output_fact(ctx, 0)->type.element;
  if (element != UK_UINT8 && element != UK_INT8) return;
  int64_t least = element == UK_INT8 ? INT8_MIN : 0;
  uk_scalar_values content = single_scale_content(ctx);
  for (uint32_t i = 0; i < content.count; i++) {
    uk_scalar_value steps = uk_scalar_binary(ctx, UK_OP_DIV, UK_FLOAT32, uk_scalar_at(uk_input(ctx, 0), i),
                                             uk_scalar_at(uk_input(ctx, 1), 0));
    uk_size level = plus(ctx, uk_scalar_unary(ctx, UK_OP_ROUND, UK_FLOAT32, steps).numerator, zero_point(ctx));
    if (uk_size_is_number(level)) content.at[i] = whole(UK_MIN(UK_MAX(level, least), least + UINT8_MAX));
  }
  uk_set_content(ctx, 0, content);
}

static void dequantize_content(uk_context *ctx) {
  uk_scalar_values content = single_scale_content(ctx);
  for (uint32_t i = 0; i < content.count; i++) {
    uk_scalar_value steps = uk_scalar_cast(
        ctx, UK_FLOAT32, whole(minus(ctx, uk_scalar_at(uk_input(ctx, 0), i).numerator, zero_point(ctx))));
    content.at[i] = uk_scalar_binary(ctx, UK_OP_MUL, UK_FLOAT32, steps, uk_scalar_at(uk_input(ctx, 1), 0));
  }
  uk_set_content(ctx, 0, content);
}

static void quantize(uk_context *ctx) {
  uk_onnx_set_element_from(ctx, 0, "output_dtype", uk_has_input(ctx, 2) ? input_element(ctx, 2) : UK_UINT8);
  check_scale(ctx);
  quantize_content(ctx);
}

static void dequantize(uk_context *ctx) {
  uk_onnx_set_element_from(ctx, 0, "output_dtype", input_element(ctx, 1));
  check_scale(ctx);
  dequantize_content(ctx);
}

static void dynamic_quantize(uk_context *ctx) {
  uk_same_shape(ctx);
  uk_set_shape(ctx, 1, SCALAR);
  uk_set_shape(ctx, 2, SCALAR);
}

/* Each pair of inputs from `first` on, `step` apart, is a scale and a zero point for a whole tensor. */
static void need_single_scales(uk_context *ctx, uint32_t first, uint32_t end, uint32_t step) {
  for (uint32_t i = first; i < end; i += step) {
    uk_need_volume(ctx, i, "a scale", 1);
    uk_need_volume(ctx, i + 1, "a zero point", 1);
  }
}

static void unary(uk_context *ctx) {
  need_single_scales(ctx, 1, 5, 2);
  uk_same_shape(ctx);
}

static void binary(uk_context *ctx) {
  need_single_scales(ctx, 1, 5, 3);
  need_single_scales(ctx, 6, 7, 2);
  uk_set_shape(ctx, 0, uk_broadcast(ctx, input_shape(ctx, 0), input_shape(ctx, 3)));
}

static void integer_product(uk_context *ctx) {
  uk_set_shape(ctx, 0, uk_broadcast(ctx, input_shape(ctx, 0), input_shape(ctx, 2)));
}
static void where(uk_context *ctx) {
  uk_set_shape(ctx, 0,
               uk_broadcast(ctx, uk_broadcast(ctx, input_shape(ctx, 0), input_shape(ctx, 1)), input_shape(ctx, 4)));
}

static void softmax(uk_context *ctx) {
  axis_attribute(ctx, input_shape(ctx, 0), -1);
  uk_same_shape(ctx);
}

static void dequantize_with_order(uk_context *ctx) {
  uk_onnx_set_element_from(ctx, 0, "to", UK_NO_ELEMENT);
  uk_same_shape(ctx);
}

static void to_block_floats(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uk_set_shape(ctx, 0, DIMS(ANY));
  for (uint32_t i = 1; i <= 2; i++) uk_set_shape(ctx, i, DIMS(x.has_rank ? x.rank : ANY));
}

static void from_block_floats(uk_context *ctx) {
  uk_onnx_set_element_from(ctx, 0, "dtype", UK_NO_ELEMENT);
  uk_set_shape(ctx, 0, list_shape(uk_input_list(ctx, 1, "shape")));
}

const uk_onnx_entry uk_onnx_quantization_shapes[] = {
    {ONNX_AI, "DequantizeLinear", dequantize},
    {ONNX_AI, "DynamicQuantizeLinear", dynamic_quantize},
    {ONNX_AI, "QuantizeLinear", quantize},
    {ONNX_MICROSOFT, "DequantizeBFP", from_block_floats},
    {ONNX_MICROSOFT, "DequantizeLinear", dequantize},
    {ONNX_MICROSOFT, "DequantizeWithOrder", dequantize_with_order},
    {ONNX_MICROSOFT, "MulInteger", integer_product},
    {ONNX_MICROSOFT, "QLinearAdd QLinearMul", binary},
    {ONNX_MICROSOFT, "QLinearLeakyRelu QLinearSigmoid", unary},
    {ONNX_MICROSOFT,
     " QOrderedAttention QOrderedGelu QOrderedLayerNormalization "
     "QOrderedLongformerAttention QuantizeWithOrder",
     uk_same_shape},
    {ONNX_MICROSOFT, "QLinearSoftmax", softmax},
    {ONNX_MICROSOFT, "QLinearWhere", where},
    {ONNX_MICROSOFT, "QuantizeBFP", to_block_floats},
    {ONNX_MICROSOFT, "QuantizeLinear", quantize},
    {0},
};
