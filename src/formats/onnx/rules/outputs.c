/* Outputs whose names exist, but not where the rules demand. */
#include "formats/onnx/rules/rules.h"

/* Identity took sequences in opset 14, one after If and Loop did, and optionals in 16. */
static bool identity_can_pass(uk_diagnosis *self, const uk_value *output) {
  uk_model *model = self->model;
  int64_t opset = uk_opset_version(model, output->scope, 0);
  uk_name identity = uk_names_find(&model->names, uk_bytes_of("Identity"));
  if (opset < 1 || uk_find_function(model, output->scope, identity, 0, 0) != UK_NONE) return false;
  const Uk__Onnx__Type *type = uk_onnx_value_type(self->arena, model, output);
  if (type && (type->has_map_type || type->sparse_tensor_type)) return false;
  if (type && (type->has_sequence_type || type->has_optional_type)) return opset >= (type->has_optional_type ? 16 : 14);
  return (type && type->tensor_type) || opset != 13;
}

static void report_outer_value(uk_diagnosis *self, uint32_t v) {
  const uk_model *model = self->model;
  const uk_value *output = &model->values.at[v];
  bool fixable = identity_can_pass(self, output);
  if (fixable) uk_add_repair(self, &uk_repair_add_identity, UK_CODE_UNDEFINED_OUTPUT, v);
  uk_finding *finding = uk_add_finding(self, UK_CODE_UNDEFINED_OUTPUT, UNKNOT_ERROR, output->scope);
  if (!finding) return;
  finding->value = output->name;
  finding->fixable = fixable;
  finding->message = uk_format(self->arena, "a subgraph returns %s, which only an enclosing graph defines",
                               uk_quote(self, output->name));
  finding->help = fixable
                      ? "A subgraph must make its own outputs. 'unknot fix' passes the value through an Identity node."
                      : "A subgraph must make its own outputs. Pass the value through an Identity node, in an opset "
                        "where that takes this type.";
  uint32_t producer = uk_producer(model, output->definition);
  if (producer != UK_NONE)
    uk_add_site(self, finding, producer, "defines it");
  else
    uk_add_declaration(
        self, finding, uk_definition_scope(model, output->definition),
        uk_format(self->arena, "%s defines it", uk_show_definition(self->arena, model, output->definition)));
  uk_add_declaration(self, finding, output->scope, "the subgraph lists it as an output");
}

static uk_finding *report(uk_diagnosis *self, uk_code code, const uk_value *output, const char *fault,
                          const char *help) {
  uk_finding *finding = uk_add_finding(self, code, UNKNOT_ERROR, output->scope);
  if (!finding) return NULL;
  finding->value = output->name;
  finding->message = output->name ? uk_format(self->arena, "output %s %s", uk_quote(self, output->name), fault) : fault;
  finding->help = help;
  return finding;
}

static void check_function_output(uk_diagnosis *self, const uk_value *output, uk_name_marks *listed) {
  if (uk_name_mark(listed, output->name, output->scope) == output->scope) {
    report(self, UK_CODE_DUPLICATE_DEFINITION, output, "is listed twice by a function",
           "Pass one of the two through an Identity node.");
  } else if (uk_ref_value(self->model, output->definition)) {
    uk_finding *finding =
        report(self, UK_CODE_UNDEFINED_OUTPUT, output, "is the function's input, and no node makes it",
               "Pass it through an Identity node, and return that node's output.");
    if (finding) uk_add_note(self, finding, "onnx.checker accepts this. ONNX Runtime refuses it.");
  }
}

void uk_check_onnx_outputs(uk_diagnosis *self) {
  const uk_model *model = self->model;
  uk_name_marks listed = {.arena = uk_arena_new(self->arena->job)};
  for (uint32_t v = 0; v < model->values.count; v++) {
    const uk_value *output = &model->values.at[v];
    if (output->kind != UK_VALUE_OUTPUT) continue;
    uk_scope_kind kind = model->scopes.at[output->scope].kind;
    if (!output->name)
      report(self, UK_CODE_UNDEFINED_OUTPUT, output, "an output has no name",
             "Name the value that it returns, or remove it.");
    else if (kind == UK_SCOPE_FUNCTION)
      check_function_output(self, output, &listed);
    else if (kind == UK_SCOPE_SUBGRAPH && output->definition != UK_NONE &&
             uk_definition_scope(model, output->definition) != output->scope)
      report_outer_value(self, v);
  }
  uk_arena_free(listed.arena);
}
