/* The step of convert that gives a model the opset that is asked for, or one that its target takes. */
#include "formats/onnx/convert.h"

#include "formats/onnx/opsets/plan.h"

enum { OLDEST_OPSET = 9, WITH_FREE_INITIALIZERS = 4 /* an IR version */ };

typedef struct search {
  uk_conversion *conversion;
  uk_onnx_survey survey;
  uk_onnx_plan *plan;
  int64_t newest; /* of the opsets that the target takes */
} search;

/* The opset nearest to `start` that every node can be converted to, or 0. */
static int64_t nearest_reachable(search *self, int64_t start, int64_t newest) {
  uint32_t last = UK_NONE; /* what stood in the way of one opset is likely to stand in the way of the next */
  UK_EACH_OPSET(opset, start, OLDEST_OPSET, newest) {
    if (last != UK_NONE && uk_onnx_obstacle(&self->survey, self->plan, last, opset)) continue;
    last = uk_onnx_next_obstacle(&self->survey, self->plan, 0, opset);
    if (last == UK_NONE) return opset;
  }
  return 0;
}

static void advise(const search *self, uk_finding *finding, int64_t nearest) {
  const uk_settings *asked = &self->conversion->asked;
  uk_diagnosis *diagnosis = self->conversion->diagnosis;
  bool is_own = nearest == self->plan->from;
  finding->help = nearest ? uk_format(diagnosis->arena, "The nearest opset that can be reached is %lld%s.",
                                      (long long)nearest, is_own ? ", the model's own" : "")
                          : "Export the model again, with that opset.";
  if (nearest && !is_own && nearest <= self->newest && asked->input_count + asked->dim_count == 0)
    uk_offer_action(diagnosis, finding, uk_onnx_convert_action(diagnosis->arena, asked, nearest));
}

/* The nodes of one operator that have one reason are one finding. */
static void refuse(search *self, int64_t wanted) {
  uk_onnx_survey *survey = &self->survey;
  uk_diagnosis *diagnosis = self->conversion->diagnosis;
  const uk_model *model = survey->model;
  int64_t nearest = nearest_reachable(self, wanted, uk_onnx_newest_opset(UK_ONNX_STANDARD));
  uk_names reasons;
  uk_names_init(&reasons, survey->arena);
  UK_LIST(uk_finding *) findings = {0};
  for (uint32_t n = 0; (n = uk_onnx_next_obstacle(survey, self->plan, n, wanted)) != UK_NONE; n++) {
    const char *reason = uk_onnx_obstacle(survey, self->plan, n, wanted),
               *op = uk_show_name(survey->scratch, model, model->nodes.at[n].op);
    uk_name kind = uk_intern(&reasons, uk_bytes_of(uk_format(survey->scratch, "%s %s", op, reason)));
    if (kind > findings.count) {
      const char *message = uk_format(diagnosis->arena, "%s cannot be converted to opset %lld: it %s",
                                      uk_show_node_and_op(survey->scratch, model, n), (long long)wanted, reason);
      UK_PUSH(survey->arena, findings, uk_conversion_refuse(self->conversion, model->nodes.at[n].scope, message));
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): kinds count from 1 */
    uk_finding *finding = findings.at[kind - 1];
    if (!finding) continue;
    if (!finding->help) advise(self, finding, nearest);
    uk_add_site(diagnosis, finding, n, finding->site_count ? "likewise" : "is in the way");
  }
}

static void refuse_for_target(const search *self) {
  uk_conversion *conversion = self->conversion;
  uk_arena *arena = conversion->diagnosis->arena;
  uk_finding *finding =
      uk_conversion_refuse(conversion, 0,
                           uk_format(arena, "opset %u was asked for, and the target takes at most %lld",
                                     conversion->options.opset, (long long)self->newest));
  if (finding) finding->help = "Ask for no opset, and the target gets the nearest that it takes.";
}

/* 0 if there is none to change to. */
static int64_t choose_opset(search *self) {
  uk_conversion *conversion = self->conversion;
  int64_t asked = conversion->options.opset, wanted = asked ? asked : UK_MIN(self->plan->from, self->newest);
  if (conversion->asked.target && asked > self->newest) {
    refuse_for_target(self);
    return 0;
  }
  if (wanted == self->plan->from) return 0;
  const char *pinned = uk_onnx_opset_is_pinned(self->survey.model);
  if (pinned) {
    uk_finding *finding = uk_conversion_refuse(conversion, 0, "the model can have no other opset");
    if (finding) uk_add_note(conversion->diagnosis, finding, pinned);
    return 0;
  }
  int64_t found = asked ? asked : nearest_reachable(self, wanted, self->newest);
  if (asked && uk_onnx_next_obstacle(&self->survey, self->plan, 0, asked) != UK_NONE) found = 0;
  if (!found) refuse(self, wanted);
  return found;
}

