/* Findings as a report keeps them, apart from the model. A field has the name that it has in JSON, and docs/json.md
 * says what it means. Text is valid UTF-8, and is NULL only where a comment says so. */
#ifndef UK_FINDINGS_RECORD_H
#define UK_FINDINGS_RECORD_H

#include "findings/action.h"
#include "findings/rule.h"
#include "model/edges.h"

/* A scope, which all the records in it share. One that was read from JSON has only `shown`. */
typedef struct uk_graph_record {
  const char *shown;
  const struct uk_graph_record *outer; /* the step before this one in `scope`, or NULL */
  const char *names[3];                /* by kind: tags; owner and attribute; or name, domain and overload */
  uint32_t index, node_index;
  uk_scope_kind kind;
  bool is_step; /* a main graph is none, unless it is a meta graph's */
} uk_graph_record;

typedef struct uk_source_record {
  const char *file, *code;
  uint64_t line;
} uk_source_record;

/* A node, or if `node` is NULL, something that a graph declares. */
typedef struct uk_location {
  const uk_graph_record *graph;
  const char *node, *op;
  const uk_source_record *source; /* or NULL */
  uint32_t index;
} uk_location;

typedef struct uk_site_record {
  uk_location at;
  const char *label; /* of a step's `via`: the way down to it */
} uk_site_record;

typedef struct uk_operand_record {
  uk_location at; /* where it is defined */
  const char *name, *type, *origin;
} uk_operand_record;

enum { UK_STEP_ELIDED = UK_EDGE_CALL + 1 };
/* The name of a uk_edge_kind, or "elided". */
const char *uk_step_kind_name(unsigned kind);

typedef struct uk_step_record {
  const char *from, *to, *value, *from_op;
  const uk_source_record *source; /* these two may be NULL */
  const uk_site_record *via;
  uint32_t from_index, to_index;
  uint32_t kind; /* a uk_edge_kind, or UK_STEP_ELIDED */
  bool suspect;
  bool is_compared, added; /* with the stage before, by blame */
} uk_step_record;

/* What blame knows of an error besides. */
typedef struct uk_history {
  const char *file, *cured_by; /* the latter may be NULL */
  bool is_traced;              /* to the rest, which only the first errors of a stage are */
  uint64_t edge_count;
  uk_texts causes;
} uk_history;

typedef struct uk_finding_record {
  const char *code; /* a saved report may have one of a later release */
  const char *message, *help;
  const char *value;       /* or NULL */
  const char *fingerprint; /* or NULL */
  const uk_graph_record *graph;
  uk_history *history; /* or NULL */
  uk_texts notes, nodes, near_misses;
  uk_actions actions;
  uk_ids node_indices;
  UK_LIST(uk_site_record) sites;
  UK_LIST(uk_operand_record) values;
  UK_LIST(uk_step_record) path;
  unknot_severity severity;
  uint32_t number, line, node_count, site_count, path_length, blocked, count;
  bool fixable, has_guess, has_blocked, is_compared, identical;
} uk_finding_record;

typedef UK_LIST(uk_finding_record) uk_finding_records;

/* Loops over a UK_LIST of records. */
#define UK_EACH_RECORD(type, item, list)                                                                               \
  for (const type *item = (list).at, *item##_end = (item) ? (item) + (list).count : NULL; (item) != item##_end;        \
       (item)++)

/* `graph` and `scope`. */
void uk_map_graph(uk_mapper *m, const uk_graph_record **graph);
/* The steps from the root alone, which are written and never read back. */
void uk_map_scope(uk_mapper *m, const char *key, const uk_graph_record *graph);
void uk_map_finding(uk_mapper *m, void *record);

#endif
