/* The tools that load the formats. */
#include "findings/settings.h"

#define V UK_VERSION_NUMBER

/* From each release's package.json. Most depend on a development build, which stands for the release that it led to. */
static const uk_dependency transformers_js[] = {
    {V(2, 0), 0, UNKNOT_TARGET_ONNXRUNTIME_WEB, V(1, 14)},
    {V(3, 0), 0, UNKNOT_TARGET_ONNXRUNTIME_WEB_WEBGPU, V(1, 20)},
    {V(3, 0), 1, UNKNOT_TARGET_ONNXRUNTIME_WEB, V(1, 21)},
    {V(3, 1), 0, UNKNOT_TARGET_ONNXRUNTIME_WEB_WEBGPU, V(1, 20)},
    {V(3, 1), 2, UNKNOT_TARGET_ONNXRUNTIME_WEB, V(1, 21)},
    {V(3, 4), 0, UNKNOT_TARGET_ONNXRUNTIME_WEB, V(1, 22)},
    {V(4, 0), 0, UNKNOT_TARGET_ONNXRUNTIME_WEB_WEBGPU, V(1, 25)},
    {V(4, 1), 0, UNKNOT_TARGET_ONNXRUNTIME_WEB_WEBGPU, V(1, 26)},
    {V(4, 3), 0, UNKNOT_TARGET_ONNXRUNTIME_WEB_WEBGPU, V(1, 31)},
    {0},
};

#define RUNTIMES_FROM_17 "1.17 1.18 1.19 1.20 1.21 1.22 1.23 1.24 1.25 1.26 1.27 1.29 1.30 1.31"
#define RUNTIMES "1.14 1.15 1.16 " RUNTIMES_FROM_17

const uk_target uk_targets[] = {
    [UNKNOT_TARGET_NONE] = {.name = "", .title = "", .versions = ""},
    [UNKNOT_TARGET_TENSORFLOW] = {"tensorflow", "TensorFlow", "1.10 1.14 2.19", "tf", .acts_as = UK_BY_RUNTIME},
    [UNKNOT_TARGET_TENSORRT] = {"tensorrt", "TensorRT", "", .aliases = "trt"},
    [UNKNOT_TARGET_ONNX] = {"onnx", "onnx.checker", "1.16 1.17 1.18 1.19 1.20 1.21 1.22", .acts_as = UK_BY_CHECKER},
    [UNKNOT_TARGET_ONNXRUNTIME] = {"onnxruntime", "ONNX Runtime", RUNTIMES, "ort", .acts_as = UK_BY_RUNTIME,
                                   .oldest = {V(1, 14), V(1, 14), V(1, 22)}},
    [UNKNOT_TARGET_TFJS] = {"tfjs", "TensorFlow.js", "", .aliases = "tensorflow.js @tensorflow/tfjs"},
    [UNKNOT_TARGET_ONNXRUNTIME_NODE] = {"onnxruntime-node", "onnxruntime-node", RUNTIMES, "ort-node",
                                        UNKNOT_TARGET_ONNXRUNTIME, UK_PACKAGE_NODE,
                                        .oldest = {V(1, 14), V(1, 17), V(1, 22)}},
    [UNKNOT_TARGET_ONNXRUNTIME_WEB] = {"onnxruntime-web", "onnxruntime-web", RUNTIMES, "ort-web",
                                       UNKNOT_TARGET_ONNXRUNTIME, UK_PACKAGE_WEB, .oldest = {V(1, 14), 0, V(1, 21)}},
    [UNKNOT_TARGET_ONNXRUNTIME_WEB_WEBGPU] = {"onnxruntime-web/webgpu", "onnxruntime-web/webgpu", RUNTIMES_FROM_17,
                                              "ort-web/webgpu", UNKNOT_TARGET_ONNXRUNTIME, UK_PACKAGE_WEB_WEBGPU,
                                              .oldest = {V(1, 17), 0, V(1, 17)}},
    [UNKNOT_TARGET_TRANSFORMERS_JS] = {"transformers.js", "transformers.js",
                                       "2.17 3.0 3.1 3.2 3.3 3.4 3.5 3.6 3.7 3.8 4.0 4.1 4.2 4.3",
                                       "transformersjs transformers-js @huggingface/transformers @xenova/transformers",
                                       UNKNOT_TARGET_ONNXRUNTIME, .oldest = {V(2, 0), 0, V(3, 0)},
                                       .dependencies = transformers_js},
    {.name = NULL},
};
