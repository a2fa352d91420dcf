#include "check/ambiguity.h"

#include "model/edges.h"
#include "model/format.h"

/* The flow of data through all scopes at once. Its vertices are the model's nodes, and then its values. */
typedef struct flow {
  uk_arena *arena;
  const uk_model *model;
  uk_ids from, to;
} flow;

static uint32_t vertex_of(const uk_model *model, uk_ref definition) {
  return definition & UK_VALUE_BIT ? model->nodes.count + (definition & ~UK_VALUE_BIT) : uk_producer(model, definition);
}

static void add_edge(flow *self, uint32_t from, uint32_t to) {
  UK_PUSH(self->arena, self->from, from);
  UK_PUSH(self->arena, self->to, to);
}

static void add_edges(flow *self) {
  const uk_model *model = self->model;
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    UK_EACH_USE(u, &model->nodes.at[n]) {
      if (model->uses.at[u].definition != UK_NONE) add_edge(self, vertex_of(model, model->uses.at[u].definition), n);
    }
  }
  for (uint32_t v = 0; v < model->values.count; v++) {
    const uk_value *value = &model->values.at[v];
    uint32_t owner = model->scopes.at[value->scope].owner;
    if (owner == UK_NONE || value->definition == UK_NONE) continue;
    if (value->kind == UK_VALUE_INPUT) add_edge(self, owner, vertex_of(model, v | UK_VALUE_BIT));
    if (value->kind == UK_VALUE_OUTPUT) add_edge(self, vertex_of(model, value->definition), owner);
  }
}

static uk_ids find_sources(uk_arena *arena, const uk_model *model, uk_ids contested) {
  uk_ids sources = {0};
  for (uint32_t i = 0; i < contested.count; i++) UK_PUSH(arena, sources, vertex_of(model, contested.at[i]));
  for (uint32_t i = 0; i < model->shadows.count; i++) {
    uint32_t producer = uk_producer(model, model->shadows.at[i].later);
    if (producer != UK_NONE && model->scopes.at[model->nodes.at[producer].scope].order != UK_IN_ORDER)
      UK_PUSH(arena, sources, producer);
  }
  for (uint32_t i = 0; model->format->names_values && i < model->duplicates.count; i++) {
    uint32_t producer = uk_producer(model, model->duplicates.at[i].earlier);
    if (producer == UK_NONE || (i > 0 && model->duplicates.at[i].earlier == model->duplicates.at[i - 1].earlier))
      continue;
    UK_EACH_USE(u, &model->nodes.at[producer]) {
      if (uk_producer(model, model->uses.at[u].definition) == producer) UK_PUSH(arena, sources, producer);
    }
  }
  return sources;
}

const bool *uk_find_ambiguous_nodes(uk_arena *arena, const uk_model *model, uk_ids contested) {
  uk_ids pending = find_sources(arena, model, contested);
  if (pending.count == 0) return NULL;
  flow graph = {.arena = arena, .model = model};
  add_edges(&graph);
  unknot_edges edges = {model->nodes.count + model->values.count, graph.from.count, graph.from.at, graph.to.at};
  uk_csr readers = uk_group_edges(arena, &edges, edges.from);
  bool *is_reached = UK_NEW(arena, bool, edges.node_count);
  while (pending.count > 0) {
    uint32_t vertex = pending.at[--pending.count];
    if (is_reached[vertex]) continue;
    is_reached[vertex] = true;
    for (uint32_t i = readers.offsets[vertex]; i < readers.offsets[vertex + 1]; i++)
      UK_PUSH(arena, pending, edges.to[readers.edges[i]]);
  }
  return is_reached;
}
