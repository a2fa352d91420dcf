/* Inference stops at a clash of types, and so misses those behind it. This runs it again and converts the inputs of
 * each clash as it comes to them, so that one round repairs a chain of any length. */
#include "formats/onnx/repairs/ranges.h"
#include "formats/onnx/repairs/retyping.h"

typedef struct walk {
  uk_input_hook hook;
  uk_onnx_survey *survey;
  const bool *may_guess;       /* by code; NULL in a round of safe repairs */
  uint8_t *asked;              /* by use: the type that a repair asks for */
  uint32_t asked_elements;     /* all of those, as bits */
  uk_onnx_retyping *retypings; /* by use */
  uint32_t *too_narrow;        /* see uk_onnx_type_clash */
} walk;

static void read_converted(const walk *self, uk_context *context) {
  const uk_fact **inputs = UK_NEW(context->scratch, const uk_fact *, context->input_count);
  for (uint32_t i = 0; i < context->input_count; i++) {
    uk_element element = self->retypings[context->node->first_input + i].element;
    inputs[i] = context->inputs[i];
    if (!element || element == inputs[i]->type.element) continue;
    uk_fact fact = *inputs[i];
    if (uk_element_is_float(element) != uk_element_is_float(fact.type.element)) fact = (uk_fact){.type = fact.type};
    fact.type.element = (uint8_t)element;
    inputs[i] = uk_keep_fact(context->inference, &fact);
  }
  context->inputs = inputs;
}

/* What a repair asks of this node; else a type that one asks of another; else that of the data, over a constant's. */
static uk_element preferred_element(const walk *self, const uk_context *context, const uk_onnx_type_clash *clash) {
  uk_element best = UK_NO_ELEMENT;
  int best_score = -1;
  for (uint32_t i = 0; i < context->input_count; i++) {
    if (!uk_onnx_is_in_clash(clash, i)) continue;
    if (self->asked[context->node->first_input + i]) return self->asked[context->node->first_input + i];
    uk_element element = context->inputs[i]->type.element;
    int score = 2 * (int)(self->asked_elements >> element & 1) + !context->inputs[i]->is_stored;
    if (score <= best_score) continue;
    best = element;
    best_score = score;
  }
  return best;
}

static void settle(const walk *self, const uk_context *context, uk_onnx_type_clash clash) {
  clash.preferred = preferred_element(self, context, &clash);
  uk_onnx_retyping retyping = uk_onnx_settle_clash(self->survey, &clash);
  if (!retyping.element || (retyping.is_guess && !(self->may_guess && self->may_guess[retyping.code]))) return;
  for (uint32_t i = 0; i < context->input_count; i++)
    if (uk_onnx_is_in_clash(&clash, i) && context->inputs[i]->type.element != retyping.element)
      self->retypings[context->node->first_input + i] = retyping;
}

static uint32_t too_narrow_for(const walk *self, const uk_tensor *tensor) {
  static const uk_element narrow[] = {UK_FLOAT16, UK_BFLOAT16, UK_FLOAT32};
  if (tensor->type.element != UK_FLOAT32 && tensor->type.element != UK_FLOAT64) return 0;
  uk_onnx_range range = uk_onnx_range_of(self->survey, tensor, true);
  uint32_t bits = 0;
  for (size_t i = 0; i < UK_COUNT(narrow); i++) bits |= (uint32_t)!uk_onnx_range_fits(range, narrow[i]) << narrow[i];
  return bits;
}

/* A mask or an epsilon stays as large or as small through these operators, so what they make needs its type too. */
static bool passes_magnitudes_on(uk_bytes op) {
  return uk_bytes_among(op, "Add Cast CastLike Clip Concat Div Expand Flatten Gather Identity Max Min Mul Neg Pad "
                            "Reshape Slice Sqrt Squeeze Sub Sum Tile Transpose Trilu Unsqueeze Where");
}

static void follow_magnitudes(const walk *self, const uk_context *context) {
  uk_model *model = context->model;
  uk_bytes op = uk_name_bytes(model, context->node->op);
  const uk_attribute *fill = uk_bytes_are(op, "ConstantOfShape") ? uk_attribute_named(context, "value") : NULL;
  uint32_t bits = fill && fill->kind == UK_ATTRIBUTE_TENSOR && fill->tensors ? too_narrow_for(self, fill->tensors) : 0;
  for (uint32_t i = 0; i < context->input_count && passes_magnitudes_on(op); i++) {
    uk_ref definition = model->uses.at[context->node->first_input + i].definition;
    uk_tensor tensor;
    if (definition == UK_NONE || self->retypings[context->node->first_input + i].element) continue;
    if (uk_constant_of(self->survey->scratch, model, definition, &tensor))
      bits |= too_narrow_for(self, &tensor);
    else if (i == 0 || !uk_bytes_are(op, "Div"))
      bits |= self->too_narrow[uk_definition_index(model, definition)];
  }
  UK_EACH_OUTPUT(o, context->node) self->too_narrow[o] |= bits;
}

static void convert_inputs(uk_input_hook *hook, uk_context *context) {
  const walk *self = (const walk *)hook;
  const uk_onnx_signature *signature = uk_onnx_signature_at(self->survey, context->index);
  if (!signature) return;
  uk_arena_clear(self->survey->scratch);
  read_converted(self, context);
  uk_onnx_violations found;
  found.count = 0;
  uk_onnx_find_type_violations(context, signature, &found);
  for (uint32_t i = 0; i < found.count; i++)
    settle(self, context,
           (uk_onnx_type_clash){.node = context->index,
                                .signature = signature,
                                .inputs = context->inputs,
                                .input = found.at[i].index,
                                .code = found.at[i].kind == UK_ONNX_TYPE_MISMATCH ? UK_CODE_TYPE_MISMATCH
                                                                                  : UK_CODE_TYPE_NOT_ALLOWED,
                                .too_narrow = self->too_narrow,
                                .reads_weights = self->may_guess != NULL});
  if (found.count > 0) read_converted(self, context);
  if (self->may_guess) follow_magnitudes(self, context);
}

uk_onnx_retyping *uk_onnx_follow_retyping(uk_round *round, uk_onnx_survey *survey, const uk_repair *repairs,
                                          uint32_t count) {
  uk_model *model = round->model;
  uk_settings settings = round->diagnosis->settings;
  walk self = {.hook = {convert_inputs},
               .survey = survey,
               .may_guess = round->is_guess ? settings.may_guess : NULL,
               .asked = UK_NEW(round->arena, uint8_t, model->uses.count),
               .retypings = UK_NEW(round->arena, uk_onnx_retyping, model->uses.count),
               .too_narrow = UK_NEW(round->arena, uint32_t, (size_t)model->outputs.count + model->values.count)};
  for (uint32_t i = 0; i < count; i++) {
    uk_element element = *(const uk_element *)repairs[i].detail;
    self.asked[repairs[i].subject] = (uint8_t)element;
    self.asked_elements |= 1U << element;
  }
  settings.input_hook = &self.hook;
  uk_diagnosis *trial = uk_diagnosis_new(model, settings, NULL);
  trial->contested = round->diagnosis->contested;
  uk_infer(trial);
  uk_arena_free(trial->arena);
  return self.retypings;
}
