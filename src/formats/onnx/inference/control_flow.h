/* Nodes that run a graph. Each sets the types and shapes of the node's outputs, and reports counts and types that do
 * not fit the graph's. */
#ifndef UK_FORMATS_ONNX_INFERENCE_CONTROL_FLOW_H
#define UK_FORMATS_ONNX_INFERENCE_CONTROL_FLOW_H

#include "infer/context.h"

void uk_onnx_infer_if(uk_context *context);
void uk_onnx_infer_loop(uk_context *context);
void uk_onnx_infer_scan(uk_context *context);
void uk_onnx_infer_sequence_map(uk_context *context);
/* `function` is the node's uk_callee. */
void uk_onnx_infer_call(uk_context *context, uint32_t function);

/* For uk_infer_ops: it decides how severe a fault in a branch is. */
bool uk_onnx_compares_sizes_at_load(const uk_context *context);

#endif
