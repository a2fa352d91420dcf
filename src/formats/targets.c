/* The tools that load the formats. */
#include "findings/settings.h"

const uk_target uk_targets[] = {
    [UNKNOT_TARGET_NONE] = {"", "", ""},
    [UNKNOT_TARGET_TENSORFLOW] = {"tensorflow", "TensorFlow", "1.10 1.14 2.19"},
    [UNKNOT_TARGET_TENSORRT] = {"tensorrt", "TensorRT", ""},
    [UNKNOT_TARGET_ONNX] = {"onnx", "onnx.checker", "1.16 1.17 1.18 1.19 1.20 1.21 1.22"},
    [UNKNOT_TARGET_ONNXRUNTIME] = {"onnxruntime", "ONNX Runtime", "1.17 1.18 1.19 1.20 1.21 1.22 1.24 1.26"},
    [UNKNOT_TARGET_TFJS] = {"tfjs", "TensorFlow.js", ""},
    {NULL, NULL, NULL},
};
