/* The two ways in which old versions of Grappler's HoistCWiseUnaryChainsStage made a cycle. That stage moves a unary op
 * that every branch shares to the other side of a concat or a split, if nothing else reads the op. */
#include "formats/tensorflow/rules/rules.h"

/* The ops that TensorFlow 1.14 was seen to hoist. */
#define HOISTED_OPS                                                                                                    \
  "Abs Acos Acosh Asin Asinh Atan Atanh Ceil CheckNumerics Cos Cosh Digamma Erfc Exp Expm1 Floor Inv Lgamma Log "      \
  "Log1p Neg Reciprocal Relu Relu6 Rint Round Rsqrt Selu Sigmoid Sign Sin Snapshot Softplus Softsign Sqrt Square"

#define SEVERAL (UK_NONE - 1)

enum {
  MAX_IDENTITIES = 16,      /* in a row, that are looked through */
  MAX_DISTANT_SPLITS = 4096 /* of one graph, whose control inputs take a search. Keeps the time linear */
};

/* One scope. Nodes are the model's, but `graph` and the arrays count from `first`. */
typedef struct scope_search {
  uk_search *search;
  const uk_model *model;
  uk_arena *arena;
  uint32_t scope, first;
  uk_scope_graph graph;
  uk_csr outgoing;
  uint32_t *consumer;   /* each node's only one, SEVERAL, or UK_NONE. A function's return counts as the node itself */
  uint32_t *waits_for;  /* the latest split that the node was seen to have as a control input */
  uk_pairs ports;       /* scratch: the outputs of a split, and the nodes that read them */
  uk_ids splits, gates; /* control inputs of a split's readers that may wait on it from afar */
  uint32_t distant_splits;
} scope_search;

static void note_consumer(scope_search *self, uint32_t producer, uint32_t consumer) {
  uint32_t *known = &self->consumer[producer];
  *known = *known == UK_NONE || *known == consumer ? consumer : SEVERAL;
}

static void index_scope(scope_search *self) {
  if (self->consumer) return;
  const uk_scope *scope = &self->model->scopes.at[self->scope];
  self->graph = uk_scope_graph_of(self->arena, self->model, self->scope, 0);
  self->outgoing = uk_group_edges(self->arena, &self->graph.edges, self->graph.from);
  self->consumer = uk_new_ids(self->arena, scope->node_count);
  self->waits_for = uk_new_ids(self->arena, scope->node_count);
  for (uint32_t e = 0; e < self->graph.edges.edge_count; e++)
    note_consumer(self, self->graph.from[e], self->graph.to[e]);
  UK_EACH_VALUE(v, scope) {
    const uk_value *value = &self->model->values.at[v];
    uint32_t producer = uk_producer(self->model, value->definition);
    if (value->kind == UK_VALUE_OUTPUT && producer != UK_NONE)
      note_consumer(self, producer - self->first, producer - self->first);
  }
}

static uint32_t producer_of(const uk_model *model, uint32_t use) {
  return uk_producer(model, model->uses.at[use].definition);
}

/* ---- Concat ---- */

/* The node behind an input, once the pruner has removed plain Identity nodes. With `alone`, UK_NONE if anything else
 * reads a node on the way. */
static uint32_t pruned_producer(const scope_search *self, uint32_t use, bool alone) {
  for (uint32_t steps = 0; steps < MAX_IDENTITIES; steps++) {
    uint32_t n = producer_of(self->model, use);
    if (n == UK_NONE || (alone && self->consumer[n - self->first] == SEVERAL)) break;
    const uk_node *node = &self->model->nodes.at[n];
    if (node->input_count != 1 || !uk_name_is(self->model, node->op, "Identity")) return n;
    use = node->first_input;
  }
  return UK_NONE;
}

/* Such a node is folded before the arithmetic optimizer runs. */
static bool reads_constant(const scope_search *self, uint32_t n) {
  const uk_node *node = &self->model->nodes.at[n];
  uint32_t source = node->input_count > 0 ? pruned_producer(self, node->first_input, false) : UK_NONE;
  return source != UK_NONE && self->model->nodes.at[source].role == UK_ROLE_CONSTANT;
}

/* The optimizer first merges nodes with the same op and inputs, so those count as one. */
static bool are_twins(const uk_model *model, uint32_t a, uint32_t b) {
  const uk_node *one = &model->nodes.at[a], *other = &model->nodes.at[b];
  return a == b || (one->input_count == 1 && other->input_count == 1 &&
                    model->uses.at[one->first_input].text == model->uses.at[other->first_input].text);
}

