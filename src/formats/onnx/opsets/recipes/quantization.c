/* Quantization to and from integers of 8 bits or more, by tensor or by axis. */
#include "formats/onnx/opsets/recipes.h"

enum { SCALE = 1, ZERO_POINT };

static bool is_plain(uk_recipe *r, uk_element element) {
  return uk_element_is_integer(element) && uk_element_bits(element) >= 8 && uk_int_setting(r, "block_size", 0) == 0;
}

/* The scale or the zero point, in a shape that broadcasts along the node's axis. */
static uk_term along_axis(uk_recipe *r, uint32_t input, uk_element element) {
  uk_term x = uk_given(r, 0), given = uk_given(r, input), values = uk_new_cast(r, given, element);
  if (uk_needed_rank(r, given) == 0) return values;
  if (uk_known_size(r, given, 0) == 1) return OP("Reshape", values, uk_run_of(r, 0, 0));
  uint32_t rank = uk_needed_rank(r, x), axis = uk_needed_axis(r, x, uk_int_setting(r, "axis", 1));
  return r->reason ? values : uk_new_unsqueeze(r, values, uk_run_of(r, 1, rank - axis - 1));
}

bool uk_write_dequantize(uk_recipe *r) {
  uk_term x = uk_given(r, 0);
  if (!is_plain(r, uk_term_element(r, x))) return false;
  if (uk_has_given(r, ZERO_POINT)) x = OP("Sub", uk_new_cast(r, x, UK_INT32), along_axis(r, ZERO_POINT, UK_INT32));
  uk_term y = OP("Mul", uk_new_cast(r, x, UK_FLOAT32), along_axis(r, SCALE, UK_FLOAT32));
  *r->outputs = uk_new_cast(r, y, r->draft->outputs->type.element);
  r->rounds = r->draft->outputs->type.element != UK_FLOAT32;
  return true;
}

bool uk_write_quantize(uk_recipe *r) {
  uk_element element = r->draft->outputs->type.element;
  if (!is_plain(r, element) || uk_int_setting(r, "precision", 0)) return false;
  double levels = 1 << UK_MIN(uk_element_bits(element), 16),
         least = element == UK_INT8 || element == UK_INT16 ? -levels / 2 : 0;
  uk_term y = OP("Round", OP("Div", uk_new_cast(r, uk_given(r, 0), UK_FLOAT32), along_axis(r, SCALE, UK_FLOAT32)));
  if (uk_has_given(r, ZERO_POINT)) y = OP("Add", y, along_axis(r, ZERO_POINT, UK_FLOAT32));
  *r->outputs = uk_new_cast(r, OP("Clip", y, uk_like(r, least, y), uk_like(r, least + levels - 1, y)), element);
  return r->rounds = true;
}
