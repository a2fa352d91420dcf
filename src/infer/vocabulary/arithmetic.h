/* What the elementwise operators make of one element of each operand. */
#ifndef UK_INFER_VOCABULARY_ARITHMETIC_H
#define UK_INFER_VOCABULARY_ARITHMETIC_H

#include "infer/vocabulary/content.h"

typedef enum uk_operation {
  UK_OP_ADD,
  UK_OP_SUB,
  UK_OP_MUL,
  UK_OP_DIV,
  UK_OP_MOD,
  UK_OP_FMOD,
  UK_OP_POW,
  UK_OP_MIN,
  UK_OP_MAX,
  UK_OP_EQUAL,
  UK_OP_LESS,
  UK_OP_LESS_OR_EQUAL,
  UK_OP_GREATER,
  UK_OP_GREATER_OR_EQUAL,
  UK_OP_AND,
  UK_OP_OR,
  UK_OP_XOR,
  UK_OP_FLOOR_DIV,
  UK_OP_NEG,
  UK_OP_ABS,
  UK_OP_SIGN,
  UK_OP_NOT,
  UK_OP_FLOOR,
  UK_OP_CEIL,
  UK_OP_ROUND,
  UK_OP_SQRT,
  UK_OP_RECIPROCAL,
  UK_OP_RELU
} uk_operation;

/* `element` is the operands' type. */
uk_scalar_value uk_scalar_binary(uk_context *ctx, uk_operation operation, uk_element element, uk_scalar_value a,
                                 uk_scalar_value b);
uk_scalar_value uk_scalar_unary(uk_context *ctx, uk_operation operation, uk_element element, uk_scalar_value a);
uk_scalar_value uk_scalar_cast(uk_context *ctx, uk_element to, uk_scalar_value a);

#endif
