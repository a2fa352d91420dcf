#include "formats/onnx/opsets/recipes.h"

enum {
  MAX_DEPTH = 16, /* of recipes within recipes */
  MAX_PORTS = 256 /* of a node that is written out, since its expression is walked by recursion */
};

/* The first that is the cure for a node counts. */
static const struct {
  const char *operators;
  uk_recipe_writer *write;
} recipes[] = {
    {"Add ArgMax ArgMin Div Equal Greater IsInf Less Mul Pad Sub Where", uk_write_widened},
    {"Attention", uk_write_padded_mask},
    {"Attention", uk_write_attention},
    {"AveragePool", uk_write_padded_pool},
    {"CastLike", uk_write_cast_like},
    {"Celu HardSwish Mish Swish ThresholdedRelu", uk_write_activation},
    {"Clip Max Min Relu", uk_write_extremes},
    {"Constant", uk_write_constant},
    {"DepthToSpace", uk_write_depth_to_space},
    {"DequantizeLinear", uk_write_dequantize},
    {"Dropout", uk_write_dropout},
    {"Einsum", uk_write_einsum},
    {"Equal GreaterOrEqual LessOrEqual", uk_write_comparison},
    {"GRU LSTM RNN", uk_write_batch_first},
    {"GatherElements", uk_write_gather_elements},
    {"GatherND", uk_write_gather_nd},
    {"Gelu", uk_write_gelu},
    {"GroupNormalization", uk_write_group_normalization},
    {"Hardmax LogSoftmax Softmax", uk_write_softmax},
    {"IsInf", uk_write_is_inf},
    {"LayerNormalization RMSNormalization", uk_write_layer_normalization},
    {"Mod", uk_write_mod},
    {"Pad", uk_write_pad_axes},
    {"Pow", uk_write_pow},
    {"QuantizeLinear", uk_write_quantize},
    {"Range", uk_write_range},
    {"ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum", uk_write_reduction},
    {"Reshape", uk_write_reshape},
    {"Resize", uk_write_resize_axes},
    {"Resize", uk_write_old_resize},
    {"RotaryEmbedding", uk_write_rotary_embedding},
    {"Round", uk_write_round},
    {"Scatter ScatterElements", uk_write_scatter},
    {"Shape", uk_write_shape},
    {"Slice", uk_write_slice},
    {"Split", uk_write_equal_split},
    {"Split", uk_write_split},
    {"TopK", uk_write_smallest},
    {"Trilu", uk_write_trilu},
    {"Upsample", uk_write_upsample},
};

typedef struct journey {
  uk_onnx_goal goal;
  uint32_t depth;
  uk_name blamed; /* the operator that the last reason is about */
  bool rounds;
} journey;

static const char *lacks_kernel(const uk_onnx_draft *draft, int64_t opset) {
  uk_onnx_survey *survey = draft->survey;
  bool is_new = false;
  const uk_onnx_variant *variant = uk_onnx_resolve(survey->state, uk_onnx_node_of(draft), opset, &is_new)->judged;
  if (variant && uk_onnx_draft_has_kernel(draft, variant)) return NULL;
  return uk_format(survey->scratch, "has no CPU kernel there in %s",
                   uk_onnx_show_release(survey->scratch, survey->state->releases[UK_ONNX_RUNTIME]));
}

static const char *take_steps(const journey *self, uk_onnx_draft *draft, int64_t from) {
  uk_onnx_survey *survey = draft->survey;
  uk_onnx_schemas history = uk_onnx_history(self->goal.domain, uk_name_bytes(survey->model, draft->op));
  const uk_onnx_schema *goal = uk_onnx_schema_at(history, self->goal.opset, NULL);
  if (goal && goal->flags & UK_ONNX_DEPRECATED && self->goal.may_add_nodes)
    return uk_format(survey->scratch, "was removed in opset %u", goal->since);
  const char *reason = uk_onnx_carry(draft, history, from, self->goal.opset);
  if (!reason && self->depth > 0)
    reason = goal ? uk_onnx_violation_of(draft, uk_onnx_cached_signature(survey->state, goal)) : "does not exist there";
  return reason || !self->goal.needs_kernels ? reason : lacks_kernel(draft, self->goal.opset);
}

static const char *reach(journey *self, uk_onnx_draft *draft, int64_t from);

/* Brings the new nodes behind a term to the goal. */
static const char *reach_term(journey *self, uk_term term) {
  uk_onnx_draft *node = term.result ? term.result->maker : NULL;
  if (!node || !node->opset) return NULL;
  int64_t from = node->opset;
  node->opset = 0;
  for (uint32_t i = 0; i < node->inputs.count; i++) {
    const char *reason = reach_term(self, node->inputs.at[i]);
    if (reason) return reason;
  }
  return reach(self, node, from);
}

static const char *adopt(journey *self, uk_onnx_draft *draft, const uk_recipe *recipe) {
  const char *reason = NULL;
  self->depth++;
  for (uint32_t i = 0; !reason && i < draft->output_count; i++) {
    draft->outputs[i].value = recipe->outputs[i];
    reason = reach_term(self, recipe->outputs[i]);
  }
  self->depth--;
  self->rounds |= recipe->rounds;
  draft->is_written_out = true;
  return reason;
}

static const char *reach(journey *self, uk_onnx_draft *draft, int64_t from) {
  uk_arena *scratch = draft->survey->scratch;
  bool may_write_out = self->goal.may_add_nodes && self->goal.domain == UK_ONNX_STANDARD && self->depth < MAX_DEPTH &&
                       draft->output_count > 0 && UK_MAX(draft->inputs.count, draft->output_count) <= MAX_PORTS;
  uk_onnx_draft original = may_write_out ? uk_draft_copy(draft) : *draft;
  const char *reason = take_steps(self, draft, from);
  self->blamed = draft->op;
  uk_bytes op = uk_name_bytes(draft->survey->model, draft->op);
  for (size_t i = 0; reason && may_write_out && i < UK_COUNT(recipes); i++) {
    if (!uk_bytes_among(op, recipes[i].operators)) continue;
    uk_recipe recipe = {.draft = &original,
                        .arena = scratch,
                        .from = from,
                        .to = self->goal.opset,
                        .is_cast = self->goal.is_cast,
                        .outputs = UK_NEW(scratch, uk_term, draft->output_count)};
    for (uint32_t o = 0; o < draft->output_count; o++) recipe.outputs[o] = UK_ONNX_OMITTED;
    bool is_cure = recipes[i].write(&recipe);
    if (recipe.reason) return recipe.reason;
    if (is_cure) return adopt(self, draft, &recipe);
  }
  return reason;
}

const char *uk_onnx_reach(uk_onnx_draft *draft, int64_t from, uk_onnx_goal goal) {
  uk_onnx_survey *survey = draft->survey;
  journey self = {.goal = goal};
  const char *reason = reach(&self, draft, from);
  draft->rounds = self.rounds;
  if (!reason || self.blamed == draft->op) return reason;
  return uk_format(survey->scratch, "would be written out with %s, which %s",
                   uk_show_name(survey->scratch, survey->model, self.blamed), reason);
}
