#include "check/check.h"

#include "check/hazards/hazards.h"
#include "check/rules.h"
#include "formats/read.h"

typedef void rule(uk_diagnosis *self);

/* Duplicates and shadowing come before order, whose repair they can forbid. Frames need all that comes before. */
static rule *const onnx_rules[] = {uk_check_file,
                                   uk_find_onnx_uncalled,
                                   uk_check_onnx_declarations,
                                   uk_check_duplicates,
                                   uk_check_duplicate_functions,
                                   uk_check_onnx_shadowing,
                                   uk_check_undefined,
                                   uk_check_onnx_outputs,
                                   uk_check_order,
                                   uk_check_onnx_node_names,
                                   uk_check_recursion,
                                   uk_check_onnx_opsets,
                                   uk_check_onnx_external_data,
                                   uk_check_onnx_bindings,
                                   NULL};
static rule *const tensorflow_rules[] = {uk_check_file,
                                         uk_check_tf_nodes,
                                         uk_check_duplicates,
                                         uk_check_duplicate_functions,
                                         uk_check_undefined,
                                         uk_check_tf_returns,
                                         uk_check_order,
                                         uk_check_tf_references,
                                         uk_check_recursion,
                                         uk_check_tf_frames,
                                         NULL};

typedef struct examination {
  uk_diagnosis *diagnosis;
  unknot_target target;
} examination;

static void examine(uk_job *job, void *argument) {
  const examination *self = argument;
  uk_diagnosis *diagnosis = self->diagnosis;
  if (diagnosis->sorter && unknot_sorter_backend(diagnosis->sorter) == UNKNOT_BACKEND_CUDA)
    uk_presort(job, &diagnosis->model, 1, diagnosis->sorter);
  for (rule *const *next = diagnosis->model->format == UK_ONNX ? onnx_rules : tensorflow_rules; *next; next++)
    (*next)(diagnosis);
  if (self->target != UNKNOT_TARGET_NONE) uk_find_hazards(diagnosis, self->target);
  uk_number_findings(diagnosis);
}

uk_diagnosis *uk_diagnose(uk_model *model, unknot_target target, unknot_sorter *sorter) {
  uk_job *job = model->arena->job;
  if ((unsigned)target > UNKNOT_TARGET_TENSORRT)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "unknown target %d", (int)target);
  if (!model->unreadable.message) {
    /* Rules look into messages that reading stepped over, and may find them damaged. */
    examination attempt = {uk_diagnosis_new(model, sorter), target};
    if (uk_try(job, examine, &attempt)) return attempt.diagnosis;
    uk_model_give_up(model, job);
  }
  return uk_diagnosis_new(model, sorter);
}

static unknot_target natural_target(const uk_model *model) {
  return model->format == UK_ONNX ? UNKNOT_TARGET_TENSORRT : UNKNOT_TARGET_TENSORFLOW;
}

typedef struct hint {
  unknot_report *report;
  const uk_diagnosis *diagnosis;
  const bool *is_ignored;
} hint;

static void hint_at_hazards(uk_job *job, void *argument) {
  (void)job;
  const hint *self = argument;
  uk_diagnosis *trial = uk_diagnosis_new(self->diagnosis->model, NULL);
  trial->scopes = self->diagnosis->scopes;
  unknot_target target = natural_target(trial->model);
  uk_find_hazards(trial, target);
  uint64_t count = 0;
  for (uk_code code = 0; code < UK_CODE_COUNT; code++) count += self->is_ignored[code] ? 0 : uk_count_code(trial, code);
  if (count == 0) return;
  bool is_tensorrt = target == UNKNOT_TARGET_TENSORRT;
  uk_report_set_string(self->report, "suggested_target", is_tensorrt ? "tensorrt" : "tensorflow");
  uk_report_add_notice(self->report, UNKNOT_NOTE,
                       uk_format(trial->arena, "The model meets %s of %s: see --target %s.",
                                 uk_counted(trial->arena, count, "known hazard"),
                                 is_tensorrt ? "TensorRT" : "TensorFlow's optimizer",
                                 is_tensorrt ? "tensorrt" : "tensorflow"));
}

void uk_report_backend(unknot_report *report, const unknot_sorter *sorter) {
  uk_report_set_string(report, "backend",
                       sorter && unknot_sorter_backend(sorter) == UNKNOT_BACKEND_CUDA ? "cuda" : "cpu");
}

static void read_ignored(uk_arena *arena, const unknot_check_options *options, bool *is_ignored) {
  if (options->ignore_count > 0) uk_require_argument(arena->job, options->ignore, "ignore");
  for (size_t i = 0; i < options->ignore_count; i++) {
    uk_require_argument(arena->job, options->ignore[i], "a code to ignore");
    uk_bytes name = uk_bytes_of(options->ignore[i]);
    uk_code code = uk_code_named(name);
    if (code == UK_CODE_COUNT)
      uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT, "there is no code \"%s\" to ignore", uk_show(arena, name));
    is_ignored[code] = true;
  }
}

typedef struct check_call {
  unknot_model *model;
  const unknot_check_options *options;
  unknot_report **report;
} check_call;

static void run_check(uk_job *job, void *argument) {
  const check_call *call = argument;
  uk_report_expect(job, call->report);
  unknot_check_options options = {0};
  uk_read_options(job, &options, sizeof options, call->options);
  uk_model *model = uk_model_use(job, call->model);
  unknot_report *report = uk_report_new(job, "check");
  bool is_ignored[UK_CODE_COUNT] = {0};
  read_ignored(report->arena, &options, is_ignored);

  uk_diagnosis *diagnosis = uk_diagnose(model, options.target, options.sorter);
  bool is_sound = uk_verdict_of(diagnosis) == UNKNOT_VERDICT_OK;
  for (uk_code code = 0; code < UK_CODE_COUNT; code++)
    if (is_ignored[code]) uk_ignore_code(diagnosis, code);
  uk_report_diagnosis(report, diagnosis);
  uk_report_backend(report, options.sorter);
  if (options.strict && report->counts[UNKNOT_WARNING] > 0) report->exit_status = UK_MAX(report->exit_status, 1);

  /* A hint is not worth failing for, so damage that only the hazards meet is passed over. */
  if (is_sound && options.target == UNKNOT_TARGET_NONE)
    (void)uk_try(job, hint_at_hazards, &(hint){report, diagnosis, is_ignored});
  if (!model->unreadable.message && options.target != UNKNOT_TARGET_NONE && options.target != natural_target(model))
    uk_report_add_notice(report, UNKNOT_NOTE,
                         model->format == UK_ONNX ? "TensorFlow's hazards do not apply to an ONNX model."
                                                  : "TensorRT's hazards are looked for in ONNX models only.");
  uk_report_hand_over(report, call->report);
}

unknot_status unknot_check(unknot_model *model, const unknot_check_options *options, unknot_report **report,
                           unknot_error *error) {
  return uk_run(run_check, &(check_call){model, options, report}, error);
}
