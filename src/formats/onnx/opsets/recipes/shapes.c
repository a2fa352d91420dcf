/* Shapes and layouts. */
#include "formats/onnx/opsets/recipes.h"

/* Slice clamps its bounds as Shape does. */
bool uk_write_shape(uk_recipe *r) {
  int64_t start = uk_int_setting(r, "start", 0), end = uk_int_setting(r, "end", INT64_MAX);
  uk_term whole = OP("Shape", uk_given(r, 0));
  *r->outputs = uk_new_slice(r, whole, 0, INTS(start), INTS(end));
  return r->from >= 15 && r->to < 15 && r->draft->attributes.count > 0;
}

/* Without allowzero, a 0 copies the input's size there. So the input is first given a size of 0 wherever the shape has
 * one, by broadcasting, which changes nothing unless the tensor is empty. A Cast to bool would not do: the shape
 * inference of onnx hands sizes through it as they are. */
bool uk_write_reshape(uk_recipe *r) {
  if (!uk_int_setting(r, "allowzero", 0) || r->to >= 14) return false;
  uk_term shape = uk_given(r, 1), ones_and_zeros = OP("Abs", OP("Sign", shape));
  *r->outputs = OP("Reshape", OP("Expand", OP("Reshape", uk_given(r, 0), INTS(-1)), ones_and_zeros), shape);
  return true;
}

/* Equal parts, of an axis whose size is open. */
bool uk_write_equal_split(uk_recipe *r) {
  if (uk_has_given(r, 1) || r->from >= 18 || r->to < 18) return false;
  uk_term count = INTS(r->draft->output_count), size = uk_size_of(r, uk_given(r, 0), uk_int_setting(r, "axis", 0));
  uk_onnx_draft *node = uk_again(r);
  node->opset = UK_RECIPE_OPSET;
  uk_draft_set_input(node, 1, OP("Expand", OP("Div", size, count), count));
  for (uint32_t i = 0; i < node->output_count; i++) r->outputs[i] = uk_output_of(node, i);
  return !uk_draft_attribute(node, uk_bytes_of("split"));
}

/* Parts whose sizes are not constants. Of `num_outputs` parts, the last is what is left. */
bool uk_write_split(uk_recipe *r) {
  uk_term x = uk_given(r, 0), start = INTS(0);
  int64_t axis = uk_int_setting(r, "axis", 0), count = r->draft->output_count;
  if (!uk_has_given(r, 1) && uk_int_setting(r, "num_outputs", 0) != count) return false;
  uk_term share = OP("Div", OP("Add", uk_size_of(r, x, axis), INTS(count - 1)), INTS(count));
  for (uint32_t i = 0; i < count; i++) {
    uk_term end = OP("Add", start, uk_has_given(r, 1) ? uk_new_gather(r, uk_given(r, 1), INTS(i), 0) : share);
    r->outputs[i] = uk_new_slice(r, x, axis, start, end);
    start = end;
  }
  return true;
}

/* A recurrent node with layout 1 has the batch first in its data and in its states. */
bool uk_write_batch_first(uk_recipe *r) {
  enum { INITIAL_H = 5, INITIAL_C };
  if (!uk_int_setting(r, "layout", 0)) return false;
  uk_onnx_draft *node = uk_again(r);
  uk_draft_drop(node, uk_bytes_of("layout"));
  for (uint32_t i = 0; i < node->inputs.count; i++)
    if (uk_has_given(r, i) && (i == 0 || i == INITIAL_H || i == INITIAL_C))
      node->inputs.at[i] = uk_new_transpose(r, uk_given(r, i), INTS(1, 0, 2));
  for (uint32_t i = 0; i < node->output_count; i++)
    r->outputs[i] = uk_new_transpose(r, uk_output_of(node, i), i == 0 ? INTS(2, 0, 1, 3) : INTS(1, 0, 2));
  return true;
}
