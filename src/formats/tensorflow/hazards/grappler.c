/* The two ways in which old versions of Grappler's HoistCWiseUnaryChainsStage made a cycle. That stage moves a unary op
 * that every branch shares to the other side of a concat or a split, if nothing else reads the op. */
#include "formats/tensorflow/hazards/grappler.h"

static void note_consumer(uk_grappler_search *self, uint32_t producer, uint32_t consumer) {
  uint32_t *known = &self->consumer[producer];
  *known = *known == UK_NONE || *known == consumer ? consumer : UK_GRAPPLER_SEVERAL;
}

void uk_grappler_index(uk_grappler_search *self) {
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

void uk_find_grappler_hazards(uk_search *self) {
  const uk_model *model = self->model;
  uk_name concat = uk_operator(self, "Concat"), concat_v2 = uk_operator(self, "ConcatV2");
  uk_name split = uk_operator(self, "Split"), split_v = uk_operator(self, "SplitV");
  if ((concat & concat_v2 & split & split_v) == UK_NONE) return;
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    const uk_scope *scope = &model->scopes.at[s];
    uk_grappler_search inside = {
        .search = self, .model = model, .arena = self->scratch, .scope = s, .first = scope->first_node};
    UK_EACH_NODE(n, scope) {
      uk_name op = model->nodes.at[n].op;
      if (op == concat || op == concat_v2) uk_grappler_search_concat(&inside, n, op == concat);
      if (op == split || op == split_v) uk_grappler_search_split(&inside, n);
    }
    if (inside.gates.count > 0) uk_grappler_search_gates(&inside);
  }
}
