/* Resizing, padding and pooling. */
#include "formats/onnx/opsets/recipes.h"

/* For each axis of `x`, its place among `axes`, or else `others` plus the axis. */
static uk_term places_among(uk_recipe *r, uk_term x, uk_content axes, int64_t first, int64_t others) {
  uint32_t rank = uk_needed_rank(r, x);
  int64_t *places = UK_NEW(r->arena, int64_t, (size_t)rank + 1);
  for (uint32_t i = 0; i < rank; i++) places[i] = others + i;
  for (uint32_t i = 0; i < axes.count; i++) places[uk_needed_axis(r, x, axes.integers[i])] = first + i;
  return uk_integers(r, places, rank);
}

/* Takes elements of an input, or from past its end, the filler. Of a constant it makes a constant. */
static uk_term spread(uk_recipe *r, uint32_t input, uk_term places, double filler) {
  uk_term list = uk_given(r, input);
  uk_content wanted = places.literal->content;
  uk_onnx_literal given;
  if (!uk_draft_literal(r->draft, input, &given)) {
    uk_term rest = OP("Expand", uk_like(r, filler, list), INTS(wanted.count));
    return uk_new_gather(r, JOIN(list, rest), places, 0);
  }
  int64_t *integers = UK_NEW(r->arena, int64_t, wanted.count);
  double *floats = UK_NEW(r->arena, double, wanted.count);
  for (uint32_t i = 0; i < wanted.count; i++) {
    bool is_given = wanted.integers[i] < given.content.count;
    integers[i] = is_given && given.content.integers ? given.content.integers[wanted.integers[i]] : (int64_t)filler;
    floats[i] = is_given && given.content.floats ? given.content.floats[wanted.integers[i]] : filler;
  }
  uk_content content = {wanted.count, given.content.integers ? integers : NULL, given.content.floats ? floats : NULL};
  return uk_literal_term(uk_onnx_vector(r->arena, given.type.element, content));
}

bool uk_write_pad_axes(uk_recipe *r) {
  enum { PADS = 1, AXES = 3 };
  uk_onnx_literal axes;
  if (!uk_draft_literal(r->draft, AXES, &axes) || !axes.content.integers) return false;
  uk_term x = uk_given(r, 0);
  int64_t count = axes.content.count;
  uk_term places =
      JOIN(places_among(r, x, axes.content, 0, 2 * count), places_among(r, x, axes.content, count, 2 * count));
  uk_onnx_draft *node = uk_again(r);
  uk_draft_set_input(node, PADS, spread(r, PADS, places, 0));
  uk_draft_set_input(node, AXES, UK_ONNX_OMITTED);
  *r->outputs = uk_output_of(node, 0);
  return true;
}

bool uk_write_resize_axes(uk_recipe *r) {
  enum { ROI = 1, SCALES, SIZES };
  const uk_attribute *axes = uk_setting(r, "axes", UK_ATTRIBUTE_INT);
  if (!axes) return false;
  uk_term x = uk_given(r, 0);
  uk_content listed = {axes->count, axes->integers, NULL};
  uk_term places = places_among(r, x, listed, 0, axes->count);
  uk_onnx_draft *node = uk_again(r);
  uk_draft_drop(node, uk_bytes_of("axes"));
  if (uk_has_given(r, SIZES))
    uk_draft_set_input(node, SIZES, uk_new_gather(r, JOIN(uk_given(r, SIZES), OP("Shape", x)), places, 0));
  else
    uk_draft_set_input(node, SCALES, spread(r, SCALES, places, 1));
  uk_draft_set_input(node, ROI, UK_ONNX_OMITTED);
  if (uk_bytes_are(uk_text_setting(r, "coordinate_transformation_mode", ""), "tf_crop_and_resize")) {
    uk_term starts = spread(r, ROI, places_among(r, x, listed, 0, 2 * (int64_t)axes->count), 0);
    uk_term ends = spread(r, ROI, places_among(r, x, listed, axes->count, 2 * (int64_t)axes->count), 1);
    uk_draft_set_input(node, ROI, JOIN(starts, ends));
  }
  *r->outputs = uk_output_of(node, 0);
  return uk_bytes_are(uk_text_setting(r, "keep_aspect_ratio_policy", "stretch"), "stretch");
}

