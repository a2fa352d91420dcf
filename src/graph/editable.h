/* The inside of unknot_graph. editable.c stores and lists it; reorder.c keeps its order. */
#ifndef UK_GRAPH_EDITABLE_H
#define UK_GRAPH_EDITABLE_H

#include "graph/graph.h"
#include "graph/sequence.h"

#define UK_NO_NODE UINT32_MAX

/* Along the edges or against them. Arrays of two are indexed by it. */
typedef enum uk_direction { UK_FORWARD = 0, UK_BACKWARD = 1 } uk_direction;

/* An edge is in two doubly linked lists: its producer's forward one and its consumer's backward one. */
typedef struct uk_link {
  uint32_t owner[2]; /* the producer and the consumer */
  uint32_t previous[2];
  uint32_t next[2];
  unknot_edge_kind kind;
} uk_link;

typedef struct uk_vertex {
  uint32_t first[2];
  uint32_t degree[2];
  uint32_t parent; /* during a search, the node it was reached from */
  uint8_t seen;    /* during a search, 1 + the direction that reached it; else 0 */
  bool removed;
} uk_vertex;

typedef struct uk_visit {
  uint64_t rank;
  uint32_t node;
} uk_visit;

struct unknot_graph {
  /* These have room for `id_capacity` entries, so that no search needs to allocate. */
  uk_vertex *vertices;
  uk_sequence order;
  uk_visit *visits[2];
  uint32_t *path;
  uint32_t id_count, id_capacity;
  uint32_t node_count;
  uint32_t path_length;

  uk_link *links;
  uint32_t link_count, link_capacity; /* the count includes free links */
  uint32_t free_link;                 /* the first of them; they are chained by next[UK_FORWARD] */
  uint32_t edge_count;
};

/* These change the order so that it allows new edges, and add none. They return false or UNKNOT_CYCLE if the edges
 * would close a cycle, and then change nothing but `path`. */
bool uk_order_allow_edge(unknot_graph *self, uint32_t from, uint32_t to);
/* For edges from `new_from` to each consumer of `old_from` but itself. */
bool uk_order_allow_consumers(unknot_graph *self, uint32_t old_from, uint32_t new_from);
/* Sorts from scratch, keeping as much of the order as it can. May also run out of memory. */
unknot_status uk_order_allow_edges(unknot_graph *self, const unknot_edge *edges, uint32_t count);

/* Whether a path leaves these nodes and comes back to them; if so, it is put in `path`. */
bool uk_order_find_reentry(unknot_graph *self, const uint32_t *nodes, uint32_t count);

#endif
