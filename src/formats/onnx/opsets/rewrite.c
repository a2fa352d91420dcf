/* Carries out a plan. */
#include "formats/onnx/opsets/plan.h"

static void write_node(uk_onnx_editor *editor, const uk_onnx_draft *draft, int64_t opset, uk_code code) {
  uk_round *round = editor->round;
  uk_arena *scratch = editor->survey.scratch;
  if (!draft->is_written_out && draft->changes.count == 0) return;
  const char *parts = draft->is_written_out ? uk_onnx_write_out(editor, draft) : NULL;
  if (!parts) uk_onnx_write_draft(editor, draft);
  if (!uk_count_change(round)) return;
  const char *node = uk_show_node_and_op(scratch, round->model, draft->node);
  uk_log_change(round, parts ? "write-out" : "convert-node", code, round->model->nodes.at[draft->node].scope,
                parts ? uk_format(scratch, "wrote %s out as %s", node, parts)
                      : uk_format(scratch, "converted %s to opset %lld: %.*s", node, (long long)opset,
                                  UK_BYTES(uk_text_bytes(&draft->changes))));
  unknot_report *report = round->log->report;
  report->changes.at[report->changes.count - 1].rounding = draft->rounds;
}

/* A value may lose its last reader because its type or its content was all that was needed. Only a constant goes then.
 */
static void finish(uk_onnx_editor *editor) {
  const uk_model *model = editor->round->model;
  for (uint32_t u = 0; u < model->uses.count; u++) {
    uk_ref definition = model->uses.at[u].definition;
    if (definition == UK_NONE) continue;
    const uk_value *value = uk_ref_value(model, definition);
    if (value ? value->kind == UK_VALUE_INPUT
              : model->nodes.at[uk_producer(model, definition)].role != UK_ROLE_CONSTANT)
      editor->usage[uk_definition_index(model, definition)].has_lost_reader = false;
  }
  uk_onnx_editor_finish(editor);
}

static void convert_nodes(uk_round *round, const uk_repair *repairs, uint32_t count) {
  uk_onnx_editor editor = uk_onnx_editor_new(round);
  for (uint32_t i = 0; i < count; i++) {
    const uk_onnx_plan *plan = repairs[i].detail;
    int64_t own = uk_onnx_own_opset(round->model, repairs[i].subject);
    editor.survey.inference = plan->inference;
    uk_onnx_draft draft = uk_onnx_draft_of(&editor.survey, repairs[i].subject);
    if (!uk_onnx_convert_to(&draft, plan, own)) write_node(&editor, &draft, own, repairs[i].code);
  }
  finish(&editor);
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
  editor.survey.inference = plan->inference;
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    if (model->nodes.at[n].domain != plan->name) continue;
    uk_onnx_draft draft = uk_onnx_draft_of(&editor.survey, n);
    if (!uk_onnx_plan_node(&draft, plan, plan->to)) write_node(&editor, &draft, plan->to, code);
  }
  finish(&editor);
}

void uk_onnx_set_ir_version(uk_round *round, int64_t version, uk_code code) {
  int64_t old = uk_onnx_ir_version(round->model);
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
