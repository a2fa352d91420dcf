#include "values/findings.h"

static void report(uk_value_survey *survey, uint32_t node, const uk_constant *variance, double epsilon) {
  /* One that rounding took just below 0 is made up for by the epsilon. */
  bool is_negative = variance->arrives.lowest < 0 && variance->arrives.lowest + epsilon < 0;
  if (!is_negative || uk_is_guarded(survey, node)) return;
  uk_finding *finding = uk_add_value_fault(
      survey, (uk_value_fault){UK_CODE_NEGATIVE_VARIANCE, UNKNOT_WARNING, node, 0, variance, "takes its square root"});
  if (!finding || finding->message) return;
  finding->message = uk_format(
      survey->arena, "the variance %s of %s is negative, down to %s", uk_quote_constant(survey, variance),
      uk_show_node_and_op(survey->arena, survey->model, node), uk_show_float(survey->arena, variance->arrives.lowest));
  uk_add_note(survey->diagnosis, finding, "Its square root is NaN, and so is that channel of the result.");
  finding->help = "Look whether the mean and the variance were swapped, or a tool treated the variance as a weight.";
}

/* A normalization that is written out takes the root of a stored variance plus a stored epsilon. */
static void check_root(uk_value_survey *survey, uint32_t node) {
  uint32_t sum = uk_origin_of(survey, uk_input_use(survey, node, 0));
  uk_constant terms[2];
  if (uk_operation_of(survey, sum) != UK_OP_ADD || !uk_is_stored_input(survey, sum, 0) ||
      !uk_constant_input(survey, sum, 1, &terms[1]) || !uk_constant_input(survey, sum, 0, &terms[0]))
    return;
  bool is_second = terms[0].arrives.count < terms[1].arrives.count;
  report(survey, node, &terms[is_second], terms[!is_second].arrives.highest);
}

static void check_variances(uk_diagnosis *diagnosis) {
  uk_value_survey *survey = uk_survey_values(diagnosis);
  if (!survey) return;
  for (uint32_t i = 0; i < survey->suspects.count; i++) {
    uint32_t node = survey->suspects.at[i];
    uk_operation operation = uk_operation_of(survey, node);
    uk_constant variance;
    if (operation == UK_OP_ROOT || operation == UK_OP_INVERSE_ROOT)
      check_root(survey, node);
    else if (uk_variance_of(survey, node, &variance) && variance.arrives.lowest < 0)
      report(survey, node, &variance, uk_epsilon_of(survey, node));
  }
  uk_finish_value_faults(survey, UK_CODE_NEGATIVE_VARIANCE);
}

const uk_rule uk_rule_negative_variance = {
    .name = "negative-variance",
    .summary = "A batch normalization's stored variance is negative.",
    .meaning = "The variance is below 0 by more than the epsilon makes up for, so its square root is NaN. One of more "
               "than 1,024 channels, or in a side file, is read only with `--weights`.",
    .example = "y = BatchNormalization(x, scale, bias, variance, mean)    # the last two are swapped",
    .cure =
        "Export the model again. If a tool prunes, merges or quantizes its weights, keep the running variances out.",
    .level = UNKNOT_LEVEL_VALUES,
    .check = check_variances,
};
