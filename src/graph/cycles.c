/* Strongly connected components (Tarjan, 1972, with an explicit stack) and shortest cycles. */
#include "graph/graph.h"
#include "graph/scratch.h"

#include <string.h>

#define ASSIGNED UINT32_MAX

/* A search of a shuffled graph waits for memory at every step, so all that a step reads of a node is kept together. */
typedef struct node_state {
  uint32_t visit;       /* when it was first seen, from 1; 0 before that, and ASSIGNED once it has a component */
  uint32_t low;         /* the earliest visit it reaches among nodes without a component */
  uint32_t cursor, end; /* what is left of its targets */
} node_state;

typedef struct search {
  node_state *nodes;
  uint32_t *targets; /* of the edges, grouped by their source */
  uint32_t *component;
  uint32_t *path; /* from the root to the node in hand */
  uint32_t *open; /* visited nodes without a component */
  uint32_t visits, path_length, open_count, component_count;
} search;

static void enter(search *self, uint32_t node) {
  self->nodes[node].visit = self->nodes[node].low = ++self->visits;
  self->path[self->path_length++] = node;
  self->open[self->open_count++] = node;
}

static void leave(search *self, uint32_t node) {
  node_state *state = &self->nodes[node];
  self->path_length--;
  if (state->low < state->visit) {
    node_state *parent = &self->nodes[self->path[self->path_length - 1]];
    if (state->low < parent->low) parent->low = state->low;
    return;
  }
  while (state->visit != ASSIGNED) {
    uint32_t member = self->open[--self->open_count];
    self->nodes[member].visit = ASSIGNED;
    self->component[member] = self->component_count;
  }
  self->component_count++;
}

static void explore(search *self, uint32_t root) {
  enter(self, root);
  while (self->path_length > 0) {
    uint32_t node = self->path[self->path_length - 1];
    node_state *state = &self->nodes[node];
    if (state->cursor == state->end) {
      leave(self, node);
      continue;
    }
    uint32_t next = self->targets[state->cursor++];
    if (self->nodes[next].visit == 0)
      enter(self, next);
    else if (self->nodes[next].visit < state->low)
      state->low = self->nodes[next].visit;
  }
}

unknot_status uk_graph_components(const unknot_edges *graph, uk_csr outgoing, uint32_t *component,
                                  uint32_t *component_count) {
  enum { STATE_IDS = sizeof(node_state) / sizeof(uint32_t) };
  uint32_t count = graph->node_count, edge_count = outgoing.offsets[count];
  uint32_t *block = uk_ids_new((STATE_IDS + 2) * (uint64_t)count + edge_count);
  if (!block) return UNKNOT_OUT_OF_MEMORY;
  uint32_t *rest = block;
  search self = {.nodes = (node_state *)uk_ids_take(&rest, STATE_IDS * (size_t)count), .component = component};
  self.targets = uk_ids_take(&rest, edge_count);
  self.path = uk_ids_take(&rest, count);
  self.open = uk_ids_take(&rest, count);
  for (uint32_t node = 0; node < count; node++)
    self.nodes[node] = (node_state){.cursor = outgoing.offsets[node], .end = outgoing.offsets[node + 1]};
  for (uint32_t i = 0; i < edge_count; i++) self.targets[i] = graph->to[outgoing.edges[i]];

  /* Starting from the last node keeps the numbering close to the nodes' own order. */
  for (uint32_t root = count; root-- > 0;)
    if (self.nodes[root].visit == 0) explore(&self, root);
  /* The search finishes consumers before their producers. */
  for (uint32_t node = 0; node < count; node++) component[node] = self.component_count - 1 - component[node];
  *component_count = self.component_count;
  free(block);
  return UNKNOT_OK;
}

/* Searches breadth first from the edge's head until it meets the edge's tail. Returns the length of `queue`. */
static uint32_t search_round(const unknot_edges *graph, uk_csr outgoing, const uint32_t *component, uint32_t edge,
                             uint32_t *via, uint32_t *queue) {
  uint32_t start = graph->to[edge];
  uint32_t length = 0;
  queue[length++] = start;
  via[start] = edge;
  for (uint32_t head = 0; head < length && via[graph->from[edge]] == UK_NO_EDGE; head++) {
    uint32_t node = queue[head];
    for (uint32_t i = outgoing.offsets[node]; i < outgoing.offsets[node + 1]; i++) {
      uint32_t next = graph->to[outgoing.edges[i]];
      if (component[next] != component[start] || via[next] != UK_NO_EDGE) continue;
      via[next] = outgoing.edges[i];
      queue[length++] = next;
    }
  }
  return length;
}

uint32_t uk_graph_shortest_cycle(const unknot_edges *graph, uk_csr outgoing, const uint32_t *component, uint32_t edge,
                                 uint32_t *via, uint32_t *walk) {
  uint32_t queued = search_round(graph, outgoing, component, edge, via, walk);
  /* The path's nodes are in the queue in order, so reading it backwards can overwrite it with the path. */
  uint32_t first = queued;
  uint32_t wanted = graph->from[edge];
  for (uint32_t i = queued; i-- > 1;) {
    uint32_t node = walk[i];
    if (node == wanted) {
      walk[--first] = via[node];
      wanted = graph->from[via[node]];
    }
    via[node] = UK_NO_EDGE;
  }
  via[graph->to[edge]] = UK_NO_EDGE;
  uint32_t length = queued - first;
  memmove(walk, walk + first, length * sizeof *walk);
  walk[length] = edge;
  return length + 1;
}
