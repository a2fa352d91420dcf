/* The bindings of training steps, which assign a training graph's outputs to initializers. */
#include "formats/onnx/rules/rules.h"

#include <stdlib.h>

/* Where a name is declared, as a pair's `item`: in the main graph, or in one of a step's two graphs. */
enum { IN_MAIN = UINT32_MAX >> 1 };

static uint32_t place_in(uint32_t step, bool in_algorithm) { return 2 * step + in_algorithm; }

static int compare(const void *left, const void *right) {
  const uk_pair *a = left, *b = right;
  return a->key != b->key ? UK_COMPARE(a->key, b->key) : UK_COMPARE(a->item, b->item);
}

static bool declares(const uk_pairs *names, uk_name name, uint32_t place) {
  return names->count > 0 && bsearch(&(uk_pair){name, place}, names->at, names->count, sizeof *names->at, compare);
}

static uk_pairs gather(uk_diagnosis *self, bool outputs) {
  const uk_model *model = self->model;
  uk_pairs names = {0};
  for (uint32_t v = 0; v < model->values.count; v++) {
    const uk_value *value = &model->values.at[v];
    const uk_scope *scope = &model->scopes.at[value->scope];
    bool is_wanted =
        outputs ? value->kind == UK_VALUE_OUTPUT : uk_value_defines(value) && value->kind != UK_VALUE_INPUT;
    if (!is_wanted || scope->kind == UK_SCOPE_SUBGRAPH || scope->kind == UK_SCOPE_FUNCTION) continue;
    UK_PUSH(self->arena, names,
            (uk_pair){value->name, scope->kind == UK_SCOPE_MAIN
                                       ? IN_MAIN
                                       : place_in(scope->position, scope->kind == UK_SCOPE_ALGORITHM)});
  }
  uk_pairs_sort(&names);
  return names;
}

static void report(uk_diagnosis *self, uk_code code, const uk_onnx_training_binding *binding, uk_name name,
                   const char *fault) {
  uk_finding *finding = uk_add_finding(self, code, UNKNOT_WARNING, 0);
  if (!finding) return;
  finding->value = name;
  finding->message =
      uk_format(self->arena, "the %s_binding of training step %u names %s, which %s",
                binding->is_update ? "update" : "initialization", binding->step, uk_quote(self, name), fault);
  finding->help =
      "A binding assigns one output of the step's graph to one initializer. Correct the entry, or remove it.";
  uk_add_note(self, finding, uk_onnx.training_note);
}

void uk_check_onnx_bindings(uk_diagnosis *self) {
  const uk_model *model = self->model;
  if (uk_onnx_details_of(model)->bindings.count == 0) return;
  uk_pairs initializers = gather(self, false), outputs = gather(self, true);
  uk_name_marks initialized = {.arena = self->arena}, updated = {.arena = self->arena};
  for (uint32_t i = 0; i < uk_onnx_details_of(model)->bindings.count; i++) {
    const uk_onnx_training_binding *binding = &uk_onnx_details_of(model)->bindings.at[i];
    if (!declares(&initializers, binding->key, IN_MAIN) &&
        !declares(&initializers, binding->key, place_in(binding->step, true)))
      report(self, UK_CODE_UNDEFINED_INPUT, binding, binding->key, "is no initializer");
    if (uk_name_mark(binding->is_update ? &updated : &initialized, binding->key, binding->step + 1) ==
        binding->step + 1)
      report(self, UK_CODE_DUPLICATE_DEFINITION, binding, binding->key, "it has already assigned");
    if (!declares(&outputs, binding->value, place_in(binding->step, binding->is_update)) &&
        !(binding->is_update && declares(&outputs, binding->value, IN_MAIN)))
      report(self, UK_CODE_UNDEFINED_OUTPUT, binding, binding->value, "is no output");
  }
}
