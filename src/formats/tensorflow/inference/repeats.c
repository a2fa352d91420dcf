/* Which nodes may take the outputs of an earlier one that is like them: see infer/memos.h. */
#include "formats/tensorflow/inference/inference.h"

bool uk_tf_is_repeatable(const uk_tf_known *known, uk_bytes op) {
  const uk_tf_operator *definition = known->definition;
  if (!definition || known->is_internal || known->takes_functions || uk_bytes_start(op, "Placeholder")) return false;
  for (uint32_t i = 0; i < definition->inputs.count; i++)
    if (definition->inputs.at[i].is_reference) return false;
  const uk_tf_argument *output = definition->outputs.at;
  return definition->outputs.count == 1 && output->count_attribute == UK_NONE && !output->is_type_list;
}

/* A port that is named may be one that its node lacks. */
static bool reads_first_ports(const uk_model *model, const uk_tf_state *state, const uk_node *node) {
  UK_EACH_USE(u, node) {
    const uk_use *use = &model->uses.at[u];
    uint32_t producer = uk_producer(model, use->definition);
    if (use->name != use->text || producer == UK_NONE) return false;
    uk_tf_ports ports = state->ports[producer];
    if (!ports.known || ports.starts || ports.known->definition->outputs.count == 0) return false;
  }
  return true;
}

bool uk_tf_may_repeat(void *format_state, uint32_t index) {
  uk_tf_state *state = format_state;
  const uk_model *model = state->diagnosis->model;
  const uk_node *node = &model->nodes.at[index];
  if (model->source.text || state->gates || state->loops || state->mismatches || state->has_reshaped_resource)
    return false;
  if ((state->is_needed && !state->is_needed[index]) || (state->is_lenient && node->role == UK_ROLE_CONSTANT))
    return false;
  const uk_tf_known *known = uk_tf_known_operator(state, index, state->release);
  if (!known->is_repeatable || !reads_first_ports(model, state, node)) return false;
  state->ports[index] = (uk_tf_ports){known, NULL}; /* as a visit leaves it */
  return true;
}
