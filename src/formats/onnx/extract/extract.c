#include "extract/ops.h"
#include "formats/onnx/onnx.h"

const uk_extract_ops uk_onnx_extract = {0};
