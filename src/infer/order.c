/* The order in which to visit the nodes of a scope that lists them out of order. */
#include "infer/inference.h"

/* The edges into a node, which are consecutive. `next` is the first that has not been followed. */
typedef struct incoming {
  uint32_t next, end, first_producer;
  bool is_reached;
} incoming;

/* Depth first, producers before readers. The edge that closes a cycle is passed over. */
const uint32_t *uk_visiting_order(uk_arena *arena, const uk_model *model, uint32_t scope) {
  uk_arena *scratch = uk_arena_new(arena->job);
  uk_scope_graph graph = uk_scope_graph_of(scratch, model, scope, 0);
  uint32_t count = graph.edges.node_count, done = 0;
  uint32_t *order = UK_NEW(arena, uint32_t, count), *stack = UK_NEW(scratch, uint32_t, count);
  incoming *nodes = UK_NEW(scratch, incoming, count);
  for (uint32_t e = 0; e < graph.edges.edge_count; e++) {
    incoming *reader = &nodes[graph.to[e]];
    if (reader->end == 0) *reader = (incoming){.next = e, .first_producer = graph.from[e]};
    reader->end = e + 1;
  }
  for (uint32_t root = 0; root < count; root++) {
    uint32_t height = 0;
    for (uint32_t node = root;;) {
      if (!nodes[node].is_reached) {
        nodes[node].is_reached = true;
        stack[height++] = node;
        if (nodes[node].next < nodes[node].end) {
          nodes[node].next++;
          node = nodes[node].first_producer;
          continue;
        }
      }
      while (height > 0 && nodes[stack[height - 1]].next == nodes[stack[height - 1]].end)
        order[done++] = stack[--height];
      if (height == 0) break;
      node = graph.from[nodes[stack[height - 1]].next++];
    }
  }
  uk_arena_free(scratch);
  return order;
}

/* Shuffled nodes lie all over memory. Each of these is found through the one that was fetched some nodes before. */
void uk_fetch_ahead(const uk_inference *self, const uk_scope *scope, const uint32_t *order, uint32_t left) {
#ifdef __wasm__
  (void)self, (void)scope, (void)order, (void)left;
#else
  enum { STAGE = 4 };
  const uk_model *model = self->model;
  if (left <= 3 * STAGE) return;
  const uk_node *nodes = model->nodes.at + scope->first_node;
  const uk_node *far = &nodes[order[3 * STAGE]], *middle = &nodes[order[2 * STAGE]], *near = &nodes[order[STAGE]];
  UK_FETCH_NEXT(far);
  UK_FETCH_NEXT(&far->has_trace);
  if (middle->input_count > 0) UK_FETCH_NEXT(&model->uses.at[middle->first_input]);
  if (middle->output_count > 0) UK_FETCH_NEXT(&model->outputs.at[middle->first_output]);
  UK_FETCH_NEXT(&self->facts.at[middle->first_output]);
  if (self->declarations) UK_FETCH_NEXT(&self->declarations[middle->first_output]);
  uk_ref last = near->input_count > 0 ? model->uses.at[near->first_input + near->input_count - 1].definition : UK_NONE;
  if (last != UK_NONE) UK_FETCH_NEXT(&self->facts.at[uk_slot(self, last)]);
#endif
}
