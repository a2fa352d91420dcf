#include "formats/tensorflow/rules/rules.h"

static void report_input(uk_diagnosis *self, uint32_t node, uk_name text, const char *fault, const char *help) {
  self->scopes[self->model->nodes.at[node].scope].is_broken = true;
  uk_finding *finding = uk_add_finding(self, UK_CODE_MALFORMED_INPUT, UNKNOT_ERROR, self->model->nodes.at[node].scope);
  if (!finding) return;
  finding->value = text;
  finding->message = uk_format(self->arena, "input %s of %s %s", uk_quote(self, text),
                               uk_show_node(self->arena, self->model, node), fault);
  finding->help = help;
  uk_add_site(self, finding, node, "has that input");
}

bool uk_tf_names_wrong_kind(const uk_model *model, uk_name text, uk_ref definition) {
  return definition != UK_NONE &&
         uk_tf_parse_input(uk_name_bytes(model, text), true).names_output == (uk_ref_value(model, definition) != NULL);
}

const char uk_tf_function_forms[] =
    "In a function, write an argument by its name, and a node's output as \"node:output:index\".";

/* A control edge from a Switch fires whichever way it goes, so the '^' alone would run the node in both branches. */
static const char *advise_on_data_input(const uk_model *model, const uk_use *use) {
  uint32_t producer = uk_producer(model, use->definition);
  if (producer != UK_NONE &&
      uk_bytes_among(uk_name_bytes(model, model->nodes.at[producer].op), "Switch RefSwitch _SwitchN"))
    return "Read that port of the Switch with an Identity, and make the Identity the control input. With '^' on the "
           "Switch itself, the node would run in both branches.";
  return "A rewrite has probably lost the '^' of a control input. Put it back, or remove the input. Only a port of a "
         "Switch would need an Identity in between.";
}

/* Whether a node of the scope has this name. `defined` marks the names of the last scope that was asked about. */
static bool is_node_name(const uk_model *model, uint32_t scope, uk_name name, uk_name_marks *defined) {
  if (uk_name_mark(defined, 0, scope + 1) != scope + 1) {
    UK_EACH_NODE(n, &model->scopes.at[scope]) uk_name_mark(defined, model->nodes.at[n].name, scope + 1);
  }
  return uk_name_marked(defined, name) == scope + 1;
}

/* Reports the first bad input of a node. Reading a node by its invalid name is that name's fault. */
static void check_inputs(uk_diagnosis *self, uint32_t n, uk_name_marks *defined) {
  const uk_model *model = self->model;
  const uk_node *node = &model->nodes.at[n];
  bool in_function = model->scopes.at[node->scope].kind == UK_SCOPE_FUNCTION;
  UK_EACH_USE(u, node) {
    const uk_use *use = &model->uses.at[u];
    bool is_data = use->kind != UK_USE_CONTROL;
    if (!use->name && use->text && is_node_name(model, node->scope, use->text, defined)) {
      self->scopes[node->scope].is_broken = true;
      continue;
    }
    if (!use->name || (in_function && is_data && uk_tf_names_wrong_kind(model, use->text, use->definition)))
      report_input(self, n, use->text, "is in no form that TensorFlow reads",
                   in_function ? uk_tf_function_forms
                               : "Write \"name\", \"name:1\", or for a control input \"^name\" with no port.");
    else if (is_data && (node->role == UK_ROLE_CONSTANT || node->role == UK_ROLE_PLACEHOLDER))
      report_input(self, n, use->text, "is a data input, which that operator does not take",
                   advise_on_data_input(model, use));
    else
      continue;
    return;
  }
}

static void check_merge(uk_diagnosis *self, uint32_t n) {
  const uk_model *model = self->model;
  uint32_t counts[UK_USE_LOOP_BACK + 1] = {0};
  UK_EACH_USE(u, &model->nodes.at[n]) counts[model->uses.at[u].kind] += model->uses.at[u].definition != UK_NONE;
  if (counts[UK_USE_LOOP_BACK] == 0 || counts[UK_USE_DATA] < 2) return;
  self->scopes[model->nodes.at[n].scope].is_broken = true;
  uk_finding *finding = uk_add_finding(self, UK_CODE_MALFORMED_INPUT, UNKNOT_ERROR, self->model->nodes.at[n].scope);
  if (!finding) return;
  finding->message = uk_format(self->arena, "a loop's Merge has %s entries besides its way back",
                               uk_number(self->arena, counts[UK_USE_DATA]));
  finding->help = "A loop's Merge takes one Enter and one NextIteration. Remove the other inputs.";
  uk_add_site(self, finding, n, "is that Merge");
  uk_add_note(self, finding, "This aborts the process that imports the graph.");
}

static void check_nodes(uk_diagnosis *self) {
  const uk_model *model = self->model;
  uk_name_marks defined = {.arena = self->arena};
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    check_inputs(self, n, &defined);
    if (model->nodes.at[n].role == UK_ROLE_MERGE) check_merge(self, n);
  }
}

const uk_rule uk_rule_malformed_input = {
    .name = "malformed-input",
    .summary = "An input is written in a form that TensorFlow refuses.",
    .meaning = "In a graph, an input is `name`, `name:1` or `^name`. In a function it is `argument`, `node:output:1` "
               "or `^node`. A Const or a Placeholder takes no data input, and a loop's Merge has just one entry.",
    .example = "node { name: \"relu\" input: \"^x:0\" }    # a control input has no port",
    .cure = "Correct the input. A data input on a Const has usually lost its `^`. A port of a Switch cannot be a "
            "control input: put an Identity in between.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .format = &uk_tensorflow,
    .stage = UK_STAGE_SYNTAX,
    .check = check_nodes,
};
