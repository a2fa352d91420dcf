/* What ONNX's and ONNX Runtime's operators do to numbers. */
#include "formats/onnx/values/values.h"

#define IN UK_INPUT

const uk_operator_numbers uk_onnx_operator_numbers[] = {
    {"Constant", .operation = UK_OP_CONSTANT},
    {"ConstantOfShape", .operation = UK_OP_FILL_WITH_ATTRIBUTE},
    {"Identity Reshape Squeeze Unsqueeze Flatten Transpose Expand Tile", .operation = UK_OP_REARRANGE},
    {"Cast CastLike", .operation = UK_OP_CAST},
    {"Slice Split Gather GatherElements GatherND Trilu", .operation = UK_OP_PICK},
    {"Concat", .operation = UK_OP_JOIN},
    {"Neg", .operation = UK_OP_NEGATE},
    {"Add Sum", .operation = UK_OP_ADD},
    {"Sub", .operation = UK_OP_SUBTRACT},
    {"Mul", .operation = UK_OP_MULTIPLY},
    {"Div", .operation = UK_OP_DIVIDE},
    {"Reciprocal", .operation = UK_OP_RECIPROCAL},
    {"Sqrt", .operation = UK_OP_ROOT},
    {"Pow", .operation = UK_OP_POWER},
    {"Log", .operation = UK_OP_LOGARITHM},
    {"ReduceMean ReduceSum", .operation = UK_OP_SUM},
    {"ReduceL1 ReduceL2 ReduceSumSquare", .operation = UK_OP_NORM},
    {"Max", .operation = UK_OP_MAXIMUM},
    {"Clip", .operation = UK_OP_CLIP},
    {"Min ReduceMin Sigmoid HardSigmoid Tanh Erf Atan Sign ArgMax ArgMin TopK", .operation = UK_OP_SATURATE},
    {"Softmax LogSoftmax", .operation = UK_OP_SOFTMAX},
    {"Relu Softplus MaxPool GlobalMaxPool ReduceMax ReduceLogSumExp Hardmax Multinomial Attention MultiHeadAttention "
     "GroupQueryAttention BiasSoftmax",
     .operation = UK_OP_MASKABLE},
    {"Exp", .operation = UK_OP_POSITIVE},
    {"Where Pad Scatter ScatterElements ScatterND OneHot Compress Resize SequenceInsert SequenceConstruct",
     .operation = UK_OP_CHOOSE},
    {"Equal Less LessOrEqual Greater GreaterOrEqual NonMaxSuppression Shape Size", .operation = UK_OP_COMPARE},
    {"IsNaN IsInf", .operation = UK_OP_IS_FINITE},

    {"MatMul FusedMatMul Einsum MatMulInteger ConvInteger", .operation = UK_OP_PRODUCT},
    {"Gemm FusedGemm Conv FusedConv NhwcConv ConvTranspose", UK_OP_PRODUCT, .addends = IN(2) | IN(3)},
    {"MatMulNBits", UK_OP_PRODUCT, .addends = IN(5)},
    {"BatchNormalization", UK_OP_NORMALIZE, .addends = IN(2), .variances = IN(4), .epsilon = 1e-5F},
    {"LayerNormalization InstanceNormalization GroupNormalization RMSNormalization SimplifiedLayerNormalization "
     "GroupNorm",
     UK_OP_NORMALIZE, .addends = IN(2), .epsilon = 1e-5F},
    {"SkipLayerNormalization SkipSimplifiedLayerNormalization EmbedLayerNormalization", UK_OP_NORMALIZE,
     .epsilon = 1e-12F},

    {"QuantizeLinear", .scales = IN(1), .divisors = IN(1)},
    {"DequantizeLinear", .scales = IN(1)},
    {"QLinearConv QLinearMatMul QLinearAdd QLinearMul", .scales = IN(1) | IN(4) | IN(6), .divisors = IN(6)},
    {"QLinearSigmoid QLinearLeakyRelu QLinearSoftmax QLinearAveragePool QLinearGlobalAveragePool",
     .scales = IN(1) | IN(3), .divisors = IN(3)},
    {"QLinearConcat", .scales = IN(0), .divisors = IN(0)},
    {"QGemm", .scales = IN(1) | IN(4) | IN(7), .divisors = IN(7)},
    {"DynamicQuantizeMatMul", .scales = IN(2)},
    {"MatMulIntegerToFloat", .scales = IN(2) | IN(3)},
    {0},
};
