/* Matrix products, with their quantized and fused forms, and other linear algebra. */
#include "formats/onnx/inference/rules.h"

static uk_type product(uk_context *ctx, uk_type a, uk_type b) {
  return uk_matrix_product(ctx, (uk_factor){a, false}, (uk_factor){b, false});
}

static void matmul(uk_context *ctx) { uk_set_shape(ctx, 0, product(ctx, input_shape(ctx, 0), input_shape(ctx, 1))); }
static void quantized_matmul(uk_context *ctx) {
  uk_set_shape(ctx, 0, product(ctx, input_shape(ctx, 0), input_shape(ctx, 3)));
}

/* A scale or a zero point is one number, or one for each column of the weight. */
static void need_per_column(uk_context *ctx, uint32_t input, const char *role) {
  uk_type shape = input_shape(ctx, input), weight = input_shape(ctx, 1);
  if (has_rank(shape, 1) && weight.rank > 1) uk_broadcast_to(ctx, input, role, DIMS(dim(weight, -1)));
}

static void integer_matmul(uk_context *ctx) {
  matmul(ctx);
  need_per_column(ctx, 3, "a zero point");
}

static void short_matmul(uk_context *ctx) {
  uk_element a = input_element(ctx, 0), b = input_element(ctx, 1);
  uk_set_element(ctx, 0, a == UK_INT16 || b == UK_INT16 ? UK_INT32 : a && b ? UK_UINT32 : UK_NO_ELEMENT);
  matmul(ctx);
}

/* With transBatch, the first axis is the matrix's rows. */
static uk_factor fused_operand(uk_context *ctx, uint32_t input, const char *transpose, const char *transpose_batch) {
  uk_type shape = input_shape(ctx, input);
  if (flag(ctx, transpose_batch) && shape.rank > 2)
    shape = uk_concat_dims(ctx, uk_dims_from(uk_dims_before(shape, -1), 1), DIMS(dim(shape, 0), dim(shape, -1)));
  return (uk_factor){shape, flag(ctx, transpose)};
}

static void fused_matmul(uk_context *ctx) {
  uk_set_shape(ctx, 0,
               uk_matrix_product(ctx, fused_operand(ctx, 0, "transA", "transBatchA"),
                                 fused_operand(ctx, 1, "transB", "transBatchB")));
}

static void gemm_of(uk_context *ctx, uint32_t second, uint32_t bias) {
  /* ONNX Runtime takes a vector for a row, unless it sees the rank while it loads the model. */
  bool is_row = has_rank(input_shape(ctx, 0), 1) && uk_input(ctx, 0)->is_computed;
  if (is_row)
    uk_tolerate(
        ctx,
        uk_format(ctx->scratch, "needs a first matrix of rank 2, and gets %s", uk_shape_text(ctx, input_shape(ctx, 0))),
        "takes it for one row");
  uk_type a = is_row ? DIMS(1, dim(input_shape(ctx, 0), 0)) : uk_need_shape(ctx, 0, "a first matrix", DIMS(ANY, ANY)),
          b = uk_need_shape(ctx, second, "a second matrix", DIMS(ANY, ANY));
  uk_type y = uk_matrix_product(ctx, (uk_factor){a, flag(ctx, "transA")}, (uk_factor){b, flag(ctx, "transB")});
  uk_broadcast_to(ctx, bias, "a bias", y);
  uk_set_shape(ctx, 0, y);
}

static void gemm(uk_context *ctx) { gemm_of(ctx, 1, 2); }

static void quantized_gemm(uk_context *ctx) {
  uk_set_element(ctx, 0, uk_has_input(ctx, 8) ? input_element(ctx, 8) : UK_FLOAT32);
  gemm_of(ctx, 3, 6);
}

static void float8_gemm(uk_context *ctx) {
  uk_onnx_set_element_from(ctx, 0, "dtype", UK_FLOAT32);
  gemm(ctx);
}

/* The weight is packed, and its shape is in attributes. */
static void packed_matmul(uk_context *ctx) {
  uk_size rows = uk_positive_attribute(ctx, "K", ANY), columns = uk_positive_attribute(ctx, "N", ANY);
  uk_type weight = uk_int_attribute(ctx, "transB", 1) ? DIMS(rows, columns) : DIMS(columns, rows);
  uk_set_shape(ctx, 0, product(ctx, input_shape(ctx, 0), weight));
}

