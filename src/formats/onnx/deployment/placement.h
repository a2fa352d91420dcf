/* Where ONNX Runtime runs each node of a model when it has a GPU provider, and which values it must copy. */
#ifndef UK_FORMATS_ONNX_DEPLOYMENT_PLACEMENT_H
#define UK_FORMATS_ONNX_DEPLOYMENT_PLACEMENT_H

#include "formats/onnx/deployment/session_graph.h"

/* The nodes of one operator that the provider does not take, for one reason. */
typedef struct uk_onnx_fallback {
  const uk_onnx_node_form *form; /* of the first */
  const char *reason;            /* as shown: "no kernel past opset 18" */
  uk_ids nodes;                  /* of the model; one of a function is there for each call */
  uint32_t copies;
  bool has_round_trip; /* a value leaves the GPU for one of them, and what follows from it goes back */
} uk_onnx_fallback;

typedef struct uk_onnx_placement {
  uint32_t nodes, on_cpu, copies;
  UK_LIST(uk_onnx_fallback) fallbacks; /* those with most copies first */
  bool uses_float16;                   /* on the GPU */
  uint64_t largest_bytes;              /* of a value on the GPU whose size is known, */
  uint32_t largest_node;               /* and a node that reads or makes it */
} uk_onnx_placement;

/* `opset` is 0, or one to foresee the placement at, as if the standard operators had been converted to it. */
uk_onnx_placement uk_onnx_place(uk_arena *arena, const uk_session_graph *graph, const uk_onnx_runtime *runtime,
                                int64_t opset);
/* The graph of a diagnosis, by the shapes that the model declares: the runtime knows no others when it loads it. */
const uk_session_graph *uk_onnx_graph_at_load(uk_diagnosis *diagnosis);

/* Whether the provider takes a node, as it is or at another opset. If so, `*on_host` gets that of its kernel. */
bool uk_onnx_gpu_takes(const uk_onnx_node_form *form, const uk_onnx_runtime *runtime, int64_t opset, uint32_t *on_host);
/* Why it does not, as shown. */
const char *uk_onnx_why_not_on_gpu(uk_arena *arena, const uk_onnx_node_form *form, const uk_onnx_runtime *runtime);

#endif
