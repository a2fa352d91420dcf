/* Nodes that are written for another opset than their model imports, and opsets that the target does not take.
 * Either such nodes are converted, or the whole model is. */
#include "formats/onnx/opsets/defaults.h"
#include "formats/onnx/opsets/plan.h"

enum {
  OLDEST_OPSET = 7, /* of the standard domain, to convert to: ONNX Runtime supports none before it */
  NAMED_OBSTACLES = 5
};

/* A fault that a conversion would cure. */
typedef struct motive {
  const uk_fault_record *fault;
  bool is_local; /* converting its node is enough */
} motive;

typedef struct search {
  uk_onnx_proposals *proposals;
  uk_onnx_survey *survey;
  uk_onnx_plan *plan;
  int64_t oldest, newest; /* of the opsets to choose from */
  uk_name_marks hopeless; /* operators with a node that no opset has a kernel for */
  UK_LIST(motive) motives;
} search;

#define EACH_OPSET(opset, self, start) UK_EACH_OPSET(opset, start, (self)->oldest, (self)->newest)

static const char *obstacle(search *self, uint32_t node, int64_t to) {
  return uk_onnx_obstacle(self->survey, self->plan, node, to);
}

/* As bits: the opsets at which some release takes a node as it stands. */
static uint64_t valid_forms(search *self, const uk_onnx_draft *draft, uk_onnx_schemas history) {
  uint64_t forms = 0;
  const uk_onnx_schema *tried = NULL;
  bool fits = false;
  for (int64_t opset = self->oldest; opset <= uk_onnx_newest_opset(self->plan->domain); opset++) {
    const uk_onnx_schema *schema = uk_onnx_version_at(history, opset);
    if (schema != tried)
      fits = schema && schema->known[UK_ONNX_CHECKER].last && !(schema->flags & UK_ONNX_DEPRECATED) &&
             !uk_onnx_violation_of(draft, uk_onnx_cached_signature(self->survey->state, schema));
    tried = schema;
    forms |= (uint64_t)fits << opset;
  }
  return forms;
}

/* Of the opsets in `forms`, the nearest to `start`, or 0. */
static int64_t nearest_form(const search *self, uint64_t forms, int64_t start) {
  int64_t newest = uk_onnx_newest_opset(self->plan->domain);
  UK_EACH_OPSET(opset, UK_MIN(start, newest), self->oldest, newest) if (forms >> opset & 1) return opset;
  return 0;
}

/* The opset that a faulty node is written for: the nearest at which it is valid, if it means the same at all of those.
 * A wrong type alone does not show that it was written for another than its own. 0 if there is none. */
static int64_t find_form(search *self, const uk_fault_record *fault, int64_t own) {
  uk_onnx_schemas history = uk_onnx_history_of(self->survey->model, self->plan, fault->node);
  uk_onnx_draft draft = uk_onnx_draft_of(self->survey, fault->node);
  uint64_t forms = valid_forms(self, &draft, history);
  int64_t form = nearest_form(self, forms, own);
  if (fault->kind == UK_ONNX_INPUT_TYPE || fault->kind == UK_ONNX_OUTPUT_TYPE) forms |= (uint64_t)1 << own;
  return form && !uk_onnx_differs_among(&draft, history, form, forms) ? form : 0;
}

static bool may_be_of_form(const uk_model *model, const uk_fault_record *fault) {
  switch (fault->kind) {
  case UK_ONNX_INPUT_COUNT: /* an input that is missing may have been lost, even if it is optional elsewhere */
    return model->nodes.at[fault->node].input_count > fault->signature->inputs.most;
  case UK_ONNX_OP_TOO_NEW:
  case UK_ONNX_OP_DEPRECATED:
  case UK_ONNX_EMPTY_INPUT:
  case UK_ONNX_ATTRIBUTES_MOVED:
  case UK_ONNX_UNKNOWN_ATTRIBUTE:
  case UK_ONNX_MISSING_ATTRIBUTE:
  case UK_ONNX_ATTRIBUTE_VALUE:
  case UK_ONNX_INPUT_TYPE:
  case UK_ONNX_OUTPUT_TYPE: return true;
  default: return false;
  }
}

