/* The two steps of convert that deal with sizes: one declares the inputs, and one draws the consequences. */
#include "check/check.h"
#include "formats/onnx/sizes/sizes.h"

typedef UK_LIST(uk_onnx_freed_size) freed_sizes;

/* Of the inputs that are declared as tensors with a shape. */
#define EACH_AXIS(input, axis, inputs)                                                                                 \
  for (const uk_onnx_new_input *input = (inputs).at; (input) && (input) < (inputs).at + (inputs).count; (input)++)     \
    for (uint32_t axis = 0; (input)->old.kind == UK_TENSOR && (axis) < (input)->old.rank; (axis)++)

/* Whether the input had a number for this axis, and is to have a name or another number. */
static bool is_released(const uk_onnx_new_input *input, uint32_t axis) {
  return uk_size_is_number(input->old.dims[axis]) && input->old.dims[axis] != input->asked.dims[axis];
}

static bool is_asked_for(const uk_conversion *self) { return self->asked.input_count + self->asked.dim_count > 0; }

static const char *show(uk_arena *arena, const uk_model *model, uk_type type) {
  return uk_show_type(arena, &model->names, type, NULL, NULL);
}

static bool releases_any(uk_onnx_new_inputs inputs) {
  EACH_AXIS(input, axis, inputs) if (is_released(input, axis)) return true;
  return false;
}

/* One for each name. */
static freed_sizes list_freed(uk_arena *arena, const uk_model *model, uk_onnx_new_inputs inputs) {
  freed_sizes freed = {0};
  uk_name_marks is_listed = {.arena = arena};
  EACH_AXIS(input, axis, inputs) {
    uk_size size = input->asked.dims[axis];
    if (!is_released(input, axis) || uk_size_is_number(size) || uk_name_mark(&is_listed, uk_size_index(size), 1))
      continue;
    const char *name = uk_bytes_copy(arena, uk_name_bytes(model, uk_size_index(size))).at;
    UK_PUSH(arena, freed, (uk_onnx_freed_size){name, input->old.dims[axis], input->value});
  }
  return freed;
}

/* A check with the sizes as feeds says which condition they break, and which sizes would do. */
static void check_as_feeds(uk_conversion *self) {
  uk_settings settings = self->asked;
  uk_diagnosis *trial = uk_diagnose(self->draft.model,
                                    (uk_settings){.level = UNKNOT_LEVEL_SHAPES,
                                                  .inputs = settings.inputs,
                                                  .input_count = settings.input_count,
                                                  .dims = settings.dims,
                                                  .dim_count = settings.dim_count},
                                    NULL);
  self->is_refused = uk_verdict_of(trial) != UNKNOT_VERDICT_OK;
  uk_arena_free(self->is_refused ? self->diagnosis->arena : trial->arena);
  if (self->is_refused) self->diagnosis = trial;
}

static bool gives_only_numbers(uk_onnx_new_inputs inputs) {
  for (uint32_t i = 0; i < inputs.count; i++)
    for (uint32_t axis = 0; inputs.at[i].is_given && axis < inputs.at[i].asked.rank; axis++)
      if (!uk_size_is_number(inputs.at[i].asked.dims[axis])) return false;
  return true;
}

/* NULL if there are none. */
static const char *show_conditions(uk_arena *arena, const uk_conversion *self) {
  enum { SHOWN = 8 };
  uint32_t count = 0;
  const uk_condition *conditions = uk_conditions(self->diagnosis->inference, &count);
  uk_text text = {.arena = arena};
  for (uint32_t i = 0; i < UK_MIN(count, SHOWN); i++)
    uk_print(&text, "%s%s", i ? "; " : "The sizes of the inputs must satisfy: ", conditions[i].text);
  uk_put(&text, count > SHOWN ? "; and more." : ".");
  return count ? uk_text_string(&text) : NULL;
}

