/* Arithmetic, comparisons and constants, most of them for types that an older version does not take. */
#include "formats/onnx/opsets/recipes.h"
#include "values/elements.h"

#include <float.h>

static bool is_narrow_integer(uk_element element) {
  return uk_element_is_integer(element) && uk_element_bits(element) >= 8 && uk_element_bits(element) <= 16;
}

static uk_term widened(uk_recipe *r, uk_term x) {
  uk_element element = uk_term_element(r, x);
  return is_narrow_integer(element) || element == UK_BOOL ? uk_new_cast(r, x, UK_INT32) : x;
}

/* The same node in int32 or float32. Casting back wraps around, as the narrow type's arithmetic does. */
bool uk_write_widened(uk_recipe *r) {
  uint32_t first = uk_is_op(r, "Where");
  uk_element narrow = uk_term_element(r, uk_given(r, first));
  bool is_float = narrow == UK_FLOAT16 && uk_is_op(r, "IsInf");
  if (!is_float && !is_narrow_integer(narrow) && narrow != UK_BOOL) return false;
  uk_element wide = is_float || uk_is_op(r, "Pad") ? UK_FLOAT32 : UK_INT32;
  uk_onnx_draft *node = uk_again(r);
  for (uint32_t i = first; i < node->inputs.count; i++)
    if (uk_term_element(r, uk_given(r, i)) == narrow) node->inputs.at[i] = uk_new_cast(r, uk_given(r, i), wide);
  *r->outputs = uk_output_of(node, 0);
  if (!uk_is_op(r, "Add Div Mul Pad Sub Where")) return true;
  node->outputs->type.element = (uint8_t)wide;
  *r->outputs = uk_new_cast(r, *r->outputs, narrow);
  return true;
}

/* A NaN is neither less than, equal to nor greater than anything. */
bool uk_write_comparison(uk_recipe *r) {
  uk_term a = uk_given(r, 0), b = uk_given(r, 1);
  uk_element element = uk_term_element(r, a);
  if (uk_is_op(r, "Equal")) {
    uk_term is_apart = OP("Or", OP("Less", a, b), OP("Greater", a, b));
    if (uk_element_is_float(element)) is_apart = OP("Or", is_apart, OP("Or", OP("IsNaN", a), OP("IsNaN", b)));
    *r->outputs = OP("Not", is_apart);
    return uk_element_is_float(element) || uk_element_is_integer(element);
  }
  bool is_greater = uk_is_op(r, "GreaterOrEqual");
  *r->outputs = uk_element_is_integer(element) ? OP("Not", OP(is_greater ? "Less" : "Greater", a, b))
                                               : OP("Or", OP(is_greater ? "Greater" : "Less", a, b), OP("Equal", a, b));
  return true;
}

/* `x`, unless the bound lies beyond it in this direction. A NaN in `x` stays. */
static uk_term bounded(uk_recipe *r, uk_term x, const char *direction, uk_term bound) {
  bound = widened(r, bound);
  return OP("Where", OP(direction, bound, x), bound, x);
}

/* A bound that is left out is the largest finite number. */
static uk_term clip_bound(uk_recipe *r, uint32_t input, uk_term x) {
  uk_element element = uk_term_element(r, x);
  double largest = element == UK_FLOAT64 ? DBL_MAX : element == UK_FLOAT32 ? FLT_MAX : UK_FLOAT16_LARGEST;
  bool has_default = element == UK_FLOAT64 || element == UK_FLOAT32 || (element == UK_FLOAT16 && r->from >= 12);
  return uk_has_given(r, input) || !has_default ? uk_given(r, input) : uk_like(r, input == 1 ? -largest : largest, x);
}

bool uk_write_extremes(uk_recipe *r) {
  uk_term given = uk_given(r, 0), x = widened(r, given);
  uk_element element = uk_term_element(r, x);
  if (!element || (uk_is_op(r, "Clip") ? r->from < 11 : !uk_element_is_integer(element))) return false;
  if (uk_is_op(r, "Relu")) x = bounded(r, x, "Greater", uk_like(r, 0, x));
  for (uint32_t i = 1; uk_is_op(r, "Max Min") && i < r->draft->inputs.count; i++)
    x = bounded(r, x, uk_is_op(r, "Max") ? "Greater" : "Less", uk_given(r, i));
  for (uint32_t i = 1; uk_is_op(r, "Clip") && i <= 2; i++) {
    uk_term bound = clip_bound(r, i, x);
    if (!uk_onnx_is_given(bound)) continue;
    uk_type type = uk_term_type(r, bound);
    if (!type.has_rank || type.rank > 0) bound = OP("Reshape", bound, uk_run_of(r, 0, 0));
    x = bounded(r, x, i == 1 ? "Greater" : "Less", bound);
  }
  *r->outputs = uk_new_cast_like(r, x, given);
  return true;
}

