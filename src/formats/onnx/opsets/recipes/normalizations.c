/* Normalizations. As the operators do, they take their statistics in at least float32. */
#include "formats/onnx/opsets/recipes.h"

typedef struct statistics {
  uk_term normalized, mean, deviation;
} statistics;

static uk_term in_stash_type(uk_recipe *r, uk_term x) {
  bool is_double = uk_term_element(r, x) == UK_FLOAT64 || uk_int_setting(r, "stash_type", UK_FLOAT32) == UK_FLOAT64;
  return uk_new_cast(r, x, is_double ? UK_FLOAT64 : UK_FLOAT32);
}

/* In the order that runtimes recognize, and fuse again. */
static statistics normalize(uk_recipe *r, uk_term x, uk_term axes, bool centres) {
  x = in_stash_type(r, x);
  uk_term mean = uk_new_reduce(r, "ReduceMean", x, axes, true), centred = centres ? OP("Sub", x, mean) : x;
  uk_term variance = uk_new_reduce(r, "ReduceMean", OP("Pow", centred, uk_like(r, 2, x)), axes, true);
  uk_term deviation = OP("Sqrt", OP("Add", variance, uk_like(r, uk_float_setting(r, "epsilon", 1e-5), x)));
  r->rounds = true;
  return (statistics){OP("Div", centred, deviation), mean, deviation};
}

/* On a CPU, ONNX Runtime computes a run of float16 nodes in float32, and does not round between them. A normalization
 * whose result is cast, as at the end of a model, stays in float16 there, so its input and its result are rounded. A
 * Reshape that changes nothing stays in float16 too, and keeps those two roundings. */
static uk_term keep_rounding(uk_recipe *r, uk_term x) {
  uk_type given = uk_term_type(r, uk_given(r, 0));
  if (!r->is_cast || given.element != UK_FLOAT16 || !given.has_rank) return x;
  return OP("Reshape", x, uk_integers(r, UK_NEW(r->arena, int64_t, given.rank), given.rank));
}

bool uk_write_layer_normalization(uk_recipe *r) {
  uk_term x = uk_given(r, 0), scale = uk_given(r, 1);
  int64_t axis = uk_int_setting(r, "axis", -1);
  uint32_t count = axis == -1 ? 1 : uk_needed_rank(r, x) - uk_needed_axis(r, x, axis);
  /* ONNX Runtime does not reduce an empty tensor along a negative axis, which shows in the shape of the statistics. */
  bool shows_statistics = r->draft->output_count > 1 && uk_term_type(r, x).has_rank;
  int64_t first = shows_statistics ? uk_needed_axis(r, x, axis) : -(int64_t)count;
  statistics found = normalize(r, keep_rounding(r, x), uk_run_of(r, first, count), uk_is_op(r, "LayerNormalization"));
  uk_term y = OP("Mul", uk_new_cast_like(r, found.normalized, scale), scale);
  r->outputs[0] = keep_rounding(r, uk_has_given(r, 2) ? OP("Add", y, uk_given(r, 2)) : y);
  uk_element stash = uk_onnx_element(uk_int_setting(r, "stash_type", UK_FLOAT32));
  if (uk_wants_output(r, 1)) r->outputs[1] = uk_new_cast(r, found.mean, stash);
  if (uk_wants_output(r, 2)) r->outputs[2] = uk_new_cast(r, OP("Reciprocal", found.deviation), stash);
  return true;
}

/* Its scale and bias are by group before opset 21, and by channel from it. */
bool uk_write_group_normalization(uk_recipe *r) {
  uk_term x = uk_given(r, 0), scale = uk_given(r, 1), bias = uk_given(r, 2);
  uk_term groups = OP("Reshape", x, INTS(0, uk_int_setting(r, "num_groups", 1), -1));
  uk_term y = uk_new_cast_like(r, normalize(r, groups, INTS(2), true).normalized, x);
  if (r->from >= 21) y = OP("Reshape", y, JOIN(INTS(0), uk_size_of(r, scale, 0), INTS(-1)));
  y = OP("Add", OP("Mul", y, uk_new_unsqueeze(r, scale, INTS(1))), uk_new_unsqueeze(r, bias, INTS(1)));
  /* Only the batch can be empty, and there a 0 copies a 0. */
  *r->outputs = OP("Reshape", y, uk_shape_of(r, x));
  return true;
}
