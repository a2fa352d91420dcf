/* tests/interop/test_extract.py holds these lists against ONNX's schemas and TensorFlow's registry. */
#include "extract/operators.h"

static const char onnx_operators[] =
    "Abs Acos Acosh Adagrad Adam Add AffineGrid And ArgMax ArgMin ArrayFeatureExtractor Asin Asinh Atan Atanh "
    "Attention AveragePool BatchNormalization Bernoulli Binarizer BitCast BitShift BitwiseAnd BitwiseNot BitwiseOr "
    "BitwiseXor BlackmanWindow Cast CastLike CastMap CategoryMapper Ceil Celu CenterCropPad Clip Col2Im Compress "
    "Concat ConcatFromSequence Constant ConstantOfShape Conv ConvInteger ConvTranspose Cos Cosh CumProd CumSum DFT "
    "DeformConv DepthToSpace DequantizeLinear Det DictVectorizer Div Dropout DynamicQuantizeLinear Einsum Elu Equal "
    "Erf Exp Expand EyeLike FeatureVectorizer Flatten Floor GRU Gather GatherElements GatherND Gelu Gemm "
    "GlobalAveragePool GlobalLpPool GlobalMaxPool Gradient Greater GreaterOrEqual GridSample GroupNormalization "
    "HammingWindow HannWindow HardSigmoid HardSwish Hardmax Identity If ImageDecoder Imputer InstanceNormalization "
    "IsInf IsNaN LRN LSTM LabelEncoder LayerNormalization LeakyRelu Less LessOrEqual LinearClassifier LinearRegressor "
    "Log LogSoftmax Loop LpNormalization LpPool MatMul MatMulInteger Max MaxPool MaxRoiPool MaxUnpool Mean "
    "MeanVarianceNormalization MelWeightMatrix Min Mish Mod Momentum Mul Multinomial Neg NegativeLogLikelihoodLoss "
    "NonMaxSuppression NonZero Normalizer Not OneHot OneHotEncoder Optional OptionalGetElement OptionalHasElement Or "
    "PRelu Pad Pow QLinearConv QLinearMatMul QuantizeLinear RMSNormalization RNN RandomNormal RandomNormalLike "
    "RandomUniform RandomUniformLike Range Reciprocal ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax "
    "ReduceMean ReduceMin ReduceProd ReduceSum ReduceSumSquare RegexFullMatch Relu Reshape Resize ReverseSequence "
    "RoiAlign RotaryEmbedding Round STFT SVMClassifier SVMRegressor Scaler Scan Scatter ScatterElements ScatterND "
    "Selu SequenceAt SequenceConstruct SequenceEmpty SequenceErase SequenceInsert SequenceLength SequenceMap Shape "
    "Shrink Sigmoid Sign Sin Sinh Size Slice Softmax SoftmaxCrossEntropyLoss Softplus Softsign SpaceToDepth Split "
    "SplitToSequence Sqrt Squeeze StringConcat StringNormalizer StringSplit Sub Sum Swish Tan Tanh TensorScatter "
    "TfIdfVectorizer ThresholdedRelu Tile TopK Transpose TreeEnsemble TreeEnsembleClassifier TreeEnsembleRegressor "
    "Trilu Unique Unsqueeze Upsample Where Xor ZipMap";

