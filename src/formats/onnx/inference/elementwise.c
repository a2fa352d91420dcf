/* Operators that work on each element, with or without broadcasting. */
#include "formats/onnx/inference/rules.h"

#include "formats/onnx/onnx.h"

/* These four broadcast only from opset 8. */
static bool needs_one_shape(uk_context *ctx) {
  return ctx->opset < 8 && !ctx->node->domain &&
         uk_bytes_among(uk_name_bytes(ctx->model, ctx->node->op), "Max Mean Min Sum");
}

static void broadcast_all(uk_context *ctx) {
  uk_type shape = input_shape(ctx, 0);
  for (uint32_t i = 1; i < ctx->input_count && needs_one_shape(ctx); i++)
    uk_need_shape(ctx, i, "(before opset 8) inputs", shape);
  /* Before opset 7 the second operand is laid against the first, from `axis` on. */
  bool is_legacy = ctx->opset < 7 && flag(ctx, "broadcast");
  for (uint32_t i = 1; i < ctx->input_count && !is_legacy; i++) shape = uk_broadcast(ctx, shape, input_shape(ctx, i));
  uk_set_shape(ctx, 0, shape);
}

static void combine(uk_context *ctx, uk_operation operation) {
  broadcast_all(ctx);
  if (ctx->opset >= 7 || !uk_attribute_named(ctx, "axis")) uk_combine_content(ctx, operation);
}

#define UNARY(name, operation)                                                                                         \
  static void name(uk_context *ctx) { uk_unary(ctx, operation); }
#define BINARY(name, operation)                                                                                        \
  static void name(uk_context *ctx) { combine(ctx, operation); }

UNARY(negate, UK_OP_NEG)
UNARY(absolute, UK_OP_ABS)
UNARY(sign, UK_OP_SIGN)
UNARY(logical_not, UK_OP_NOT)
UNARY(round_down, UK_OP_FLOOR)
UNARY(round_up, UK_OP_CEIL)
UNARY(round_to_even, UK_OP_ROUND)
UNARY(square_root, UK_OP_SQRT)
UNARY(reciprocal, UK_OP_RECIPROCAL)
UNARY(relu, UK_OP_RELU)
BINARY(add, UK_OP_ADD)
BINARY(subtract, UK_OP_SUB)
BINARY(multiply, UK_OP_MUL)
BINARY(divide, UK_OP_DIV)
BINARY(modulo, flag(ctx, "fmod") ? UK_OP_FMOD : UK_OP_MOD)
BINARY(power, UK_OP_POW)
BINARY(minimum, UK_OP_MIN)
BINARY(maximum, UK_OP_MAX)
BINARY(equal, UK_OP_EQUAL)
BINARY(less, UK_OP_LESS)
BINARY(less_or_equal, UK_OP_LESS_OR_EQUAL)
BINARY(greater, UK_OP_GREATER)
BINARY(greater_or_equal, UK_OP_GREATER_OR_EQUAL)
BINARY(logical_and, UK_OP_AND)
BINARY(logical_or, UK_OP_OR)
BINARY(logical_xor, UK_OP_XOR)

static void where(uk_context *ctx) {
  broadcast_all(ctx);
  uk_select_content(ctx);
}

static void clip(uk_context *ctx) {
  uk_same_shape(ctx);
  uk_need_volume(ctx, 1, "a minimum", 1);
  uk_need_volume(ctx, 2, "a maximum", 1);
  if (ctx->opset >= 11) uk_clip_content(ctx);
}

static void cast(uk_context *ctx) {
  /* Before opset 6 the type is given by its name. */
  static const char *const names[] = {"FLOAT",  "UINT8", "INT8",    "UINT16", "INT16",  "INT32", "INT64",
                                      "STRING", "BOOL",  "FLOAT16", "DOUBLE", "UINT32", "UINT64"};
  uk_onnx_set_element_from(ctx, 0, "to", UK_NO_ELEMENT);
  for (size_t i = 0; ctx->opset < 6 && i < UK_COUNT(names); i++)
    if (attribute_is(ctx, "to", names[i])) uk_set_element(ctx, 0, uk_onnx_element((int64_t)i + 1));
  uk_cast(ctx);
}

static void bit_cast(uk_context *ctx) {
  uk_onnx_set_element_from(ctx, 0, "to", UK_NO_ELEMENT);
  uk_same_shape(ctx);
  uk_element from = input_element(ctx, 0), to = uk_output_fact(ctx, 0)->type.element;
  if (uk_element_bits(from) && uk_element_bits(to) && uk_element_bits(from) != uk_element_bits(to))
    uk_fault_help(
        ctx,
        CONSTANT_FAULT(ctx, "cannot read %s as %s, whose width differs", uk_element_name(from), uk_element_name(to)),
        "Choose a type of the same width, or use Cast.");
}

static void identity(uk_context *ctx) {
  const uk_fact *input = uk_input(ctx, 0);
  if (input->type.kind == UK_NO_TYPE) return;
  uk_fact *output = uk_output_fact(ctx, 0);
  *output = *input;
  output->is_declared = false;
}

static void dropout(uk_context *ctx) {
  uk_same_shape(ctx);
  uk_set_shape(ctx, 1, input_shape(ctx, 0));
  uk_need_scalar(ctx, 1, "a ratio");
  uk_need_scalar(ctx, 2, "a training mode");
  uk_scalar_value ratio = uk_scalar_at(uk_input(ctx, 1), 0);
  if (ratio.is_real && (ratio.real < 0 || ratio.real >= 1))
    uk_fault_help(
        ctx,
        uk_fault(ctx, UK_CODE_INVALID_CONSTANT, UK_BY_NOBODY | UK_HARMLESS,
                 "has the ratio %s, which must be at least 0 and below 1", uk_show_float(ctx->scratch, ratio.real)),
        "Correct the ratio, or remove the node. ONNX Runtime fails here unless its optimizer has removed the node.");
}

