/* What a check of many models adds up to. */
#ifndef UK_CLI_TALLY_H
#define UK_CLI_TALLY_H

#include "base/names.h"

typedef struct uk_limit_use {
  const char *first_file;
  uint32_t count;
} uk_limit_use;

/* Start with {.arena = arena}. */
typedef struct uk_tally {
  uk_arena *arena;
  uint32_t models, with_warnings, skipped;
  uint32_t by_verdict[UNKNOT_VERDICT_UNREADABLE + 1];
  uk_names limits;                  /* what the reports say was not checked */
  UK_LIST(uk_limit_use) limit_uses; /* by name in `limits`, less one */
} uk_tally;

void uk_tally_add(uk_tally *self, const char *path, const unknot_report *report);
/* Each distinct limit on a line, so that the reports need not repeat it. */
const char *uk_tally_limits(const uk_tally *self);
const char *uk_tally_summary(const uk_tally *self);

#endif
