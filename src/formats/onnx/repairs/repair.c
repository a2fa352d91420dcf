#include "formats/onnx/onnx.h"
#include "repair/ops.h"

const uk_repair_ops uk_onnx_repair = {0};
