/* What the rules of every format share, and what they need to know of a format. */
#ifndef UK_CHECK_RULES_H
#define UK_CHECK_RULES_H

#include "check/hazards.h"
#include "check/tolerance.h"

/* A search of one format's for more faults under the codes that all formats share. It runs after the rules of its
 * stage. */
typedef struct uk_check_pass {
  uk_stage stage;
  void (*run)(uk_diagnosis *diagnosis);
} uk_check_pass;

typedef struct uk_check_ops {
  const uk_check_pass *passes; /* up to one that has no `run` */
  const char *loop_operators[2];
  /* Whether two initializers, or the nodes of two outputs, are written alike. Errs only towards no. */
  bool (*same_definition)(uk_model *model, uk_ref a, uk_ref b);
  /* Whether two copies of a node that read the same are sure to compute the same. */
  bool (*is_deterministic)(uk_model *model, uint32_t node);
  /* Optional. Whether a call through an attribute is made whenever its node runs. */
  bool (*is_plain_call)(const uk_model *model, const uk_reference *call);
  /* Says who refuses this recursion, and sets `severity`. */
  const char *(*judge_recursion)(const uk_model *model, uint32_t scope, bool is_endless, unknot_severity *severity);
  /* Optional. The uk_consumers that take it all the same. */
  unsigned (*who_takes_recursion)(const uk_diagnosis *diagnosis, uint32_t scope);
  /* Adds the finding, without its message, for functions of one name; NULL if that is no fault or there are too many.
   */
  uk_finding *(*add_duplicate_function)(uk_diagnosis *diagnosis, uint32_t scope, bool are_identical);
  bool allows_identical_functions;
  /* Optional. Adds the finding for `colocations` with a missing node that nothing reads, as uk_add_finding does. */
  uk_finding *(*add_dangling_colocation)(uk_diagnosis *diagnosis, const uk_ids *colocations, uint32_t scope);

  /* Optional. Runs after the last level, and adds the repairs that depend on several findings or on inference. */
  void (*propose_repairs)(uk_diagnosis *diagnosis);

  /* Notes on what the format's own tools make of a fault. */
  const char *cycle_note, *undefined_note, *duplicate_note, *duplicate_constant_note;
  const char *order_notes[UK_SCOPE_FUNCTION + 1]; /* by kind of scope */
  const char *last_constant_reader;               /* the tool that takes the last of several constants, if any */
  const char *too_large_help;
  /* The uk_consumers that take a model with a fault. */
  /* Optional. `has_capture`: a subgraph reads too early. `are_constants`: all that comes too late is a constant. */
  unsigned (*who_sorts)(const uk_diagnosis *self, uint32_t scope, bool has_capture, bool are_constants);
  unsigned takes_main_constant_twice, takes_undefined_function_output;

  unknot_target targets[3]; /* those that load it */
  unknot_target hazard_target;
  const char *hazard_tool;
  const char *other_target_notice; /* for a target that does not load it; %s is that target's title */
  void (*find_hazards)(uk_search *search);
} uk_check_ops;

/* Whether two definitions are written alike. Errs only towards no. */
bool uk_same_definition(uk_model *model, uk_ref a, uk_ref b);
/* Reports each cycle of `graph`, which holds the nodes of `scope`. Returns whether there is one. */
bool uk_check_cycles(uk_diagnosis *self, uint32_t scope, const uk_scope_graph *graph);

/* Sorts, in one batch, the scopes of these models that are not in order, and records which are cyclic. */
void uk_presort(uk_job *job, uk_model *const *models, size_t count, unknot_sorter *sorter);

#endif
