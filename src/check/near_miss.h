/* Finds what an undefined name may have been meant to be. */
#ifndef UK_CHECK_NEAR_MISS_H
#define UK_CHECK_NEAR_MISS_H

#include "check/diagnosis.h"

typedef struct uk_guesser {
  uk_diagnosis *diagnosis;
  uk_ref *somewhere; /* by name: a definition in any scope, or UK_NONE */
  uint8_t *marks;    /* by name */
  uint64_t effort;
} uk_guesser;

/* Takes one pass over the model. */
uk_guesser uk_guesser_new(uk_diagnosis *diagnosis, uk_arena *scratch);
/* Adds near misses, notes and help for finding->value, which `reader` (a node, or UK_NONE) cannot see. */
void uk_guess_name(uk_guesser *self, uk_finding *finding, uint32_t reader);

#endif
