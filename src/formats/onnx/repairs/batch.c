/* A Reshape whose constant target begins with the batch size of the example that the model was traced with. */
#include "formats/onnx/repairs/draft.h"

enum { LONGEST_TRACE = 1000 };

/* Whether the node is a Reshape to a constant shape with a first size, and if so that shape. */
static bool has_fixed_target(uk_onnx_survey *survey, uint32_t n, uk_onnx_literal *target) {
  const uk_model *model = survey->model;
  const uk_node *node = &model->nodes.at[n];
  if (node->domain || node->input_count != 2 || !uk_name_is(model, node->op, "Reshape")) return false;
  uk_arena_clear(survey->scratch);
  return uk_onnx_literal_of(survey, model->uses.at[node->first_input + 1].definition, target) &&
         target->type.element == UK_INT64 && target->type.rank == 1 && target->content.count > 0 &&
         target->content.integers[0] > 0 && uk_onnx_can_add_constant(model, n);
}

static bool has_open_size(const uk_onnx_literal *target) {
  for (uint32_t i = 0; i < target->content.count; i++)
    if (target->content.integers[i] < 0) return true;
  return false;
}

static uk_type input_of(const uk_onnx_survey *survey, uint32_t node) {
  return uk_proven_use(survey->inference, survey->model->nodes.at[node].first_input)->type;
}

/* Whether the first size of a node's input is the only one that can vary: with --input, any first size may. */
static bool reads_batch(const uk_onnx_survey *survey, uint32_t node) {
  uk_type x = input_of(survey, node);
  if (!x.has_rank || x.rank == 0) return false;
  for (uint32_t i = 1; i < x.rank; i++)
    if (!uk_size_is_number(x.dims[i])) return false;
  return !uk_size_is_number(x.dims[0]) || survey->state->diagnosis->settings.input_count > 0;
}

/* -1 gives the same size wherever the old target worked. If there is one already, 0 copies the input's first size.
 * Returns whether either can be written. */
static bool choose_size(uk_onnx_survey *survey, uint32_t node, const uk_onnx_literal *target, int64_t *size) {
  *size = has_open_size(target) ? 0 : -1;
  uk_attributes attributes = uk_node_attributes(survey->scratch, survey->model, node);
  const uk_attribute *allows_zero = uk_find_attribute(survey->model, attributes, "allowzero");
  bool zero_copies =
      !allows_zero || (allows_zero->kind == UK_ATTRIBUTE_INT && allows_zero->integers && !allows_zero->integers[0]);
  for (uint32_t i = 0; !zero_copies && i < target->content.count; i++)
    if (target->content.integers[i] == 0) return false;
  return zero_copies || *size == -1;
}

typedef struct freeing {
  uk_onnx_editor editor;
  uk_code code;
  bool *follows; /* by output: it is computed from a Reshape that is freed */
} freeing;

static bool free_reshape(freeing *self, uint32_t n, bool is_cause, bool follows) {
  uk_onnx_survey *survey = &self->editor.survey;
  uk_round *round = self->editor.round;
  uk_onnx_literal target;
  int64_t size = 0;
  if (!has_fixed_target(survey, n, &target) || !choose_size(survey, n, &target, &size)) return false;
  uk_type x = input_of(survey, n);
  bool keeps_first = x.has_rank && x.rank > 0 && x.dims[0] == target.content.integers[0];
  bool is_like_cause = reads_batch(survey, n) && !uk_size_is_number(x.dims[0]);
  if (!is_cause && !(size == -1 ? follows || is_like_cause : follows && keeps_first)) return false;

  uk_onnx_draft draft = uk_onnx_draft_of(survey, n);
  (void)uk_draft_literal(&draft, 1, &target);
  int64_t *sizes = UK_NEW(survey->scratch, int64_t, target.content.count), old = target.content.integers[0];
  memcpy(sizes, target.content.integers, target.content.count * sizeof *sizes);
  sizes[0] = size;
  target.content.integers = sizes;
  draft.inputs.at[1].literal = &target;
  uk_onnx_write_draft(&self->editor, &draft);
  if (uk_count_change(round))
    uk_log_change(round, "free-batch", self->code, round->model->nodes.at[n].scope,
                  uk_format(survey->scratch, "made the first size of %s %lld instead of %lld",
                            uk_show_node_and_op(survey->scratch, round->model, n), (long long)size, (long long)old));
  return true;
}

