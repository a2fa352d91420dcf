/* The attributes that several of ONNX's operators share, read as the shared vocabulary takes them. */
#ifndef UK_FORMATS_ONNX_INFERENCE_PARAMETERS_H
#define UK_FORMATS_ONNX_INFERENCE_PARAMETERS_H

#include "infer/vocabulary/windows.h"

/* Sets an output's element type from an attribute that holds a data type, or else to `fallback`. */
void uk_onnx_set_element_from(uk_context *ctx, uint32_t output, const char *attribute, uk_element fallback);
/* Reads and checks the strides, dilations and padding. */
uk_window uk_onnx_window_of(uk_context *ctx, uk_type kernel, uk_window_use use);

#endif
