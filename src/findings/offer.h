/* What a finding advises doing. Each call takes a NULL finding, and speaks once for a finding of many faults. */
#ifndef UK_FINDINGS_OFFER_H
#define UK_FINDINGS_OFFER_H

#include "findings/diagnosis.h"

/* Marks the finding as fixable, and ends its help with what the repair does: "widens the constant". */
void uk_offer_repair(uk_diagnosis *self, uk_finding *finding, const char *effect);
/* The same for a repair that fix makes only when it is asked to guess. */
void uk_offer_guess(uk_diagnosis *self, uk_finding *finding, const char *effect);
/* Any other command. Its texts must last as long as the diagnosis. */
void uk_offer_action(uk_diagnosis *self, uk_finding *finding, uk_action action);
/* Once the rules have run: gives each finding that is fixable, or has a guess, the action that repairs it. */
void uk_add_repair_actions(uk_diagnosis *self);

#endif
