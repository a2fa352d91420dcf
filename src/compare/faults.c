/* An error is the same in two stages if it has the same code in the same graph, and the same name or a node in common.
 * So a cycle that a later pass shrinks stays one fault. */
#include "compare/faults.h"

typedef enum subject_kind { THE_GRAPH, A_NAME, A_NODE } subject_kind;

typedef struct subjects {
  uk_arena *arena;
  uk_names keys;
  uk_ids findings; /* by key, from 1: the first finding that has it */
} subjects;

static subject_kind subject_of(const uk_finding *finding) {
  if (finding->code == UK_CODE_OUT_OF_ORDER || finding->code == UK_CODE_RECURSIVE_FUNCTION) return THE_GRAPH;
  if (finding->value && finding->code != UK_CODE_CYCLE) return A_NAME;
  return finding->nodes.count > 0 ? A_NODE : THE_GRAPH;
}

static uint32_t subject_count(const uk_finding *finding) {
  if (finding->severity != UNKNOT_ERROR) return 0;
  return subject_of(finding) == A_NODE ? finding->nodes.count : 1;
}

typedef struct key {
  uint32_t code, scope, kind, subject;
} key;

static key key_of(const uk_side *side, const uk_finding *finding, uint32_t i) {
  subject_kind kind = subject_of(finding);
  uint32_t subject = kind == A_NODE   ? uk_shared_node(side, finding->nodes.at[i])
                     : kind == A_NAME ? uk_shared_name(side, finding->value)
                                      : 0;
  return (key){finding->code, side->when == UK_AFTER ? finding->scope : side->scope_twins[finding->scope], kind,
               subject};
}

static uk_bytes bytes_of(const key *self) { return (uk_bytes){(const char *)self, sizeof *self}; }

static void list_subjects(subjects *self, const uk_side *side, const uk_diagnosis *diagnosis) {
  for (uint32_t f = 0; f < diagnosis->findings.count; f++) {
    for (uint32_t i = 0; i < subject_count(diagnosis->findings.at[f]); i++) {
      key subject = key_of(side, diagnosis->findings.at[f], i);
      if (uk_intern(&self->keys, bytes_of(&subject)) > self->findings.count) UK_PUSH(self->arena, self->findings, f);
    }
  }
}

/* Order is not checked in a graph with a cycle, nor frames in one with a cycle or a bad input. */
static bool is_hidden(const uk_transition *self, uk_when when, const uk_finding *finding) {
  const uk_diagnosis *own = self->diagnoses[when], *other = self->diagnoses[!when];
  uint32_t there = other->counts[finding->code][UNKNOT_ERROR];
  if (there > UK_LISTED_FINDINGS && there >= own->counts[finding->code][UNKNOT_ERROR]) return true;
  uint32_t twin = self->changes->sides[when].scope_twins[finding->scope];
  if (twin == UK_NONE) return false;
  const uk_scope_facts *facts = &other->scopes[twin];
  bool is_skipped = (finding->code == UK_CODE_OUT_OF_ORDER && facts->is_cyclic) ||
                    (finding->code == UK_CODE_FRAME_MISMATCH && (facts->is_cyclic || facts->is_broken));
  return is_skipped && (when == UK_BEFORE || !uk_has_guilty_edge(self, finding));
}

uint32_t *uk_find_counterparts(const uk_transition *self, uk_when when) {
  const uk_diagnosis *own = self->diagnoses[when];
  subjects known = {.arena = self->changes->arena};
  uk_names_init(&known.keys, known.arena);
  list_subjects(&known, &self->changes->sides[!when], self->diagnoses[!when]);

  uint32_t *counterparts = uk_new_ids(known.arena, own->findings.count);
  for (uint32_t f = 0; f < own->findings.count; f++) {
    const uk_finding *finding = own->findings.at[f];
    if (finding->severity != UNKNOT_ERROR) continue;
    for (uint32_t i = 0; i < subject_count(finding) && counterparts[f] == UK_NONE; i++) {
      key subject = key_of(&self->changes->sides[when], finding, i);
      uk_name found = uk_names_find(&known.keys, bytes_of(&subject));
      if (found != UK_NONE) counterparts[f] = known.findings.at[found - 1];
    }
    if (counterparts[f] == UK_NONE && is_hidden(self, when, finding)) counterparts[f] = UK_WAS_HIDDEN;
  }
  return counterparts;
}
