/* What ONNX's structural rules share. */
#ifndef UK_FORMATS_ONNX_RULES_RULES_H
#define UK_FORMATS_ONNX_RULES_RULES_H

#include "check/rules.h"
#include "formats/onnx/onnx.h"

extern const uk_check_ops uk_onnx_check;

void uk_find_onnx_uncalled(uk_diagnosis *self);
void uk_check_onnx_declarations(uk_diagnosis *self);
void uk_check_onnx_outputs(uk_diagnosis *self);
void uk_check_onnx_bindings(uk_diagnosis *self);

/* Adds a finding that ONNX Runtime enforces and onnx.checker does not. With any target or none, it is a warning in a
 * function that nothing calls. `tolerant` are other uk_consumers that take it. */
uk_finding *uk_add_runtime_finding(uk_diagnosis *self, uk_code code, uint32_t scope, unsigned tolerant);
/* A node's name does not count. */
bool uk_onnx_same_definition(uk_model *model, uk_ref a, uk_ref b);
/* Whether both are dense constants with one value, as initializers or nodes. Errs only towards no. */
bool uk_onnx_same_constant(uk_model *model, uk_ref a, uk_ref b);
/* Whether the owner of a scope may bind its inputs and outputs by name, as operators outside the standard do. */
bool uk_onnx_binds_by_name(const uk_model *model, uint32_t scope);
bool uk_onnx_is_deterministic(uk_model *model, uint32_t node);

void uk_find_tensorrt_hazards(uk_search *self);
/* TensorRT's restrictions on the Loop and If nodes of the scopes that `is_reached` marks. */
void uk_search_control_flow(uk_search *self, const bool *is_reached);

/* Its documented limits on their operators. It needs inference. */
void uk_search_limits(uk_search *self, const bool *is_reached);

/* Repairs, and their subjects. */
extern const uk_repair_kind uk_repair_rename_value; /* a definition, with all its uses */
extern const uk_repair_kind uk_repair_rename_node;
extern const uk_repair_kind uk_repair_name_graph;   /* its scope */
extern const uk_repair_kind uk_repair_name_output;  /* an omitted output, as an index into `outputs` */
extern const uk_repair_kind uk_repair_add_identity; /* a subgraph's output, as an index into `values` */

/* After inference: makes an error of a misnamed size for which ONNX Runtime plans too small a buffer. */
void uk_onnx_check_buffer_reuse(uk_diagnosis *self);

/* Whether the target is an ONNX Runtime that turns the Constants of a subgraph into initializers before it checks it.
 */
bool uk_onnx_lifts_subgraph_constants(const uk_diagnosis *self);

#endif
