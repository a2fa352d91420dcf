/* What the rules know of ONNX's standard operators. */
#include "formats/onnx/rules/rules.h"

/* Left out: the random operators (Bernoulli, Dropout, Multinomial, Random*), those that hold subgraphs, and any that
 * is newer than this list. */
static const char deterministic[] =
    "Constant Cast Identity Reshape Transpose Shape Unsqueeze Squeeze Abs Acos Acosh Add AffineGrid And ArgMax ArgMin "
    "Asin Asinh Atan Atanh Attention AveragePool BatchNormalization BitShift BitwiseAnd BitwiseNot BitwiseOr "
    "BitwiseXor "
    "BlackmanWindow CastLike Ceil Celu CenterCropPad Clip Col2Im Compress Concat ConcatFromSequence ConstantOfShape "
    "Conv ConvInteger ConvTranspose Cos Cosh CumSum DFT DeformConv DepthToSpace DequantizeLinear Det Div "
    "DynamicQuantizeLinear Einsum Elu Equal Erf Exp Expand EyeLike Flatten Floor GRU Gather GatherElements GatherND "
    "Gelu Gemm GlobalAveragePool GlobalLpPool GlobalMaxPool Greater GreaterOrEqual GridSample GroupNormalization "
    "HammingWindow HannWindow HardSigmoid HardSwish Hardmax InstanceNormalization IsInf IsNaN LRN LSTM "
    "LayerNormalization LeakyRelu Less LessOrEqual Log LogSoftmax LpNormalization LpPool MatMul MatMulInteger Max "
    "MaxPool MaxRoiPool MaxUnpool Mean MeanVarianceNormalization MelWeightMatrix Min Mish Mod Mul Neg "
    "NegativeLogLikelihoodLoss NonMaxSuppression NonZero Not OneHot Optional OptionalGetElement OptionalHasElement Or "
    "PRelu Pad Pow QLinearConv QLinearMatMul QuantizeLinear RMSNormalization RNN Range Reciprocal ReduceL1 ReduceL2 "
    "ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum ReduceSumSquare Relu Resize "
    "ReverseSequence RoiAlign RotaryEmbedding Round STFT Scatter ScatterElements ScatterND Selu SequenceAt "
    "SequenceConstruct SequenceEmpty SequenceErase SequenceInsert SequenceLength Shrink Sigmoid Sign Sin Sinh Size "
    "Slice Softmax SoftmaxCrossEntropyLoss Softplus Softsign SpaceToDepth Split SplitToSequence Sqrt Sub Sum Swish Tan "
    "Tanh ThresholdedRelu Tile TopK Trilu Unique Upsample Where Xor";

bool uk_onnx_is_deterministic(uk_model *model, uint32_t node) {
  const uk_node *it = &model->nodes.at[node];
  return !it->domain && !it->owns_graphs && uk_callee(model, node) == UK_NONE &&
         uk_bytes_among(uk_name_bytes(model, it->op), deterministic);
}
