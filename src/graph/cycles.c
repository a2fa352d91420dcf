/* Strongly connected components (Tarjan, 1972, with an explicit stack) and shortest cycles. */
#include "graph/graph.h"
#include "graph/scratch.h"

#include <string.h>

#define UNASSIGNED UINT32_MAX

typedef struct search {
  const uint32_t *to;
  uk_csr outgoing;
  uint32_t *component;
  uint32_t *visit;  /* when a node was first seen, from 1; 0 if it has not been */
  uint32_t *low;    /* the earliest visit it reaches among nodes without a component */
  uint32_t *cursor; /* its next place in outgoing.edges */
  uint32_t *path;   /* from the root to the node in hand */
  uint32_t *open;   /* visited nodes without a component */
  uint32_t visits, path_length, open_count, component_count;
} search;

static void enter(search *self, uint32_t node) {
  self->visit[node] = self->low[node] = ++self->visits;
  self->cursor[node] = self->outgoing.offsets[node];
  self->component[node] = UNASSIGNED;
  self->path[self->path_length++] = node;
  self->open[self->open_count++] = node;
}

static void leave(search *self, uint32_t node) {
  self->path_length--;
  if (self->low[node] == self->visit[node]) {
    while (self->component[node] == UNASSIGNED) self->component[self->open[--self->open_count]] = self->component_count;
    self->component_count++;
    return;
  }
  uint32_t parent = self->path[self->path_length - 1];
  if (self->low[node] < self->low[parent]) self->low[parent] = self->low[node];
}

static void explore(search *self, uint32_t root) {
  enter(self, root);
  while (self->path_length > 0) {
    uint32_t node = self->path[self->path_length - 1];
    if (self->cursor[node] == self->outgoing.offsets[node + 1]) {
      leave(self, node);
      continue;
    }
    uint32_t next = self->to[self->outgoing.edges[self->cursor[node]++]];
    if (self->visit[next] == 0)
      enter(self, next);
    else if (self->component[next] == UNASSIGNED && self->visit[next] < self->low[node])
      self->low[node] = self->visit[next];
  }
}

unknot_status uk_graph_components(const unknot_edges *graph, uk_csr outgoing, uint32_t *component,
                                  uint32_t *component_count) {
  uint32_t count = graph->node_count;
  uint32_t *block = uk_ids_new(5 * (uint64_t)count);
  if (!block) return UNKNOT_OUT_OF_MEMORY;
  uint32_t *rest = block;
  search self = {.to = graph->to, .outgoing = outgoing, .component = component};
  self.visit = uk_ids_take(&rest, count);
  self.low = uk_ids_take(&rest, count);
  self.cursor = uk_ids_take(&rest, count);
  self.path = uk_ids_take(&rest, count);
  self.open = uk_ids_take(&rest, count);
  memset(self.visit, 0, count * sizeof *self.visit);

  /* Starting from the last node keeps the numbering close to the nodes' own order. */
  for (uint32_t root = count; root-- > 0;)
    if (self.visit[root] == 0) explore(&self, root);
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
