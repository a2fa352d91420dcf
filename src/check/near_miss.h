/* Finds what an undefined name may have been meant to be. */
#ifndef UK_CHECK_NEAR_MISS_H
#define UK_CHECK_NEAR_MISS_H

#include "check/name_index.h"
#include "findings/diagnosis.h"

typedef struct uk_near_miss_search {
  uk_diagnosis *diagnosis;
  uk_visibility names;
  uint8_t *marks; /* by name */
  uint64_t effort;
  uk_name_index *index; /* once it is needed */
} uk_near_miss_search;

/* Takes one pass over the model. */
uk_near_miss_search uk_near_miss_search_new(uk_diagnosis *diagnosis, uk_arena *scratch);
/* Adds near misses, notes and help for finding->value, which `reader` (a node, or UK_NONE) cannot see. */
void uk_find_near_misses(uk_near_miss_search *self, uk_finding *finding, uint32_t reader);

#endif
