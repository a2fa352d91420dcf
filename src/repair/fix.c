/* fix works in rounds. Each applies the repairs of one step of the format's table, and then reads and checks its own
 * result, so that no repair acts on what another has changed, and the last check is of the very bytes that get written.
 */
#include "repair/fix.h"

#include "base/limits.h"
#include "repair/ops.h"
#include "repair/rebind.h"

/* Renaming a value can uncover a clash one level further out, so a model may need a round for each level. */
enum { MAX_ROUNDS = UK_MAX_NESTING + 64 };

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

/* Leaves the diagnosis with the repairs of the next round, and returns whether there are any. */
static bool choose_repairs(uk_diagnosis *diagnosis, const bool *may_guess) {
  uk_repair *repairs = diagnosis->repairs.at;
  for (uint32_t i = 0; i < diagnosis->repairs.count; i++)
    repairs[i].place = place_of(diagnosis->model, repairs[i].kind);
  UK_SORT(diagnosis->repairs, compare_repairs);
  uint32_t count = 0;
  for (uint32_t i = 0; i < diagnosis->repairs.count; i++) {
    uk_repair next = repairs[i];
    if (next.kind->is_guess && !(may_guess && may_guess[next.code])) continue;
    if (count > 0 && next.place / UK_KINDS_IN_A_STEP != repairs->place / UK_KINDS_IN_A_STEP) break;
    if (count == 0 || next.detail || next.kind != repairs[count - 1].kind || next.subject != repairs[count - 1].subject)
      repairs[count++] = next;
  }
  diagnosis->repairs.count = count;
  return count > 0;
}

static void make_round(uk_draft *draft, uk_change_log *log, uk_diagnosis *diagnosis) {
  const uk_repair_kind *kind = diagnosis->repairs.at->kind;
  uk_round round = uk_round_new(draft->model, log);
  round.diagnosis = diagnosis;
  round.is_guess = kind->is_guess;
  kind->apply(&round, diagnosis->repairs.at, diagnosis->repairs.count);
  uk_arena_free(diagnosis->arena);
  uk_draft_advance(draft, &round);
}

uk_diagnosis *uk_repair_draft(uk_draft *draft, uk_change_log *log, uk_settings settings, const bool *may_guess) {
  /* A guess may rest on inferred types, and come before a structural repair. */
  settings.stops_at_repair = !may_guess;
  uk_diagnosis *diagnosis = uk_diagnose(draft->model, settings, NULL);
  for (uint32_t rounds = 0; rounds < MAX_ROUNDS && choose_repairs(diagnosis, may_guess); rounds++) {
    make_round(draft, log, diagnosis);
    if (rounds + 1 == MAX_ROUNDS) settings.stops_at_repair = false;
    diagnosis = uk_diagnose(draft->model, settings, NULL);
  }
  return diagnosis;
}

static bool has_structural_error(const uk_diagnosis *diagnosis) {
  uint64_t count = 0;
  for (uk_code code = 0; code < UK_CODE_COUNT; code++)
    if (uk_rules[code]->level == UNKNOT_LEVEL_STRUCTURE) count += diagnosis->counts[code][UNKNOT_ERROR];
  return diagnosis->unreadable.message || count > diagnosis->has_deep_damage;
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
  report->may_replace_input = options.guess_count + options.rename_count == 0 && !has_structural_error(diagnosis);
  uk_change_log_finish(&log);
  uk_report_hand_over(report, call->report);
}

unknot_status unknot_fix(unknot_model *model, const unknot_fix_options *options, unknot_report **report,
                         unknot_error *error) {
  return uk_run(run_fix, &(fix_call){model, options, report}, error);
}
