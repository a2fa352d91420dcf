#include "check/check.h"

#include "check/rules.h"
#include "findings/offer.h"
#include "infer/infer.h"

static bool applies(const uk_rule *rule, const uk_format_ops *format) {
  return !rule->format || rule->format == format || rule->format == format->based_on;
}

static void run_level(uk_diagnosis *self, unknot_level level) {
  const uk_format_ops *format = self->model->format;
  for (int stage = UK_STAGE_SYNTAX; stage <= UK_STAGE_LAST; stage++) {
    for (uk_code code = 0; code < UK_CODE_COUNT; code++) {
      const uk_rule *rule = uk_rules[code];
      if (rule->check && rule->level == level && rule->stage == stage && applies(rule, format)) rule->check(self);
    }
    for (const uk_check_pass *pass = format->check->passes; level == UNKNOT_LEVEL_STRUCTURE && pass->run; pass++)
      if (pass->stage == stage) pass->run(self);
  }
}

static void withdraw_repairs(uk_diagnosis *self, const char *help) {
  for (uint32_t i = 0; i < self->findings.count; i++) {
    uk_finding *finding = self->findings.at[i];
    if (finding->fixable || finding->has_guess) finding->help = help;
    finding->fixable = finding->has_guess = false;
  }
}

static bool has_safe_repair(const uk_diagnosis *self) {
  for (uint32_t i = 0; i < self->repairs.count; i++)
    if (!self->repairs.at[i].kind->is_guess) return true;
  return false;
}

static void examine(uk_job *job, void *argument) {
  uk_diagnosis *self = argument;
  const uk_format_ops *format = self->model->format;
  if (self->sorter && unknot_sorter_backend(self->sorter) == UNKNOT_BACKEND_CUDA)
    uk_presort(job, &self->model, 1, self->sorter);
  run_level(self, UNKNOT_LEVEL_STRUCTURE);
  if (self->settings.stops_at_repair && has_safe_repair(self)) self->settings.level = UNKNOT_LEVEL_STRUCTURE;
  if (self->settings.level > UNKNOT_LEVEL_STRUCTURE && format->infer) {
    uk_infer(self);
    for (unknot_level level = UNKNOT_LEVEL_OPERATORS; level <= self->settings.level; level++) run_level(self, level);
  }
  if (format->check->propose_repairs) format->check->propose_repairs(self);
  if (self->settings.target && self->settings.target == format->check->hazard_target) uk_find_hazards(self);
  uk_check_feeds(self);
  if (format->read_only_help) withdraw_repairs(self, format->read_only_help);
  uk_add_repair_actions(self);
  uk_number_findings(self);
}

bool uk_loads(unknot_target target, const uk_model *model) {
  const uk_check_ops *ops = model->format->check;
  if (uk_targets[target].tool) target = uk_targets[target].tool;
  for (size_t i = 0; target && i < UK_COUNT(ops->targets); i++)
    if (ops->targets[i] == target) return true;
  return false;
}

/* A target that does not load the format has nothing to say of the model. */
static void drop_foreign_target(uk_diagnosis *self) {
  const uk_check_ops *ops = self->model->format->check;
  if (!self->settings.target || uk_loads(self->settings.target, self->model)) return;
  UK_PUSH(self->arena, self->notices,
          uk_format(self->arena, ops->other_target_notice, uk_named_target(&self->settings)->title));
  uk_set_target(self->arena->job, &self->settings, UNKNOT_TARGET_NONE, (uk_tool_release){0}, UK_PROVIDER_CPU);
}

/* Damage that only the later levels meet leaves the structure's findings and repairs standing. */
static void report_damage(uk_diagnosis *self, uk_unreadable damage) {
  uk_finding *finding = uk_add_finding(self, UK_CODE_MALFORMED, UNKNOT_ERROR, 0);
  if (!finding) return;
  finding->message = damage.message;
  finding->help = damage.help;
  uk_add_note(self, finding, "Operators, types and shapes could not be checked.");
  uk_number_findings(self);
}

