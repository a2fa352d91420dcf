#include "report/codes.h"

static const struct {
  const char *name, *summary;
} codes[UK_CODE_COUNT] = {
    [UK_CODE_UNREADABLE] = {"unreadable", "The file is not a model that unknot can read."},
    [UK_CODE_CYCLE] = {"cycle", "Nodes wait for each other, so no order can run them."},
    [UK_CODE_UNDEFINED_INPUT] = {"undefined-input", "A node reads a name that nothing defines."},
    [UK_CODE_UNDEFINED_OUTPUT] = {"undefined-output",
                                  "A graph, function or signature returns a name that it does not define."},
    [UK_CODE_DUPLICATE_DEFINITION] = {"duplicate-definition", "A name is defined more than once."},
    [UK_CODE_OUT_OF_ORDER] = {"out-of-order", "A node is listed before a node that it reads from."},
    [UK_CODE_SHADOWED_NAME] = {"shadowed-name", "A subgraph defines a name that an enclosing graph defines too."},
    [UK_CODE_DUPLICATE_NODE_NAME] = {"duplicate-node-name", "Two nodes of one ONNX graph have the same name."},
    [UK_CODE_DUPLICATE_FUNCTION] = {"duplicate-function",
                                    "Two ONNX functions have the same domain, name and overload."},
    [UK_CODE_RECURSIVE_FUNCTION] = {"recursive-function", "A function calls itself, directly or through others."},
    [UK_CODE_UNDEFINED_FUNCTION] = {"undefined-function", "A node refers to a function that the library lacks."},
    [UK_CODE_MISSING_OPSET] = {"missing-opset", "A node's domain is not imported."},
    [UK_CODE_MALFORMED] = {"malformed", "The model lacks a required field, or is past one of protobuf's limits."},
    [UK_CODE_MALFORMED_INPUT] = {"malformed-input", "An input is written in a form that TensorFlow refuses."},
    [UK_CODE_INVALID_NAME] = {"invalid-name", "A node's name has a form that TensorFlow refuses."},
    [UK_CODE_CONTROL_BEFORE_DATA] = {"control-before-data", "A node lists a control input before a data input."},
    [UK_CODE_FRAME_MISMATCH] = {"frame-mismatch",
                                "A value crosses the edge of a while loop without an Enter or an Exit."},
    [UK_CODE_DANGLING_COLOCATION] = {"dangling-colocation", "A node is to be placed with a node that does not exist."},
    [UK_CODE_EXTERNAL_DATA] = {"external-data", "A tensor's side file is missing, too short or wrongly described."},
    [UK_CODE_BYTE_ORDER_MARK] = {"byte-order-mark", "A text model starts with a byte-order mark."},
    [UK_CODE_GRAPPLER_SPLIT_HOIST] = {"grappler-split-hoist",
                                      "Old versions of TensorFlow's optimizer make a cycle at this split."},
    [UK_CODE_GRAPPLER_CONCAT_HOIST] = {"grappler-concat-hoist",
                                       "Old versions of TensorFlow's optimizer make a cycle at this concat."},
    [UK_CODE_TENSORRT_LOOP_GROWING_VALUE] = {"tensorrt-loop-growing-value",
                                             "A loop-carried value changes shape, which TensorRT does not support."},
    [UK_CODE_TENSORRT_LOOP_DYNAMIC_SHAPE] =
        {"tensorrt-loop-dynamic-shape",
         "A loop holds an operator whose output shape depends on data, a suspect in TensorRT failures."},
    [UK_CODE_TENSORRT_LOOP_SCAN_LENGTH] = {"tensorrt-loop-scan-length",
                                           "A Loop has scan outputs and no constant trip count, which TensorRT needs."},
    [UK_CODE_TENSORRT_SEQUENCE_OP] =
        {"tensorrt-sequence-op", "The model uses Sequence or Optional operators, which TensorRT does not support."},
    [UK_CODE_TENSORRT_BRANCH_SHAPES] = {"tensorrt-branch-shapes",
                                        "An If's branches declare different output shapes, which TensorRT restricts."},
    [UK_CODE_TENSORRT_EMPTY_OUTPUTS] =
        {"tensorrt-empty-outputs", "A graph omits two or more outputs, which TensorRT's parser takes for duplicates."},
};

const char *uk_code_name(uk_code code) { return codes[code].name; }

const char *uk_code_summary(uk_code code) { return codes[code].summary; }

uk_code uk_code_named(uk_bytes name) {
  uk_code code = 0;
  while (code < UK_CODE_COUNT && !uk_bytes_are(name, codes[code].name)) code++;
  return code;
}

const char *uk_severity_name(unknot_severity severity) {
  static const char *const names[] = {"error", "warning", "note"};
  return names[severity];
}
