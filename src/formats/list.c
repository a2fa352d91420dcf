#include "formats/onnx/onnx.h"
#include "formats/tensorflow/tensorflow.h"
#include "formats/tfjs/tfjs.h"

const uk_format_ops *const uk_formats[] = {&uk_onnx, &uk_tensorflow, &uk_tfjs, NULL};
