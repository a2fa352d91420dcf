/* Whether a build of ONNX Runtime runs a node, and a model. These report nothing. */
#ifndef UK_FORMATS_ONNX_OPERATORS_SUPPORT_H
#define UK_FORMATS_ONNX_OPERATORS_SUPPORT_H

#include "formats/onnx/operators/checks.h"

typedef enum uk_onnx_support {
  UK_ONNX_LACKS_OPERATOR, /* or has it in a form that the node does not fit */
  UK_ONNX_LACKS_KERNEL,
  UK_ONNX_PAST_LIMIT, /* of the kernel that it has */
  UK_ONNX_ON_CPU,
  UK_ONNX_ON_GPU
} uk_onnx_support;

/* These read the context's model, state, node, opset, attributes, inputs and outputs, and nothing else of it. */
uk_onnx_support uk_onnx_supports(const uk_context *context, uk_onnx_operator *op, const uk_onnx_runtime *runtime);
/* By the node's types, and the attributes for which a GPU provider passes it on to the CPU. */
uk_onnx_support uk_onnx_find_kernel(const uk_context *context, const uk_onnx_variant *variant);
/* What keeps a GPU provider from a node whose types it takes: "a peephole input". Else NULL. */
const char *uk_onnx_gpu_objection(const uk_context *context, const uk_onnx_schema *schema,
                                  const uk_onnx_runtime *runtime);
/* Whether the optimizer often removes the node before it looks for a kernel. */
bool uk_onnx_may_be_dropped(const uk_context *context);

/* ---- After inference ---- */

/* Nodes with one operator, equal attributes and the same facts have one form, and get one answer. */
typedef struct uk_onnx_node_form {
  uk_onnx_operator *op; /* NULL for the call of a function */
  uk_context context;   /* of the first such node */
  uint64_t attributes;  /* a hash */
  bool is_loaded;       /* false in a function that nothing calls, a training graph, or a branch that is ruled out */
} uk_onnx_node_form;

typedef struct uk_onnx_forms {
  UK_LIST(uk_onnx_node_form) list;
  uint32_t *of_node;
} uk_onnx_forms;

/* Made when they are first asked for. */
const uk_onnx_forms *uk_onnx_forms_of(uk_onnx_state *state);

/* What keeps a runtime from running the model, as shown: "opset 24", "no kernel for Relu on int16". Else NULL. An
 * operator of a custom domain is taken to have its plugin. */
const char *uk_onnx_hindrance(uk_onnx_state *state, const uk_onnx_runtime *runtime);
/* The same by its IR version and opsets alone. */
const char *uk_onnx_version_hindrance(const uk_onnx_state *state, const uk_onnx_release *release);
/* The first release from that of `runtime` on that has no hindrance; its `release` is NULL if there is none. */
uk_onnx_runtime uk_onnx_oldest_runtime(uk_onnx_state *state, uk_onnx_runtime runtime);
bool uk_onnx_needs_plugin(uk_onnx_state *state);

/* Whether JavaScript cannot feed an input, or read an output, of the main graph. `*type` gets its type. */
bool uk_onnx_is_beyond_javascript(uk_arena *arena, const uk_diagnosis *diagnosis, const uk_onnx_runtime *runtime,
                                  uint32_t value, uk_type *type);

#endif
