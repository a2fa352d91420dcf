/* Operators that read or write elements by index, or select them by value. */
#include "formats/onnx/inference/rules.h"

static void need_index(uk_context *ctx, uk_type data, uint32_t axis, uk_size index) {
  uk_size size = dim(data, axis), needed = is_below(index, 0) ? minus(ctx, 0, index) : plus(ctx, index, 1);
  if (has_failed(ctx) || is_at_most(ctx, needed, size) || uk_expect_at_most(ctx, needed, size)) return;
  uk_fault_help(ctx,
                CONSTANT_FAULT(ctx, "has index %s, which is out of range for axis %u of %s", uk_size_text(ctx, index),
                               axis, uk_shape_text(ctx, data)),
                "Correct the index. If it is a position in a sequence, the input is longer than the model's table.");
}

/* Of the numbers, only the extremes are checked, so that the message gives the worst. */
static void need_indices(uk_context *ctx, uk_type data, uint32_t axis, const uk_fact *indices) {
  uk_size least = INT64_MAX, most = INT64_MIN;
  for (uint32_t i = 0; indices->integers && i < indices->count; i++) {
    uk_size index = indices->integers[i];
    if (!uk_size_is_number(index)) continue;
    least = UK_MIN(least, index);
    most = UK_MAX(most, index);
  }
  if (most >= 0) need_index(ctx, data, axis, most);
  if (least < 0) need_index(ctx, data, axis, least);
}

/* From 0 up, or -1 if it is not a number in range. */
static int64_t place_of(const uk_fact *indices, int64_t at, uk_size size) {
  uk_size index = uk_scalar_at(indices, at).numerator;
  return size < 1 || index < -size || index >= size ? -1 : index < 0 ? index + size : index;
}

static void gather_content(uk_context *ctx, uk_type data, uint32_t axis) {
  const uk_fact *indices = uk_input(ctx, 1);
  if (!has_content(uk_input(ctx, 0)) || !indices->integers || indices->count == 0) return;
  uk_scalar_values content = uk_new_content(ctx, 0);
  int64_t inner = uk_stride(data, axis);
  for (uint32_t i = 0; inner > 0 && i < content.count; i++) {
    int64_t place = place_of(indices, i / inner % indices->count, dim(data, axis)), outer = i / inner / indices->count;
    if (place >= 0)
      content.at[i] = uk_scalar_at(uk_input(ctx, 0), (outer * dim(data, axis) + place) * inner + i % inner);
  }
  uk_set_content(ctx, 0, content);
}

static void gather(uk_context *ctx) {
  uk_type data = input_shape(ctx, 0);
  uint32_t axis = axis_attribute(ctx, data, 0);
  need_indices(ctx, data, axis, uk_input(ctx, 1));
  uk_set_shape(ctx, 0, uk_splice_dims(ctx, data, axis, 1, input_shape(ctx, 1)));
  gather_content(ctx, data, axis);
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
  need_indices(ctx, data, axis, uk_input(ctx, 1));
  return indices;
}

static void gather_elements(uk_context *ctx) {
  uk_set_shape(ctx, 0, element_indices(ctx));
  if (has_rank(input_shape(ctx, 0), 1)) gather_content(ctx, input_shape(ctx, 0), 0);
}

static void scatter_content(uk_context *ctx) {
  const uk_fact *data = uk_input(ctx, 0), *indices = uk_input(ctx, 1);
  bool replaces = uk_bytes_are(uk_string_attribute(ctx, "reduction", "none"), "none");
  if (!has_rank(input_shape(ctx, 0), 1) || !indices->integers || !has_content(data) || !replaces) return;
  uk_scalar_values content = uk_new_content(ctx, 0);
  for (uint32_t i = 0; i < content.count; i++) content.at[i] = uk_scalar_at(data, i);
  for (uint32_t i = 0; i < indices->count; i++) {
    int64_t place = place_of(indices, i, content.count);
    if (place < 0) return;
    content.at[place] = uk_scalar_at(uk_input(ctx, 2), i);
  }
  uk_set_content(ctx, 0, content);
}

