#include "formats/onnx/onnx.h"
#include "formats/tensorflow/tensorflow.h"

const uk_format_ops *const uk_formats[] = {&uk_onnx, &uk_tensorflow, NULL};
