/* Operators that read or write elements by index or by segment, and those of sparse tensors. */
#include "formats/tensorflow/shapes/rules.h"

/* The first `batch_dims` axes of the indices go with those of the data. */
void uk_tf_gather(uk_context *ctx, uk_type data, uk_size stated_axis) {
  uk_type indices = input_shape(ctx, 1);
  uk_size batch_rank = size_attribute(ctx, "batch_dims", 0);
  if (is_below(batch_rank, 0)) batch_rank = indices.has_rank ? batch_rank + indices.rank : ANY;
  uint32_t axis = uk_axis(ctx, data, stated_axis, 0);
  if (axis == UK_NONE && data.has_rank && indices.has_rank)
    uk_set_shape(ctx, 0, uk_shape_of_rank(ctx, minus(ctx, (int64_t)data.rank + indices.rank - 1, batch_rank)));
  if (axis == UK_NONE || batch_rank < 0 || batch_rank > axis) return;
  uk_type own = uk_dims_from(indices, batch_rank);
  if (batch_rank > 0) uk_need_shape(ctx, 1, "indices", uk_concat_dims(ctx, uk_dims_before(data, batch_rank), own));
  uk_need_indices(ctx, data, axis, uk_input(ctx, 1));
  uk_set_shape(ctx, 0, uk_splice_dims(ctx, data, axis, 1, own));
  if (batch_rank == 0) uk_gather_content(ctx, data, axis);
}

static void gather(uk_context *ctx) { uk_tf_gather(ctx, input_shape(ctx, 0), uk_single_input(ctx, 2, "an axis", 0)); }

static void gather_tuples(uk_context *ctx) {
  uk_set_shape(ctx, 0, uk_tuple_slices(ctx, uk_need_rank(ctx, 0, "an input", 1, UK_MAX_RANK), 0));
}

/* A vector of indices is read in two ways, and one update may stand for all. */
static void scatter_tuples(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uk_same_shape(ctx);
  if (input_shape(ctx, 1).rank < 2 || has_rank(input_shape(ctx, 2), 0)) return;
  uk_need_shape(ctx, 2, "updates", uk_tuple_slices(ctx, x, 0));
  if (variant_of(ctx) && dim(input_shape(ctx, 1), -1) == 1) uk_scatter_content(ctx);
}

static void scatter_into_zeros(uk_context *ctx) {
  uk_type y = shape_of(uk_output_fact(ctx, 0)->type), indices = input_shape(ctx, 0);
  uk_size depth = dim(indices, -1);
  if (indices.rank < 2 || depth < 0) return;
  if (y.has_rank && depth > y.rank)
    SHAPE_FAULT(ctx, "has indices of shape %s, which name more axes than %s has", uk_shape_text(ctx, indices),
                uk_shape_text(ctx, y));
  uk_need_shape(ctx, 1, "updates", uk_concat_dims(ctx, uk_dims_before(indices, -1), uk_dims_from(y, depth)));
}

/* One more than the largest of some indices, or `least` if that is more. */
static uk_size rows_named(const uk_fact *indices, uk_size least) {
  if (!indices->integers && uk_element_count(indices->type) != 0) return ANY;
  for (uint32_t i = 0; indices->integers && i < indices->count && least >= 0; i++)
    least =
        indices->integers[i] < 0 || indices->integers[i] == INT64_MAX ? ANY : UK_MAX(least, indices->integers[i] + 1);
  return indices->type.has_rank ? least : ANY;
}

static void stitch_content(uk_context *ctx, uint32_t count) {
  uk_scalar_values content = uk_new_content(ctx, 0);
  for (uint32_t i = 0; i < count; i++) {
    const uk_fact *indices = uk_input(ctx, i);
    for (uint32_t k = 0; indices->integers && k < indices->count; k++)
      if (indices->integers[k] >= 0 && indices->integers[k] < content.count)
        content.at[indices->integers[k]] = uk_scalar_at(uk_input(ctx, count + i), k);
  }
  uk_set_content(ctx, 0, content);
}

