/* A structural fault is an error, unless the target is a consumer that takes the model in spite of it. */
#ifndef UK_CHECK_TOLERANCE_H
#define UK_CHECK_TOLERANCE_H

#include "findings/diagnosis.h"

/* The consumers of a format that has several, as a set. */
typedef enum uk_consumers {
  UK_NO_CONSUMER = 0,
  UK_THE_CHECKER = 1,
  UK_THE_RUNTIME = 2,
  UK_THE_COMPILER = 4
} uk_consumers;

bool uk_target_is_among(const uk_diagnosis *self, unsigned consumers);
static inline unknot_severity uk_error_unless(const uk_diagnosis *self, unsigned tolerant) {
  return uk_target_is_among(self, tolerant) ? UNKNOT_WARNING : UNKNOT_ERROR;
}
/* As uk_add_finding, with that severity. The runtime is tolerant too in the body of a function that nothing calls, of
 * which it reads only the imports and the outputs. */
uk_finding *uk_add_structural_error(uk_diagnosis *self, uk_code code, uint32_t scope, unsigned tolerant);
/* A note on what the consumers make of a fault. None of them looks into a training graph, so there it is left out. */
void uk_note_consumers(uk_diagnosis *self, uk_finding *finding, const char *note);

#endif