static void scatter_elements(uk_context *ctx) {
  uk_need_shape(ctx, 2, "updates", element_indices(ctx));
  uk_same_shape(ctx);
  scatter_content(ctx);
}

/* The shape of the slices that tuples of indices name. */
static uk_type tuple_slices(uk_context *ctx, uk_size batch_rank) {
  uk_type data = uk_need_rank(ctx, 0, "an input", 1, UK_MAX_RANK),
          indices = uk_need_rank(ctx, 1, "indices", 1, UK_MAX_RANK);
  uk_size depth = dim(indices, -1), used = plus(ctx, batch_rank, depth);
  if (!data.has_rank || depth < 0 || batch_rank < 0 || used < 0) return UNRANKED;
  if (used > data.rank) {
    SHAPE_FAULT(ctx, "has indices of shape %s, which name %s axes, and %s has only %u", uk_shape_text(ctx, indices),
                uk_size_text(ctx, used), uk_shape_text(ctx, data), data.rank);
    return UNRANKED;
  }
  const uk_fact *tuples = uk_input(ctx, 1);
  for (uint32_t i = 0; tuples->integers && depth > 0 && i < tuples->count; i++)
    if (uk_size_is_number(dim(data, batch_rank + i % depth)))
      need_index(ctx, data, (uint32_t)(batch_rank + i % depth), tuples->integers[i]);
  return uk_concat_dims(ctx, uk_dims_before(indices, -1), uk_dims_from(data, used));
}

static void gather_tuples(uk_context *ctx) {
  uk_set_shape(ctx, 0, tuple_slices(ctx, uk_need_at_least(ctx, "batch_dims", size_attribute(ctx, "batch_dims", 0), 0)));
  if (has_rank(input_shape(ctx, 0), 1) && dim(input_shape(ctx, 1), -1) == 1)
    gather_content(ctx, input_shape(ctx, 0), 0);
}

static void scatter_tuples(uk_context *ctx) {
  uk_need_shape(ctx, 2, "updates", tuple_slices(ctx, 0));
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
  need_indices(ctx, data, axis, uk_input(ctx, 1));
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

/* How many elements are not zero, if all are known. */
static uk_size count_true(const uk_fact *fact) {
  uk_size count = 0;
  for (uint32_t i = 0; i < fact->count; i++) {
    uk_size element = uk_scalar_at(fact, i).numerator;
    if (!uk_size_is_number(element)) return ANY;
    count += element != 0;
  }
  return has_content(fact) ? count : ANY;
}

static void non_zero(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uk_size count = count_true(uk_input(ctx, 0));
  /* A scalar gives one row in ONNX Runtime, and none by the specification. */
  uk_set_shape(ctx, 0, DIMS(x.rank > 0 ? x.rank : ANY, or_fresh(ctx, count, volume(ctx, x))));
  if (x.rank != 1 || count < 1) return;
  uk_scalar_values content = uk_new_content(ctx, 0);
  for (uint32_t i = 0, next = 0; next < content.count; i++)
    if (uk_scalar_at(uk_input(ctx, 0), i).numerator != 0) content.at[next++] = whole(i);
  uk_set_content(ctx, 0, content);
}

static void compress(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  bool is_flat = !uk_attribute_named(ctx, "axis");
  uint32_t axis = is_flat ? UK_NONE : axis_attribute(ctx, x, 0);
  uk_size length = is_flat ? volume(ctx, x) : dim(x, axis);
  bool is_covered = uk_size_at_most(ctx->sizes, uk_input(ctx, 1)->count, length) == UK_YES; /* the rest is ignored */
  uk_size count = or_fresh(ctx, is_covered ? count_true(uk_input(ctx, 1)) : ANY, length);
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

const uk_onnx_entry uk_onnx_indexing_rules[] = {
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
