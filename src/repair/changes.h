/* One round of changes to a model: the edits of its bytes, and what the report says of them. */
#ifndef UK_REPAIR_CHANGES_H
#define UK_REPAIR_CHANGES_H

#include "check/check.h"
#include "wire/splice.h"

/* The list of changes in a report, over all rounds. */
typedef struct uk_change_log {
  unknot_report *report;
  uint64_t count;
} uk_change_log;

typedef struct uk_round {
  uk_arena *arena; /* scratch */
  uk_model *model;
  uk_edits edits;
  uk_change_log *log;
  const uk_diagnosis *diagnosis; /* that asked for the repairs; NULL for sort */
  bool is_guess;                 /* its changes rest on what the user meant */
} uk_round;

uk_change_log uk_change_log_new(unknot_report *report);
/* Adds `changed`, `change_count` and `changes` to the report. */
void uk_change_log_finish(const uk_change_log *self);

uk_round uk_round_new(uk_model *model, uk_change_log *log);
/* Counts a change, and returns whether the list has room for it. If so, describe it with uk_log_change. */
bool uk_count_change(uk_round *self);
void uk_log_change(uk_round *self, const char *kind, uk_code code, uint32_t scope, const char *message);

/* Puts the nodes of `scope` in `order`. Returns whether that moves any. */
bool uk_reorder_scope(uk_round *self, uint32_t scope, const uint32_t *order);

/* A model as rounds of edits have left it. It exists only as pieces of the original file. */
typedef struct uk_draft {
  uk_model *original, *model;
  uk_arena *arena; /* owns `spliced` and its pieces; NULL before the first round */
  uk_spliced *spliced;
  const unknot_source *base; /* what the pieces are taken from, if more than the original file; else NULL */
} uk_draft;

/* Applies the round's edits, reads the result and frees the round. */
void uk_draft_advance(uk_draft *self, uk_round *round);
/* Makes the draft the model that the report has to write. */
void uk_draft_deliver(const uk_draft *self, unknot_report *report);

#endif
