/* What ONNX Runtime's packages for JavaScript, transformers.js and the GPU providers say. */
#include "formats/onnx/messages/messages.h"

#define CHECK_WEB "unknot check model.onnx --target onnxruntime-web"
#define INFO_WEBGPU "unknot info model.onnx --target onnxruntime-web/webgpu --provider webgpu"

const uk_known_message uk_onnx_deployment_messages[] = {
    {.id = "ort-memcpy",
     .tool = "ONNX Runtime's CUDA provider",
     .phrases = "Memcpy nodes are added to the graph",
     .meaning = "The model runs, but some nodes run on the CPU, and their values are copied off the GPU and back in "
                "each run. That is usually for want of a CUDA kernel for an operator at this opset or with this type.",
     .codes = "cpu-fallback",
     .commands = "unknot check model.onnx --target onnxruntime@VERSION --provider cuda\nunknot info model.onnx "
                 "--target onnxruntime@VERSION --provider cuda",
     .suspect = "A few copies are normal where the runtime keeps shape arithmetic on the CPU by choice.",
     .target = UNKNOT_TARGET_ONNXRUNTIME,
     .provider = UK_PROVIDER_CUDA,
     .depends_on_version = true},
    {.id = "ort-nodes-not-assigned",
     .tool = "ONNX Runtime, with a GPU provider",
     .phrases = "Some nodes were not assigned to the preferred execution providers|Rerunning with verbose output on a "
                "non-minimal build",
     .meaning = "Some nodes run on the CPU. That is harmless for shape arithmetic, which the runtime keeps there by "
                "choice, and slow where a kernel is missing in the middle of the model.",
     .codes = "cpu-fallback",
     .commands = "unknot info model.onnx --target onnxruntime --provider cuda\n" INFO_WEBGPU,
     .suspect = "Give the provider with --provider to see which nodes leave the GPU."},
    {.id = "ort-graph-capture",
     .tool = "ONNX Runtime, with a GPU provider",
     .phrases = "cannot use the graph capture feature|cannot use the CUDA Graph feature",
     .meaning = "A graph can be captured only if no value is copied to the CPU and back, and it has no control flow.",
     .codes = "cpu-fallback",
     .commands = "unknot info model.onnx --target onnxruntime --provider cuda\n" INFO_WEBGPU,
     .suspect = "Give the provider with --provider to see which nodes leave the GPU."},

    {.id = "web-external-data",
     .tool = "ONNX Runtime Web",
     .phrases =
         "Module.MountedFiles is not available|File not found in preloaded files|failed to load external data file:",
     .meaning = "The weights are in a side file. A browser has no folder to look in, so each must be handed over in "
                "the session option `externalData`, under the name that the model gives it. In transformers.js, set "
                "`use_external_data_format`.",
     .codes = "js-external-data external-data",
     .commands = CHECK_WEB,
     .target = UNKNOT_TARGET_ONNXRUNTIME_WEB},
    {.id = "js-not-a-tensor",
     .tool = "ONNX Runtime Web or Node",
     .phrases =
         "Reading data from non-tensor typed value is not supported|Non tensor type is temporarily not supported",
     .meaning =
         "An output is a map or a sequence, as from the ZipMap that ends scikit-learn's classifiers, and JavaScript "
         "can read only tensors. Convert with `zipmap=False`, or ask `run` for the other outputs alone.",
     .codes = "js-io-type",
     .commands = CHECK_WEB,
     .target = UNKNOT_TARGET_ONNXRUNTIME_WEB},
    {.id = "js-tensor-type",
     .tool = "ONNX Runtime Web or Node",
     .phrases = "unsupported data type:|Unsupported tensor type:|not supported data type:",
     .meaning = "An input or an output has an element type that this package has no typed array for.",
     .codes = "js-io-type",
     .commands = CHECK_WEB,
     .suspect = "Suspect the type that the calling code gives to `new Tensor`.",
     .target = UNKNOT_TARGET_ONNXRUNTIME_WEB,
     .depends_on_version = true},
    {.id = "js-tensor-data",
     .tool = "ONNX Runtime Web or Node",
     .phrases = "does not match data length(|tensor's data must be type of|tensor's dims must be a number "
                "array|Tensor.data must be a typed array|'fetches' contains invalid output name",
     .meaning = "The call does not fit the tensor or the model: the array has another length than the dims call for, "
                "or another type. int64 needs a BigInt64Array.",
     .commands = "unknot info model.onnx",
     .suspect = "The fault is in the call. The model's inputs and outputs say what it should pass."},
    {.id = "web-out-of-memory",
     .tool = "ONNX Runtime Web",
     .phrases = "failed to allocate a buffer of size|ERROR_MESSAGE: std::bad_alloc|Array buffer allocation "
                "failed|Cannot enlarge memory",
     .meaning = "The model and its values do not fit in WebAssembly's memory, which is 4 GiB at most and less on "
                "phones, or in one buffer. Use a quantized model, or keep the weights in side files.",
     .codes = "js-size",
     .commands = CHECK_WEB "\nunknot info model.onnx",
     .suspect = "Suspect the sizes that are fed, sessions that were never released, or the memory of the device.",
     .target = UNKNOT_TARGET_ONNXRUNTIME_WEB},
    {.id = "web-no-backend",
     .tool = "ONNX Runtime Web",
     .phrases = "no available backend found|previous call to 'initWasm()' failed|previous call to "
                "'initializeWebAssembly()' failed|WebAssembly SIMD is not supported in the current environment",
     .meaning = "The runtime itself did not start, and the model plays no part. Its `.wasm` and `.mjs` files were not "
                "served, or the import has no such provider.",
     .commands = CHECK_WEB,
     .suspect = "Suspect the bundler: serve the files of the package's `dist`, of the same version, and set "
                "`env.wasm.wasmPaths`.",
     .is_general = true},
    {.id = "webgl-operator",
     .tool = "ONNX Runtime Web's WebGL provider",
     .phrases = "cannot resolve operator '|int64 is not supported",
     .meaning = "The WebGL provider has few operators, and no int64. Use `wasm` or `webgpu`.",
     .commands = CHECK_WEB,
     .suspect = "unknot has no facts of the WebGL provider."},
    {.id = "js-session",
     .tool = "ONNX Runtime Web or transformers.js",
     .phrases = "Can't create a session|failed to call OrtRun()|An error occurred during model execution|Aborted(). "
                "Build with -sASSERTIONS",
     .meaning = "The runtime gave up, and the text after this gives its reason. A bare number is the address of an "
                "exception whose text the build has dropped: a missing kernel or a lack of memory is the usual cause.",
     .commands = CHECK_WEB "\nunknot check model.onnx --target transformers.js",
     .target = UNKNOT_TARGET_ONNXRUNTIME_WEB,
     .is_general = true,
     .has_any_cause = true},

    {.id = "webgpu-no-adapter",
     .tool = "ONNX Runtime Web or transformers.js",
     .phrases = "Failed to get GPU adapter|WebGPU is not supported in current environment|[webgpu] backend not "
                "found|Unsupported device: \"",
     .meaning = "This environment has no WebGPU, or the import has no provider for it. The model plays no part. WebGPU "
                "needs a secure context, which is HTTPS or localhost.",
     .commands = CHECK_WEB,
     .suspect = "Test `navigator.gpu?.requestAdapter()` first, and fall back to `wasm`."},
    {.id = "webgpu-float16",
     .tool = "ONNX Runtime's WebGPU provider, or transformers.js",
     .phrases = "requires f16 but the device does not support it|'f16' type used without 'f16' extension "
                "enabled|extension 'f16' is not allowed in the current environment|(webgpu) does not support fp16",
     .meaning = "The model computes in float16, and this device lacks WebGPU's feature `shader-f16`. Where "
                "`adapter.features.has(\"shader-f16\")` is false, load a model in float32, such as the `q4` in place "
                "of the `q4f16`.",
     .codes = "gpu-feature",
     .commands = INFO_WEBGPU,
     .suspect = "The fault is the device's, which lacks `shader-f16`.",
     .target = UNKNOT_TARGET_ONNXRUNTIME_WEB_WEBGPU,
     .provider = UK_PROVIDER_WEBGPU},
    {.id = "webgpu-buffer-size",
     .tool = "WebGPU",
     .phrases = "exceeds the max buffer size limit|is larger than the maximum binding size|is larger than the maximum "
                "storage buffer binding size",
     .meaning = "One weight or value is larger than the device takes in a buffer. The default limits are 256 MiB for a "
                "buffer, and 128 MiB for one that a shader reads.",
     .codes = "gpu-feature",
     .commands = INFO_WEBGPU,
     .suspect = "Suspect the sizes that are fed: give them with --input.",
     .target = UNKNOT_TARGET_ONNXRUNTIME_WEB_WEBGPU,
     .provider = UK_PROVIDER_WEBGPU},
    {.id = "webgpu-buffer-count",
     .tool = "WebGPU",
     .phrases = "exceeds the maximum per-stage limit|Too many storage buffers in shader",
     .meaning = "A node has more inputs and outputs than one shader can bind, which is 8 by default. It is usually a "
                "Concat or a Split with many parts: do it in several steps.",
     .commands = INFO_WEBGPU,
     .suspect = "unknot does not count the buffers of a node."},
    {.id = "webgpu-kernel",
     .tool = "ONNX Runtime's WebGPU provider",
     .phrases = "[WebGPU] Kernel \"",
     .meaning = "A node failed on the GPU. If the model runs with `wasm`, the fault is that kernel's.",
     .codes = "shape-mismatch fixed-size invalid-constant input-shape",
     .commands = CHECK_WEB " --input NAME '[2,5]'",
     .suspect = "Suspect the shapes that are fed, or else the kernel.",
     .target = UNKNOT_TARGET_ONNXRUNTIME_WEB,
     .is_general = true},

    {.id = "transformers-js-file",
     .tool = "transformers.js",
     .phrases = "Could not locate file:|and file was not found locally at",
     .meaning = "The repository has no such file. The `dtype` picks it by its suffix in the folder `onnx`: `q8` is "
                "`model_quantized.onnx`, and `fp32` is `model.onnx`.",
     .commands = "unknot check FOLDER --target transformers.js",
     .suspect = "Suspect the name of the repository or the `dtype`."},
    {.id = "transformers-js-architecture",
     .tool = "transformers.js",
     .phrases = "Unsupported model type:|Unknown model class \"",
     .meaning = "This release has no code for the `model_type` in `config.json`. The ONNX file plays no part.",
     .commands = "unknot check FOLDER --target transformers.js",
     .suspect = "Suspect the version of transformers.js, or a pipeline that is for another task."},
    {0},
};
