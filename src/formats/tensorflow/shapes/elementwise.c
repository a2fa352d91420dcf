/* Operators that work on each element, with or without broadcasting. */
#include "formats/tensorflow/shapes/rules.h"

static void unary(uk_context *ctx) { uk_unary(ctx, variant_of(ctx)); }

static void broadcast_all(uk_context *ctx) {
  uk_type shape = input_shape(ctx, 0);
  for (uint32_t i = 1; i < ctx->input_count; i++) shape = uk_broadcast(ctx, shape, input_shape(ctx, i));
  uk_set_shape(ctx, 0, shape);
}

static void combine(uk_context *ctx) {
  broadcast_all(ctx);
  uk_combine_content(ctx, variant_of(ctx));
}

static void add_content(uk_context *ctx) { uk_combine_content(ctx, UK_OP_ADD); }

/* Without incompatible_shape_error, shapes that do not broadcast give one truth value. The variant is that value. */
static void compare(uk_context *ctx) {
  uk_type a = input_shape(ctx, 0), b = input_shape(ctx, 1);
  for (int64_t axis = -1; !uk_int_attribute(ctx, "incompatible_shape_error", 1) && -axis <= UK_MIN(a.rank, b.rank);
       axis--)
    if (dim(a, axis) != 1 && dim(b, axis) != 1 && uk_size_equal(ctx->sizes, dim(a, axis), dim(b, axis)) != UK_YES)
      return;
  broadcast_all(ctx);
  uk_combine_content(ctx, UK_OP_EQUAL);
  uk_fact equal = *uk_output_fact(ctx, 0);
  if (!variant_of(ctx) || !equal.integers) return;
  uk_scalar_values content = uk_new_content(ctx, 0);
  for (uint32_t i = 0; i < content.count; i++)
    content.at[i] = uk_scalar_unary(ctx, UK_OP_NOT, UK_BOOL, uk_scalar_at(&equal, i));
  uk_set_content(ctx, 0, content);
}

static void select_broadcasting(uk_context *ctx) {
  broadcast_all(ctx);
  uk_select_content(ctx);
}

/* The condition is one for all, one for each row, or one for each element. */
static void select_rows(uk_context *ctx) {
  if (state_of(ctx)->is_lenient) {
    select_broadcasting(ctx);
    return;
  }
  uk_type y = uk_need_shape(ctx, 2, "a second choice", input_shape(ctx, 1)), condition = input_shape(ctx, 0);
  if (condition.rank > 1 || (condition.rank == 1 && y.has_rank && y.rank <= 1))
    y = uk_need_shape(ctx, 0, "a condition", y);
  else if (condition.rank == 1)
    uk_need_shape(ctx, 0, "a condition", DIMS(dim(y, 0)));
  uk_set_shape(ctx, 0, y);
  if (condition.has_rank && (condition.rank == 0 || condition.rank == y.rank)) uk_select_content(ctx);
}

static void clip(uk_context *ctx) {
  uk_same_shape(ctx);
  if (has_rank(input_shape(ctx, 1), 0) && has_rank(input_shape(ctx, 2), 0)) uk_clip_content(ctx);
}

/* A wider type takes the last axis as its parts, and a narrower one adds an axis. */
static void bit_cast(uk_context *ctx) {
  uint32_t from = uk_element_bits(input_element(ctx, 0)), to = uk_element_bits(uk_output_fact(ctx, 0)->type.element);
  uk_type x = input_shape(ctx, 0);
  if (from < 8 || to < 8) return;
  if (from >= to) {
    uk_set_shape(ctx, 0, from == to ? x : uk_concat_dims(ctx, x, DIMS(from / to)));
    return;
  }
  uk_need_rank(ctx, 0, "an input", 1, UK_MAX_RANK);
  uk_set_shape(ctx, 0, uk_dims_before(uk_need_shape(ctx, 0, "an input", uk_with_dim(ctx, x, -1, to / from)), -1));
}

static void identity(uk_context *ctx) { uk_tf_forward(ctx, 0, uk_input(ctx, 0)); }

static void identities(uk_context *ctx) {
  for (uint32_t i = 0; i < ctx->output_count; i++) uk_tf_forward(ctx, i, uk_input(ctx, i));
}

static void ensure_shape(uk_context *ctx) {
  uk_type shape = uk_need_shape(ctx, 0, "an input", uk_tf_stated_shape(ctx, "shape", 0));
  identity(ctx);
  uk_set_shape(ctx, 0, shape);
}

static void quantize(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0), range = SCALAR;
  uk_size axis = size_attribute(ctx, "axis", -1);
  if (axis != -1) {
    range = uk_need_shape(ctx, 1, "minima", DIMS(dim(x, uk_axis(ctx, x, axis, 0))));
    uk_need_shape(ctx, 2, "maxima", range);
  }
  uk_same_shape(ctx);
  for (uint32_t i = 1; i < ctx->output_count; i++) uk_set_shape(ctx, i, range);
}

