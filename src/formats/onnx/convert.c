#include "formats/onnx/convert.h"

#include "formats/onnx/onnx.h"

static uk_convert_step *const steps[] = {uk_onnx_convert_opset, uk_onnx_fit_target, NULL};

const uk_convert_ops uk_onnx_convert = {steps, UNKNOT_TARGET_ONNXRUNTIME};
