/* A scope as an integer graph, whose nodes are the indices within the scope. */
#ifndef UK_MODEL_EDGES_H
#define UK_MODEL_EDGES_H

#include "graph/graph.h"
#include "model/model.h"

typedef enum uk_edge_kind {
  UK_EDGE_DATA,
  UK_EDGE_CONTROL,
  UK_EDGE_CAPTURE,
  UK_EDGE_LOOP_BACK,
  UK_EDGE_EXTRA,
  UK_EDGE_CALL
} uk_edge_kind;

typedef struct uk_scope_graph {
  unknot_edges edges;
  uint32_t *from, *to; /* the arrays of `edges`, for adding to */
  uk_ref *uses;        /* what makes each edge; UK_NONE for an added one. NULL if all are plain data edges */
} uk_scope_graph;

/* Every edge that an order must respect, by consumer: inputs and captures, but no legal back edge.
 * The arrays have room for `spare` more. */
uk_scope_graph uk_scope_graph_of(uk_arena *arena, const uk_model *model, uint32_t scope, uint32_t spare);
void uk_scope_graph_add(uk_scope_graph *self, uint32_t from, uint32_t to, uk_ref use);

/* The kind of the edge that `use` makes in `scope`. */
uk_edge_kind uk_edge_kind_of(const uk_model *model, uint32_t scope, uk_ref use);
/* As reports spell it. */
const char *uk_edge_kind_name(uk_edge_kind kind);

/* The edges of `graph` grouped by `ends`, which is graph->from or graph->to. */
uk_csr uk_group_edges(uk_arena *arena, const unknot_edges *graph, const uint32_t *ends);

/* unknot_sorter_sort, failing the job if it does. */
void uk_sort_tasks(uk_job *job, unknot_sorter *sorter, unknot_order order, unknot_sort_task *tasks, size_t count);

#endif
