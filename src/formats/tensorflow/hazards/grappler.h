/* What the searches for Grappler's hazards share. */
#ifndef UK_FORMATS_TENSORFLOW_HAZARDS_GRAPPLER_H
#define UK_FORMATS_TENSORFLOW_HAZARDS_GRAPPLER_H

#include "formats/tensorflow/rules/rules.h"

/* The ops that TensorFlow 1.14 was seen to hoist. */
#define UK_GRAPPLER_HOISTED_OPS                                                                                        \
  "Abs Acos Acosh Asin Asinh Atan Atanh Ceil CheckNumerics Cos Cosh Digamma Erfc Exp Expm1 Floor Inv Lgamma Log "      \
  "Log1p Neg Reciprocal Relu Relu6 Rint Round Rsqrt Selu Sigmoid Sign Sin Snapshot Softplus Softsign Sqrt Square"

#define UK_GRAPPLER_SEVERAL (UK_NONE - 1)

/* One scope. Nodes are the model's, but `graph` and the arrays count from `first`. */
typedef struct uk_grappler_search {
  uk_search *search;
  const uk_model *model;
  uk_arena *arena;
  uint32_t scope, first;
  uk_scope_graph graph;
  uk_csr outgoing;
  uint32_t *consumer;   /* each node's only one, UK_GRAPPLER_SEVERAL, or UK_NONE. A function's return counts as the node
                           itself */
  uint32_t *waits_for;  /* the latest split that the node was seen to have as a control input */
  uk_pairs ports;       /* scratch: the outputs of a split, and the nodes that read them */
  uk_ids splits, gates; /* control inputs of a split's readers that may wait on it from afar */
  uint32_t distant_splits;
} uk_grappler_search;

static inline uint32_t uk_grappler_producer(const uk_model *model, uint32_t use) {
  return uk_producer(model, model->uses.at[use].definition);
}

/* Fills the graph and the arrays, on first need. */
void uk_grappler_index(uk_grappler_search *self);
void uk_grappler_search_concat(uk_grappler_search *self, uint32_t concat, bool axis_is_first);
void uk_grappler_search_split(uk_grappler_search *self, uint32_t split);
/* After the scope's last split. */
void uk_grappler_search_gates(uk_grappler_search *self);

#endif
