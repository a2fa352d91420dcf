/* fix works in rounds. Each applies the repairs of one phase, and then reads and checks its own result, so that no
 * repair acts on what another has changed, and the last check is of the very bytes that get written. */
#include "base/limits.h"
#include "repair/changes.h"

/* Renaming a value can uncover a clash one level further out, so a model may need a round for each level. */
enum { MAX_ROUNDS = UK_MAX_NESTING + 64 };

/* Each phase takes the kinds of repair up to its `last`. */
static const struct {
  uk_repair_kind last;
  void (*apply)(uk_round *, const uk_repair *, uint32_t);
} phases[] = {{UK_REPAIR_DROP_BYTE_ORDER_MARK, uk_apply_drops},
              {UK_REPAIR_DROP_FUNCTION, uk_apply_drops},
              {UK_REPAIR_DROP_VALUE, uk_apply_drops},
              {UK_REPAIR_NAME_OUTPUT, uk_apply_renames},
              {UK_REPAIR_ADD_IDENTITY, uk_apply_identities},
              {UK_REPAIR_DROP_COLOCATION, uk_apply_tf_repairs},
              {UK_REPAIR_REORDER, uk_apply_reorders}};

static int compare_repairs(const void *left, const void *right) {
  const uk_repair *a = left, *b = right;
  return a->kind != b->kind ? UK_COMPARE(a->kind, b->kind) : UK_COMPARE(a->subject, b->subject);
}

static void apply_first_phase(uk_round *round, uk_diagnosis *diagnosis) {
  UK_SORT(diagnosis->repairs, compare_repairs);
  uk_repair *repairs = diagnosis->repairs.at;
  size_t phase = 0;
  while (phases[phase].last < repairs[0].kind) phase++;
  uint32_t count = 1;
  for (uint32_t i = 1; i < diagnosis->repairs.count && repairs[i].kind <= phases[phase].last; i++)
    if (compare_repairs(&repairs[i], &repairs[count - 1]) != 0) repairs[count++] = repairs[i];
  phases[phase].apply(round, repairs, count);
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
  unknot_report *report = uk_report_new(job, "fix");
  uk_change_log log = uk_change_log_new(report);

  uk_diagnosis *diagnosis = uk_diagnose(draft.model, options.target, NULL);
  for (uint32_t rounds = 0; diagnosis->repairs.count > 0 && rounds < MAX_ROUNDS; rounds++) {
    uk_round round = uk_round_new(draft.model, &log);
    apply_first_phase(&round, diagnosis);
    uk_arena_free(diagnosis->arena);
    uk_draft_advance(&draft, &round);
    diagnosis = uk_diagnose(draft.model, options.target, NULL);
  }
  if (!draft.original->unreadable.message) uk_draft_deliver(&draft, report);
  uk_report_diagnosis(report, diagnosis);
  uk_change_log_finish(&log);
  uk_report_hand_over(report, call->report);
}

unknot_status unknot_fix(unknot_model *model, const unknot_fix_options *options, unknot_report **report,
                         unknot_error *error) {
  return uk_run(run_fix, &(fix_call){model, options, report}, error);
}