/* The indices come first, and then as many tensors of rows. */
static void stitch(uk_context *ctx) {
  uint32_t count = ctx->input_count / 2;
  uk_type row = UNRANKED;
  uk_size rows = 0;
  for (uint32_t i = 0; i < count; i++) {
    uk_type indices = input_shape(ctx, i), data = input_shape(ctx, count + i);
    if (!row.has_rank && indices.has_rank) row = uk_dims_from(data, indices.rank);
    uk_need_shape(ctx, count + i, "data", uk_concat_dims(ctx, indices, row));
    rows = rows_named(uk_input(ctx, i), rows);
  }
  uk_set_shape(ctx, 0, uk_concat_dims(ctx, DIMS(or_fresh(ctx, rows, ANY)), row));
  if (has_rank(row, 0)) stitch_content(ctx, count);
}

/* The variant is the input with the sorted segments, of which the last gives their number. */
static void count_segments(uk_context *ctx) {
  uk_size rows = rows_named(uk_input(ctx, variant_of(ctx)), 0);
  if (rows >= 0) uk_set_shape(ctx, 0, uk_with_dim(ctx, shape_of(uk_output_fact(ctx, 0)->type), 0, rows));
}

static void where(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uk_set_shape(ctx, 0, DIMS(or_fresh(ctx, uk_count_true(uk_input(ctx, 0)), volume(ctx, x)), x.has_rank ? x.rank : ANY));
  uk_true_places_content(ctx);
}

static void unique_along_axis(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uk_int_list axes = uk_input_list(ctx, 1, "the axis");
  uint32_t axis = uk_axis(ctx, x, is_empty_list(axes) ? 0 : item(axes, 0, ANY), 0);
  uk_size count = uk_size_fresh(ctx->sizes, dim(x, axis));
  uk_set_shape(ctx, 0, uk_with_dim(ctx, x, axis, count));
  uk_set_shape(ctx, 1, DIMS(dim(x, axis)));
  uk_set_shape(ctx, 2, DIMS(count));
}

static bool holds_numbers(uk_int_list list) {
  for (uint32_t i = 0; i < list.count; i++)
    if (!uk_size_is_number(list.at[i])) return false;
  return list.has_count && list.count <= UK_MAX_RANK;
}

/* Graphs find the axes that a product leaves with this. */
static void list_difference(uk_context *ctx) {
  uk_int_list all = uk_input_list(ctx, 0, "a list"), removed = uk_input_list(ctx, 1, "a list");
  if (!holds_numbers(all) || !holds_numbers(removed)) return;
  uk_size kept[UK_MAX_RANK];
  uint32_t count = 0;
  for (uint32_t i = 0; i < all.count; i++) {
    bool is_removed = false;
    for (uint32_t k = 0; k < removed.count; k++) is_removed |= all.at[i] == removed.at[k];
    if (!is_removed) kept[count++] = all.at[i];
  }
  uk_set_sizes(ctx, 0, shape_from(kept, count));
  uk_set_shape(ctx, 1, DIMS(count));
}

/* Converters build a Reshape's target with this. */
static void densify(uk_context *ctx) {
  const uk_fact *indices = uk_input(ctx, 0), *values = uk_input(ctx, 2);
  if (!has_rank(uk_output_fact(ctx, 0)->type, 1) || (!indices->integers && volume(ctx, input_shape(ctx, 0)) != 0))
    return;
  uk_scalar_values content = uk_new_content(ctx, 0);
  for (uint32_t i = 0; i < content.count; i++) content.at[i] = uk_scalar_at(uk_input(ctx, 3), 0);
  for (uint32_t i = 0; indices->integers && i < indices->count; i++) {
    if (indices->integers[i] < 0 || indices->integers[i] >= content.count) return;
    content.at[indices->integers[i]] = uk_scalar_at(values, has_rank(values->type, 0) ? 0 : i);
  }
  uk_set_content(ctx, 0, content);
}

