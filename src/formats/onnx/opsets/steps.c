/* The steps between versions of an operator that keep what a node computes, and on what conditions. A step that is not
 * here blocks a change of opset. tests/interop/test_opset_steps.py holds the table against ONNX Runtime. */
#include "formats/onnx/opsets/versions.h"

#define NAME(text) uk_bytes_of(text)

typedef const char *condition(const uk_onnx_step *step);

static const char *differs(const uk_onnx_step *step, const char *how) {
  step->draft->differs = true;
  return uk_format(step->draft->survey->scratch, "%s from opset %u", how, step->newer->schema->since);
}

static const char *needs_newer(const uk_onnx_step *step, const char *what) {
  return uk_format(step->draft->survey->scratch, "needs opset %u for %s", step->newer->schema->since, what);
}

static const uk_attribute *given(const uk_onnx_step *step, const char *name) {
  return uk_draft_attribute(step->draft, NAME(name));
}

/* UK_SIZE_UNKNOWN if a function's caller sets it, or it is of another kind. */
static int64_t integer(const uk_onnx_step *step, const char *name, uint32_t index, int64_t fallback) {
  const uk_attribute *value = given(step, name);
  if (!value) return fallback;
  return value->kind == UK_ATTRIBUTE_INT && value->integers && index < value->count ? value->integers[index]
                                                                                    : UK_SIZE_UNKNOWN;
}

/* Whether a string attribute is given as one of the words, or may be. */
static bool may_be(const uk_onnx_step *step, const char *name, const char *words) {
  const uk_attribute *value = given(step, name);
  return value && (value->kind != UK_ATTRIBUTE_STRING || !value->strings || uk_bytes_among(value->strings[0], words));
}

static bool is_text(const uk_onnx_step *step, const char *name, const char *words) {
  return may_be(step, name, words) && given(step, name)->kind == UK_ATTRIBUTE_STRING && given(step, name)->strings;
}

static void set_integer(const uk_onnx_step *step, const char *name, int64_t number) {
  int64_t *value = UK_NEW(step->draft->survey->scratch, int64_t, 1);
  *value = number;
  uk_draft_set(step->draft, NAME(name), (uk_attribute){.kind = UK_ATTRIBUTE_INT, .count = 1, .integers = value});
  uk_draft_note(step->draft, "set", NAME(name), uk_format(step->draft->survey->scratch, " to %lld", (long long)number));
}

static void set_text(const uk_onnx_step *step, const char *name, const char *text) {
  uk_bytes *value = UK_NEW(step->draft->survey->scratch, uk_bytes, 1);
  *value = NAME(text);
  uk_draft_set(step->draft, NAME(name), (uk_attribute){.kind = UK_ATTRIBUTE_STRING, .count = 1, .strings = value});
  uk_draft_note(step->draft, "set", NAME(name), uk_format(step->draft->survey->scratch, " to %s", text));
}

static const char *drop(const uk_onnx_step *step, const char *name) {
  if (given(step, name)) uk_draft_note(step->draft, "dropped", NAME(name), ", which is not needed");
  uk_draft_drop(step->draft, NAME(name));
  return NULL;
}

/* Whether an input is a constant whose integers, of which it has some, all lie in a range. */
static bool holds_only(const uk_onnx_step *step, uint32_t input, int64_t least, int64_t most) {
  uk_onnx_literal literal;
  if (!uk_draft_literal(step->draft, input, &literal) || !literal.content.integers) return false;
  for (uint32_t i = 0; i < literal.content.count; i++)
    if (literal.content.integers[i] < least || literal.content.integers[i] > most) return false;
  return literal.content.count > 0;
}

static uint32_t output_count(const uk_onnx_step *step) {
  return step->draft->survey->model->nodes.at[step->draft->node].output_count;
}

static const char *only_raising(const uk_onnx_step *step) {
  return step->is_raising ? NULL : needs_newer(step, "shapes that differ");
}

