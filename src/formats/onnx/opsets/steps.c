/* The steps between versions of an operator that keep what a node computes, and on what conditions. A step that is not
 * here blocks a change of opset. tests/interop/test_opset_steps.py holds the table against ONNX Runtime. */
#include "formats/onnx/opsets/recipes.h"

#include <float.h>
#include <math.h>

#define NAME(text) uk_bytes_of(text)

typedef const char *condition(const uk_onnx_step *step);

static const char *differs(const uk_onnx_step *step, const char *how) {
  step->draft->differs = true;
  return uk_format(step->draft->survey->scratch, "%s from opset %u", how, step->newer->schema->since);
}

static const char *needs_newer(const uk_onnx_step *step, const char *what) {
  return uk_format(step->draft->survey->scratch, "needs opset %u for %s", step->newer->schema->since, what);
}

static const uk_attribute *given(const uk_onnx_step *step, const char *name) {
  return uk_draft_attribute(step->draft, NAME(name));
}

/* UK_SIZE_UNKNOWN if a function's caller sets it, or it is of another kind. */
static int64_t integer(const uk_onnx_step *step, const char *name, uint32_t index, int64_t fallback) {
  const uk_attribute *value = given(step, name);
  if (!value) return fallback;
  return value->kind == UK_ATTRIBUTE_INT && value->integers && index < value->count ? value->integers[index]
                                                                                    : UK_SIZE_UNKNOWN;
}

/* Whether a string attribute is given as one of the words, or may be. */
static bool may_be(const uk_onnx_step *step, const char *name, const char *words) {
  const uk_attribute *value = given(step, name);
  return value && (value->kind != UK_ATTRIBUTE_STRING || !value->strings || uk_bytes_among(value->strings[0], words));
}

static bool is_text(const uk_onnx_step *step, const char *name, const char *words) {
  return may_be(step, name, words) && given(step, name)->kind == UK_ATTRIBUTE_STRING && given(step, name)->strings;
}

static void set_integer(const uk_onnx_step *step, const char *name, int64_t number) {
  int64_t *value = UK_NEW(step->draft->survey->scratch, int64_t, 1);
  *value = number;
  uk_draft_set(step->draft, NAME(name), (uk_attribute){.kind = UK_ATTRIBUTE_INT, .count = 1, .integers = value});
  uk_draft_note(step->draft, "set", NAME(name), uk_format(step->draft->survey->scratch, " to %lld", (long long)number));
}

static void set_text(const uk_onnx_step *step, const char *name, const char *text) {
  uk_bytes *value = UK_NEW(step->draft->survey->scratch, uk_bytes, 1);
  *value = NAME(text);
  uk_draft_set(step->draft, NAME(name), (uk_attribute){.kind = UK_ATTRIBUTE_STRING, .count = 1, .strings = value});
  uk_draft_note(step->draft, "set", NAME(name), uk_format(step->draft->survey->scratch, " to %s", text));
}

static const char *drop(const uk_onnx_step *step, const char *name) {
  if (given(step, name)) uk_draft_note(step->draft, "dropped", NAME(name), ", which is not needed");
  uk_draft_drop(step->draft, NAME(name));
  return NULL;
}

/* Whether an input is a constant whose integers, of which it has some, all lie in a range. */
static bool holds_only(const uk_onnx_step *step, uint32_t input, int64_t least, int64_t most) {
  uk_onnx_literal literal;
  if (!uk_draft_literal(step->draft, input, &literal) || !literal.content.integers) return false;
  for (uint32_t i = 0; i < literal.content.count; i++)
    if (literal.content.integers[i] < least || literal.content.integers[i] > most) return false;
  return literal.content.count > 0;
}

static uint32_t output_count(const uk_onnx_step *step) { return step->draft->output_count; }

