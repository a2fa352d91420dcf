/* Limits on the quantized operators. Most of their kernels take one scale for an activation, whatever the definition
 * allows. */
#include "formats/onnx/onnx.h"
#include "formats/onnx/operators/limits/conditions.h"

/* One number, one for each column, or for a stack of matrices, one for each column of each. */
static bool fits_no_column(const uk_context *context, const uk_onnx_condition *self) {
  uk_type weight = given_shape(context, (uint32_t)self->number);
  for (uint32_t i = 0; weight.rank > 1 && self->inputs >> i; i++) {
    uk_type shape = given_shape(context, i);
    if (!(self->inputs & IN(i)) || shape.rank == 0) continue;
    if (shape.rank > 1 && (shape.rank != weight.rank || differs(context, dim(shape, -2), 1))) return true;
    if (differs(context, dim(shape, -1), dim(weight, -1)) && (shape.rank > 1 || differs(context, dim(shape, 0), 1)))
      return true;
  }
  return false;
}

static bool fits_no_channel(const uk_context *context, const uk_onnx_condition *self) {
  uk_size channels = dim(given_shape(context, (uint32_t)self->number), 0);
  for (uint32_t i = 0; self->inputs >> i; i++)
    if (self->inputs & IN(i) && given_shape(context, i).rank > 0 && uk_onnx_shape_differs(context, i, DIMS(1)) &&
        uk_onnx_shape_differs(context, i, DIMS(channels)))
      return true;
  return false;
}

static bool differ_in_shape(const uk_context *context, const uk_onnx_condition *self) {
  return uk_onnx_shape_differs(context, (uint32_t)self->number + 1, given_shape(context, (uint32_t)self->number));
}

static bool is_set_for_one_scale(const uk_context *context, const uk_onnx_condition *self) {
  uk_type scale = given_shape(context, 1);
  return is_set(context, self->attribute) && (has_rank(scale, 0) || (has_rank(scale, 1) && dim(scale, 0) == 1));
}

static bool differs_from_scale(const uk_context *context, const uk_onnx_condition *self) {
  uk_element stated = uk_onnx_element(uk_int_attribute(context, self->attribute, 0)),
             scale = uk_input(context, 1)->type.element;
  return stated && scale && stated != scale;
}

/* ---- MatMulNBits ---- */

static uk_size attribute_size(const uk_context *context, const char *name, uk_size fallback) {
  return uk_size_number(uk_int_attribute(context, name, fallback));
}

static uk_size blocks_in_column(const uk_context *context) {
  return uk_size_ceil_div(context->sizes, attribute_size(context, "K", ANY),
                          attribute_size(context, "block_size", ANY));
}

static uk_size packed_bytes(const uk_context *context, uk_size count) {
  return uk_size_ceil_div(context->sizes, uk_size_mul(context->sizes, count, attribute_size(context, "bits", 4)), 8);
}

/* That many for each column, as a matrix or flattened. */
static bool is_no_table(const uk_context *context, uint32_t input, uk_size each) {
  uk_size columns = attribute_size(context, "N", ANY);
  return uk_onnx_shape_differs(context, input, DIMS(columns, each)) &&
         uk_onnx_shape_differs(context, input, DIMS(uk_size_mul(context->sizes, columns, each)));
}

static bool has_odd_scales(const uk_context *context, const uk_onnx_condition *self) {
  (void)self;
  return is_no_table(context, 2, blocks_in_column(context));
}

static bool has_odd_zero_points(const uk_context *context, const uk_onnx_condition *self) {
  (void)self;
  uk_element element = uk_input(context, 3)->type.element;
  uk_size blocks = blocks_in_column(context);
  return element && is_no_table(context, 3, element == UK_UINT8 ? packed_bytes(context, blocks) : blocks);
}

