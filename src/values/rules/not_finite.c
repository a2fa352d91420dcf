/* NaNs and infinities in constants. */
#include "values/elements.h"
#include "values/fate.h"
#include "values/findings.h"

#include <float.h>

typedef struct suspect {
  uk_value_survey *survey;
  uk_constant constant;
  uk_code code;
  uk_occurrences found;
  unsigned kinds;
  uk_fate fate;
} suspect;

static bool is_weight(const suspect *self) { return self->constant.stored.count > UK_FEW_NUMBERS; }

/* "is -inf", "holds 3 NaNs, the first at [2,7]". */
static const char *say_numbers(const suspect *self) {
  uk_arena *arena = self->survey->arena;
  const uk_statistics *stored = &self->constant.stored;
  bool is_nan = self->kinds & UK_NOT_A_NUMBER, is_pending = self->kinds & UK_ONCE_NARROWED;
  const char *infinity = self->kinds & UK_PLUS_INFINITY ? "inf" : "-inf";
  if (stored->count == 1 && is_pending)
    return uk_format(arena, "is %s, which a cast to float16 makes %s", uk_show_float(arena, stored->lowest), infinity);
  if (stored->count == 1) return uk_format(arena, "is %s", is_nan ? "NaN" : infinity);
  bool is_one = self->found.count == 1;
  const char *noun = is_nan       ? (is_one ? "NaN" : "NaNs")
                     : is_pending ? (is_one ? "number too large for float16" : "numbers too large for float16")
                                  : (is_one ? "infinity" : "infinities");
  return uk_format(arena, "holds %s %s, %sat %s", uk_number(arena, self->found.count), noun, is_one ? "" : "the first ",
                   uk_show_position(arena, self->constant.type, self->found.first));
}

static const char *say_fate(const suspect *self) {
  const uk_value_survey *survey = self->survey;
  uk_arena *arena = survey->arena;
  if (self->fate.outcome == UK_NEVER_READ) return ", and nothing reads it";
  if (uk_is_replaceable(survey, self->constant.definition)) return ", unless the caller feeds another value";
  if (self->fate.outcome == UK_AS_MEANT) return ", which may be meant: no node is known to compute with it";
  if (self->fate.node == UK_NONE) return ", which reaches an output";
  const char *node = uk_show_node_and_op(arena, survey->model, self->fate.node);
  if (self->fate.outcome == UK_LOST_SIGHT) return uk_format(arena, ", which reaches %s", node);
  if (self->fate.outcome == UK_SPOILS)
    return uk_format(arena, ", so %s gives %s", node, self->kinds & UK_NOT_A_NUMBER ? "NaN" : "NaN or infinities");
  return uk_format(arena, ", so %s gives NaN wherever %s is 0", node,
                   uk_quote(survey->diagnosis, survey->model->uses.at[self->fate.other_input].text));
}

static const char *advice_for(const suspect *self) {
  if (self->fate.outcome == UK_TIMES_ZERO && !(self->kinds & UK_PLUS_INFINITY))
    return "0 times an infinity is NaN. Mask by choosing between the two values, or with a large finite number.";
  if (self->code == UK_CODE_INFINITE_CONSTANT && (self->fate.is_narrowed || self->constant.type.element == UK_FLOAT16))
    return "A conversion to float16 turns anything past 65,504 into an infinity. Keep this part in float32.";
  return "Look for the number in the checkpoint. If it is not there, a later step brought it.";
}

static double largest_finite(uk_element element) {
  return element == UK_FLOAT16    ? UK_FLOAT16_LARGEST
         : element == UK_BFLOAT16 ? 0x1.fep127
         : element == UK_FLOAT64  ? DBL_MAX
                                  : FLT_MAX;
}

/* Only a mask has an evident cure. Each way that leads to one gets the finite number, unless it tests for the infinity.
 */
