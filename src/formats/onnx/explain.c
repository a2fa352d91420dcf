#include "explain/ops.h"
#include "formats/onnx/onnx.h"

const uk_explain_ops uk_onnx_explain = {0};
