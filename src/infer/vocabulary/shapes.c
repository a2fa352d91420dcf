#include "infer/vocabulary/shapes.h"

#include "infer/inference.h"

void uk_tolerate(uk_context *ctx, const char *words, const char *outcome) {
  enum { SHOWN_INPUTS = 9 };
  if (has_failed(ctx)) return;
  uk_finding *finding = uk_fault(ctx, UK_CODE_SHAPE_MISMATCH, UK_BY_NOBODY | UK_HARMLESS, "%s", words);
  for (uint32_t i = 0; i < ctx->input_count && i < SHOWN_INPUTS; i++) uk_fault_input(ctx, finding, i);
  uk_fault_note(ctx, finding, "%s may not check this, and then %s.", uk_runtime_title(ctx->inference), outcome);
  uk_fault_help(ctx, finding, "Correct it, since another runtime or version may refuse it.");
}

uk_size uk_need_at_least(uk_context *ctx, const char *name, uk_size size, int64_t least) {
  if (!is_below(size, least)) return size;
  CONSTANT_FAULT(ctx, "has %s %s, which must be at least %s", name, uk_size_text(ctx, size), uk_size_text(ctx, least));
  return ANY;
}

uk_size uk_positive_attribute(uk_context *ctx, const char *name, uk_size fallback) {
  return uk_need_at_least(ctx, name, size_attribute(ctx, name, fallback), 1);
}

uk_size uk_divide_evenly(uk_context *ctx, uk_size size, const char *units, uk_size parts, const char *part_units) {
  if (has_failed(ctx) || is_below(parts, 1)) return ANY;
  if (!uk_expect_multiple(ctx, size, parts))
    SHAPE_FAULT(ctx, "cannot divide %s %s evenly into %s %s", uk_size_text(ctx, size), units, uk_size_text(ctx, parts),
                part_units);
  return quotient(ctx, size, parts);
}

/* ---- Building ---- */

uk_type uk_dims_before(uk_type shape, int64_t axis) {
  if (axis < 0) axis += shape.rank;
  return shape.has_rank && axis >= 0 && axis <= shape.rank ? shape_from(shape.dims, (uint32_t)axis) : UNRANKED;
}

uk_type uk_dims_from(uk_type shape, int64_t axis) {
  uk_type head = uk_dims_before(shape, axis);
  if (!head.has_rank) return UNRANKED;
  return head.rank == shape.rank ? SCALAR : shape_from(shape.dims + head.rank, shape.rank - head.rank);
}

uk_type uk_concat_dims(uk_context *ctx, uk_type a, uk_type b) {
  if (!a.has_rank || !b.has_rank) return UNRANKED;
  uk_size *dims = UK_NEW(ctx->scratch, uk_size, a.rank + b.rank);
  for (uint32_t i = 0; i < a.rank; i++) dims[i] = a.dims[i];
  for (uint32_t i = 0; i < b.rank; i++) dims[a.rank + i] = b.dims[i];
  return shape_from(dims, a.rank + b.rank);
}

uk_type uk_splice_dims(uk_context *ctx, uk_type shape, int64_t axis, uint32_t count, uk_type middle) {
  return uk_concat_dims(ctx, uk_concat_dims(ctx, uk_dims_before(shape, axis), middle),
                        uk_dims_from(uk_dims_from(shape, axis), count));
}

uk_type uk_with_dim(uk_context *ctx, uk_type shape, int64_t axis, uk_size size) {
  if (axis < 0) axis += shape.rank;
  if (!shape.has_rank || axis < 0 || axis >= shape.rank) return uk_rank_only(ctx, shape);
  uk_size *dims = uk_copy_dims(ctx, shape);
  dims[axis] = size;
  return shape_from(dims, shape.rank);
}

uk_type uk_shape_of_rank(uk_context *ctx, uk_size rank) {
  if (rank < 0 || rank > UK_MAX_RANK) return UNRANKED;
  uk_size *dims = UK_NEW(ctx->scratch, uk_size, (size_t)rank);
  for (uk_size i = 0; i < rank; i++) dims[i] = ANY;
  return shape_from(dims, (uint32_t)rank);
}

uk_type uk_rank_only(uk_context *ctx, uk_type shape) {
  return shape.has_rank ? uk_shape_of_rank(ctx, shape.rank) : UNRANKED;
}

uk_size *uk_copy_dims(uk_context *ctx, uk_type shape) {
  uk_size *dims = UK_NEW(ctx->scratch, uk_size, shape.rank);
  for (uint32_t i = 0; i < shape.rank; i++) dims[i] = shape.dims[i];
  return dims;
}

/* ---- Checks ---- */

uk_type uk_need_rank(uk_context *ctx, uint32_t input, const char *role, uint32_t least, uint32_t most) {
  uk_type shape = input_shape(ctx, input);
  if (!shape.has_rank || (shape.rank >= least && shape.rank <= most)) return shape;
  const char *ranks = least == most || most == UK_MAX_RANK
                          ? uk_format(ctx->scratch, "%u%s", least, least == most ? "" : " or more")
                          : uk_format(ctx->scratch, "%u %s %u", least, most == least + 1 ? "or" : "to", most);
  uk_fault_help(ctx, SHAPE_FAULT(ctx, "needs %s of rank %s, and gets %s", role, ranks, uk_shape_text(ctx, shape)),
                "Check that %s is the right value here. If it is, %s axes with %s or Reshape.",
                uk_show_input(ctx, input), shape.rank < least ? "add the missing" : "remove the extra",
                shape.rank < least ? ctx->inference->ops->unsqueeze : "Squeeze");
  return UNRANKED;
}