/* The declarations of what follows hold the old size too. */
static void open_declarations(freeing *self) {
  uk_round *round = self->editor.round;
  uk_model *model = round->model;
  for (uint32_t v = 0; v < model->values.count; v++) {
    const uk_value *value = &model->values.at[v];
    if (uk_value_defines(value) || value->definition & UK_VALUE_BIT || !self->follows[value->definition]) continue;
    if (value->kind == UK_VALUE_INFO) uk_edit_drop(&round->edits, value->span);
    if (value->kind != UK_VALUE_OUTPUT) continue;
    uk_type type = uk_declared_type(round->arena, model, v);
    if (type.kind != UK_TENSOR || !type.element || type.rank == 0 || !uk_size_is_number(type.dims[0])) continue;
    uk_size *dims = UK_NEW(round->arena, uk_size, type.rank);
    memcpy(dims, type.dims, type.rank * sizeof *dims);
    dims[0] = UK_SIZE_UNKNOWN;
    uk_onnx_declare(round, v, uk_tensor_type(type.element, dims, type.rank));
    if (uk_count_change(round))
      uk_log_change(round, "declare-output", self->code, value->scope,
                    uk_format(round->arena, "left the first size of the output %s open",
                              uk_show_name(round->arena, model, value->name)));
  }
}

/* One finding stands for every Reshape that holds the same size, so those beside and behind its own are freed too. */
static void free_batch(uk_round *round, const uk_repair *repairs, uint32_t count) {
  const uk_model *model = round->model;
  freeing self = {uk_onnx_editor_new(round), repairs->code, UK_NEW(round->arena, bool, model->outputs.count)};
  for (uint32_t n = 0, next = 0; n < model->nodes.count; n++) {
    const uk_node *node = &model->nodes.at[n];
    bool is_cause = next < count && repairs[next].subject == n, follows = false;
    next += is_cause;
    UK_EACH_USE(u, node)
    follows |= !(model->uses.at[u].definition & UK_VALUE_BIT) && self.follows[model->uses.at[u].definition];
    follows |= free_reshape(&self, n, is_cause, follows);
    UK_EACH_OUTPUT(o, node) self.follows[o] = follows;
  }
  open_declarations(&self);
  uk_onnx_editor_finish(&self.editor);
}

const uk_repair_kind uk_repair_free_batch = {.apply = free_batch, .is_guess = true};

/* Whether the new target would work where the old one does not. */
static bool is_cause(uk_onnx_survey *survey, uint32_t n, bool is_at_fault) {
  uk_onnx_literal target;
  int64_t size = 0;
  if (!has_fixed_target(survey, n, &target) || !choose_size(survey, n, &target, &size) || !reads_batch(survey, n))
    return false;
  uk_type x = input_of(survey, n);
  if (size == 0) return x.dims[0] != target.content.integers[0];
  /* The old target must hold a whole number of examples. */
  uint64_t example = uk_element_count(uk_tensor_type(x.element, x.dims + 1, x.rank - 1)),
           held = uk_element_count(uk_tensor_type(UK_INT64, target.content.integers, target.content.count));
  if (!is_at_fault || example == 0 || example == UINT64_MAX || held == 0 || held == UINT64_MAX || held % example)
    return false;
  return (uint64_t)target.content.integers[0] % (held / example) == 0;
}

void uk_onnx_propose_free_batch(uk_onnx_proposals *self) {
  uk_diagnosis *diagnosis = self->diagnosis;
  const uk_model *model = diagnosis->model;
  for (uint32_t i = 0; i < diagnosis->findings.count; i++) {
    uk_finding *finding = diagnosis->findings.at[i];
    bool is_of_feed = finding->code == UK_CODE_SHAPE_MISMATCH && diagnosis->settings.input_count > 0;
    if ((finding->code != UK_CODE_FIXED_SIZE && !is_of_feed) || finding->nodes.count == 0 || finding->is_brief)
      continue;
    /* A target such as [1,-1] takes any batch, and a later node fails. */
    uint32_t node = finding->nodes.at[0];
    for (uint32_t step = 0; node != UK_NONE && !is_cause(&self->survey, node, step == 0); step++) {
      const uk_node *reader = &model->nodes.at[node];
      node = step < LONGEST_TRACE && reader->input_count
                 ? uk_producer(model, model->uses.at[reader->first_input].definition)
                 : UK_NONE;
    }
    if (node == UK_NONE) continue;
    uk_add_repair(diagnosis, &uk_repair_free_batch, finding->code, node);
    uk_offer_guess(diagnosis, finding,
                   uk_format(self->survey.arena, "frees the first size of %s",
                             uk_show_node_and_op(self->survey.arena, model, node)));
  }
}
