#include "infer/vocabulary/lists.h"

uk_int_list uk_attribute_list(uk_context *ctx, const char *name) {
  const uk_attribute *attribute = uk_attribute_named(ctx, name);
  uk_int_list list = {.name = name, .is_given = attribute != NULL};
  if (!attribute || attribute->kind != UK_ATTRIBUTE_INT || (attribute->count > 0 && !attribute->integers)) return list;
  uk_size *items = UK_NEW(ctx->scratch, uk_size, attribute->count);
  for (uint32_t i = 0; i < attribute->count; i++) items[i] = uk_size_number(attribute->integers[i]);
  return (uk_int_list){name, true, true, attribute->count, items};
}

uk_int_list uk_input_list(uk_context *ctx, uint32_t input, const char *name) {
  const uk_fact *fact = uk_input(ctx, input);
  if (fact->integers && fact->divisor == 0) return (uk_int_list){name, true, true, fact->count, fact->integers};
  uk_type unknowns = uk_shape_of_rank(ctx, volume(ctx, input_shape(ctx, input)));
  return (uk_int_list){name, !fact->is_absent, unknowns.has_rank, unknowns.rank, unknowns.dims};
}

uk_int_list uk_shape_list(uk_context *ctx, uint32_t input) {
  uk_type holder = input_shape(ctx, input);
  if (holder.rank > 1)
    uk_tolerate(ctx, uk_format(ctx->scratch, "needs a shape of rank 1, and gets %s", uk_shape_text(ctx, holder)),
                "takes all its elements");
  uk_int_list sizes = uk_input_list(ctx, input, "the shape");
  uk_need_items_at_least(ctx, sizes, 0);
  return sizes;
}

uk_int_list uk_vector_input(uk_context *ctx, uint32_t input, const char *name) {
  uk_need_rank(ctx, input, name, 1, 1);
  return uk_input_list(ctx, input, name);
}

uk_int_list uk_attribute_or_input(uk_context *ctx, const char *name, uint32_t input) {
  return uk_has_input(ctx, input) ? uk_input_list(ctx, input, name) : uk_attribute_list(ctx, name);
}

uk_size uk_single_input(uk_context *ctx, uint32_t input, const char *role, uk_size fallback) {
  uk_need_volume(ctx, input, role, 1);
  return item(uk_input_list(ctx, input, role), 0, fallback);
}

bool uk_input_is_stored(uk_context *ctx, uint32_t input) {
  uk_tensor tensor;
  return !uk_input(ctx, input)->is_assumed &&
         uk_constant_of(ctx->scratch, ctx->model, uk_input_definition(ctx, input), &tensor);
}

void uk_need_scalar(uk_context *ctx, uint32_t input, const char *role) {
  uk_need_volume(ctx, input, role, 1);
  if (input_shape(ctx, input).rank > 0 && uk_input_is_stored(ctx, input)) uk_need_rank(ctx, input, role, 0, 0);
}

uk_size uk_list_sum(uk_context *ctx, uk_int_list list) {
  uk_size sum = list.has_count ? 0 : ANY;
  for (uint32_t i = 0; i < list.count; i++) sum = plus(ctx, sum, list.at[i]);
  return sum;
}

const char *uk_list_text(uk_context *ctx, uk_int_list list) {
  enum { SHOWN = 16 };
  uk_text text = {.arena = ctx->scratch};
  uk_put(&text, "[");
  for (uint32_t i = 0; i < list.count && i < SHOWN; i++)
    uk_print(&text, "%s%s", i > 0 ? "," : "", uk_size_text(ctx, list.at[i]));
  uk_put(&text, list.count > SHOWN ? ",...]" : "]");
  return uk_text_string(&text);
}

void uk_need_count(uk_context *ctx, uk_int_list list, uint32_t count, const char *reason) {
  if (list.has_count && list.count != count)
    CONSTANT_FAULT(ctx, "has %s in %s, and needs %u: %s", uk_counted(ctx->scratch, list.count, "value"), list.name,
                   count, reason);
}

void uk_need_items_at_least(uk_context *ctx, uk_int_list list, int64_t least) {
  for (uint32_t i = 0; i < list.count; i++)
    if (is_below(list.at[i], least))
      CONSTANT_FAULT(ctx, "has %s %s, where each value must be at least %s", list.name, uk_list_text(ctx, list),
                     uk_size_text(ctx, least));
}

void uk_need_split(uk_context *ctx, uk_int_list sizes, uk_size total) {
  uk_need_items_at_least(ctx, sizes, 0);
  uk_size sum = uk_list_sum(ctx, sizes);
  if (!has_failed(ctx) && !uk_expect_equal(ctx, sum, total))
    SHAPE_FAULT(ctx, "cannot split an axis of size %s into %s, which add up to %s", uk_size_text(ctx, total),
                uk_list_text(ctx, sizes), uk_size_text(ctx, sum));
}

uint32_t uk_axis(uk_context *ctx, uk_type shape, uk_size axis, uint32_t added) {
  int64_t rank = (int64_t)shape.rank + added;
  if (!shape.has_rank || !uk_size_is_number(axis) || rank > UK_MAX_RANK) return UK_NONE;
  if (axis >= -rank && axis < rank) return (uint32_t)(axis < 0 ? axis + rank : axis);
  const char *range = rank == 0 ? "a scalar has no axis"
                                : uk_format(ctx->scratch, "it must be from %d to %d", (int)-rank, (int)rank - 1);
  uk_fault_help(ctx,
                CONSTANT_FAULT(ctx, "has axis %s, which is out of range for %s: %s", uk_size_text(ctx, axis),
                               uk_shape_text(ctx, shape), range),
                "Correct the axis or, if it is right, find where the input lost a dimension.");
  return UK_NONE;
}

uk_axes uk_axes_of(uk_context *ctx, uk_type shape, uk_int_list list, uint32_t added) {
  for (uint32_t i = 0; i < list.count; i++) ctx->is_beyond_plain |= !uk_size_is_known(list.at[i]);
  if (!shape.has_rank || (list.is_given && !list.has_count)) return (uk_axes){0};
  uk_axes axes = {.is_known = true, .count = list.is_given ? list.count : shape.rank};
  uint32_t *at = UK_NEW(ctx->scratch, uint32_t, axes.count);
  for (uint32_t i = 0; i < axes.count; i++) {
    at[i] = uk_axis(ctx, shape, item(list, i, i), added);
    if (at[i] == UK_NONE) return (uk_axes){0};
    axes.has_repeat |= has_axis(axes, at[i]);
    axes.set |= (uint64_t)1 << at[i];
  }
  axes.at = at;
  return axes;
}

uk_axes uk_distinct_axes(uk_context *ctx, uk_type shape, uk_int_list list, uint32_t added) {
  uk_axes axes = uk_axes_of(ctx, shape, list, added);
  if (!axes.has_repeat) return axes;
  CONSTANT_FAULT(ctx, "has %s %s, which names one axis twice", list.name, uk_list_text(ctx, list));
  return (uk_axes){0};
}
