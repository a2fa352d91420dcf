/* The steps between versions of an operator that keep what a node computes, and on what conditions. A step that is not
 * here blocks a change of opset. tests/interop/test_opset_steps.py holds the table against ONNX Runtime. */
#include "formats/onnx/opsets/steps/conditions.h"

#define REDUCTIONS                                                                                                     \
  "ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSumSquare"
/* The operators that get a new version with each new element type. */
#define OF_ANY_TYPE                                                                                                    \
  "Constant ConstantOfShape DequantizeLinear Flatten Identity If Loop Pad QuantizeLinear Reshape Scan Shape Size "     \
  "Squeeze Transpose Unsqueeze"

/* With no condition, the newer version only adds types, optional inputs, or attributes whose defaults keep the old
 * meaning, or it moves attributes into inputs. The first row that names a step counts. */
static const struct {
  uint8_t since;
  const char *operators;
  uk_step_condition *check;
} steps[] = {
    {3, "TreeEnsembleClassifier TreeEnsembleRegressor", NULL},
    {4, "LabelEncoder", uk_if_plain_keys},
    {7, "AveragePool", NULL},
    {7, "Add And Div Equal Gemm Greater Less Mul Or Pow Sub Xor", uk_if_old_broadcasting},
    {7, "BatchNormalization Dropout", uk_if_in_test_mode},
    {8, "MaxPool", NULL},
    {8, "Max Mean Min Sum", uk_if_only_raising},
    {9, "BatchNormalization Cast Constant Flatten Gemm Greater Less MatMul PRelu Upsample", NULL},
    {10, "TopK", NULL},
    {10, "AveragePool MaxPool", uk_if_pooling},
    {10, "Dropout", uk_if_one_output},
    {10, "Slice", uk_if_no_steps},
    {11, "AveragePool Constant Conv DepthToSpace Equal Loop LpPool MaxPool MaxUnpool NonMaxSuppression Pad", NULL},
    {11,
     "ArgMax ArgMin Compress Concat Flatten Gather Hardmax LogSoftmax ReduceSum Scan Slice Softmax Split Squeeze "
     "TopK Unsqueeze " REDUCTIONS,
     uk_if_no_negative_axes},
    {11, "Clip", uk_if_clip_bounds},
    {11, "ConvTranspose", uk_if_explicit_pads},
    {11, "Gemm", uk_if_gemm_bias},
    {11, "If", uk_if_same_branches},
    {11, "OneHot", uk_if_no_negative_indices},
    {11, "Resize", uk_if_resize_coordinates},
    {12, "ArgMax ArgMin Constant GatherND Max MaxPool Min Pow ReduceMax ReduceMin", NULL},
    {12, "Clip", uk_if_clip_bounds},
    {12, "Dropout", uk_if_in_inference},
    {13,
     "Abs Add ArgMax ArgMin Cast Ceil Clip Concat Constant DepthToSpace Div Dropout Equal Erf Exp Expand Flatten "
     "Floor Gather GatherElements GatherND Gemm Greater Identity If IsNaN LRN Less Log Loop MatMul Max Mean "
     "MeanVarianceNormalization Min Mod Mul Neg NegativeLogLikelihoodLoss NonZero Pad Pow Reciprocal Relu Reshape "
     "ScatterElements ScatterND Shape Sigmoid Sign Size Slice SoftmaxCrossEntropyLoss SpaceToDepth Split Sqrt "
     "Squeeze Sub Sum Tanh Tile Transpose Unsqueeze " REDUCTIONS,
     NULL},
    {13, "DequantizeLinear QuantizeLinear", uk_if_per_tensor},
    {13, "Hardmax LogSoftmax Softmax", uk_if_last_axis},
    {13, "ReduceSum", uk_if_reduction},
    {13, "Resize", uk_if_resize_inputs},
    {14, "Add CumSum Div GRU Identity LSTM Mul RNN Relu Sub", NULL},
    {14, "BatchNormalization", uk_if_one_output},
    {14, "Reshape", uk_if_no_zero_sizes},
    {15, "BatchNormalization Pow Shape", NULL},
    {16, "GreaterOrEqual Identity If LeakyRelu LessOrEqual Loop PRelu Scan ScatterElements ScatterND Where", NULL},
    {16, "RoiAlign", uk_if_roi_align},
    {17, "LayerNormalization", NULL},
    {18, "OptionalGetElement OptionalHasElement Pad Resize", NULL},
    {18, "LpPool", uk_if_pooling},
    {18, REDUCTIONS, uk_if_reduction},
    {18, "ScatterElements ScatterND", uk_if_known_modes},
    {18, "Split", uk_if_equal_parts},
    {19, "Constant DequantizeLinear Equal Identity If Loop Reshape Scan Shape Size", NULL},
    {19, "Cast CastLike QuantizeLinear", uk_if_float8_options},
    {19, "AveragePool", uk_if_pooling},
    {19, "Pad Resize", uk_if_known_modes},
    {20, "ConstantOfShape IsInf IsNaN ReduceMax ReduceMin", NULL},
    {20, "DFT", uk_if_fourier_axis},
    {20, "GridSample", uk_if_grid_sample},
    {21, "QuantizeLinear", uk_if_quantized_type},
    {21, "Cast CastLike QLinearMatMul " OF_ANY_TYPE, NULL},
    {22,
     "Acos Acosh Asin Asinh Atan Atanh Bernoulli Conv ConvTranspose Cos Cosh DeformConv Det Dropout Elu EyeLike GRU "
     "GlobalAveragePool GlobalLpPool GlobalMaxPool GridSample HardSigmoid HardSwish InstanceNormalization LSTM "
     "LpNormalization MaxRoiPool MaxUnpool Mish Multinomial NegativeLogLikelihoodLoss RNN RandomNormal "
     "RandomNormalLike RandomUniform RandomUniformLike RoiAlign Round Selu Sin Sinh Softplus Softsign Tan "
     "ThresholdedRelu",
     NULL},
    {22, "AveragePool LpPool MaxPool", uk_if_pooling},
    {23, "Cast CastLike " OF_ANY_TYPE, NULL},
    {24, "SplitToSequence TopK " OF_ANY_TYPE, NULL},
    {24, "Attention", uk_if_whole_mask},
    {24, "Cast CastLike", uk_if_saturation},
    {25, "Cast CastLike " OF_ANY_TYPE, NULL},
    {27, "Range", NULL},
};

const char *uk_onnx_take_step(const uk_onnx_step *step) {
  const uk_onnx_schema *newer = step->newer->schema;
  for (size_t i = 0; i < UK_COUNT(steps); i++)
    if (steps[i].since == newer->since && uk_bytes_among(uk_bytes_of(newer->name), steps[i].operators))
      return steps[i].check ? steps[i].check(step) : NULL;
  return uk_step_differs(step, "may compute something else");
}
