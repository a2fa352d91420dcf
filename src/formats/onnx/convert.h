/* The steps of convert. convert.c has their order. */
#ifndef UK_FORMATS_ONNX_CONVERT_H
#define UK_FORMATS_ONNX_CONVERT_H

#include "convert/conversion.h"

uk_convert_step uk_onnx_convert_inputs, uk_onnx_settle_sizes;
uk_convert_step uk_onnx_convert_opset, uk_onnx_fit_target;
/* It comes late, so that it moves only the tensors that are left, but before the target has its say. */
uk_convert_step uk_onnx_move_data;

#endif