static void set_input(const uk_onnx_step *step, uint32_t index, const char *name, const uk_onnx_literal *literal) {
  uk_draft_set_input(step->draft, index, (uk_onnx_input){.use = UK_NONE, .literal = literal});
  uk_draft_note(step->draft, literal ? "wrote out" : "dropped", NAME(name), literal ? "" : ", which is not needed");
}

static bool is_empty(const uk_onnx_step *step, uint32_t input) {
  uk_type type = uk_draft_input_type(step->draft, input);
  return type.has_rank && type.rank == 1 && type.dims[0] == 0;
}

static const char *only_raising(const uk_onnx_step *step) {
  return step->is_raising ? NULL : needs_newer(step, "shapes that differ");
}

/* Without an axis, the old broadcasting aligned the last dimensions, as the new one does. */
static const char *old_broadcasting(const uk_onnx_step *step) {
  return step->is_raising && !given(step, "axis") ? drop(step, "broadcast") : differs(step, "broadcasts otherwise");
}

static const char *in_test_mode(const uk_onnx_step *step) {
  bool is_test = step->is_raising && integer(step, "is_test", 0, 0) == 1 && output_count(step) == 1;
  return is_test ? drop(step, "is_test") : differs(step, "tells training from inference otherwise");
}

static const char *one_output(const uk_onnx_step *step) {
  return output_count(step) == 1 ? NULL : differs(step, "has other optional outputs");
}

