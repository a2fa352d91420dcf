/* Axes, shapes and broadcasting. */
#include "formats/onnx/opsets/recipes.h"
#include "formats/onnx/opsets/steps/conditions.h"

const char *uk_if_only_raising(const uk_onnx_step *step) {
  return step->is_raising ? NULL : uk_step_needs_newer(step, "shapes that differ");
}

/* Without an axis, the old broadcasting aligned the last dimensions, as the new one does. */
const char *uk_if_old_broadcasting(const uk_onnx_step *step) {
  return step->is_raising && !uk_step_given(step, "axis") ? uk_step_drop(step, "broadcast")
                                                          : uk_step_differs(step, "broadcasts otherwise");
}

const char *uk_if_no_steps(const uk_onnx_step *step) {
  enum { STEPS = 4 };
  if (step->is_raising || !uk_draft_has_input(step->draft, STEPS)) return NULL;
  if (!uk_step_holds_only(step, STEPS, 1, 1)) return uk_step_needs_newer(step, "its steps");
  uk_step_set_input(step, STEPS, "steps", NULL);
  return NULL;
}

/* The rank that the node's axes count in, or -1. */
static int64_t rank_for_axes(const uk_onnx_step *step, uint32_t axis_count) {
  uk_type x = uk_draft_input_type(step->draft, 0);
  const char *op = step->newer->schema->name;
  if (!x.has_rank || strcmp(op, "Scan") == 0) return -1;
  return (int64_t)x.rank + (strcmp(op, "Unsqueeze") == 0 ? axis_count : 0);
}

/* The same axes, counted from the front: `axes` itself if they all are, and NULL if that cannot be told. */
static const int64_t *from_the_front(const uk_onnx_step *step, const int64_t *axes, uint32_t count) {
  int64_t rank = rank_for_axes(step, count), *counted = UK_NEW(step->draft->survey->scratch, int64_t, count);
  bool has_negative = false;
  for (uint32_t i = 0; axes && i < count; i++) {
    if (axes[i] < 0 && (rank < 0 || axes[i] < -rank)) return NULL;
    counted[i] = axes[i] < 0 ? axes[i] + rank : axes[i];
    has_negative |= axes[i] < 0;
  }
  return has_negative ? counted : axes;
}

const char *uk_if_no_negative_axes(const uk_onnx_step *step) {
  static const char *const names[] = {"axis", "axes", "scan_input_axes", "scan_output_axes"};
  const char *need = "an axis that may count from the end";
  uk_onnx_draft *draft = step->draft;
  if (step->is_raising) return NULL;
  for (size_t i = 0; i < UK_COUNT(names); i++) {
    const uk_attribute *old = uk_step_given(step, names[i]);
    if (!old) continue;
    const int64_t *axes = old->kind == UK_ATTRIBUTE_INT ? from_the_front(step, old->integers, old->count) : NULL;
    if (!axes) return uk_step_needs_newer(step, need);
    if (axes == old->integers) continue;
    uk_draft_set(
        draft, uk_bytes_of(names[i]),
        (uk_attribute){.kind = UK_ATTRIBUTE_INT, .is_list = old->is_list, .count = old->count, .integers = axes});
    uk_draft_note(draft, "counted", uk_bytes_of(names[i]), " from the front");
  }
  uint32_t input = uk_onnx_parameter_named(&step->newer->inputs, uk_bytes_of("axes"));
  uk_onnx_literal old;
  if (!uk_draft_has_input(draft, input)) return NULL;
  const int64_t *axes =
      uk_draft_literal(draft, input, &old) ? from_the_front(step, old.content.integers, old.content.count) : NULL;
  if (!axes) return uk_step_needs_newer(step, need);
  if (axes != old.content.integers)
    uk_step_set_input(
        step, input, "axes",
        uk_onnx_vector(draft->survey->scratch, old.type.element, (uk_content){old.content.count, axes, NULL}));
  return NULL;
}

/* Before, the indices from -depth to -1 gave a row that is all off. */
const char *uk_if_no_negative_indices(const uk_onnx_step *step) {
  if (!uk_step_holds_only(step, 0, 0, INT64_MAX)) return uk_step_differs(step, "counts a negative index from the end");
  return uk_step_integer(step, "axis", 0, -1) >= -1 || step->is_raising ? NULL : uk_step_needs_newer(step, "its axis");
}

/* Before, both branches had to give one shape. The outputs show that, unless they are known to be those of one. A size
 * on which the branches differ depends on the data. */
