#include "formats/onnx/repairs/conversion.h"

uk_onnx_schemas uk_onnx_history_of(const uk_model *model, const uk_onnx_conversion *plan, uint32_t node) {
  return uk_onnx_history(plan->domain, uk_name_bytes(model, model->nodes.at[node].op));
}

int64_t uk_onnx_own_opset(const uk_model *model, uint32_t node) {
  return uk_opset_version(model, model->nodes.at[node].scope, model->nodes.at[node].domain);
}

const char *uk_onnx_convert_to(uk_onnx_draft *draft, const uk_onnx_conversion *plan, int64_t to) {
  const uk_model *model = draft->survey->model;
  uint8_t form = plan->written_for[draft->node];
  int64_t from = form ? form : uk_onnx_own_opset(model, draft->node);
  if (from < 1 || from > uk_onnx_newest_opset(plan->domain)) return "is of an opset that unknot does not know";
  return uk_onnx_convert(draft, uk_onnx_history_of(model, plan, draft->node), from, to);
}

static void rewrite_node(uk_onnx_editor *editor, const uk_onnx_conversion *plan, uint32_t node, int64_t to,
                         uk_code code) {
  uk_round *round = editor->round;
  editor->survey.inference = plan->inference;
  uk_onnx_draft draft = uk_onnx_draft_of(&editor->survey, node);
  if (uk_onnx_convert_to(&draft, plan, to) || draft.changes.count == 0) return;
  uk_onnx_write_draft(editor, &draft);
  if (uk_count_change(round))
    uk_log_change(round, "convert-node", code, round->model->nodes.at[node].scope,
                  uk_format(editor->survey.scratch, "converted %s to opset %lld: %s",
                            uk_show_node_and_op(editor->survey.scratch, round->model, node), (long long)to,
                            uk_text_string(&draft.changes)));
}

static void convert_nodes(uk_round *round, const uk_repair *repairs, uint32_t count) {
  uk_onnx_editor editor = uk_onnx_editor_new(round);
  for (uint32_t i = 0; i < count; i++)
    rewrite_node(&editor, repairs[i].detail, repairs[i].subject, uk_onnx_own_opset(round->model, repairs[i].subject),
                 repairs[i].code);
  uk_onnx_editor_finish(&editor);
}

/* One domain a round. Functions go with the model, since ONNX Runtime reads them at its opset. */
static void convert_model(uk_round *round, const uk_repair *repairs, uint32_t count) {
  (void)count;
  uk_model *model = round->model;
  const uk_onnx_conversion *plan = repairs->detail;
  uk_text version = {.arena = round->arena};
  uk_onnx_put_number(&version, ONNX_OPSET_VERSION, plan->to);
  for (uint32_t i = 0; i < model->opsets.count; i++)
    if (model->opsets.at[i].domain == plan->name)
      uk_onnx_replace_fields(round, uk_open_at(&model->source, model->opsets.at[i].span, NULL), ONNX_OPSET_VERSION,
                             uk_text_bytes(&version));
  const char *domain = uk_onnx_domain_name(plan->domain);
  if (uk_count_change(round))
    uk_log_change(round, "set-opset", repairs->code, 0,
                  plan->to == plan->from ? uk_format(round->arena, "gave every function the model's opset of %s, %lld",
                                                     domain, (long long)plan->to)
                                         : uk_format(round->arena, "%s the opset of %s from %lld to %lld",
                                                     plan->to < plan->from ? "lowered" : "raised", domain,
                                                     (long long)plan->from, (long long)plan->to));
  uk_onnx_editor editor = uk_onnx_editor_new(round);
  for (uint32_t n = 0; n < model->nodes.count; n++)
    if (model->nodes.at[n].domain == plan->name) rewrite_node(&editor, plan, n, plan->to, repairs->code);
  uk_onnx_editor_finish(&editor);
}

const uk_repair_kind uk_repair_set_opset = {.apply = convert_model};
const uk_repair_kind uk_repair_convert_node = {.apply = convert_nodes};
