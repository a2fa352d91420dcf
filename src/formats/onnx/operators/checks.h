/* What the checks of operators share. inference/infer.c runs them. */
#ifndef UK_FORMATS_ONNX_OPERATORS_CHECKS_H
#define UK_FORMATS_ONNX_OPERATORS_CHECKS_H

#include "formats/onnx/onnx.h"
#include "formats/onnx/operators/faults.h"
#include "formats/onnx/operators/kernel_limits.h"
#include "formats/onnx/operators/kernels.h"

/* An operator as one or more builds of the runtime have it. */
typedef struct uk_onnx_variant {
  const uk_onnx_signature *signature;
  const uk_onnx_kernels *kernels, *gpu_kernels;
} uk_onnx_variant;

/* An operator at one opset. */
typedef struct uk_onnx_operator {
  struct uk_onnx_operator *next; /* of the same name */
  uk_onnx_domain domain;
  int64_t opset;
  uk_onnx_schemas history;
  const uk_onnx_signature *of_tool[UK_ONNX_TOOL_COUNT]; /* NULL where the tool has no such operator */
  const uk_onnx_signature *signature;                   /* the one of those that inference follows, or NULL */
  unsigned lacking;                          /* uk_refusal: the tools that refuse the node for not having it */
  unsigned covered_by;                       /* uk_refusal: the tools whose facts reach this opset */
  UK_LIST(const uk_onnx_variant *) variants; /* those that uk_onnx_variant_in has been asked for */
  const uk_onnx_variant *judged;             /* that of the runtime that is asked, or NULL */
  bool has_every_variant;
  bool has_value_rules;
  uk_onnx_limits limits;
  void (*infer)(uk_context *context); /* infer.c's to set */
} uk_onnx_operator;

typedef struct uk_onnx_state {
  uk_diagnosis *diagnosis;
  const uk_onnx_release *releases[UK_ONNX_TOOL_COUNT]; /* those that are asked: the target, or the newest */
  uk_onnx_runtime runtime;                             /* the latter, with its package and provider */
  int64_t opsets[UK_ONNX_DOMAIN_COUNT];                /* that the model imports, or -1 */
  const uk_onnx_signature **signatures;                /* by schema, once read */
  uk_name_marks by_name;                               /* an index into `operators`, plus one */
  UK_LIST(uk_onnx_operator *) operators;
  uk_onnx_operator custom;
  uk_name_marks output_names;                     /* of the main graph */
  uk_name_marks function_names, function_domains; /* the scope of a function that has it, plus one */
  uint8_t *reaches;                               /* by scope: the uk_reach of its likeliest visit */
  struct uk_onnx_forms *forms;                    /* see support.h */
  const struct uk_session_graph *session_graph;   /* these two are deployment/'s, once they are asked for */
  const struct uk_onnx_placement *placement;
  uint64_t output_elements;                /* as bits: the element types that the main graph declares for its outputs */
  uint32_t initializers[UK_ELEMENT_COUNT]; /* how many there are of each */
  const bool *is_read;                     /* see uk_onnx_is_read */
} uk_onnx_state;

/* ---- state.c ---- */

uk_onnx_state *uk_onnx_new_state(uk_diagnosis *diagnosis);
const uk_onnx_signature *uk_onnx_cached_signature(uk_onnx_state *self, const uk_onnx_schema *schema);
/* `*is_new` tells whether this is the first node with that operator and opset. */
uk_onnx_operator *uk_onnx_resolve(uk_onnx_state *self, const uk_node *node, int64_t opset, bool *is_new);
/* The same for a node at the opset at which the runtime reads it. */
uk_onnx_operator *uk_onnx_operator_of(uk_onnx_state *self, uint32_t node);
/* The runtime copies a function's body into the graph, where the model's opsets hold. -1 if it is not imported. */
int64_t uk_onnx_opset_read(const uk_onnx_state *self, const uk_node *node, int64_t own_opset);
/* NULL if the runtime lacks the operator, or its opset. */
const uk_onnx_variant *uk_onnx_variant_in(uk_onnx_state *self, uk_onnx_operator *op, const uk_onnx_runtime *runtime);
/* Completes `variants` with those of every release, in the target's package. */
void uk_onnx_ask_every_release(uk_onnx_state *self, uk_onnx_operator *op);
/* Whether the facts are those of another release than the one that is asked for. */
bool uk_onnx_stands_in(const uk_onnx_state *self);
bool uk_onnx_is_read(uk_onnx_state *self, uk_ref definition);
/* Reports a fault of the node, and records it. See uk_fault. */
uk_finding *uk_onnx_report(uk_context *context, uk_fault_record fault, unsigned refusal, const char *words);
/* The same outside the nodes, with its whole message. NULL past `--only`. */
uk_finding *uk_onnx_report_in_scope(uk_onnx_state *self, uk_fault_record fault, unsigned refusal, uint32_t scope,
                                    const char *message);