/* Without an axis, the old broadcasting aligned the last dimensions, as the new one does. */
static const char *old_broadcasting(const uk_onnx_step *step) {
  return step->is_raising && !given(step, "axis") ? drop(step, "broadcast") : differs(step, "broadcasts otherwise");
}

static const char *in_test_mode(const uk_onnx_step *step) {
  bool is_test = step->is_raising && integer(step, "is_test", 0, 0) == 1 && output_count(step) == 1;
  return is_test ? drop(step, "is_test") : differs(step, "tells training from inference otherwise");
}

static const char *one_output(const uk_onnx_step *step) {
  return output_count(step) == 1 ? NULL : differs(step, "has other optional outputs");
}

static const char *no_steps(const uk_onnx_step *step) {
  enum { STEPS = 4 };
  if (step->is_raising || !uk_draft_has_input(step->draft, STEPS)) return NULL;
  if (!holds_only(step, STEPS, 1, 1)) return needs_newer(step, "its steps");
  uk_draft_set_input(step->draft, STEPS, (uk_onnx_input){.use = UK_NONE});
  uk_draft_note(step->draft, "dropped", NAME("steps"), ", which were all 1");
  return NULL;
}

static const char *no_negative_axes(const uk_onnx_step *step) {
  uint32_t input = uk_onnx_parameter_named(&step->newer->inputs, NAME("axes"));
  bool may_be_negative = uk_draft_has_input(step->draft, input) && !holds_only(step, input, 0, INT64_MAX);
  for (uint32_t i = 0; i < step->draft->attributes.count; i++) {
    const uk_onnx_setting *it = &step->draft->attributes.at[i];
    if (!uk_bytes_among(it->name, "axis axes scan_input_axes scan_output_axes")) continue;
    may_be_negative |= it->value.kind != UK_ATTRIBUTE_INT || !it->value.integers;
    for (uint32_t a = 0; !may_be_negative && a < it->value.count; a++) may_be_negative = it->value.integers[a] < 0;
  }
  return may_be_negative && !step->is_raising ? needs_newer(step, "an axis that counts from the end") : NULL;
}

static const char *explicit_pads(const uk_onnx_step *step) {
  bool is_derived = may_be(step, "auto_pad", "SAME_UPPER SAME_LOWER") || given(step, "output_shape");
  return is_derived ? differs(step, "derives its pads otherwise") : NULL;
}

/* A bound that is left out was the largest float32, and is now the largest of the data's type. */
static const char *clip_bounds(const uk_onnx_step *step) {
  bool has_both = step->is_raising ? given(step, "min") && given(step, "max")
                                   : uk_draft_has_input(step->draft, 1) && uk_draft_has_input(step->draft, 2);
  if (has_both || !uk_draft_has_input(step->draft, 0)) return NULL;
  uk_element element = uk_onnx_element_of(step->draft->survey, step->draft->inputs.at[0].use);
  return element == UK_FLOAT32 || element == UK_FLOAT16 ? NULL : differs(step, "has other default bounds");
}

/* It used to take all dimensions from its axis on as one. The two agree on the last axis. */
static const char *last_axis(const uk_onnx_step *step) {
  uk_type x = uk_draft_input_type(step->draft, 0);
  int64_t last = x.has_rank ? (int64_t)x.rank - 1 : -1, axis = integer(step, "axis", 0, step->is_raising ? 1 : -1);
  if (axis != -1 && axis != last) return differs(step, "works on one axis, and no longer on all that follow it,");
  if (given(step, "axis") || last == 1) return NULL;
  step->draft->differs = true;
  set_integer(step, "axis", last);
  return NULL;
}

static const char *per_tensor(const uk_onnx_step *step) {
  uk_type scale = uk_draft_input_type(step->draft, 1);
  if (step->is_raising) return NULL;
  return scale.has_rank && scale.rank == 0 ? drop(step, "axis") : needs_newer(step, "a scale that may be no scalar");
}

