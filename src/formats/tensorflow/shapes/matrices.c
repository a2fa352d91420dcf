/* Matrix products, with their quantized and fused forms, and other linear algebra. */
#include "formats/tensorflow/shapes/rules.h"

static uk_factor factor(uk_context *ctx, uint32_t input, uint32_t most_axes, const char *transposes) {
  uk_type shape = uk_need_rank(ctx, input, input ? "a second matrix" : "a first matrix", 2, most_axes);
  return (uk_factor){shape.has_rank || most_axes > 2 ? shape : uk_shape_of_rank(ctx, 2), flag(ctx, transposes)};
}

static void matmul(uk_context *ctx) {
  uint32_t most_axes = state_of(ctx)->is_lenient ? UK_MAX_RANK : 2;
  uk_factor a = factor(ctx, 0, most_axes, "transpose_a"), b = factor(ctx, 1, most_axes, "transpose_b");
  uk_set_shape(ctx, 0, uk_matrix_product(ctx, a, b));
}

static void fused_matmul(uk_context *ctx) {
  matmul(ctx);
  uk_broadcast_to(ctx, 2, "a bias", shape_of(uk_output_fact(ctx, 0)->type));
}

/* The variant is whether the batches broadcast. */
static void batch_matmul(uk_context *ctx) {
  uk_factor a = factor(ctx, 0, UK_MAX_RANK, "adj_x"), b = factor(ctx, 1, UK_MAX_RANK, "adj_y");
  if (!variant_of(ctx) && !state_of(ctx)->is_lenient)
    uk_need_shape(ctx, 1, "a second matrix", uk_concat_dims(ctx, uk_dims_before(a.shape, -2), DIMS(ANY, ANY)));
  uk_set_shape(ctx, 0, uk_matrix_product(ctx, a, b));
}

static void sparse_matmul(uk_context *ctx) {
  uk_int_list sizes = uk_input_list(ctx, 2, "a shape");
  uk_factor a = {DIMS(item(sizes, 0, ANY), item(sizes, 1, ANY)), flag(ctx, "adjoint_a")};
  uk_set_shape(ctx, 0, uk_matrix_product(ctx, a, factor(ctx, 3, 2, "adjoint_b")));
}

static void einsum(uk_context *ctx) { uk_einsum(ctx, uk_string_attribute(ctx, "equation", "")); }

typedef struct matrices {
  uk_type batch;
  uk_size rows, columns, shorter;
} matrices;

static matrices matrices_of(uk_context *ctx) {
  uk_type x = uk_need_rank(ctx, 0, "an input", 2, UK_MAX_RANK);
  return (matrices){uk_dims_before(x, -2), dim(x, -2), dim(x, -1), uk_size_min(ctx->sizes, dim(x, -2), dim(x, -1))};
}

static void set_matrices(uk_context *ctx, uint32_t output, uk_type batch, uk_size rows, uk_size columns) {
  uk_set_shape(ctx, output, uk_concat_dims(ctx, batch, DIMS(rows, columns)));
}

static void qr(uk_context *ctx) {
  matrices x = matrices_of(ctx);
  uk_size inner = flag(ctx, "full_matrices") ? x.rows : x.shorter;
  set_matrices(ctx, 0, x.batch, x.rows, inner);
  set_matrices(ctx, 1, x.batch, inner, x.columns);
}

/* Here and below, the importer and the kernel give different shapes to vectors that are not asked for. */
static void svd(uk_context *ctx) {
  matrices x = matrices_of(ctx);
  uk_set_shape(ctx, 0, uk_concat_dims(ctx, x.batch, DIMS(x.shorter)));
  if (!uk_int_attribute(ctx, "compute_uv", 1)) return;
  set_matrices(ctx, 1, x.batch, x.rows, flag(ctx, "full_matrices") ? x.rows : x.shorter);
  set_matrices(ctx, 2, x.batch, x.columns, flag(ctx, "full_matrices") ? x.columns : x.shorter);
}

static void eigenvectors(uk_context *ctx) {
  if (uk_int_attribute(ctx, "compute_v", 1)) uk_set_shape(ctx, 1, input_shape(ctx, 0));
}

static void diagonal_part(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0), half = uk_dims_before(x, x.rank / 2);
  uk_need_shape(ctx, 0, "an input", uk_concat_dims(ctx, half, half));
  uk_set_shape(ctx, 0, half);
}

/* The diagonals from `low` to `high`, where 0 is the main one and those above it are positive. */
typedef struct band {
  uk_size low, high;
} band;

static band band_of(uk_context *ctx, uint32_t input) {
  uk_int_list k = uk_input_list(ctx, input, "k");
  band self = {item(k, 0, 0), item(k, k.count == 2, 0)};
  return uk_size_is_number(self.low) && uk_size_is_number(self.high) ? self : (band){ANY, ANY};
}

