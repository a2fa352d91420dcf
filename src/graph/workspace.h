/* The inside of the CPU backend. link.c groups the edges, peel.c walks them, and cpu.c makes the orders from that. */
#ifndef UK_GRAPH_WORKSPACE_H
#define UK_GRAPH_WORKSPACE_H

#include "unknot.h"

/* The arrays for one graph. */
typedef struct uk_workspace {
  uint32_t node_count;
  bool large;        /* too large for the cache */
  unsigned threads;  /* 1 unless it is large */
  uint32_t *offsets; /* node v leads to targets[offsets[v]] up to targets[offsets[v + 1]] */
  uint32_t *targets;
  /* By node, two numbers that one cache miss and one atomic operation reach together. The low half counts the edges
   * from nodes that are not yet peeled, and is the level once the node itself is. The high half is the greatest index
   * among the node and its peeled ancestors. */
  uint64_t *states;
  uint32_t *queue;      /* the peeled nodes, level by level */
  uint32_t *level_ends; /* by level, a place in the queue */
  uint32_t level_count;
  uint32_t *earliest; /* by node, the least index among it and its descendants */
} uk_workspace;

enum { UK_LOW_HALF = 0, UK_HIGH_HALF = 32 }; /* as shifts */

/* Uninitialized memory for free(), in huge pages where that pays. NULL for lack of it. */
void *uk_block_new(uint64_t size);

/* Fills `offsets`, `targets` and `states`. */
void uk_link_nodes(const uk_workspace *work, const uint32_t *from, const uint32_t *to, size_t edge_count);

/* Removes sources until none is left (Kahn, 1962), and returns how many nodes that queued: all, unless there is a
 * cycle. The order within a level is unspecified, unless `first_in_first_out` asks for UNKNOT_ORDER_KAHN. */
uint32_t uk_peel(uk_workspace *work, bool first_in_first_out);
/* Fills `earliest`, after a peel that queued every node. */
void uk_find_earliest_descendants(const uk_workspace *work);

#endif
