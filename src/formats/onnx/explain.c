#include "formats/onnx/messages/messages.h"
#include "formats/onnx/onnx.h"

static const uk_rule_note notes[] = {
    {UK_CODE_UNDEFINED_INPUT,
     "onnx.checker reports this as \"must be topologically sorted\", but sorting does not help."},
    {UK_CODE_UNDEFINED_OUTPUT, "An ONNX graph must define each of its outputs itself: a value of an enclosing graph "
                               "will not do, and a function's output must come from one of its nodes."},
    {UK_CODE_DUPLICATE_DEFINITION, "In ONNX the name is a value's, and the twin may be an input or an initializer; an "
                                   "input with an initializer as its default value is legal."},
    {UK_CODE_OUT_OF_ORDER, "ONNX requires one, and float16 and quantization tools often break it by appending nodes."},
    {UK_CODE_DUPLICATE_FUNCTION, "ONNX Runtime takes the last, and TensorRT the first."},
    {UK_CODE_RECURSIVE_FUNCTION, "ONNX forbids recursion, and ONNX Runtime crashes on it."},
    {UK_CODE_MALFORMED, "An ONNX model needs an `ir_version`, and a name for each graph, graph input and initializer. "
                        "Up to IR version 3, each initializer must be an input too."},
    {0},
};

const uk_explain_ops uk_onnx_explain = {
    {uk_onnx_loading_messages, uk_onnx_shape_messages, uk_onnx_tool_messages, uk_onnx_deployment_messages}, notes};
