/* The vocabulary that the tables of limits are written in. */
#ifndef UK_FORMATS_ONNX_OPERATORS_LIMITS_CONDITIONS_H
#define UK_FORMATS_ONNX_OPERATORS_LIMITS_CONDITIONS_H

#include "formats/onnx/operators/kernel_limits.h"
#include "infer/vocabulary/shapes.h"

/* A limit of every provider lies in what the runtime checks before it places any node. */
enum { CPU = 1U << UK_PROVIDER_CPU, ALL = (1U << UK_PROVIDER_COUNT) - 1 };
enum { LOAD = UK_ONNX_AT_LOAD, RUN = UK_ONNX_AT_RUN };

#define IN(input) (1U << (input))

typedef bool uk_onnx_test(const uk_context *context, const uk_onnx_condition *self);

/* Of `attribute`. But for the first, they pass a node that lacks it. */
uk_onnx_test uk_onnx_is_missing;
uk_onnx_test uk_onnx_is_one;
uk_onnx_test uk_onnx_is_negative, uk_onnx_is_not_positive; /* a float */
uk_onnx_test uk_onnx_is_not_among;                         /* an integer or a string that is none of `values` */
uk_onnx_test uk_onnx_is_no_block_size;                     /* no power of two, or less than `number` */

/* Of `inputs`: whether any of them is so. */
uk_onnx_test uk_onnx_is_given, uk_onnx_is_absent;
uk_onnx_test uk_onnx_is_left_empty;                    /* listed, by the empty name */
uk_onnx_test uk_onnx_is_unpaired;                      /* given, while another is not */
uk_onnx_test uk_onnx_is_not_single;                    /* neither a scalar nor a vector of one element */
uk_onnx_test uk_onnx_has_rank, uk_onnx_has_other_rank; /* than `number` */
/* The latter, of a stored tensor, which the runtime looks at while it loads the model. */
uk_onnx_test uk_onnx_stores_other_rank;

static inline uk_type given_shape(const uk_context *context, uint32_t input) {
  return shape_of(uk_input(context, input)->type);
}
static inline bool differs(const uk_context *context, uk_size a, uk_size b) {
  return uk_size_equal(context->sizes, a, b) == UK_NO;
}
static inline bool is_set(const uk_context *context, const char *attribute) {
  return uk_int_attribute(context, attribute, 0) != 0;
}
/* Whether an input cannot have that shape. */
bool uk_onnx_shape_differs(const uk_context *context, uint32_t input, uk_type wanted);
bool uk_onnx_has_output(const uk_context *context, uint32_t output);

/* Each ends with an empty row. tests/interop/kernel_limits.txt has a node for each row, to try on any release. */
extern const uk_onnx_limit uk_onnx_standard_limits[], uk_onnx_quantized_limits[], uk_onnx_transformer_limits[];

#endif