static bool can_reach_any(search *self, uint32_t node, int64_t own) {
  EACH_OPSET(opset, self, UK_MIN(own, self->newest)) if (!obstacle(self, node, opset)) return true;
  return false;
}

/* A warning alone does not change the opset of a model that works. */
static bool is_error(const uk_fault_record *fault) {
  return fault->finding && fault->finding->severity == UNKNOT_ERROR;
}

static void consider_kernel(search *self, const uk_fault_record *fault, int64_t own) {
  uk_name op = self->survey->model->nodes.at[fault->node].op;
  if (!is_error(fault) || uk_name_marked(&self->hopeless, op)) return;
  self->plan->lacks_kernel[fault->node] = true;
  if (can_reach_any(self, fault->node, own)) {
    UK_PUSH(self->survey->arena, self->motives, (motive){fault, false});
    return;
  }
  self->plan->lacks_kernel[fault->node] = false;
  uk_name_mark(&self->hopeless, op, 1);
  uk_onnx_mark_unfixable(self->proposals, fault->finding);
}

static void consider_form(search *self, const uk_fault_record *fault, int64_t own) {
  int64_t form = find_form(self, fault, own);
  bool is_local = false, is_curable = false;
  if (form && form != own) {
    self->plan->written_for[fault->node] = (uint8_t)form;
    uk_onnx_draft draft = uk_onnx_draft_of(self->survey, fault->node);
    is_local = !uk_onnx_convert_to(&draft, self->plan, own) && draft.changes.count > 0;
    is_curable = is_local || (is_error(fault) && can_reach_any(self, fault->node, own));
  }
  if (is_curable)
    UK_PUSH(self->survey->arena, self->motives, (motive){fault, is_local});
  else if (fault->kind != UK_ONNX_INPUT_TYPE) /* which a conversion of the input may cure */
    uk_onnx_mark_unfixable(self->proposals, fault->finding);
  if (!is_curable && fault->kind == UK_ONNX_INPUT_TYPE) self->plan->written_for[fault->node] = 0;
}

static void consider(search *self, const uk_fault_record *fault) {
  const uk_model *model = self->survey->model;
  if (fault->kind == UK_ONNX_OPSET_TOO_NEW && model->opsets.at[fault->index].domain == self->plan->name &&
      is_error(fault))
    UK_PUSH(self->survey->arena, self->motives, (motive){fault, false});
  if (fault->node == UK_NONE || model->nodes.at[fault->node].domain != self->plan->name) return;
  int64_t own = uk_onnx_own_opset(model, fault->node);
  if (own < 1 || own > uk_onnx_newest_opset(self->plan->domain)) return;
  if (fault->kind == UK_ONNX_OPSET_CONFLICT)
    UK_PUSH(self->survey->arena, self->motives, (motive){fault, false});
  else if (fault->kind == UK_ONNX_NO_KERNEL)
    consider_kernel(self, fault, own);
  else if (may_be_of_form(model, fault) && !uk_onnx_holds_default(self->survey, fault))
    consider_form(self, fault, own);
}

/* Puts a note on the first finding that is at stake. */
static void explain(search *self, const char *note) {
  const motive *chosen = self->motives.at;
  for (uint32_t i = self->motives.count; i-- > 0;)
    if (!self->motives.at[i].is_local) chosen = &self->motives.at[i];
  uk_diagnosis *diagnosis = self->proposals->diagnosis;
  if (chosen->fault->finding) uk_add_note(diagnosis, chosen->fault->finding, uk_format(diagnosis->arena, "%s", note));
}

