/* Operators that read or write elements by index, or select them by value. */
#include "formats/onnx/inference/rules.h"

static void gather(uk_context *ctx) {
  uk_type data = input_shape(ctx, 0);
  uint32_t axis = axis_attribute(ctx, data, 0);
  uk_need_indices(ctx, data, axis, uk_input(ctx, 1));
  uk_set_shape(ctx, 0, uk_splice_dims(ctx, data, axis, 1, input_shape(ctx, 1)));
  uk_gather_content(ctx, data, axis);
}

/* The shape of indices that name one element each. */
static uk_type element_indices(uk_context *ctx) {
  uk_type data = input_shape(ctx, 0), indices = uk_need_shape(ctx, 1, "indices", uk_rank_only(ctx, data));
  uint32_t axis = axis_attribute(ctx, data, 0);
  if (axis == UK_NONE) return indices;
  for (uint32_t i = 0; i < data.rank; i++)
    if (i != axis && !has_failed(ctx) && !uk_expect_at_most(ctx, dim(indices, i), data.dims[i]))
      SHAPE_FAULT(ctx, "has indices of shape %s, which reach past %s on axis %u", uk_shape_text(ctx, indices),
                  uk_shape_text(ctx, data), i);
  uk_need_indices(ctx, data, axis, uk_input(ctx, 1));
  return indices;
}

static void gather_elements(uk_context *ctx) {
  uk_set_shape(ctx, 0, element_indices(ctx));
  if (has_rank(input_shape(ctx, 0), 1)) uk_gather_content(ctx, input_shape(ctx, 0), 0);
}

static void scatter_content(uk_context *ctx) {
  if (uk_bytes_are(uk_string_attribute(ctx, "reduction", "none"), "none")) uk_scatter_content(ctx);
}

static void scatter_elements(uk_context *ctx) {
  uk_need_shape(ctx, 2, "updates", element_indices(ctx));
  uk_same_shape(ctx);
  scatter_content(ctx);
}

static void gather_tuples(uk_context *ctx) {
  uk_set_shape(ctx, 0,
               uk_tuple_slices(ctx, uk_need_rank(ctx, 0, "an input", 1, UK_MAX_RANK),
                               uk_need_at_least(ctx, "batch_dims", size_attribute(ctx, "batch_dims", 0), 0)));
  if (has_rank(input_shape(ctx, 0), 1) && dim(input_shape(ctx, 1), -1) == 1)
    uk_gather_content(ctx, input_shape(ctx, 0), 0);
}

static void scatter_tuples(uk_context *ctx) {
  uk_need_shape(ctx, 2, "updates", uk_tuple_slices(ctx, uk_need_rank(ctx, 0, "an input", 1, UK_MAX_RANK), 0));
  uk_same_shape(ctx);
  if (dim(input_shape(ctx, 1), -1) == 1) scatter_content(ctx);
}

static void tensor_scatter(uk_context *ctx) {
  uk_type cache = input_shape(ctx, 0);
  uint32_t axis = axis_attribute(ctx, cache, -2);
  uk_type update = uk_need_shape(ctx, 1, "an update", uk_with_dim(ctx, cache, axis, ANY));
  if (!uk_expect_at_most(ctx, dim(update, axis), dim(cache, axis)))
    SHAPE_FAULT(ctx, "has an update of shape %s, which is longer than its cache %s", uk_shape_text(ctx, update),
                uk_shape_text(ctx, cache));
  uk_need_shape(ctx, 2, "write indices", DIMS(dim(cache, 0)));
  uk_same_shape(ctx);
}

static void embedding(uk_context *ctx) {
  uk_set_shape(ctx, 0, uk_concat_dims(ctx, input_shape(ctx, 1), DIMS(dim(input_shape(ctx, 0), 1))));
}

/* In a table of bytes, several narrow values share each element of the last axis. */
static void gather_quantized(uk_context *ctx) {
  uk_type data = input_shape(ctx, 0);
  uint32_t axis = uk_axis(ctx, data, size_attribute(ctx, "gather_axis", 0), 0);
  uk_size packed = input_element(ctx, 0) == UK_UINT8 ? quotient(ctx, 8, uk_positive_attribute(ctx, "bits", 4))
                   : input_element(ctx, 0)           ? 1
                                                     : ANY;
  uk_type table = uk_with_dim(ctx, data, -1, times(ctx, dim(data, -1), packed));
  uint32_t blocked = uk_axis(ctx, data, size_attribute(ctx, "quantize_axis", 1), 0);
  uk_size blocks = uk_size_ceil_div(ctx->sizes, dim(table, blocked), uk_positive_attribute(ctx, "block_size", 128));
  uk_need_shape(ctx, 2, "scales", uk_with_dim(ctx, table, blocked, blocks));
  uk_need_indices(ctx, data, axis, uk_input(ctx, 1));
  uk_set_shape(ctx, 0, uk_splice_dims(ctx, table, axis, 1, input_shape(ctx, 1)));
}