static const char *known_modes(const uk_onnx_step *step) {
  static const struct {
    uint8_t since;
    bool is_raising;
    const char *attribute, *words;
  } lacking[] = {{13, true, "coordinate_transformation_mode", "tf_half_pixel_for_nn"},
                 {18, false, "reduction", "max min"},
                 {19, false, "mode", "wrap"},
                 {19, false, "coordinate_transformation_mode", "half_pixel_symmetric"}};
  for (size_t i = 0; i < UK_COUNT(lacking); i++)
    if (lacking[i].since == step->newer->schema->since && lacking[i].is_raising == step->is_raising &&
        may_be(step, lacking[i].attribute, lacking[i].words))
      return uk_format(step->draft->survey->scratch, "has a %s that does not exist there", lacking[i].attribute);
  return NULL;
}

static const char *reduction(const uk_onnx_step *step) {
  return !step->is_raising && holds_only(step, 1, INT64_MIN, INT64_MAX) ? drop(step, "noop_with_empty_axes") : NULL;
}

static const char *no_zero_sizes(const uk_onnx_step *step) {
  uk_onnx_literal shape;
  if (step->is_raising || !uk_draft_literal(step->draft, 1, &shape) || !shape.content.integers) return NULL;
  for (uint32_t i = 0; i < shape.content.count; i++)
    if (shape.content.integers[i] == 0) return NULL;
  return drop(step, "allowzero");
}

static const char *roi_align(const uk_onnx_step *step) {
  const char *mode = "coordinate_transformation_mode";
  if (!step->is_raising)
    return is_text(step, mode, "output_half_pixel") ? drop(step, mode) : differs(step, "shifts by half a pixel");
  step->draft->differs = true;
  set_text(step, mode, "output_half_pixel");
  return NULL;
}

static const char *equal_parts(const uk_onnx_step *step) {
  if (uk_draft_has_input(step->draft, 1)) return NULL;
  int64_t parts = output_count(step), axis = integer(step, "axis", 0, 0);
  if (step->is_raising) {
    set_integer(step, "num_outputs", parts);
    return NULL;
  }
  uk_type x = uk_draft_input_type(step->draft, 0);
  bool has_axis = x.has_rank && axis >= -(int64_t)x.rank && axis < x.rank;
  uk_size size = has_axis ? x.dims[axis < 0 ? axis + x.rank : axis] : UK_SIZE_UNKNOWN;
  bool is_even = parts > 0 && integer(step, "num_outputs", 0, 0) == parts && uk_size_is_number(size) &&
                 size % parts == 0 && step->draft->survey->state->diagnosis->settings.input_count == 0;
  return is_even ? drop(step, "num_outputs") : needs_newer(step, "parts that may be unequal");
}

/* With ceil_mode, versions and runtimes differ on a window that starts in the padding, and on how one that hangs over
 * the edge is averaged. No window starts there if the stride and the end pad together are within the kernel. */
static const char *pooling(const uk_onnx_step *step) {
  const uk_attribute *kernel = given(step, "kernel_shape");
  bool rounds_up = integer(step, "ceil_mode", 0, 0) != 0, is_dilated = false;
  bool is_open = !kernel || !kernel->count || kernel->count > UK_MAX_CONTENT ||
                 integer(step, "count_include_pad", 0, 0) != 0 ||
                 may_be(step, "auto_pad", "SAME_UPPER SAME_LOWER VALID");
  for (uint32_t i = 0; kernel && i < UK_MIN(kernel->count, UK_MAX_CONTENT); i++) {
    int64_t size = integer(step, "kernel_shape", i, 0), stride = integer(step, "strides", i, 1),
            pad = integer(step, "pads", kernel->count + i, 0);
    is_open |= size < 1 || stride < 1 || pad < 0 || pad > size - stride;
    is_dilated |= integer(step, "dilations", i, 1) != 1;
  }
  if (rounds_up && is_open) return differs(step, "may treat the last window of ceil_mode otherwise");
  bool is_needless = kernel && kernel->count && !is_dilated && !uk_onnx_attribute_named(step->older, NAME("dilations"));
  return is_needless && !step->is_raising ? drop(step, "dilations") : NULL;
}