/* As bits: the other opsets at which every node is valid as it stands, if some node is not at the model's. */
static uint64_t find_common_forms(const search *self) {
  const uk_onnx_plan *plan = self->plan;
  bool has_strays = false;
  for (uint32_t i = 0; i < self->motives.count; i++)
    has_strays |= self->motives.at[i].fault->node != UK_NONE && plan->written_for[self->motives.at[i].fault->node];
  return has_strays ? uk_onnx_valid_opsets(self->survey->inference, 0, plan->domain) >> self->oldest << self->oldest
                    : 0;
}

/* The model may have been written for any of those and mislabelled. A node that differs between one of them and its own
 * then has no sure meaning. */
static bool is_in_doubt(search *self, uint64_t forms) {
  uk_onnx_survey *survey = self->survey;
  const uk_onnx_plan *plan = self->plan;
  for (uint32_t n = 0; forms && n < survey->model->nodes.count; n++) {
    if (survey->model->nodes.at[n].domain != plan->name || plan->written_for[n]) continue;
    uk_onnx_draft draft = uk_onnx_draft_of(survey, n);
    int64_t own = uk_onnx_own_opset(survey->model, n);
    int64_t other = uk_onnx_differs_among(&draft, uk_onnx_history_of(survey->model, plan, n), own, forms);
    if (!other) continue;
    explain(self,
            uk_format(survey->scratch,
                      "No repair is safe: %s may compute one thing at opset %lld and another at %lld, and the file "
                      "does not tell which was meant.",
                      uk_show_node_and_op(survey->scratch, survey->model, n), (long long)own, (long long)other));
    return true;
  }
  return false;
}

static bool suits_motives(search *self, int64_t opset) {
  for (uint32_t i = 0; i < self->motives.count; i++) {
    const uk_fault_record *fault = self->motives.at[i].fault;
    if (fault->node != UK_NONE && fault->kind != UK_ONNX_OPSET_CONFLICT && obstacle(self, fault->node, opset))
      return false;
  }
  return true;
}

static void name_obstacles(search *self, int64_t opset) {
  uk_onnx_survey *survey = self->survey;
  uint32_t count = 0;
  for (uint32_t n = uk_onnx_next_obstacle(self->survey, self->plan, 0, opset); n != UK_NONE;
       n = uk_onnx_next_obstacle(self->survey, self->plan, n + 1, opset)) {
    if (count++ >= NAMED_OBSTACLES) continue;
    const char *reason = obstacle(self, n, opset);
    explain(self, uk_format(survey->scratch, "No repair takes the model to opset %lld: %s %s.", (long long)opset,
                            uk_show_node_and_op(survey->scratch, survey->model, n), reason));
  }
  if (count > NAMED_OBSTACLES)
    explain(self, uk_format(survey->scratch, "Nor can %s.",
                            uk_counted(survey->scratch, count - NAMED_OBSTACLES, "more node")));
}

/* convert takes only a model that is sound at its own opset. */
static void point_at_convert(search *self, int64_t opset) {
  for (uint32_t i = 0; i < self->motives.count; i++)
    if (self->motives.at[i].fault->kind != UK_ONNX_OPSET_TOO_NEW) return;
  uk_onnx_plan bolder = *self->plan;
  bolder.may_add_nodes = true;
  if (uk_onnx_next_obstacle(self->survey, &bolder, 0, opset) != UK_NONE) return;
  uk_diagnosis *diagnosis = self->proposals->diagnosis;
  uk_finding *finding = self->motives.at->fault->finding;
  finding->help =
      uk_format(diagnosis->arena, "Converting the model to opset %lld writes such nodes out in other operators.",
                (long long)opset);
  uk_offer_action(diagnosis, finding, uk_onnx_convert_action(diagnosis->arena, &diagnosis->settings, 0));
}

