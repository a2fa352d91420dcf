/* Gathering, scattering, counting and choosing. */
#include "formats/onnx/opsets/recipes.h"

static uk_term from_the_front(uk_recipe *r, uk_term indices, uk_term size) {
  indices = uk_new_cast(r, indices, UK_INT64);
  return OP("Where", OP("Less", indices, uk_like(r, 0, indices)), OP("Add", indices, size), indices);
}

/* The positions along one axis of `x`, in a tensor that has `rank` axes. */
static uk_term positions(uk_recipe *r, uk_term x, uint32_t axis, uint32_t rank) {
  return uk_new_unsqueeze(r, uk_count_to(r, uk_size_of(r, x, axis)), uk_run_of(r, 1, rank - axis - 1));
}

/* An index into flattened axes, with one more axis behind them. */
static uk_term with_axis(uk_recipe *r, uk_term flat, uk_term size, uk_term index) {
  return uk_onnx_is_given(flat) ? OP("Add", OP("Mul", flat, size), index) : index;
}

bool uk_write_gather_elements(uk_recipe *r) {
  uk_term x = uk_given(r, 0), indices = uk_given(r, 1), flat = UK_ONNX_OMITTED;
  uint32_t rank = uk_needed_rank(r, x), axis = uk_needed_axis(r, x, uk_int_setting(r, "axis", 0));
  for (uint32_t i = 0; i < rank; i++) {
    uk_term size = uk_size_of(r, x, i);
    flat = with_axis(r, flat, size, i == axis ? from_the_front(r, indices, size) : positions(r, indices, i, rank));
  }
  *r->outputs = uk_new_gather(r, OP("Reshape", x, INTS(-1)), flat, 0);
  return r->to < 11;
}

bool uk_write_gather_nd(uk_recipe *r) {
  uk_term x = uk_given(r, 0), indices = uk_given(r, 1), flat = UK_ONNX_OMITTED;
  int64_t rank = uk_needed_rank(r, indices), batch = uk_int_setting(r, "batch_dims", 0),
          depth = uk_known_size(r, indices, -1);
  if (depth < 1 || batch < 0 || batch >= rank || depth > uk_needed_rank(r, x) - batch)
    return uk_give_up(r, "can be written for it only where the length of an index is known");
  for (uint32_t i = 0; i < batch + depth; i++) {
    uk_term size = uk_size_of(r, x, i);
    uk_term index = i < batch ? positions(r, indices, i, (uint32_t)rank)
                              : from_the_front(r, uk_new_gather(r, indices, INTS(i - batch), rank - 1), size);
    flat = with_axis(r, flat, size, index);
  }
  uk_term rows = uk_new_gather(r, uk_with_int(r, OP("Flatten", x), "axis", batch + depth), flat, 0);
  uk_term shape = JOIN(uk_new_slice(r, OP("Shape", indices), 0, INTS(0), INTS(-1)),
                       uk_new_slice(r, OP("Shape", x), 0, INTS(batch + depth), INTS(INT64_MAX)));
  *r->outputs = uk_new_exact_reshape(r, rows, shape);
  return r->to < 12;
}

/* Scatter became ScatterElements in opset 11, which brought negative axes and indices. */
bool uk_write_scatter(uk_recipe *r) {
  bool is_old = uk_is_op(r, "Scatter");
  if (is_old == (r->to < 11) || !uk_bytes_are(uk_text_setting(r, "reduction", "none"), "none")) return false;
  uk_term x = uk_given(r, 0), indices = uk_given(r, 1);
  int64_t axis = uk_int_setting(r, "axis", 0);
  if (!is_old) {
    axis = axis < 0 ? uk_needed_axis(r, x, axis) : axis;
    indices = from_the_front(r, indices, uk_size_of(r, x, axis));
  }
  *r->outputs = uk_with_int(r, OP(is_old ? "ScatterElements" : "Scatter", x, indices, uk_given(r, 2)), "axis", axis);
  if (!is_old) r->outputs->result->maker->opset = 9;
  return true;
}

bool uk_write_trilu(uk_recipe *r) {
  uk_term x = uk_given(r, 0), columns = uk_count_to(r, uk_size_of(r, x, -1));
  uk_term diagonal = OP("Sub", columns, uk_new_unsqueeze(r, uk_count_to(r, uk_size_of(r, x, -2)), INTS(1)));
  uk_term k = uk_has_given(r, 1) ? uk_given(r, 1) : uk_like(r, 0, columns);
  uk_term is_cleared = OP(uk_int_setting(r, "upper", 1) ? "Less" : "Greater", diagonal, k);
  *r->outputs = uk_term_element(r, x) == UK_BOOL ? OP("And", OP("Not", is_cleared), x)
                                                 : OP("Where", is_cleared, uk_like(r, 0, x), x);
  return true;
}

