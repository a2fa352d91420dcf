/* The error messages of the tools that read ONNX. */
#ifndef UK_FORMATS_ONNX_MESSAGES_MESSAGES_H
#define UK_FORMATS_ONNX_MESSAGES_MESSAGES_H

#include "explain/ops.h"

extern const uk_known_message uk_onnx_loading_messages[], uk_onnx_shape_messages[], uk_onnx_tool_messages[],
    uk_onnx_deployment_messages[];

#endif