static void top_k(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uint32_t axis = axis_attribute(ctx, x, -1);
  uk_need_rank(ctx, 1, "a count", 1, 1);
  uk_size k = uk_need_at_least(ctx, "k", uk_single_input(ctx, 1, "a count", size_attribute(ctx, "k", ANY)), 0);
  if (!has_failed(ctx) && !uk_expect_at_most(ctx, k, dim(x, axis)))
    SHAPE_FAULT(ctx, "cannot take the top %s along axis %u of %s", uk_size_text(ctx, k), axis, uk_shape_text(ctx, x));
  uk_type result = uk_with_dim(ctx, x, axis, or_fresh(ctx, k, dim(x, axis)));
  uk_set_shape(ctx, 0, result);
  uk_set_shape(ctx, 1, result);
}

static void non_zero(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uk_size count = uk_count_true(uk_input(ctx, 0));
  /* A scalar gives one row in ONNX Runtime, and none by the specification. */
  uk_set_shape(ctx, 0, DIMS(x.rank > 0 ? x.rank : ANY, or_fresh(ctx, count, volume(ctx, x))));
  uk_true_places_content(ctx);
}

static void compress(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  bool is_flat = !uk_attribute_named(ctx, "axis");
  uint32_t axis = is_flat ? UK_NONE : axis_attribute(ctx, x, 0);
  uk_size length = is_flat ? volume(ctx, x) : dim(x, axis);
  bool is_covered = uk_size_at_most(ctx->sizes, uk_input(ctx, 1)->count, length) == UK_YES; /* the rest is ignored */
  uk_size count = or_fresh(ctx, is_covered ? uk_count_true(uk_input(ctx, 1)) : ANY, length);
  uk_set_shape(ctx, 0, is_flat ? DIMS(count) : uk_with_dim(ctx, x, axis, count));
}

static void unique(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  bool is_flat = !uk_attribute_named(ctx, "axis");
  uint32_t axis = is_flat ? UK_NONE : axis_attribute(ctx, x, 0);
  uk_size length = is_flat ? volume(ctx, x) : dim(x, axis), count = uk_size_fresh(ctx->sizes, length);
  uk_set_shape(ctx, 0, is_flat ? DIMS(count) : uk_with_dim(ctx, x, axis, count));
  uk_set_shape(ctx, 1, DIMS(count));
  uk_set_shape(ctx, 2, DIMS(length));
  uk_set_shape(ctx, 3, DIMS(count));
}

static void unique_in_order(uk_context *ctx) {
  uk_type x = uk_need_shape(ctx, 0, "an input", DIMS(ANY));
  uk_size count = uk_size_fresh(ctx->sizes, dim(x, 0));
  uk_set_shape(ctx, 0, DIMS(count));
  uk_set_shape(ctx, 1, x);
  uk_set_shape(ctx, 2, DIMS(count));
}

static void triangle(uk_context *ctx) {
  uk_need_volume(ctx, 1, "a diagonal", 1);
  uk_set_shape(ctx, 0, uk_need_rank(ctx, 0, "an input", 2, UK_MAX_RANK));
}

static void reverse_sequence(uk_context *ctx) {
  uk_type x = uk_need_rank(ctx, 0, "an input", 2, UK_MAX_RANK);
  uk_size batch_axis = size_attribute(ctx, "batch_axis", 1), time_axis = size_attribute(ctx, "time_axis", 0);
  if (batch_axis > 1 || time_axis > 1 || batch_axis == time_axis)
    CONSTANT_FAULT(ctx, "has batch_axis %s and time_axis %s, where one must be 0 and the other 1",
                   uk_size_text(ctx, batch_axis), uk_size_text(ctx, time_axis));
  if (batch_axis >= 0 && time_axis >= 0) uk_need_shape(ctx, 1, "sequence lengths", DIMS(dim(x, batch_axis)));
  uk_set_shape(ctx, 0, x);
}

const uk_onnx_entry uk_onnx_indexing_shapes[] = {
    {ONNX_AI, "Compress", compress},
    {ONNX_AI, "Gather", gather},
    {ONNX_AI, "GatherElements", gather_elements},
    {ONNX_AI, "GatherND", gather_tuples},
    {ONNX_AI, "NonZero", non_zero},
    {ONNX_AI, "ReverseSequence", reverse_sequence},
    {ONNX_AI, "Scatter ScatterElements", scatter_elements},
    {ONNX_AI, "ScatterND", scatter_tuples},
    {ONNX_AI, "TensorScatter", tensor_scatter},
    {ONNX_AI, "TopK", top_k},
    {ONNX_AI, "Trilu", triangle},
    {ONNX_AI, "Unique", unique},
    {ONNX_MICROSOFT, "GatherBlockQuantized", gather_quantized},
    {ONNX_MICROSOFT, "GatherND", gather_tuples},
    {ONNX_MICROSOFT, "TorchEmbedding", embedding},
    {ONNX_MICROSOFT, "Trilu", triangle},
    {ONNX_MICROSOFT, "Unique", unique_in_order},
    {0},
};
