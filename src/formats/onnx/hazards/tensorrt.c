/* Walks the graphs that TensorRT's parser reads, and finds the restrictions that lie in their operators and outputs. */
#include "formats/onnx/rules/rules.h"

static const char *const sequence_ops[] = {"ConcatFromSequence", "Optional",      "OptionalGetElement",
                                           "OptionalHasElement", "SequenceAt",    "SequenceConstruct",
                                           "SequenceEmpty",      "SequenceErase", "SequenceInsert",
                                           "SequenceLength",     "SequenceMap",   "SplitToSequence"};

/* The operators whose specification lets an output be asked for without changing the others. BatchNormalization's
 * extra outputs select training mode, and Attention's select a cache. */
#define NAMEABLE_OPS "Dropout GRU If LSTM LayerNormalization Loop MaxPool RNN Scan SoftmaxCrossEntropyLoss Split Unique"

typedef struct walk {
  uk_search *search;
  const uk_model *model;
  uk_name loop, scan, non_zero, suppression;
  uk_ids sequence_ops; /* those that the model mentions */
  uk_ids scopes;       /* the main graph, and all that it holds or calls */
  uint32_t *loop_of;   /* by scope: a Loop or Scan that it runs inside, or UK_NONE */
  bool *is_reached;    /* by scope */
} walk;

static bool is_standard(const walk *self, uint32_t node, uk_name op) {
  const uk_node *subject = &self->model->nodes.at[node];
  return subject->op == op && !subject->domain && uk_callee(self->model, node) == UK_NONE;
}

/* A function that is called both outside and inside a loop is listed twice. */
static void reach(walk *self, uint32_t scope, uint32_t loop) {
  if (scope == UK_NONE || (self->is_reached[scope] && (loop == UK_NONE || self->loop_of[scope] != UK_NONE))) return;
  self->is_reached[scope] = true;
  self->loop_of[scope] = loop;
  UK_PUSH(self->search->scratch, self->scopes, scope);
}

static void reach_scopes(walk *self) {
  const uk_model *model = self->model;
  reach(self, 0, UK_NONE);
  for (uint32_t i = 0; i < self->scopes.count; i++) {
    const uk_scope *scope = &model->scopes.at[self->scopes.at[i]];
    uint32_t loop = self->loop_of[self->scopes.at[i]];
    UK_EACH_CHILD(child, model, scope) {
      uint32_t owner = model->scopes.at[child].owner;
      if (owner == UK_NONE) continue;
      reach(self, child, is_standard(self, owner, self->loop) || is_standard(self, owner, self->scan) ? owner : loop);
    }
    if (model->functions.count == 0) continue;
    UK_EACH_NODE(n, scope) reach(self, uk_callee(model, n), loop);
  }
}

static void search_sequences(walk *self, uint32_t scope) {
  if (self->sequence_ops.count == 0) return;
  uk_diagnosis *diagnosis = self->search->diagnosis;
  uk_finding *finding = NULL;
  uint32_t count = 0, first = UK_NONE;
  UK_EACH_NODE(n, &self->model->scopes.at[scope]) {
    for (uint32_t i = 0; i < self->sequence_ops.count; i++) {
      if (!is_standard(self, n, self->sequence_ops.at[i])) continue;
      if (count++ == 0) {
        first = n;
        finding = uk_add_hazard(self->search, UK_CODE_TENSORRT_SEQUENCE_OP, scope);
      }
      if (finding) uk_add_site(diagnosis, finding, n, "is not supported");
    }
  }
  if (!finding) return;
  finding->count = count;
  finding->message =
      count == 1 ? uk_format(diagnosis->arena, "TensorRT does not support %s", uk_hazard_node(self->search, first))
                 : uk_format(diagnosis->arena, "%s use sequences or optionals, which TensorRT does not support",
                             uk_counted(diagnosis->arena, count, "node"));
  uk_add_note(diagnosis, finding, "TensorRT 10.1 lists the Sequence and Optional operators as unsupported.");
  finding->help =
      "Keep the values in one tensor instead of a list, or unroll the loop that builds the list, and export again.";
}

