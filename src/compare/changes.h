/* What differs between two models. Each scope and node gets its "twin" in the other model; a scope, node, input or
 * declaration without one is "lone": it was removed if it is the earlier model's, and added if it is the later one's.
 */
#ifndef UK_COMPARE_CHANGES_H
#define UK_COMPARE_CHANGES_H

#include "compare/matcher.h"
#include "model/edges.h"

typedef enum uk_when { UK_BEFORE, UK_AFTER } uk_when;

typedef struct uk_side {
  const uk_model *model;
  uk_when when;
  uint32_t *shared_names;             /* before: each name's number in the later model, or one that none has there */
  uint32_t *scope_twins, *node_twins; /* UK_NONE for a lone one */
  bool *lone_uses, *lone_values;
} uk_side;

/* How a node differs from its twin, as bits. */
enum { UK_OTHER_OPERATOR = 1, UK_OTHER_NAME = 2, UK_OTHER_INPUT_ORDER = 4, UK_OTHER_OUTPUTS = 8 };

typedef struct uk_tally {
  uint64_t graphs[2], nodes[2], edges[2], values[2]; /* the lone ones, by uk_when */
  uint64_t changed_nodes;
} uk_tally;

typedef struct uk_changes {
  uk_arena *arena; /* holds all of this */
  uk_side sides[2];
  uint8_t *node_changes; /* by node of the later model */
  bool *is_reordered;    /* by scope of the later model: its nodes or their control inputs */
  uk_tally total;
} uk_changes;

/* Takes time and memory linear in the two models, and reads neither's file. */
uk_changes *uk_compare_models(uk_job *job, const uk_model *before, const uk_model *after);
/* Its first step: fills in the shared names and the twins. */
void uk_find_twins(uk_changes *self, uk_matcher *matcher);

/* Adds a scope's lone things to `tally`, and if it is the later model's, its changed nodes. */
void uk_tally_scope(const uk_changes *self, uk_when when, uint32_t scope, uk_tally *tally);
bool uk_tally_is_empty(const uk_tally *self);

/* Numbers that are equal in the two models just for equal names, and for twins. */
static inline uint32_t uk_shared_name(const uk_side *side, uk_name name) {
  return side->when == UK_AFTER ? name : side->shared_names[name];
}

static inline uint32_t uk_shared_node(const uk_side *side, uint32_t node) {
  if (side->when == UK_AFTER) return node;
  return side->node_twins[node] != UK_NONE ? side->node_twins[node] : node | UK_VALUE_BIT;
}

static inline bool uk_use_is_lone(const uk_side *side, uk_ref use) {
  return use & UK_VALUE_BIT ? side->lone_values[use & ~UK_VALUE_BIT] : side->lone_uses[use];
}

#endif
