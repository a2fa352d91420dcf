/* An error is the same in two stages if it has the same code in the same graph, and the same name or a node in common.
 * So a cycle that a later pass shrinks stays one fault. */
#include "compare/faults.h"

#include "infer/infer.h"

typedef enum subject_kind { THE_GRAPH, A_NAME, A_NODE } subject_kind;

typedef struct subjects {
  uk_arena *arena;
  uk_names keys;
  uk_ids findings; /* by key, from 1: the first finding that has it */
} subjects;

/* A finding that stands for the same fault on many nodes may name any one's value, so past the structure it is known by
 * its nodes as well. The subject after its nodes is its name, or its graph. */
static subject_kind subject_of(const uk_finding *finding, uint32_t i) {
  if (finding->code == UK_CODE_OUT_OF_ORDER || finding->code == UK_CODE_RECURSIVE_FUNCTION) return THE_GRAPH;
  bool is_named = finding->value && finding->code != UK_CODE_CYCLE;
  if (i < finding->nodes.count && !(is_named && uk_is_structural(finding))) return A_NODE;
  return is_named ? A_NAME : THE_GRAPH;
}

static uint32_t subject_count(const uk_finding *finding) {
  if (finding->severity != UNKNOT_ERROR) return 0;
  if (subject_of(finding, 0) != A_NODE) return 1;
  return finding->nodes.count + (subject_of(finding, finding->nodes.count) == A_NAME);
}

typedef struct key {
  uint32_t code, scope, kind, subject;
} key;

static key key_of(const uk_side *side, const uk_finding *finding, uint32_t i) {
  subject_kind kind = subject_of(finding, i);
  uint32_t subject = kind == A_NODE   ? uk_shared_node(side, finding->nodes.at[i])
                     : kind == A_NAME ? uk_shared_name(side, finding->value)
                                      : 0;
  return (key){finding->code, side->when == UK_AFTER ? finding->scope : side->scope_matches[finding->scope], kind,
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

/* Nothing is blamed on a node whose inputs an earlier fault, or a cycle, has left unknown. */
static bool is_behind_fault(const uk_transition *self, uk_when when, const uk_finding *finding) {
  const uk_diagnosis *other = self->diagnoses[!when];
  if (finding->nodes.count == 0) return false;
  uint32_t node = finding->nodes.at[0], match = self->changes->sides[when].node_matches[node];
  if (match == UK_NONE || self->changes->node_changes[when == UK_AFTER ? node : match]) return false;
  const uk_node *there = &other->model->nodes.at[match];
  const uk_scope_facts *facts = &other->scopes[there->scope];
  UK_EACH_USE(u, there) {
    const uk_fact *fact = uk_fact_of_use(other->inference, u);
    bool is_unknown = fact->type.kind == UK_NO_TYPE && other->model->uses.at[u].name;
    if (fact->is_poisoned || (is_unknown && (facts->is_cyclic || facts->is_broken))) return true;
  }
  return false;
}

/* Order is not checked in a graph with a cycle, nor frames in one with a cycle or a bad input. */
static bool is_hidden(const uk_transition *self, uk_when when, const uk_finding *finding) {
  const uk_diagnosis *own = self->diagnoses[when], *other = self->diagnoses[!when];
  uint32_t there = other->counts[finding->code][UNKNOT_ERROR];
  if (there > UK_LISTED_FINDINGS && there >= own->counts[finding->code][UNKNOT_ERROR]) return true;
  uint32_t match = self->changes->sides[when].scope_matches[finding->scope];
  if (match == UK_NONE) return false;
  const uk_scope_facts *facts = &other->scopes[match];
  bool is_skipped = (uk_rules[finding->code]->level > UNKNOT_LEVEL_OPERATORS && is_behind_fault(self, when, finding)) ||
                    (finding->code == UK_CODE_OUT_OF_ORDER && facts->is_cyclic) ||
                    (finding->code == UK_CODE_FRAME_MISMATCH && (facts->is_cyclic || facts->is_broken));
  return is_skipped && (when == UK_BEFORE || !uk_has_causing_edge(self, finding));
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
