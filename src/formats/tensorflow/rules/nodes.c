/* The form of TensorFlow's names and inputs: invalid-name, malformed-input and control-before-data. */
#include "formats/tensorflow/rules/rules.h"

static uk_finding *report(uk_diagnosis *self, uk_code code, uint32_t node, uk_name value) {
  uk_finding *finding = uk_add_finding(self, code, UNKNOT_ERROR, self->model->nodes.at[node].scope);
  if (finding) finding->value = value;
  return finding;
}

static void report_name(uk_diagnosis *self, uint32_t node) {
  uk_name name = self->model->nodes.at[node].name;
  uk_finding *finding = report(self, UK_CODE_INVALID_NAME, node, name);
  if (!finding) return;
  finding->message =
      name ? uk_format(self->arena, "%s is not a valid node name", uk_quote(self, name)) : "a node has no name";
  finding->help = "A name starts with a letter, a digit or a dot, and goes on with those, '_', '/' and '-'. Rename the "
                  "node with its readers.";
  uk_add_site(self, finding, node, uk_format(self->arena, "is node #%u", uk_node_index(self->model, node)));
  if (uk_bytes_start(uk_name_bytes(self->model, name), "_"))
    uk_add_note(self, finding,
                "TensorFlow's runtime gives such names to nodes of its own, so its dumps hold them. Its importer "
                "refuses them.");
}

static void report_input(uk_diagnosis *self, uint32_t node, uk_name text, const char *fault, const char *help) {
  self->scopes[self->model->nodes.at[node].scope].is_broken = true;
  uk_finding *finding = report(self, UK_CODE_MALFORMED_INPUT, node, text);
  if (!finding) return;
  finding->message = uk_format(self->arena, "input %s of %s %s", uk_quote(self, text),
                               uk_show_node(self->arena, self->model, node), fault);
  finding->help = help;
  uk_add_site(self, finding, node, "has that input");
}

/* In a function, a node's output goes by "node:output" and an argument by its bare name. */
static bool names_wrong_kind(const uk_model *model, uk_name text, uk_ref definition) {
  return definition != UK_NONE &&
         uk_tf_parse_input(uk_name_bytes(model, text), true).names_output == (uk_ref_value(model, definition) != NULL);
}

static const char function_forms[] =
    "In a function, write an argument by its name, and a node's output as \"node:output:index\".";

/* Reports the first bad input of a node. Reading a node by its invalid name is that name's fault. */
static void check_inputs(uk_diagnosis *self, uint32_t n, bool in_function, const uk_name_marks *invalid) {
  const uk_model *model = self->model;
  const uk_node *node = &model->nodes.at[n];
  UK_EACH_USE(u, node) {
    const uk_use *use = &model->uses.at[u];
    bool is_data = use->kind != UK_USE_CONTROL;
    if (!use->name && use->text && uk_name_marked(invalid, use->text) == node->scope + 1) {
      self->scopes[node->scope].is_broken = true;
      continue;
    }
    if (!use->name || (in_function && is_data && names_wrong_kind(model, use->text, use->definition)))
      report_input(self, n, use->text, "is in no form that TensorFlow reads",
                   in_function ? function_forms
                               : "Write \"name\", \"name:1\", or for a control input \"^name\" with no port.");
    else if (is_data && (node->role == UK_ROLE_CONSTANT || node->role == UK_ROLE_PLACEHOLDER))
      report_input(self, n, use->text, "is a data input, which that operator does not take",
                   "A rewrite has probably lost the '^' of a control input. Put it back, or remove the input.");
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
  uk_finding *finding = report(self, UK_CODE_MALFORMED_INPUT, n, 0);
  if (!finding) return;
  finding->message = uk_format(self->arena, "a loop's Merge has %s entries besides its way back",
                               uk_number(self->arena, counts[UK_USE_DATA]));
  finding->help = "A loop's Merge takes one Enter and one NextIteration. Remove the other inputs.";
  uk_add_site(self, finding, n, "is that Merge");
  uk_add_note(self, finding, "This aborts the process that imports the graph.");
}

static void check_input_order(uk_diagnosis *self, uint32_t n) {
  const uk_model *model = self->model;
  const uk_use *uses = model->uses.at;
  uint32_t u = model->nodes.at[n].first_input + 1,
           end = model->nodes.at[n].first_input + model->nodes.at[n].input_count;
  while (u < end && !(uses[u - 1].kind == UK_USE_CONTROL && uses[u].kind != UK_USE_CONTROL)) u++;
  if (u >= end) return;
  uk_add_repair(self, &uk_repair_control_last, UK_CODE_CONTROL_BEFORE_DATA, n);
  uk_finding *finding = report(self, UK_CODE_CONTROL_BEFORE_DATA, n, uses[u - 1].text);
  if (!finding) return;
  finding->fixable = true;
  finding->message =
      uk_format(self->arena, "%s lists a control input before a data input", uk_show_node(self->arena, model, n));
  finding->help = "TensorFlow's importer refuses this. 'unknot fix' moves the control inputs last.";
  uk_add_site(
      self, finding, n,
      uk_format(self->arena, "lists %s before %s", uk_quote(self, uses[u - 1].text), uk_quote(self, uses[u].text)));
}

static void check_nodes(uk_diagnosis *self) {
  const uk_model *model = self->model;
  uk_name_marks invalid = {.arena = self->arena};
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    const uk_scope *scope = &model->scopes.at[s];
    bool in_function = scope->kind == UK_SCOPE_FUNCTION;
    UK_EACH_NODE(n, scope) {
      if (uk_tf_is_valid_name(uk_name_bytes(model, model->nodes.at[n].name), in_function)) continue;
      uk_name_mark(&invalid, model->nodes.at[n].name, s + 1);
      report_name(self, n);
    }
    UK_EACH_NODE(n, scope) {
      check_inputs(self, n, in_function, &invalid);
      check_input_order(self, n);
      if (model->nodes.at[n].role == UK_ROLE_MERGE) check_merge(self, n);
    }
  }
}