static void declare_inputs(uk_conversion *self, uk_onnx_new_inputs inputs, bool opens_others) {
  uk_round round = uk_conversion_round(self);
  const uk_model *model = round.model;
  if (opens_others) uk_onnx_open_declarations(&round);
  for (uint32_t i = 0; i < inputs.count; i++) {
    const uk_onnx_new_input *input = &inputs.at[i];
    const char *old = show(round.arena, model, input->old), *asked = show(round.arena, model, input->asked);
    bool is_same = input->old.kind != UK_TENSOR || input->old.has_rank == input->asked.has_rank;
    for (uint32_t axis = 0; input->old.kind == UK_TENSOR && axis < input->old.rank; axis++)
      is_same &= input->old.dims[axis] == input->asked.dims[axis];
    if (is_same) continue;
    uk_onnx_declare(&round, input->value, input->asked);
    if (uk_count_change(&round))
      uk_log_change(&round, "declare-input", UK_ASKED_FOR, 0,
                    uk_format(round.arena, "declared the input %s as %s instead of %s",
                              uk_show_name(round.arena, model, model->values.at[input->value].name), asked, old));
  }
  uk_conversion_advance(self, &round);
}

/* The name of an axis as it was declared, or 0. */
static uk_name old_name(const uk_onnx_new_input *input, uint32_t axis) {
  uk_size size = input->old.dims[axis];
  return uk_size_kind_of(size) == UK_SIZE_IS_NAME ? uk_size_index(size) : 0;
}

/* Sizes of one name need not be equal, so a shape for one input says nothing of another. NULL if none is left so. */
static const char *remark_on_open_input(uk_arena *arena, const uk_model *model, uk_onnx_new_inputs inputs) {
  uk_name_marks is_fixed = {.arena = arena};
  EACH_AXIS(input, axis, inputs) {
    if (old_name(input, axis) && uk_size_is_number(input->asked.dims[axis]))
      uk_name_mark(&is_fixed, old_name(input, axis), 1);
  }
  EACH_AXIS(input, axis, inputs) {
    if (!input->is_given && uk_name_marked(&is_fixed, old_name(input, axis)) &&
        !uk_size_is_number(input->asked.dims[axis]))
      return uk_format(arena, "%s stays free in the input %s. --dim fixes a name in every input.",
                       uk_show_name(arena, model, old_name(input, axis)),
                       uk_show_name(arena, model, model->values.at[input->value].name));
  }
  return NULL;
}

static void refuse_broken_subgraph(uk_conversion *self) {
  uint32_t node = uk_dormant_failure(self->diagnosis->inference);
  uk_finding *finding = uk_conversion_refuse(self, node == UK_NONE ? 0 : self->draft.model->nodes.at[node].scope,
                                             "with these sizes, a branch or a loop of the model cannot run");
  if (!finding) return;
  if (node != UK_NONE) uk_add_site(self->diagnosis, finding, node, "fails whenever it is reached");
  finding->help = "Choose sizes that suit it too, even if it is not entered: once they are fixed, a runtime checks "
                  "every subgraph when it loads the model.";
}

/* Returns whether the work changed anything. */
static bool take_round(uk_conversion *self, void (*work)(uk_round *round)) {
  if (self->is_refused) return false;
  uint64_t before = self->log.count;
  uk_round round = uk_conversion_round(self);
  work(&round);
  if (self->log.count > before)
    uk_conversion_advance(self, &round);
  else
    uk_arena_free(round.arena);
  return self->log.count > before;
}

