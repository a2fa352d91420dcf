#include "formats/tensorflow/hazards/grappler.h"

enum { MAX_IDENTITIES = 16 }; /* in a row, that are looked through */

/* The node behind an input, once the pruner has removed plain Identity nodes. With `alone`, UK_NONE if anything else
 * reads a node on the way. */
static uint32_t pruned_producer(const uk_grappler_search *self, uint32_t use, bool alone) {
  for (uint32_t steps = 0; steps < MAX_IDENTITIES; steps++) {
    uint32_t n = uk_grappler_producer(self->model, use);
    if (n == UK_NONE || (alone && self->consumer[n - self->first] == UK_GRAPPLER_SEVERAL)) break;
    const uk_node *node = &self->model->nodes.at[n];
    if (node->input_count != 1 || !uk_name_is(self->model, node->op, "Identity")) return n;
    use = node->first_input;
  }
  return UK_NONE;
}

/* Such a node is folded before the arithmetic optimizer runs. */
static bool reads_constant(const uk_grappler_search *self, uint32_t n) {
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

static void report_concat(uk_grappler_search *self, uint32_t concat, uint32_t repeated, uint32_t times) {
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
void uk_grappler_search_concat(uk_grappler_search *self, uint32_t concat, bool axis_is_first) {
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
  if (times < 2 || !uk_node_is_among(self->search, head, UK_GRAPPLER_HOISTED_OPS)) return;
  uk_grappler_index(self);
  UK_EACH(u, start, data_inputs - 1) {
    if (pruned_producer(self, u, true) == UK_NONE) return;
  }
  report_concat(self, concat, head, times);
}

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
