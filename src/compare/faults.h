/* Follows errors from one stage of a pipeline to the next, and finds what a stage did to cause one. */
#ifndef UK_COMPARE_FAULTS_H
#define UK_COMPARE_FAULTS_H

#include "compare/changes.h"
#include "findings/diagnosis.h"
#include "findings/record.h"

/* Two stages in a row. */
typedef struct uk_transition {
  const uk_changes *changes;
  const uk_diagnosis *diagnoses[2]; /* by uk_when */
} uk_transition;

#define UK_WAS_HIDDEN (UK_NONE - 1)

/* For each error of one stage, by its place in `findings`: the place of the same fault in the other stage, UK_NONE if
 * it is not there, or UK_WAS_HIDDEN if it may well be there, behind an error that stops its rule. */
uint32_t *uk_find_counterparts(const uk_transition *self, uk_when when);

/* Whether the later stage changed any edge that `finding`, one of its own, depends on. */
bool uk_has_guilty_edge(const uk_transition *self, const uk_finding *finding);
/* Appends those edges to `guilty_edges`. Adds `causes` to `json`, the finding, and marks the added steps of its path.
 */
void uk_report_guilt(uk_arena *arena, const uk_transition *self, const uk_finding *finding, uk_finding_record *record,
                     cJSON *guilty_edges);

#endif
