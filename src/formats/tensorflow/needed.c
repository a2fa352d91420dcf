/* A runtime runs only the nodes that the outputs depend on. */
#include "formats/tensorflow/tensorflow.h"

typedef struct search {
  uk_arena *arena;
  const uk_model *model;
  bool *is_needed, *is_entered; /* by node, and by scope */
  uk_ids stack;
} search;

static void need(search *self, uint32_t node) {
  if (node == UK_NONE || self->is_needed[node]) return;
  self->is_needed[node] = true;
  UK_PUSH(self->arena, self->stack, node);
}

static void enter(search *self, uint32_t s) {
  const uk_model *model = self->model;
  if (s == UK_NONE || self->is_entered[s]) return;
  self->is_entered[s] = true;
  bool has_outputs = false;
  UK_EACH_VALUE(v, &model->scopes.at[s]) {
    bool is_awaited = model->values.at[v].kind == UK_VALUE_CONTROL_OUTPUT && !uk_tf_details_of(model)->is_lenient;
    if (!uk_tf_details_of(model)->declarations.at[v].is_output && !is_awaited) continue;
    uint32_t producer = uk_producer(model, model->values.at[v].definition);
    has_outputs |= producer != UK_NONE;
    need(self, producer);
  }
  if (model->scopes.at[s].kind != UK_SCOPE_MAIN) return;
  uk_name restores = uk_tf_graph_of(model, s)->restore_node;
  UK_EACH_NODE(n, &model->scopes.at[s]) {
    if (!has_outputs || (restores && model->nodes.at[n].name == restores)) need(self, n);
  }
}

const bool *uk_tf_find_needed(uk_arena *arena, const uk_model *model) {
  search self = {
      arena, model, UK_NEW(arena, bool, model->nodes.count + 1), UK_NEW(arena, bool, model->scopes.count), {0}};
  uint32_t *first_call = uk_new_ids(arena, model->nodes.count + 1);
  for (uint32_t i = model->calls.count; i-- > 0;) first_call[model->calls.at[i].node] = i;
  for (uint32_t s = 0; s < uk_tf_details_of(model)->graphs.count; s++) enter(&self, s);
  while (self.stack.count > 0) {
    uint32_t n = self.stack.at[--self.stack.count];
    const uk_node *node = &model->nodes.at[n];
    UK_EACH_USE(u, node) need(&self, uk_producer(model, model->uses.at[u].definition));
    enter(&self, uk_callee(model, n));
    for (uint32_t i = first_call[n]; i < model->calls.count && model->calls.at[i].node == n; i++)
      enter(&self, uk_find_function(model, node->scope, model->calls.at[i].name, 0, 0));
  }
  return self.is_needed;
}
