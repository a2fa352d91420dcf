/* The error messages of TensorFlow.js. */
#include "explain/ops.h"
#include "formats/tfjs/tfjs.h"

static const uk_known_message messages[] = {
    {.id = "tfjs-unknown-op",
     .tool = "TensorFlow.js",
     .phrases = "Unknown op '|Unsupported Ops in the model|is not registered.|File an issue at "
                "https://github.com/tensorflow/tfjs/issues",
     .meaning =
         "TensorFlow.js does not run this operator. Converting with `--skip_op_check` lets such a model through.",
     .codes = "unsupported-op unknown-op",
     .commands = "unknot check --target tfjs model.json",
     .suspect = "Suspect an older TensorFlow.js than the one that unknot knows.",
     .target = UNKNOT_TARGET_TFJS},
    {.id = "tfjs-weights",
     .tool = "TensorFlow.js",
     .phrases = "Based on the provided shape|byte length of Float32Array should be a multiple of 4|Byte length of "
                "Int32Array|buffer length for Float32Array should be a multiple of 4|Invalid typed array length|Could "
                "not find weights in manifest with names|is not provided.|Unsupported dtype in weight",
     .meaning = "The shards do not hold what the manifest lists. One is missing or cut short, or a server sent a web "
                "page in its place.",
     .codes = "weights",
     .commands = "unknot check --target tfjs model.json",
     .suspect = "Suspect the server: a bundler or a fallback page may answer for the shards.",
     .target = UNKNOT_TARGET_TFJS},
    {.id = "tfjs-model-json",
     .tool = "TensorFlow.js",
     .phrases = "Failed to parse model JSON|Model JSON is missing|contains neither model topology|Improper config "
                "format|Unknown layer:|reading 'producer'|property 'producer' of undefined",
     .meaning = "What was fetched is no model of the kind that the call loads. `loadGraphModel` takes a graph model, "
                "and `loadLayersModel` a layers model.",
     .codes = "unreadable",
     .commands = "unknot check --target tfjs model.json",
     .suspect = "The file is a graph model: load it with `tf.loadGraphModel`, and check what the server sends.",
     .target = UNKNOT_TARGET_TFJS},
    {.id = "tfjs-dynamic-op",
     .tool = "TensorFlow.js",
     .phrases = "which has the dynamic op|please use executeAsync method|Please use model.executeAsync() instead",
     .meaning = "The model has control flow, or an operator whose shape depends on data. Call `executeAsync`.",
     .commands = "unknot info model.json",
     .suspect = "The fault is in the call."},
    {.id = "tfjs-feed",
     .tool = "TensorFlow.js",
     .phrases = "provided in model.execute(dict)|Input tensor count mismatch|Cannot compute the outputs|is not found "
                "in the graph",
     .meaning = "What was fed or asked for does not fit the model: a name, a type or a shape. An input of any integer "
                "type is fed as int32. \"Cannot compute the "
                "outputs\" can also mean that a node never gets an input.",
     .codes = "input-shape undefined-input cycle",
     .commands = "unknot info model.json\nunknot check --target tfjs model.json",
     .suspect = "Suspect the call. 'unknot info' shows the inputs and outputs.",
     .target = UNKNOT_TARGET_TFJS},
    {.id = "tfjs-shape",
     .tool = "TensorFlow.js",
     .phrases = "Error in matMul: inner shapes|Error in fused matMul: inner shapes|must match input depth for "
                "filter|Operands could not be broadcast together with shapes|"
                "must match the product of shape|The implicit shape can't be a fractional number|does not match the "
                "shape of the rest|must have the same number of elements",
     .meaning = "Shapes do not fit at some node. TensorFlow.js does not say which.",
     .codes = "shape-mismatch invalid-constant input-shape fixed-size",
     .commands = "unknot check model.json --input NAME SHAPE\nunknot info --values model.json",
     .suspect = "Suspect the shapes that are fed: give them with --input."},
    {.id = "tfjs-kernel",
     .tool = "TensorFlow.js",
     .phrases = "not registered for backend|Cannot find registered kernel",
     .meaning = "This backend has no kernel for the operator. Try the `cpu` or `webgl` backend.",
     .commands = "unknot info model.json",
     .suspect = "unknot does not check backends."},
    {0},
};

const uk_explain_ops uk_tfjs_explain = {{messages}, NULL};
