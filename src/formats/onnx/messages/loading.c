/* What onnx.checker and ONNX Runtime say of a model that they do not load. */
#include "formats/onnx/messages/messages.h"

const uk_known_message uk_onnx_loading_messages[] = {
    {.id = "onnx-not-sorted",
     .tool = "onnx.checker, or ONNX Runtime for a subgraph",
     .phrases = "must be topologically sorted",
     .meaning = "This one message stands for three faults: nodes out of order, an input that nothing produces, or a "
                "cycle. It is usually order, which float16 and quantization tools break by appending nodes. The node "
                "that it names may be innocent.",
     .codes = "out-of-order undefined-input cycle",
     .commands = "unknot check model.onnx\nunknot fix model.onnx -o fixed.onnx"},
    {.id = "ort-missing-input",
     .tool = "ONNX Runtime",
     .phrases = "is not a graph input, initializer, or output of a previous node",
     .meaning = "Nothing produces the input that it names. If the file is sound, ONNX Runtime's own optimizer dropped "
                "the producer: lower `graph_optimization_level` to confirm that.",
     .codes = "undefined-input",
     .commands = "unknot check model.onnx",
     .suspect = "Suspect ONNX Runtime's optimizer or an execution provider: try the CPU provider with "
                "`graph_optimization_level` at `ORT_DISABLE_ALL`."},
    {.id = "ort-not-acyclic",
     .tool = "ONNX Runtime",
     .phrases = "graph is not acyclic",
     .meaning = "The graph has a cycle. If the file is sound, an execution provider made one by fusing a partition "
                "that a path leaves and enters again: try the CPU provider alone.",
     .codes = "cycle",
     .commands = "unknot check model.onnx",
     .suspect = "Suspect ONNX Runtime's optimizer or an execution provider: try the CPU provider with "
                "`graph_optimization_level` at `ORT_DISABLE_ALL`."},
    {.id = "onnx-defined-twice",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "single static assignment|Duplicate definition of name|initializer name is not unique|Cannot use the "
                "same name as both a subgraph initializer|Duplicate definition-site for",
     .meaning = "A value is defined twice, or a subgraph defines a name that its enclosing graph has too. The twin may "
                "be an initializer.",
     .codes = "duplicate-definition shadowed-name",
     .commands = "unknot check model.onnx\nunknot fix model.onnx -o fixed.onnx"},
    {.id = "ort-same-node-name",
     .tool = "ONNX Runtime",
     .phrases = "two nodes with same node name",
     .meaning = "Two nodes share a label. onnx.checker accepts that, and renaming one changes nothing that the model "
                "computes.",
     .codes = "duplicate-node-name",
     .commands = "unknot fix model.onnx -o fixed.onnx"},
    {.id = "onnx-missing-output",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "is not an output of any node in graph|is an outer scope value being returned directly|does not exist "
                "in the graph",
     .meaning = "A graph lists an output that none of its nodes produces.",
     .codes = "undefined-output",
     .commands = "unknot check model.onnx"},
    {.id = "onnx-required-field",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "Field 'name' of|in initializer but not in graph input|does not have an ir_version set|must have a "
                "non-empty name|model with IR version < 3 cannot have opset_import|Missing model IR version|Unknown "
                "model file format version",
     .meaning = "A field that the format requires is empty, or the model is laid out as its IR version does not allow.",
     .codes = "malformed",
     .commands = "unknot check model.onnx\nunknot fix model.onnx -o fixed.onnx"},
    {.id = "ort-no-graph",
     .tool = "ONNX Runtime",
     .phrases = "No graph was found in the protobuf|ModelProto does not have a graph",
     .meaning = "The file parses, but holds no graph. It is usually empty, or another kind of protobuf file.",
     .codes = "unreadable",
     .commands = "unknot check model.onnx"},
    {.id = "onnx-missing-opset",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases =
         "No opset import for domain|No opset registered for domain|must specify opset_import for ONNX|Missing opset "
         "in the model|Cannot infer type and shape for node name",
     .meaning = "A node uses a domain that the model or its function does not import. "
                "Tools that insert `com.microsoft` operators often forget the import.",
     .codes = "missing-opset domain-alias",
     .commands = "unknot check model.onnx\nunknot fix model.onnx -o fixed.onnx"},
    {.id = "onnx-external-data",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "should be stored in|should be file inside|External data path|are out of bounds or can not be read in "
                "full|resolves to a location outside the model directory|should be a relative path|is stored "
                "externally|external data size mismatch|!model_path.IsEmpty() was false|model_path must not be "
                "empty|cannot get file size|ReadExternalData|GetFileLength for",
     .meaning = "The weights are in a side file that is missing, cut short, behind a link or outside the model's "
                "folder. A model that is loaded from bytes has no folder to look in.",
     .codes = "external-data",
     .commands = "unknot check model.onnx",
     .suspect = "Suspect how the model is opened: one with side files must be loaded by its path, and they must lie "
                "beside it where it runs.",
     .target = UNKNOT_TARGET_ONNXRUNTIME},
    {.id = "onnx-ir-version",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "Unsupported model IR version|is higher than the checker's|ir_version is higher than",
     .meaning = "The file says that it needs a newer format than this tool reads. Exporters stamp their own newest "
                "version, so the model often uses nothing that needs it.",
     .codes = "ir-too-new",
     .commands = "unknot check --target onnxruntime@VERSION model.onnx\nunknot fix --target onnxruntime@VERSION "
                 "model.onnx -o fixed.onnx",
     .suspect = "Suspect an older version of the tool than the one assumed: name it, as in --target onnxruntime@1.17.",
     .target = UNKNOT_TARGET_ONNXRUNTIME,
     .depends_on_version = true},
    {.id = "ort-opset-too-new",
     .tool = "ONNX Runtime",
     .phrases = "only *guarantees* support for models stamped with official released|is under development and support "
                "for this is limited|Current official support for domain",
     .meaning = "The model imports a newer opset than this version of the runtime has. Upgrade it, or lower the opset "
                "where no node needs the new one.",
     .codes = "opset-too-new",
     .commands = "unknot check --target onnxruntime@VERSION model.onnx\nunknot fix --target onnxruntime@VERSION "
                 "model.onnx -o fixed.onnx",
     .suspect = "Suspect an older version of the tool than the one assumed: name it, as in --target onnxruntime@1.17.",
     .target = UNKNOT_TARGET_ONNXRUNTIME,
     .depends_on_version = true},
    {.id = "onnx-function-opset",
     .tool = "onnx.checker",
     .phrases = "is not compatible with the version imported by model",
     .meaning = "A function imports another opset than its model, and an operator in it differs between the two.",
     .codes = "opset-conflict",
     .commands = "unknot check --target onnx model.onnx",
     .target = UNKNOT_TARGET_ONNX},
    {.id = "ort-opset-too-old",
     .tool = "ONNX Runtime",
     .phrases = "stamped with opset version 7 or above",
     .meaning = "The runtime has kernels only for opset 7 and later. Convert the model with `onnx.version_converter`, "
                "or export it again.",
     .codes = "no-kernel",
     .commands = "unknot check --target onnxruntime model.onnx",
     .target = UNKNOT_TARGET_ONNXRUNTIME},
    {.id = "onnx-no-operator",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "No Op registered for|No Op or Function registered for|No schema registered for",
     .meaning = "The operator does not exist at the imported opset. It came with a later one, belongs to another "
                "domain, is private to ONNX Runtime, or is a plugin.",
     .codes = "op-too-new unknown-op missing-function domain-alias opset-too-new",
     .commands = "unknot check --target onnx model.onnx\nunknot fix model.onnx -o fixed.onnx",
     .suspect = "Suspect an older version of the tool than the one assumed: name it, as in --target onnxruntime@1.17.",
     .target = UNKNOT_TARGET_ONNX},
    {.id = "onnx-deprecated-operator",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "is deprecated in domain_version of",
     .meaning = "The operator was removed from the imported opset. The number was usually raised without converting "
                "the nodes.",
     .codes = "op-deprecated",
     .commands = "unknot check model.onnx\nunknot fix model.onnx -o fixed.onnx"},
    {.id = "ort-not-registered",
     .tool = "ONNX Runtime",
     .phrases = "is not a registered function/op",
     .meaning = "The runtime knows no such operator. It comes from a library of custom operators that was not "
                "registered, is a TensorRT plugin, needs a newer runtime, or is a local function that a tool dropped.",
     .codes = "unknown-op missing-function op-too-new",
     .commands = "unknot check --target onnxruntime model.onnx",
     .suspect = "Suspect a runtime that is older than the one assumed, or built with fewer operators.",
     .target = UNKNOT_TARGET_ONNXRUNTIME,
     .depends_on_version = true},
    {.id = "ort-no-kernel",
     .tool = "ONNX Runtime",
     .phrases = "Could not find an implementation for|Failed to find kernel for|Kernel not found",
     .meaning = "The operator is valid, but this provider has no kernel for it with these types or at this opset. "
                "float64, float16 and small integers are the usual gaps.",
     .codes = "no-kernel",
     .commands = "unknot check --target onnxruntime@VERSION model.onnx",
     .suspect = "unknot knows the CPU provider of the full build. Suspect another provider, a reduced build, or a node "
                "that the optimizer made.",
     .target = UNKNOT_TARGET_ONNXRUNTIME,
     .depends_on_version = true},
    {.id = "onnx-unknown-attribute",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "Unrecognized attribute",
     .meaning = "The operator has no such attribute at this opset. It has often become an input, as `axes` did in "
                "opsets 13 and 18, and the opset was changed without converting the node.",
     .codes = "unknown-attribute",
     .commands = "unknot check model.onnx\nunknot fix model.onnx -o fixed.onnx",
     .suspect = "Suspect an older version of the tool than the one assumed: name it, as in --target onnxruntime@1.17.",
     .target = UNKNOT_TARGET_ONNXRUNTIME,
     .depends_on_version = true},
    {.id = "onnx-missing-attribute",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "Required attribute|No attribute with name|Attribute kernel_shape must be specified|Attribute value "
                "for pads is required|Attribute pooled_shape must be specified|One and only one of the attributes|One "
                "and only one attribute must be set",
     .meaning = "A node lacks an attribute that its operator needs. Lowering an opset does this, where an input used "
                "to be an attribute.",
     .codes = "missing-attribute attribute-type input-count attribute-value",
     .commands = "unknot check model.onnx\nunknot fix model.onnx -o fixed.onnx"},
    {.id = "onnx-attribute-type",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "Mismatched attribute type in|Field 'type' of 'attr' is required|type field and data field mismatch in "
                "attribute|should not contain more than one value field|is expected to have field|Attribute name and "
                "type don't match|appeared multiple times",
     .meaning = "An attribute holds another kind of value than the operator takes, does not say which kind it holds, "
                "or is given twice. Code that builds nodes by hand does this.",
     .codes = "attribute-type unknown-attribute attribute-value",
     .commands = "unknot check model.onnx\nunknot fix model.onnx -o fixed.onnx"},
    {.id = "onnx-attribute-value",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "does not specify a valid type|Unknown AutoPadType String|Invalid tensor data type|Blocksize must be "
                "positive|cannot be used simultaneously with auto_pad|has incorrect size|Attribute pads must have an "
                "even size|new_axis must be either 0 or 1|mode attribute is|Attribute expected to have a one-dim "
                "tensor|activation_func_names.size() ==|axes specified (|Number of entries in 'scan_",
     .meaning =
         "An attribute has a value that the operator does not take, or a list of the wrong length for its input.",
     .codes = "attribute-value invalid-constant shape-mismatch",
     .commands = "unknot check model.onnx"},
    {.id = "onnx-input-count",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases =
         "has input size|is marked single but has an empty string|expected but not provided|Invalid number of inputs",
     .meaning = "A node has too few or too many inputs for its operator at this opset. Slice, Pad, Clip, Resize and "
                "others changed theirs between opsets.",
     .codes = "input-count output-count unknown-attribute",
     .commands = "unknot check model.onnx\nunknot fix model.onnx -o fixed.onnx"},
    {.id = "onnx-output-count",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "has output size|has zero input and zero output",
     .meaning = "A node has too few or too many outputs for its operator at this opset.",
     .codes = "output-count input-count",
     .commands = "unknot check model.onnx"},
    {.id = "onnx-subgraph-signature",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "then_branch and else_branch produce different number of outputs|subgraph outputs should all be "
                "tensors|Graph attribute inferencing failed|Graph attribute inferencing returned type information "
                "for|The number of graph input cannot be smaller|inputs but the subgraph has|Size mismatch validating "
                "subgraph inputs|Mismatched tensor element type|Mismatched type for output",
     .meaning = "A subgraph does not fit the If, Loop or Scan that holds it, or has a fault of its own, which the rest "
                "of the message gives.",
     .codes = "subgraph-signature type-mismatch stale-type call-signature",
     .commands = "unknot check model.onnx",
     .is_general = true},
    {.id = "onnx-untyped",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "does not have type information|Field 'type' of 'value_info' is required|Field 'elem_type' of 'type' "
                "is required|Field 'shape' of 'type' is required|Unrecognized type value case",
     .meaning = "An input or an output of the graph has no type or no shape, or a value could not be given one. "
                "onnx.checker also wants a shape on each output of the main graph.",
     .codes = "untyped-io",
     .commands = "unknot check --target onnx model.onnx\nunknot fix model.onnx -o fixed.onnx",
     .target = UNKNOT_TARGET_ONNX},
    {.id = "onnx-type-mismatch",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "bound to different types|has inconsistent type|must be of the same type|expected to have the same "
                "elem type|pair is expected to have|Data types of the inputs must match",
     .meaning = "Inputs that must have one type have two. A float16 conversion that missed a constant or a Cast is the "
                "usual cause, and then int32 beside int64.",
     .codes = "type-mismatch",
     .commands = "unknot check model.onnx\nunknot fix model.onnx --guess type-mismatch -o fixed.onnx",
     .suspect = "Suspect ONNX Runtime's optimizer or an execution provider: try the CPU provider with "
                "`graph_optimization_level` at `ORT_DISABLE_ALL`."},
    {.id = "onnx-type-not-allowed",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "of input parameter (|has unsupported type|ParseData type mismatch|Unsupported input data type|Output "
                "type must be int32 or int64|Input type is not",
     .meaning = "The operator does not take this type at this opset. Shapes, axes and most indices must be int64, and "
                "many operators gained integer or bool types only in later opsets.",
     .codes = "type-not-allowed type-mismatch",
     .commands = "unknot check model.onnx\nunknot fix model.onnx -o fixed.onnx",
     .suspect = "Suspect ONNX Runtime's optimizer or an execution provider: try the CPU provider with "
                "`graph_optimization_level` at `ORT_DISABLE_ALL`.",
     .target = UNKNOT_TARGET_ONNXRUNTIME,
     .depends_on_version = true},
    {.id = "onnx-stale-type",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "does not match expected type|Inferred elem type differs from existing elem type|type case "
                "mismatch|Mismatch between inferred and declared type|but usage of initializer in graph expects|does "
                "not match existing output type|Tensor element type mismatch|Type mismatch. Current=",
     .meaning = "A `value_info` or an output declares another type than the node gives. A tool changed the types and "
                "left the old declarations.",
     .codes = "stale-type type-mismatch subgraph-signature",
     .commands = "unknot check model.onnx\nunknot fix model.onnx -o fixed.onnx",
     .suspect = "Suspect ONNX Runtime's optimizer or an execution provider: try the CPU provider with another "
                "`graph_optimization_level`.",
     .target = UNKNOT_TARGET_ONNXRUNTIME},
    {.id = "ort-inserted-cast",
     .tool = "ONNX Runtime",
     .phrases = "output arg (InsertedPrecisionFreeCast_|does not exist:InsertedPrecisionFreeCast_",
     .meaning = "The value that it names is not in the file. On a CPU, ONNX Runtime adds Casts around float16 nodes "
                "that have no kernel, and one of those has upset a later step.",
     .codes = "optimizer-fault stale-type type-mismatch",
     .commands = "unknot check model.onnx --target onnxruntime@VERSION",
     .suspect = "ONNX Runtime's own Casts are at fault. Set `graph_optimization_level` to `ORT_ENABLE_BASIC`, or run "
                "the float32 model on a CPU.",
     .target = UNKNOT_TARGET_ONNXRUNTIME,
     .depends_on_version = true},
    {.id = "ort-relu-clip-fusion",
     .tool = "ONNX Runtime",
     .phrases = "Unexpected data type for Clip 'min' input of",
     .meaning = "The model is valid. The optimizer fuses a Relu with the Clip after it, and cannot do so for float64 "
                "or integers.",
     .codes = "optimizer-fault",
     .commands = "unknot fix model.onnx --target onnxruntime -o fixed.onnx",
     .suspect = "Create the session with `disabled_optimizers=[\"FuseReluClip\"]`.",
     .target = UNKNOT_TARGET_ONNXRUNTIME},
    {.id = "ort-matmul-nbits-fusion",
     .tool = "ONNX Runtime, from 1.25",
     .phrases = "TransposeDQWeightsForMatMulNBits Missing required|Missing required scale:|Missing required weight:",
     .meaning = "The model is valid. The optimizer fuses a DequantizeLinear and a MatMul in a subgraph, and does not "
                "find a scale or a weight that an enclosing graph holds, as in a merged decoder with a tied embedding.",
     .codes = "optimizer-fault",
     .commands = "unknot fix model.onnx --target onnxruntime -o fixed.onnx",
     .suspect = "Create the session with the optimization level `basic`.",
     .target = UNKNOT_TARGET_ONNXRUNTIME},
    {.id = "ort-kernel-limit",
     .tool = "ONNX Runtime",
     .phrases = "not implemented for CPU|in attention cpu kernel is not supported|is not supported in Attention CPU "
                "kernel|must be a scalar or 1D tensor of size 1|clip_ > 0.f was false|Invalid activation "
                "attribute|Batchwise recurrent operations|Dilation not supported for AutoPadType|head_size must be a "
                "multiple of|num_heads must be provided if "
                "rotary_embedding_dim|saturate is only used for cast to float 8",
     .meaning = "The CPU kernel takes less than the operator's definition allows. The model was often made for a GPU, "
                "or for another runtime.",
     .codes = "no-kernel shape-mismatch",
     .commands = "unknot check model.onnx --target onnxruntime@VERSION",
     .target = UNKNOT_TARGET_ONNXRUNTIME,
     .depends_on_version = true},
    {.id = "onnx-stale-shape",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases =
         "Inferred shape and existing shape differ|Can't merge shape info|Mismatch between number of inferred and "
         "declared dimensions|Mismatch between number of source and target dimensions|Error merging shape info for "
         "output|does not match actual shape of|Shape mismatch attempting to re-use buffer|but initializer has shape",
     .meaning = "A `value_info` or an output declares another shape than the node gives. An input's size was usually "
                "changed without removing the old declarations, or two different sizes have one name.",
     .codes = "stale-shape fixed-size input-shape",
     .commands = "unknot check --target onnx model.onnx\nunknot fix model.onnx -o fixed.onnx",
     .suspect =
         "Suspect the shapes or values that are fed. Give the shapes with --input, and unknot decides it for those.",
     .target = UNKNOT_TARGET_ONNX},
    {.id = "onnx-tensor-size",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases =
         "source and destination buffer size mismatch|the pre-allocate size does not match|the pre-allocated size does "
         "not match|corrupted protobuf data|Data size mismatch|does not have sufficient raw_data|should contain one "
         "and only one value field|is 0-element but contains data|should be stored in field|does not match the actual "
         "num elements|Destination size does not match source|tensor shape size(",
     .meaning = "A tensor's data does not fit its dims and type. A tool changed one and not the other.",
     .codes = "tensor-size external-data",
     .commands = "unknot check model.onnx"},
    {.id = "onnx-missing-type",
     .tool = "onnx.checker",
     .phrases = "expected to have type but instead is null|expected to have type info",
     .meaning = "An earlier node failed, or has an operator that the checker does not know, so this one has no types "
                "to go on. The node that is named is usually innocent.",
     .commands = "unknot check --target onnx model.onnx",
     .target = UNKNOT_TARGET_ONNX,
     .is_general = true,
     .has_any_cause = true},
    {.id = "onnx-inference",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "[ShapeInferenceError]|[TypeInferenceError]",
     .meaning = "Inferring types and shapes failed at the node that is named. The cause often lies further up, in a "
                "constant or a weight.",
     .commands = "unknot check --target onnx model.onnx",
     .suspect = "Suspect ONNX Runtime's optimizer or an execution provider: try the CPU provider with "
                "`graph_optimization_level` at `ORT_DISABLE_ALL`.",
     .is_general = true,
     .has_any_cause = true},
    {.id = "ort-node-failed",
     .tool = "ONNX Runtime",
     .phrases = "Non-zero status code returned while running",
     .meaning = "A node failed as the model ran. That is usually a shape or an index that works for some inputs only. "
                "The node may be a fused one that the file does not have.",
     .codes = "shape-mismatch fixed-size invalid-constant input-shape attribute-value no-kernel",
     .commands = "unknot check model.onnx\nunknot check model.onnx --input NAME '[2,5]'",
     .suspect =
         "Suspect the shapes or values that are fed. Give the shapes with --input, and unknot decides it for those.",
     .target = UNKNOT_TARGET_ONNXRUNTIME,
     .is_general = true},
    {.id = "onnx-invalid",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "This is an invalid model|Bad node spec for node|Exception during initialization|: INVALID_GRAPH :",
     .meaning =
         "The model was refused as it was loaded. The rest of the message gives the first fault that the tool met.",
     .commands = "unknot check --target onnxruntime model.onnx",
     .suspect = "Suspect ONNX Runtime's optimizer or an execution provider: try the CPU provider with "
                "`graph_optimization_level` at `ORT_DISABLE_ALL`.",
     .target = UNKNOT_TARGET_ONNXRUNTIME,
     .is_general = true,
     .has_any_cause = true},
    {0},
};
