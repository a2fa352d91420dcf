/* The rules. Each adds its findings and repairs to a diagnosis; check.c says in which order they run. */
#ifndef UK_CHECK_RULES_H
#define UK_CHECK_RULES_H

#include "check/diagnosis.h"

/* For every format. */
void uk_check_duplicates(uk_diagnosis *self);
void uk_check_duplicate_functions(uk_diagnosis *self);
void uk_check_undefined(uk_diagnosis *self);
void uk_check_order(uk_diagnosis *self);
void uk_check_recursion(uk_diagnosis *self);
void uk_check_file(uk_diagnosis *self);

void uk_find_onnx_uncalled(uk_diagnosis *self);
void uk_check_onnx_shadowing(uk_diagnosis *self);
void uk_check_onnx_declarations(uk_diagnosis *self);
void uk_check_onnx_outputs(uk_diagnosis *self);
void uk_check_onnx_node_names(uk_diagnosis *self);
void uk_check_onnx_opsets(uk_diagnosis *self);
void uk_check_onnx_external_data(uk_diagnosis *self);
void uk_check_onnx_bindings(uk_diagnosis *self);

void uk_check_tf_nodes(uk_diagnosis *self);
void uk_check_tf_returns(uk_diagnosis *self);
void uk_check_tf_frames(uk_diagnosis *self);
void uk_check_tf_references(uk_diagnosis *self);

/* Reports each cycle of `graph`, which holds the nodes of `scope`. Returns whether there is one. */
bool uk_check_cycles(uk_diagnosis *self, uint32_t scope, const uk_scope_graph *graph);
/* Adds a finding that only ONNX Runtime enforces: an error, but a warning in a function that nothing calls. */
uk_finding *uk_add_runtime_finding(uk_diagnosis *self, uk_code code, uint32_t scope);
/* Whether two copies of an ONNX node are sure to compute the same. */
bool uk_onnx_is_deterministic(const uk_model *model, uint32_t node);
/* Whether tf.saved_model.load is what loads this scope. */
bool uk_is_tf2_saved_model(const uk_model *model, uint32_t scope);

/* Sorts, in one batch, the scopes of these models that are not in order, and records which are cyclic. */
void uk_presort(uk_job *job, uk_model *const *models, size_t count, unknot_sorter *sorter);

#endif
