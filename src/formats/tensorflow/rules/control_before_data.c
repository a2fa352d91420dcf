#include "formats/tensorflow/rules/rules.h"

static void check_input_order(uk_diagnosis *self, uint32_t n) {
  const uk_model *model = self->model;
  const uk_use *uses = model->uses.at;
  uint32_t u = model->nodes.at[n].first_input + 1,
           end = model->nodes.at[n].first_input + model->nodes.at[n].input_count;
  while (u < end && !(uses[u - 1].kind == UK_USE_CONTROL && uses[u].kind != UK_USE_CONTROL)) u++;
  if (u >= end) return;
  uk_add_repair(self, &uk_repair_control_last, UK_CODE_CONTROL_BEFORE_DATA, n);
  uk_finding *finding = uk_add_finding(self, UK_CODE_CONTROL_BEFORE_DATA, UNKNOT_ERROR, self->model->nodes.at[n].scope);
  if (!finding) return;
  finding->value = uses[u - 1].text;
  finding->fixable = true;
  finding->message =
      uk_format(self->arena, "%s lists a control input before a data input", uk_show_node(self->arena, model, n));
  finding->help = "TensorFlow's importer refuses this. The repair moves the control inputs last.";
  uk_add_site(
      self, finding, n,
      uk_format(self->arena, "lists %s before %s", uk_quote(self, uses[u - 1].text), uk_quote(self, uses[u].text)));
}

static void check_orders(uk_diagnosis *self) {
  for (uint32_t n = 0; n < self->model->nodes.count; n++) check_input_order(self, n);
}

const uk_rule uk_rule_control_before_data = {
    .name = "control-before-data",
    .summary = "A node lists a control input before a data input.",
    .meaning = "TensorFlow's importer wants control inputs last. A rewrite has usually appended a data input.",
    .example = "node { name: \"add\" input: \"^init\" input: \"a\" input: \"b\" }",
    .cure = "`unknot fix` moves the control inputs to the end, and keeps the order of the others.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .format = &uk_tensorflow,
    .stage = UK_STAGE_SYNTAX,
    .check = check_orders,
};