/* The nearest opset that every node can be converted to, or 0. */
static int64_t choose_opset(search *self) {
  const char *pinned = uk_onnx_opset_is_pinned(self->survey->model);
  if (pinned) {
    explain(self, pinned);
    return 0;
  }
  int64_t nearest = 0;
  uint32_t last = UK_NONE; /* what stood in the way of one opset is likely to stand in the way of the next */
  EACH_OPSET(opset, self, UK_MIN(self->plan->from, self->newest)) {
    if ((last != UK_NONE && obstacle(self, last, opset)) || !suits_motives(self, opset)) continue;
    nearest = nearest ? nearest : opset;
    last = uk_onnx_next_obstacle(self->survey, self->plan, 0, opset);
    if (last == UK_NONE) return opset;
  }
  nearest = nearest ? nearest : UK_MAX(UK_MIN(self->plan->from, self->newest), self->oldest);
  name_obstacles(self, nearest);
  point_at_convert(self, nearest);
  return 0;
}

static void propose_conversions(search *self) {
  uk_diagnosis *diagnosis = self->proposals->diagnosis;
  uk_onnx_plan *plan = self->plan;
  const motive *global = NULL;
  for (uint32_t i = self->motives.count; i-- > 0;)
    if (!self->motives.at[i].is_local && self->motives.at[i].fault->finding) global = &self->motives.at[i];
  /* Inference stopped at the faulty nodes. Where they are valid, it finds the types and shapes behind them too. */
  uint64_t forms = find_common_forms(self);
  int64_t form = nearest_form(self, forms, plan->from);
  if (form && plan->domain == UK_ONNX_STANDARD)
    self->survey->inference =
        uk_prove_model(diagnosis->model, (uk_settings){.level = UNKNOT_LEVEL_SHAPES, .opset = form});
  plan->inference = self->survey->inference;
  bool is_safe = !is_in_doubt(self, forms);
  plan->to = is_safe && global ? choose_opset(self) : 0;
  self->survey->inference = diagnosis->inference;
  const char *effect = "converts the node";
  if (plan->to) {
    self->proposals->opsets[plan->domain] = plan->to;
    uk_add_detailed_repair(diagnosis, &uk_repair_set_opset, global->fault->finding->code, plan->domain, plan);
    effect = uk_format(self->survey->arena, "converts the %s to opset %lld, which keeps what it computes",
                       plan->to == plan->from ? "function" : "model", (long long)plan->to);
  }
  for (uint32_t i = 0, previous = UK_NONE; i < self->motives.count; i++) {
    const uk_fault_record *fault = self->motives.at[i].fault;
    bool is_local = is_safe && !plan->to && self->motives.at[i].is_local;
    if (is_local && fault->node != previous)
      uk_add_detailed_repair(diagnosis, &uk_repair_convert_node,
                             fault->finding ? fault->finding->code : UK_CODE_UNKNOWN_ATTRIBUTE, previous = fault->node,
                             plan);
    if (is_local || plan->to)
      uk_offer_repair(diagnosis, fault->finding, effect);
    else if (fault->kind != UK_ONNX_INPUT_TYPE)
      uk_onnx_mark_unfixable(self->proposals, fault->finding);
  }
}

void uk_onnx_propose_opsets(uk_onnx_proposals *self) {
  uk_onnx_propose_dropping_defaults(self);
  for (uk_onnx_domain domain = UK_ONNX_STANDARD; self->fault_count > 0 && domain <= UK_ONNX_ML; domain++) {
    uk_onnx_plan *plan = self->opsets[domain] ? NULL : uk_onnx_plan_new(&self->survey, domain);
    if (!plan) continue;
    search state = {.proposals = self,
                    .survey = &self->survey,
                    .plan = plan,
                    .oldest = domain == UK_ONNX_STANDARD ? OLDEST_OPSET : 1,
                    .newest = uk_onnx_newest_opset_taken(self->survey.state, domain),
                    .hopeless.arena = self->survey.arena};
    for (uint32_t i = 0; i < self->fault_count; i++) consider(&state, &self->faults[i]);
    if (state.motives.count > 0) propose_conversions(&state);
  }
}