/* The parser's sort, which a function's body does not go through, takes the empty name for a name. */
static void search_omitted_outputs(walk *self, uint32_t scope) {
  const uk_model *model = self->model;
  const uk_scope *home = &model->scopes.at[scope];
  if (home->kind == UK_SCOPE_FUNCTION || home->node_count == 0) return;
  const uk_node *first = &model->nodes.at[home->first_node], *last = first + home->node_count - 1;
  uint32_t output_count = last->first_output + last->output_count - first->first_output, omitted = 0, left = 0;
  UK_EACH(o, first->first_output, output_count) omitted += model->outputs.at[o].name == 0;
  if (omitted < 2) return;

  uk_diagnosis *diagnosis = self->search->diagnosis;
  uk_finding *finding = uk_add_hazard(self->search, UK_CODE_TENSORRT_EMPTY_OUTPUTS, scope);
  UK_EACH(o, first->first_output, output_count) {
    if (model->outputs.at[o].name) continue;
    uint32_t node = model->outputs.at[o].node;
    bool is_nameable = uk_node_is_among(self->search, node, NAMEABLE_OPS);
    if (is_nameable) uk_add_repair(diagnosis, &uk_repair_name_output, UK_CODE_TENSORRT_EMPTY_OUTPUTS, o);
    left += !is_nameable;
    if (!finding) continue;
    const char *label = finding->site_count >= UK_LISTED_SITES
                            ? ""
                            : uk_format(diagnosis->arena, "omits output %u%s", o - model->nodes.at[node].first_output,
                                        is_nameable ? "" : ", and naming it could change what the node computes");
    uk_add_site(diagnosis, finding, node, label);
  }
  if (!finding) return;
  finding->count = omitted;
  finding->fixable = left < 2;
  finding->message = uk_format(diagnosis->arena, "TensorRT 8.6 to 10.1 takes %s for duplicates",
                               uk_counted(diagnosis->arena, omitted, "omitted output"));
  uk_add_note(diagnosis, finding,
              "Its parser reports \"Output name is not unique:\", then \"Failed to sort the model topologically\".");
  finding->help = finding->fixable ? "The repair gives them names."
                                   : "Drop omitted outputs that end a node's list, or name those that the operator "
                                     "lets you ask for. One may stay omitted.";
}

static void report_dynamic_shapes(walk *self, const uk_pairs *found, uint32_t start, uint32_t end) {
  uk_diagnosis *diagnosis = self->search->diagnosis;
  uint32_t loop = found->at[start].key;
  uk_finding *finding =
      uk_add_hazard(self->search, UK_CODE_TENSORRT_LOOP_DYNAMIC_SHAPE, self->model->nodes.at[loop].scope);
  if (!finding) return;
  finding->count = end - start;
  finding->message =
      uk_format(diagnosis->arena, "%s inside %s is a suspect if TensorRT fails",
                uk_show_name(diagnosis->arena, self->model, self->model->nodes.at[found->at[start].item].op),
                uk_hazard_node(self->search, loop));
  uk_add_site(diagnosis, finding, loop, "is the loop");
  for (uint32_t i = start; i < end; i++)
    uk_add_site(diagnosis, finding, found->at[i].item, "has an output whose shape depends on the data");
  uk_add_note(
      diagnosis, finding,
      "Users report failed builds with this pattern (NVIDIA/TensorRT#3372 and #4579). No version documents a ban.");
  finding->help = "Move the operator out of the loop, use a mask or a TopK of fixed size instead, or run this part "
                  "outside TensorRT.";
}

static void search_dynamic_shapes(walk *self) {
  if ((self->non_zero & self->suppression) == UK_NONE) return;
  uk_pairs found = {0};
  for (uint32_t s = 0; s < self->model->scopes.count; s++) {
    if (self->loop_of[s] == UK_NONE) continue;
    UK_EACH_NODE(n, &self->model->scopes.at[s]) {
      if (is_standard(self, n, self->non_zero) || is_standard(self, n, self->suppression))
        UK_PUSH(self->search->scratch, found, (uk_pair){self->loop_of[s], n});
    }
  }
  uk_pairs_sort(&found);
  for (uint32_t start = 0, end = 0; start < found.count; start = end) {
    end = uk_pairs_run_end(&found, start);
    report_dynamic_shapes(self, &found, start, end);
  }
}

