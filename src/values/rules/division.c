/* Divisions by 0: by a constant, or by something that an epsilon was to keep above 0. The search for an epsilon also
 * comes upon the variances of written-out normalizations. */
#include "values/findings.h"

#include <float.h>
#include <math.h>

/* The search behind one divisor. */
typedef struct search {
  uk_value_survey *survey;
  uk_name_marks *seen; /* by node: an epsilon or a variance that has been reported */
  uint32_t divider;
  uint32_t steps_left;
} search;

static bool is_float16(const uk_value_survey *survey, uk_ref use) { return uk_element_at(survey, use) == UK_FLOAT16; }

/* NaN unless the node raises to one constant power. */
static double exponent_of(uk_value_survey *survey, uint32_t node) {
  uk_constant exponent;
  if (uk_operation_of(survey, node) != UK_OP_POWER || !uk_constant_input(survey, node, 1, &exponent)) return NAN;
  return exponent.arrives.count == 1 && exponent.arrives.finite ? exponent.arrives.lowest : NAN;
}

static bool squares(uk_value_survey *survey, uint32_t node) {
  uk_operation operation = uk_operation_of(survey, node);
  if (operation != UK_OP_MULTIPLY) return operation == UK_OP_SQUARE || exponent_of(survey, node) == 2;
  uk_ref a = uk_input_use(survey, node, 0), b = uk_input_use(survey, node, 1);
  return a != UK_NONE && b != UK_NONE && survey->model->uses.at[a].text == survey->model->uses.at[b].text;
}

/* The node that squares what this one sums, or UK_NONE. */
static uint32_t square_behind(uk_value_survey *survey, uint32_t node) {
  if (uk_operation_of(survey, node) != UK_OP_SUM) return UK_NONE;
  uint32_t square = uk_origin_of(survey, uk_input_use(survey, node, 0));
  return squares(survey, square) ? square : UK_NONE;
}

/* The smallest positive number of a type. It has to be a normal one where hardware flushes the others to 0, as it may
 * in the wider types, and where its reciprocal must be finite. */
static double smallest_epsilon(uk_element element, bool must_be_normal) {
  return element == UK_FLOAT16 ? (must_be_normal ? 0x1p-14 : 0x1p-24) : element == UK_FLOAT64 ? DBL_MIN : FLT_MIN;
}

static void offer_epsilon(uk_value_survey *survey, uk_finding *finding, uk_cure cure) {
  uk_offer_cure(survey, finding, UK_CODE_ZERO_EPSILON, cure,
                uk_format(survey->arena, "makes it %s", uk_show_float(survey->arena, cure.number)));
}

/* ---- zero-epsilon ---- */

static void word_epsilon(const search *self, uk_finding *finding, const uk_constant *epsilon, bool is_narrow) {
  uk_value_survey *survey = self->survey;
  bool is_logarithm = uk_operation_of(survey, self->divider) == UK_OP_LOGARITHM;
  finding->message =
      uk_format(survey->arena, "the epsilon %s %s, so %s can %s 0", uk_quote_constant(survey, epsilon),
                uk_say_zeros(survey, epsilon), uk_show_node_and_op(survey->arena, survey->model, self->divider),
                is_logarithm ? "take the logarithm of" : "divide by");
  uk_add_note(survey->diagnosis, finding,
              is_logarithm ? "The result is then -inf."
                           : "The result is then NaN or infinite, as it is when a normalization meets a row of zeros.");
  finding->help = is_narrow ? "float16 holds nothing between 0 and 6e-08, so a conversion turns 1e-12 into 0. Keep "
                              "these nodes in float32, or use a larger epsilon."
                            : "Give it a small positive value.";
}

/* Sums begin at 0, and sizes are clipped at 0, in working models too. So in a wider type than float16, only a 0 that is
 * added to a variance or a norm is taken for an epsilon. */
