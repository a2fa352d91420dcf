/* What this job needs to know of a format. */
#ifndef UK_REPAIR_OPS_H
#define UK_REPAIR_OPS_H

#include "model/format.h"
#include "repair/changes.h"

enum { UK_KINDS_IN_A_STEP = 3 };

/* The kinds of repair that are made in one round. They share their `apply` and `is_guess`. */
typedef struct uk_repair_step {
  const uk_repair_kind *kinds[UK_KINDS_IN_A_STEP];
} uk_repair_step;

/* The name that each use and each value is to read instead of its own, or 0. */
typedef struct uk_rebinding {
  uk_name *of_use, *of_value;
} uk_rebinding;

static inline bool uk_rebinds_node(uk_rebinding names, const uk_node *node) {
  UK_EACH_USE(u, node) if (names.of_use[u]) return true;
  return false;
}

typedef struct uk_repair_ops {
  /* Every repair of the format, up to an empty step. Each round takes the first step that has work. */
  const uk_repair_step *steps;

  /* The format's writer. `drop` and `permute` get the spans that its reader gave to nodes, values and functions. */
  void (*drop)(uk_edits *edits, uk_span span);
  void (*permute)(uk_edits *edits, const uk_span *spans, const uint32_t *order, uint32_t count);
  void (*rebind)(uk_round *round, uk_rebinding names);
  uk_pieces (*splice)(uk_edits *edits, uk_arena *arena);
} uk_repair_ops;

#endif
