#include "compare/ops.h"
#include "formats/onnx/onnx.h"

const uk_compare_ops uk_onnx_compare = {0};
