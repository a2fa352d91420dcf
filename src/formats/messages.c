/* The error messages of other tools. */
#include "explain/explain.h"

#define CHECK_ONNX "unknot check model.onnx"
#define FIX_ONNX "unknot fix model.onnx -o fixed.onnx"
#define CHECK_TENSORRT "unknot check --target tensorrt model.onnx"
#define CHECK_GRAPH "unknot check graph.pb"

const uk_known_message uk_known_messages[] = {
    {.id = "onnx-not-sorted",
     .tool = "onnx.checker, or ONNX Runtime for a subgraph",
     .phrases = {"must be topologically sorted"},
     .meaning =
         "This one message stands for three faults: nodes out of order, an input that nothing produces, or a cycle. "
         "It is usually order, which float16 and quantization tools break by appending nodes. The node that it "
         "names may be innocent.",
     .codes = {"out-of-order", "undefined-input", "cycle"},
     .commands = {CHECK_ONNX, FIX_ONNX}},
    {.id = "ort-missing-input",
     .tool = "ONNX Runtime",
     .phrases = {"is not a graph input, initializer, or output of a previous node"},
     .meaning =
         "Nothing produces the input that it names. If the file is sound, ONNX Runtime's own optimizer dropped the "
         "producer: lower `graph_optimization_level` to confirm that.",
     .codes = {"undefined-input"},
     .commands = {CHECK_ONNX}},
    {.id = "ort-not-acyclic",
     .tool = "ONNX Runtime",
     .phrases = {"graph is not acyclic"},
     .meaning =
         "The graph has a cycle. If the file is sound, an execution provider made one by fusing a partition that a "
         "path leaves and enters again: try the CPU provider alone.",
     .codes = {"cycle"},
     .commands = {CHECK_ONNX}},
    {.id = "onnx-defined-twice",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = {"single static assignment", "Duplicate definition of name", "initializer name is not unique"},
     .meaning =
         "A value is defined twice, or a subgraph defines a name that its enclosing graph has too. The twin may be an "
         "initializer.",
     .codes = {"duplicate-definition", "shadowed-name"},
     .commands = {CHECK_ONNX, FIX_ONNX}},
    {.id = "ort-same-node-name",
     .tool = "ONNX Runtime",
     .phrases = {"two nodes with same node name"},
     .meaning = "Two nodes share a label. onnx.checker accepts that, and renaming one changes nothing that the model "
                "computes.",
     .codes = {"duplicate-node-name"},
     .commands = {FIX_ONNX}},
    {.id = "onnx-missing-output",
     .tool = "onnx.checker",
     .phrases = {"is not an output of any node in graph"},
     .meaning = "A graph lists an output that none of its nodes produces.",
     .codes = {"undefined-output"},
     .commands = {CHECK_ONNX}},
    {.id = "ort-quantizer-not-dag",
     .tool = "ONNX Runtime's quantizer",
     .phrases = {"Graph is not a DAG"},
     .meaning =
         "Its sort could not place every node: an input has no producer, or there is a cycle. If your file is sound, "
         "save the model after each step of the tool and compare them.",
     .codes = {"undefined-input", "cycle"},
     .commands = {CHECK_ONNX, "unknot blame exported.onnx preprocessed.onnx"}},
    {.id = "openvino-graph-cache",
     .tool = "OpenVINO",
     .phrases = {"not found in graph cache"},
     .meaning = "The nodes are usually out of order.",
     .codes = {"out-of-order"},
     .commands = {CHECK_ONNX, FIX_ONNX}},
    {.id = "graphsurgeon-cycle",
     .tool = "ONNX GraphSurgeon",
     .phrases = {"Cycle detected in graph", "Are there tensors with duplicate names"},
     .meaning =
         "The graph has a cycle. Before version 0.5.6, a harmless diamond could raise this too: if the file is sound, "
         "upgrade.",
     .codes = {"cycle", "duplicate-definition"},
     .commands = {CHECK_ONNX}},
    {.id = "recursion-depth",
     .tool = "Python, in ONNX GraphSurgeon or onnx.utils.extract_model",
     .phrases = {"maximum recursion depth exceeded"},
     .meaning =
         "The graph is deeper than Python's recursion limit. That is no sign of a cycle. unknot sorts and extracts at "
         "any depth.",
     .commands = {"unknot sort model.onnx -o sorted.onnx",
                  "unknot extract model.onnx --from INPUT --to OUTPUT -o part.onnx"}},
    {.id = "onnx-ir-cycle",
     .tool = "onnx-ir",
     .phrases = {"Graph contains a cycle, topological sort is not possible"},
     .meaning = "The graph has a cycle.",
     .codes = {"cycle"},
     .commands = {CHECK_ONNX}},
    {.id = "tensorrt-parser-sort",
     .tool = "TensorRT's ONNX parser",
     .phrases = {"Graph contains a cycle", "Failed to sort the model topologically", "Output name is not unique"},
     .meaning =
         "The graph has a cycle or an output that is defined twice. Versions 8.6 to 10.1 also take two omitted outputs "
         "in a sound model for duplicates.",
     .codes = {"cycle", "duplicate-definition", "tensorrt-empty-outputs"},
     .commands = {CHECK_TENSORRT, "unknot fix --target tensorrt model.onnx -o fixed.onnx"},
     .target = "tensorrt"},
    {.id = "tensorrt-builder-circle",
     .tool = "TensorRT's builder",
     .phrases = {"there's a circle in the graph", "c != kNoColor"},
     .meaning =
         "The builder is closed, and the cause of this failure is unpublished. It was reported on version 10.7 for a "
         "detector with a post-processing Loop (NVIDIA/TensorRT#4374). unknot can neither predict nor cure it. It "
         "can settle whether the file has a cycle, which GraphSurgeon's `toposort()` does not, and list the known "
         "restrictions that the model meets.",
     .codes = {"cycle", "tensorrt-loop-growing-value", "tensorrt-loop-dynamic-shape"},
     .commands = {CHECK_TENSORRT},
     .target = "tensorrt"},
    {.id = "tensorrt-recurrence",
     .tool = "TensorRT",
     .phrases = {"inputs to IRecurrenceLayer have different dimensions"},
     .meaning = "A value that a Loop carries changes its shape from one round to the next.",
     .codes = {"tensorrt-loop-growing-value"},
     .commands = {CHECK_TENSORRT},
     .target = "tensorrt"},
    {.id = "grappler-not-sorted",
     .tool = "Grappler, TensorFlow's optimizer",
     .phrases = {"couldn't be sorted in topological order", "has self cycle fanin"},
     .meaning =
         "Your graph usually has no cycle. In TensorFlow 1.11 to 2.1 the arithmetic optimizer can make one at a split "
         "or "
         "a concat, and a later pass logs it. TensorFlow then falls back to the unoptimized graph. Memory and batch "
         "size play no part. To see which pass is at fault, run your script with Grappler's dumps turned on.",
     .codes = {"grappler-split-hoist", "grappler-concat-hoist", "cycle"},
     .commands = {"unknot check --target tensorflow graph.pb",
                  "TF_DUMP_GRAPH_PREFIX=dumps TF_CPP_VMODULE=meta_optimizer=4 python train.py", "unknot blame dumps"},
     .target = "tensorflow"},
    {.id = "tf-importer-cycle",
     .tool = "TensorFlow's importer",
     .phrases = {"nodes in a cycle"},
     .meaning =
         "The graph has a cycle. The count includes every node that waits behind it, so the cycle itself may be small.",
     .codes = {"cycle"},
     .commands = {CHECK_GRAPH}},
    {.id = "tf-unknown-input",
     .tool = "TensorFlow",
     .phrases = {"Unknown input node", "Non-existent input"},
     .meaning = "A node reads from a node that the graph does not have.",
     .codes = {"undefined-input"},
     .commands = {CHECK_GRAPH}},
    {.id = "tf-not-unique",
     .tool = "TensorFlow",
     .phrases = {"is not unique"},
     .meaning = "Two nodes have the same name.",
     .codes = {"duplicate-definition"},
     .commands = {CHECK_GRAPH, "unknot fix graph.pb -o fixed.pb"}},
    {.id = "tf-different-frames",
     .tool = "TensorFlow",
     .phrases = {"inputs from different frames"},
     .meaning = "A value crosses the edge of a v1 while loop without an Enter or an Exit.",
     .codes = {"frame-mismatch"},
     .commands = {CHECK_GRAPH}},
    {.id = "tf-control-order",
     .tool = "TensorFlow",
     .phrases = {"Control dependencies must come after regular dependencies"},
     .meaning = "A node lists a control input before a data input.",
     .codes = {"control-before-data"},
     .commands = {"unknot fix graph.pb -o fixed.pb"}},
    {.id = "tf-colocation",
     .tool = "TensorFlow",
     .phrases = {"expects to be colocated with unknown node"},
     .meaning = "A node is to be placed with a node that is gone.",
     .codes = {"dangling-colocation"},
     .commands = {"unknot fix graph.pb -o fixed.pb"}},
    {.id = "tf-function-cycle",
     .tool = "tf.saved_model.load",
     .phrases = {"cyclic dependency between functions"},
     .meaning = "Functions call each other in a circle, or one that is called is missing.",
     .codes = {"recursive-function", "undefined-function"},
     .commands = {"unknot check saved_model_folder"}},
    {.id = "coreml-cycles",
     .tool = "tf-coreml",
     .phrases = {"Graph has cycles"},
     .meaning =
         "The graph usually holds a legal v1 while loop, which the converter cannot take. If unknot finds no cycle, "
         "export the model without the loop, for example with its recurrent layers unrolled.",
     .commands = {CHECK_GRAPH}},
    {.id = "opencv-next-iteration",
     .tool = "OpenCV's TensorFlow importer",
     .phrases = {"Input layer not found"},
     .followed_by = "NextIteration",
     .meaning = "The graph holds a legal v1 while loop, which OpenCV cannot take. Export the model without the loop.",
     .commands = {CHECK_GRAPH}},
    {.id = "protobuf-parse",
     .tool = "protobuf, in any tool",
     .phrases = {"Protobuf parsing failed", "Error parsing message"},
     .meaning =
         "The file is not the kind of model that the tool expects. It is usually a Git LFS pointer, a web page, a "
         "cut-off download, or a SavedModel read as a GraphDef. unknot says which.",
     .codes = {"unreadable"},
     .commands = {CHECK_ONNX}},
    {.id = "protobuf-too-large",
     .tool = "onnx.checker",
     .phrases = {"exceeds maximum protobuf size of 2GB"},
     .meaning =
         "The fault is size, not structure. Give `onnx.checker.check_model` the model's path instead of the loaded "
         "model. unknot reads no weights, so their size does not matter to it.",
     .commands = {CHECK_ONNX}},
};

const size_t uk_known_message_count = UK_COUNT(uk_known_messages);
