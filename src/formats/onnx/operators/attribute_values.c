/* Attribute values that are out of range whatever the shapes. */
#include "formats/onnx/operators/checks.h"

enum {
  REFUSED = UK_BY_RUNTIME | UK_AT_RUN, /* it has no meaning, and the kernel refuses it while the model loads */
  IGNORED = UK_BY_NOBODY | UK_HARMLESS /* some releases of the runtime take it for another value */
};

typedef struct value_rule {
  const char *operators, *attribute;
  const char *values; /* between spaces */
  uint8_t first_opset, last_opset, refusal;
  bool ignores_case;
} value_rule;

#define RECURRENT UK_ONNX_RECURRENT " DynamicQuantizeLSTM"

/* Of ai.onnx, ai.onnx.ml and com.microsoft. The runtime takes a value of a later opset at an earlier one, GridSample's
 * aside. */
static const value_rule value_rules[] = {
    {UK_ONNX_CONVOLUTIONS " " UK_ONNX_POOLS " ConvTransposeWithDynamicPads FusedConv NhwcMaxPool QLinearAveragePool",
     "auto_pad", "NOTSET SAME_UPPER SAME_LOWER VALID", 0, 0, REFUSED, false},
    {"BitShift", "direction", "LEFT RIGHT", 0, 0, REFUSED, false},
    {"CropAndResize", "mode", "bilinear nearest", 0, 0, REFUSED, true},
    {"DepthToSpace", "mode", "DCR CRD", 0, 0, REFUSED, false},
    {"Gelu", "approximate", "none tanh", 0, 0, UK_AT_RUN, false},
    {"GridSample", "mode", "bilinear nearest bicubic", 0, 19, REFUSED, false},
    {"GridSample", "mode", "linear nearest cubic", 20, 0, REFUSED, false},
    {"GridSample", "padding_mode", "zeros border reflection", 0, 0, REFUSED, false},
    {UK_ONNX_RECURRENT, "direction", "forward reverse bidirectional", 7, 0, REFUSED, false},
    {"DynamicQuantizeLSTM", "direction", "forward reverse bidirectional", 0, 0, REFUSED, false},
    {RECURRENT, "activations",
     "Relu Tanh Sigmoid Affine LeakyRelu ThresholdedRelu ScaledTanh HardSigmoid Elu Softsign Softplus", 0, 0, REFUSED,
     true},
    {"LpNormalization", "p", "1 2", 0, 0, REFUSED, false},
    {"Mod", "fmod", "0 1", 0, 0, REFUSED, false},
    {"Multinomial", "dtype", "6 7", 0, 0, UK_BY_BOTH, false},
    {"NonMaxSuppression", "center_point_box", "0 1", 0, 0, REFUSED, false},
    {"NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss", "reduction", "none sum mean", 0, 0, IGNORED, false},
    {"Pad", "mode", "constant reflect edge wrap", 0, 0, REFUSED, false},
    {"Resize Upsample", "mode", "nearest linear cubic", 7, 0, REFUSED, false},
    {"Resize", "coordinate_transformation_mode",
     "half_pixel half_pixel_symmetric pytorch_half_pixel align_corners asymmetric tf_half_pixel_for_nn "
     "tf_crop_and_resize",
     0, 0, REFUSED, false},
    {"Resize", "keep_aspect_ratio_policy", "stretch not_larger not_smaller", 0, 0, REFUSED, false},
    {"Resize", "nearest_mode", "round_prefer_floor round_prefer_ceil floor ceil", 0, 0, REFUSED, false},
    {"RoiAlign", "mode", "avg max", 0, 0, REFUSED, true},
    {"RoiAlign", "coordinate_transformation_mode", "half_pixel output_half_pixel", 0, 0, IGNORED, false},
    {"ScatterElements ScatterND", "reduction", "none add mul max min", 0, 0, IGNORED, false},
    {"StringNormalizer", "case_change_action", "LOWER UPPER NONE", 0, 0, REFUSED, false},
    {"TfIdfVectorizer", "mode", "TF IDF TFIDF", 0, 0, REFUSED, false},
    {"TreeEnsemble", "aggregate_function", "0 1 2 3", 0, 0, REFUSED, false},
    {"TreeEnsemble", "post_transform", "0 1 2 3 4", 0, 0, REFUSED, false},
    {"Normalizer", "norm", "MAX L1 L2", 0, 0, REFUSED, false},
    {"LinearClassifier LinearRegressor SVMClassifier SVMRegressor TreeEnsembleClassifier TreeEnsembleRegressor",
     "post_transform", "NONE SOFTMAX LOGISTIC SOFTMAX_ZERO PROBIT", 0, 0, IGNORED, false},
};

