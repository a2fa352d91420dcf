#include "formats/tensorflow/hazards/grappler.h"

/* Of one graph, whose control inputs take a search. Keeps the time linear. */
enum { MAX_DISTANT_SPLITS = 4096 };

/* Of "a", "a:1" or "a:output:1". */
static uint32_t port_of(uk_bytes input) {
  size_t start = input.length;
  while (start > 0 && input.at[start - 1] != ':') start--;
  uint64_t port = 0;
  return start > 0 && uk_bytes_decimal(uk_bytes_from(input, start), &port) ? (uint32_t)port : 0;
}

/* Lists the split's readers in `ports`. Returns whether the optimizer would hoist them. */
static bool list_readers(uk_grappler_search *self, uint32_t split) {
  const uk_model *model = self->model;
  const uint32_t *offset = &self->outgoing.offsets[split - self->first];
  self->ports.count = 0;
  UK_EACH(i, offset[0], offset[1] - offset[0]) {
    uint32_t edge = self->outgoing.edges[i], reader = self->graph.to[edge];
    const uk_use *use = &model->uses.at[self->graph.uses[edge]];
    const uk_use *leading = &model->uses.at[model->nodes.at[self->first + reader].first_input];
    if (use->kind == UK_USE_CONTROL) {
      if (leading->kind != UK_USE_CONTROL) return false;
      self->waits_for[reader] = split;
      continue;
    }
    if (use != leading || self->consumer[reader] >= UK_GRAPPLER_SEVERAL) return false;
    UK_PUSH(self->arena, self->ports, (uk_pair){port_of(uk_name_bytes(model, use->text)), self->first + reader});
  }
  if (self->ports.count < 2) return false;
  uk_pairs_sort(&self->ports);
  uint32_t head = self->ports.at[0].item;
  bool is_identity = uk_name_is(model, model->nodes.at[head].op, "Identity");
  for (uint32_t i = 0; i < self->ports.count; i++) {
    const uk_node *reader = &model->nodes.at[self->ports.at[i].item];
    if (reader->op != model->nodes.at[head].op) return false;
    if (i > 0 && self->ports.at[i].key == self->ports.at[i - 1].key) return false;
    if (is_identity && reader->input_count == 1) return false; /* pruned before the arithmetic optimizer runs */
  }
  return is_identity || uk_node_is_among(self->search, head, UK_GRAPPLER_HOISTED_OPS);
}

/* `ports` holds the split's readers. */
static void report_split(uk_grappler_search *self, uint32_t split, uint32_t gate) {
  uk_diagnosis *diagnosis = self->search->diagnosis;
  uk_finding *finding = uk_add_hazard(self->search, UK_CODE_GRAPPLER_SPLIT_HOIST, self->scope);
  if (!finding) return;
  uk_arena *arena = diagnosis->arena;
  uint32_t head = self->ports.at[0].item;
  const char *op = uk_show_name(arena, self->model, self->model->nodes.at[head].op);
  finding->message =
      uk_format(arena, "TensorFlow 1.11 to 1.14 and 2.0 can make a cycle at %s", uk_hazard_node(self->search, split));
  uk_add_site(diagnosis, finding, split,
              uk_format(arena, "feeds only %s %s nodes", uk_number(arena, self->ports.count), op));
  uk_add_site(diagnosis, finding, gate, "waits on the split, and is their control input");
  uk_add_site(diagnosis, finding, head, "is moved ahead of the split, with that control input");
  uk_add_note(diagnosis, finding,
              "The arithmetic optimizer makes the cycle. TensorFlow then logs \"The graph couldn't be sorted in "
              "topological order\", and falls back to the unoptimized graph.");
  uk_add_note(diagnosis, finding, "Training a concat of more than 16 activations builds this pattern.");
  finding->help = "Upgrade to TensorFlow 1.15, or to 2.1 or later. Or apply the activation after the concat, pass "
                  "gate_gradients=GATE_NONE to minimize(), or turn arithmetic optimization off.";
}

/* The hoisted op takes the readers' control inputs with it, so one that waits on the split closes a cycle. */
void uk_grappler_search_split(uk_grappler_search *self, uint32_t split) {
  uk_grappler_index(self);
  if (!list_readers(self, split)) return;
  uint32_t asked = self->gates.count;
  for (uint32_t i = 0; i < self->ports.count; i++) {
    UK_EACH_USE(u, &self->model->nodes.at[self->ports.at[i].item]) {
      uint32_t gate = uk_grappler_producer(self->model, u);
      if (self->model->uses.at[u].kind != UK_USE_CONTROL || gate == UK_NONE) continue;
      if (self->waits_for[gate - self->first] == split) {
        self->splits.count = self->gates.count = asked;
        report_split(self, split, gate);
        return;
      }
      if (self->distant_splits == MAX_DISTANT_SPLITS) continue;
      UK_PUSH(self->arena, self->splits, split - self->first);
      UK_PUSH(self->arena, self->gates, gate - self->first);
    }
  }
  self->distant_splits += self->gates.count > asked;
}

void uk_grappler_search_gates(uk_grappler_search *self) {
  unknot_edges questions = {self->graph.edges.node_count, self->gates.count, self->splits.at, self->gates.at};
  bool *waits = UK_NEW(self->arena, bool, self->gates.count);
  uk_require(self->arena->job, uk_graph_reaches(&self->graph.edges, &questions, waits));
  uint32_t reported = UK_NONE;
  for (uint32_t i = 0; i < self->gates.count; i++) {
    if (!waits[i] || self->splits.at[i] == reported) continue;
    reported = self->splits.at[i];
    list_readers(self, self->first + reported);
    report_split(self, self->first + reported, self->first + self->gates.at[i]);
  }
}

const uk_rule uk_rule_grappler_split_hoist = {
    .name = "grappler-split-hoist",
    .summary = "Old versions of TensorFlow's optimizer make a cycle at this split.",
    .meaning = "Every output of a Split or SplitV goes only to the same unary op, each of those has one consumer, and "
               "they have a control input that waits on the split. Training a concat of more than 16 activations "
               "builds this. In TensorFlow 1.11 to 1.14 and 2.0, the arithmetic optimizer moves the op ahead of the "
               "split with its control input. TensorFlow logs \"The graph couldn't be sorted in topological order\", "
               "and falls back to the unoptimized graph.",
    .example = "split = SplitV(gradient, sizes, axis)\n"
               "gate = NoOp(^split)\n"
               "a = Identity(split:0, ^gate)\n"
               "b = Identity(split:1, ^gate)",
    .cure = "Upgrade to 1.15, or to 2.1 or later. Or apply the activation after the concat, pass "
            "`gate_gradients=GATE_NONE` to `minimize()`, or turn arithmetic optimization off.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .hazard_of = UNKNOT_TARGET_TENSORFLOW,
    .format = &uk_tensorflow,
};