static void report_concat(scope_search *self, uint32_t concat, uint32_t repeated, uint32_t times) {
  uk_diagnosis *diagnosis = self->search->diagnosis;
  uk_finding *finding = uk_add_hazard(self->search, UK_CODE_GRAPPLER_CONCAT_HOIST, self->scope);
  if (!finding) return;
  uk_arena *arena = diagnosis->arena;
  finding->message =
      uk_format(arena, "TensorFlow 1.11 to 2.1 can make a cycle at %s", uk_hazard_node(self->search, concat));
  uk_add_site(diagnosis, finding, repeated, "is moved behind the concat");
  uk_add_site(diagnosis, finding, concat, uk_format(arena, "reads that result %s times", uk_number(arena, times)));
  uk_add_note(diagnosis, finding,
              "The arithmetic optimizer makes the concat its own input. TensorFlow then logs \"The graph couldn't be "
              "sorted in topological order\" or \"has self cycle fanin\", and falls back to the unoptimized graph.");
  finding->help =
      "Upgrade to TensorFlow 2.2 or later, repeat the value with tf.tile, or turn arithmetic optimization off.";
}

/* The op at the first input is reused behind the concat. Any other input that is the same op then reads the concat. */
static void search_concat(scope_search *self, uint32_t concat, bool axis_is_first) {
  const uk_model *model = self->model;
  const uk_node *node = &model->nodes.at[concat];
  uint32_t data_inputs = 0;
  while (data_inputs < node->input_count && model->uses.at[node->first_input + data_inputs].kind == UK_USE_DATA)
    data_inputs++;
  if (data_inputs < 3) return;
  uint32_t start = node->first_input + axis_is_first, head = pruned_producer(self, start, false), times = 0;
  if (head == UK_NONE) return;
  UK_EACH(u, start, data_inputs - 1) {
    uint32_t producer = pruned_producer(self, u, false);
    if (producer == UK_NONE || model->nodes.at[producer].op != model->nodes.at[head].op ||
        reads_constant(self, producer))
      return;
    times += are_twins(model, head, producer);
  }
  if (times < 2 || !uk_node_is_among(self->search, head, HOISTED_OPS)) return;
  index_scope(self);
  UK_EACH(u, start, data_inputs - 1) {
    if (pruned_producer(self, u, true) == UK_NONE) return;
  }
  report_concat(self, concat, head, times);
}

/* ---- Split ---- */

/* Of "a", "a:1" or "a:output:1". */
static uint32_t port_of(uk_bytes input) {
  size_t start = input.length;
  while (start > 0 && input.at[start - 1] != ':') start--;
  uint64_t port = 0;
  return start > 0 && uk_bytes_decimal(uk_bytes_from(input, start), &port) ? (uint32_t)port : 0;
}

/* Lists the split's readers in `ports`. Returns whether the optimizer would hoist them. */
static bool list_readers(scope_search *self, uint32_t split) {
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
    if (use != leading || self->consumer[reader] >= SEVERAL) return false;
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
  return is_identity || uk_node_is_among(self->search, head, HOISTED_OPS);
}

/* `ports` holds the split's readers. */
static void report_split(scope_search *self, uint32_t split, uint32_t gate) {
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
static void search_split(scope_search *self, uint32_t split) {
  index_scope(self);
  if (!list_readers(self, split)) return;
  uint32_t asked = self->gates.count;
  for (uint32_t i = 0; i < self->ports.count; i++) {
    UK_EACH_USE(u, &self->model->nodes.at[self->ports.at[i].item]) {
      uint32_t gate = producer_of(self->model, u);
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

static void search_distant_gates(scope_search *self) {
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

void uk_find_grappler_hazards(uk_search *self) {
  const uk_model *model = self->model;
  uk_name concat = uk_operator(self, "Concat"), concat_v2 = uk_operator(self, "ConcatV2");
  uk_name split = uk_operator(self, "Split"), split_v = uk_operator(self, "SplitV");
  if ((concat & concat_v2 & split & split_v) == UK_NONE) return;
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    const uk_scope *scope = &model->scopes.at[s];
    scope_search inside = {
        .search = self, .model = model, .arena = self->scratch, .scope = s, .first = scope->first_node};
    UK_EACH_NODE(n, scope) {
      uk_name op = model->nodes.at[n].op;
      if (op == concat || op == concat_v2) search_concat(&inside, n, op == concat);
      if (op == split || op == split_v) search_split(&inside, n);
    }
    if (inside.gates.count > 0) search_distant_gates(&inside);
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

const uk_rule uk_rule_grappler_concat_hoist = {
    .name = "grappler-concat-hoist",
    .summary = "Old versions of TensorFlow's optimizer make a cycle at this concat.",
    .meaning = "All inputs of a concat come from one kind of unary op that nothing else reads, and the first is read "
               "again. In TensorFlow 1.11 to 2.1, the arithmetic optimizer moves the op behind the concat, which ends "
               "up as its own input. TensorFlow logs \"The graph couldn't be sorted in topological order\", and falls "
               "back to the unoptimized graph.",
    .example = "e = Exp(a)\n"
               "c = ConcatV2(e, e, axis)",
    .cure = "Upgrade to 2.2 or later, repeat the value with `tf.tile`, or turn arithmetic optimization off.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .hazard_of = UNKNOT_TARGET_TENSORFLOW,
    .format = &uk_tensorflow,
};
