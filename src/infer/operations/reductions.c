/* Folding axes, and running along one. */
#include "infer/operations/operations.h"

uk_type uk_reduced(uk_context *ctx, uk_type x, uk_int_list list, bool keeps) {
  uk_axes axes = uk_axes_of(ctx, x, list, 0);
  if (!axes.is_known && !keeps)
    return x.has_rank && list.count == 1 ? uk_shape_of_rank(ctx, (int64_t)x.rank - 1) : UNRANKED;
  uk_size *dims = uk_copy_dims(ctx, x);
  uint32_t rank = 0;
  for (uint32_t i = 0; i < x.rank; i++) {
    if (!axes.is_known)
      dims[rank++] = x.dims[i] == 1 ? 1 : ANY;
    else if (!has_axis(axes, i))
      dims[rank++] = x.dims[i];
    else if (keeps)
      dims[rank++] = 1;
  }
  return x.has_rank ? shape_from(dims, rank) : UNRANKED;
}

void uk_reduce_content(uk_context *ctx, uk_operation operation) {
  const uk_fact *data = uk_input(ctx, 0);
  if (!has_content(data) || (uk_element_is_float(data->type.element) && data->count > 2)) return;
  uk_scalar_values content = uk_new_content(ctx, 0);
  if (content.count != 1) return;
  content.at[0] = uk_scalar_at(data, 0);
  for (uint32_t i = 1; i < data->count; i++)
    content.at[0] = uk_scalar_binary(ctx, operation, data->type.element, content.at[0], uk_scalar_at(data, i));
  uk_set_content(ctx, 0, content);
}

void uk_accumulate_content(uk_context *ctx, uk_operation operation) {
  const uk_fact *data = uk_input(ctx, 0);
  if (!has_content(data) || data->type.rank != 1) return;
  uk_scalar_values content = uk_new_content(ctx, 0);
  for (uint32_t i = 0; i < content.count; i++)
    content.at[i] =
        i == 0 ? uk_scalar_at(data, 0)
               : uk_scalar_binary(ctx, operation, data->type.element, content.at[i - 1], uk_scalar_at(data, i));
  uk_set_content(ctx, 0, content);
}
