/* Knows a finding again in a later run, whatever the order of the nodes and the wording of its message. */
#ifndef UK_FINDINGS_FINGERPRINT_H
#define UK_FINDINGS_FINGERPRINT_H

#include "findings/diagnosis.h"

/* Gives each finding a `fingerprint` that no other has, unless they have theirs already. */
void uk_fingerprint_findings(const uk_diagnosis *self);
/* Forgets the findings that have one of these fingerprints, and counts them as ignored. The others keep their numbers.
 */
void uk_apply_baseline(uk_diagnosis *self, const char *const *fingerprints, size_t count);

#endif
