/* Algorithms on integer graphs. Callers own every array; nothing here recurses or knows a file format. */
#ifndef UK_GRAPH_GRAPH_H
#define UK_GRAPH_GRAPH_H

#include "unknot.h"

#define UK_NO_EDGE UINT32_MAX

/* Edges grouped by one of their ends: node v has edges[offsets[v]] up to edges[offsets[v + 1]], as edge numbers. */
typedef struct uk_csr {
  uint32_t *offsets; /* group_count + 1 */
  uint32_t *edges;   /* count */
} uk_csr;

/* Groups the numbers 0 to count - 1 by their key, ascending within each group. Pass graph->from as the keys for each
 * node's outgoing edges, or graph->to for its incoming ones. */
void uk_csr_fill(uk_csr csr, const uint32_t *keys, uint32_t count, uint32_t group_count);

/* Numbers the strongly connected components so that every edge has component[from] <= component[to].
 * `outgoing` groups the edges by `from`. Fails only for lack of memory. */
unknot_status uk_graph_components(const unknot_edges *graph, uk_csr outgoing, uint32_t *component,
                                  uint32_t *component_count);

/* Finds a shortest closed walk through `edge`, whose ends share a component, in time that follows the size of that
 * component and its edges. Writes the walk's edges to `walk` (room for node_count), `edge` last; returns their count.
 * `via` is scratch for node_count entries, all UK_NO_EDGE before the call and again after it. */
uint32_t uk_graph_shortest_cycle(const unknot_edges *graph, uk_csr outgoing, const uint32_t *component, uint32_t edge,
                                 uint32_t *via, uint32_t *walk);

/* For each edge i of `questions`, sets reaches[i] to whether `graph`, which may have cycles, has a path from its
 * `from` to its `to`. A node reaches itself. Answers 64 questions a sweep. Fails only for lack of memory. */
unknot_status uk_graph_reaches(const unknot_edges *graph, const unknot_edges *questions, bool *reaches);

#endif