/* One diagonal is a vector, and several are the rows of a matrix that is as wide as the longest. */
static uk_type diagonals_of(uk_context *ctx, band k) {
  matrices x = matrices_of(ctx);
  if (k.low == ANY) return UNRANKED;
  uk_size longest =
      uk_size_min(ctx->sizes, plus(ctx, x.rows, UK_MIN(k.high, 0)), minus(ctx, x.columns, UK_MAX(k.low, 0)));
  return uk_concat_dims(ctx, x.batch,
                        k.low == k.high ? DIMS(longest) : DIMS(plus(ctx, minus(ctx, k.high, k.low), 1), longest));
}

static void matrix_diagonal_part(uk_context *ctx) { uk_set_shape(ctx, 0, diagonals_of(ctx, band_of(ctx, 1))); }

static void set_diagonal(uk_context *ctx) {
  uk_need_shape(ctx, 1, "a diagonal", diagonals_of(ctx, band_of(ctx, 2)));
  uk_same_shape(ctx);
}

/* A count of rows or columns of -1 is the least that holds the diagonals, and two such make a square. */
static void diagonal_matrix(uk_context *ctx) {
  band k = band_of(ctx, 1);
  uk_type x = uk_need_rank(ctx, 0, "a diagonal", 1, UK_MAX_RANK);
  uk_size rows = integer_input(ctx, 2, "a count of rows"), columns = integer_input(ctx, 3, "a count of columns");
  if (k.low == ANY) return;
  uk_size least_rows = minus(ctx, dim(x, -1), UK_MIN(k.high, 0)),
          least_columns = plus(ctx, dim(x, -1), UK_MAX(k.low, 0));
  if (rows == -1 && columns == -1) rows = columns = uk_size_max(ctx->sizes, least_rows, least_columns);
  if (rows == ANY || columns == ANY) least_rows = least_columns = ANY;
  set_matrices(ctx, 0, uk_dims_before(x, k.low == k.high ? -1 : -2), rows == -1 ? least_rows : rows,
               columns == -1 ? least_columns : columns);
}

const uk_tf_rule uk_tf_matrix_rules[] = {
    {"MatMul SparseMatMul", .function = matmul},
    {"_FusedMatMul", .function = fused_matmul},
    {"QuantizedMatMul", .pattern = "-> _ [] []", matmul},
    {"QuantizedMatMulWithBias QuantizedMatMulWithBiasAndDequantize QuantizedMatMulWithBiasAndRelu "
     "QuantizedMatMulWithBiasAndReluAndRequantize QuantizedMatMulWithBiasAndRequantize",
     .pattern = "-> _ [] []", fused_matmul},
    {"BatchMatMul", .function = batch_matmul, false},
    {"BatchMatMulV2 BatchMatMulV3", .function = batch_matmul, true},
    {"SparseTensorDenseMatMul", .pattern = "[n,2] [n] [2]", sparse_matmul},
    {"Einsum", .function = einsum},
    {"Cross", .pattern = "[N,3] [N,3] -> [N,3]"},
    {"Cholesky MatrixExponential MatrixInverse MatrixLogarithm MatrixSquareRoot", .pattern = "[N,m,m] -> [N,m,m]"},
    {"LogMatrixDeterminant MatrixDeterminant", .pattern = "[N,m,m] -> N..."},
    {"Lu", .pattern = "[N,m,m] -> [N,m,m] [N,m]"},
    {"MatrixSolve", .pattern = "[N,m,m] [N,m,k] -> [N,m,k]"},
    {"MatrixSolveLs", .pattern = "[N,m,n] [N,m,k] () -> [N,n,k]"},
    {"MatrixTriangularSolve", .pattern = "[*N,m,m] [*N,m,k] -> [N,m,k]"},
    {"BandedTriangularSolve", .pattern = "[*N,_,m] [*N,m,k] -> [N,m,k]"},
    {"TridiagonalSolve", .pattern = "[N,3,m] [N,m,k] -> [N,m,k]"},
    {"TridiagonalMatMul", .pattern = "[N,1,m] [N,1,m] [N,1,m] [N,m,k] -> [N,m,k]"},
    {"Qr", .function = qr},
    {"Svd", .function = svd},
    {"Eig SelfAdjointEigV2", .pattern = "[N,m,m] -> [N,m]", eigenvectors},
    {"Diag", .pattern = "X -> [X,X]"},
    {"DiagPart", .function = diagonal_part},
    {"MatrixBandPart", .pattern = "[N,m,n] () () -> [N,m,n]"},
    {"MatrixDiag", .pattern = "[N,m] -> [N,m,m]"},
    {"MatrixDiagV2 MatrixDiagV3", .function = diagonal_matrix},
    {"MatrixDiagPart MatrixDiagPartV2 MatrixDiagPartV3", .function = matrix_diagonal_part},
    {"MatrixSetDiag MatrixSetDiagV2 MatrixSetDiagV3", .function = set_diagonal},
    {0},
};