static bool has_odd_groups(const uk_context *context, const uk_onnx_condition *self) {
  (void)self;
  uk_size padded = uk_size_mul(context->sizes, blocks_in_column(context), attribute_size(context, "block_size", ANY));
  return uk_onnx_shape_differs(context, 4, DIMS(attribute_size(context, "K", ANY))) &&
         uk_onnx_shape_differs(context, 4, DIMS(padded));
}

static const char one_scale[] = "Quantize the activations with one scale and one zero point for each tensor.";
static const char quantize_again[] = "Quantize the model again, with the quantizer of the release that will run it.";

#define NOT_SINGLE "a scale or a zero point of an activation that is not one number"
#define NOT_BY_COLUMN "a scale or a zero point of its weight that is neither one number nor one for each column"

const uk_onnx_limit uk_onnx_quantized_limits[] = {
    {"ConvInteger MatMulInteger", {uk_onnx_is_not_single, .inputs = IN(2)}, CPU, RUN, 0, 0, NOT_SINGLE, one_scale},
    {"QLinearConv QLinearMatMul ms.QLinearConv",
     {uk_onnx_is_not_single, .inputs = IN(1) | IN(2) | IN(6) | IN(7)},
     CPU,
     RUN,
     0,
     0,
     NOT_SINGLE,
     one_scale},
    {"ms.QGemm",
     {uk_onnx_is_not_single, .inputs = IN(1) | IN(2) | IN(7) | IN(8)},
     CPU,
     RUN,
     0,
     0,
     NOT_SINGLE,
     one_scale},
    {"ms.MatMulIntegerToFloat", {uk_onnx_is_not_single, .inputs = IN(4)}, CPU, RUN, 0, 0, NOT_SINGLE, one_scale},
    {"ms.QAttention", {uk_onnx_is_not_single, .inputs = IN(3) | IN(6)}, CPU, RUN, 0, 0, NOT_SINGLE, one_scale},
    {"ms.QLinearSoftmax", {uk_onnx_is_not_single, .inputs = IN(1) | IN(3)}, CPU, RUN, 0, 0, NOT_SINGLE, one_scale},
    {"ms.QLinearGlobalAveragePool",
     {uk_onnx_is_not_single, .inputs = IN(1) | IN(2) | IN(3) | IN(4)},
     CPU,
     RUN,
     0,
     0,
     NOT_SINGLE,
     one_scale},
    {"ms.QLinearAdd ms.QLinearMul",
     {uk_onnx_stores_other_rank, .inputs = IN(1) | IN(2) | IN(4) | IN(5) | IN(6) | IN(7), .number = 0},
     ALL,
     LOAD,
     0,
     0,
     "a scale or a zero point that is no scalar",
     "Store it with no dimensions."},
    {"ms.QLinearAveragePool",
     {uk_onnx_stores_other_rank, .inputs = IN(1) | IN(2) | IN(3) | IN(4), .number = 0},
     ALL,
     LOAD,
     0,
     0,
     "a scale or a zero point that is no scalar",
     "Store it with no dimensions."},
    {"ms.QLinearAdd ms.QLinearMul",
     {uk_onnx_is_left_empty, .inputs = IN(2) | IN(5) | IN(7)},
     ALL,
     LOAD,
     0,
     0,
     "an empty name for a zero point",
     "Give it a zero point of 0."},
    {"ms.QLinearAveragePool",
     {uk_onnx_is_left_empty, .inputs = IN(2) | IN(4)},
     ALL,
     LOAD,
     0,
     0,
     "an empty name for a zero point",
     "Give it a zero point of 0."},

    {"ConvInteger",
     {uk_onnx_is_not_single, .inputs = IN(3)},
     CPU,
     RUN,
     0,
     0,
     "a zero point for each channel of its weight",
     "Quantize with per_channel=False."},
    {"QLinearConv ms.QLinearConv",
     {fits_no_channel, .inputs = IN(4) | IN(5), .number = 3},
     CPU,
     RUN,
     0,
     0,
     "a scale or a zero point of its weight that is neither one number nor one for each output channel",
     quantize_again},
    {"MatMulInteger", {fits_no_column, .inputs = IN(3), .number = 1}, CPU, RUN, 0, 0, NOT_BY_COLUMN, quantize_again},
    {"QLinearMatMul",
     {fits_no_column, .inputs = IN(4) | IN(5), .number = 3},
     CPU,
     RUN,
     0,
     0,
     NOT_BY_COLUMN,
     quantize_again},
    {"ms.MatMulIntegerToFloat",
     {fits_no_column, .inputs = IN(5), .number = 1},
     CPU,
     RUN,
     0,
     0,
     NOT_BY_COLUMN,
     quantize_again},
    {"ms.QGemm",
     {differ_in_shape, .inputs = IN(4) | IN(5), .number = 4},
     CPU,
     RUN,
     0,
     0,
     "a scale and a zero point of its weight that differ in shape",
     "Give both one shape."},

    {"DequantizeLinear QuantizeLinear",
     {is_set_for_one_scale, .inputs = IN(1), .attribute = "block_size"},
     CPU,
     RUN,
     19,
     0,
     "a block_size and a single scale",
     "Remove block_size."},
    {"DequantizeLinear",
     {differs_from_scale, .attribute = "output_dtype"},
     CPU,
     RUN,
     0,
     31,
     "an output_dtype other than the type of its scale",
     "Remove output_dtype, and cast the result."},

    {"ms.MatMulNBits",
     {uk_onnx_is_not_among, .attribute = "bits", .values = "2 4 8"},
     CPU,
     LOAD,
     0,
     0,
     "another number of bits than 2, 4 and 8",
     "Quantize the model with 4 bits."},
    {"ms.MatMulNBits",
     {uk_onnx_is_not_among, .attribute = "bits", .values = "4 8"},
     CPU,
     LOAD,
     0,
     24,
     "weights of 2 bits",
     "Quantize the model with 4 bits."},
    {"ms.MatMulNBits",
     {uk_onnx_is_not_among, .attribute = "bits", .values = "4"},
     CPU,
     LOAD,
     0,
     23,
     "weights of 8 bits",
     "Quantize the model with 4 bits."},
    {"ms.MatMulNBits",
     {uk_onnx_is_no_block_size, .attribute = "block_size", .number = 16},
     CPU,
     RUN,
     23,
     0,
     "a block_size that is no power of two from 16 up",
     "Quantize the model with a block_size such as 32."},
    {"ms.MatMulNBits",
     {has_odd_scales, .inputs = IN(2)},
     CPU,
     RUN,
     23,
     0,
     "scales that are neither [N, blocks] nor a vector",
     quantize_again},
    {"ms.MatMulNBits",
     {has_odd_zero_points, .inputs = IN(3)},
     CPU,
     RUN,
     23,
     0,
     "zero points that do not fit its N, K, bits and block_size",
     "Give it one for each block. As uint8 they are packed, and each column starts on a new byte."},
    {"ms.MatMulNBits",
     {has_odd_groups, .inputs = IN(4)},
     CPU,
     RUN,
     23,
     0,
     "a g_idx that is no vector of K elements",
     quantize_again},
    {"ms.MatMulBnb4",
     {uk_onnx_is_not_among, .attribute = "block_size", .values = "16 32 64 128 256"},
     CPU,
     RUN,
     0,
     0,
     "a block_size that is no power of two from 16 to 256",
     "Quantize the model with a block_size such as 64."},
    {"ms.MatMulBnb4",
     {uk_onnx_is_not_among, .attribute = "quant_type", .values = "0 1"},
     CPU,
     LOAD,
     0,
     0,
     "another quant_type than 0 (FP4) and 1 (NF4)",
     quantize_again},
    {"ms.GatherBlockQuantized",
     {uk_onnx_is_no_block_size, .attribute = "block_size", .number = 16},
     CPU,
     LOAD,
     0,
     0,
     "a block_size that is no power of two from 16 up",
     "Quantize the model with a block_size such as 32."},
    {0},
};
