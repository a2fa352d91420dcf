/* Operators that make a tensor from attributes, sizes or chance. */
#include "formats/onnx/inference/rules.h"

/* Its one attribute is a tensor, a number, a string, or a list of those. */
static void constant(uk_context *ctx) {
  const uk_attribute *value = ctx->attributes.at;
  if (ctx->attributes.count != 1) return;
  uk_output_fact(ctx, 0)->is_stored = true;
  if (value->kind == UK_ATTRIBUTE_TENSOR || value->kind == UK_ATTRIBUTE_SPARSE_TENSOR) {
    if (!value->tensors) return;
    *uk_output_fact(ctx, 0) = uk_fact_of_tensor(ctx, value->tensors);
    uk_output_fact(ctx, 0)->type.kind = UK_TENSOR;
    return;
  }
  uk_element element = value->kind == UK_ATTRIBUTE_INT     ? UK_INT64
                       : value->kind == UK_ATTRIBUTE_FLOAT ? UK_FLOAT32
                                                           : UK_STRING;
  uk_set_element(ctx, 0, element);
  uk_set_shape(ctx, 0, value->is_list ? DIMS(value->count) : SCALAR);
  uk_scalar_values content = uk_new_content(ctx, 0);
  for (uint32_t i = 0; i < content.count && value->integers; i++)
    content.at[i] =
        element == UK_INT64 ? whole(uk_size_number(value->integers[i])) : uk_scalar_real(value->floats[i], element);
  uk_set_content(ctx, 0, content);
}

static void constant_of_shape(uk_context *ctx) {
  if (!uk_input(ctx, 0)->is_computed) uk_need_rank(ctx, 0, "a shape", 0, 1);
  uk_int_list shape = uk_shape_list(ctx, 0);
  uk_set_shape(ctx, 0, list_shape(shape));
  const uk_attribute *value = uk_attribute_named(ctx, "value");
  uk_fact fill = {.type = uk_tensor_type(UK_FLOAT32, NULL, 0), .floats = (const double[]){0}, .count = 1};
  if (value)
    fill =
        value->kind == UK_ATTRIBUTE_TENSOR && value->tensors ? uk_fact_of_tensor(ctx, value->tensors) : uk_unknown_fact;
  uk_set_element(ctx, 0, fill.type.element);
  uk_size count = volume(ctx, shape_of(fill.type));
  if (uk_size_is_number(count) && count != 1)
    CONSTANT_FAULT(ctx, "needs a value with 1 element, and has %s", uk_shape_text(ctx, fill.type));
  uk_fill_content(ctx, uk_scalar_at(&fill, 0));
}

static uk_size clamp_axis(int64_t axis, uint32_t rank) {
  return axis < 0 ? UK_MAX(axis + rank, 0) : UK_MIN(axis, rank);
}

static void shape(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uk_size start = clamp_axis(uk_int_attribute(ctx, "start", 0), x.rank),
          end = clamp_axis(uk_int_attribute(ctx, "end", x.rank), x.rank);
  uk_set_sizes(ctx, 0, uk_dims_from(uk_dims_before(x, end), UK_MIN(start, end)));
}

static void size(uk_context *ctx) { uk_set_integer(ctx, 0, volume(ctx, input_shape(ctx, 0))); }

static void range(uk_context *ctx) {
  static const char *const roles[] = {"a start", "a limit", "a delta"};
  bool is_computed_at_load = uk_input_is_stored(ctx, 1) && uk_input_is_stored(ctx, 0) && uk_input_is_stored(ctx, 2);
  for (uint32_t i = 0; i < UK_COUNT(roles); i++) {
    uk_need_volume(ctx, i, roles[i], 1);
    if (is_computed_at_load && !ctx->node->domain) uk_need_scalar(ctx, i, roles[i]);
  }
  uk_range(ctx);
}

static void random_tensor(uk_context *ctx) {
  uk_int_list sizes = uk_attribute_list(ctx, "shape");
  uk_need_items_at_least(ctx, sizes, 0);
  uk_onnx_set_element_from(ctx, 0, "dtype", UK_FLOAT32);
  uk_set_shape(ctx, 0, list_shape(sizes));
}

static void random_like(uk_context *ctx) {
  uk_onnx_set_element_from(ctx, 0, "dtype", input_element(ctx, 0));
  uk_same_shape(ctx);
}

static void eye_like(uk_context *ctx) {
  uk_onnx_set_element_from(ctx, 0, "dtype", input_element(ctx, 0));
  uk_set_shape(ctx, 0, uk_need_shape(ctx, 0, "an input", DIMS(ANY, ANY)));
}

static void multinomial(uk_context *ctx) {
  uk_onnx_set_element_from(ctx, 0, "dtype", UK_INT32);
  uk_type x = uk_need_shape(ctx, 0, "an input", DIMS(ANY, ANY));
  uk_set_shape(ctx, 0, DIMS(dim(x, 0), uk_positive_attribute(ctx, "sample_size", 1)));
}

static void one_hot(uk_context *ctx) {
  uk_type indices = input_shape(ctx, 0);
  uk_need_volume(ctx, 1, "a depth", 1);
  uk_need_shape(ctx, 2, "off and on values", DIMS(2));
  uk_size depth =
      uk_need_at_least(ctx, "depth", uk_scalar_cast(ctx, UK_INT64, uk_scalar_at(uk_input(ctx, 1), 0)).numerator, 1);
  uint32_t axis = uk_axis(ctx, indices, size_attribute(ctx, "axis", -1), 1);
  uk_set_shape(ctx, 0, uk_splice_dims(ctx, indices, axis, 0, DIMS(or_fresh(ctx, depth, ANY))));
}

static void given_tensor_fill(uk_context *ctx) {
  if (uk_attribute_named(ctx, "shape")) uk_set_shape(ctx, 0, list_shape(uk_attribute_list(ctx, "shape")));
}

const uk_onnx_entry uk_onnx_generator_shapes[] = {
    {ONNX_AI, "Bernoulli RandomNormalLike RandomUniformLike", random_like},
    {ONNX_AI, "Constant", constant},
    {ONNX_AI, "ConstantOfShape", constant_of_shape},
    {ONNX_AI, "EyeLike", eye_like},
    {ONNX_AI, "GivenTensorFill", given_tensor_fill},
    {ONNX_AI, "Multinomial", multinomial},
    {ONNX_AI, "OneHot", one_hot},
    {ONNX_AI, "RandomNormal RandomUniform", random_tensor},
    {ONNX_AI, "Range", range},
    {ONNX_AI, "Shape", shape},
    {ONNX_AI, "Size", size},
    {ONNX_MICROSOFT, "Range", range},
    {0},
};