/* Those with an attribute that names an element type. */
static const char typed_operators[] = "Bernoulli BitCast Cast EyeLike Multinomial RandomNormal RandomNormalLike "
                                      "RandomUniform RandomUniformLike SequenceEmpty";
/* Those with a check of their own, below. */
static const char other_operators[] = "Concat Constant ConstantOfShape Max Mean Min QuantizeLinear Split Sum";

bool uk_onnx_has_value_rules(const uk_onnx_schema *schema) {
  uk_bytes name = uk_bytes_of(schema->name);
  bool has_rules = uk_bytes_among(name, typed_operators) || uk_bytes_among(name, other_operators) ||
                   uk_onnx_has_attribute_lists(name);
  for (size_t i = 0; i < UK_COUNT(value_rules); i++) has_rules |= uk_bytes_among(name, value_rules[i].operators);
  return has_rules && (schema->domain <= UK_ONNX_ML || schema->domain == UK_ONNX_MICROSOFT);
}

uk_finding *uk_onnx_report_value(uk_context *context, const uk_onnx_operator *op, const uk_attribute *attribute,
                                 unsigned refusal, const char *words) {
  uk_fault_record fault = {.kind = UK_ONNX_ATTRIBUTE_VALUE, .index = UK_NONE, .signature = op->signature};
  if (attribute) fault.index = (uint32_t)(attribute - context->attributes.at), fault.attribute = attribute->name;
  return uk_onnx_report(context, fault, uk_onnx_if_judged(op, refusal), words);
}

static bool allows(uk_arena *arena, const value_rule *rule, uk_bytes value) {
  if (!rule->ignores_case) return uk_bytes_among(value, rule->values);
  uk_text word = {.arena = arena}, words = {.arena = arena};
  for (size_t i = 0; i < value.length; i++) uk_append(&word, (uk_bytes){&(char){uk_lower(value.at[i])}, 1});
  for (const char *at = rule->values; *at; at++) uk_append(&words, (uk_bytes){&(char){uk_lower(*at)}, 1});
  return word.count > 0 && uk_bytes_among(uk_text_bytes(&word), uk_text_string(&words));
}

static void check_choice(uk_context *context, const uk_onnx_operator *op, const value_rule *rule,
                         const uk_attribute *attribute) {
  uk_arena *scratch = context->scratch;
  bool is_text = attribute->kind == UK_ATTRIBUTE_STRING;
  if (!is_text && attribute->kind != UK_ATTRIBUTE_INT) return;
  if (strcmp(rule->attribute, "nearest_mode") == 0 &&
      !uk_bytes_are(uk_string_attribute(context, "mode", "nearest"), "nearest"))
    return;
  /* The default of RNN's activations has two, so the runtime passes over a second one in a single direction. */
  bool reads_first = strcmp(op->signature->schema->name, "RNN") == 0 &&
                     !uk_bytes_are(uk_string_attribute(context, "direction", ""), "bidirectional");
  for (uint32_t i = 0; i < (reads_first ? 1 : attribute->count); i++) {
    uk_bytes value =
        is_text ? attribute->strings[i] : uk_bytes_of(uk_format(scratch, "%lld", (long long)attribute->integers[i]));
    if (allows(scratch, rule, value)) continue;
    if (value.length == 0 && uk_bytes_among(uk_bytes_of(rule->attribute), "auto_pad nearest_mode"))
      return; /* read as unset */
    const char *quote = is_text ? "\"" : "";
    uk_finding *finding = uk_onnx_report_value(context, op, attribute, rule->refusal,
                                               uk_format(scratch, "does not take %s%s%s for its attribute %s", quote,
                                                         uk_show(scratch, value), quote, rule->attribute));
    uk_text choices = {.arena = scratch};
    for (uk_bytes rest = uk_bytes_of(rule->values); finding && rest.length > 0;) {
      uk_bytes choice = uk_onnx_take_until(&rest, ' ');
      uk_print(&choices, "%s%.*s", choices.count == 0 ? "" : rest.length ? ", " : " or ", UK_BYTES(choice));
    }
    if (rule->first_opset == 20 || rule->last_opset == 19)
      uk_fault_note(context, finding, "Opset 20 renamed bilinear and bicubic to linear and cubic.");
    uk_fault_help(context, finding, "Set it to %s.",
                  strcmp(rule->attribute, "dtype") == 0 ? "6 (int32) or 7 (int64)" : uk_text_string(&choices));
    return;
  }
}

