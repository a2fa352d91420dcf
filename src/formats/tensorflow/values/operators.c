/* What TensorFlow's operators do to numbers. */
#include "formats/tensorflow/values/values.h"

#define IN UK_INPUT

const uk_operator_numbers uk_tf_operator_numbers[] = {
    {"Const", .operation = UK_OP_CONSTANT},
    {"Fill", .operation = UK_OP_FILL},
    {"Identity StopGradient Snapshot Enter Reshape Squeeze ExpandDims Transpose BroadcastTo Tile",
     .operation = UK_OP_REARRANGE},
    {"Cast", .operation = UK_OP_CAST},
    {"Slice StridedSlice Unpack Gather GatherV2 GatherNd MatrixBandPart Switch", .operation = UK_OP_PICK},
    {"Concat ConcatV2 Pack", .operation = UK_OP_JOIN},
    {"Neg", .operation = UK_OP_NEGATE},
    {"Add AddV2 AddN BiasAdd", .operation = UK_OP_ADD},
    {"Sub", .operation = UK_OP_SUBTRACT},
    {"Mul", .operation = UK_OP_MULTIPLY},
    {"Div RealDiv FloorDiv", .operation = UK_OP_DIVIDE},
    {"Reciprocal Inv", .operation = UK_OP_RECIPROCAL},
    {"Sqrt", .operation = UK_OP_ROOT},
    {"Rsqrt", .operation = UK_OP_INVERSE_ROOT},
    {"Pow", .operation = UK_OP_POWER},
    {"Square SquaredDifference", .operation = UK_OP_SQUARE},
    {"Log", .operation = UK_OP_LOGARITHM},
    {"Mean Sum", .operation = UK_OP_SUM},
    {"EuclideanNorm", .operation = UK_OP_NORM},
    {"Maximum", .operation = UK_OP_MAXIMUM},
    {"ClipByValue", .operation = UK_OP_CLIP},
    {"Minimum Min Relu6 Sigmoid Tanh Erf Atan Sign ArgMax ArgMin TopKV2", .operation = UK_OP_SATURATE},
    {"Softmax LogSoftmax", .operation = UK_OP_SOFTMAX},
    {"Relu Softplus MaxPool Max Multinomial", .operation = UK_OP_MASKABLE},
    {"Exp", .operation = UK_OP_POSITIVE},
    /* A variable's first value, and what a branch, a call or a message gets, are put to uses that are not followed. */
    {"Select SelectV2 Merge PadV2 OneHot ScatterNd TensorScatterUpdate SparseToDense MatrixDiagV3 MatrixSetDiagV3 "
     "MulNoNan DivNoNan Xlogy Xdivy Assign AssignVariableOp PlaceholderWithDefault If StatelessIf While StatelessWhile "
     "PartitionedCall StatefulPartitionedCall Assert Print ParseExample ParseExampleV2 ParseSingleExample DecodeCSV "
     "LookupTableFindV2",
     .operation = UK_OP_CHOOSE},
    {"Equal NotEqual Less LessEqual Greater GreaterEqual LowerBound UpperBound NonMaxSuppressionV3 NonMaxSuppressionV4 "
     "NonMaxSuppressionV5 CombinedNonMaxSuppression Shape Size Rank ZerosLike",
     .operation = UK_OP_COMPARE},
    {"OnesLike", .operation = UK_OP_POSITIVE},
    {"IsNan IsInf IsFinite", .operation = UK_OP_IS_FINITE},

    {"MatMul BatchMatMul BatchMatMulV2 BatchMatMulV3 Einsum Conv2D Conv3D DepthwiseConv2dNative Conv2DBackpropInput",
     .operation = UK_OP_PRODUCT},
    {"_FusedMatMul _FusedConv2D FusedDepthwiseConv2dNative", UK_OP_PRODUCT, .addends = IN(2)},
    {"FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3", UK_OP_NORMALIZE, .addends = IN(2), .variances = IN(4),
     .epsilon = 1e-4F},
    {"UniformQuantize", .scales = IN(1), .divisors = IN(1)},
    {"UniformDequantize", .scales = IN(1)},
    {0},
};
