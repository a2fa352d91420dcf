/* Carries out a plan. */
#include "formats/onnx/opsets/plan.h"

static void rewrite_node(uk_onnx_editor *editor, const uk_onnx_plan *plan, uint32_t node, int64_t to, uk_code code) {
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

/* Functions go with the model, since ONNX Runtime reads them at its opset. */
void uk_onnx_carry_out(uk_round *round, const uk_onnx_plan *plan, uk_code code) {
  uk_model *model = round->model;
  uk_text version = {.arena = round->arena};
  uk_onnx_put_number(&version, ONNX_OPSET_VERSION, plan->to);
  for (uint32_t i = 0; i < model->opsets.count; i++)
    if (model->opsets.at[i].domain == plan->name)
      uk_onnx_replace_fields(round, uk_open_at(&model->source, model->opsets.at[i].span, NULL), ONNX_OPSET_VERSION,
                             uk_text_bytes(&version));
  const char *domain = uk_onnx_domain_name(plan->domain);
  if (uk_count_change(round))
    uk_log_change(round, "set-opset", code, 0,
                  plan->to == plan->from ? uk_format(round->arena, "gave every function the model's opset of %s, %lld",
                                                     domain, (long long)plan->to)
                                         : uk_format(round->arena, "%s the opset of %s from %lld to %lld",
                                                     plan->to < plan->from ? "lowered" : "raised", domain,
                                                     (long long)plan->from, (long long)plan->to));
  uk_onnx_editor editor = uk_onnx_editor_new(round);
  for (uint32_t n = 0; n < model->nodes.count; n++)
    if (model->nodes.at[n].domain == plan->name) rewrite_node(&editor, plan, n, plan->to, code);
  uk_onnx_editor_finish(&editor);
}

void uk_onnx_set_ir_version(uk_round *round, int64_t version, uk_code code) {
  int64_t old = round->model->ir_version;
  uk_text field = {.arena = round->arena};
  uk_onnx_put_number(&field, ONNX_MODEL_IR_VERSION, version);
  uk_onnx_replace_fields(round, uk_open_file(&round->model->source, NULL), ONNX_MODEL_IR_VERSION,
                         uk_text_bytes(&field));
  if (uk_count_change(round))
    uk_log_change(round, "set-ir-version", code, 0,
                  uk_format(round->arena, "%s ir_version from %lld to %lld", version < old ? "lowered" : "raised",
                            (long long)old, (long long)version));
}

/* One domain a round. */
static void convert_model(uk_round *round, const uk_repair *repairs, uint32_t count) {
  (void)count;
  uk_onnx_carry_out(round, repairs->detail, repairs->code);
}

const uk_repair_kind uk_repair_set_opset = {.apply = convert_model};
const uk_repair_kind uk_repair_convert_node = {.apply = convert_nodes};
