/* The rounds of fix, for any job that wants a model repaired. */
#ifndef UK_REPAIR_FIX_H
#define UK_REPAIR_FIX_H

#include "repair/changes.h"

/* Repairs the draft until nothing is left to repair, and returns the diagnosis of the result. `may_guess` is by code,
 * or NULL for the safe repairs alone. */
uk_diagnosis *uk_repair_draft(uk_draft *draft, uk_change_log *log, uk_settings settings, const bool *may_guess);

#endif
