/* What If and the loops share. */
#ifndef UK_FORMATS_ONNX_INFERENCE_CONTROL_FLOW_SUPPORT_H
#define UK_FORMATS_ONNX_INFERENCE_CONTROL_FLOW_SUPPORT_H

#include "formats/onnx/inference/control_flow.h"

/* The subgraph in that attribute. UK_NONE if there is none, or after reporting that it has other counts than these. */
uint32_t uk_onnx_body(uk_context *context, const char *attribute, uint32_t input_count, uint32_t output_count);
/* The one element of a tensor, if it is known and nobody can replace it. */
uk_size uk_onnx_only_element(const uk_fact *fact);
/* The type that a body gives in one pass, without the sizes that may differ in the next. */
uk_type uk_onnx_of_any_pass(uk_context *context, uk_type type);
/* Adds one of a subgraph's outputs to a finding's table. */
void uk_onnx_show_result(uk_context *context, uk_finding *finding, uint32_t scope, uint32_t position);

#endif
