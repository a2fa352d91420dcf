/* Follows errors from one stage of a pipeline to the next, and finds what a stage did to cause one. */
#ifndef UK_COMPARE_FAULTS_H
#define UK_COMPARE_FAULTS_H

#include "compare/changes.h"
#include "findings/recorder.h"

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
bool uk_has_causing_edge(const uk_transition *self, const uk_finding *finding);
/* Adds those edges to the report, and to the finding's record its causes and which steps of its path are new.
 * `recorder` is the later stage's. */
void uk_record_causes(uk_recorder *recorder, const uk_transition *self, const uk_finding *finding,
                      uk_finding_record *record);

enum { UK_LISTED_CAUSES = 5 }; /* of one finding */

/* The changes to nodes, attributes, types and versions that lead to a finding, nearest first, as shown. */
uk_texts uk_trace_upstream(uk_arena *arena, const uk_transition *transition, const uk_finding *finding);
/* What the stage did to a node of the later model, apart from its edges and attributes, as shown; or NULL. */
const char *uk_show_node_change(uk_arena *arena, const uk_changes *changes, uint32_t node);

static inline bool uk_is_structural(const uk_finding *finding) {
  return uk_rules[finding->code]->level <= UNKNOT_LEVEL_STRUCTURE;
}

#endif