/* The specification broadcasts only the slope, and ONNX Runtime both. Before opset 7 it may be one for each channel. */
static void prelu(uk_context *ctx) {
  if (ctx->opset < 7 || !input_shape(ctx, 1).has_rank)
    uk_same_shape(ctx);
  else
    broadcast_all(ctx);
}

static void with_bias(uk_context *ctx) {
  uk_type x = uk_need_rank(ctx, 0, "an input", 1, UK_MAX_RANK);
  uk_need_shape(ctx, 1, "a bias", DIMS(dim(x, -1)));
  uk_set_shape(ctx, 0, x);
}

/* Where it has no kernel for the type, ONNX Runtime expands it to operators that broadcast the bias. */
static void fast_gelu(uk_context *ctx) {
  if (input_element(ctx, 0) == UK_FLOAT32 || !uk_has_input(ctx, 1))
    with_bias(ctx);
  else
    uk_set_shape(ctx, 0,
                 uk_broadcast(ctx, input_shape(ctx, 0), input_shape(ctx, 1).has_rank ? input_shape(ctx, 1) : SCALAR));
}

static void bias_dropout(uk_context *ctx) {
  uk_same_shape(ctx);
  uk_set_shape(ctx, 1, input_shape(ctx, 0));
}

static void bitmask_dropout(uk_context *ctx) {
  uk_same_shape(ctx);
  uk_set_shape(ctx, 1, DIMS(uk_size_ceil_div(ctx->sizes, volume(ctx, input_shape(ctx, 0)), 32)));
}

static void split_gelu(uk_context *ctx) {
  with_bias(ctx);
  uk_type x = input_shape(ctx, 0);
  uk_set_shape(ctx, 0, uk_with_dim(ctx, x, -1, uk_divide_evenly(ctx, dim(x, -1), "features", 2, "halves")));
}

static void murmur_hash(uk_context *ctx) {
  uk_set_element(ctx, 0, uk_int_attribute(ctx, "positive", 1) ? UK_UINT32 : UK_INT32);
  uk_same_shape(ctx);
}

const uk_onnx_entry uk_onnx_elementwise_shapes[] = {
    {ONNX_AI,
     "Acos Acosh Asin Asinh Atan Atanh BitwiseNot Celu Cos Cosh Elu Erf Exp Gelu HardSigmoid HardSwish IsInf IsNaN "
     "LeakyRelu Log Mish Selu Shrink Sigmoid Sin Sinh Softplus Softsign Swish Tan Tanh ThresholdedRelu Affine "
     "ImageScaler ParametricSoftplus Scale ScaledTanh",
     uk_same_shape},
    {ONNX_AI, "BitShift BitwiseAnd BitwiseOr BitwiseXor Mean StringConcat", broadcast_all},
    {ONNX_AI, "Abs", absolute},
    {ONNX_AI, "Add Sum", add},
    {ONNX_AI, "And", logical_and},
    {ONNX_AI, "BitCast", bit_cast},
    {ONNX_AI, "Cast", cast},
    {ONNX_AI, "CastLike", uk_cast},
    {ONNX_AI, "Ceil", round_up},
    {ONNX_AI, "Clip", clip},
    {ONNX_AI, "Div", divide},
    {ONNX_AI, "Dropout", dropout},
    {ONNX_AI, "Equal", equal},
    {ONNX_AI, "Floor", round_down},
    {ONNX_AI, "Greater", greater},
    {ONNX_AI, "GreaterOrEqual", greater_or_equal},
    {ONNX_AI, "Identity MemcpyFromHost MemcpyToHost", identity},
    {ONNX_AI, "Less", less},
    {ONNX_AI, "LessOrEqual", less_or_equal},
    {ONNX_AI, "Max", maximum},
    {ONNX_AI, "Min", minimum},
    {ONNX_AI, "Mod", modulo},
    {ONNX_AI, "Mul", multiply},
    {ONNX_AI, "Neg", negate},
    {ONNX_AI, "Not", logical_not},
    {ONNX_AI, "Or", logical_or},
    {ONNX_AI, "Pow", power},
    {ONNX_AI, "PRelu", prelu},
    {ONNX_AI, "Reciprocal", reciprocal},
    {ONNX_AI, "Relu", relu},
    {ONNX_AI, "Round", round_to_even},
    {ONNX_AI, "Sign", sign},
    {ONNX_AI, "Sqrt", square_root},
    {ONNX_AI, "Sub", subtract},
    {ONNX_AI, "Where", where},
    {ONNX_AI, "Xor", logical_xor},
    {ONNX_MICROSOFT, "BiasAdd BiasSoftmax Gelu QuickGelu SampleOp", uk_same_shape},
    {ONNX_MICROSOFT, "BiasDropout", bias_dropout},
    {ONNX_MICROSOFT, "BiasGelu", with_bias},
    {ONNX_MICROSOFT, "FastGelu", fast_gelu},
    {ONNX_MICROSOFT, "BiasSplitGelu", split_gelu},
    {ONNX_MICROSOFT, "BitmaskBiasDropout BitmaskDropout", bitmask_dropout},
    {ONNX_MICROSOFT, "ComplexMul ComplexMulConj", broadcast_all},
    {ONNX_MICROSOFT, "MurmurHash3", murmur_hash},
    {0},
};