uk_diagnosis *uk_diagnose(uk_model *model, uk_settings settings, unknot_sorter *sorter) {
  uk_job *job = model->arena->job;
  uk_diagnosis *self = uk_diagnosis_new(model, settings, sorter);
  if (self->unreadable.message) return self;
  drop_foreign_target(self);
  if (uk_try(job, examine, self)) return self;

  /* Rules look into messages that reading stepped over, and may find them damaged. */
  uk_arena_free(self->arena);
  uk_job failure = *job;
  bool was_deep = settings.level > UNKNOT_LEVEL_STRUCTURE;
  settings.level = UNKNOT_LEVEL_STRUCTURE;
  self = was_deep ? uk_diagnose(model, settings, sorter) : uk_diagnosis_new(model, settings, sorter);
  if (!was_deep) self->unreadable = uk_why_unreadable(self->arena, model, &failure);
  if (!self->unreadable.message) report_damage(self, uk_why_unreadable(self->arena, model, &failure));
  return self;
}

typedef struct hint {
  unknot_report *report;
  const uk_diagnosis *diagnosis;
  const bool *is_ignored;
} hint;

static void hint_at_hazards(uk_job *job, void *argument) {
  (void)job;
  const hint *self = argument;
  uk_diagnosis *trial = uk_diagnosis_new(self->diagnosis->model, UK_STRUCTURE_ONLY, NULL);
  const uk_check_ops *ops = trial->model->format->check;
  if (!ops->find_hazards) return;
  trial->scopes = self->diagnosis->scopes;
  uk_find_hazards(trial);
  uint64_t count = 0;
  for (uk_code code = 0; code < UK_CODE_COUNT; code++) count += self->is_ignored[code] ? 0 : uk_count_code(trial, code);
  if (count == 0) return;
  const char *target = uk_targets[ops->hazard_target].name;
  self->report->suggested_target = target;
  uk_report_add_notice(self->report, UNKNOT_NOTE,
                       uk_format(trial->arena, "The model meets %s of %s: see --target %s.",
                                 uk_counted(trial->arena, count, "known hazard"), ops->hazard_tool, target));
}

void uk_report_backend(unknot_report *report, const unknot_sorter *sorter) {
  report->backend = sorter && unknot_sorter_backend(sorter) == UNKNOT_BACKEND_CUDA ? "cuda" : "cpu";
}

void uk_read_codes(uk_arena *arena, const char *const *names, size_t count, const char *verb, bool *is_named) {
  if (count > 0) uk_require_argument(arena->job, names, "a list of codes");
  for (size_t i = 0; i < count; i++) {
    uk_require_argument(arena->job, names[i], "a code");
    uk_code code = uk_code_named(uk_bytes_of(names[i]));
    if (code == UK_CODE_COUNT)
      uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT, "there is no code \"%s\" to %s",
              uk_show(arena, uk_bytes_of(names[i])), verb);
    is_named[code] = true;
  }
}

unknot_report *uk_check(uk_job *job, uk_model *model, const unknot_check_options *given, uk_diagnosis **result) {
  unknot_check_options options = {0};
  uk_read_options(job, &options, sizeof options, given);
  unknot_report *report = uk_report_new(job, "check");
  bool is_ignored[UK_CODE_COUNT] = {0};
  uk_read_codes(report->arena, options.ignore, options.ignore_count, "ignore", is_ignored);

  uk_diagnosis *diagnosis = *result = uk_diagnose(model, uk_settings_of(job, &options), options.sorter);
  bool is_sound = uk_verdict_of(diagnosis) == UNKNOT_VERDICT_OK;
  for (uk_code code = 0; code < UK_CODE_COUNT; code++)
    if (is_ignored[code]) uk_ignore_code(diagnosis, code);
  if (options.baseline_count > 0) uk_apply_baseline(diagnosis, options.baseline, options.baseline_count);
  uk_report_diagnosis(report, diagnosis);
  uk_report_backend(report, options.sorter);
  if (options.strict && report->counts[UNKNOT_WARNING] > 0) report->exit_status = UK_MAX(report->exit_status, 1);

  /* A hint is not worth failing for, so damage that only the hazards meet is passed over. */
  if (is_sound && !options.target && !options.provider)
    (void)uk_try(job, hint_at_hazards, &(hint){report, diagnosis, is_ignored});
  return report;
}

typedef struct check_call {
  unknot_model *model;
  const unknot_check_options *options;
  unknot_report **report;
} check_call;

static void run_check(uk_job *job, void *argument) {
  const check_call *call = argument;
  uk_report_expect(job, call->report);
  uk_diagnosis *diagnosis = NULL;
  uk_report_hand_over(uk_check(job, uk_model_use(job, call->model), call->options, &diagnosis), call->report);
}

unknot_status unknot_check(unknot_model *model, const unknot_check_options *options, unknot_report **report,
                           unknot_error *error) {
  return uk_run(run_check, &(check_call){model, options, report}, error);
}
