/* Hazards: patterns in a sound model that a consuming tool is known to fail on. What the searches for them share. */
#ifndef UK_CHECK_HAZARDS_H
#define UK_CHECK_HAZARDS_H

#include "findings/diagnosis.h"

typedef struct uk_search {
  uk_diagnosis *diagnosis;
  uk_model *model;
  uk_arena *scratch;
  const char *cycle_note; /* whether the file itself has a cycle; worked out for the first finding */
} uk_search;

/* The name of an operator, or UK_NONE if the model never mentions it, which no node's `op` equals. */
static inline uk_name uk_operator(const uk_search *self, const char *op) {
  return uk_names_find(&self->model->names, uk_bytes_of(op));
}

/* Whether a node is one of the space-separated standard operators `ops`. */
bool uk_node_is_among(const uk_search *self, uint32_t node, const char *ops);
/* Adds a warning whose first note says whether the file has a cycle. NULL if there are too many to list. */
uk_finding *uk_add_hazard(uk_search *self, uk_code code, uint32_t scope);
/* "add (Add)", in the diagnosis's arena. */
const char *uk_hazard_node(const uk_search *self, uint32_t node);

/* Adds a warning for each hazard of the format's hazard target, with its repairs. Call it after the rules: a hazard
 * says whether they found a cycle. */
void uk_find_hazards(uk_diagnosis *diagnosis);

#endif