/* By what gives the type of their outputs. */
static const struct {
  const char *type;
  bool first_only;
  const char *operators;
} tensorflow_operators[] = {
    {"T", false,
     "Abs Acos Acosh Add AddN AddV2 ApplyAdam ApplyGradientDescent ApplyMomentum Asin Asinh Assign AssignAdd "
     "AssignSub Atan Atan2 Atanh AvgPool AvgPool3D AvgPoolGrad BatchMatMul BatchMatMulV2 BatchToSpaceND BiasAdd "
     "BiasAddGrad BroadcastArgs BroadcastGradientArgs BroadcastTo Ceil CheckNumerics ClipByValue Concat ConcatV2 "
     "Conv2D Conv2DBackpropFilter Conv2DBackpropInput Conv3D Cos Cosh Cumprod Cumsum DepthToSpace "
     "DepthwiseConv2dNative Digamma Div DivNoNan DynamicPartition DynamicStitch Einsum Elu Enter Erf Erfc Exit Exp "
     "ExpandDims Expm1 Fill Floor FloorDiv FloorMod FusedBatchNorm FusedBatchNormGrad Identity IdentityN Inv L2Loss "
     "LRN LeakyRelu Lgamma Log Log1p LogSoftmax MatMul Max MaxPool MaxPool3D MaxPoolGrad Maximum Mean Min Minimum "
     "MirrorPad Mod Mul Neg NextIteration OneHot OnesLike Pack Pad PadV2 Pow PreventGradient Prod RealDiv Reciprocal "
     "RefEnter RefExit RefNextIteration RefSwitch Relu Relu6 ReluGrad Reshape ResizeNearestNeighbor ReverseSequence "
     "ReverseV2 Rint Round Rsqrt ScatterNd Select SelectV2 Selu Sigmoid SigmoidGrad Sign Sin Sinh Slice Snapshot "
     "Softmax SoftmaxCrossEntropyWithLogits Softplus Softsign SpaceToBatchND SpaceToDepth "
     "SparseSoftmaxCrossEntropyWithLogits Split SplitV Sqrt Square SquaredDifference Squeeze StackPushV2 "
     "StatelessWhile StopGradient StridedSlice StridedSliceGrad Sub Sum Switch Tan Tanh TanhGrad Tile Transpose "
     "Unpack UnsortedSegmentSum While ZerosLike _XlaMerge"},
    {"T", true, "FusedBatchNormGradV3 FusedBatchNormV2 FusedBatchNormV3 Merge RefMerge TopKV2 Unique"},
    {"dtype", false,
     "Const Placeholder PlaceholderWithDefault RandomStandardNormal RandomUniform ReadVariableOp ResourceGather "
     "TensorArrayGatherV3 TensorArrayReadV3 TruncatedNormal Variable VariableV2"},
    {"DstT", false, "Cast"},
    {"Tidx", false, "Range"},
    {"Tout", false, "Case If LookupTableFindV2 PartitionedCall StatefulPartitionedCall StatelessCase StatelessIf"},
    {"Tparams", false, "Gather GatherNd GatherV2"},
    {"element_dtype", false, "TensorListGetItem TensorListStack"},
    {"out_type", false, "Shape ShapeN Size"},
    {"output_type", false, "ArgMax ArgMin"},
    {"bool", false,
     "All Any Equal Greater GreaterEqual IsFinite IsInf IsNan Less LessEqual LogicalAnd LogicalNot LogicalOr LoopCond "
     "NotEqual VarIsInitializedOp"},
    {"float32", false,
     "CropAndResize FakeQuantWithMinMaxArgs FakeQuantWithMinMaxVars ResizeBilinear TensorArrayScatterV3 "
     "TensorArrayWriteV3"},
    {"int32", true, "NonMaxSuppressionV3 NonMaxSuppressionV4 NonMaxSuppressionV5 Rank TensorArraySizeV3"},
    {"int64", false, "Where"},
    {"resource", true, "HashTableV2 StackV2 TensorArrayV3 VarHandleOp"},
    {"variant", false, "TensorListFromTensor TensorListReserve TensorListSetItem"},
    {"", false,
     "Assert AssignAddVariableOp AssignSubVariableOp AssignVariableOp Bitcast ConcatOffset ControlTrigger "
     "MergeV2Checkpoints NoOp ResourceApplyAdam RestoreV2 SaveV2 StackPopV2"},
};

static const char labels[] =
    "DstT Index N SrcT T TI Taxis Tblock_shape Tcond Tcrops Tdim Tidx Tin Tindices Tmultiples Tout Tpaddings Tparams "
    "Tperm Tshape U activations body branches cond dtype dtypes element_dtype else_branch f func handle index_type "
    "int list(type) out_type output output_type outputs product shape_type sum then_branch type value values y z";

static size_t group_of(uk_bytes op) {
  size_t group = 0;
  while (group < UK_COUNT(tensorflow_operators) && !uk_bytes_among(op, tensorflow_operators[group].operators)) group++;
  return group;
}

bool uk_onnx_is_standard_domain(uk_bytes domain) {
  return domain.length == 0 || uk_bytes_among(domain, "ai.onnx ai.onnx.ml ai.onnx.training ai.onnx.preview.training");
}

bool uk_is_standard_operator(uk_bytes op, bool in_onnx) {
  return in_onnx ? uk_bytes_among(op, onnx_operators) : group_of(op) < UK_COUNT(tensorflow_operators);
}

bool uk_is_standard_label(uk_bytes name) { return uk_bytes_among(name, labels); }

const char *uk_tf_output_type(uk_bytes op, uint32_t index) {
  size_t group = group_of(op);
  bool is_known = group < UK_COUNT(tensorflow_operators) && (index == 0 || !tensorflow_operators[group].first_only);
  return is_known ? tensorflow_operators[group].type : "";
}
