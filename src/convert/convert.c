/* convert takes a sound model through its format's steps. Like fix, it reads and checks its own result after each round
 * of edits. Unlike fix, it gives the whole of what was asked for, or nothing. */
#include "convert/repack.h"
#include "repair/fix.h"

static void diagnose(uk_conversion *self) {
  self->diagnosis = uk_diagnose(self->draft.model, (uk_settings){.level = UNKNOT_LEVEL_SHAPES}, NULL);
  /* A file that is too large has one error for that, which moving its weights out will cure. */
  bool will_shrink = self->options.external_data && self->draft.model->source.from.length > UK_MAX_PROTOBUF;
  self->is_refused =
      self->diagnosis->unreadable.message || uk_count_severity(self->diagnosis, UNKNOT_ERROR) > will_shrink;
}

uk_round uk_conversion_round(uk_conversion *self) {
  uk_round round = uk_round_new(self->draft.model, &self->log);
  round.diagnosis = self->diagnosis;
  return round;
}

void uk_conversion_advance(uk_conversion *self, uk_round *round) {
  uk_arena_free(self->diagnosis->arena);
  uk_draft_advance(&self->draft, round);
  diagnose(self);
}

uk_finding *uk_conversion_refuse(uk_conversion *self, uint32_t scope, const char *message) {
  self->is_refused = true;
  uk_finding *finding = uk_add_finding(self->diagnosis, UK_CODE_CANNOT_CONVERT, UNKNOT_ERROR, scope);
  if (finding) finding->message = message;
  return finding;
}

uk_settings uk_conversion_target(const uk_conversion *self) {
  uk_settings settings = uk_target_settings(&self->asked);
  settings.level = UNKNOT_LEVEL_SHAPES;
  return settings;
}

void uk_conversion_repair(uk_conversion *self) {
  uk_arena_free(self->diagnosis->arena);
  self->diagnosis = uk_repair_draft(&self->draft, &self->log, uk_conversion_target(self), NULL);
  self->is_refused = uk_verdict_of(self->diagnosis) != UNKNOT_VERDICT_OK;
}

/* Many a model in use has faults that its runtime lets pass, such as nodes out of order. Those are repaired first. */
static void repair_if_it_runs(uk_conversion *self) {
  uk_settings settings = {.target = self->draft.model->format->convert->runtime, .level = UNKNOT_LEVEL_SHAPES};
  uk_diagnosis *of_runtime = uk_diagnose(self->draft.model, settings, NULL);
  bool runs = uk_verdict_of(of_runtime) == UNKNOT_VERDICT_OK;
  uk_arena_free(of_runtime->arena);
  if (!runs) return;
  uk_arena_free(self->diagnosis->arena);
  self->diagnosis = uk_repair_draft(&self->draft, &self->log, (uk_settings){.level = UNKNOT_LEVEL_SHAPES}, NULL);
  self->is_refused = uk_verdict_of(self->diagnosis) != UNKNOT_VERDICT_OK;
}

static void take_steps(uk_conversion *self) {
  const uk_format_ops *format = self->draft.model->format;
  for (uk_convert_step *const *step = format->convert->steps; *step && !self->is_refused; step++) (*step)(self);
}

/* Says why nothing is written, and forgets the changes that were made on the way. */
static void report_refusal(uk_conversion *self, unknot_report *report) {
  report->changes.count = 0;
  self->log.count = 0;
  report->repacking = (uk_repacking){0};
  if (self->diagnosis->unreadable.message) return;
  if (uk_count_code(self->diagnosis, UK_CODE_CANNOT_CONVERT) > 0) {
    report->summary = "The model is sound, but cannot be converted as asked.";
    report->next_step = "Each finding says what prevents it.";
  } else if (self->draft.arena) {
    report->summary = "These errors are those that the converted model would have.";
  }
}

typedef struct convert_call {
  unknot_model *model;
  const unknot_convert_options *options;
  unknot_report **report;
} convert_call;

static void run_convert(uk_job *job, void *argument) {
  const convert_call *call = argument;
  uk_report_expect(job, call->report);
  uk_conversion self = {.draft = {.original = uk_model_use(job, call->model), .model = call->model}};
  unknot_check_options check = {0};
  uk_read_options(job, &self.options, sizeof self.options, call->options);
  uk_read_options(job, &check, sizeof check, self.options.check);
  uk_require_repack_options(job, &self.options);
  check.only = UNKNOT_LEVEL_ALL;
  self.asked = uk_settings_of(job, &check);
  const uk_format_ops *format = call->model->format;
  if (format && !format->convert)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "convert does not take %s models", format->title);
  unknot_report *report = uk_report_new(job, "convert");
  self.log = uk_change_log_new(report);

  diagnose(&self);
  if (self.is_refused && !self.diagnosis->unreadable.message) repair_if_it_runs(&self);
  if (!self.is_refused) take_steps(&self);
  uk_number_findings(self.diagnosis);
  uk_report_diagnosis(report, self.diagnosis);
  if (self.is_refused)
    report_refusal(&self, report);
  else
    uk_draft_deliver(&self.draft, report);
  uk_change_log_finish(&self.log);
  uk_report_hand_over(report, call->report);
}

unknot_status unknot_convert(unknot_model *model, const unknot_convert_options *options, unknot_report **report,
                             unknot_error *error) {
  return uk_run(run_convert, &(convert_call){model, options, report}, error);
}

const uk_rule uk_rule_cannot_convert = {
    .name = "cannot-convert",
    .summary = "The model cannot be converted as asked.",
    .meaning = "Only `unknot convert` reports this. The model is sound, but what was asked for would change what it "
               "computes, or cannot be written. Nothing is written then.",
    .example = "y = GridSample(x, grid)    # asked for opset 13, and the operator came in 16",
    .cure = "The finding names what is in the way and, for an opset, the nearest one that can be reached.",
    .level = UNKNOT_LEVEL_OPERATORS,
};