static void check_element_type(uk_context *context, const uk_onnx_operator *op, const char *name) {
  const uk_attribute *attribute = uk_onnx_given(context, name);
  if (!attribute || attribute->kind != UK_ATTRIBUTE_INT || uk_onnx_element(attribute->integers[0])) return;
  uk_finding *finding = uk_onnx_report_value(
      context, op, attribute, UK_BY_BOTH,
      uk_format(context->scratch, "has %s = %lld, which is no element type", name, (long long)attribute->integers[0]));
  uk_fault_help(context, finding,
                "Set it to a number of onnx.TensorProto.DataType, such as 1 for float32 or 7 for int64.");
}

static void check_constant(uk_context *context, const uk_onnx_operator *op) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < context->attributes.count; i++)
    count +=
        uk_onnx_attribute_named(op->signature, uk_name_bytes(context->model, context->attributes.at[i].name)) != NULL;
  if (context->attributes.count == 0) {
    uk_fault_record fault = {.kind = UK_ONNX_MISSING_ATTRIBUTE, .index = UK_NONE, .signature = op->signature};
    uk_fault_help(context, uk_onnx_report(context, fault, UK_BY_BOTH, "has no value"),
                  "Add the attribute value, a tensor.");
  } else if (count > 1) {
    uk_fault_help(context, uk_onnx_report_value(context, op, NULL, UK_BY_CHECKER, "has more than one value"),
                  "Keep one. ONNX Runtime takes the first.");
  }
}

static void check_fill_value(uk_context *context, const uk_onnx_operator *op) {
  const uk_attribute *value = uk_onnx_given(context, "value");
  if (!value || value->kind != UK_ATTRIBUTE_TENSOR || value->tensors->type.rank == 1) return;
  uk_finding *finding = uk_onnx_report_value(context, op, value, UK_BY_BOTH | UK_HARMLESS,
                                             uk_format(context->scratch, "needs a value of shape [1], and has %s",
                                                       uk_type_text(context, value->tensors->type)));
  uk_fault_note(context, finding, "Both tools report this as \"Attribute expected to have a one-dim tensor\".");
  uk_fault_help(context, finding, "Give the tensor the dims [1].");
}

/* Each direction has one for every gate that takes a function. RNN's default has two, even for one direction. */
static void check_activation_count(uk_context *context, const uk_onnx_operator *op, uk_bytes name) {
  const uk_attribute *names = uk_onnx_given(context, "activations");
  bool is_two_way = uk_bytes_are(uk_string_attribute(context, "direction", ""), "bidirectional");
  uint32_t each = uk_bytes_are(name, "RNN")   ? 1
                  : uk_bytes_are(name, "GRU") ? 2
                                              : 3,
           wanted = is_two_way ? 2 * each : each;
  if (!names || names->count == wanted || (each == 1 && names->count == 2)) return;
  uk_finding *finding =
      uk_onnx_report_value(context, op, names, UK_BY_RUNTIME | UK_HARMLESS,
                           uk_format(context->scratch, "has %s, and needs %u",
                                     uk_counted(context->scratch, names->count, "activation"), wanted));
  uk_fault_help(context, finding, "List %u for each direction, or remove activations to get the defaults.", each);
}

/* Neither tool looks at the inputs past an operator's last parameter until it needs them. */
static void check_operands(uk_context *context, const uk_onnx_operator *op) {
  for (uint32_t i = 0; i < context->node->input_count; i++) {
    if (context->model->uses.at[context->node->first_input + i].name) continue;
    uk_onnx_report_count(
        context, (uk_fault_record){.kind = UK_ONNX_EMPTY_INPUT, .index = i, .signature = op->signature}, UK_AT_RUN);
    return;
  }
}

