#include "formats/onnx/convert.h"

#include "formats/onnx/onnx.h"

/* Known sizes let more nodes change their opset, and an operator that is written out may bring shape arithmetic. */
static uk_convert_step *const steps[] = {uk_onnx_convert_inputs,
                                         uk_onnx_settle_sizes,
                                         uk_onnx_convert_opset,
                                         uk_onnx_settle_sizes,
                                         uk_onnx_move_data,
                                         uk_onnx_fit_target,
                                         NULL};

const uk_convert_ops uk_onnx_convert = {steps, UNKNOT_TARGET_ONNXRUNTIME};
