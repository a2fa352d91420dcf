#include "values/findings.h"

typedef enum flaw { NO_FLAW, NOT_FINITE, ZERO, NEGATIVE } flaw;

/* Weights that are quantized in blocks have a matrix of scales, in which a block of zeros has 0, and the sign of a
 * block's largest weight may be kept. */
static flaw flaw_of(const uk_constant *scale) {
  const uk_statistics *numbers = &scale->arrives;
  bool is_blockwise = scale->type.rank > 1 && numbers->count > 1;
  if (numbers->finite < numbers->count) return NOT_FINITE;
  if (is_blockwise) return numbers->zeros == numbers->count ? ZERO : NO_FLAW;
  return numbers->zeros > 0 ? ZERO : numbers->lowest < 0 ? NEGATIVE : NO_FLAW;
}

static const char *say_flaw(const uk_value_survey *survey, const uk_constant *scale, flaw found) {
  const uk_statistics *numbers = &scale->arrives;
  if (found == ZERO) return uk_say_zeros(survey, scale);
  const char *verb = numbers->count == 1 ? "is" : "holds";
  if (found == NEGATIVE) return uk_format(survey->arena, "%s %s", verb, uk_show_float(survey->arena, numbers->lowest));
  uk_occurrences odd = numbers->nans.count > 0 ? numbers->nans : numbers->infinities;
  const char *what = numbers->nans.count > 0 ? "NaN" : "an infinity";
  if (numbers->count == 1) return uk_format(survey->arena, "is %s", what);
  return uk_format(survey->arena, "holds %s, first at %s", what,
                   uk_show_position(survey->arena, scale->type, odd.first));
}

static const char *consequence_of(flaw found, bool divides) {
  if (found == NEGATIVE) return "That turns the range around, so values that it was chosen for are clipped or negated.";
  if (divides) return "Every value is then quantized to the same few integers, whatever it was.";
  return found == ZERO ? "Every value that it scales becomes 0."
                       : "Every value that it scales becomes NaN or infinite.";
}

static void check_scale(uk_value_survey *survey, uint32_t node, uint32_t index) {
  uk_constant scale;
  flaw found = uk_constant_input(survey, node, index, &scale) ? flaw_of(&scale) : NO_FLAW;
  if (!found || uk_is_guarded(survey, node)) return;
  uk_finding *finding = uk_add_value_fault(
      survey, (uk_value_fault){UK_CODE_QUANTIZATION_SCALE, UNKNOT_WARNING, node, found, &scale, "takes it as a scale"});
  if (!finding || finding->message) return;
  finding->message =
      uk_format(survey->arena, "the scale %s of %s %s", uk_quote_constant(survey, &scale),
                uk_show_node_and_op(survey->arena, survey->model, node), say_flaw(survey, &scale, found));
  uk_add_note(survey->diagnosis, finding,
              consequence_of(found, uk_numbers_of(survey, node)->divisors & UK_INPUT(index)));
  finding->help = found == ZERO && (scale.is_narrowed || scale.type.element == UK_FLOAT16)
                      ? "A conversion to float16 turns a scale below 3e-08 into 0. Keep the scales in float32."
                      : "Calibration may have seen only zeros there, or a NaN. Calibrate again with real data, or "
                        "leave this node out of the quantization.";
}

static void check_scales(uk_diagnosis *diagnosis) {
  uk_value_survey *survey = uk_survey_values(diagnosis);
  if (!survey) return;
  for (uint32_t i = 0; i < survey->suspects.count; i++) {
    uint32_t node = survey->suspects.at[i];
    for (uint32_t scales = uk_numbers_of(survey, node)->scales; scales; scales &= scales - 1)
      check_scale(survey, node, (uint32_t)__builtin_ctz(scales));
  }
  uk_finish_value_faults(survey, UK_CODE_QUANTIZATION_SCALE);
}

const uk_rule uk_rule_quantization_scale = {
    .name = "quantization-scale",
    .summary = "A quantization scale is 0, negative or not finite.",
    .meaning = "The model loads and runs, and the values that pass through that scale are lost. A matrix of scales for "
               "blocks of weights may hold zeros and negative numbers, and is not reported for those.",
    .example = "q = QuantizeLinear(x, scale, zero_point)    # scale = 0",
    .cure = "Calibrate again, with data that reaches the node, or leave the node out of the quantization.",
    .level = UNKNOT_LEVEL_VALUES,
    .check = check_scales,
};
