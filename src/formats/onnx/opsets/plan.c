#include "formats/onnx/opsets/plan.h"

uk_onnx_plan *uk_onnx_plan_new(uk_onnx_survey *survey, uk_onnx_domain domain) {
  const uk_model *model = survey->model;
  const uk_diagnosis *diagnosis = survey->state->diagnosis;
  uk_name name = domain ? uk_names_find(&model->names, uk_bytes_of(uk_onnx_domain_name(domain))) : 0;
  int64_t opset = name == UK_NONE ? -1 : uk_opset_version(model, 0, name);
  if (opset < 1 || model->ir_version < 3) return NULL;
  uk_onnx_plan *plan = UK_NEW(diagnosis->arena, uk_onnx_plan, 1);
  *plan = (uk_onnx_plan){.domain = domain,
                         .name = name,
                         .from = opset,
                         .written_for = UK_NEW(diagnosis->arena, uint8_t, model->nodes.count),
                         .lacks_kernel = UK_NEW(diagnosis->arena, bool, model->nodes.count),
                         .inference = survey->inference,
                         .keeps_kernels = diagnosis->settings.target != UNKNOT_TARGET_ONNX};
  return plan;
}

const uk_onnx_plan *uk_onnx_plan_opset(uk_onnx_survey *survey, int64_t opset) {
  uk_onnx_plan *plan = uk_onnx_plan_new(survey, UK_ONNX_STANDARD);
  if (!plan || uk_onnx_opset_is_pinned(survey->model) || uk_onnx_next_obstacle(survey, plan, 0, opset) != UK_NONE)
    return NULL;
  plan->to = opset;
  return plan;
}

uk_onnx_schemas uk_onnx_history_of(const uk_model *model, const uk_onnx_plan *plan, uint32_t node) {
  return uk_onnx_history(plan->domain, uk_name_bytes(model, model->nodes.at[node].op));
}

int64_t uk_onnx_newest_opset_taken(const uk_onnx_state *state, uk_onnx_domain domain) {
  bool is_for_checker = state->diagnosis->settings.target == UNKNOT_TARGET_ONNX;
  return state->releases[is_for_checker ? UK_ONNX_CHECKER : UK_ONNX_RUNTIME]->opsets[domain];
}

int64_t uk_onnx_own_opset(const uk_model *model, uint32_t node) {
  return uk_opset_version(model, model->nodes.at[node].scope, model->nodes.at[node].domain);
}

const char *uk_onnx_convert_to(uk_onnx_draft *draft, const uk_onnx_plan *plan, int64_t to) {
  const uk_model *model = draft->survey->model;
  uint8_t form = plan->written_for[draft->node];
  int64_t from = form ? form : uk_onnx_own_opset(model, draft->node);
  if (from < 1 || from > uk_onnx_newest_opset(plan->domain)) return "is of an opset that unknot does not know";
  return uk_onnx_carry(draft, uk_onnx_history_of(model, plan, draft->node), from, to);
}

const char *uk_onnx_opset_is_pinned(const uk_model *model) {
  if (model->default_calls.count == 0) return NULL;
  return "The opset cannot be changed safely, since a function has a graph as the default of an attribute.";
}

static bool any_has_kernel(const uk_onnx_draft *draft, const uk_onnx_operator *op) {
  for (uint32_t i = 0; i < op->variants.count; i++)
    if (uk_onnx_draft_has_kernel(draft, &op->variants.at[i])) return true;
  return false;
}

const char *uk_onnx_obstacle(uk_onnx_survey *survey, const uk_onnx_plan *plan, uint32_t n, int64_t to) {
  const uk_node *node = &survey->model->nodes.at[n];
  uk_onnx_schemas history = uk_onnx_history_of(survey->model, plan, n);
  if (history.count == 0) return NULL;
  if (uk_callee(survey->model, n) != UK_NONE) return "has the name of both a function and an operator";
  int64_t own = uk_onnx_own_opset(survey->model, n);
  if (own != plan->from) {
    uk_onnx_draft trial = uk_onnx_draft_of(survey, n);
    if (uk_onnx_convert_to(&trial, plan, plan->from) ? trial.differs || own < 1 : trial.differs)
      return "means one thing at its function's opset, and another at the model's";
  }
  bool is_new = false, needs_kernel = plan->keeps_kernels && node->role != UK_ROLE_CONSTANT;
  uk_onnx_draft draft = uk_onnx_draft_of(survey, n);
  int64_t form = plan->written_for[n] ? plan->written_for[n] : own;
  needs_kernel = needs_kernel &&
                 (plan->lacks_kernel[n] || any_has_kernel(&draft, uk_onnx_resolve(survey->state, node, form, &is_new)));
  const char *reason = uk_onnx_convert_to(&draft, plan, to);
  if (reason || !needs_kernel) return reason;
  const uk_onnx_variant *variant = uk_onnx_resolve(survey->state, node, to, &is_new)->judged;
  if (variant && uk_onnx_draft_has_kernel(&draft, variant)) return NULL;
  return uk_format(survey->scratch, "has no CPU kernel there in %s",
                   uk_onnx_show_release(survey->scratch, survey->state->releases[UK_ONNX_RUNTIME]));
}

uint32_t uk_onnx_next_obstacle(uk_onnx_survey *survey, const uk_onnx_plan *plan, uint32_t start, int64_t to) {
  const uk_model *model = survey->model;
  for (uint32_t n = start; n < model->nodes.count; n++)
    if (model->nodes.at[n].domain == plan->name && uk_onnx_obstacle(survey, plan, n, to)) return n;
  return UK_NONE;
}
