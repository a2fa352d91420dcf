#include "formats/onnx/opsets/plan.h"

static const bool *find_cast_results(uk_arena *arena, const uk_model *model) {
  bool *is_cast = UK_NEW(arena, bool, model->nodes.count);
  uk_name cast = uk_names_find(&model->names, uk_bytes_of("Cast"));
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    const uk_node *node = &model->nodes.at[n];
    if (node->op != cast || node->domain || node->input_count == 0) continue;
    uint32_t producer = uk_producer(model, model->uses.at[node->first_input].definition);
    if (producer != UK_NONE) is_cast[producer] = true;
  }
  return is_cast;
}

uk_onnx_plan *uk_onnx_plan_new(uk_onnx_survey *survey, uk_onnx_domain domain) {
  const uk_model *model = survey->model;
  const uk_diagnosis *diagnosis = survey->state->diagnosis;
  uk_name name = domain ? uk_names_find(&model->names, uk_bytes_of(uk_onnx_domain_name(domain))) : 0;
  int64_t opset = name == UK_NONE ? -1 : uk_opset_version(model, 0, name);
  if (opset < 1 || uk_onnx_ir_version(model) < 3) return NULL;
  uk_onnx_plan *plan = UK_NEW(diagnosis->arena, uk_onnx_plan, 1);
  *plan = (uk_onnx_plan){.domain = domain,
                         .name = name,
                         .from = opset,
                         .written_for = UK_NEW(diagnosis->arena, uint8_t, model->nodes.count),
                         .lacks_kernel = UK_NEW(diagnosis->arena, bool, model->nodes.count),
                         .is_cast = find_cast_results(diagnosis->arena, model),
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

uk_action uk_onnx_convert_action(uk_arena *arena, const uk_settings *settings, int64_t opset) {
  return (uk_action){.command = "convert",
                     .target = settings->target ? uk_show_target(arena, settings) : NULL,
                     .provider = settings->provider ? uk_providers[settings->provider].name : NULL,
                     .opset = (uint32_t)opset};
}

int64_t uk_onnx_newest_opset_taken(const uk_onnx_state *state, uk_onnx_domain domain) {
  bool is_for_checker = state->diagnosis->settings.target == UNKNOT_TARGET_ONNX;
  return state->releases[is_for_checker ? UK_ONNX_CHECKER : UK_ONNX_RUNTIME]->opsets[domain];
}

int64_t uk_onnx_own_opset(const uk_model *model, uint32_t node) {
  return uk_opset_version(model, model->nodes.at[node].scope, model->nodes.at[node].domain);
}

static const char unknown_opset[] = "is of an opset that unknot does not know";

/* 0 if it is not known. */
static int64_t form_of(const uk_model *model, const uk_onnx_plan *plan, uint32_t node) {
  int64_t form = plan->written_for[node] ? plan->written_for[node] : uk_onnx_own_opset(model, node);
  return form >= 1 && form <= uk_onnx_newest_opset(plan->domain) ? form : 0;
}

const char *uk_onnx_convert_to(uk_onnx_draft *draft, const uk_onnx_plan *plan, int64_t to) {
  const uk_model *model = draft->survey->model;
  int64_t from = form_of(model, plan, draft->node);
  return from ? uk_onnx_carry(draft, uk_onnx_history_of(model, plan, draft->node), from, to) : unknown_opset;
}

const char *uk_onnx_opset_is_pinned(const uk_model *model) {
  if (model->default_calls.count == 0) return NULL;
  return "The opset cannot be changed safely, since a function has a graph as the default of an attribute.";
}

static bool any_has_kernel(const uk_onnx_draft *draft, uk_onnx_operator *op) {
  uk_onnx_ask_every_release(draft->survey->state, op);
  for (uint32_t i = 0; i < op->variants.count; i++)
    if (uk_onnx_draft_has_kernel(draft, op->variants.at[i])) return true;
  return false;
}

static bool needs_kernels(const uk_onnx_draft *draft, const uk_onnx_plan *plan, int64_t from, int64_t to) {
  uk_onnx_state *state = draft->survey->state;
  const uk_node *node = &draft->survey->model->nodes.at[draft->node];
  bool is_new = false;
  if (!plan->keeps_kernels || node->role == UK_ROLE_CONSTANT) return false;
  if (to > state->releases[UK_ONNX_RUNTIME]->opsets[plan->domain]) return false;
  return plan->lacks_kernel[draft->node] || any_has_kernel(draft, uk_onnx_resolve(state, node, from, &is_new));
}

/* From opset 18 on, ONNX Runtime expands these reductions of float16 into a ReduceSum. That crashes on an empty tensor
 * if its axes are left out, but not if they are an empty list, which means the same. */
static void spell_out_axes(uk_onnx_draft *draft, int64_t to) {
  enum { WITH_AXES_AS_INPUT = 18 };
  uk_bytes op = uk_name_bytes(draft->survey->model, draft->op);
  if (to < WITH_AXES_AS_INPUT || draft->is_written_out || uk_draft_has_input(draft, 1) ||
      !uk_bytes_start(op, "Reduce") ||
      !uk_bytes_among(op, "ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceSumSquare") ||
      !uk_draft_has_input(draft, 0) || uk_onnx_data_element(draft) != UK_FLOAT16)
    return;
  uk_type data = uk_draft_input_type(draft, 0);
  uint64_t count = data.has_rank ? uk_element_count(data) : UINT64_MAX;
  if (count > 0 && count < UINT64_MAX) return;
  const uk_onnx_literal *none = uk_onnx_vector(draft->survey->scratch, UK_INT64, (uk_content){0});
  uk_draft_set_input(draft, 1, (uk_onnx_input){.use = UK_NONE, .literal = none});
  uk_draft_note(draft, "added", uk_bytes_of("axes"), " as an empty list, which ONNX Runtime needs for empty data");
}

const char *uk_onnx_plan_node(uk_onnx_draft *draft, const uk_onnx_plan *plan, int64_t to) {
  const uk_model *model = draft->survey->model;
  uk_onnx_schemas history = uk_onnx_history_of(model, plan, draft->node);
  if (history.count == 0) return NULL;
  if (uk_callee(model, draft->node) != UK_NONE) return "has the name of both a function and an operator";
  int64_t own = uk_onnx_own_opset(model, draft->node), from = form_of(model, plan, draft->node);
  if (!from) return unknown_opset;
  if (own != plan->from && uk_onnx_differs(draft, history, from, plan->from))
    return "means one thing at its function's opset, and another at the model's";
  const char *reason = uk_onnx_reach(draft, from,
                                     (uk_onnx_goal){plan->domain, to, needs_kernels(draft, plan, from, to),
                                                    plan->may_add_nodes, plan->is_cast[draft->node]});
  if (!reason && from != to) spell_out_axes(draft, to);
  return reason;
}

const char *uk_onnx_obstacle(uk_onnx_survey *survey, const uk_onnx_plan *plan, uint32_t node, int64_t to) {
  uk_onnx_draft draft = uk_onnx_draft_of(survey, node);
  return uk_onnx_plan_node(&draft, plan, to);
}

uint32_t uk_onnx_next_obstacle(uk_onnx_survey *survey, const uk_onnx_plan *plan, uint32_t start, int64_t to) {
  const uk_model *model = survey->model;
  for (uint32_t n = start; n < model->nodes.count; n++)
    if (model->nodes.at[n].domain == plan->name && uk_onnx_obstacle(survey, plan, n, to)) return n;
  return UK_NONE;
}