static const char *no_steps(const uk_onnx_step *step) {
  enum { STEPS = 4 };
  if (step->is_raising || !uk_draft_has_input(step->draft, STEPS)) return NULL;
  if (!holds_only(step, STEPS, 1, 1)) return needs_newer(step, "its steps");
  set_input(step, STEPS, "steps", NULL);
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

static const char *no_negative_axes(const uk_onnx_step *step) {
  static const char *const names[] = {"axis", "axes", "scan_input_axes", "scan_output_axes"};
  const char *need = "an axis that may count from the end";
  uk_onnx_draft *draft = step->draft;
  if (step->is_raising) return NULL;
  for (size_t i = 0; i < UK_COUNT(names); i++) {
    const uk_attribute *old = given(step, names[i]);
    if (!old) continue;
    const int64_t *axes = old->kind == UK_ATTRIBUTE_INT ? from_the_front(step, old->integers, old->count) : NULL;
    if (!axes) return needs_newer(step, need);
    if (axes == old->integers) continue;
    uk_draft_set(
        draft, NAME(names[i]),
        (uk_attribute){.kind = UK_ATTRIBUTE_INT, .is_list = old->is_list, .count = old->count, .integers = axes});
    uk_draft_note(draft, "counted", NAME(names[i]), " from the front");
  }
  uint32_t input = uk_onnx_parameter_named(&step->newer->inputs, NAME("axes"));
  uk_onnx_literal old;
  if (!uk_draft_has_input(draft, input)) return NULL;
  const int64_t *axes =
      uk_draft_literal(draft, input, &old) ? from_the_front(step, old.content.integers, old.content.count) : NULL;
  if (!axes) return needs_newer(step, need);
  if (axes != old.content.integers)
    set_input(step, input, "axes",
              uk_onnx_vector(draft->survey->scratch, old.type.element, (uk_content){old.content.count, axes, NULL}));
  return NULL;
}

/* Before, the indices from -depth to -1 gave a row that is all off. */
static const char *no_negative_indices(const uk_onnx_step *step) {
  if (!holds_only(step, 0, 0, INT64_MAX)) return differs(step, "counts a negative index from the end");
  return integer(step, "axis", 0, -1) >= -1 || step->is_raising ? NULL : needs_newer(step, "its axis");
}

/* Before, both branches had to give one shape. The outputs show that, unless they are known to be those of one. */
static const char *same_branches(const uk_onnx_step *step) {
  bool is_decided = holds_only(step, 0, 0, 1);
  for (uint32_t i = 0; !step->is_raising && i < output_count(step); i++) {
    uk_type type = step->draft->outputs[i].type;
    bool is_one = !is_decided && type.kind == UK_TENSOR && type.has_rank;
    for (uint32_t d = 0; is_one && d < type.rank; d++) is_one = type.dims[d] != UK_SIZE_UNKNOWN;
    if (!is_one) return needs_newer(step, "branches whose shapes may differ");
  }
  return NULL;
}

static const char *gemm_bias(const uk_onnx_step *step) {
  uk_element element = uk_onnx_data_element(step->draft);
  if (!step->is_raising && !uk_draft_has_input(step->draft, 2) && uk_element_has_content(element))
    set_input(step, 2, "C", uk_onnx_scalar(step->draft->survey->scratch, element, 0));
  return NULL;
}

static const char *explicit_pads(const uk_onnx_step *step) {
  bool is_derived = may_be(step, "auto_pad", "SAME_UPPER SAME_LOWER") || given(step, "output_shape");
  return is_derived ? differs(step, "derives its pads otherwise") : NULL;
}

/* The bound that ONNX Runtime takes for one that is left out. Before opset 11 that is the largest float32, and from 12
 * the largest of the data's type. Up to 11 it computes float16 as float32, so that an infinity comes back as one. */
static double default_bound(uk_element element, uint32_t since) {
  enum { LARGEST_FLOAT16 = 65504 };
  if (element == UK_FLOAT16) return since <= 11 ? INFINITY : LARGEST_FLOAT16;
  return element == UK_FLOAT64 && since >= 11 ? DBL_MAX : FLT_MAX;
}

static const char *clip_bounds(const uk_onnx_step *step) {
  static const char *const names[] = {"min", "max"};
  uk_onnx_draft *draft = step->draft;
  uk_element element = uk_onnx_data_element(draft);
  double older = default_bound(element, step->older->schema->since),
         newer = default_bound(element, step->newer->schema->since);
  for (uint32_t i = 0; i < UK_COUNT(names); i++) {
    if (given(step, names[i]) || uk_draft_has_input(draft, i + 1) || (element && older == newer)) continue;
    if (!element) return differs(step, "may have other default bounds");
    draft->differs = true;
    double bound = step->is_raising ? older : newer;
    set_input(step, i + 1, names[i], uk_onnx_scalar(draft->survey->scratch, element, i ? bound : -bound));
  }
  uk_onnx_literal least, most;
  bool is_crossed = uk_draft_literal(draft, 1, &least) && uk_draft_literal(draft, 2, &most) && least.content.floats &&
                    most.content.floats && least.content.count && most.content.count &&
                    !(least.content.floats[0] <= most.content.floats[0]);
  return is_crossed && !step->is_raising && step->newer->schema->since == 11 ? needs_newer(step, "bounds that cross")
                                                                             : NULL;
}

static const char *in_inference(const uk_onnx_step *step) {
  enum { TRAINING_MODE = 2 };
  if (step->is_raising) return one_output(step);
  if (uk_draft_has_input(step->draft, TRAINING_MODE)) {
    if (!holds_only(step, TRAINING_MODE, 0, 0)) return needs_newer(step, "training");
    set_input(step, TRAINING_MODE, "training_mode", NULL);
  }
  (void)drop(step, "seed");
  return one_output(step);
}

/* It used to take all dimensions from its axis on as one. The two agree on the last axis. */
static const char *last_axis(const uk_onnx_step *step) {
  uk_type x = uk_draft_input_type(step->draft, 0);
  int64_t last = x.has_rank ? (int64_t)x.rank - 1 : -1, axis = integer(step, "axis", 0, step->is_raising ? 1 : -1);
  if (axis != -1 && axis != last) return differs(step, "works on one axis, and no longer on all that follow it,");
  if (given(step, "axis") || last == 1) return NULL;
  step->draft->differs = true;
  set_integer(step, "axis", last);
  return NULL;
}

static const char *per_tensor(const uk_onnx_step *step) {
  uk_type scale = uk_draft_input_type(step->draft, 1);
  if (step->is_raising) return NULL;
  return scale.has_rank && scale.rank == 0 ? drop(step, "axis") : needs_newer(step, "a scale that may be no scalar");
}

static const char *known_modes(const uk_onnx_step *step) {
  static const struct {
    uint8_t since;
    bool is_raising;
    const char *attribute, *words;
  } lacking[] = {{13, true, "coordinate_transformation_mode", "tf_half_pixel_for_nn"},
                 {18, false, "reduction", "max min"},
                 {19, false, "mode", "wrap"},
                 {19, false, "coordinate_transformation_mode", "half_pixel_symmetric"}};
  for (size_t i = 0; i < UK_COUNT(lacking); i++)
    if (lacking[i].since == step->newer->schema->since && lacking[i].is_raising == step->is_raising &&
        may_be(step, lacking[i].attribute, lacking[i].words))
      return uk_format(step->draft->survey->scratch, "has a %s that does not exist there", lacking[i].attribute);
  return NULL;
}

/* Opset 10 takes a pixel's position to be its corner. ONNX Runtime rounds that down when it enlarges, and else up. */
static const char *old_nearest_mode(const uk_onnx_step *step, uint32_t input) {
  uk_onnx_literal scales;
  if (!uk_draft_literal(step->draft, input, &scales) || !scales.content.floats) return NULL;
  bool enlarges = false, shrinks = false;
  for (uint32_t i = 0; i < scales.content.count; i++) {
    enlarges |= scales.content.floats[i] > 1;
    shrinks |= scales.content.floats[i] < 1;
  }
  return !shrinks ? "floor" : !enlarges ? "ceil" : NULL;
}

static const char *resize_coordinates(const uk_onnx_step *step) {
  enum { ROI = 1, SCALES, SIZES };
  uk_onnx_draft *draft = step->draft;
  const char *mode = "coordinate_transformation_mode",
             *rounding = old_nearest_mode(step, step->is_raising ? 1 : SCALES);
  bool is_linear = is_text(step, "mode", "linear"),
       is_nearest = !given(step, "mode") || is_text(step, "mode", "nearest");
  bool is_alike =
      is_linear || (is_nearest && rounding && (step->is_raising || is_text(step, "nearest_mode", rounding)));
  if (!is_alike || (!step->is_raising && !is_text(step, mode, "asymmetric")))
    return differs(step, "finds its pixels otherwise");
  draft->differs = true;
  if (step->is_raising) {
    uk_draft_set_input(draft, SCALES, uk_draft_input(draft, 1));
    set_input(step, ROI, "roi", uk_onnx_vector(draft->survey->scratch, UK_FLOAT32, (uk_content){0}));
    set_text(step, mode, "asymmetric");
    if (is_nearest) set_text(step, "nearest_mode", rounding);
    return NULL;
  }
  if (uk_draft_has_input(draft, SIZES)) return needs_newer(step, "its sizes");
  uk_draft_set_input(draft, 1, uk_draft_input(draft, SCALES));
  uk_draft_set_input(draft, SCALES, UK_ONNX_OMITTED);
  static const char *const unused[] = {"coordinate_transformation_mode", "nearest_mode", "cubic_coeff_a",
                                       "extrapolation_value"};
  for (size_t i = 0; i < UK_COUNT(unused); i++) (void)drop(step, unused[i]);
  return NULL;
}

/* An input that is not needed used to be an empty tensor, and is now left out. */
static const char *resize_inputs(const uk_onnx_step *step) {
  static const char *const names[] = {"X", "roi", "scales"};
  for (uint32_t i = 1; i < UK_COUNT(names); i++) {
    if (step->is_raising && is_empty(step, i)) set_input(step, i, names[i], NULL);
    if (!step->is_raising && !uk_draft_has_input(step->draft, i))
      set_input(step, i, names[i], uk_onnx_vector(step->draft->survey->scratch, UK_FLOAT32, (uk_content){0}));
  }
  return known_modes(step);
}

static const char *reduction(const uk_onnx_step *step) {
  if (step->is_raising) return NULL;
  if (is_empty(step, 1)) set_input(step, 1, "axes", NULL);
  return holds_only(step, 1, INT64_MIN, INT64_MAX) ? drop(step, "noop_with_empty_axes") : NULL;
}

/* allowzero decides nothing if no size is 0. With a -1 among them, none may be. */
static const char *no_zero_sizes(const uk_onnx_step *step) {
  uk_content shape = uk_draft_sizes(step->draft, 1);
  bool may_be_zero = !shape.integers, has_rest = false;
  for (uint32_t i = 0; shape.integers && i < shape.count; i++) {
    may_be_zero |= !uk_size_is_number(shape.integers[i]) || shape.integers[i] == 0;
    has_rest |= shape.integers[i] == -1;
  }
  return step->is_raising || (may_be_zero && !has_rest) ? NULL : drop(step, "allowzero");
}

static const char *roi_align(const uk_onnx_step *step) {
  const char *mode = "coordinate_transformation_mode";
  if (!step->is_raising)
    return is_text(step, mode, "output_half_pixel") ? drop(step, mode) : differs(step, "shifts by half a pixel");
  step->draft->differs = true;
  set_text(step, mode, "output_half_pixel");
  return NULL;
}

/* ONNX Runtime refuses `num_outputs` for an axis that is empty. A node that already lies in a model of opset 18 or
 * later has never run without it. */
static const char *equal_parts(const uk_onnx_step *step) {
  const uk_model *model = step->draft->survey->model;
  if (uk_draft_has_input(step->draft, 1)) return NULL;
  int64_t parts = output_count(step), axis = integer(step, "axis", 0, 0);
  uk_type x = uk_draft_input_type(step->draft, 0);
  bool has_axis = x.has_rank && axis >= -(int64_t)x.rank && axis < x.rank;
  uk_size size = has_axis ? x.dims[axis < 0 ? axis + x.rank : axis] : UK_SIZE_UNKNOWN;
  if (step->is_raising) {
    bool is_stray = uk_opset_version(model, model->nodes.at[step->draft->node].scope, 0) >= step->newer->schema->since;
    if (!is_stray && !(uk_size_is_number(size) && size > 0))
      return "splits an axis that may be empty, which fails from opset 18";
    set_integer(step, "num_outputs", parts);
    return NULL;
  }
  bool is_even =
      parts > 0 && integer(step, "num_outputs", 0, 0) == parts && uk_size_is_number(size) && size % parts == 0;
  return is_even ? drop(step, "num_outputs") : needs_newer(step, "parts that may be unequal");
}

/* ONNX Runtime has another kernel from AveragePool 19 and LpPool 18 on. Where padding counts towards an average, the
 * two agree only on even pads that no window hangs over. */
static bool may_count_pads_otherwise(const uk_onnx_step *step) {
  if (step->newer->schema->since != 19 || integer(step, "count_include_pad", 0, 0) == 0) return false;
  const uk_attribute *pads = given(step, "pads");
  bool is_uneven = may_be(step, "auto_pad", "SAME_UPPER SAME_LOWER") || (pads && !pads->integers);
  for (uint32_t i = 0; pads && !is_uneven && i < pads->count / 2; i++)
    is_uneven = integer(step, "pads", i, 0) != integer(step, "pads", pads->count / 2 + i, 0);
  return is_uneven || integer(step, "ceil_mode", 0, 0) != 0;
}

/* With ceil_mode, versions and runtimes differ on a window that starts in the padding. No window starts there if the
 * stride and the end pad together are within the kernel. */
static const char *pooling(const uk_onnx_step *step) {
  const uk_attribute *kernel = given(step, "kernel_shape");
  bool rounds_up = integer(step, "ceil_mode", 0, 0) != 0, is_dilated = false;
  bool is_open = !kernel || !kernel->count || kernel->count > UK_MAX_CONTENT ||
                 may_be(step, "auto_pad", "SAME_UPPER SAME_LOWER VALID");
  if (may_count_pads_otherwise(step)) return differs(step, "may count its padding otherwise");
  for (uint32_t i = 0; kernel && i < UK_MIN(kernel->count, UK_MAX_CONTENT); i++) {
    int64_t size = integer(step, "kernel_shape", i, 0), stride = integer(step, "strides", i, 1),
            pad = integer(step, "pads", kernel->count + i, 0);
    is_open |= size < 1 || stride < 1 || pad < 0 || pad > size - stride;
    is_dilated |= integer(step, "dilations", i, 1) != 1;
  }
  if (rounds_up && is_open) return differs(step, "may treat the last window of ceil_mode otherwise");
  bool is_needless = kernel && kernel->count && !is_dilated && !uk_onnx_attribute_named(step->older, NAME("dilations"));
  return is_needless && !step->is_raising ? drop(step, "dilations") : NULL;
}

static const char *fourier_axis(const uk_onnx_step *step) {
  if (step->is_raising ? given(step, "axis") != NULL : uk_draft_has_input(step->draft, 2)) return NULL;
  uk_type x = uk_draft_input_type(step->draft, 0);
  if (x.has_rank && x.rank == 3) return NULL; /* its old default of 1 is its new one of -2 */
  step->draft->differs = true;
  set_integer(step, "axis", step->is_raising ? 1 : -2);
  return NULL;
}

static const char *grid_sample(const uk_onnx_step *step) {
  static const char *const modes[][2] = {{"bilinear", "linear"}, {"bicubic", "cubic"}};
  uk_type x = uk_draft_input_type(step->draft, 0);
  if (!step->is_raising && !(x.has_rank && x.rank == 4)) return needs_newer(step, "an input that may be no image");
  if (given(step, "mode") && !given(step, "mode")->strings) return differs(step, "names its modes otherwise");
  for (size_t i = 0; i < UK_COUNT(modes); i++)
    if (is_text(step, "mode", modes[i][!step->is_raising])) set_text(step, "mode", modes[i][step->is_raising]);
  return NULL;
}

static bool is_float8(int64_t element) {
  return (element >= UK_FLOAT8_E4M3FN && element <= UK_FLOAT8_E5M2FNUZ) || element == UK_FLOAT8_E8M0;
}

/* How to saturate and to round concerns only a float8 result. */
static const char *float8_options(const uk_onnx_step *step) {
  uk_element to = output_count(step) ? step->draft->outputs->type.element : UK_NO_ELEMENT;
  if (step->is_raising || !to || is_float8(to)) return NULL;
  return drop(step, step->newer->schema->since == 19 ? "saturate" : "round_mode");
}

static const char *saturation(const uk_onnx_step *step) {
  int64_t to = integer(step, "to", 0, uk_draft_input_type(step->draft, 1).element);
  bool may_saturate = to <= 0 || to == UK_FLOAT8_E4M3FNUZ || to == UK_FLOAT8_E5M2FNUZ;
  return may_saturate ? differs(step, "may turn an infinity into another float8") : float8_options(step);
}

/* The type of the result used to be that of the zero point, or without one, uint8. */
static const char *quantized_type(const uk_onnx_step *step) {
  int64_t type = integer(step, "output_dtype", 0, 0);
  bool is_implied =
      type == (uk_draft_has_input(step->draft, 2) ? uk_draft_input_type(step->draft, 2).element : UK_UINT8);
  return !step->is_raising && is_implied ? drop(step, "output_dtype") : NULL;
}

/* A mask may now be shorter than the keys. */
static const char *whole_mask(const uk_onnx_step *step) {
  enum { MASK = 3 };
  bool may_be_short =
      !step->is_raising && uk_draft_has_input(step->draft, MASK) && !uk_onnx_has_whole_mask(step->draft);
  return may_be_short ? needs_newer(step, "a mask that may be shorter than its keys") : NULL;
}

static bool are_same_key(const uk_attribute *keys, uint32_t a, uint32_t b) {
  if (keys->kind == UK_ATTRIBUTE_STRING) return uk_bytes_equal(keys->strings[a], keys->strings[b]);
  return keys->kind == UK_ATTRIBUTE_INT ? keys->integers[a] == keys->integers[b] : keys->floats[a] == keys->floats[b];
}

/* From version 4, a NaN key matches any NaN, and the last of two equal keys counts. */
static const char *plain_keys(const uk_onnx_step *step) {
  static const char *const names[] = {"keys_floats", "keys_int64s", "keys_strings"};
  for (size_t n = 0; n < UK_COUNT(names); n++) {
    const uk_attribute *keys = given(step, names[n]);
    if (!keys) continue;
    bool is_plain = keys->integers && keys->kind <= UK_ATTRIBUTE_STRING;
    for (uint32_t i = 0; is_plain && i < keys->count; i++) {
      is_plain = are_same_key(keys, i, i);
      for (uint32_t j = 0; is_plain && j < i; j++) is_plain = !are_same_key(keys, i, j);
    }
    if (!is_plain) return differs(step, "may match a NaN or a repeated key otherwise");
  }
  return NULL;
}

#define REDUCTIONS                                                                                                     \
  "ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSumSquare"
/* The operators that get a new version with each new element type. */
#define OF_ANY_TYPE                                                                                                    \
  "Constant ConstantOfShape DequantizeLinear Flatten Identity If Loop Pad QuantizeLinear Reshape Scan Shape Size "     \
  "Squeeze Transpose Unsqueeze"

/* With no condition, the newer version only adds types, optional inputs, or attributes whose defaults keep the old
 * meaning, or it moves attributes into inputs. The first row that names a step counts. */
static const struct {
  uint8_t since;
  const char *operators;
  condition *check;
} steps[] = {
    {3, "TreeEnsembleClassifier TreeEnsembleRegressor", NULL},
    {4, "LabelEncoder", plain_keys},
    {7, "AveragePool", NULL},
    {7, "Add And Div Equal Gemm Greater Less Mul Or Pow Sub Xor", old_broadcasting},
    {7, "BatchNormalization Dropout", in_test_mode},
    {8, "MaxPool", NULL},
    {8, "Max Mean Min Sum", only_raising},
    {9, "BatchNormalization Cast Constant Flatten Gemm Greater Less MatMul PRelu Upsample", NULL},
    {10, "TopK", NULL},
    {10, "AveragePool MaxPool", pooling},
    {10, "Dropout", one_output},
    {10, "Slice", no_steps},
    {11, "AveragePool Constant Conv DepthToSpace Equal Loop LpPool MaxPool MaxUnpool NonMaxSuppression Pad", NULL},
    {11,
     "ArgMax ArgMin Compress Concat Flatten Gather Hardmax LogSoftmax ReduceSum Scan Slice Softmax Split Squeeze "
     "TopK Unsqueeze " REDUCTIONS,
     no_negative_axes},
    {11, "Clip", clip_bounds},
    {11, "ConvTranspose", explicit_pads},
    {11, "Gemm", gemm_bias},
    {11, "If", same_branches},
    {11, "OneHot", no_negative_indices},
    {11, "Resize", resize_coordinates},
    {12, "ArgMax ArgMin Constant GatherND Max MaxPool Min Pow ReduceMax ReduceMin", NULL},
    {12, "Clip", clip_bounds},
    {12, "Dropout", in_inference},
    {13,
     "Abs Add ArgMax ArgMin Cast Ceil Clip Concat Constant DepthToSpace Div Dropout Equal Erf Exp Expand Flatten "
     "Floor Gather GatherElements GatherND Gemm Greater Identity If IsNaN LRN Less Log Loop MatMul Max Mean "
     "MeanVarianceNormalization Min Mod Mul Neg NegativeLogLikelihoodLoss NonZero Pad Pow Reciprocal Relu Reshape "
     "ScatterElements ScatterND Shape Sigmoid Sign Size Slice SoftmaxCrossEntropyLoss SpaceToDepth Split Sqrt "
     "Squeeze Sub Sum Tanh Tile Transpose Unsqueeze " REDUCTIONS,
     NULL},
    {13, "DequantizeLinear QuantizeLinear", per_tensor},
    {13, "Hardmax LogSoftmax Softmax", last_axis},
    {13, "ReduceSum", reduction},
    {13, "Resize", resize_inputs},
    {14, "Add CumSum Div GRU Identity LSTM Mul RNN Relu Sub", NULL},
    {14, "BatchNormalization", one_output},
    {14, "Reshape", no_zero_sizes},
    {15, "BatchNormalization Pow Shape", NULL},
    {16, "GreaterOrEqual Identity If LeakyRelu LessOrEqual Loop PRelu Scan ScatterElements ScatterND Where", NULL},
    {16, "RoiAlign", roi_align},
    {17, "LayerNormalization", NULL},
    {18, "OptionalGetElement OptionalHasElement Pad Resize", NULL},
    {18, "LpPool", pooling},
    {18, REDUCTIONS, reduction},
    {18, "ScatterElements ScatterND", known_modes},
    {18, "Split", equal_parts},
    {19, "Constant DequantizeLinear Equal Identity If Loop Reshape Scan Shape Size", NULL},
    {19, "Cast CastLike QuantizeLinear", float8_options},
    {19, "AveragePool", pooling},
    {19, "Pad Resize", known_modes},
    {20, "ConstantOfShape IsInf IsNaN ReduceMax ReduceMin", NULL},
    {20, "DFT", fourier_axis},
    {20, "GridSample", grid_sample},
    {21, "QuantizeLinear", quantized_type},
    {21, "Cast CastLike QLinearMatMul " OF_ANY_TYPE, NULL},
    {22,
     "Acos Acosh Asin Asinh Atan Atanh Bernoulli Conv ConvTranspose Cos Cosh DeformConv Det Dropout Elu EyeLike GRU "
     "GlobalAveragePool GlobalLpPool GlobalMaxPool GridSample HardSigmoid HardSwish InstanceNormalization LSTM "
     "LpNormalization MaxRoiPool MaxUnpool Mish Multinomial NegativeLogLikelihoodLoss RNN RandomNormal "
     "RandomNormalLike RandomUniform RandomUniformLike RoiAlign Round Selu Sin Sinh Softplus Softsign Tan "
     "ThresholdedRelu",
     NULL},
    {22, "AveragePool LpPool MaxPool", pooling},
    {23, "Cast CastLike " OF_ANY_TYPE, NULL},
    {24, "SplitToSequence TopK " OF_ANY_TYPE, NULL},
    {24, "Attention", whole_mask},
    {24, "Cast CastLike", saturation},
    {25, "Cast CastLike " OF_ANY_TYPE, NULL},
    {27, "Range", NULL},
};

const char *uk_onnx_take_step(const uk_onnx_step *step) {
  const uk_onnx_schema *newer = step->newer->schema;
  for (size_t i = 0; i < UK_COUNT(steps); i++)
    if (steps[i].since == newer->since && uk_bytes_among(NAME(newer->name), steps[i].operators))
      return steps[i].check ? steps[i].check(step) : NULL;
  return differs(step, "may compute something else");
}
