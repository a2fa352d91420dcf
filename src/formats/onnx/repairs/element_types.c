/* Inputs of the wrong element type. Widening a constant of indices or sizes is safe; any other conversion is a guess.
 */
#include "formats/onnx/repairs/draft.h"

static uk_element element_read(const uk_onnx_survey *survey, uk_ref use) {
  uk_type type = uk_fact_of_use(survey->inference, use)->type;
  return type.kind == UK_TENSOR ? type.element : UK_NO_ELEMENT;
}

static bool are_floats(uk_element a, uk_element b) { return uk_element_is_float(a) && uk_element_is_float(b); }

/* Inference stops at a mismatch, and so misses those behind it. This follows the mended types through the graph. */
typedef struct spreading {
  uk_onnx_survey *survey;
  uint8_t *wanted; /* by use: the type to convert it to */
  uint8_t *mended; /* by output: the type that it will have */
} spreading;

static uk_element mended_element(const spreading *self, uk_ref use) {
  uk_ref definition = self->survey->model->uses.at[use].definition;
  return definition & UK_VALUE_BIT ? UK_NO_ELEMENT : self->mended[definition];
}

static void spread_through(spreading *self, uint32_t n, const uk_onnx_signature *signature) {
  const uk_node *node = &self->survey->model->nodes.at[n];
  uint8_t bound[UK_ONNX_MAX_CONSTRAINTS] = {0};
  UK_EACH_USE(u, node) {
    const uk_onnx_parameter *parameter = uk_onnx_parameter_at(&signature->inputs, u - node->first_input);
    if (parameter && !parameter->is_mixed && !bound[parameter->constraint])
      bound[parameter->constraint] = self->wanted[u] ? self->wanted[u] : (uint8_t)mended_element(self, u);
  }
  UK_EACH_USE(u, node) {
    const uk_onnx_parameter *parameter = uk_onnx_parameter_at(&signature->inputs, u - node->first_input);
    uk_element own = mended_element(self, u);
    if (!own && !uk_fact_of_use(self->survey->inference, u)->is_poisoned) own = element_read(self->survey, u);
    if (parameter && own != bound[parameter->constraint] && are_floats(own, bound[parameter->constraint]))
      self->wanted[u] = bound[parameter->constraint];
  }
  UK_EACH_OUTPUT(o, node) {
    const uk_onnx_parameter *parameter = uk_onnx_parameter_at(&signature->outputs, o - node->first_output);
    uk_type known = uk_fact_of(self->survey->inference, o)->type;
    if (!parameter || parameter->is_mixed || known.kind > UK_TENSOR) continue;
    self->mended[o] = bound[parameter->constraint] ? bound[parameter->constraint] : known.element;
  }
}

static void spread(spreading *self) {
  const uk_model *model = self->survey->model;
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    bool is_reached = false;
    UK_EACH_USE(u, &model->nodes.at[n]) is_reached |= self->wanted[u] || mended_element(self, u);
    const uk_onnx_signature *signature = is_reached ? uk_onnx_signature_at(self->survey, n) : NULL;
    if (signature) spread_through(self, n, signature);
  }
}

static void log_conversion(uk_onnx_editor *editor, uk_code code, uint32_t node, uk_ref use, uk_element element,
                           bool is_shared) {
  uk_round *round = editor->round;
  uk_arena *scratch = editor->survey.scratch;
  if (!uk_count_change(round)) return;
  const uk_use *read = &round->model->uses.at[use];
  const char *name = uk_show_name(scratch, round->model, read->name), *type = uk_element_name(element);
  uk_onnx_literal literal;
  bool is_cast = is_shared && !(uk_onnx_can_add_constant(round->model, node) &&
                                uk_onnx_convert_literal(&editor->survey, read->definition, element, &literal));
  const char *reader = uk_show_node_and_op(scratch, round->model, node);
  uk_log_change(round, is_cast ? "add-cast" : "convert-constant", code, round->model->nodes.at[node].scope,
                is_cast     ? uk_format(scratch, "added a Cast of %s to %s before %s", name, type, reader)
                : is_shared ? uk_format(scratch, "gave %s a copy of %s as %s", reader, name, type)
                            : uk_format(scratch, "converted the constant %s to %s", name, type));
}

