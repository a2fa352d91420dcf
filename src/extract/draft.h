/* One attempt at an extract: its plan, the file that was written by it, and the check of that file. */
#ifndef UK_EXTRACT_DRAFT_H
#define UK_EXTRACT_DRAFT_H

#include "extract/choose.h"
#include "extract/ops.h"

/* All of it lives in plan.arena, but for its pieces and the model that was read back. */
typedef struct uk_extract_draft {
  uk_plan plan;
  uk_arena *storage; /* of the pieces; NULL until it is written */
  uk_pieces pieces;
  uk_diagnosis *diagnosis;
} uk_extract_draft;

/* Nothing is chosen yet. */
uk_extract_draft *uk_extract_draft_new(const uk_diagnosis *source, const unknot_extract_options *options);
void uk_extract_draft_free(uk_extract_draft *self);
/* Writes what the plan keeps, reads it back and checks it. */
void uk_extract_draft_write(uk_extract_draft *self, uk_settings settings);
/* An error in `extract` of a kind that the source does not have, and so one that cutting made; or NULL. */
const uk_finding *uk_find_new_error(const uk_extract_draft *self, const uk_diagnosis *extract);

/* Adds to the types of a segment's plan those that follow from the given ones. */
void uk_follow_given_types(uk_plan *plan, unknot_extract_options options);

/* The smallest draft that shows the finding that the options ask for, which it reports. Fails if there is none. */
uk_extract_draft *uk_extract_finding(const uk_diagnosis *source, const unknot_extract_options *options,
                                     unknot_report *report);

#endif