void uk_onnx_convert_inputs(uk_conversion *self) {
  if (!is_asked_for(self)) return;
  uk_arena *arena = uk_arena_new(self->draft.model->arena->job);
  uk_onnx_new_inputs inputs = uk_onnx_read_new_inputs(arena, self->draft.model, &self->asked);
  bool releases = releases_any(inputs);
  freed_sizes freed = list_freed(arena, self->draft.model, inputs);
  const char *conditions = show_conditions(arena, self),
             *remark = remark_on_open_input(arena, self->draft.model, inputs);
  uint64_t failures = uk_onnx_count_failures(self->diagnosis);
  uk_ids misread = uk_onnx_list_harmless_misreadings(arena, self);
  if (!releases && gives_only_numbers(inputs)) check_as_feeds(self);
  if (!self->is_refused) declare_inputs(self, inputs, releases);
  uk_finding *first = self->is_refused && self->diagnosis->findings.count ? self->diagnosis->findings.at[0] : NULL;
  if (first && first->code != UK_CODE_INPUT_SHAPE && conditions) uk_add_note(self->diagnosis, first, conditions);
  if (!self->is_refused && uk_onnx_count_failures(self->diagnosis) > failures) refuse_broken_subgraph(self);
  if (!self->is_refused) uk_onnx_refuse_misread_node(arena, self, misread);
  if (!self->is_refused) uk_onnx_check_freed_sizes(self, freed.at, freed.count);
  if (self->is_refused) return;
  if (remark) uk_report_add_notice(self->log.report, UNKNOT_NOTE, remark);
  if (!releases) return;
  uk_round round = uk_conversion_round(self);
  uk_onnx_drop_unproven_ranks(&round);
  uk_conversion_advance(self, &round);
}

/* A runtime takes a number from either branch for the size of both. */
static bool may_be_confused(uk_type a, uk_type b) {
  if (!a.has_rank || !b.has_rank) return a.has_rank != b.has_rank;
  bool differ = a.rank != b.rank;
  for (uint32_t i = 0; !differ && i < a.rank; i++)
    differ = a.dims[i] != b.dims[i] && (uk_size_is_number(a.dims[i]) || uk_size_is_number(b.dims[i]));
  return differ;
}

/* Before opset 11, the branches of an If must give one shape. They are neighbours among the children of its graph. */
static void refuse_unequal_branches(uk_conversion *self) {
  enum { WITH_OTHER_SHAPES = 11 };
  const uk_model *model = self->draft.model;
  const uk_inference *inference = self->diagnosis->inference;
  for (uint32_t s = 0; s < model->scopes.count && !self->is_refused; s++) {
    const uk_scope *a = &model->scopes.at[s],
                   *b = a->next_sibling == UK_NONE ? NULL : &model->scopes.at[a->next_sibling];
    if (!b || a->owner == UK_NONE || a->owner != b->owner || uk_opset_version(model, s, 0) >= WITH_OTHER_SHAPES)
      continue;
    uint32_t other = b->first_value, end = b->first_value + b->value_count;
    bool differ = false;
    UK_EACH_VALUE(v, a) {
      while (other < end && model->values.at[other].kind != UK_VALUE_OUTPUT) other++;
      if (model->values.at[v].kind != UK_VALUE_OUTPUT || other == end) continue;
      differ |= may_be_confused(uk_proven(inference, model->values.at[v].definition)->type,
                                uk_proven(inference, model->values.at[other++].definition)->type);
    }
    if (!differ) continue;
    uk_arena *arena = self->diagnosis->arena;
    uk_finding *finding =
        uk_conversion_refuse(self, a->parent,
                             uk_format(arena, "with these sizes, the branches of %s may give different shapes",
                                       uk_show_node_and_op(arena, model, a->owner)));
    if (finding) finding->help = "They may do so from opset 11 on. Convert the model to that first.";
  }
}

void uk_onnx_settle_sizes(uk_conversion *self) {
  if (!is_asked_for(self)) return;
  for (bool may_fold = true; may_fold;) {
    (void)take_round(self, uk_onnx_fold);
    may_fold = take_round(self, uk_onnx_drop_idle_loops);
    (void)take_round(self, uk_onnx_rename_in_branches);
    may_fold |= take_round(self, uk_onnx_inline_branches);
  }
  if (!self->is_refused && uk_dormant_failure(self->diagnosis->inference) != UK_NONE) refuse_broken_subgraph(self);
  (void)take_round(self, uk_onnx_complete_declarations);
  refuse_unequal_branches(self);
}