/* ---- violations.c: how a node differs from a signature ---- */

enum { UK_ONNX_MAX_VIOLATIONS = 8 };

typedef struct uk_onnx_violation {
  uk_onnx_fault_kind kind;
  uint32_t index, other;
} uk_onnx_violation;

typedef struct uk_onnx_violations {
  uint32_t count;
  uk_onnx_violation at[UK_ONNX_MAX_VIOLATIONS];
} uk_onnx_violations;

/* The type that each type parameter stands for at a node. */
typedef struct uk_onnx_binding {
  uk_onnx_plain_type types[UK_ONNX_MAX_CONSTRAINTS];
} uk_onnx_binding;

/* These read the context's model, node, attributes and inputs, and nothing else of it. */
void uk_onnx_find_garbled_attributes(const uk_context *context, uk_onnx_violations *found);
void uk_onnx_find_form_violations(const uk_context *context, const uk_onnx_signature *signature,
                                  uk_onnx_violations *found);
void uk_onnx_find_type_violations(const uk_context *context, const uk_onnx_signature *signature,
                                  uk_onnx_violations *found);
/* Whether neither of those two finds any. */
bool uk_onnx_fits(const uk_context *context, const uk_onnx_signature *signature);
/* By the first input of each parameter whose type is known, or else by such an output. */
uk_onnx_binding uk_onnx_bind(const uk_context *context, const uk_onnx_signature *signature);

/* ---- The words for each ---- */

/* For the tools that lack the operator. */
void uk_onnx_report_unknown(uk_context *context, const uk_onnx_operator *op);
void uk_onnx_report_count(uk_context *context, uk_fault_record fault, unsigned refusal);
void uk_onnx_report_attribute(uk_context *context, uk_fault_record fault, unsigned refusal);
void uk_onnx_report_type(uk_context *context, uk_fault_record fault, unsigned refusal);

/* ---- Checks of one node ---- */

#define UK_ONNX_CONVOLUTIONS "Conv ConvInteger ConvTranspose QLinearConv"
#define UK_ONNX_POOLS "AveragePool LpPool MaxPool"
#define UK_ONNX_RECURRENT "GRU LSTM RNN"

/* NULL unless the node has it, with its values. */
static inline const uk_attribute *uk_onnx_given(const uk_context *context, const char *name) {
  const uk_attribute *attribute = uk_attribute_named(context, name);
  return attribute && attribute->integers ? attribute : NULL;
}

/* Past the opsets that the runtime's facts reach, nobody is known to refuse a value. */
static inline unsigned uk_onnx_if_judged(const uk_onnx_operator *op, unsigned refusal) {
  return op->covered_by & UK_BY_RUNTIME ? refusal : refusal & UK_HARMLESS;
}
/* An attribute-value. `attribute` may be NULL. */
uk_finding *uk_onnx_report_value(uk_context *context, const uk_onnx_operator *op, const uk_attribute *attribute,
                                 unsigned refusal, const char *words);

bool uk_onnx_has_attribute_lists(uk_bytes name);
void uk_onnx_check_attribute_lists(uk_context *context, const uk_onnx_operator *op);
bool uk_onnx_has_value_rules(const uk_onnx_schema *schema);
void uk_onnx_check_attribute_values(uk_context *context, const uk_onnx_operator *op);
void uk_onnx_check_kernel_limits(uk_context *context, const uk_onnx_operator *op);
void uk_onnx_check_attribute_tensors(uk_context *context);
/* `op` is at the model's opset, and the node's function imports another. */
void uk_onnx_check_function_opset(uk_context *context, const uk_onnx_operator *op, int64_t own_opset);
/* Before the operator's rule: the output types that its signature decides. */
void uk_onnx_set_output_types(uk_context *context, const uk_onnx_signature *signature);
/* After it. */
void uk_onnx_check_output_types(uk_context *context, const uk_onnx_operator *op);
void uk_onnx_check_kernels(uk_context *context, uk_onnx_operator *op);
/* Whether the target has a GPU provider, with a kernel for the node. */
bool uk_onnx_is_on_gpu(const uk_context *context, const uk_onnx_operator *op);

/* ---- Checks of the model ---- */

void uk_onnx_check_initializers(uk_onnx_state *self);
void uk_onnx_check_declared_types(uk_onnx_state *self);
/* The oldest IR version that has the model's opsets, element types and kinds of function. */
uint32_t uk_onnx_ir_needed(const uk_onnx_state *self);
/* These two follow the walk. */
void uk_onnx_check_versions(uk_onnx_state *self);
void uk_onnx_explain_opsets(uk_onnx_state *self);

/* ---- opsets.c ---- */

/* Says at which other opsets, or in which other release, the node is valid as it stands. */
void uk_onnx_note_other_versions(uk_context *context, uk_finding *finding, const uk_onnx_signature *signature);

#endif
