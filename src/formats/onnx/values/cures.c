/* Puts another number in place of one that gives NaN. A constant that other nodes read too is left to them. */
#include "formats/onnx/repairs/draft.h"
#include "formats/onnx/values/values.h"

/* Its subject is a node, and its detail a uk_cure. */
extern const uk_repair_kind uk_repair_replace_number;

/* The constant or the filling that a cure replaces, if it can be read. */
static bool read_literal(uk_arena *arena, uk_model *model, const uk_cure *cure, uk_onnx_literal *literal) {
  uk_tensor tensor;
  if (cure->use == UK_NONE) {
    const uk_attribute *value = uk_find_attribute(model, uk_node_attributes(arena, model, cure->node), "value");
    tensor = *value->tensors;
  } else if (!uk_constant_of(arena, model, cure->constant, &tensor)) {
    return false;
  }
  *literal = (uk_onnx_literal){tensor.type, uk_content_of(arena, model, &tensor)};
  return literal->content.floats != NULL;
}

static bool is_direct(const uk_model *model, const uk_cure *cure) {
  return cure->use == UK_NONE || model->uses.at[cure->use].definition == cure->constant;
}

bool uk_onnx_propose_cure(uk_diagnosis *diagnosis, uk_code code, uk_cure cure) {
  uk_model *model = diagnosis->model;
  uk_arena *scratch = uk_arena_new(diagnosis->arena->job);
  uk_onnx_literal literal;
  bool is_possible = cure.constant == UK_NONE || (read_literal(scratch, model, &cure, &literal) &&
                                                  (cure.use == UK_NONE || uk_onnx_can_add_constant(model, cure.node)));
  uk_arena_free(scratch);
  uk_type type = uk_fact_of_use(diagnosis->inference, cure.use)->type;
  if (!is_possible || (!is_direct(model, &cure) && (!type.has_rank || uk_element_count(type) != 1))) return false;
  uk_cure *detail = UK_NEW(diagnosis->arena, uk_cure, 1);
  *detail = cure;
  uk_add_detailed_repair(diagnosis, &uk_repair_replace_number, code, cure.node, detail);
  return true;
}

static uk_onnx_literal *cured_literal(uk_round *round, const uk_repair *repair) {
  const uk_cure *cure = repair->detail;
  uk_onnx_literal *literal = UK_NEW(round->arena, uk_onnx_literal, 1);
  read_literal(round->arena, round->model, cure, literal);
  if (!is_direct(round->model, cure)) literal->type = uk_fact_of_use(round->diagnosis->inference, cure->use)->type;
  double *numbers = UK_NEW(round->arena, double, literal->content.count);
  for (uint32_t i = 0; i < literal->content.count; i++)
    numbers[i] = repair->code == UK_CODE_ZERO_EPSILON
                     ? cure->number
                     : UK_MAX(-cure->number, UK_MIN(literal->content.floats[i], cure->number));
  literal->content.floats = numbers;
  return literal;
}

static void log_cure(uk_round *round, const uk_repair *repair, bool is_copy) {
  if (!uk_count_change(round)) return;
  const uk_cure *cure = repair->detail;
  uk_arena *arena = round->arena;
  const uk_model *model = round->model;
  const char *node = uk_show_node_and_op(arena, model, cure->node), *number = uk_show_float(arena, cure->number);
  const char *subject = cure->constant == UK_NONE
                            ? uk_format(arena, "the epsilon of %s", node)
                            : uk_show_name(arena, model, uk_definition_name(model, cure->constant));
  if (is_copy) subject = uk_format(arena, "a copy of %s for %s", subject, node);
  uk_log_change(round, "replace-number", repair->code, model->nodes.at[cure->node].scope,
                repair->code == UK_CODE_ZERO_EPSILON ? uk_format(arena, "set %s to %s", subject, number)
                                                     : uk_format(arena, "limited %s to ±%s", subject, number));
}

/* How the readers of one constant want it changed. */
typedef struct demand {
  const uk_repair *first;
  uint32_t count; /* of those that agree with the first */
} demand;

static demand *gather_demands(uk_round *round, const uk_repair *repairs, uint32_t count) {
  const uk_model *model = round->model;
  demand *demands = UK_NEW(round->arena, demand, (size_t)model->outputs.count + model->values.count);
  for (uint32_t i = 0; i < count; i++) {
    const uk_cure *cure = repairs[i].detail;
    if (cure->constant == UK_NONE || !is_direct(model, cure)) continue;
    demand *of = &demands[uk_definition_index(model, cure->constant)];
    if (!of->first) of->first = &repairs[i];
    of->count += ((const uk_cure *)of->first->detail)->number == cure->number;
  }
  return demands;
}

/* Returns whether the constant itself is changed, now or for an earlier reader. */
static bool cure_in_place(uk_onnx_editor *editor, const demand *demands, const uk_repair *repair) {
  const uk_cure *cure = repair->detail;
  if (cure->constant == UK_NONE || !is_direct(editor->round->model, cure)) return false;
  size_t index = uk_definition_index(editor->round->model, cure->constant);
  if (cure->use != UK_NONE && demands[index].count != editor->usage[index].reads) return false;
  if (demands[index].first != repair) return true;
  uk_onnx_rewrite_constant(editor, cure->constant, cured_literal(editor->round, repair));
  log_cure(editor->round, repair, false);
  return true;
}

static void cure_in_draft(uk_round *round, uk_onnx_draft *draft, const uk_repair *repair) {
  const uk_cure *cure = repair->detail;
  if (cure->use == UK_NONE)
    uk_draft_set(draft, uk_bytes_of("epsilon"),
                 (uk_attribute){.kind = UK_ATTRIBUTE_FLOAT, .count = 1, .floats = &cure->number});
  else
    draft->inputs.at[cure->use - round->model->nodes.at[cure->node].first_input].literal = cured_literal(round, repair);
  log_cure(round, repair, cure->use != UK_NONE);
}

static void replace_numbers(uk_round *round, const uk_repair *repairs, uint32_t count) {
  uk_onnx_editor editor = uk_onnx_editor_new(round);
  const demand *demands = gather_demands(round, repairs, count);
  bool *is_done = UK_NEW(round->arena, bool, count);
  for (uint32_t i = 0; i < count; i++) is_done[i] = cure_in_place(&editor, demands, &repairs[i]);
  for (uint32_t i = 0; i < count;) {
    uk_onnx_draft draft = {0};
    for (uint32_t node = repairs[i].subject; i < count && repairs[i].subject == node; i++) {
      if (is_done[i]) continue;
      if (!draft.survey) draft = uk_onnx_draft_of(&editor.survey, node);
      cure_in_draft(round, &draft, &repairs[i]);
    }
    if (draft.survey) uk_onnx_write_draft(&editor, &draft);
  }
  uk_onnx_editor_finish(&editor);
}

const uk_repair_kind uk_repair_replace_number = {.apply = replace_numbers, .is_guess = true};
