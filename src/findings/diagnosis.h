/* What the rules find in a model: findings for people, and repairs for fix. */
#ifndef UK_FINDINGS_DIAGNOSIS_H
#define UK_FINDINGS_DIAGNOSIS_H

#include "findings/action.h"
#include "findings/repair.h"
#include "findings/settings.h"
#include "model/describe.h"
#include "model/edges.h"

enum {
  UK_LISTED_FINDINGS = 100000, /* of one code and severity; the rest are only counted */
  UK_DETAILED_FINDINGS = 1000, /* likewise; the rest are brief */
  UK_LISTED_SITES = 100        /* of one finding */
};

/* A place that a finding points at, in any scope. */
typedef struct uk_site {
  uint32_t node; /* UK_NONE for a declaration outside the nodes */
  uint32_t scope;
  const char *label; /* what happens there, as shown: "reads it", "defines it again" */
} uk_site;

/* An edge of a cycle. */
typedef struct uk_step {
  uint32_t from, to; /* nodes. For a call: the scopes of the calling and the called function */
  uk_ref use;        /* UK_NONE for an extra dependency. For a call: the calling node */
  uk_edge_kind kind;
} uk_step;

/* A value that a finding about types or shapes shows, in a table. */
typedef struct uk_operand {
  uk_ref definition;
  uk_bytes name;      /* if it is not the definition's own, as for one of several ports; else empty */
  const char *type;   /* as shown: "float16[batch,8]", "int64[2] = [1,6]" */
  const char *origin; /* as shown: "from scale (Mul)", "an initializer, read by fold (Reshape)" */
} uk_operand;

typedef struct uk_finding {
  uk_code code;
  uk_code fault; /* the code, or for a finding about a feed, that of the node which fails. Fingerprints and guesses go
                    by it */
  unknot_severity severity;
  uint32_t number; /* from 1, once uk_diagnose has returned */
  bool fixable;    /* its rule added a repair that cures it */
  bool has_guess;  /* its rule added a repair that fix makes only when asked to guess */
  bool is_brief;   /* one of very many: spend no time on details. Notes and sites are dropped */
  uint32_t scope;
  uk_name value;              /* the name that it is about, or 0 */
  const char *message, *help; /* as shown: every name in them has been through uk_show. The message has no full stop */
  UK_LIST(const char *) notes;
  uk_actions actions; /* no text of a finding holds a command: see findings/offer.h */
  uk_ids nodes;       /* all of them, in `scope` */
  UK_LIST(uk_site) sites;
  uint32_t site_count;          /* those that were not kept too */
  UK_LIST(uk_operand) operands; /* from where the fault began to where it shows */
  UK_LIST(uk_step) path;        /* a closed walk, with the edge most likely at fault last */
  uint32_t blocked;             /* a cycle: the nodes that only wait behind it, or UK_NONE if they were not counted */
  uint32_t count;               /* a finding that stands for many faults: how many */
  uk_ids near_misses;           /* names */
  enum { UK_NOT_COMPARED, UK_IDENTICAL, UK_DIFFERENT } likeness; /* of duplicates */
  uint64_t fingerprint; /* 0 until it is asked for: see findings/fingerprint.h */
} uk_finding;

/* One of the faults that a finding counts, in typed parts, for the repairs and checks that come after inference. */
typedef struct uk_fault_record {
  unsigned kind; /* the format's own, which says what the next two count */
  uint32_t index, other;
  uint32_t node;                        /* UK_NONE for a fault outside the nodes */
  uk_name attribute;                    /* the name of the node's attribute that `index` counts, or 0 */
  const struct uk_signature *signature; /* the format's definition that the node was held against, or NULL */
  uk_finding *finding;                  /* shared by repeats of one fault; NULL if it is not listed */
} uk_fault_record;