/* A constant whose readers all want one type is converted where it is. */
static void convert_in_place(uk_onnx_editor *editor, uint8_t *wanted, uk_code code) {
  const uk_model *model = editor->round->model;
  struct demand {
    uint32_t count;
    uint8_t element;
    bool is_met;
  } *demands = UK_NEW(editor->round->arena, struct demand, (size_t)model->outputs.count + model->values.count);
  for (uint32_t u = 0; u < model->uses.count; u++) {
    if (!wanted[u]) continue;
    struct demand *demand = &demands[uk_definition_index(model, model->uses.at[u].definition)];
    if (!demand->element) demand->element = wanted[u];
    demand->count += demand->element == wanted[u];
  }
  for (uint32_t u = 0; u < model->uses.count; u++) {
    if (!wanted[u]) continue;
    uk_ref definition = model->uses.at[u].definition;
    size_t index = uk_definition_index(model, definition);
    uk_onnx_literal literal;
    uk_arena_clear(editor->survey.scratch);
    if (!demands[index].is_met && demands[index].count == editor->usage[index].reads &&
        uk_onnx_convert_literal(&editor->survey, definition, wanted[u], &literal)) {
      uk_onnx_rewrite_constant(editor, definition, &literal);
      log_conversion(editor, code, uk_reader(model, u), u, wanted[u], false);
      demands[index].is_met = true;
    }
    if (demands[index].is_met) wanted[u] = UK_NO_ELEMENT;
  }
}

/* Each subject is a use, and its detail the element type that it needs. One code a round. */
static void convert_inputs(uk_round *round, const uk_repair *repairs, uint32_t count) {
  const uk_model *model = round->model;
  uk_onnx_editor editor = uk_onnx_editor_new(round);
  uint8_t *wanted = UK_NEW(round->arena, uint8_t, model->uses.count);
  for (uint32_t i = 0; i < count; i++)
    if (repairs[i].code == repairs->code) wanted[repairs[i].subject] = *(const uint8_t *)repairs[i].detail;
  if (repairs->kind->is_guess && repairs->code == UK_CODE_TYPE_MISMATCH)
    spread(&(spreading){&editor.survey, wanted, UK_NEW(round->arena, uint8_t, model->outputs.count)});
  convert_in_place(&editor, wanted, repairs->code);
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    const uk_node *node = &model->nodes.at[n];
    uk_onnx_draft draft = {0};
    UK_EACH_USE(u, node) {
      if (!wanted[u]) continue;
      if (!draft.survey) draft = uk_onnx_draft_of(&editor.survey, n);
      draft.inputs.at[u - node->first_input].converted = wanted[u];
      log_conversion(&editor, repairs->code, n, u, wanted[u], true);
    }
    if (draft.survey) uk_onnx_write_draft(&editor, &draft);
  }
  uk_onnx_editor_finish(&editor);
}

const uk_repair_kind uk_repair_widen = {.apply = convert_inputs},
                     uk_repair_guess_type = {.apply = convert_inputs, .is_guess = true};

static bool is_narrow_constant(uk_onnx_survey *survey, uk_ref use) {
  uk_element element = element_read(survey, use);
  uk_tensor tensor;
  return uk_element_is_integer(element) && uk_element_has_content(element) && uk_element_bits(element) < 64 &&
         uk_onnx_is_fixed(survey, survey->model->uses.at[use].definition, &tensor);
}

/* The inputs of a faulty node that share a type parameter. */
static uk_ids uses_like(uk_onnx_survey *survey, const uk_onnx_fault *fault) {
  const uk_node *node = &survey->model->nodes.at[fault->node];
  uint8_t constraint = uk_onnx_parameter_at(&fault->signature->inputs, fault->index)->constraint;
  uk_ids uses = {0};
  UK_EACH_USE(u, node) {
    const uk_onnx_parameter *parameter = uk_onnx_parameter_at(&fault->signature->inputs, u - node->first_input);
    if (parameter && parameter->constraint == constraint && element_read(survey, u)) UK_PUSH(survey->scratch, uses, u);
  }
  return uses;
}

/* Whether the inputs of a mismatch are indices, whose type does not reach the output, or parts of a computed shape. */
static bool are_sizes(uk_onnx_survey *survey, const uk_onnx_fault *fault, uk_ids uses) {
  const uk_onnx_signature *signature = fault->signature;
  uint8_t constraint = uk_onnx_parameter_at(&signature->inputs, fault->index)->constraint;
  bool are_indices = constraint != signature->inputs.at[0].constraint, has_wide = false, has_computed = false;
  for (uint32_t i = 0; i < signature->outputs.count; i++)
    are_indices &= signature->outputs.at[i].constraint != constraint;
  for (uint32_t i = 0; i < uses.count; i++) {
    const uk_fact *fact = uk_fact_of_use(survey->inference, uses.at[i]);
    has_wide |= fact->type.element == UK_INT64;
    has_computed |= fact->type.element == UK_INT64 && !fact->is_stored && fact->integers;
  }
  return has_wide && (are_indices || has_computed);
}