static void offer_finite_mask(const suspect *self, uk_finding *finding) {
  uk_value_survey *survey = self->survey;
  const uk_constant *constant = &self->constant;
  if (constant->stored.finite > constant->stored.zeros + constant->stored.overflowing.count) return;
  uint32_t holder = uk_producer(survey->model, constant->definition);
  bool is_fill = uk_operation_of(survey, holder) == UK_OP_FILL_WITH_ATTRIBUTE;
  uk_readers readers = uk_readers_of(survey, constant->definition);
  for (uint32_t i = 0; i < (is_fill ? 1 : readers.count); i++) {
    uk_fate fate = is_fill ? self->fate : uk_fate_through(survey, constant, self->kinds, readers.at[i]);
    if (fate.outcome != UK_TIMES_ZERO || fate.is_tested) continue;
    double largest = UK_MIN(largest_finite(fate.is_narrowed ? UK_FLOAT16 : constant->type.element),
                            largest_finite(uk_element_at(survey, fate.other_input)));
    uk_cure cure = {is_fill ? holder : readers.at[i].key, is_fill ? UK_NONE : readers.at[i].item, constant->definition,
                    largest};
    uk_offer_cure(survey, finding, self->code, cure,
                  uk_format(survey->arena, "makes it %s%s", self->kinds & UK_PLUS_INFINITY ? "" : "-",
                            uk_show_float(survey->arena, largest)));
  }
}

/* A weight has a finding of its own. The same few numbers come in every layer, and share one. */
static uk_finding *begin_finding(const suspect *self, unknot_severity severity) {
  uk_value_survey *survey = self->survey;
  const char *deed = self->fate.outcome == UK_TIMES_ZERO ? "multiplies by it" : "gets it";
  if (!is_weight(self) && self->fate.node != UK_NONE)
    return uk_add_value_fault(
        survey, (uk_value_fault){self->code, severity, self->fate.node, self->fate.outcome, &self->constant, deed});
  uk_finding *finding = uk_add_finding(survey->diagnosis, self->code, severity,
                                       uk_definition_scope(survey->model, self->constant.definition));
  if (!finding) return NULL;
  uk_show_constant(survey, finding, &self->constant);
  if (self->fate.node != UK_NONE) uk_add_site(survey->diagnosis, finding, self->fate.node, deed);
  return finding;
}

static void report(const suspect *self, unknot_severity severity) {
  uk_value_survey *survey = self->survey;
  uk_finding *finding = begin_finding(self, severity);
  if (finding && !finding->message) {
    finding->message = uk_format(survey->arena, "%s %s%s", uk_quote_constant(survey, &self->constant),
                                 say_numbers(self), say_fate(self));
    if (severity == UNKNOT_WARNING) finding->help = advice_for(self);
  }
  if (severity == UNKNOT_WARNING && self->fate.outcome == UK_TIMES_ZERO) offer_finite_mask(self, finding);
}

/* Where the search lost sight of the numbers, they are judged by their looks. A mask is -inf and one other number. */
static bool looks_accidental(const suspect *self) {
  const uk_statistics *stored = &self->constant.stored;
  if (self->kinds & UK_NOT_A_NUMBER) return is_weight(self) || self->fate.node == UK_NONE;
  return is_weight(self) && (self->fate.kinds & UK_PLUS_INFINITY || stored->lowest < stored->highest);
}

static void judge(suspect *self) {
  self->fate = uk_fate_of(self->survey, &self->constant, self->kinds);
  uk_outcome outcome = self->fate.outcome;
  bool is_harmful = outcome > UK_LOST_SIGHT || (outcome == UK_LOST_SIGHT && looks_accidental(self));
  if (is_harmful && !uk_is_replaceable(self->survey, self->constant.definition))
    report(self, UNKNOT_WARNING);
  else if (is_weight(self) && !(self->kinds & UK_ONCE_NARROWED) &&
           (outcome != UK_AS_MEANT || self->kinds & UK_NOT_A_NUMBER))
    report(self, UNKNOT_NOTE);
}

static unsigned signs_of(bool has_positive, bool has_negative) {
  return (has_positive ? UK_PLUS_INFINITY : 0U) | (has_negative ? UK_MINUS_INFINITY : 0U);
}

