/* Matrix products. */
#include "infer/operations/operations.h"

static uk_type as_multiplied(uk_context *ctx, uk_factor factor) {
  uk_type matrix = factor.shape;
  if (!factor.is_transposed || matrix.rank < 2) return matrix;
  return uk_concat_dims(ctx, uk_dims_before(matrix, -2), DIMS(dim(matrix, -1), dim(matrix, -2)));
}

static void inner_fault(uk_context *ctx, uk_type a, uk_type b, uk_size rows, bool is_transposed) {
  bool would_fit = b.rank > 1 && uk_size_equal(ctx->sizes, dim(a, -1), dim(b, -1)) == UK_YES;
  uk_fault_help(ctx,
                SHAPE_FAULT(ctx, "cannot multiply %s by %s%s: the first has %s columns, and the second %s rows",
                            uk_shape_text(ctx, a), uk_shape_text(ctx, b), is_transposed ? " (after transposing)" : "",
                            uk_size_text(ctx, dim(a, -1)), uk_size_text(ctx, rows)),
                would_fit ? "The second would fit if its last two axes were swapped, so it is probably transposed."
                          : "Correct the operand whose size is wrong.");
}

uk_type uk_matrix_product(uk_context *ctx, uk_factor first, uk_factor second) {
  uk_type a = as_multiplied(ctx, first), b = as_multiplied(ctx, second);
  if (has_rank(a, 0) || has_rank(b, 0)) SHAPE_FAULT(ctx, "cannot multiply a scalar as a matrix");
  uk_size rows = dim(b, b.rank == 1 ? 0 : -2);
  if (has_failed(ctx)) return UNRANKED;
  if (!uk_expect_equal(ctx, dim(a, -1), rows))
    inner_fault(ctx, a, b, rows, first.is_transposed || second.is_transposed);
  if (!a.has_rank || !b.has_rank) return UNRANKED;
  if (b.rank == 1) return uk_dims_before(a, -1);
  if (a.rank == 1) return uk_splice_dims(ctx, b, -2, 1, SCALAR);
  return uk_concat_dims(ctx, uk_broadcast(ctx, uk_dims_before(a, -2), uk_dims_before(b, -2)),
                        DIMS(dim(a, -2), dim(b, -1)));
}
