/* What a model and its graphs declare: the IR version, names, inputs and initializers. */
#include "formats/onnx/rules/rules.h"

static uk_finding *malformed(uk_diagnosis *self, uint32_t scope, unsigned tolerant, const char *message,
                             const char *help) {
  uk_finding *finding = uk_add_structural_error(self, UK_CODE_MALFORMED, scope, tolerant);
  if (!finding) return NULL;
  finding->message = message;
  finding->help = help;
  uk_note_consumers(self, finding,
                    tolerant & UK_THE_RUNTIME ? "onnx.checker refuses this, and ONNX Runtime does not."
                                              : "onnx.checker refuses this.");
  return finding;
}

/* ONNX Runtime hands its subgraphs to the checker, and reads the main graph by itself. TensorRT asks no checker. */
static unsigned who_skips_checker(uint32_t scope) {
  return UK_THE_COMPILER | (scope == 0 ? UK_THE_RUNTIME : UK_NO_CONSUMER);
}

static void check_names(uk_diagnosis *self, uint32_t s) {
  const uk_model *model = self->model;
  const uk_scope *scope = &model->scopes.at[s];
  bool is_function = scope->kind == UK_SCOPE_FUNCTION;
  if (!scope->name && is_function)
    malformed(self, s, UK_THE_RUNTIME, "a function has no name", "Give it the name that its callers use.");
  if (!scope->name && !is_function) {
    bool fixable = scope->node_count + scope->value_count > 0;
    if (fixable) uk_add_repair(self, &uk_repair_name_graph, UK_CODE_MALFORMED, s);
    uk_finding *finding =
        malformed(self, s, who_skips_checker(s), "the graph has no name",
                  fixable ? "A graph's name is only a label. The repair gives it one." : "Give it any name.");
    if (finding) finding->fixable = fixable;
  }
  uint32_t unnamed = 0;
  bool has_unnamed_input = false;
  UK_EACH_VALUE(v, scope) {
    const uk_value *value = &model->values.at[v];
    unnamed += uk_value_defines(value) && !value->name;
    has_unnamed_input |= value->kind == UK_VALUE_INPUT && !value->name;
  }
  if (unnamed > 0 && !is_function)
    malformed(self, s, has_unnamed_input ? UK_NO_CONSUMER : who_skips_checker(s),
              unnamed == 1
                  ? "an input or initializer has no name"
                  : uk_format(self->arena, "%s inputs or initializers have no name", uk_number(self->arena, unnamed)),
              "Name each, or remove it: nothing can read it.");
}

/* Up to IR 3, every initializer is the default of an input. */
static void require_inputs(uk_diagnosis *self, uint32_t s, uk_name_marks *inputs) {
  const uk_model *model = self->model;
  UK_EACH_VALUE(v, &model->scopes.at[s])
  if (model->values.at[v].kind == UK_VALUE_INPUT) uk_name_mark(inputs, model->values.at[v].name, s + 1);
  uk_name first = 0;
  uint32_t count = 0;
  UK_EACH_VALUE(v, &model->scopes.at[s]) {
    const uk_value *value = &model->values.at[v];
    if (value->kind == UK_VALUE_INITIALIZER && value->name && uk_name_mark(inputs, value->name, s + 1) != s + 1 &&
        count++ == 0)
      first = value->name;
  }
  if (count == 0) return;
  const char *others =
      count == 1 ? "is not also an input"
                 : uk_format(self->arena, "and %s more are not also inputs", uk_number(self->arena, count - 1));
  uk_finding *finding = malformed(self, s, who_skips_checker(s),
                                  uk_format(self->arena, "initializer %s %s, as IR version %d demands",
                                            uk_quote(self, first), others, (int)uk_onnx_ir_version(model)),
                                  "List every initializer as an input too, or raise ir_version to 4.");
  if (!finding) return;
  finding->value = first;
  finding->count = count;
}

/* From IR 4 on, a subgraph's input may not have a default. */
static void forbid_defaults(uk_diagnosis *self, uint32_t s) {
  UK_EACH_VALUE(v, &self->model->scopes.at[s]) {
    const uk_value *value = &self->model->values.at[v];
    uk_finding *finding = value->paired && value->kind == UK_VALUE_INPUT
                              ? uk_add_runtime_finding(self, UK_CODE_DUPLICATE_DEFINITION, s, UK_NO_CONSUMER)
                              : NULL;
    if (!finding) continue;
    finding->value = value->name;
    finding->likeness = UK_DIFFERENT;
    finding->message =
        uk_format(self->arena, "%s is both an input and an initializer of a subgraph", uk_quote(self, value->name));
    finding->help = "Remove the initializer if the owner passes the value in, or else the input.";
    uk_add_declaration(self, finding, s, "a graph input defines it");
    uk_add_declaration(self, finding, s, "an initializer defines it again");
    uk_add_note(
        self, finding,
        "The specification forbids this from IR version 4 on. onnx.checker accepts it, and ONNX Runtime can crash.");
  }
}

void uk_check_onnx_declarations(uk_diagnosis *self) {
  const uk_model *model = self->model;
  if (uk_onnx_ir_version(model) <= 0)
    malformed(self, 0, UK_NO_CONSUMER, "the model has no ir_version",
              "Set ir_version to that of the ONNX release that wrote the model.");
  uk_name_marks inputs = {.arena = uk_arena_new(self->arena->job)};
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    check_names(self, s);
    if (uk_onnx_ir_version(model) > 0 && uk_onnx_ir_version(model) < 4) require_inputs(self, s, &inputs);
    if (uk_onnx_ir_version(model) >= 4 && model->scopes.at[s].kind == UK_SCOPE_SUBGRAPH) forbid_defaults(self, s);
  }
  uk_arena_free(inputs.arena);
}