void uk_find_tensorrt_hazards(uk_search *self) {
  const uk_model *model = self->model;
  walk graphs = {.search = self,
                 .model = model,
                 .loop = uk_operator(self, "Loop"),
                 .scan = uk_operator(self, "Scan"),
                 .non_zero = uk_operator(self, "NonZero"),
                 .suppression = uk_operator(self, "NonMaxSuppression"),
                 .loop_of = uk_new_ids(self->scratch, model->scopes.count),
                 .is_reached = UK_NEW(self->scratch, bool, model->scopes.count)};
  for (size_t i = 0; i < UK_COUNT(sequence_ops); i++) {
    uk_name op = uk_operator(self, sequence_ops[i]);
    if (op != UK_NONE) UK_PUSH(self->scratch, graphs.sequence_ops, op);
  }
  reach_scopes(&graphs);
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    if (!graphs.is_reached[s]) continue;
    search_sequences(&graphs, s);
    search_omitted_outputs(&graphs, s);
  }
  search_dynamic_shapes(&graphs);
  uk_search_control_flow(self, graphs.is_reached);
  if (self->diagnosis->inference) uk_search_limits(self, graphs.is_reached);
}

const uk_rule uk_rule_tensorrt_loop_dynamic_shape = {
    .name = "tensorrt-loop-dynamic-shape",
    .summary = "A loop holds an operator whose output shape depends on data, a suspect in TensorRT failures.",
    .meaning =
        "A NonZero or a NonMaxSuppression stands inside a Loop or a Scan, at any depth. Users report failed builds "
        "with this pattern (NVIDIA/TensorRT#3372 and #4579). No version documents a ban, so the model may build.",
    .example = "Loop body(i, go) {\n"
               "  hits = NonZero(mask)    # as from scores[scores > 0.25]\n"
               "}",
    .cure = "If the build fails, move the operator out of the loop, use a mask or a TopK of fixed size instead, or run "
            "that part outside TensorRT.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .hazard_of = UNKNOT_TARGET_TENSORRT,
    .format = &uk_onnx,
};

const uk_rule uk_rule_tensorrt_sequence_op = {
    .name = "tensorrt-sequence-op",
    .summary = "The model uses Sequence or Optional operators, which TensorRT does not support.",
    .meaning =
        "TensorRT 10.1 lists them as unsupported. They usually come from a Python list of tensors in scripted code.",
    .example = "s = SequenceConstruct(a, b)\n"
               "y = ConcatFromSequence(s)",
    .cure =
        "Keep the values in one tensor instead of a list, or unroll the loop that builds the list, and export again.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .hazard_of = UNKNOT_TARGET_TENSORRT,
    .format = &uk_onnx,
};

const uk_rule uk_rule_tensorrt_empty_outputs = {
    .name = "tensorrt-empty-outputs",
    .summary = "A graph omits two or more outputs, which TensorRT's parser takes for duplicates.",
    .meaning = "ONNX lets a node omit an optional output by giving it an empty name. The parser of TensorRT 8.6 to "
               "10.1 reports \"Output name is not unique:\", then \"Failed to sort the model topologically\".",
    .example = "h, \"\", s1 = LayerNormalization(x, gain)\n"
               "y, \"\", s2 = LayerNormalization(h, gain)    # \"\" again",
    .cure = "`unknot fix --target tensorrt` names the omitted outputs of Dropout, GRU, If, LSTM, LayerNormalization, "
            "Loop, MaxPool, RNN, Scan, SoftmaxCrossEntropyLoss, Split and Unique. It leaves other operators alone, "
            "because asking for an output can change what they compute.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .hazard_of = UNKNOT_TARGET_TENSORRT,
    .format = &uk_onnx,
};