static const char *fourier_axis(const uk_onnx_step *step) {
  if (step->is_raising ? given(step, "axis") != NULL : uk_draft_has_input(step->draft, 2)) return NULL;
  uk_type x = uk_draft_input_type(step->draft, 0);
  if (x.has_rank && x.rank == 3) return NULL; /* its old default of 1 is its new one of -2 */
  step->draft->differs = true;
  set_integer(step, "axis", step->is_raising ? 1 : -2);
  return NULL;
}

static const char *grid_sample(const uk_onnx_step *step) {
  static const char *const modes[][2] = {{"bilinear", "linear"}, {"bicubic", "cubic"}};
  uk_type x = uk_draft_input_type(step->draft, 0);
  if (!step->is_raising && !(x.has_rank && x.rank == 4)) return needs_newer(step, "an input that may be no image");
  if (given(step, "mode") && !given(step, "mode")->strings) return differs(step, "names its modes otherwise");
  for (size_t i = 0; i < UK_COUNT(modes); i++)
    if (is_text(step, "mode", modes[i][!step->is_raising])) set_text(step, "mode", modes[i][step->is_raising]);
  return NULL;
}

static const char *saturation(const uk_onnx_step *step) {
  int64_t to = integer(step, "to", 0, uk_draft_input_type(step->draft, 1).element);
  bool may_saturate = to <= 0 || to == UK_FLOAT8_E4M3FNUZ || to == UK_FLOAT8_E5M2FNUZ;
  return may_saturate ? differs(step, "may turn an infinity into another float8") : NULL;
}

#define REDUCTIONS                                                                                                     \
  "ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSumSquare"
/* The operators that get a new version with each new element type. */
#define OF_ANY_TYPE                                                                                                    \
  "Constant ConstantOfShape DequantizeLinear Flatten Identity If Loop Pad QuantizeLinear Reshape Scan Shape Size "     \
  "Squeeze Transpose Unsqueeze"

/* With no condition, the newer version only adds types, optional inputs, or attributes whose defaults keep the old
 * meaning, or it moves attributes into inputs. */