/* Before opset 12, the base and the exponent are floats of one type. */
bool uk_write_pow(uk_recipe *r) {
  uk_term base = uk_given(r, 0), exponent = uk_given(r, 1);
  uk_element element = uk_term_element(r, base);
  if (!element || (uk_element_is_float(element) && uk_term_element(r, exponent) == element)) return false;
  uk_onnx_literal given;
  r->rounds = true;
  if (uk_draft_literal(r->draft, 1, &given) && given.content.count == 1 && given.type.rank == 0) {
    double power = given.content.floats ? given.content.floats[0] : (double)given.content.integers[0];
    if (uk_element_is_float(element) && uk_onnx_round(element, power) == power) {
      *r->outputs = OP("Pow", base, uk_like(r, power, base));
      return true;
    }
    if (power == 2 || power == 3) {
      *r->outputs = OP("Mul", base, power == 2 ? base : OP("Mul", base, base));
      return true;
    }
  }
  *r->outputs =
      uk_new_cast(r, OP("Pow", uk_new_cast(r, base, UK_FLOAT64), uk_new_cast(r, exponent, UK_FLOAT64)), element);
  return true;
}

/* A half goes to the even neighbour. */
bool uk_write_round(uk_recipe *r) {
  uk_term x = uk_in_full_precision(r, uk_given(r, 0)), half = uk_like(r, 0.5, x);
  uk_term below = OP("Floor", x), rest = OP("Sub", x, below), halved = OP("Mul", below, half);
  uk_term is_odd = OP("Less", OP("Floor", halved), halved);
  uk_term goes_up = OP("Or", OP("Greater", rest, half), OP("And", is_odd, OP("Not", OP("Less", rest, half))));
  *r->outputs = uk_new_cast_like(r, OP("Add", below, uk_new_cast_like(r, goes_up, x)), uk_given(r, 0));
  return true;
}

bool uk_write_is_inf(uk_recipe *r) {
  uk_term x = uk_given(r, 0);
  uk_element element = uk_term_element(r, x);
  if (element != UK_FLOAT32 && element != UK_FLOAT64) return false;
  double largest = element == UK_FLOAT64 ? DBL_MAX : FLT_MAX;
  uk_term is_positive = OP("Greater", x, uk_like(r, largest, x)), is_negative = OP("Less", x, uk_like(r, -largest, x));
  bool wants_positive = uk_int_setting(r, "detect_positive", 1),
       wants_negative = uk_int_setting(r, "detect_negative", 1);
  *r->outputs = wants_positive == wants_negative ? OP(wants_positive ? "Or" : "And", is_positive, is_negative)
                : wants_positive                 ? is_positive
                                                 : is_negative;
  return true;
}

/* Div rounds towards 0. Without fmod, the remainder has the sign of the divisor. */
bool uk_write_mod(uk_recipe *r) {
  uk_term a = widened(r, uk_given(r, 0)), b = widened(r, uk_given(r, 1));
  if (!uk_element_is_integer(uk_term_element(r, a))) return false;
  uk_term rest = OP("Sub", a, OP("Mul", OP("Div", a, b), b));
  if (!uk_int_setting(r, "fmod", 0))
    rest =
        OP("Where", OP("Less", OP("Mul", OP("Sign", rest), OP("Sign", b)), uk_like(r, 0, a)), OP("Add", rest, b), rest);
  *r->outputs = uk_new_cast_like(r, rest, uk_given(r, 0));
  return true;
}

bool uk_write_cast_like(uk_recipe *r) {
  uk_element element = uk_term_element(r, uk_given(r, 1));
  if (!element) return uk_give_up(r, "casts to a type that is not known to be always the same");
  uk_onnx_draft *node = uk_again(r);
  node->op = uk_intern(&r->draft->survey->model->names, uk_bytes_of("Cast"));
  uk_draft_set_input(node, 1, UK_ONNX_OMITTED);
  *r->outputs = uk_with_int(r, uk_output_of(node, 0), "to", element);
  return true;
}

/* Before opset 12, a Constant holds a tensor. */
bool uk_write_constant(uk_recipe *r) {
  if (r->draft->attributes.count != 1) return false;
  const uk_attribute *value = &r->draft->attributes.at->value;
  bool is_float = value->kind == UK_ATTRIBUTE_FLOAT;
  if ((!is_float && value->kind != UK_ATTRIBUTE_INT) || value->reference || (!value->integers && value->count > 0))
    return false;
  uk_content content = {value->count, is_float ? NULL : value->integers, is_float ? value->floats : NULL};
  uk_onnx_literal *literal = UK_NEW(r->arena, uk_onnx_literal, 1);
  *literal = *uk_onnx_vector(r->arena, is_float ? UK_FLOAT32 : UK_INT64, content);
  literal->type.rank = value->is_list;
  *r->outputs = uk_literal_term(literal);
  return true;
}

/* A reduction over no axis, or the extreme of bools. That of none at all is the lowest or highest int32. */
bool uk_write_reduction(uk_recipe *r) {
  uk_term x = uk_given(r, 0);
  bool has_no_axes = !uk_has_given(r, 1) || uk_known_size(r, uk_given(r, 1), 0) == 0;
  if (has_no_axes && uk_int_setting(r, "noop_with_empty_axes", 0)) {
    *r->outputs = x;
    return true;
  }
  if (uk_term_element(r, x) != UK_BOOL) return false;
  uk_onnx_draft *node = uk_again(r);
  uk_draft_set_input(node, 0, widened(r, x));
  node->outputs->type.element = UK_INT32;
  *r->outputs = OP("Greater", uk_output_of(node, 0), uk_like(r, 0, uk_output_of(node, 0)));
  return true;
}
