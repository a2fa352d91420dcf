/* undefined-output, where a return or a signature is in a form that TensorFlow refuses. */
#include "formats/tensorflow/rules/rules.h"

/* What is wrong with a return or a signature entry, apart from naming nothing; NULL if it is sound. */
static const char *fault_of_return(const uk_model *model, const uk_value *value) {
  if (!value->text) return value->kind == UK_VALUE_OUTPUT ? "has no ret entry" : "names nothing";
  if (value->kind == UK_VALUE_CONTROL_OUTPUT)
    return uk_ref_value(model, value->definition) ? "names an argument, not a node" : NULL;
  bool is_malformed =
      !value->name || (value->kind == UK_VALUE_OUTPUT && uk_tf_names_wrong_kind(model, value->text, value->definition));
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
                        ? uk_tf_function_forms
                        : "A control_ret entry holds the bare name of a node of the function.";
  }
}
