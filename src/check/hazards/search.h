/* What the searches for hazards share. */
#ifndef UK_HAZARDS_SEARCH_H
#define UK_HAZARDS_SEARCH_H

#include "check/diagnosis.h"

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

void uk_find_grappler_hazards(uk_search *self);
void uk_find_tensorrt_hazards(uk_search *self);

/* TensorRT's restrictions on the Loop and If nodes of the scopes that `is_reached` marks. */
void uk_search_control_flow(uk_search *self, const bool *is_reached);

#endif