static const struct {
  uint8_t since;
  const char *operators;
  condition *check;
} steps[] = {
    {3, "TreeEnsembleClassifier TreeEnsembleRegressor", NULL},
    {4, "LabelEncoder", NULL},
    {7, "AveragePool", NULL},
    {7, "Add And Div Equal Gemm Greater Less Mul Or Pow Sub Xor", old_broadcasting},
    {7, "BatchNormalization Dropout", in_test_mode},
    {8, "MaxPool", NULL},
    {8, "Max Mean Min Sum", only_raising},
    {9, "BatchNormalization Cast Constant Flatten Gemm Greater Less MatMul PRelu Upsample", NULL},
    {10, "TopK", NULL},
    {10, "AveragePool MaxPool", pooling},
    {10, "Dropout", one_output},
    {10, "Slice", no_steps},
    {11, "AveragePool Constant Conv DepthToSpace Equal Gemm Loop LpPool MaxPool MaxUnpool NonMaxSuppression Pad", NULL},
    {11,
     "ArgMax ArgMin Compress Concat Flatten Gather Hardmax LogSoftmax ReduceSum Scan Slice Softmax Split Squeeze "
     "TopK Unsqueeze " REDUCTIONS,
     no_negative_axes},
    {11, "Clip", clip_bounds},
    {11, "ConvTranspose", explicit_pads},
    {11, "If", only_raising},
    {12, "ArgMax ArgMin Clip Constant GatherND Max MaxPool Min Pow ReduceMax ReduceMin", NULL},
    {12, "Dropout", one_output},
    {13,
     "Abs Add ArgMax ArgMin Cast Ceil Clip Concat Constant DepthToSpace Div Dropout Equal Erf Exp Expand Flatten "
     "Floor Gather GatherElements GatherND Gemm Greater Identity If IsNaN LRN Less Log Loop MatMul Max Mean "
     "MeanVarianceNormalization Min Mod Mul Neg NegativeLogLikelihoodLoss NonZero Pad Pow Reciprocal Relu Reshape "
     "ScatterElements ScatterND Shape Sigmoid Sign Size Slice SoftmaxCrossEntropyLoss SpaceToDepth Split Sqrt "
     "Squeeze Sub Sum Tanh Tile Transpose Unsqueeze " REDUCTIONS,
     NULL},
    {13, "DequantizeLinear QuantizeLinear", per_tensor},
    {13, "Hardmax LogSoftmax Softmax", last_axis},
    {13, "ReduceSum", reduction},
    {13, "Resize", known_modes},
    {14, "Add CumSum Div GRU Identity LSTM Mul RNN Relu Sub", NULL},
    {14, "BatchNormalization", one_output},
    {14, "Reshape", no_zero_sizes},
    {15, "BatchNormalization Pow Shape", NULL},
    {16, "GreaterOrEqual Identity If LeakyRelu LessOrEqual Loop PRelu Scan ScatterElements ScatterND Where", NULL},
    {16, "RoiAlign", roi_align},
    {17, "LayerNormalization", NULL},
    {18, "OptionalGetElement OptionalHasElement Pad Resize", NULL},
    {18, "LpPool", pooling},
    {18, REDUCTIONS, reduction},
    {18, "ScatterElements ScatterND", known_modes},
    {18, "Split", equal_parts},
    {19, "Cast CastLike Constant DequantizeLinear Equal Identity If Loop QuantizeLinear Reshape Scan Shape Size", NULL},
    {19, "AveragePool", pooling},
    {19, "Pad Resize", known_modes},
    {20, "ConstantOfShape IsInf IsNaN ReduceMax ReduceMin", NULL},
    {20, "DFT", fourier_axis},
    {20, "GridSample", grid_sample},
    {21, "Cast CastLike QLinearMatMul " OF_ANY_TYPE, NULL},
    {22,
     "Acos Acosh Asin Asinh Atan Atanh Bernoulli Conv ConvTranspose Cos Cosh DeformConv Det Dropout Elu EyeLike GRU "
     "GlobalAveragePool GlobalLpPool GlobalMaxPool GridSample HardSigmoid HardSwish InstanceNormalization LSTM "
     "LpNormalization MaxRoiPool MaxUnpool Mish Multinomial NegativeLogLikelihoodLoss RNN RandomNormal "
     "RandomNormalLike RandomUniform RandomUniformLike RoiAlign Round Selu Sin Sinh Softplus Softsign Tan "
     "ThresholdedRelu",
     NULL},
    {22, "AveragePool LpPool MaxPool", pooling},
    {23, "Cast CastLike " OF_ANY_TYPE, NULL},
    {24, "SplitToSequence TopK " OF_ANY_TYPE, NULL},
    {24, "Cast CastLike", saturation},
    {25, "Cast CastLike " OF_ANY_TYPE, NULL},
    {27, "Range", NULL},
};

const char *uk_onnx_take_step(const uk_onnx_step *step) {
  const uk_onnx_schema *newer = step->newer->schema;
  for (size_t i = 0; i < UK_COUNT(steps); i++)
    if (steps[i].since == newer->since && uk_bytes_among(NAME(newer->name), steps[i].operators))
      return steps[i].check ? steps[i].check(step) : NULL;
  return differs(step, "may compute something else");
}