/* What is wrong with a return or a signature entry, apart from naming nothing; NULL if it is sound. */
static const char *fault_of_return(const uk_model *model, const uk_value *value) {
  if (!value->text) return value->kind == UK_VALUE_OUTPUT ? "has no ret entry" : "names nothing";
  if (value->kind == UK_VALUE_CONTROL_OUTPUT)
    return uk_ref_value(model, value->definition) ? "names an argument, not a node" : NULL;
  bool is_malformed =
      !value->name || (value->kind == UK_VALUE_OUTPUT && names_wrong_kind(model, value->text, value->definition));
  return is_malformed ? "is in no form that TensorFlow reads" : NULL;
}

void uk_check_tf_returns(uk_diagnosis *self) {
  const uk_model *model = self->model;
  for (uint32_t v = 0; v < model->values.count; v++) {
    const uk_value *value = &model->values.at[v];
    const char *fault = uk_value_uses(value) ? fault_of_return(model, value) : NULL;
    uk_finding *finding = fault ? uk_add_finding(self, UK_CODE_UNDEFINED_OUTPUT, UNKNOT_ERROR, value->scope) : NULL;
    if (!finding) continue;
    bool is_signature = value->kind == UK_VALUE_SIGNATURE;
    const char *what =
        is_signature ? uk_show_name(self->arena, model, value->label)
                     : uk_format(self->arena, "%s %s", value->kind == UK_VALUE_OUTPUT ? "output" : "control output",
                                 uk_quote(self, value->label));
    finding->value = value->text ? value->text : value->label;
    finding->message = value->text ? uk_format(self->arena, "%s, %s, %s", what, uk_quote(self, value->text), fault)
                                   : uk_format(self->arena, "%s %s", what, fault);
    finding->help = is_signature ? "A signature names a tensor as \"node:0\"."
                    : value->kind == UK_VALUE_OUTPUT
                        ? function_forms
                        : "A control_ret entry holds the bare name of a node of the function.";
  }
}

const uk_rule uk_rule_malformed_input = {
    .name = "malformed-input",
    .summary = "An input is written in a form that TensorFlow refuses.",
    .meaning = "In a graph, an input is `name`, `name:1` or `^name`. In a function it is `argument`, `node:output:1` "
               "or `^node`. A Const or a Placeholder takes no data input, and a loop's Merge has just one entry.",
    .example = "node { name: \"relu\" input: \"^x:0\" }    # a control input has no port",
    .cure = "Correct the input. A data input on a Const has usually lost its `^`.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .format = &uk_tensorflow,
    .stage = UK_STAGE_SYNTAX,
    .check = check_nodes,
};

const uk_rule uk_rule_invalid_name = {
    .name = "invalid-name",
    .summary = "A node's name has a form that TensorFlow refuses.",
    .meaning = "A name starts with a letter, a digit or a dot, and goes on with those, `_`, `/` and `-`. Several such "
               "names may be joined by `>`.",
    .example = "node { name: \"final output\" }    # a space",
    .cure = "Rename the node, and every input that reads it.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .format = &uk_tensorflow,
};

const uk_rule uk_rule_control_before_data = {
    .name = "control-before-data",
    .summary = "A node lists a control input before a data input.",
    .meaning = "TensorFlow's importer wants control inputs last. A rewrite has usually appended a data input.",
    .example = "node { name: \"add\" input: \"^init\" input: \"a\" input: \"b\" }",
    .cure = "`unknot fix` moves the control inputs to the end, and keeps the order of the others.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .format = &uk_tensorflow,
};
