/* Limits on convolutions, pools, recurrent layers, signals and the other everyday operators. */
#include "formats/onnx/operators/checks.h"
#include "formats/onnx/operators/limits/conditions.h"

static bool has_pad_past_kernel(const uk_context *context, const uk_onnx_condition *self) {
  const uk_attribute *pads = uk_onnx_given(context, "pads"), *kernel = uk_onnx_given(context, self->attribute);
  for (uint32_t i = 0; pads && kernel && pads->count == 2 * kernel->count && i < pads->count; i++)
    if (kernel->integers[i % kernel->count] > 0 && pads->integers[i] >= kernel->integers[i % kernel->count])
      return true;
  return false;
}

static bool comes_with_auto_pad(const uk_context *context, const uk_onnx_condition *self) {
  uk_bytes auto_pad = uk_string_attribute(context, "auto_pad", "");
  return auto_pad.length > 0 && !uk_bytes_are(auto_pad, "NOTSET") && uk_onnx_given(context, self->attribute);
}

static bool spreads_with_same_padding(const uk_context *context, const uk_onnx_condition *self) {
  const uk_attribute *dilations = uk_onnx_given(context, self->attribute);
  if (!dilations || !uk_bytes_start(uk_string_attribute(context, "auto_pad", ""), "SAME")) return false;
  for (uint32_t i = 0; i < dilations->count; i++)
    if (dilations->integers[i] > 1) return true;
  return false;
}

/* In a single direction the kernel reads only the first. */
static bool names_other_activation(const uk_context *context, const uk_onnx_condition *self) {
  const uk_attribute *names = uk_onnx_given(context, self->attribute);
  uint32_t read = uk_bytes_are(uk_string_attribute(context, "direction", ""), "bidirectional") ? 2 : 1;
  for (uint32_t i = 0; names && names->kind == UK_ATTRIBUTE_STRING && i < UK_MIN(read, names->count); i++)
    if (!uk_bytes_among(names->strings[i], self->values)) return true;
  return false;
}

static bool is_even(const uk_context *context, const uk_onnx_condition *self) {
  return uk_int_attribute(context, self->attribute, 1) % 2 == 0;
}

static bool is_set_for_inverse(const uk_context *context, const uk_onnx_condition *self) {
  return is_set(context, self->attribute) && is_set(context, "inverse");
}

static bool mode_is(const uk_context *context, const char *mode) {
  return uk_bytes_are(uk_string_attribute(context, "mode", "nearest"), mode);
}

static bool is_set_for_nearest(const uk_context *context, const uk_onnx_condition *self) {
  return is_set(context, self->attribute) && mode_is(context, "nearest");
}

static bool is_set_without_cubic(const uk_context *context, const uk_onnx_condition *self) {
  return is_set(context, self->attribute) && !mode_is(context, "cubic") && !is_set(context, "antialias");
}

static bool scales_keep_aspect_ratio(const uk_context *context, const uk_onnx_condition *self) {
  return uk_onnx_is_not_among(context, self) && uk_input(context, 2)->is_stored && dim(given_shape(context, 2), 0) > 0;
}

static bool is_cleared_without_float8(const uk_context *context, const uk_onnx_condition *self) {
  uk_element to = uk_onnx_element(uk_int_attribute(context, "to", 0));
  return uk_int_attribute(context, self->attribute, 1) == 0 && to && to <= UK_BFLOAT16;
}

static bool holds_several(const uk_context *context, const uk_onnx_condition *self) {
  uk_type shape = given_shape(context, (uint32_t)self->number);
  return shape.has_rank && differs(context, uk_size_product(context->sizes, shape.dims, shape.rank), 1);
}

static bool has_no_frame_length(const uk_context *context, const uk_onnx_condition *self) {
  return !uk_onnx_is_given(context, self);
}

static bool transposes_odd_batch(const uk_context *context, const uk_onnx_condition *self) {
  (void)self;
  uk_type a = given_shape(context, 0), b = given_shape(context, 1);
  return (is_set(context, "transBatchA") || is_set(context, "transBatchB")) && a.has_rank && b.has_rank &&
         (a.rank != b.rank || a.rank < 3);
}

/* How many axes the ellipsis of an Einsum's input stands for: 0 if it has none, or its rank is unknown. */
static uint32_t ellipsis_rank(const uk_context *context, uk_bytes term, uint32_t input) {
  uint32_t letters = 0, rank = given_shape(context, input).rank;
  for (size_t i = 0; i < term.length; i++) letters += uk_is_letter(term.at[i]);
  return uk_bytes_find(term, "...") < term.length && rank > letters ? rank - letters : 0;
}

typedef struct ellipses {
  uint32_t least, most; /* of the ranks other than 0 */
  bool is_dropped;      /* by an explicit result */
} ellipses;

