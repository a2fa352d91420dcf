/* Graphs on the device. A batch is sorted as one graph: its members are laid end to end, and their nodes renumbered. */
#ifndef UK_CUDA_BATCH_CUH
#define UK_CUDA_BATCH_CUH

#include "cuda/primitives.cuh"

namespace uk {

/* A peel removes sources level by level, or going backward, sinks. Arrays of two are indexed by this. */
enum Direction { FORWARD = 0, BACKWARD = 1 };

/* How far a peel has come. */
struct Progress {
  uint32_t level;
  uint32_t head;       /* where the level's nodes start in the queue */
  uint32_t edges_done; /* a peel that ends short of all edges has met a cycle, or its limit of levels */
};

/* The state of one peel. */
struct Control {
  /* The sizes of the level in hand, the next, and the one after, at level % 3: nodes in the high half, and their
   * edges in the low half. */
  unsigned long long sizes[3];
  Progress handover; /* from the block that ran alone to the others */
  Progress result;
};

/* All pointers are to device memory. */
struct Batch {
  uint32_t graph_count, node_count, edge_count;
  uint32_t level_limit; /* a peel stops at this level */
  bool stable;          /* the order is `stable`, not `levels` */

  /* By graph. */
  uint32_t *first_node, *first_edge; /* each has one more entry, the total */
  uint32_t *tangled;                 /* how many of its nodes are on or between cycles */

  /* By edge. */
  uint32_t *ends[2]; /* from and to */
  uint32_t *targets; /* in the present direction, node v leads to targets[offsets[v]] up to targets[offsets[v + 1]] */

  /* By node. */
  uint32_t *offsets;
  uint32_t *waiting[2]; /* edges from nodes that are not yet peeled */
  uint32_t *level;
  /* For `stable`. Forward: the greatest number among a node and its ancestors. Backward: the complement of the least
   * among it and its descendants, so that both are a maximum. */
  uint32_t *extreme[2];
  uint32_t *queue;       /* the peeled nodes that have edges, level after level */
  uint32_t *queue_edges; /* how many edges the nodes before it in its level have */
  Pairs order;           /* nodes as the values */

  Control *control;
  uint32_t *bad_graph; /* the first with an edge whose end is no node, or UINT32_MAX */
  void *scratch;
  size_t scratch_size;
};

/* Where kernels run. */
struct Grid {
  cudaStream_t stream;
  unsigned processors;
};

/* These queue their work on the stream, and do not wait for it. */

/* Checks the ends of the edges, which sets `bad_graph`, and renumbers them. */
cudaError_t join_graphs(const Batch &batch, const Grid &grid);
/* Sets `waiting`, `extreme`, the control's result, and going forward, `level`. */
cudaError_t peel(const Batch &batch, Direction direction, const Grid &grid);
/* Leaves each graph's result in its own stretch of order.values, and sets `tangled`.
 * Needs the forward peel, and for the stable order or if any graph is `cyclic`, the backward one. */
cudaError_t arrange(Batch &batch, bool cyclic, const Grid &grid);

} // namespace uk

#endif
