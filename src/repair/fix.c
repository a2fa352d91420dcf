/* fix works in rounds. Each applies the repairs of one step of the format's table, and then reads and checks its own
 * result, so that no repair acts on what another has changed, and the last check is of the very bytes that get written.
 */
#include "repair/fix.h"

#include "base/limits.h"
#include "repair/ops.h"
#include "repair/rebind.h"

/* Where a kind stands in its format's table, counting the places in each step. */
static uint32_t place_of(const uk_model *model, const uk_repair_kind *kind) {
  const uk_repair_step *steps = model->format->repair->steps;
  for (uint32_t step = 0; steps[step].kinds[0]; step++)
    for (uint32_t i = 0; i < UK_KINDS_IN_A_STEP; i++)
      if (steps[step].kinds[i] == kind) return step * UK_KINDS_IN_A_STEP + i;
  uk_fail(model->arena->job, UNKNOT_INVALID_ARGUMENT, "a repair is missing from the table of %s", model->format->title);
}

static int compare_repairs(const void *left, const void *right) {
  const uk_repair *a = left, *b = right;
  if (a->place != b->place) return UK_COMPARE(a->place, b->place);
  return a->subject != b->subject ? UK_COMPARE(a->subject, b->subject) : UK_COMPARE(a->number, b->number);
}

/* Sorts the repairs, and drops repeats and the guesses that were not asked for. */
static void keep_wanted_repairs(uk_diagnosis *diagnosis) {
  const bool *may_guess = diagnosis->settings.may_guess;
  uk_repair *repairs = diagnosis->repairs.at;
  for (uint32_t i = 0; i < diagnosis->repairs.count; i++)
    repairs[i].place = place_of(diagnosis->model, repairs[i].kind);
  UK_SORT(diagnosis->repairs, compare_repairs);
  uint32_t count = 0;
  for (uint32_t i = 0; i < diagnosis->repairs.count; i++) {
    uk_repair next = repairs[i];
    if (next.kind->is_guess && !(may_guess && may_guess[next.code])) continue;
    if (count == 0 || next.detail || next.kind != repairs[count - 1].kind || next.subject != repairs[count - 1].subject)
      repairs[count++] = next;
  }
  diagnosis->repairs.count = count;
}

/* Returns whether the repairs changed anything. If so, the diagnosis is freed. */
static bool make_round(uk_draft *draft, uk_change_log *log, uk_diagnosis *diagnosis, const uk_repair *repairs,
                       uint32_t count) {
  uk_round round = uk_round_new(draft->model, log);
  round.diagnosis = diagnosis;
  round.is_guess = repairs->kind->is_guess;
  uint64_t before = log->count;
  repairs->kind->apply(&round, repairs, count);
  if (log->count == before) {
    uk_arena_free(round.arena);
    return false;
  }
  uk_arena_free(diagnosis->arena);
  uk_draft_advance(draft, &round);
  return true;
}

/* Makes the first step that changes anything, and returns whether there is one. */
static bool advance(uk_draft *draft, uk_change_log *log, uk_diagnosis *diagnosis) {
  keep_wanted_repairs(diagnosis);
  const uk_repair *repairs = diagnosis->repairs.at;
  for (uint32_t start = 0, end = 0, count = diagnosis->repairs.count; start < count; start = end) {
    while (end < count && repairs[end].place / UK_KINDS_IN_A_STEP == repairs[start].place / UK_KINDS_IN_A_STEP) end++;
    if (make_round(draft, log, diagnosis, repairs + start, end - start)) return true;
  }
  return false;
}

/* Most models need a few rounds. But a repair may uncover another fault of its kind, one level of nesting further out
 * or one node further on, so only repairs that undo each other can take more than this. */
static uint64_t most_rounds(const uk_model *model) {
  enum { SPARE_ROUNDS = 64, ROUNDS_FOR_A_NODE = 4 };
  return UK_MAX_NESTING + SPARE_ROUNDS + ROUNDS_FOR_A_NODE * (uint64_t)model->nodes.count;
}

uk_diagnosis *uk_repair_draft(uk_draft *draft, uk_change_log *log, uk_settings settings, const bool *may_guess) {
  settings.may_guess = may_guess;
  /* A guess may rest on inferred types, and come before a structural repair. */
  settings.stops_at_repair = !may_guess;
  for (uint64_t left = most_rounds(draft->model); left > 0; left--) {
    uk_diagnosis *diagnosis = uk_diagnose(draft->model, settings, NULL);
    if (!advance(draft, log, diagnosis)) return diagnosis;
  }
  uk_report_add_notice(log->report, UNKNOT_WARNING,
                       "The repairs did not come to an end, so fix stopped. That is a fault of unknot: please report "
                       "it. What is left is listed.");
  settings.stops_at_repair = false;
  return uk_diagnose(draft->model, settings, NULL);
}

typedef struct fix_call {
  unknot_model *model;
  const unknot_fix_options *options;
  unknot_report **report;
} fix_call;

static void run_fix(uk_job *job, void *argument) {
  const fix_call *call = argument;
  uk_report_expect(job, call->report);
  unknot_fix_options options = {0};
  uk_read_options(job, &options, sizeof options, call->options);
  uk_draft draft = {.original = uk_model_use(job, call->model), .model = call->model};
  uk_require_writable(draft.model);
  unknot_report *report = uk_report_new(job, "fix");
  uk_settings settings = uk_settings_of(job, &(unknot_check_options){.target = options.target,
                                                                     .target_version = options.target_version,
                                                                     .provider = options.provider,
                                                                     .inputs = options.inputs,
                                                                     .input_count = options.input_count,
                                                                     .dims = options.dims,
                                                                     .dim_count = options.dim_count,
                                                                     .only = options.only});
  bool may_guess[UK_CODE_COUNT] = {0};
  uk_read_codes(report->arena, options.guesses, options.guess_count, "guess", may_guess);
  uk_change_log log = uk_change_log_new(report);

  if (options.rename_count > 0 && !draft.model->unreadable.message) {
    uk_round round = uk_round_new(draft.model, &log);
    round.is_guess = true;
    uk_apply_renames(&round, options.renames, options.rename_count);
    uk_draft_advance(&draft, &round);
  }
  uk_diagnosis *diagnosis = uk_repair_draft(&draft, &log, settings, options.guess_count ? may_guess : NULL);
  if (diagnosis->unreadable.message && draft.arena) draft.model->unreadable = diagnosis->unreadable;
  if (!diagnosis->unreadable.message || draft.arena) uk_draft_deliver(&draft, report);
  uk_report_diagnosis(report, diagnosis);
  uk_change_log_finish(&log);
  uk_report_hand_over(report, call->report);
}

unknot_status unknot_fix(unknot_model *model, const unknot_fix_options *options, unknot_report **report,
                         unknot_error *error) {
  return uk_run(run_fix, &(fix_call){model, options, report}, error);
}
