/* Reads every constant of a model. */
#ifndef UK_VALUES_WEIGHTS_H
#define UK_VALUES_WEIGHTS_H

#include "values/statistics.h"

typedef struct uk_weight {
  uk_ref definition;
  uk_type type;
  const char *obstacle; /* why it was not read, or NULL */
  uk_statistics statistics;
  UK_LIST(uk_extent) extents; /* if it lies in side files */
} uk_weight;

typedef struct uk_weights {
  uk_store *store;
  UK_LIST(uk_weight) all; /* those of numbers: the initializers, and then the nodes' */
  uk_name_marks places;   /* by uk_definition_index: the place in `all`, plus one */
  const char *gaps;       /* a sentence on what was not read, or NULL */
} uk_weights;

const uk_weights *uk_read_weights(uk_arena *arena, uk_model *model);
/* NULL if the definition is none of them. */
const uk_weight *uk_weight_of(const uk_weights *self, uk_ref definition);

/* "[3,17]": where an element lies in a tensor of this type, given its index in row-major order. */
const char *uk_show_position(uk_arena *arena, uk_type type, uint64_t index);

#endif
