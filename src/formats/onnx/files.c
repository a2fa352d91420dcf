#include "model/files.h"
#include "formats/onnx/onnx.h"

static const char *const extensions[] = {".onnx", NULL};

const uk_file_ops uk_onnx_files = {.extensions = extensions};
