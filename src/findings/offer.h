/* What a finding says of its repair. Each call takes a NULL finding, and speaks once for a finding of many faults. */
#ifndef UK_FINDINGS_OFFER_H
#define UK_FINDINGS_OFFER_H

#include "findings/diagnosis.h"

/* Marks the finding as fixable, and ends its help with the command and `effect`: "widens the constant". */
void uk_offer_repair(uk_diagnosis *self, uk_finding *finding, const char *effect);
/* The same for a repair that fix makes only when it is asked to guess. */
void uk_offer_guess(uk_diagnosis *self, uk_finding *finding, const char *effect);

#endif