static void check_constant(uk_value_survey *survey, uk_ref definition) {
  const uk_model *model = survey->model;
  uk_type type = uk_fact_of(survey->diagnosis->inference, definition)->type;
  bool is_fill = uk_operation_of(survey, uk_producer(model, definition)) == UK_OP_FILL_WITH_ATTRIBUTE;
  bool is_complex = type.element == UK_COMPLEX64 || type.element == UK_COMPLEX128;
  uk_constant constant;
  if ((!uk_element_is_float(type.element) && !is_complex) ||
      (!survey->weights && !is_fill && uk_element_count(type) > UK_FEW_NUMBERS) ||
      !uk_constant_at(survey, definition, &constant) ||
      survey->diagnosis->scopes[model->scopes.at[uk_definition_scope(model, definition)].root].is_uncalled)
    return;
  const uk_statistics *stored = &constant.stored;
  if (stored->nans.count > 0)
    judge(&(suspect){survey, constant, UK_CODE_NAN_CONSTANT, stored->nans, UK_NOT_A_NUMBER, {0}});
  if (stored->infinities.count > 0) {
    unsigned kinds = signs_of(stored->infinities.count > stored->negative_infinities, stored->negative_infinities > 0);
    judge(&(suspect){survey, constant, UK_CODE_INFINITE_CONSTANT, stored->infinities, kinds, {0}});
  } else if (stored->overflowing.count > 0 && survey->casts_to_float16) {
    unsigned kinds = signs_of(stored->highest >= UK_FLOAT16_OVERFLOW, stored->lowest <= -UK_FLOAT16_OVERFLOW);
    judge(&(suspect){survey, constant, UK_CODE_INFINITE_CONSTANT, stored->overflowing, kinds | UK_ONCE_NARROWED, {0}});
  }
}

static void check_constants(uk_diagnosis *diagnosis) {
  uk_value_survey *survey = uk_survey_values(diagnosis);
  if (!survey) return;
  const uk_model *model = survey->model;
  for (uint32_t v = 0; v < model->values.count; v++)
    if (uk_value_defines(&model->values.at[v])) check_constant(survey, v | UK_VALUE_BIT);
  for (uint32_t i = 0; i < survey->constants.count; i++)
    check_constant(survey, model->nodes.at[survey->constants.at[i]].first_output);
  uk_finish_value_faults(survey, UK_CODE_NAN_CONSTANT);
  uk_finish_value_faults(survey, UK_CODE_INFINITE_CONSTANT);
}

const uk_rule uk_rule_nan_constant = {
    .name = "nan-constant",
    .summary = "A constant or a weight holds a NaN that the model computes with.",
    .meaning =
        "Whatever is computed from a NaN is NaN. Training diverged, or a conversion or a damaged file brought it. "
        "A NaN that is only compared with, chosen or used as padding stands for a missing value, and draws no "
        "warning. A tensor of more than 16 elements is read only with `--weights`.",
    .example = "y = MatMul(x, w)    # w[3,17] is NaN",
    .cure = "Export the model again from a sound checkpoint. `unknot blame --weights` names the step that brought it.",
    .level = UNKNOT_LEVEL_VALUES,
    .check = check_constants,
};

const uk_rule uk_rule_infinite_constant = {
    .name = "infinite-constant",
    .summary = "A constant or a weight holds an infinity that must give NaN.",
    .meaning = "0 times an infinity is NaN, so a mask that is multiplied by -inf spoils every position that it was to "
               "keep. A conversion to float16 makes an infinity of anything past 65,504, such as the lowest float32. "
               "Choosing or adding -inf before a Softmax, and an infinite bound, draw no warning. A tensor of more "
               "than 16 elements is read only with `--weights`.",
    .example = "scores = Add(scores, Mul(Sub(1, mask), lowest))    # lowest is -inf in float16",
    .cure = "Mask with Where, or with a finite number. `unknot fix --guess infinite-constant` gives a mask the largest "
            "finite one. Keep a weight that overflows in float32.",
    .level = UNKNOT_LEVEL_VALUES,
};
