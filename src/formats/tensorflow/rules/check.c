/* What the common rules need to know of TensorFlow. */
#include "formats/tensorflow/rules/rules.h"
#include "wire/compare.h"

bool uk_is_tf2_saved_model(const uk_model *model, uint32_t scope) {
  return model->container->has_meta_graphs && model->scopes.at[model->scopes.at[scope].main].has_objects;
}

bool uk_tf_uses_operator(const uk_model *model, const char *operators) {
  for (uint32_t n = 0; n < model->nodes.count; n++)
    if (uk_bytes_among(uk_name_bytes(model, model->nodes.at[n].op), operators)) return true;
  return false;
}

bool uk_tf_is_dump(const uk_model *model) {
  if (model->container != &uk_tf_graph_def) return false;
  const char *path = model->source.from.name ? model->source.from.name : "", *slash = strrchr(path, '/');
  uk_bytes name = uk_bytes_of(slash ? slash + 1 : path);
  if (uk_bytes_start(name, "before_MetaOptimizer") || uk_bytes_start(name, "after_MetaOptimizer")) return true;
  return uk_tf_details_of(model)->has_runtime_nodes;
}

bool uk_tf_same_definition(uk_model *model, uk_ref a, uk_ref b) {
  return uk_same_message(&model->source, model->nodes.at[uk_producer(model, a)].span,
                         model->nodes.at[uk_producer(model, b)].span, &uk__tf__node_def__descriptor, 0);
}

/* Readers go by the node's name, so they cannot have meant two nodes. */
bool uk_tf_is_deterministic(uk_model *model, uint32_t node) {
  (void)model, (void)node;
  return true;
}

bool uk_tf_is_plain_call(const uk_model *model, const uk_reference *call) {
  return uk_name_is(model, call->attribute, "f") && uk_bytes_among(uk_name_bytes(model, model->nodes.at[call->node].op),
                                                                   "PartitionedCall StatefulPartitionedCall");
}

const char *uk_tf_judge_recursion(const uk_model *model, uint32_t scope, bool is_endless, unknot_severity *severity) {
  *severity = is_endless || uk_is_tf2_saved_model(model, scope) ? UNKNOT_ERROR : UNKNOT_WARNING;
  if (uk_is_tf2_saved_model(model, scope))
    return "tf.saved_model.load refuses all recursion, even in a function that nothing calls.";
  return is_endless ? "The calls are unconditional, which crashes TensorFlow's importer."
                    : "The recursion is behind a condition, so TensorFlow imports this graph and can run it. "
                      "tf.saved_model.load would refuse it.";
}

uk_finding *uk_tf_add_duplicate_function(uk_diagnosis *self, uint32_t scope, bool are_identical) {
  (void)are_identical;
  return uk_add_finding(self, UK_CODE_DUPLICATE_DEFINITION, UNKNOT_ERROR, scope);
}

const uk_check_pass uk_tf_passes[] = {
    {UK_STAGE_SYNTAX, uk_check_tf_file_name}, {UK_STAGE_NAMES, uk_check_tf_returns}, {0}};

#define NOT_UNIQUE "TensorFlow refuses this: \"is not unique\"."
#define ANY_ORDER                                                                                                      \
  "TensorFlow loads nodes in any order, and writes them so itself. Only code that walks the list once needs them "     \
  "sorted."

const uk_check_ops uk_tf_check = {
    UK_TF_CHECK_HOOKS,
    .add_dangling_colocation = uk_add_dangling_colocation,
    .cycle_note = "TensorFlow refuses to import this, and counts the blocked nodes too as \"nodes in a cycle\".",
    .undefined_note = "TensorFlow refuses this: \"Unknown input node\".",
    .duplicate_note = NOT_UNIQUE,
    .duplicate_constant_note = NOT_UNIQUE,
    .order_notes = {[UK_SCOPE_MAIN] = ANY_ORDER, [UK_SCOPE_FUNCTION] = ANY_ORDER},
    .too_large_help = "Keep the weights in variables, which are saved beside the graph.",
    .targets = {UNKNOT_TARGET_TENSORFLOW, UNKNOT_TARGET_TFJS},
    .hazard_target = UNKNOT_TARGET_TENSORFLOW,
    .hazard_tool = "TensorFlow's optimizer",
    .other_target_notice = "%s's hazards are looked for in ONNX models only.",
    .find_hazards = uk_find_grappler_hazards,
};
