/* What the elementwise operators make of one element of each operand. */
#ifndef UK_FORMATS_ONNX_INFERENCE_ARITHMETIC_H
#define UK_FORMATS_ONNX_INFERENCE_ARITHMETIC_H

#include "formats/onnx/inference/content.h"

typedef enum uk_onnx_operation {
  ONNX_ADD,
  ONNX_SUB,
  ONNX_MUL,
  ONNX_DIV,
  ONNX_MOD,
  ONNX_FMOD,
  ONNX_POW,
  ONNX_MIN,
  ONNX_MAX,
  ONNX_EQUAL,
  ONNX_LESS,
  ONNX_LESS_OR_EQUAL,
  ONNX_GREATER,
  ONNX_GREATER_OR_EQUAL,
  ONNX_AND,
  ONNX_OR,
  ONNX_XOR,
  ONNX_NEG,
  ONNX_ABS,
  ONNX_SIGN,
  ONNX_NOT,
  ONNX_FLOOR,
  ONNX_CEIL,
  ONNX_ROUND,
  ONNX_SQRT,
  ONNX_RECIPROCAL,
  ONNX_RELU
} uk_onnx_operation;

/* `element` is the operands' type. */
uk_onnx_scalar uk_onnx_binary(uk_context *ctx, uk_onnx_operation operation, uk_element element, uk_onnx_scalar a,
                              uk_onnx_scalar b);
uk_onnx_scalar uk_onnx_unary(uk_context *ctx, uk_onnx_operation operation, uk_element element, uk_onnx_scalar a);
uk_onnx_scalar uk_onnx_cast(uk_context *ctx, uk_element to, uk_onnx_scalar a);

#endif
