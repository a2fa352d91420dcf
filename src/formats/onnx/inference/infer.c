#include "formats/onnx/onnx.h"
#include "infer/ops.h"

const uk_infer_ops uk_onnx_infer = {0};