static uk_term range_length(uk_recipe *r, uk_term span, uk_term delta) {
  if (uk_element_is_float(uk_term_element(r, span)))
    return uk_new_cast(r, OP("Ceil", OP("Div", uk_new_cast(r, span, UK_FLOAT64), uk_new_cast(r, delta, UK_FLOAT64))),
                       UK_INT64);
  return OP("Div", OP("Add", span, OP("Sub", delta, OP("Sign", delta))), delta);
}

/* The places of as many ones count from 0. */
bool uk_write_range(uk_recipe *r) {
  uk_element element = uk_term_element(r, uk_given(r, 0)), wide = uk_element_is_float(element) ? element : UK_INT64;
  uk_term start = uk_new_cast(r, uk_given(r, 0), wide), delta = uk_new_cast(r, uk_given(r, 2), wide);
  uk_term length = range_length(r, OP("Sub", uk_new_cast(r, uk_given(r, 1), wide), start), delta);
  uk_term ones = OP("Expand", uk_literal_term(uk_onnx_scalar(r->arena, UK_BOOL, 1)), OP("Max", length, INTS(0)));
  uk_term counts = uk_new_cast(r, OP("Reshape", OP("NonZero", ones), INTS(-1)), wide);
  *r->outputs = uk_new_cast(r, OP("Add", start, OP("Mul", counts, delta)), element);
  r->rounds = uk_element_is_float(element);
  return r->to < 11;
}

/* One of a Slice's bounds, clamped to the axis. Going backwards, the end may lie just before it. */
static uk_term slice_bound(uk_recipe *r, uint32_t input, uint32_t index, uk_term size, int64_t step) {
  uk_term bound = from_the_front(r, uk_new_gather(r, uk_given(r, input), INTS(index), 0), size);
  bound = OP("Max", bound, INTS(step < 0 && input == 2 ? -1 : 0));
  return uk_with_rank(r, OP("Squeeze", OP("Min", bound, step < 0 ? OP("Sub", size, INTS(1)) : size), INTS(0)), 0);
}

/* Before opset 10, a Slice has constant bounds and no steps. */
bool uk_write_slice(uk_recipe *r) {
  enum { STARTS = 1, ENDS, AXES, STEPS };
  uk_term x = uk_given(r, 0);
  int64_t count = uk_known_size(r, uk_given(r, STARTS), 0);
  uk_onnx_literal axes = {0}, steps = {0}, ends = {0};
  if (r->to >= 10 || count < 1 || count > uk_needed_rank(r, x)) return false;
  if (uk_has_given(r, AXES) && !(uk_draft_literal(r->draft, AXES, &axes) && axes.content.count == count)) return false;
  if (uk_has_given(r, STEPS) && !(uk_draft_literal(r->draft, STEPS, &steps) && steps.content.count == count))
    return false;
  bool has_ends = uk_draft_literal(r->draft, ENDS, &ends) && ends.content.integers && ends.content.count == count;
  *r->outputs = x;
  for (uint32_t i = 0; i < count; i++) {
    int64_t axis = uk_needed_axis(r, x, axes.content.integers ? axes.content.integers[i] : i);
    int64_t step = steps.content.integers ? steps.content.integers[i] : 1;
    /* Going backwards, ONNX Runtime takes the largest integer for the far end, unlike the specification. */
    if (step == 0 || step > INT32_MAX || step < INT32_MIN ||
        (step < 0 && (!has_ends || ends.content.integers[i] >= INT32_MAX)))
      return false;
    uk_term size = uk_size_of(r, x, axis), start = slice_bound(r, STARTS, i, size, step);
    uk_term indices = OP("Range", start, slice_bound(r, ENDS, i, size, step), uk_like(r, (double)step, start));
    *r->outputs = uk_new_gather(r, *r->outputs, indices, axis);
  }
  return true;
}

/* The smallest floats are the largest of their negatives. */
bool uk_write_smallest(uk_recipe *r) {
  uk_term x = uk_given(r, 0);
  if (uk_int_setting(r, "largest", 1) || !uk_element_is_float(uk_term_element(r, x)) || r->draft->output_count != 2)
    return false;
  uk_onnx_draft *node = uk_again(r);
  uk_draft_set_input(node, 0, OP("Neg", x));
  uk_draft_drop(node, uk_bytes_of("largest"));
  r->outputs[0] = OP("Neg", uk_output_of(node, 0));
  r->outputs[1] = uk_output_of(node, 1);
  return true;
}