/* The same node under another name. */
static uk_term renamed(uk_recipe *r, uk_onnx_draft *node, const char *op, int64_t opset) {
  node->op = uk_intern(&r->draft->survey->model->names, uk_bytes_of(op));
  node->opset = opset;
  return uk_output_of(node, 0);
}

static const char *carry(uk_recipe *r, uk_onnx_draft *node, int64_t to) {
  uk_bytes op = uk_name_bytes(r->draft->survey->model, node->op);
  return uk_onnx_carry(node, uk_onnx_history(UK_ONNX_STANDARD, op), r->from, to);
}

/* Upsample is the Resize of opset 10, for scales of at least 1. */
bool uk_write_upsample(uk_recipe *r) {
  uk_onnx_draft *node = uk_again(r);
  if (r->to < 10 || r->from > 9 || carry(r, node, 9)) return false;
  *r->outputs = renamed(r, node, "Resize", r->to == 10 ? 10 : UK_RECIPE_OPSET);
  if (r->to == 10) return true;
  uk_draft_set_input(node, 2, uk_draft_input(node, 1));
  uk_draft_set_input(node, 1, UK_ONNX_OMITTED);
  (void)uk_with_text(r, *r->outputs, "coordinate_transformation_mode", "asymmetric");
  (void)uk_with_text(r, *r->outputs, "nearest_mode", "floor");
  return true;
}

bool uk_write_old_resize(uk_recipe *r) {
  uk_onnx_draft *node = uk_again(r);
  uk_onnx_literal scales;
  if (r->to >= 10 || carry(r, node, 10) || !uk_draft_literal(node, 1, &scales) || !scales.content.floats) return false;
  for (uint32_t i = 0; i < scales.content.count; i++)
    if (!(scales.content.floats[i] >= 1)) return false;
  *r->outputs = renamed(r, node, "Upsample", 9);
  return true;
}

/* Padding that counts towards an average is zeros before it. They are negative ones, since ONNX Runtime's optimizer
 * would fuse a Pad of plain zeros back into the pool, where they would no longer count. */
bool uk_write_padded_pool(uk_recipe *r) {
  const uk_attribute *pads = uk_setting(r, "pads", UK_ATTRIBUTE_INT);
  if (!pads || r->from >= 19 || !uk_int_setting(r, "count_include_pad", 0) || uk_int_setting(r, "ceil_mode", 0) ||
      !uk_bytes_are(uk_text_setting(r, "auto_pad", "NOTSET"), "NOTSET"))
    return false;
  uint32_t half = pads->count / 2;
  uk_term all =
      JOIN(INTS(0, 0), uk_integers(r, pads->integers, half), INTS(0, 0), uk_integers(r, pads->integers + half, half));
  uk_onnx_draft *node = uk_again(r);
  uk_draft_set_input(node, 0, OP("Pad", uk_given(r, 0), all, uk_like(r, -0.0, uk_given(r, 0))));
  uk_draft_drop(node, uk_bytes_of("pads"));
  uk_draft_drop(node, uk_bytes_of("count_include_pad"));
  *r->outputs = uk_output_of(node, 0);
  return r->rounds = true;
}

/* The mode CRD is the mode DCR with its channels in another order. */
bool uk_write_depth_to_space(uk_recipe *r) {
  if (!uk_bytes_are(uk_text_setting(r, "mode", "DCR"), "CRD")) return false;
  uk_term x = uk_given(r, 0), side = INTS(uk_int_setting(r, "blocksize", 1));
  uk_term channels = OP("Reshape", uk_count_to(r, uk_size_of(r, x, 1)), JOIN(INTS(-1), OP("Mul", side, side)));
  uk_onnx_draft *node = uk_again(r);
  uk_draft_set_input(node, 0,
                     uk_new_gather(r, x, OP("Reshape", uk_new_transpose(r, channels, INTS(1, 0)), INTS(-1)), 1));
  uk_draft_drop(node, uk_bytes_of("mode"));
  *r->outputs = uk_output_of(node, 0);
  return true;
}
