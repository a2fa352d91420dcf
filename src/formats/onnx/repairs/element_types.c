/* Inputs of the wrong element type: a small constant is rewritten, and anything else gets a Cast. */
#include "formats/onnx/repairs/draft.h"
#include "formats/onnx/repairs/ranges.h"
#include "formats/onnx/repairs/retyping.h"

static void log_conversion(uk_onnx_editor *editor, uint32_t node, uk_ref use, uk_onnx_retyping to, bool is_shared) {
  uk_round *round = editor->round;
  uk_arena *scratch = editor->survey.scratch;
  if (!uk_count_change(round)) return;
  const uk_use *read = &round->model->uses.at[use];
  const char *name = uk_show_name(scratch, round->model, read->name), *type = uk_element_name(to.element);
  uk_onnx_literal literal;
  bool is_cast = is_shared && !(uk_onnx_can_add_constant(round->model, node) &&
                                uk_onnx_convert_literal(&editor->survey, read->definition, to.element, &literal));
  const char *reader = uk_show_node_and_op(scratch, round->model, node);
  const char *numbers = uk_onnx_literal_of(&editor->survey, read->definition, &literal)
                            ? uk_onnx_show_changed_numbers(scratch, literal.content, to.element)
                            : "";
  round->is_guess = to.is_guess;
  uk_log_change(round, is_cast ? "add-cast" : "convert-constant", to.code, round->model->nodes.at[node].scope,
                is_cast     ? uk_format(scratch, "added a Cast of %s to %s before %s%s", name, type, reader, numbers)
                : is_shared ? uk_format(scratch, "gave %s a copy of %s as %s%s", reader, name, type, numbers)
                            : uk_format(scratch, "converted the constant %s to %s%s", name, type, numbers));
}

/* A constant whose readers all want one type is converted where it is. */
static void convert_in_place(uk_onnx_editor *editor, uk_onnx_retyping *wanted) {
  const uk_model *model = editor->round->model;
  struct demand {
    uint32_t count;
    uint8_t element;
    bool is_met;
  } *demands = UK_NEW(editor->round->arena, struct demand, (size_t)model->outputs.count + model->values.count);
  for (uint32_t u = 0; u < model->uses.count; u++) {
    if (!wanted[u].element) continue;
    struct demand *demand = &demands[uk_definition_index(model, model->uses.at[u].definition)];
    if (!demand->element) demand->element = (uint8_t)wanted[u].element;
    demand->count += demand->element == wanted[u].element;
  }
  for (uint32_t u = 0; u < model->uses.count; u++) {
    if (!wanted[u].element) continue;
    uk_ref definition = model->uses.at[u].definition;
    size_t index = uk_definition_index(model, definition);
    uk_onnx_literal literal;
    uk_arena_clear(editor->survey.scratch);
    if (!demands[index].is_met && demands[index].count == editor->usage[index].reads &&
        uk_onnx_convert_literal(&editor->survey, definition, wanted[u].element, &literal)) {
      uk_onnx_rewrite_constant(editor, definition, &literal);
      log_conversion(editor, uk_reader(model, u), u, wanted[u], false);
      demands[index].is_met = true;
    }
    if (demands[index].is_met) wanted[u].element = UK_NO_ELEMENT;
  }
}

static void convert_inputs(uk_round *round, const uk_repair *repairs, uint32_t count) {
  const uk_model *model = round->model;
  uk_onnx_editor editor = uk_onnx_editor_new(round);
  uk_onnx_retyping *wanted = uk_onnx_follow_retyping(round, &editor.survey, repairs, count);
  convert_in_place(&editor, wanted);
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    const uk_node *node = &model->nodes.at[n];
    uk_onnx_draft draft = {0};
    UK_EACH_USE(u, node) {
      if (!wanted[u].element) continue;
      if (!draft.survey) draft = uk_onnx_draft_of(&editor.survey, n);
      draft.inputs.at[u - node->first_input].converted = wanted[u].element;
      log_conversion(&editor, n, u, wanted[u], true);
    }
    if (draft.survey) uk_onnx_write_draft(&editor, &draft);
  }
  uk_onnx_editor_finish(&editor);
}

const uk_repair_kind uk_repair_widen = {.apply = convert_inputs},
                     uk_repair_guess_type = {.apply = convert_inputs, .is_guess = true};

static uk_onnx_type_clash clash_of(uk_onnx_proposals *self, const uk_fault_record *fault) {
  const uk_node *node = &self->survey.model->nodes.at[fault->node];
  const uk_fact **inputs = UK_NEW(self->survey.scratch, const uk_fact *, node->input_count);
  UK_EACH_USE(u, node) inputs[u - node->first_input] = uk_proven_use(self->survey.inference, u);
  bool is_mismatch = fault->kind == UK_ONNX_TYPE_MISMATCH;
  return (uk_onnx_type_clash){.node = fault->node,
                              .signature = fault->signature,
                              .inputs = inputs,
                              .input = fault->index,
                              .code = is_mismatch ? UK_CODE_TYPE_MISMATCH : UK_CODE_TYPE_NOT_ALLOWED,
                              .preferred = is_mismatch ? inputs[fault->other]->type.element : UK_NO_ELEMENT,
                              .reads_weights = self->diagnosis->settings.may_guess != NULL};
}

static void offer_guess(uk_onnx_proposals *self, const uk_onnx_type_clash *clash, uk_element element,
                        uk_finding *finding) {
  bool is_as_advised = !clash->preferred || element == clash->preferred;
  uk_offer_guess(self->diagnosis, finding,
                 is_as_advised
                     ? "makes that conversion"
                     : uk_format(self->diagnosis->arena, "converts to %s instead, since %s could lose numbers",
                                 uk_element_name(element), uk_element_name(clash->preferred)));
}

static void propose(uk_onnx_proposals *self, const uk_fault_record *fault) {
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_onnx_type_clash clash = clash_of(self, fault);
  uk_onnx_retyping retyping = uk_onnx_settle_clash(&self->survey, &clash);
  if (!retyping.element || retyping.is_guess) uk_onnx_mark_unfixable(self, fault->finding);
  if (!retyping.element) return;
  uk_element *asked = UK_NEW(diagnosis->arena, uk_element, 1);
  *asked = clash.preferred ? clash.preferred : retyping.element;
  uk_add_detailed_repair(diagnosis, retyping.is_guess ? &uk_repair_guess_type : &uk_repair_widen, clash.code,
                         diagnosis->model->nodes.at[fault->node].first_input + fault->index, asked);
  if (retyping.is_guess)
    offer_guess(self, &clash, retyping.element, fault->finding);
  else
    uk_offer_repair(diagnosis, fault->finding, "widens the constant");
}

void uk_onnx_propose_element_types(uk_onnx_proposals *self) {
  for (uint32_t i = 0; i < self->fault_count; i++) {
    const uk_fault_record *fault = &self->faults[i];
    if (fault->kind != UK_ONNX_INPUT_TYPE && fault->kind != UK_ONNX_TYPE_MISMATCH) continue;
    /* A change of opset that is under way may allow the type. */
    if (self->opsets[UK_ONNX_STANDARD] && fault->finding && fault->finding->fixable) continue;
    uk_arena_clear(self->survey.scratch);
    propose(self, fault);
  }
}
