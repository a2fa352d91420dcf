/* What the rest of the format asks about the places where a model is deployed. */
#ifndef UK_FORMATS_ONNX_DEPLOYMENT_DEPLOYMENT_H
#define UK_FORMATS_ONNX_DEPLOYMENT_DEPLOYMENT_H

#include "formats/onnx/deployment/placement.h"
#include "formats/onnx/repairs/repairs.h"
#include "info/ops.h"

/* WebGPU's defaults, which every device has. */
enum { UK_WEBGPU_BINDING_BYTES = 128 << 20, UK_WEBGPU_BUFFER_BYTES = 256 << 20 };

/* With the target's provider. NULL if that is the CPU, or the model cannot be placed. */
const uk_onnx_placement *uk_onnx_placement_of(uk_diagnosis *diagnosis);
/* After the other changes of opset. */
void uk_onnx_propose_placement(uk_onnx_proposals *self);
void uk_onnx_describe_deployment(uk_diagnosis *diagnosis, uk_description *description);

#endif