static ellipses ellipses_of(const uk_context *context, const char *attribute) {
  uk_bytes equation = uk_string_attribute(context, attribute, "");
  uk_bytes terms = {equation.at, uk_bytes_find(equation, "->")}, result = uk_bytes_from(equation, terms.length);
  ellipses found = {UINT32_MAX, 0, result.length > 0 && uk_bytes_find(result, ".") == result.length};
  for (uint32_t i = 0; terms.length > 0; i++) {
    uint32_t rank = ellipsis_rank(context, uk_onnx_take_until(&terms, ','), i);
    if (rank > 0) found.least = UK_MIN(found.least, rank);
    found.most = UK_MAX(found.most, rank);
  }
  return found;
}

static bool has_unequal_ellipses(const uk_context *context, const uk_onnx_condition *self) {
  ellipses found = ellipses_of(context, self->attribute);
  return found.least < found.most;
}

static bool drops_ellipsis(const uk_context *context, const uk_onnx_condition *self) {
  ellipses found = ellipses_of(context, self->attribute);
  return found.most > 0 && found.is_dropped;
}

/* Where the sizes are not known at load, the runtime takes labels for a part of the scores. */
static bool labels_a_part(const uk_context *context, const uk_onnx_condition *self) {
  (void)self;
  uk_type scores = given_shape(context, 0), labels = given_shape(context, 1);
  if (uk_input(context, 0)->is_computed || uk_input(context, 1)->is_computed) return false;
  for (uint32_t i = 0; i < labels.rank; i++) {
    uk_size size = dim(scores, i == 0 ? 0 : i + 1);
    if (size >= 0 && labels.dims[i] >= 0 && size != labels.dims[i]) return true;
  }
  return false;
}

#define RECURRENT UK_ONNX_RECURRENT " ms.DynamicQuantizeLSTM"
#define FORWARD_CONVOLUTIONS "Conv ConvInteger QLinearConv ms.FusedConv ms.QLinearConv"

