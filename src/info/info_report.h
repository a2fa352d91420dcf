/* The report of info. docs/json.md says what its fields mean. */
#ifndef UK_INFO_INFO_REPORT_H
#define UK_INFO_INFO_REPORT_H

#include "findings/record.h"
#include "info/deployment.h"

/* Values of one type and shape share it. */
typedef struct uk_type_record {
  const char *type; /* or NULL */
  UK_LIST(uk_scalar) shape;
  bool has_shape, declared;
} uk_type_record;

typedef struct uk_value_record {
  const char *name;
  const uk_type_record *type;
  const uk_graph_record *graph; /* NULL for an input or output of the model */
  const char *op;               /* that makes it, or NULL */
} uk_value_record;

typedef struct uk_terminal_record {
  uk_value_record value;
  const char *signature; /* or NULL */
  bool has_default;
  uint64_t indexes; /* the size of the table that its values select from, or 0 */
} uk_terminal_record;
typedef UK_LIST(uk_terminal_record) uk_terminal_records;

typedef struct uk_property_record {
  const char *name, *value;
} uk_property_record;
typedef UK_LIST(uk_property_record) uk_property_records;

typedef struct uk_operator_record {
  const char *op, *domain;
  uint64_t count;
} uk_operator_record;

typedef struct uk_weight_record {
  const char *type; /* or NULL */
  uint64_t tensors, elements, bytes;
} uk_weight_record;

typedef struct uk_weights_record {
  uk_weight_record all;
  UK_LIST(uk_weight_record) types;
  uk_texts side_files;
} uk_weights_record;

typedef struct uk_tensor_record {
  uk_value_record value;
  const char *unread; /* why it was not read; or NULL, and then the rest is set */
  uint64_t elements, zeros, nans, infinities;
  double min, max; /* of the finite elements; NaN if there is none */
  uint64_t overflow_in_float16, vanish_in_float16;
} uk_tensor_record;

typedef struct uk_work_record {
  const char *op;
  uint64_t multiply_adds;
} uk_work_record;

typedef struct uk_cost_record {
  uint64_t input_bytes, peak_bytes, largest_bytes, unmeasured_values;
  double output_bytes;   /* NaN if the size of an output is not known */
  const char *peak_node; /* these two may be NULL */
  uk_value_record *largest;
  uint64_t multiply_adds, uncounted_nodes;
  UK_LIST(uk_work_record) operators;
  bool has_loops;
} uk_cost_record;

typedef struct uk_condition_record {
  const char *condition, *text, *node, *op;
} uk_condition_record;

typedef struct uk_info_report {
  const char *producer, *oldest_runtime, *runtime_remark; /* each may be NULL */
  uk_property_records versions, metadata;
  uk_terminal_records inputs, outputs;
  UK_LIST(uk_operator_record) operators;
  uint32_t functions;
  uk_weights_record weights;
  UK_LIST(uk_condition_record) conditions;
  uk_runtime_rows runtimes;
  const uk_placement_record *placement; /* or NULL */
  bool has_values;
  UK_LIST(uk_value_record) values;
  uk_cost_record *cost; /* or NULL */
  bool has_tensors;
  UK_LIST(uk_tensor_record) tensors;
} uk_info_report;

void uk_map_info_report(uk_mapper *m, void *record);

#endif
