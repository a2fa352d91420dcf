/* Patterns in a sound model that a consuming tool is known to fail on. */
#ifndef UK_HAZARDS_HAZARDS_H
#define UK_HAZARDS_HAZARDS_H

#include "check/diagnosis.h"

/* Adds a warning for each hazard of `target`, with its repairs. Does nothing if the target does not read the model's
 * format. Call it after the rules: a hazard says whether they found a cycle. */
void uk_find_hazards(uk_diagnosis *diagnosis, unknot_target target);

#endif