static void check_modulo(uk_context *context, const uk_onnx_operator *op) {
  if (!uk_element_is_float(uk_input(context, 0)->type.element) || uk_int_attribute(context, "fmod", 0) != 0) return;
  uk_finding *finding = uk_onnx_report_value(context, op, uk_onnx_given(context, "fmod"), UK_AT_RUN,
                                             "needs fmod = 1 for floating-point inputs");
  uk_fault_input(context, finding, 0);
  uk_fault_help(context, finding,
                "Set fmod to 1. The result then has the sign of the dividend, as in C and not as in Python.");
}

static void check_quantized_type(uk_context *context, const uk_onnx_operator *op) {
  uk_element stated = uk_onnx_element(uk_int_attribute(context, "output_dtype", 0)),
             zero_point = uk_input(context, 2)->type.element;
  if (!stated || !zero_point || stated == zero_point) return;
  uk_finding *finding = uk_onnx_report_value(context, op, uk_onnx_given(context, "output_dtype"), UK_BY_BOTH,
                                             uk_format(context->scratch, "has output_dtype %s, and a zero point of %s",
                                                       uk_element_name(stated), uk_element_name(zero_point)));
  uk_fault_type_origin(context, finding, 2);
  uk_fault_help(context, finding, "Give both one type, or remove output_dtype.");
}

/* From opset 18 it needs either sizes or their number. The tools notice a lack of both only where they know the axis's
 * size. */
static void check_split(uk_context *context, const uk_onnx_operator *op) {
  const uk_attribute *count = uk_onnx_given(context, "num_outputs");
  const uk_fact *input = uk_input(context, 0);
  if (op->opset < 18 || (count != NULL) != uk_has_input(context, 1)) return;
  int64_t axis = uk_int_attribute(context, "axis", 0), rank = input->type.rank;
  bool is_noticed = input->type.kind == UK_TENSOR && !input->is_computed && axis >= -rank && axis < rank &&
                    uk_size_is_number(input->type.dims[(axis + rank) % rank]);
  if (count) {
    uk_fault_help(context,
                  uk_onnx_report_value(context, op, count, is_noticed ? UK_BY_BOTH : REFUSED,
                                       "has both the input split and the attribute num_outputs"),
                  "Remove num_outputs.");
    return;
  }
  const uk_onnx_attribute *missing = uk_onnx_attribute_named(op->signature, uk_bytes_of("num_outputs"));
  uk_fault_record fault = {.kind = UK_ONNX_MISSING_ATTRIBUTE,
                           .index = (uint32_t)(missing - op->signature->attributes.at),
                           .signature = op->signature};
  uk_finding *finding = uk_onnx_report(context, fault, is_noticed ? op->covered_by : IGNORED,
                                       "has neither the input split nor the attribute num_outputs");
  uk_fault_note(context, finding, "Before opset 18 that meant equal parts.");
  uk_fault_help(context, finding, "Set num_outputs to %u.", context->output_count);
}

void uk_onnx_check_attribute_values(uk_context *context, const uk_onnx_operator *op) {
  uk_bytes name = uk_bytes_of(op->signature->schema->name);
  if (context->node->role == UK_ROLE_CONSTANT) {
    check_constant(context, op);
    return;
  }
  if (op->signature->inputs.most == UINT32_MAX) {
    check_operands(context, op);
    return;
  }
  bool has_reference = false;
  for (uint32_t a = 0; a < context->attributes.count; a++) {
    const uk_attribute *attribute = &context->attributes.at[a];
    has_reference |= attribute->reference != 0;
    for (size_t i = 0; i < UK_COUNT(value_rules) && attribute->integers; i++) {
      const value_rule *rule = &value_rules[i];
      if (uk_name_is(context->model, attribute->name, rule->attribute) && uk_bytes_among(name, rule->operators) &&
          op->opset >= rule->first_opset && (!rule->last_opset || op->opset <= rule->last_opset))
        check_choice(context, op, rule, attribute);
    }
  }
  check_element_type(context, op, "to");
  check_element_type(context, op, "dtype");
  if (has_reference || context->is_faulty) return;
  if (uk_bytes_are(name, "Mod")) check_modulo(context, op);
  if (uk_bytes_are(name, "Split")) check_split(context, op);
  if (uk_bytes_are(name, "QuantizeLinear")) check_quantized_type(context, op);
  if (uk_bytes_are(name, "ConstantOfShape")) check_fill_value(context, op);
  if (uk_bytes_among(name, RECURRENT)) check_activation_count(context, op, name);
  uk_onnx_check_attribute_lists(context, op);
}