const char *uk_if_same_branches(const uk_onnx_step *step) {
  bool is_decided = uk_step_holds_only(step, 0, 0, 1);
  for (uint32_t i = 0; !step->is_raising && i < step->draft->output_count; i++) {
    uk_type type = step->draft->outputs[i].type;
    bool is_one = !is_decided && type.kind == UK_TENSOR && type.has_rank;
    for (uint32_t d = 0; is_one && d < type.rank; d++)
      is_one = type.dims[d] != UK_SIZE_UNKNOWN &&
               !uk_size_depends_on_data(uk_proven_sizes(step->draft->survey->inference), type.dims[d]);
    if (!is_one) return uk_step_needs_newer(step, "branches whose shapes may differ");
  }
  return NULL;
}

/* It used to take all dimensions from its axis on as one. The two agree on the last axis. */
const char *uk_if_last_axis(const uk_onnx_step *step) {
  uk_type x = uk_draft_input_type(step->draft, 0);
  int64_t last = x.has_rank ? (int64_t)x.rank - 1 : -1,
          axis = uk_step_integer(step, "axis", 0, step->is_raising ? 1 : -1);
  if (axis != -1 && axis != last)
    return uk_step_differs(step, "works on one axis, and no longer on all that follow it,");
  if (uk_step_given(step, "axis") || last == 1) return NULL;
  step->draft->differs = true;
  uk_step_set_integer(step, "axis", last);
  return NULL;
}

const char *uk_if_reduction(const uk_onnx_step *step) {
  const uk_attribute *axes = uk_step_given(step, "axes");
  if (step->is_raising) return axes && axes->count == 0 && !axes->reference ? uk_step_drop(step, "axes") : NULL;
  if (uk_step_is_empty(step, 1)) uk_step_set_input(step, 1, "axes", NULL);
  return uk_step_holds_only(step, 1, INT64_MIN, INT64_MAX) ? uk_step_drop(step, "noop_with_empty_axes") : NULL;
}

/* allowzero decides nothing if no size is 0. With a -1 among them, none may be. */
const char *uk_if_no_zero_sizes(const uk_onnx_step *step) {
  uk_content shape = uk_draft_sizes(step->draft, 1);
  bool may_be_zero = !shape.integers, has_rest = false;
  for (uint32_t i = 0; shape.integers && i < shape.count; i++) {
    may_be_zero |= !uk_size_is_number(shape.integers[i]) || shape.integers[i] == 0;
    has_rest |= shape.integers[i] == -1;
  }
  return step->is_raising || (may_be_zero && !has_rest) ? NULL : uk_step_drop(step, "allowzero");
}

/* ONNX Runtime refuses `num_outputs` for an axis that is empty. A node that already lies in a model of opset 18 or
 * later has never run without it. */
const char *uk_if_equal_parts(const uk_onnx_step *step) {
  const uk_model *model = step->draft->survey->model;
  if (uk_draft_has_input(step->draft, 1)) return NULL;
  int64_t parts = step->draft->output_count, axis = uk_step_integer(step, "axis", 0, 0);
  uk_type x = uk_draft_input_type(step->draft, 0);
  bool has_axis = x.has_rank && axis >= -(int64_t)x.rank && axis < x.rank;
  uk_size size = has_axis ? x.dims[axis < 0 ? axis + x.rank : axis] : UK_SIZE_UNKNOWN;
  if (step->is_raising) {
    bool is_stray = uk_opset_version(model, model->nodes.at[step->draft->node].scope, 0) >= step->newer->schema->since;
    if (!is_stray && !(uk_size_is_number(size) && size > 0))
      return "splits an axis that may be empty, which fails from opset 18";
    uk_step_set_integer(step, "num_outputs", parts);
    return NULL;
  }
  bool is_even =
      parts > 0 && uk_step_integer(step, "num_outputs", 0, 0) == parts && uk_size_is_number(size) && size % parts == 0;
  return is_even ? uk_step_drop(step, "num_outputs") : uk_step_needs_newer(step, "parts that may be unequal");
}

const char *uk_if_fourier_axis(const uk_onnx_step *step) {
  if (step->is_raising ? uk_step_given(step, "axis") != NULL : uk_draft_has_input(step->draft, 2)) return NULL;
  uk_type x = uk_draft_input_type(step->draft, 0);
  if (x.has_rank && x.rank == 3) return NULL; /* its old default of 1 is its new one of -2 */
  step->draft->differs = true;
  uk_step_set_integer(step, "axis", step->is_raising ? 1 : -2);
  return NULL;
}

/* A mask may now be shorter than the keys. */
const char *uk_if_whole_mask(const uk_onnx_step *step) {
  enum { MASK = 3 };
  bool may_be_short =
      !step->is_raising && uk_draft_has_input(step->draft, MASK) && !uk_onnx_has_whole_mask(step->draft);
  return may_be_short ? uk_step_needs_newer(step, "a mask that may be shorter than its keys") : NULL;
}