static bool is_epsilon(const search *self, uint32_t node, uint32_t other, bool is_narrow) {
  uk_value_survey *survey = self->survey;
  uint32_t origin = uk_origin_of(survey, uk_input_use(survey, node, other));
  uk_operation made_by = uk_operation_of(survey, origin);
  if (uk_is_stored_input(survey, node, other) || made_by == UK_OP_PRODUCT || made_by == UK_OP_POSITIVE) return false;
  return is_narrow ||
         (uk_operation_of(survey, node) == UK_OP_ADD && uk_operation_of(survey, self->divider) != UK_OP_LOGARITHM &&
          (made_by == UK_OP_NORM || made_by == UK_OP_ROOT || square_behind(survey, origin) != UK_NONE));
}

static void check_epsilon(const search *self, uint32_t node, uint32_t index, bool is_under_root) {
  uk_value_survey *survey = self->survey;
  uk_constant epsilon;
  if (!uk_constant_input(survey, node, index, &epsilon) || epsilon.arrives.count != 1 || !epsilon.arrives.zeros) return;
  uk_ref use = uk_input_use(survey, node, index);
  bool is_narrow = epsilon.is_narrowed || epsilon.type.element == UK_FLOAT16;
  bool is_spread = uk_operation_of(survey, uk_producer(survey->model, epsilon.definition)) != UK_OP_CONSTANT &&
                   !(epsilon.definition & UK_VALUE_BIT);
  if (is_spread || !uk_element_is_float(uk_element_at(survey, use)) || !is_epsilon(self, node, !index, is_narrow) ||
      uk_is_guarded(survey, self->divider) || uk_name_mark(self->seen, node, 1))
    return;
  const char *deed = uk_operation_of(survey, node) == UK_OP_ADD ? "adds it" : "takes it as the least value";
  uk_finding *finding = uk_add_value_fault(
      survey, (uk_value_fault){UK_CODE_ZERO_EPSILON, UNKNOT_WARNING, node, is_narrow, &epsilon, deed});
  if (finding && !finding->message) word_epsilon(self, finding, &epsilon, is_narrow);
  bool is_inverted = !is_under_root && uk_operation_of(survey, self->divider) != UK_OP_DIVIDE;
  double number = smallest_epsilon(is_narrow ? UK_FLOAT16 : uk_element_at(survey, use), is_inverted);
  /* Behind a cast that serves only this node, the constant itself is changed. */
  bool is_own = uk_maker_of(survey, use) == epsilon.first_reader &&
                uk_readers_of(survey, survey->model->uses.at[use].definition).count == 1;
  offer_epsilon(
      survey, finding,
      (uk_cure){is_own ? epsilon.first_reader : node, is_own ? epsilon.first_use : use, epsilon.definition, number});
}

static void check_epsilon_attribute(uk_value_survey *survey, uint32_t node) {
  enum { ATTRIBUTE = 2 }; /* a kind apart from those above */
  uk_constant variance;
  bool is_stored = uk_numbers_of(survey, node)->variances;
  if (is_stored && !(uk_variance_of(survey, node, &variance) && variance.arrives.zeros > 0)) return;
  if (uk_epsilon_of(survey, node) != 0 || uk_is_guarded(survey, node)) return;
  uk_finding *finding =
      uk_add_value_fault(survey, (uk_value_fault){UK_CODE_ZERO_EPSILON, UNKNOT_WARNING, node, ATTRIBUTE + is_stored,
                                                  is_stored ? &variance : NULL, "has an epsilon of 0"});
  if (finding && !finding->message) {
    const char *name = uk_show_node_and_op(survey->arena, survey->model, node);
    finding->message = is_stored ? uk_format(survey->arena, "the epsilon of %s is 0, and its variance %s %s", name,
                                             uk_quote_constant(survey, &variance), uk_say_zeros(survey, &variance))
                                 : uk_format(survey->arena, "the epsilon of %s is 0, so it can divide by 0", name);
    uk_add_note(survey->diagnosis, finding,
                is_stored ? "Such a channel's result is NaN or infinite."
                          : "The result is NaN wherever it normalizes a row of zeros.");
    finding->help = "Give it a small positive value, such as 1e-05.";
  }
  double number = smallest_epsilon(is_float16(survey, uk_input_use(survey, node, 0)) ? UK_FLOAT16 : UK_FLOAT32, false);
  offer_epsilon(survey, finding, (uk_cure){node, UK_NONE, UK_NONE, number});
}

