#include "findings/diagnosis.h"
#include "formats/tensorflow/operators/operator.h"
#include "formats/tfjs/tfjs.h"

static const char supported[] =
#include "formats/tfjs/operators.inc"
    ;

/* What the converter takes out of a graph of TensorFlow's, as it freezes and inlines it. */
static const char converted[] =
    "Assert Assign AssignVariableOp CheckNumerics DisableCopyOnRead MergeV2Checkpoints PartitionedCall PreventGradient "
    "ReadVariableOp ResourceGather ResourceGatherNd RestoreV2 SaveV2 ShardedFilename StatefulPartitionedCall "
    "VarHandleOp VarIsInitializedOp Variable VariableV2";

static bool is_supported(const uk_model *model, uint32_t node) {
  uk_bytes op = uk_name_bytes(model, model->nodes.at[node].op);
  if (uk_tf_search_lines((uk_bytes){supported, sizeof supported - 1}, op).length > 0) return true;
  return model->format != &uk_tfjs && (uk_bytes_among(op, converted) || uk_callee(model, node) != UK_NONE);
}

static void report(uk_diagnosis *self, const uk_pair *nodes, uint32_t count, const bool *is_needed) {
  enum { SHOWN_NODES = 5 };
  const uk_model *model = self->model;
  uint32_t first = 0;
  while (first < count && !is_needed[nodes[first].item]) first++;
  bool is_run = first < count, is_converted = model->format == &uk_tfjs;
  if (!is_run && !is_converted) return;
  const uk_node *node = &model->nodes.at[nodes[is_run ? first : 0].item];
  bool is_custom = !uk_tf_is_operator(uk_name_bytes(model, node->op));
  bool is_refused = is_run && is_converted && (!is_custom || self->settings.target);
  uk_finding *finding =
      uk_add_finding(self, UK_CODE_UNSUPPORTED_OP, is_refused ? UNKNOT_ERROR : UNKNOT_WARNING, node->scope);
  if (!finding) return;
  finding->value = node->op;
  finding->count = count;
  finding->message =
      uk_format(self->arena, "TensorFlow.js does not run the operator %s, which %s", uk_quote(self, node->op),
                uk_format(self->arena, "%s use%s", uk_counted(self->arena, count, "node"), count == 1 ? "s" : ""));
  for (uint32_t i = 0; i < count; i++) {
    if (i < SHOWN_NODES)
      uk_add_site(self, finding, nodes[i].item, "uses it");
    else if (model->nodes.at[nodes[i].item].scope == node->scope)
      UK_PUSH(self->arena, finding->nodes, nodes[i].item);
  }
  finding->site_count = count;
  uk_add_note(self, finding,
              !is_converted ? "The converter refuses the model, unless it can fold those nodes into constants."
              : is_run      ? "The model loads, and fails when it is run: \"Unknown op\"."
                            : "The model's outputs do not depend on it, so it fails only if that node is asked for.");
  finding->help = "Build the model without this operator, or supply it with tf.registerOp before the model is loaded.";
}

static void check_operators(uk_diagnosis *self) {
  const uk_model *model = self->model;
  if (model->format != &uk_tfjs && self->settings.target != UNKNOT_TARGET_TFJS) return;
  if (self->settings.version && self->settings.version != UK_VERSION_NUMBER(4, 22))
    UK_PUSH(self->arena, self->notices,
            "There is one list of TensorFlow.js's operators, that of 4.22, and it was used.");
  uk_arena *scratch = uk_arena_new(self->arena->job);
  uk_name_marks sound = {.arena = scratch};
  uk_pairs others = {0};
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    uk_name op = model->nodes.at[n].op;
    if (uk_name_marked(&sound, op)) continue;
    if (is_supported(model, n))
      uk_name_mark(&sound, op, 1);
    else
      UK_PUSH(scratch, others, (uk_pair){op, n});
  }
  uk_pairs_sort(&others);
  const bool *is_needed = others.count > 0 ? uk_tf_find_needed(scratch, model) : NULL;
  for (uint32_t start = 0, end = 0; start < others.count; start = end) {
    end = uk_pairs_run_end(&others, start);
    report(self, &others.at[start], end - start, is_needed);
  }
  uk_arena_free(scratch);
}

const uk_rule uk_rule_unsupported_op = {
    .name = "unsupported-op",
    .summary = "TensorFlow.js does not run this operator.",
    .meaning = "The converter lets such a node through with `--skip_op_check`. It is a warning if no output depends on "
               "the node, if the operator is a custom one that the application may register, "
               "or if the model is still TensorFlow's and was checked with `--target tfjs`.",
    .example = "{\"name\": \"inverse\", \"op\": \"MatrixInverse\", \"input\": [\"x\"]}",
    .cure = "Build the model without the operator, or supply it with `tf.registerOp`.",
    .level = UNKNOT_LEVEL_OPERATORS,
    .format = &uk_tensorflow,
    .check = check_operators,
};
