/* The tools that load the formats. */
#include "findings/settings.h"

const uk_target uk_targets[] = {[UNKNOT_TARGET_NONE] = {"", ""},
                                [UNKNOT_TARGET_TENSORFLOW] = {"tensorflow", "TensorFlow"},
                                [UNKNOT_TARGET_TENSORRT] = {"tensorrt", "TensorRT"},
                                [UNKNOT_TARGET_ONNX] = {"onnx", "onnx.checker"},
                                [UNKNOT_TARGET_ONNXRUNTIME] = {"onnxruntime", "ONNX Runtime"},
                                [UNKNOT_TARGET_TFJS] = {"tfjs", "TensorFlow.js"},
                                {NULL, NULL}};