/* The type that the node's other inputs, or its operator, ask for. */
static uk_element wanted_element(uk_onnx_survey *survey, const uk_onnx_fault *fault, uk_ids uses) {
  const uk_onnx_signature *signature = fault->signature;
  const uk_onnx_parameter *parameter = uk_onnx_parameter_at(&signature->inputs, fault->index);
  const uk_onnx_type_set *allowed = &signature->constraints.at[parameter->constraint].types;
  uint32_t first = survey->model->nodes.at[fault->node].first_input;
  if (fault->kind == UK_ONNX_TYPE_MISMATCH) return element_read(survey, first + fault->other);
  uk_onnx_plain_type only = uk_onnx_set_decides(allowed);
  if (only.element) return only.form == UK_ONNX_OF_TENSOR ? only.element : UK_NO_ELEMENT;
  if (allowed->elements[UK_ONNX_OF_TENSOR] == (1U << UK_INT32 | 1U << UK_INT64)) return UK_INT64;
  for (uint32_t i = 0; i < uses.count && !parameter->is_mixed; i++)
    if (allowed->elements[UK_ONNX_OF_TENSOR] >> element_read(survey, uses.at[i]) & 1)
      return element_read(survey, uses.at[i]);
  return UK_NO_ELEMENT;
}

static bool is_number(uk_element element) { return element != UK_BOOL && uk_element_has_content(element); }

static void propose(uk_onnx_proposals *self, const uk_onnx_fault *fault) {
  enum { WITH_NUMBERED_CAST = 6 };
  uk_onnx_survey *survey = &self->survey;
  uk_diagnosis *diagnosis = self->diagnosis;
  const uk_model *model = survey->model;
  bool is_mismatch = fault->kind == UK_ONNX_TYPE_MISMATCH;
  uk_ids uses = uses_like(survey, fault);
  uk_element element = wanted_element(survey, fault, uses);
  bool is_safe = is_mismatch ? are_sizes(survey, fault, uses) : element == UK_INT64;
  for (uint32_t i = 0; i < uses.count; i++)
    is_safe = is_safe && (element_read(survey, uses.at[i]) == UK_INT64 || is_narrow_constant(survey, uses.at[i]));
  if (is_safe) element = UK_INT64;
  /* Behind another fault, a type may be that fault's doing. */
  bool is_possible =
      is_number(element) && uk_opset_version(model, model->nodes.at[fault->node].scope, 0) >= WITH_NUMBERED_CAST;
  for (uint32_t i = 0; i < uses.count && !is_safe; i++)
    is_possible &= is_number(element_read(survey, uses.at[i])) &&
                   !(is_mismatch && uk_fact_of_use(survey->inference, uses.at[i])->is_poisoned);
  uint8_t *detail = UK_NEW(diagnosis->arena, uint8_t, 1);
  *detail = (uint8_t)element;
  uint32_t before = diagnosis->repairs.count;
  for (uint32_t i = 0; i < uses.count && is_possible; i++)
    if (element_read(survey, uses.at[i]) != element)
      uk_add_detailed_repair(diagnosis, is_safe ? &uk_repair_widen : &uk_repair_guess_type,
                             is_mismatch ? UK_CODE_TYPE_MISMATCH : UK_CODE_TYPE_NOT_ALLOWED, uses.at[i], detail);
  bool is_proposed = diagnosis->repairs.count > before;
  if (is_proposed && is_safe) {
    uk_offer_repair(diagnosis, fault->finding, "widens the constant");
    return;
  }
  if (is_proposed) uk_offer_guess(diagnosis, fault->finding, "makes that conversion");
  uk_onnx_leave(self, fault->finding);
}

void uk_onnx_propose_element_types(uk_onnx_proposals *self) {
  for (uint32_t i = 0; i < self->fault_count; i++) {
    const uk_onnx_fault *fault = &self->faults[i];
    if (fault->kind != UK_ONNX_INPUT_TYPE && fault->kind != UK_ONNX_TYPE_MISMATCH) continue;
    /* A change of opset that is under way may allow the type. */
    if (self->opsets[UK_ONNX_STANDARD] && fault->finding && fault->finding->fixable) continue;
    uk_arena_clear(self->survey.scratch);
    propose(self, fault);
  }
}