/* ---- float16-variance ---- */

static void check_variance(const search *self, uint32_t sum) {
  uk_value_survey *survey = self->survey;
  uint32_t square = square_behind(survey, sum);
  if (square == UK_NONE || !is_float16(survey, uk_input_use(survey, square, 0)) || uk_name_mark(self->seen, sum, 1))
    return;
  uk_finding *finding = uk_add_value_fault(
      survey, (uk_value_fault){UK_CODE_FLOAT16_VARIANCE, UNKNOT_NOTE, square, 0, NULL, "squares in float16"});
  if (!finding || finding->message) return;
  finding->message =
      uk_format(survey->arena, "%s squares in float16 for a normalization, which overflows for a value past 255",
                uk_show_node_and_op(survey->arena, survey->model, square));
  uk_add_note(survey->diagnosis, finding,
              "The whole row then becomes 0 or NaN. A runtime that fuses these nodes, or computes them in float32, may "
              "hide it.");
  finding->help = "If the results are wrong, keep the normalization in float32, or export it as one operator.";
}

/* ---- The search ---- */

static void search_behind(search *self, uk_ref use, bool is_under_root) {
  uk_value_survey *survey = self->survey;
  uint32_t node = uk_origin_of(survey, use);
  if (node == UK_NONE || self->steps_left == 0) return;
  self->steps_left--;
  uk_operation operation = uk_operation_of(survey, node);
  uk_ref first = uk_input_use(survey, node, 0), second = uk_input_use(survey, node, 1);
  if (operation == UK_OP_ROOT || exponent_of(survey, node) == 0.5) {
    search_behind(self, first, true);
  } else if (operation == UK_OP_MULTIPLY) {
    search_behind(self, first, false);
    search_behind(self, second, false);
  } else if (operation == UK_OP_SUM) {
    if (is_under_root) check_variance(self, node);
  } else if (operation == UK_OP_ADD || operation == UK_OP_MAXIMUM || operation == UK_OP_CLIP) {
    if (operation == UK_OP_CLIP || uk_input_use(survey, node, 2) == UK_NONE)
      check_epsilon(self, node, 1, is_under_root);
    if (operation != UK_OP_CLIP && uk_input_use(survey, node, 2) == UK_NONE)
      check_epsilon(self, node, 0, is_under_root);
    /* Past a floor, a 0 does no harm, but a variance still overflows. */
    uint32_t behind = uk_origin_of(survey, uk_is_stored_input(survey, node, 0) ? second : first);
    if (uk_operation_of(survey, behind) == UK_OP_ROOT)
      check_variance(self, uk_origin_of(survey, uk_input_use(survey, behind, 0)));
    else if (is_under_root)
      check_variance(self, behind);
  }
}

/* ---- zero-divisor ---- */

static void check_constant_divisor(uk_value_survey *survey, uint32_t node, uint32_t index, const uk_constant *divisor) {
  /* Exporters write an infinity as 1 / 0. */
  bool is_only_constants = index == 0 || uk_is_stored_input(survey, node, 0);
  if (!divisor->arrives.zeros || (is_only_constants && divisor->stored.count == 1 && !divisor->is_narrowed) ||
      uk_is_guarded(survey, node))
    return;
  bool is_float = uk_element_is_float(uk_element_at(survey, uk_input_use(survey, node, index)));
  uk_finding *finding = uk_add_value_fault(
      survey, (uk_value_fault){UK_CODE_ZERO_DIVISOR, UNKNOT_WARNING, node, is_float, divisor, "divides by it"});
  if (!finding || finding->message) return;
  finding->message =
      uk_format(survey->arena, "%s divides by %s, which %s", uk_show_node_and_op(survey->arena, survey->model, node),
                uk_quote_constant(survey, divisor), uk_say_zeros(survey, divisor));
  uk_add_note(survey->diagnosis, finding,
              is_float ? "The result is infinite, or NaN where 0 is divided."
                       : "Integers have no result for that, so a runtime fails or crashes there.");
  finding->help = divisor->is_narrowed || divisor->type.element == UK_FLOAT16
                      ? "A conversion to float16 turns a number below 3e-08 into 0. Keep this node in float32."
                      : "Correct the constant in the code that made the model.";
}