uk_type uk_need_shape(uk_context *ctx, uint32_t input, const char *role, uk_type wanted) {
  if (!wanted.has_rank) return input_shape(ctx, input);
  uk_type shape = uk_need_rank(ctx, input, role, wanted.rank, wanted.rank);
  uk_size *dims = uk_copy_dims(ctx, wanted);
  for (uint32_t i = 0; i < shape.rank && !has_failed(ctx); i++)
    if (!uk_expect_same(ctx, &dims[i], shape.dims[i]))
      SHAPE_FAULT(ctx, "needs %s of shape %s, and gets %s", role, uk_shape_text(ctx, wanted),
                  uk_shape_text(ctx, shape));
  return shape_from(dims, wanted.rank);
}

void uk_prefer_shape(uk_context *ctx, uint32_t input, const char *role, uk_type wanted) {
  uk_type shape = input_shape(ctx, input);
  if (!shape.has_rank || !wanted.has_rank) return;
  bool fits = shape.rank == wanted.rank;
  for (uint32_t i = 0; fits && i < shape.rank; i++)
    fits = uk_size_equal(ctx->sizes, shape.dims[i], wanted.dims[i]) != UK_NO;
  if (!fits)
    uk_tolerate(ctx,
                uk_format(ctx->scratch, "needs %s of shape %s, and gets %s", role, uk_shape_text(ctx, wanted),
                          uk_shape_text(ctx, shape)),
                "computes with the wrong elements");
}

void uk_need_volume(uk_context *ctx, uint32_t input, const char *role, uk_size count) {
  uk_type shape = input_shape(ctx, input);
  if (shape.has_rank && !has_failed(ctx) && !uk_expect_equal(ctx, volume(ctx, shape), count))
    SHAPE_FAULT(ctx, "needs %s with %s element%s, and gets %s", role, uk_size_text(ctx, count), count == 1 ? "" : "s",
                uk_shape_text(ctx, shape));
}

uk_type uk_broadcast(uk_context *ctx, uk_type a, uk_type b) {
  if (!a.has_rank || !b.has_rank) return UNRANKED;
  if (b.rank == 0 || (a.rank == b.rank && a.dims == b.dims)) return a;
  uk_type longer = a.rank < b.rank ? b : a;
  uk_size *dims = uk_copy_dims(ctx, longer);
  for (int64_t axis = -1; axis >= -(int64_t)UK_MIN(a.rank, b.rank) && !has_failed(ctx); axis--) {
    uk_size *size = &dims[longer.rank + axis];
    *size = dim(a, axis);
    if (!uk_expect_broadcast(ctx, size, dim(b, axis)))
      uk_fault_help(ctx,
                    SHAPE_FAULT(ctx, "cannot broadcast %s with %s: %s is not %s, and neither is 1",
                                uk_shape_text(ctx, a), uk_shape_text(ctx, b), uk_size_text(ctx, dim(a, axis)),
                                uk_size_text(ctx, dim(b, axis))),
                    "Shapes are lined up from their last axis. Correct the value whose size is wrong, or line up the "
                    "axes with %s or Transpose.",
                    ctx->inference->ops->unsqueeze);
  }
  return shape_from(dims, longer.rank);
}

void uk_broadcast_to(uk_context *ctx, uint32_t input, const char *role, uk_type target) {
  uk_type shape = input_shape(ctx, input);
  if (!shape.has_rank || !target.has_rank || has_failed(ctx)) return;
  bool fits = shape.rank <= target.rank;
  for (int64_t axis = -1; fits && axis >= -(int64_t)shape.rank; axis--)
    fits = uk_expect_broadcast_to(ctx, dim(shape, axis), dim(target, axis));
  if (!fits)
    SHAPE_FAULT(ctx, "needs %s that broadcasts to %s, and gets %s", role, uk_shape_text(ctx, target),
                uk_shape_text(ctx, shape));
}

/* ---- Outputs ---- */

void uk_set_shape(uk_context *ctx, uint32_t output, uk_type shape) {
  uk_type *type = &uk_output_fact(ctx, output)->type;
  *type = (uk_type){.kind = UK_TENSOR, .element = uk_type_is_tensor(*type) ? type->element : UK_NO_ELEMENT};
  if (!shape.has_rank) return;
  uk_size *dims = UK_NEW(ctx->scratch, uk_size, shape.rank);
  for (uint32_t i = 0; i < shape.rank; i++) dims[i] = is_below(shape.dims[i], 0) ? ANY : shape.dims[i];
  *type = uk_tensor_type(type->element, dims, shape.rank);
}

void uk_set_element(uk_context *ctx, uint32_t output, uk_element element) {
  uk_type *type = &uk_output_fact(ctx, output)->type;
  if (!uk_type_is_tensor(*type)) *type = UNRANKED;
  if (element != UK_NO_ELEMENT) type->element = (uint8_t)element;
}

void uk_same_shape(uk_context *ctx) { uk_set_shape(ctx, 0, input_shape(ctx, 0)); }