static void ragged_range(uk_context *ctx) {
  uk_type rows = uk_broadcast(ctx, uk_broadcast(ctx, input_shape(ctx, 0), input_shape(ctx, 1)), input_shape(ctx, 2));
  uk_set_shape(ctx, 0, DIMS(plus(ctx, volume(ctx, rows), 1)));
}

const uk_tf_rule uk_tf_indexing_rules[] = {
    {"Gather GatherV2", .function = gather},
    {"GatherNd", .function = gather_tuples},
    {"ScatterNd", .pattern = "_ _ {S} -> S", scatter_into_zeros},
    {"TensorScatterUpdate", .function = scatter_tuples, true},
    {"ScatterNdAdd ScatterNdMax ScatterNdMin ScatterNdNonAliasingAdd ScatterNdSub ScatterNdUpdate TensorScatterAdd "
     "TensorScatterMax TensorScatterMin TensorScatterSub",
     .function = scatter_tuples, false},
    {"InplaceAdd InplaceSub InplaceUpdate", .pattern = "[n,R] [k] [k,R] -> [n,R]"},
    {"DynamicPartition", .pattern = "[P,R] P -> [?,R]..."},
    {"DynamicStitch ParallelDynamicStitch", .function = stitch},
    {"Where", .function = where},
    {"Unique UniqueWithCounts", .pattern = "[n] -> [k] [n] [k]"},
    {"UniqueV2 UniqueWithCountsV2", .function = unique_along_axis},
    {"ListDiff", .pattern = "[_] [_] -> [k] [k]", list_difference},
    {"LowerBound UpperBound", .pattern = "[b,_] [b,m] -> [b,m]"},
    {"UnravelIndex", .pattern = "I [r] -> [r,I]"},
    {"Bincount", .pattern = "_ (n) -> [n]"},
    {"DenseBincount", .pattern = "[B,_] (n) -> [B,n]"},
    {"HistogramFixedWidth", .pattern = "_ [2] (n) -> [n]"},
    {"SegmentMax SegmentMean SegmentMin SegmentProd SegmentSum", .pattern = "[n,R] [n] -> [k,R]", count_segments, 1},
    {"SegmentMaxV2 SegmentMinV2 SegmentProdV2 SegmentSumV2 UnsortedSegmentJoin UnsortedSegmentMax UnsortedSegmentMin "
     "UnsortedSegmentProd UnsortedSegmentSum",
     .pattern = "[I,R] I (k) -> [k,R]"},
    {"SparseSegmentMean SparseSegmentSqrtN SparseSegmentSum", .pattern = "[_,R] [n] [n] -> [k,R]", count_segments, 2},
    {"SparseSegmentMeanWithNumSegments SparseSegmentSqrtNWithNumSegments SparseSegmentSumWithNumSegments",
     .pattern = "[_,R] [n] [n] (k) -> [k,R]"},
    {"SparseToDense", .pattern = "_ {S} _ () -> S", densify},
    {"SparseTensorDenseAdd", .pattern = "[n,r] [n] [r] X -> X"},
    {"SparseDenseCwiseAdd SparseDenseCwiseDiv SparseDenseCwiseMul SparseSoftmax", .pattern = "[n,r] [n] [r] -> [n]"},
    {"SparseFillEmptyRows", .pattern = "[n,r] [n] [r] () -> [k,r] [k] [?] [n]"},
    {"SparseReorder", .pattern = "[n,r] [n] [r] -> [n,r] [n]"},
    {"SparseReshape", .pattern = "[n,r] [r] [s] -> [n,s] [s]"},
    {"SparseSlice", .pattern = "[n,r] [n] [r] [r] [r] -> [k,r] [k] [r]"},
    {"SparseAdd", .pattern = "[n,r] [n] [r] [m,r] [m] [r] -> [k,r] [k] [r]"},
    {"SparseConcat", .pattern = "[_,r] -> [k,r] [k] [r]"},
    {"SparseCross SparseCrossHashed SparseCrossV2", .pattern = "-> [k,2] [k] [2]"},
    {"RaggedRange", .pattern = "-> _ [?]", ragged_range},
    {0},
};