static void matmul_n_bits(uk_context *ctx) {
  packed_matmul(ctx);
  uk_size columns = size_attribute(ctx, "N", ANY), block = uk_positive_attribute(ctx, "block_size", ANY);
  uk_size blocks = times(ctx, columns, uk_size_ceil_div(ctx->sizes, size_attribute(ctx, "K", ANY), block));
  uk_size block_bytes = uk_size_ceil_div(ctx->sizes, times(ctx, block, uk_positive_attribute(ctx, "bits", 4)), 8);
  if (input_element(ctx, 1) == UK_UINT8) uk_need_volume(ctx, 1, "a packed weight", times(ctx, blocks, block_bytes));
  uk_need_volume(ctx, 2, "scales", blocks);
  uk_need_volume(ctx, 5, "a bias", columns);
}

static void matmul_with_shape(uk_context *ctx) {
  uk_set_shape(ctx, 0, product(ctx, input_shape(ctx, 0), list_shape(uk_input_list(ctx, 2, "B_shape"))));
}
static void ordered_matmul(uk_context *ctx) {
  uk_set_shape(ctx, 0, product(ctx, input_shape(ctx, 0), input_shape(ctx, 2)));
}

static void einsum(uk_context *ctx) { uk_einsum(ctx, uk_string_attribute(ctx, "equation", "")); }

static void determinant(uk_context *ctx) {
  uk_type x = uk_need_rank(ctx, 0, "an input", 2, UK_MAX_RANK);
  if (!has_failed(ctx) && !uk_expect_equal(ctx, dim(x, -2), dim(x, -1)))
    SHAPE_FAULT(ctx, "needs square matrices, and gets %s", uk_shape_text(ctx, x));
  uk_set_shape(ctx, 0, uk_dims_before(x, -2));
}

static void inverse(uk_context *ctx) {
  uk_type x = uk_need_rank(ctx, 0, "an input", 2, UK_MAX_RANK);
  uk_prefer_shape(ctx, 0, "an input", uk_with_dim(ctx, x, -1, dim(x, -2)));
  uk_set_shape(ctx, 0, x);
}

static void distances(uk_context *ctx) {
  uk_type a = uk_need_shape(ctx, 0, "first points", DIMS(ANY, ANY)),
          b = uk_need_shape(ctx, 1, "second points", DIMS(ANY, dim(a, 1)));
  uk_set_shape(ctx, 0, DIMS(dim(a, 0), dim(b, 0)));
}

const uk_onnx_entry uk_onnx_matrix_shapes[] = {
    {ONNX_AI, "Det", determinant},
    {ONNX_AI, "Einsum", einsum},
    {ONNX_AI, "Gemm", gemm},
    {ONNX_AI, "MatMul", matmul},
    {ONNX_AI, "MatMulInteger", integer_matmul},
    {ONNX_AI, "QLinearMatMul", quantized_matmul},
    {ONNX_MICROSOFT, "CDist", distances},
    {ONNX_MICROSOFT, "DynamicQuantizeMatMul", integer_matmul},
    {ONNX_MICROSOFT, "FusedGemm", gemm},
    {ONNX_MICROSOFT, "FusedMatMul FusedMatMulActivation SparseToDenseMatMul TransposeMatMul", fused_matmul},
    {ONNX_MICROSOFT, "GemmFastGelu MatMulIntegerToFloat", matmul},
    {ONNX_MICROSOFT, "GemmFloat8", float8_gemm},
    {ONNX_MICROSOFT, "Inverse", inverse},
    {ONNX_MICROSOFT, "MatMulBnb4", packed_matmul},
    {ONNX_MICROSOFT, "MatMulFpQ4", matmul_with_shape},
    {ONNX_MICROSOFT, "MatMulInteger16", short_matmul},
    {ONNX_MICROSOFT, "MatMulNBits", matmul_n_bits},
    {ONNX_MICROSOFT, "QGemm", quantized_gemm},
    {ONNX_MICROSOFT, "QOrderedMatMul", ordered_matmul},
    {0},
};
