/* Makes the Nth allocation, read or progress call fail, and counts what is still allocated. Not for threads. */
#ifndef UK_ROBUST_FAULTS_H
#define UK_ROBUST_FAULTS_H

#include <stdbool.h>

typedef enum fault_kind { FAULT_ALLOCATION, FAULT_READ, FAULT_CANCEL } fault_kind;

/* Lets `successes` events of this kind pass, and fails the next one. */
void fault_arm(fault_kind kind, unsigned successes);
/* Returns whether the failure came about. */
bool fault_disarm(void);
/* Counts an event, and says whether it is to fail. */
bool fault_strikes(fault_kind kind);

long live_allocations(void);

#endif
