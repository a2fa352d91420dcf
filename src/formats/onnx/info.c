#include "formats/onnx/onnx.h"
#include "info/ops.h"

const uk_info_ops uk_onnx_info = {0};
