/* Bounds, training, quantization and tables. */
#include "formats/onnx/opsets/steps/conditions.h"
#include "values/elements.h"

#include <float.h>
#include <math.h>

const char *uk_if_in_test_mode(const uk_onnx_step *step) {
  bool is_test = step->is_raising && uk_step_integer(step, "is_test", 0, 0) == 1 && step->draft->output_count == 1;
  return is_test ? uk_step_drop(step, "is_test") : uk_step_differs(step, "tells training from inference otherwise");
}

const char *uk_if_one_output(const uk_onnx_step *step) {
  return step->draft->output_count == 1 ? NULL : uk_step_differs(step, "has other optional outputs");
}

const char *uk_if_in_inference(const uk_onnx_step *step) {
  enum { TRAINING_MODE = 2 };
  if (step->is_raising) return uk_if_one_output(step);
  if (uk_draft_has_input(step->draft, TRAINING_MODE)) {
    if (!uk_step_holds_only(step, TRAINING_MODE, 0, 0)) return uk_step_needs_newer(step, "training");
    uk_step_set_input(step, TRAINING_MODE, "training_mode", NULL);
  }
  (void)uk_step_drop(step, "seed");
  return uk_if_one_output(step);
}

const char *uk_if_gemm_bias(const uk_onnx_step *step) {
  uk_element element = uk_onnx_data_element(step->draft);
  if (!step->is_raising && !uk_draft_has_input(step->draft, 2) && uk_element_has_content(element))
    uk_step_set_input(step, 2, "C", uk_onnx_scalar(step->draft->survey->scratch, element, 0));
  return NULL;
}

/* The bound that ONNX Runtime takes for one that is left out. Before opset 11 that is the largest float32, and from 12
 * the largest of the data's type. Up to 11 it computes float16 as float32, so that an infinity comes back as one. */
static double default_bound(uk_element element, uint32_t since) {
  if (element == UK_FLOAT16) return since <= 11 ? INFINITY : UK_FLOAT16_LARGEST;
  return element == UK_FLOAT64 && since >= 11 ? DBL_MAX : FLT_MAX;
}

const char *uk_if_clip_bounds(const uk_onnx_step *step) {
  static const char *const names[] = {"min", "max"};
  uk_onnx_draft *draft = step->draft;
  uk_element element = uk_onnx_data_element(draft);
  double older = default_bound(element, step->older->schema->since),
         newer = default_bound(element, step->newer->schema->since);
  for (uint32_t i = 0; i < UK_COUNT(names); i++) {
    if (uk_step_given(step, names[i]) || uk_draft_has_input(draft, i + 1) || (element && older == newer)) continue;
    if (!element) return uk_step_differs(step, "may have other default bounds");
    draft->differs = true;
    double bound = step->is_raising ? older : newer;
    uk_step_set_input(step, i + 1, names[i], uk_onnx_scalar(draft->survey->scratch, element, i ? bound : -bound));
  }
  uk_onnx_literal least, most;
  bool is_crossed = uk_draft_literal(draft, 1, &least) && uk_draft_literal(draft, 2, &most) && least.content.floats &&
                    most.content.floats && least.content.count && most.content.count &&
                    !(least.content.floats[0] <= most.content.floats[0]);
  return is_crossed && !step->is_raising && step->newer->schema->since == 11
             ? uk_step_needs_newer(step, "bounds that cross")
             : NULL;
}

const char *uk_if_per_tensor(const uk_onnx_step *step) {
  uk_type scale = uk_draft_input_type(step->draft, 1);
  if (step->is_raising) return NULL;
  return scale.has_rank && scale.rank == 0 ? uk_step_drop(step, "axis")
                                           : uk_step_needs_newer(step, "a scale that may be no scalar");
}

static bool is_float8(int64_t element) {
  return (element >= UK_FLOAT8_E4M3FN && element <= UK_FLOAT8_E5M2FNUZ) || element == UK_FLOAT8_E8M0;
}

/* How to saturate and to round concerns only a float8 result. */
const char *uk_if_float8_options(const uk_onnx_step *step) {
  uk_element to = step->draft->output_count ? step->draft->outputs->type.element : UK_NO_ELEMENT;
  if (step->is_raising || !to || is_float8(to)) return NULL;
  return uk_step_drop(step, step->newer->schema->since == 19 ? "saturate" : "round_mode");
}

const char *uk_if_saturation(const uk_onnx_step *step) {
  int64_t to = uk_step_integer(step, "to", 0, uk_draft_input_type(step->draft, 1).element);
  bool may_saturate = to <= 0 || to == UK_FLOAT8_E4M3FNUZ || to == UK_FLOAT8_E5M2FNUZ;
  return may_saturate ? uk_step_differs(step, "may turn an infinity into another float8") : uk_if_float8_options(step);
}

/* The type of the result used to be that of the zero point, or without one, uint8. */
const char *uk_if_quantized_type(const uk_onnx_step *step) {
  int64_t type = uk_step_integer(step, "output_dtype", 0, 0);
  bool is_implied =
      type == (uk_draft_has_input(step->draft, 2) ? uk_draft_input_type(step->draft, 2).element : UK_UINT8);
  return !step->is_raising && is_implied ? uk_step_drop(step, "output_dtype") : NULL;
}

static bool has_plain_keys(uk_arena *scratch, const uk_attribute *keys) {
  if (!keys->integers || keys->kind > UK_ATTRIBUTE_STRING) return false;
  uk_names seen;
  uk_names_init(&seen, scratch);
  for (uint32_t i = 0; i < keys->count; i++) {
    uk_text key = {.arena = scratch};
    uk_put(&key, "=");
    if (keys->kind == UK_ATTRIBUTE_STRING) uk_append(&key, keys->strings[i]);
    if (keys->kind == UK_ATTRIBUTE_INT) uk_print(&key, "%lld", (long long)keys->integers[i]);
    if (keys->kind == UK_ATTRIBUTE_FLOAT) {
      double number = keys->floats[i] == 0 ? 0 : keys->floats[i];
      if (isnan(number)) return false;
      uk_append(&key, (uk_bytes){(const char *)&number, sizeof number});
    }
    if (uk_intern(&seen, uk_text_bytes(&key)) != i + 1) return false;
  }
  return true;
}

/* From version 4, a NaN key matches any NaN, and the last of two equal keys counts. */
const char *uk_if_plain_keys(const uk_onnx_step *step) {
  static const char *const names[] = {"keys_floats", "keys_int64s", "keys_strings"};
  for (size_t i = 0; i < UK_COUNT(names); i++)
    if (uk_step_given(step, names[i]) && !has_plain_keys(step->draft->survey->scratch, uk_step_given(step, names[i])))
      return uk_step_differs(step, "may match a NaN or a repeated key otherwise");
  return NULL;
}
