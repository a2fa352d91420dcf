/* The parts of a model that a message is about: its inputs with their conditions, its nodes and its values. */
#include "check/check.h"
#include "explain/explain.h"
#include "explain/mentions.h"
#include "infer/infer.h"
#include "info/describe.h"

enum { SHOWN_INPUTS = 20, SHOWN_NODES = 4, SHOWN_VALUES = 8, SHOWN_CONDITIONS = 10 };

typedef struct survey {
  unknot_report *report;
  uk_explain_report *details;
  uk_model *model;
  uk_matches matches;
  uk_bytes text;
  uk_mentions mentions;
  uk_arena *arena;
  const uk_inference *inference; /* of the model as it is declared, with no shapes given; may be NULL */
  uk_terminals inputs;
  uk_name_marks shown;
} survey;

static void add_subject(survey *self, const char *kind, uk_bytes name, const char *type, const char *remark) {
  unknot_report *report = self->report;
  UK_PUSH(report->arena, self->details->subjects,
          (uk_subject_record){kind, uk_report_bytes(report, name), uk_report_text(report, type),
                              uk_report_text(report, remark)});
}

/* ---- Nodes and values ---- */

static void add_value(survey *self, uk_ref definition) {
  if (definition == UK_NONE) return;
  uk_name name = uk_definition_name(self->model, definition);
  if (!name || uk_name_mark(&self->shown, name, 1)) return;
  add_subject(self, "value", uk_name_bytes(self->model, name),
              uk_show_fact(self->arena, self->inference, uk_fact_of(self->inference, definition)),
              uk_show_definition(self->arena, self->model, definition));
}

static void add_node(survey *self, uint32_t n) {
  const uk_model *model = self->model;
  const uk_node *node = &model->nodes.at[n];
  add_subject(self, "node", uk_node_label(self->arena, model, n), uk_show_name(self->arena, model, node->op),
              uk_format(self->arena, "a node in graph %s", uk_show_scope(self->arena, model, node->scope)));
  UK_EACH(u, node->first_input, UK_MIN(node->input_count, SHOWN_VALUES)) add_value(self, model->uses.at[u].definition);
  UK_EACH(o, node->first_output, UK_MIN(node->output_count, SHOWN_VALUES)) add_value(self, o);
}

static bool has_named_label(const uk_mentions *mentions, uint32_t node) {
  uk_name name = mentions->model->nodes.at[node].name;
  return uk_name_marked(&mentions->named, name) || uk_name_marked(&mentions->stated, name);
}

static void add_nodes(survey *self, bool (*is_wanted)(const uk_mentions *, uint32_t)) {
  for (uint32_t n = 0, count = 0; n < self->model->nodes.count && count < SHOWN_NODES; n++) {
    if (!is_wanted(&self->mentions, n)) continue;
    add_node(self, n);
    count++;
  }
}

static void add_named_values(survey *self) {
  const uk_model *model = self->model;
  uint32_t end = self->details->subjects.count + SHOWN_VALUES;
  for (uint32_t v = 0; v < model->values.count && self->details->subjects.count < end; v++)
    if (uk_value_defines(&model->values.at[v]) && uk_name_marked(&self->mentions.named, model->values.at[v].name))
      add_value(self, v | UK_VALUE_BIT);
  for (uint32_t o = 0; o < model->outputs.count && self->details->subjects.count < end; o++)
    if (uk_name_marked(&self->mentions.named, model->outputs.at[o].name)) add_value(self, o);
}

/* ---- Inputs and their conditions ---- */

static bool is_name_part(char c) { return uk_is_letter(c) || uk_is_digit(c) || c == '_'; }

static bool holds_name(uk_bytes text, const char *name) {
  size_t length = strlen(name);
  for (size_t at = 0; length > 0 && (at += uk_bytes_find(uk_bytes_from(text, at), name)) < text.length; at++)
    if ((at == 0 || !is_name_part(text.at[at - 1])) &&
        (at + length == text.length || !is_name_part(text.at[at + length])))
      return true;
  return false;
}

/* A condition calls a size by its own name, or if it has none, by its input's. */
static bool binds(const survey *self, const uk_condition *condition, const uk_terminal *input) {
  uk_bytes formula = uk_bytes_of(condition->text);
  for (uint32_t i = 0; uk_type_is_tensor(input->type) && i < input->type.rank; i++) {
    uk_size size = input->type.dims[i];
    if (uk_size_kind_of(size) == UK_SIZE_IS_NAME &&
        holds_name(formula, uk_show_name(self->arena, self->model, uk_size_index(size))))
      return true;
  }
  return holds_name(formula, uk_show(self->arena, input->name));
}

typedef UK_LIST(const uk_condition *) conditions;

static conditions conditions_at(const survey *self, bool (*is_wanted)(const uk_mentions *, uint32_t)) {
  conditions found = {0};
  uint32_t count = 0;
  const uk_condition *all = uk_conditions(self->inference, &count);
  for (uint32_t i = 0; i < count; i++)
    if (!is_wanted || is_wanted(&self->mentions, all[i].node)) UK_PUSH(self->arena, found, &all[i]);
  return found;
}

/* The node that fails may be one that the runtime made, or one whose own condition follows from another's. */
static conditions closest_conditions(const survey *self) {
  conditions found = conditions_at(self, uk_states_node);
  if (found.count == 0) found = conditions_at(self, uk_fits_operator);
  return found.count > 0 ? found : conditions_at(self, NULL);
}