const uk_onnx_limit uk_onnx_standard_limits[] = {
    {UK_ONNX_RECURRENT,
     {uk_onnx_is_not_among, .attribute = "layout", .values = "0"},
     CPU,
     LOAD,
     0,
     0,
     "layout = 1",
     "Use layout 0, with a Transpose before and after the node."},
    {RECURRENT,
     {uk_onnx_is_missing, .attribute = "hidden_size"},
     CPU,
     LOAD,
     0,
     0,
     "no hidden_size",
     "Set hidden_size to the size of the node's state."},
    {"GRU LSTM ms.DynamicQuantizeLSTM",
     {uk_onnx_is_not_positive, .attribute = "clip"},
     CPU,
     LOAD,
     0,
     0,
     "a clip of 0 or less",
     "If no clipping is meant, remove clip."},
    {"RNN",
     {names_other_activation, .attribute = "activations",
      .values = "Relu Tanh Sigmoid Affine LeakyRelu ThresholdedRelu ScaledTanh HardSigmoid Elu Softsign Softplus"},
     CPU,
     LOAD,
     0,
     0,
     "an activation in other letter case than its operator's name",
     "Spell it as the operator is spelled, such as \"Tanh\"."},

    {FORWARD_CONVOLUTIONS " ConvTranspose",
     {comes_with_auto_pad, .attribute = "pads"},
     CPU,
     LOAD,
     0,
     0,
     "both auto_pad and pads",
     "Remove one of the two."},
    {FORWARD_CONVOLUTIONS,
     {spreads_with_same_padding, .attribute = "dilations"},
     CPU,
     RUN,
     0,
     0,
     "both auto_pad SAME and dilations",
     "State the pads instead. In PyTorch, give the layer a number for its padding in place of \"same\"."},
    {UK_ONNX_POOLS " ms.NhwcMaxPool ms.QLinearAveragePool",
     {has_pad_past_kernel, .attribute = "kernel_shape"},
     CPU,
     LOAD,
     0,
     0,
     "a pad as large as its kernel",
     "Pad the input with a Pad node instead."},
    {"MaxUnpool",
     {uk_onnx_is_left_empty, .inputs = IN(2)},
     CPU,
     RUN,
     0,
     0,
     "an empty name for its output_shape",
     "Remove the empty name from its inputs."},
    {"ms.FusedConv",
     {uk_onnx_is_not_among, .attribute = "activation", .values = "Relu Tanh Sigmoid LeakyRelu Clip HardSigmoid"},
     CPU,
     LOAD,
     0,
     0,
     "an activation other than Relu, Tanh, Sigmoid, LeakyRelu, Clip and HardSigmoid",
     "Optimize the original model again for the CPU."},
    {"ms.FusedMatMul",
     {transposes_odd_batch, .inputs = IN(0) | IN(1)},
     CPU,
     RUN,
     0,
     0,
     "transBatchA or transBatchB, for inputs that differ in rank or have no batch",
     "Use a Transpose node in place of the attribute."},

    {"Einsum",
     {has_unequal_ellipses, .inputs = IN(0) | IN(1) | IN(2), .attribute = "equation"},
     CPU,
     RUN,
     0,
     0,
     "ellipses that stand for different numbers of axes",
     "Unsqueeze the input with fewer axes."},
    {"Einsum",
     {drops_ellipsis, .inputs = IN(0) | IN(1) | IN(2), .attribute = "equation"},
     CPU,
     RUN,
     0,
     0,
     "an ellipsis in its inputs and none in its result",
     "Keep the ellipsis in the result, and sum over those axes with ReduceSum."},

    {"LRN", {is_even, .attribute = "size"}, CPU, LOAD, 0, 0, "an even size", "Use an odd size."},
    {"LRN",
     {uk_onnx_is_not_positive, .attribute = "alpha"},
     CPU,
     LOAD,
     0,
     0,
     "an alpha of 0 or less",
     "Make it positive. With an alpha of 0 the node only divides by a constant."},
    {"LRN",
     {uk_onnx_is_not_positive, .attribute = "beta"},
     CPU,
     LOAD,
     0,
     0,
     "a beta of 0 or less",
     "Make it positive. With a beta of 0 the node does nothing."},
    {"LRN",
     {uk_onnx_has_other_rank, .inputs = IN(0), .number = 4},
     CPU,
     RUN,
     0,
     0,
     "an input of another rank than 4",
     "Reshape the input to [batch, channels, height, width], and the result back."},

    {"Resize",
     {is_set_for_nearest, .attribute = "antialias"},
     CPU,
     LOAD,
     0,
     0,
     "antialias with the mode nearest",
     "Remove antialias, which has no effect in this mode."},
    {"Resize",
     {is_set_without_cubic, .attribute = "exclude_outside"},
     CPU,
     LOAD,
     0,
     0,
     "exclude_outside without the mode cubic",
     "Remove exclude_outside."},
    {"Resize",
     {scales_keep_aspect_ratio, .attribute = "keep_aspect_ratio_policy", .values = "stretch"},
     ALL,
     LOAD,
     0,
     0,
     "scales and a keep_aspect_ratio_policy",
     "Remove keep_aspect_ratio_policy, which is only for sizes."},

    {"DFT",
     {is_set_for_inverse, .attribute = "onesided"},
     CPU,
     LOAD,
     0,
     25,
     "both inverse and onesided",
     "Complete the spectrum, and use a plain inverse DFT."},
    {"DFT",
     {uk_onnx_stores_other_rank, .inputs = IN(1) | IN(2), .number = 0},
     ALL,
     LOAD,
     0,
     0,
     "a length or an axis that is no scalar",
     "Store it with no dimensions."},
    {"STFT",
     {uk_onnx_stores_other_rank, .inputs = IN(3), .number = 0},
     ALL,
     LOAD,
     0,
     0,
     "a frame_length that is no scalar",
     "Store it with no dimensions."},
    {"STFT",
     {has_no_frame_length, .inputs = IN(2) | IN(3)},
     CPU,
     RUN,
     0,
     0,
     "neither a window nor a frame_length",
     "Give it one of the two."},
    {"MelWeightMatrix",
     {uk_onnx_stores_other_rank, .inputs = IN(0) | IN(1), .number = 0},
     ALL,
     LOAD,
     0,
     0,
     "a num_mel_bins or a dft_length that is no scalar",
     "Store it with no dimensions."},

    {"Cast",
     {is_cleared_without_float8, .attribute = "saturate"},
     CPU,
     LOAD,
     0,
     0,
     "saturate = 0 for a type that is no float8",
     "Remove saturate, which has no effect on this type."},
    {"Clip",
     {uk_onnx_is_not_single, .inputs = IN(1) | IN(2)},
     CPU,
     RUN,
     0,
     0,
     "a bound with several axes",
     "Make it a scalar."},
    {"Range ms.Range",
     {uk_onnx_is_not_single, .inputs = IN(0) | IN(1) | IN(2)},
     CPU,
     RUN,
     0,
     0,
     "an input with several axes",
     "Make it a scalar."},
    {"Pad ms.Pad",
     {holds_several, .inputs = IN(2), .number = 2},
     CPU,
     RUN,
     0,
     0,
     "a constant_value that is not one number",
     "Make it a scalar, or leave it out."},
    {"Squeeze",
     {uk_onnx_is_left_empty, .inputs = IN(1)},
     CPU,
     RUN,
     0,
     0,
     "an empty name for its axes",
     "Remove the empty name from its inputs."},
    {"NegativeLogLikelihoodLoss",
     {labels_a_part, .inputs = IN(0) | IN(1)},
     ALL,
     LOAD,
     0,
     0,
     "fewer labels than it has scores for",
     "Give it a label for each. Labels do not broadcast."},
    {"SoftmaxCrossEntropyLoss",
     {labels_a_part, .inputs = IN(0) | IN(1)},
     ALL,
     LOAD,
     24,
     0,
     "fewer labels than it has scores for",
     "Give it a label for each. Labels do not broadcast."},
    {"TreeEnsemble",
     {uk_onnx_has_other_rank, .inputs = IN(0), .number = 2},
     ALL,
     LOAD,
     0,
     0,
     "an input of another rank than 2",
     "Reshape it to [batch, features]."},
    {"ms.CDist",
     {uk_onnx_is_not_among, .attribute = "metric", .values = "euclidean sqeuclidean"},
     CPU,
     LOAD,
     0,
     0,
     "another metric than euclidean and sqeuclidean",
     "Convert the model without the option that makes CDist nodes."},
    {0},
};