/* The input that a node divides by, or takes the logarithm of; else UK_NONE. */
static uint32_t divisor_of(uk_value_survey *survey, uint32_t node) {
  switch (uk_operation_of(survey, node)) {
  case UK_OP_DIVIDE: return 1;
  case UK_OP_RECIPROCAL:
  case UK_OP_INVERSE_ROOT:
  case UK_OP_LOGARITHM: return 0;
  default: return exponent_of(survey, node) < 0 ? 0 : UK_NONE;
  }
}

static void check_divisions(uk_diagnosis *diagnosis) {
  enum { LONGEST_SEARCH = 8 };
  uk_value_survey *survey = uk_survey_values(diagnosis);
  if (!survey) return;
  uk_name_marks seen = {.arena = survey->arena};
  for (uint32_t i = 0; i < survey->suspects.count; i++) {
    uint32_t node = survey->suspects.at[i], index = divisor_of(survey, node);
    uk_operation operation = uk_operation_of(survey, node);
    uk_constant divisor;
    if (uk_numbers_of(survey, node)->epsilon != 0) check_epsilon_attribute(survey, node);
    if (index == UK_NONE) continue;
    if (!uk_constant_input(survey, node, index, &divisor))
      search_behind(&(search){survey, &seen, node, LONGEST_SEARCH}, uk_input_use(survey, node, index),
                    operation == UK_OP_INVERSE_ROOT || exponent_of(survey, node) == -0.5);
    else if (operation != UK_OP_LOGARITHM) /* that of a mask is how some models write -inf */
      check_constant_divisor(survey, node, index, &divisor);
  }
  uk_finish_value_faults(survey, UK_CODE_ZERO_EPSILON);
  uk_finish_value_faults(survey, UK_CODE_ZERO_DIVISOR);
  uk_finish_value_faults(survey, UK_CODE_FLOAT16_VARIANCE);
}

const uk_rule uk_rule_zero_epsilon = {
    .name = "zero-epsilon",
    .summary = "An epsilon that should keep a divisor above 0 is 0 itself.",
    .meaning = "The model runs, and gives NaN for a row of zeros, such as padding or silence. The usual cause is a "
               "conversion to float16, which has no positive number below 6e-08. The epsilon may be a constant that is "
               "added or taken as a lower bound before a division or a logarithm, or a normalization's attribute.",
    .example = "y = Div(x, Sqrt(Add(variance, eps)))    # eps was 1e-12, and is float16",
    .cure = "Keep the normalization in float32, or use an epsilon that float16 holds. "
            "`unknot fix --guess zero-epsilon` makes it the smallest positive number.",
    .level = UNKNOT_LEVEL_VALUES,
    .check = check_divisions,
};

const uk_rule uk_rule_zero_divisor = {
    .name = "zero-divisor",
    .summary = "A node divides by a constant that is 0.",
    .meaning = "The result is infinite or NaN, and for integers the run fails. A result that is only tested or chosen "
               "from is not reported.",
    .example = "y = Div(x, std)    # std = [0.229, 0, 0.225]",
    .cure = "Correct the constant. If it was too small for float16, keep the node in float32.",
    .level = UNKNOT_LEVEL_VALUES,
};

const uk_rule uk_rule_float16_variance = {
    .name = "float16-variance",
    .summary = "A written-out normalization squares its input in float16.",
    .meaning = "The largest float16 is 65,504, so the square of anything past 255 is infinite, and the normalized row "
               "becomes 0 or NaN. Activations of large transformers do grow that far. It depends on the data and on "
               "the runtime, so this is a note.",
    .example = "variance = ReduceMean(Pow(x, 2))    # x is float16",
    .cure = "Keep the nodes from the square to the division in float32, or export the normalization as one operator, "
            "which runtimes compute in float32.",
    .level = UNKNOT_LEVEL_VALUES,
};