const uk_tf_rule uk_tf_elementwise_rules[] = {
    {"Identity CheckNumerics CheckNumericsV2 Copy CopyHost DebugGradientIdentity DebugIdentity DebugIdentityV2 "
     "DeepCopy "
     "GuaranteeConst PreventGradient Print RefIdentity Snapshot StopGradient _EagerConst",
     .function = identity},
    {"Add AddV2", .function = combine, UK_OP_ADD},
    {"Sub", .function = combine, UK_OP_SUB},
    {"Mul", .function = combine, UK_OP_MUL},
    {"Div RealDiv", .function = combine, UK_OP_DIV},
    {"FloorDiv", .function = combine, UK_OP_FLOOR_DIV},
    {"FloorMod", .function = combine, UK_OP_MOD},
    {"TruncateMod", .function = combine, UK_OP_FMOD},
    {"Pow", .function = combine, UK_OP_POW},
    {"Minimum", .function = combine, UK_OP_MIN},
    {"Maximum", .function = combine, UK_OP_MAX},
    {"Less", .function = combine, UK_OP_LESS},
    {"LessEqual", .function = combine, UK_OP_LESS_OR_EQUAL},
    {"Greater", .function = combine, UK_OP_GREATER},
    {"GreaterEqual", .function = combine, UK_OP_GREATER_OR_EQUAL},
    {"LogicalAnd", .function = combine, UK_OP_AND},
    {"LogicalOr", .function = combine, UK_OP_OR},
    {"Equal", .function = compare, false},
    {"NotEqual", .function = compare, true},
    {"Abs", .function = unary, UK_OP_ABS},
    {"Ceil", .function = unary, UK_OP_CEIL},
    {"Floor", .function = unary, UK_OP_FLOOR},
    {"LogicalNot", .function = unary, UK_OP_NOT},
    {"Neg", .function = unary, UK_OP_NEG},
    {"Relu", .function = unary, UK_OP_RELU},
    {"Rint", .function = unary, UK_OP_ROUND},
    {"Sign", .function = unary, UK_OP_SIGN},
    {"Sqrt", .function = unary, UK_OP_SQRT},
    {"Acos Acosh Angle Asin Asinh Atan Atanh BesselI0 BesselI0e BesselI1 BesselI1e BesselJ0 BesselJ1 BesselK0 "
     "BesselK0e "
     "BesselK1 BesselK1e BesselY0 BesselY1 Bucketize ComplexAbs Conj Cos Cosh DataFormatDimMap DataFormatVecPermute "
     "Dawsn "
     "Digamma Elu Erf Erfc Erfinv Exp Expint Expm1 FakeQuantWithMinMaxArgs FresnelCos FresnelSin Imag Inv Invert "
     "IsFinite "
     "IsInf IsNan LeakyRelu Lgamma Log Log1p Ndtri PopulationCount QuantizeAndDequantize Real Reciprocal Relu6 Round "
     "Rsqrt Selu "
     "Sigmoid Sin Sinh Softplus Softsign Spence Square Tan Tanh UniformDequantize UniformQuantize UniformRequantize "
     "_UnaryOpsComposition",
     .function = uk_same_shape},
    {"Atan2 Betainc BitwiseAnd BitwiseOr BitwiseXor Complex DivNoNan Igamma IgammaGradA Igammac LeftShift Mod MulNoNan "
     "NextAfter Polygamma Prelu RandomGammaGrad RightShift SquaredDifference StringJoin TruncateDiv Xdivy Xlog1py "
     "Xlogy Zeta",
     .function = broadcast_all},
    {"ApproximateEqual EluGrad FakeQuantWithMinMaxArgsGradient InvGrad LeakyReluGrad ReciprocalGrad Relu6Grad ReluGrad "
     "RsqrtGrad SeluGrad SigmoidGrad SoftplusGrad SoftsignGrad SqrtGrad TanhGrad",
     .pattern = "X X -> X"},
    {"AccumulateNV2 AddN", .pattern = "X... -> X", add_content},
    {"Bitcast", .function = bit_cast},
    {"Cast _HostCast", .function = uk_cast},
    {"ClipByValue", .function = clip},
    {"EnsureShape", .function = ensure_shape},
    {"IdentityN", .function = identities},
    {"Select", .function = select_rows},
    {"SelectV2", .function = select_broadcasting},
    {"Dequantize QuantizeAndDequantizeV2 QuantizeAndDequantizeV3 QuantizeAndDequantizeV4 QuantizeV2",
     .function = quantize},
    {"FakeQuantWithMinMaxVars", .pattern = "X () () -> X"},
    {"FakeQuantWithMinMaxVarsPerChannel", .pattern = "[N,c] [c] [c] -> [N,c]"},
    {"QuantizeDownAndShrinkRange QuantizedRelu QuantizedRelu6 QuantizedReluX Requantize",
     .pattern = "X ()... -> X [] []"},
    {"QuantizedAdd QuantizedMul", .pattern = "*X *X ()... -> X [] []"},
    {"RequantizationRange", .pattern = "_ () () -> [] []"},
    {0},
};