static bool is_named(const survey *self, const uk_terminal *input) {
  uk_name name = uk_names_find(&self->model->names, input->name);
  return name != UK_NONE && uk_name_marked(&self->mentions.named, name);
}

/* As in "Actual: (tensor(double)) , expected: (tensor(float))". */
static bool has_expected_type(const survey *self, const uk_terminal *input) {
  uk_element element = input->type.element;
  const char *name = element == UK_FLOAT32 ? "float" : element == UK_FLOAT64 ? "double" : uk_element_name(element);
  return name && uk_bytes_find(self->text, uk_format(self->arena, "expected: (tensor(%s))", name)) < self->text.length;
}

static bool choose_where(const survey *self, bool (*test)(const survey *, const uk_terminal *), bool *is_chosen) {
  bool has_any = false;
  for (uint32_t i = 0; i < self->inputs.count; i++) has_any |= is_chosen[i] = test(self, &self->inputs.at[i]);
  return has_any;
}

static bool choose_bound(const survey *self, conditions list, bool *is_chosen) {
  bool has_any = false;
  for (uint32_t i = 0; i < self->inputs.count; i++)
    for (uint32_t c = 0; c < UK_MIN(list.count, SHOWN_CONDITIONS) && !is_chosen[i]; c++)
      has_any |= is_chosen[i] = binds(self, list.at[c], &self->inputs.at[i]);
  return has_any;
}

static void add_input(survey *self, const uk_terminal *input) {
  const char *remark = input->has_default ? "an input that need not be fed" : "an input";
  if (input->signature.length > 0)
    remark = uk_format(self->arena, "%s of the signature %s", remark, uk_show(self->arena, input->signature));
  uk_name name = uk_names_find(&self->model->names, input->name);
  if (name != UK_NONE) uk_name_mark(&self->shown, name, 1);
  add_subject(self, "input", input->name, uk_show_inferred_type(self->arena, self->inference, input->type), remark);
}

static void add_condition(survey *self, const uk_condition *condition) {
  unknot_report *report = self->report;
  UK_PUSH(report->arena, self->details->conditions,
          (uk_feed_condition){uk_report_text(report, condition->text), uk_report_text(report, condition->words),
                              uk_report_bytes(report, uk_node_label(self->arena, self->model, condition->node))});
}

/* The inputs that the message names; else those that it can be about; else all. */
static void add_inputs(survey *self) {
  bool *is_chosen = UK_NEW(self->arena, bool, self->inputs.count);
  conditions list = closest_conditions(self);
  bool is_about_node = self->mentions.states_node || self->mentions.operators.count > 0;
  bool has_any = (is_about_node && choose_bound(self, list, is_chosen)) || choose_where(self, is_named, is_chosen) ||
                 choose_where(self, has_expected_type, is_chosen);
  UK_LIST(const uk_terminal *) chosen = {0};
  for (uint32_t i = 0; i < self->inputs.count; i++)
    if (is_chosen[i] || !has_any) UK_PUSH(self->arena, chosen, &self->inputs.at[i]);
  uint32_t shown = UK_MIN(chosen.count, SHOWN_INPUTS);
  for (uint32_t i = 0; i < shown; i++) add_input(self, chosen.at[i]);
  if (chosen.count > shown)
    uk_report_add_notice(self->report, UNKNOT_NOTE,
                         uk_format(self->arena, "The message may be about %s too, which 'unknot info' lists.",
                                   uk_counted(self->arena, chosen.count - shown, "more input")));
  for (uint32_t c = 0; c < list.count && self->details->conditions.count < SHOWN_CONDITIONS; c++) {
    bool is_bound = false;
    for (uint32_t i = 0; i < shown && !is_bound; i++) is_bound = binds(self, list.at[c], chosen.at[i]);
    if (is_bound) add_condition(self, list.at[c]);
  }
}

/* ---- The whole ---- */

static bool is_about_feed(const uk_known_message *message) {
  return message->is_about_feed || uk_message_has_code(message, UK_CODE_INPUT_SHAPE);
}

static void add_subjects(uk_job *job, void *argument) {
  survey *self = argument;
  uk_diagnosis *diagnosis = uk_diagnose(self->model, uk_settings_of(job, &(unknot_check_options){0}), NULL);
  if (diagnosis->unreadable.message) return;
  self->inference = diagnosis->inference;
  bool wants_inputs = false;
  for (uint32_t m = 0; m < self->matches.count; m++) wants_inputs |= is_about_feed(self->matches.at[m].message);
  if (wants_inputs) {
    self->inputs = uk_describe_model(diagnosis)->inputs;
    add_inputs(self);
  }
  add_nodes(self, self->matches.count > 0 ? uk_states_node : has_named_label);
  if (!wants_inputs) add_named_values(self);
}

void uk_report_subjects(unknot_report *report, uk_model *model, uk_matches matches, uk_bytes log) {
  uk_arena *arena = uk_arena_new(report->arena->job);
  uk_text text = {.arena = arena};
  for (uint32_t m = 0; m < matches.count; m++) {
    uk_append(&text, matches.at[m].surroundings);
    uk_put(&text, "\n");
  }
  survey self = {report,
                 report->details,
                 model,
                 matches,
                 .text = matches.count > 0 ? uk_text_bytes(&text) : uk_end_of_log(log),
                 .arena = arena,
                 .shown.arena = arena};
  self.mentions = uk_find_mentions(arena, model, self.text);
  /* Damage in a declaration is a finding of the check already. */
  (void)uk_try(arena->job, add_subjects, &self);
}
