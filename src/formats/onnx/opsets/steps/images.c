/* Windows, resizing and sampling. */
#include "formats/onnx/opsets/steps/conditions.h"

/* The two versions put an odd pad on opposite sides. */
const char *uk_if_explicit_pads(const uk_onnx_step *step) {
  const uk_attribute *kernel = uk_step_given(step, "kernel_shape");
  bool is_same = uk_step_may_be(step, "auto_pad", "SAME_UPPER SAME_LOWER"), is_even = kernel && kernel->integers;
  for (uint32_t i = 0; is_same && is_even && i < kernel->count; i++) {
    int64_t size = uk_step_integer(step, "kernel_shape", i, 0), stride = uk_step_integer(step, "strides", i, 1);
    is_even = uk_step_integer(step, "dilations", i, 1) == 1 && uk_step_integer(step, "output_padding", i, 0) == 0 &&
              stride >= 1 && size >= stride && (size - stride) % 2 == 0;
  }
  return (is_same && !is_even) || uk_step_given(step, "output_shape")
             ? uk_step_differs(step, "derives its pads otherwise")
             : NULL;
}

const char *uk_if_known_modes(const uk_onnx_step *step) {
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
        uk_step_may_be(step, lacking[i].attribute, lacking[i].words))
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

const char *uk_if_resize_coordinates(const uk_onnx_step *step) {
  enum { ROI = 1, SCALES, SIZES };
  uk_onnx_draft *draft = step->draft;
  const char *mode = "coordinate_transformation_mode",
             *rounding = old_nearest_mode(step, step->is_raising ? 1 : SCALES);
  bool is_linear = uk_step_is_text(step, "mode", "linear"),
       is_nearest = !uk_step_given(step, "mode") || uk_step_is_text(step, "mode", "nearest");
  bool is_alike =
      is_linear || (is_nearest && rounding && (step->is_raising || uk_step_is_text(step, "nearest_mode", rounding)));
  if (!is_alike || (!step->is_raising && !uk_step_is_text(step, mode, "asymmetric")))
    return uk_step_differs(step, "finds its pixels otherwise");
  draft->differs = true;
  if (step->is_raising) {
    uk_draft_set_input(draft, SCALES, uk_draft_input(draft, 1));
    uk_step_set_input(step, ROI, "roi", uk_onnx_vector(draft->survey->scratch, UK_FLOAT32, (uk_content){0}));
    uk_step_set_text(step, mode, "asymmetric");
    if (is_nearest) uk_step_set_text(step, "nearest_mode", rounding);
    return NULL;
  }
  if (uk_draft_has_input(draft, SIZES)) return uk_step_needs_newer(step, "its sizes");
  uk_draft_set_input(draft, 1, uk_draft_input(draft, SCALES));
  uk_draft_set_input(draft, SCALES, UK_ONNX_OMITTED);
  static const char *const unused[] = {"coordinate_transformation_mode", "nearest_mode", "cubic_coeff_a",
                                       "extrapolation_value"};
  for (size_t i = 0; i < UK_COUNT(unused); i++) (void)uk_step_drop(step, unused[i]);
  return NULL;
}

/* An input that is not needed used to be an empty tensor, and is now left out. */
const char *uk_if_resize_inputs(const uk_onnx_step *step) {
  static const char *const names[] = {"X", "roi", "scales"};
  for (uint32_t i = 1; i < UK_COUNT(names); i++) {
    if (step->is_raising && uk_step_is_empty(step, i)) uk_step_set_input(step, i, names[i], NULL);
    if (!step->is_raising && !uk_draft_has_input(step->draft, i))
      uk_step_set_input(step, i, names[i], uk_onnx_vector(step->draft->survey->scratch, UK_FLOAT32, (uk_content){0}));
  }
  return uk_if_known_modes(step);
}

const char *uk_if_roi_align(const uk_onnx_step *step) {
  const char *mode = "coordinate_transformation_mode";
  if (!step->is_raising)
    return uk_step_is_text(step, mode, "output_half_pixel") ? uk_step_drop(step, mode)
                                                            : uk_step_differs(step, "shifts by half a pixel");
  step->draft->differs = true;
  uk_step_set_text(step, mode, "output_half_pixel");
  return NULL;
}

/* ONNX Runtime has another kernel from AveragePool 19 on. Where padding counts towards an average, the
 * two agree only on pads that are all equal, and that no window hangs over. */
static bool may_count_pads_otherwise(const uk_onnx_step *step) {
  if (step->newer->schema->since != 19 || uk_step_integer(step, "count_include_pad", 0, 0) == 0) return false;
  const uk_attribute *pads = uk_step_given(step, "pads");
  bool is_uneven = uk_step_may_be(step, "auto_pad", "SAME_UPPER SAME_LOWER") || (pads && !pads->integers);
  for (uint32_t i = 1; pads && !is_uneven && i < pads->count; i++)
    is_uneven = uk_step_integer(step, "pads", i, 0) != uk_step_integer(step, "pads", 0, 0);
  return is_uneven || uk_step_integer(step, "ceil_mode", 0, 0) != 0;
}

/* With ceil_mode, versions and runtimes differ on a window that starts in the padding. No window starts there if the
 * stride and the end pad together are within the kernel. */
const char *uk_if_pooling(const uk_onnx_step *step) {
  const uk_attribute *kernel = uk_step_given(step, "kernel_shape");
  bool rounds_up = uk_step_integer(step, "ceil_mode", 0, 0) != 0, is_dilated = false;
  bool is_open = !kernel || !kernel->count || kernel->count > UK_MAX_CONTENT ||
                 uk_step_may_be(step, "auto_pad", "SAME_UPPER SAME_LOWER VALID");
  if (may_count_pads_otherwise(step)) return uk_step_differs(step, "may count its padding otherwise");
  for (uint32_t i = 0; kernel && i < UK_MIN(kernel->count, UK_MAX_CONTENT); i++) {
    int64_t size = uk_step_integer(step, "kernel_shape", i, 0), stride = uk_step_integer(step, "strides", i, 1),
            pad = uk_step_integer(step, "pads", kernel->count + i, 0);
    is_open |= size < 1 || stride < 1 || pad < 0 || pad > size - stride;
    is_dilated |= uk_step_integer(step, "dilations", i, 1) != 1;
  }
  if (rounds_up && is_open) return uk_step_differs(step, "may treat the last window of ceil_mode otherwise");
  bool is_needless =
      kernel && kernel->count && !is_dilated && !uk_onnx_attribute_named(step->older, uk_bytes_of("dilations"));
  return is_needless && !step->is_raising ? uk_step_drop(step, "dilations") : NULL;
}

const char *uk_if_grid_sample(const uk_onnx_step *step) {
  static const char *const modes[][2] = {{"bilinear", "linear"}, {"bicubic", "cubic"}};
  uk_type x = uk_draft_input_type(step->draft, 0);
  if (!step->is_raising && !(x.has_rank && x.rank == 4))
    return uk_step_needs_newer(step, "an input that may be no image");
  if (uk_step_given(step, "mode") && !uk_step_given(step, "mode")->strings)
    return uk_step_differs(step, "names its modes otherwise");
  for (size_t i = 0; i < UK_COUNT(modes); i++)
    if (uk_step_is_text(step, "mode", modes[i][!step->is_raising]))
      uk_step_set_text(step, "mode", modes[i][step->is_raising]);
  return NULL;
}
