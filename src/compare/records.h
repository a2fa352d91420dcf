/* The details of a report of diff or blame. A field has the name that it has in JSON, and docs/json.md says what it
 * means. */
#ifndef UK_COMPARE_RECORDS_H
#define UK_COMPARE_RECORDS_H

#include "findings/record.h"

typedef enum uk_when { UK_BEFORE, UK_AFTER } uk_when;

typedef struct uk_tally {
  uint64_t graphs[2], nodes[2], edges[2], values[2]; /* removed and added, by uk_when */
  uint64_t changed_nodes, changed_values, changed_versions;
} uk_tally;

/* How the elements of two tensors differ. */
typedef struct uk_data_difference {
  uint64_t elements; /* 0 if they were not counted, as strings are not */
  uint64_t differing, first, not_finite;
  double largest_difference;
} uk_data_difference;

typedef struct uk_weight_counts {
  uint64_t compared, differing, unread;
} uk_weight_counts;

/* One way in which a node, a value or a graph's versions differ from their match. */
typedef struct uk_difference {
  const char *what;           /* "operator", "attribute", "type" and so on */
  const char *name;           /* of an attribute or a version; else NULL */
  const char *before, *after; /* empty if it is not there */
  uk_data_difference data;
} uk_difference;
typedef UK_LIST(uk_difference) uk_differences;

typedef struct uk_node_row {
  const char *name, *op;
  uint32_t index;
  uint32_t before_index; /* these two, if it changed */
  uk_difference change;
} uk_node_row;
typedef UK_LIST(uk_node_row) uk_node_rows;

typedef struct uk_value_row {
  const char *name, *kind;
  const char *label, *type; /* may be NULL */
  uint32_t index;
  bool has_index;
  uk_difference change; /* if it changed */
} uk_value_row;
typedef UK_LIST(uk_value_row) uk_value_rows;

typedef struct uk_edge_row {
  const char *from, *to, *value;
  uint32_t kind; /* uk_edge_kind */
  uint32_t from_index, to_index;
  bool has_from_index, has_to_index;
} uk_edge_row;
typedef UK_LIST(uk_edge_row) uk_edge_rows;

typedef UK_LIST(uk_texts) uk_node_pairs;

typedef enum uk_graph_change { UK_GRAPH_CHANGED, UK_GRAPH_ADDED, UK_GRAPH_REMOVED, UK_GRAPH_REORDERED } uk_graph_change;

typedef struct uk_graph_diff {
  const uk_graph_record *graph;
  const uk_graph_record *before; /* NULL for one that was added */
  uk_graph_change change;
  uk_tally counts;
  uk_node_rows nodes[2], changed_nodes; /* the pairs are by uk_when */
  uk_edge_rows edges[2];
  uk_value_rows values[2], changed_values;
  uk_differences changed_versions;
} uk_graph_diff;

typedef struct uk_diff_report {
  const char *before, *after, *result, *not_compared;
  UK_LIST(uk_graph_diff) graphs;
  uint64_t graph_count;
  uk_tally counts;
  uk_weight_counts *weights; /* NULL if they were not compared */
  uk_node_pairs pairs[2];
} uk_diff_report;

typedef enum uk_stage_status {
  UK_STATUS_SOUND,
  UK_STATUS_INHERITED,
  UK_STATUS_BROKE,
  UK_STATUS_BROKEN,
  UK_STATUS_CURED,
  UK_STATUS_UNREADABLE
} uk_stage_status;

typedef struct uk_stage_row {
  const char *file, *label;
  const char *pass, *message; /* may be NULL */
  uk_tally *changes;          /* NULL for the first of its run */
  uint64_t index, iteration, errors;
  uint32_t run, nodes, new_errors, cured_errors;
  bool has_iteration;
  uk_stage_status status;
  uk_texts codes, set_aside;
} uk_stage_row;

/* An edge that has a part in a new error. */
typedef struct uk_causing_edge {
  uk_edge_row edge;
  const uk_graph_record *graph;
  uk_when change;
  uint32_t finding;
} uk_causing_edge;

typedef enum uk_stage_order { UK_AS_GIVEN, UK_BY_NAME, UK_BY_TIME } uk_stage_order;

typedef struct uk_blame_report {
  UK_LIST(uk_stage_row) stages;
  const char *first_bad, *previous, *first_uncured; /* may be NULL */
  uk_tally *changes;                                /* likewise */
  uk_node_pairs pairs[2];
  UK_LIST(uk_causing_edge) causing_edges;
  uk_finding_records inherited;
  uint32_t inherited_count, runs;
  uk_stage_order order;
} uk_blame_report;

#endif
