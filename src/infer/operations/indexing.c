/* Reading and writing elements by index. */
#include "infer/operations/operations.h"

void uk_need_index(uk_context *ctx, uk_type data, uint32_t axis, uk_size index) {
  uk_size size = dim(data, axis), needed = is_below(index, 0) ? minus(ctx, 0, index) : plus(ctx, index, 1);
  if (has_failed(ctx) || uk_expect_at_most(ctx, needed, size)) return;
  uk_fault_help(ctx,
                CONSTANT_FAULT(ctx, "has index %s, which is out of range for axis %u of %s", uk_size_text(ctx, index),
                               axis, uk_shape_text(ctx, data)),
                "Correct the index. If it is a position in a sequence, the input is longer than the model's table.");
}

/* The last of many indices, which is the largest where they count up. */
static void need_last_index(uk_context *ctx, uk_type data, uint32_t axis, const uk_fact *indices) {
  if (indices->indices.has_ends && volume(ctx, shape_of(indices->type)) != 0 &&
      uk_assume(ctx->inference, UK_SIMPLY_EMPTY))
    uk_need_index(ctx, data, axis, indices->indices.last);
}

/* Of the numbers, only the extremes are checked, so that the message gives the worst. */
void uk_need_indices(uk_context *ctx, uk_type data, uint32_t axis, const uk_fact *indices) {
  if (volume(ctx, shape_of(indices->type)) == 0) return;
  if (indices->indices.input && !uk_expect_indices(ctx, indices->indices.input - 1, dim(data, axis))) return;
  need_last_index(ctx, data, axis, indices);
  if (indices->integers && indices->count > 0 && !uk_size_is_number(indices->integers[indices->count - 1]))
    uk_need_index(ctx, data, axis, indices->integers[indices->count - 1]);
  uk_size least = INT64_MAX, most = INT64_MIN;
  for (uint32_t i = 0; indices->integers && i < indices->count; i++) {
    uk_size index = indices->integers[i];
    if (!uk_size_is_number(index)) continue;
    least = UK_MIN(least, index);
    most = UK_MAX(most, index);
  }
  if (most >= 0) uk_need_index(ctx, data, axis, most);
  if (least < 0) uk_need_index(ctx, data, axis, least);
}

/* From 0 up, or -1 if it is not a number in range. */
static int64_t place_of(const uk_fact *indices, int64_t at, uk_size size) {
  uk_size index = uk_scalar_at(indices, at).numerator;
  return size < 1 || index < -size || index >= size ? -1 : index < 0 ? index + size : index;
}

void uk_gather_content(uk_context *ctx, uk_type data, uint32_t axis) {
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

void uk_scatter_content(uk_context *ctx) {
  const uk_fact *data = uk_input(ctx, 0), *indices = uk_input(ctx, 1);
  if (!has_rank(input_shape(ctx, 0), 1) || !indices->integers || !has_content(data)) return;
  uk_scalar_values content = uk_new_content(ctx, 0);
  for (uint32_t i = 0; i < content.count; i++) content.at[i] = uk_scalar_at(data, i);
  for (uint32_t i = 0; i < indices->count; i++) {
    int64_t place = place_of(indices, i, content.count);
    if (place < 0) return;
    content.at[place] = uk_scalar_at(uk_input(ctx, 2), i);
  }
  uk_set_content(ctx, 0, content);
}

uk_type uk_tuple_slices(uk_context *ctx, uk_type data, uk_size batch_rank) {
  uk_type indices = uk_need_rank(ctx, 1, "indices", 1, UK_MAX_RANK);
  uk_size depth = dim(indices, -1), used = plus(ctx, batch_rank, depth);
  if (!data.has_rank || depth < 0 || batch_rank < 0 || used < 0) return UNRANKED;
  if (used > data.rank) {
    SHAPE_FAULT(ctx, "has indices of shape %s, which name %s axes, and %s has only %u", uk_shape_text(ctx, indices),
                uk_size_text(ctx, used), uk_shape_text(ctx, data), data.rank);
    return UNRANKED;
  }
  const uk_fact *tuples = uk_input(ctx, 1);
  bool looks_up = depth > 0; /* a runtime does not look for an empty slice */
  for (uint32_t i = (uint32_t)used; i < data.rank; i++) looks_up &= data.dims[i] != 0;
  if (looks_up) need_last_index(ctx, data, (uint32_t)(used - 1), tuples);
  for (uint32_t i = 0; tuples->integers && depth > 0 && looks_up && i < tuples->count; i++)
    if (uk_size_is_number(dim(data, batch_rank + i % depth)) || i + depth >= tuples->count)
      uk_need_index(ctx, data, (uint32_t)(batch_rank + i % depth), tuples->integers[i]);
  return uk_concat_dims(ctx, uk_dims_before(indices, -1), uk_dims_from(data, used));
}

uk_size uk_count_true(const uk_fact *fact) {
  uk_size count = 0;
  for (uint32_t i = 0; i < fact->count; i++) {
    uk_size element = uk_scalar_at(fact, i).numerator;
    if (!uk_size_is_number(element)) return ANY;
    count += element != 0;
  }
  return has_content(fact) ? count : ANY;
}

void uk_true_places_content(uk_context *ctx) {
  if (input_shape(ctx, 0).rank != 1 || uk_count_true(uk_input(ctx, 0)) < 1) return;
  uk_scalar_values content = uk_new_content(ctx, 0);
  for (uint32_t i = 0, next = 0; next < content.count; i++)
    if (uk_scalar_at(uk_input(ctx, 0), i).numerator != 0) content.at[next++] = whole(i);
  uk_set_content(ctx, 0, content);
}