/* What one rule learns of a scope and others need. */
typedef struct uk_scope_facts {
  bool is_cyclic;
  bool is_uncalled;          /* a function that the main graph does not reach */
  bool is_broken;            /* some input is undefined, malformed or ambiguous */
  const char *order_matters; /* why a new order could change what the graph computes, as shown; else NULL */
} uk_scope_facts;

typedef struct uk_diagnosis {
  uk_arena *arena;
  uk_model *model;
  unknot_sorter *sorter;
  uk_settings settings;
  uk_unreadable unreadable;       /* the model's, or damage that a rule met in what reading had stepped over */
  struct uk_inference *inference; /* NULL unless a level past the structure has run */
  struct uk_value_survey *values; /* NULL unless the level of values has run */
  const char *limit;              /* what was and was not checked, if more than the structure; as shown */
  UK_LIST(const char *) notices;  /* remarks on the check itself, such as the version whose facts stood in */
  UK_LIST(uk_finding *) findings;
  UK_LIST(uk_fault_record) faults;                 /* in the order in which they were found */
  uint32_t counts[UK_CODE_COUNT][UNKNOT_NOTE + 1]; /* by severity, whether listed or not */
  UK_LIST(uk_repair) repairs;                      /* for every finding, whether listed or not */
  uk_scope_facts *scopes;
  uk_ids contested; /* ascending: the first definitions of names whose duplicates cannot be dropped */
  bool has_cycle;   /* whether its finding is ignored or not */
  uint32_t ignored; /* findings */
  uint64_t effort;  /* spent so far on searches that only add detail */
} uk_diagnosis;

/* An empty diagnosis in a new arena of the model's job. */
uk_diagnosis *uk_diagnosis_new(uk_model *model, uk_settings settings, unknot_sorter *sorter);
static inline unknot_severity uk_severity_of(const uk_diagnosis *self, unsigned refusal) {
  return uk_severity_for(&self->settings, refusal);
}
/* Counts a finding, and returns it to be filled in, or NULL if there are too many of its code to list. */
uk_finding *uk_add_finding(uk_diagnosis *self, uk_code code, unknot_severity severity, uint32_t scope);
void uk_set_severity(uk_diagnosis *self, uk_finding *finding, unknot_severity severity);
void uk_add_note(uk_diagnosis *self, uk_finding *finding, const char *note);
/* Whether one more site would be kept. If not, its label may be NULL. */
bool uk_wants_site(const uk_finding *finding);
/* Points at a node, and lists it in `nodes` if it is of the finding's scope and is not already the last one there. */
void uk_add_site(uk_diagnosis *self, uk_finding *finding, uint32_t node, const char *label);
/* Points at something that `scope` declares. The label says what: "initializer w". */
void uk_add_declaration(uk_diagnosis *self, uk_finding *finding, uint32_t scope, const char *label);
void uk_add_repair(uk_diagnosis *self, const uk_repair_kind *kind, uk_code code, uint32_t subject);

/* The same for a repair that needs more than its subject. `detail` lies in the diagnosis's arena. */
void uk_add_detailed_repair(uk_diagnosis *self, const uk_repair_kind *kind, uk_code code, uint32_t subject,
                            const void *detail);
/* Adds a row to the finding's table of values, unless it has that value already. */
void uk_add_operand(uk_diagnosis *self, uk_finding *finding, uk_operand operand);

/* A name as a message gives it: see uk_quote_name. */
const char *uk_quote(const uk_diagnosis *self, uk_name name);

/* Sorts the findings into errors, warnings, notes and hazards, and numbers them. */
void uk_number_findings(uk_diagnosis *self);
/* Forgets the findings of a code. The others keep their numbers. */
void uk_ignore_code(uk_diagnosis *self, uk_code code);

/* The findings of one severity, or of one code. */
size_t uk_count_severity(const uk_diagnosis *self, unknot_severity severity);
uint32_t uk_count_code(const uk_diagnosis *self, uk_code code);
unknot_verdict uk_verdict_of(const uk_diagnosis *self);

#endif
