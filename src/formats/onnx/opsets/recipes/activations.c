/* Activations, Softmax and Dropout. */
#include "formats/onnx/opsets/recipes.h"

bool uk_write_activation(uk_recipe *r) {
  uk_term x = uk_given(r, 0);
  double alpha = uk_float_setting(r, "alpha", 1);
  r->rounds = !uk_is_op(r, "ThresholdedRelu");
  if (uk_is_op(r, "HardSwish")) {
    *r->outputs = OP("Mul", x, uk_with_float(r, OP("HardSigmoid", x), "alpha", 1.0 / 6));
  } else if (uk_is_op(r, "Mish")) {
    *r->outputs = OP("Mul", x, OP("Tanh", OP("Softplus", x)));
  } else if (uk_is_op(r, "Swish")) {
    *r->outputs = OP("Mul", x, OP("Sigmoid", alpha == 1 ? x : OP("Mul", x, uk_like(r, alpha, x))));
  } else if (uk_is_op(r, "Celu")) {
    *r->outputs = OP("Mul", OP("Elu", OP("Div", x, uk_like(r, alpha, x))), uk_like(r, alpha, x));
    return alpha > 0;
  } else {
    uk_term full = uk_in_full_precision(r, x); /* or the threshold would be rounded */
    *r->outputs = OP("Where", OP("Greater", full, uk_like(r, alpha, full)), x, uk_like(r, 0, x));
  }
  return true;
}

/* In the order that runtimes recognize, and fuse again. */
bool uk_write_gelu(uk_recipe *r) {
  const double root_of_2 = 1.4142135623730951, root_of_2_over_pi = 0.7978845608028654, cubic = 0.044715;
  uk_term x = uk_in_full_precision(r, uk_given(r, 0)), gate;
  if (uk_bytes_are(uk_text_setting(r, "approximate", "none"), "tanh")) {
    uk_term cube = OP("Mul", OP("Pow", x, uk_like(r, 3, x)), uk_like(r, cubic, x));
    gate = OP("Tanh", OP("Mul", OP("Add", x, cube), uk_like(r, root_of_2_over_pi, x)));
  } else {
    gate = OP("Erf", OP("Div", x, uk_like(r, root_of_2, x)));
  }
  uk_term y = OP("Mul", OP("Mul", x, uk_like(r, 0.5, x)), OP("Add", gate, uk_like(r, 1, x)));
  *r->outputs = uk_in_precision_of(r, y, uk_given(r, 0));
  return r->rounds = true;
}

static uk_term along_last_axis(uk_recipe *r, uk_term x, uint32_t rank) {
  uk_onnx_draft *node = uk_again(r);
  uk_draft_set_input(node, 0, x);
  return uk_with_rank(r, uk_with_int(r, uk_output_of(node, 0), "axis", (int64_t)rank - 1), rank);
}

/* For an input of any rank. */
static bool write_softmax_by_sums(uk_recipe *r, int64_t axis) {
  uk_term x = uk_in_full_precision(r, uk_given(r, 0));
  uk_term shifted = OP("Sub", x, uk_new_reduce(r, "ReduceMax", x, INTS(axis), true)), power = OP("Exp", shifted);
  uk_term sum = uk_new_reduce(r, "ReduceSum", power, INTS(axis), true);
  uk_term y = uk_is_op(r, "Softmax") ? OP("Div", power, sum) : OP("Sub", shifted, OP("Log", sum));
  *r->outputs = uk_in_precision_of(r, y, uk_given(r, 0));
  return r->rounds = true;
}

/* Before opset 13 these work on all dimensions from their axis on, and from 13 on the axis alone. */
bool uk_write_softmax(uk_recipe *r) {
  uk_term x = uk_given(r, 0);
  uk_type type = uk_term_type(r, x);
  int64_t axis = uk_int_setting(r, "axis", r->from < 13 ? 1 : -1);
  bool is_last = axis == -1 || (type.has_rank && axis == (int64_t)type.rank - 1);
  if (is_last || (r->from < 13) == (r->to < 13)) return false;
  if (r->from < 13) {
    uk_term rows = along_last_axis(r, uk_with_int(r, OP("Flatten", x), "axis", axis), 2);
    *r->outputs = uk_new_exact_reshape(r, rows, uk_shape_of(r, x));
    return true;
  }
  if (!type.has_rank && !uk_is_op(r, "Hardmax")) return write_softmax_by_sums(r, axis);
  uint32_t rank = uk_needed_rank(r, x), inner = uk_needed_axis(r, x, axis);
  if (r->reason) return false;
  uk_term swap = JOIN(uk_run_of(r, 0, inner), INTS(rank - 1), uk_run_of(r, inner + 1, rank - inner - 2), INTS(inner));
  *r->outputs = uk_new_transpose(r, along_last_axis(r, uk_new_transpose(r, x, swap), rank), swap);
  return true;
}

/* Outside training it hands its input on. Its mask has had other types and values, so nothing may read that. */
bool uk_write_dropout(uk_recipe *r) {
  uk_onnx_survey *survey = r->draft->survey;
  uk_onnx_literal mode;
  bool is_inference = !uk_has_given(r, 2) || (uk_draft_literal(r->draft, 2, &mode) && mode.content.integers &&
                                              mode.content.count == 1 && mode.content.integers[0] == 0);
  bool is_mask_read =
      uk_wants_output(r, 1) && uk_onnx_is_read(survey->state, survey->model->nodes.at[r->draft->node].first_output + 1);
  *r->outputs = uk_given(r, 0);
  return is_inference && !is_mask_read && r->from >= 7;
}
