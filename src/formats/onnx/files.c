#include "model/files.h"
#include "formats/onnx/onnx.h"

const uk_file_ops uk_onnx_files = {0};
