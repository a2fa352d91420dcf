#include "model/edges.h"

void uk_scope_graph_add(uk_scope_graph *self, uint32_t from, uint32_t to, uk_ref use) {
  uint32_t edge = self->edges.edge_count++;
  self->from[edge] = from;
  self->to[edge] = to;
  self->uses[edge] = use;
}

uk_scope_graph uk_scope_graph_of(uk_arena *arena, const uk_model *model, uint32_t scope, uint32_t spare) {
  const uk_scope *home = &model->scopes.at[scope];
  uint32_t first = home->first_node;
  size_t room = (size_t)home->capture_count + spare;
  if (home->node_count > 0) {
    const uk_node *last = &model->nodes.at[first + home->node_count - 1];
    room += last->first_input + last->input_count - model->nodes.at[first].first_input;
  }
  uk_scope_graph self = {
      .from = UK_NEW(arena, uint32_t, room), .to = UK_NEW(arena, uint32_t, room), .uses = UK_NEW(arena, uk_ref, room)};
  self.edges = (unknot_edges){home->node_count, 0, self.from, self.to};

  uint32_t capture = home->first_capture, captures_end = capture + home->capture_count;
  UK_EACH_NODE(n, home) {
    UK_EACH_USE(u, &model->nodes.at[n]) {
      uint32_t from = uk_producer(model, model->uses.at[u].definition) - first; /* wraps for another scope's, or none */
      if (from < home->node_count && model->uses.at[u].kind != UK_USE_LOOP_BACK)
        uk_scope_graph_add(&self, from, n - first, u);
    }
    for (; capture < captures_end && model->captures.at[capture].owner == n; capture++) {
      uk_ref use = model->captures.at[capture].use;
      uk_scope_graph_add(&self, uk_producer(model, uk_use_definition(model, use)) - first, n - first, use);
    }
  }
  return self;
}

uk_edge_kind uk_edge_kind_of(const uk_model *model, uint32_t scope, uk_ref use) {
  if (use == UK_NONE) return UK_EDGE_EXTRA;
  const uk_scope *home = &model->scopes.at[scope];
  if (use & UK_VALUE_BIT) return uk_ref_value(model, use)->scope == scope ? UK_EDGE_DATA : UK_EDGE_CAPTURE;
  if (home->node_count == 0) return UK_EDGE_CAPTURE;
  const uk_node *first = &model->nodes.at[home->first_node], *last = first + home->node_count - 1;
  if (use < first->first_input || use >= last->first_input + last->input_count) return UK_EDGE_CAPTURE;
  uk_use_kind kind = model->uses.at[use].kind;
  return kind == UK_USE_DATA ? UK_EDGE_DATA : kind == UK_USE_CONTROL ? UK_EDGE_CONTROL : UK_EDGE_LOOP_BACK;
}

const char *uk_edge_kind_name(uk_edge_kind kind) {
  static const char *const names[] = {"data", "control", "capture", "loop-back", "extra", "call"};
  return names[kind];
}

uk_csr uk_group_edges(uk_arena *arena, const unknot_edges *graph, const uint32_t *ends) {
  uk_csr csr = {UK_NEW(arena, uint32_t, (size_t)graph->node_count + 1), UK_NEW(arena, uint32_t, graph->edge_count)};
  uk_csr_fill(csr, ends, graph->edge_count, graph->node_count);
  return csr;
}

void uk_sort_tasks(uk_job *job, unknot_sorter *sorter, unknot_order order, unknot_sort_task *tasks, size_t count) {
  unknot_error error;
  if (unknot_sorter_sort(sorter, order, tasks, count, &error) != UNKNOT_OK)
    uk_fail(job, error.status, "%s", error.message);
}