/* Before IR version 4 every initializer was listed as an input. From then on, that makes it a mere default. */
static void drop_listed_initializers(uk_round *round) {
  const uk_model *model = round->model;
  uint32_t count = 0;
  for (uint32_t v = 0; v < model->values.count; v++) {
    if (model->values.at[v].kind != UK_VALUE_INPUT || !model->values.at[v].paired) continue;
    uk_edit_drop(&round->edits, model->values.at[v].span);
    count++;
  }
  if (count > 0 && uk_count_change(round))
    uk_log_change(round, "drop-input", UK_ASKED_FOR, 0,
                  uk_format(round->arena, "took %s off the list of inputs, which keeps them constant",
                            uk_counted(round->arena, count, "initializer")));
}

static void match_ir_version(uk_conversion *self, int64_t opset) {
  uk_model *model = self->draft.model;
  int64_t old = uk_onnx_ir_version(model), needed = uk_onnx_ir_needed(uk_format_state(self->diagnosis->inference));
  int64_t version = UK_MAX(UK_MIN(old, needed), uk_onnx_ir_of_opset(UK_ONNX_STANDARD, opset));
  if (version == old) return;
  uk_round round = uk_conversion_round(self);
  uk_onnx_set_ir_version(&round, version, UK_ASKED_FOR);
  if (old < WITH_FREE_INITIALIZERS) drop_listed_initializers(&round);
  uk_conversion_advance(self, &round);
}

static void require_known_opset(const uk_conversion *self) {
  uint32_t opset = self->options.opset, newest = uk_onnx_newest_opset(UK_ONNX_STANDARD);
  if (opset && (opset < OLDEST_OPSET || opset > newest))
    uk_fail(self->diagnosis->arena->job, UNKNOT_INVALID_ARGUMENT, "the opset must be from %d to %u, not %u",
            OLDEST_OPSET, newest, opset);
}

void uk_onnx_convert_opset(uk_conversion *self) {
  require_known_opset(self);
  if (!self->options.opset && !self->asked.target) return;
  uk_diagnosis *for_target =
      self->asked.target ? uk_diagnose(self->draft.model, uk_conversion_target(self), NULL) : self->diagnosis;
  search state = {.conversion = self, .survey = uk_onnx_survey_new(for_target)};
  state.plan = uk_onnx_plan_new(&state.survey, UK_ONNX_STANDARD);
  state.newest = uk_onnx_newest_opset_taken(state.survey.state, UK_ONNX_STANDARD);
  int64_t opset = 0;
  if (state.plan) {
    state.plan->may_add_nodes = true;
    opset = state.plan->to = choose_opset(&state);
  } else if (self->options.opset) {
    (void)uk_conversion_refuse(self, 0, "the model imports no opset of the standard domain to convert from");
  }
  uk_onnx_survey_free(&state.survey);
  uk_round round = uk_conversion_round(self);
  round.diagnosis = for_target;
  if (opset) uk_onnx_carry_out(&round, state.plan, UK_ASKED_FOR);
  if (for_target != self->diagnosis) uk_arena_free(for_target->arena);
  if (opset) uk_conversion_advance(self, &round);
  if ((opset || self->options.opset) && !self->is_refused)
    match_ir_version(self, uk_opset_version(self->draft.model, 0, 0));
}

void uk_onnx_fit_target(uk_conversion *self) {
  if (!self->asked.target) return;
  uk_conversion_repair(self);
  int64_t opset = uk_opset_version(self->draft.model, 0, 0);
  if (self->is_refused || !self->options.opset || opset == self->options.opset) return;
  uk_arena *arena = self->diagnosis->arena;
  uk_finding *finding = uk_conversion_refuse(
      self, 0, uk_format(arena, "the target cannot run the model at opset %u", self->options.opset));
  if (finding) finding->help = uk_format(arena, "The nearest opset at which it can is %lld.", (long long)opset);
}
