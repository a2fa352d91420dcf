/* A function's returns and a model's signatures, against the tensors that they name. */
#include "formats/tensorflow/inference/inference.h"

static uk_finding *report(const uk_tf_state *state, uk_code code, const uk_value *value, const char *fault) {
  uk_diagnosis *diagnosis = state->diagnosis;
  if (uk_rules[code]->level > diagnosis->settings.level) return NULL;
  /* A session goes by the tensors, and passes over what a signature declares of them. */
  bool is_passed_over = code == UK_CODE_STALE_SHAPE ||
                        (code == UK_CODE_STALE_TYPE && value->kind == UK_VALUE_SIGNATURE && diagnosis->settings.target);
  bool is_harmless = is_passed_over || diagnosis->scopes[value->scope].is_uncalled || state->is_lenient;
  uk_finding *finding = uk_add_finding(diagnosis, code, is_harmless ? UNKNOT_WARNING : UNKNOT_ERROR, value->scope);
  if (!finding) return NULL;
  const char *label = uk_show_name(diagnosis->arena, diagnosis->model, value->label);
  finding->value = value->text;
  finding->message =
      uk_format(diagnosis->arena, "%s%s %s", value->kind == UK_VALUE_OUTPUT ? "output " : "", label, fault);
  uint32_t producer = uk_producer(diagnosis->model, value->definition);
  if (producer != UK_NONE) uk_add_site(diagnosis, finding, producer, "is the node that it names");
  return finding;
}

static void check_port(const uk_tf_state *state, uint32_t v) {
  uk_diagnosis *diagnosis = state->diagnosis;
  const uk_value *value = &diagnosis->model->values.at[v];
  if (value->text == value->name) return; /* a signature may name a node to run, which has no output */
  const char *fault = uk_tf_port_fault(diagnosis->arena, state, v | UK_VALUE_BIT);
  uk_finding *finding =
      fault ? report(state, UK_CODE_OUTPUT_PORT, value, uk_format(diagnosis->arena, "names %s", fault)) : NULL;
  if (finding) finding->help = "Name an output that the node has. Ports count from 0.";
}

static void check_type(const uk_tf_state *state, uk_arena *scratch, uint32_t v) {
  uk_diagnosis *diagnosis = state->diagnosis;
  const uk_value *value = &diagnosis->model->values.at[v];
  uk_element declared = uk_declared_type(scratch, diagnosis->model, v).element;
  uk_element actual = uk_fact_of_use(diagnosis->inference, v | UK_VALUE_BIT)->type.element;
  if (!declared || !actual || declared == actual) return;
  uk_finding *finding =
      report(state, UK_CODE_STALE_TYPE, value,
             uk_format(diagnosis->arena, "is declared as %s, and names %s, which is %s", uk_element_name(declared),
                       uk_quote(diagnosis, value->text), uk_element_name(actual)));
  if (finding)
    finding->help =
        value->kind == UK_VALUE_SIGNATURE
            ? "Clients go by the signature. Build it again from the tensors of the changed graph, or put a Cast there."
            : "Correct the type in the function's signature and in its callers, or put a Cast before the return.";
}

/* A signature that was written without shapes has those of scalars. */
static void check_shape(const uk_tf_state *state, uk_arena *scratch, uint32_t v) {
  uk_diagnosis *diagnosis = state->diagnosis;
  const uk_value *value = &diagnosis->model->values.at[v];
  uk_type declared = uk_declared_type(scratch, diagnosis->model, v);
  const uk_fact *actual = uk_fact_of_use(diagnosis->inference, v | UK_VALUE_BIT);
  if (declared.rank == 0 || !uk_shapes_conflict(declared, actual->type)) return;
  uk_finding *finding =
      report(state, UK_CODE_STALE_SHAPE, value,
             uk_format(diagnosis->arena, "is declared as %s, and names %s, which is %s",
                       uk_show_inferred_type(scratch, diagnosis->inference, declared), uk_quote(diagnosis, value->text),
                       uk_show_inferred_type(scratch, diagnosis->inference, actual->type)));
  if (finding) finding->help = "Clients go by the signature. Build it again from the tensors of the changed graph.";
}

void uk_tf_check_declarations(uk_diagnosis *diagnosis, void *state) {
  const uk_model *model = diagnosis->model;
  uk_arena *scratch = uk_arena_new(diagnosis->arena->job);
  for (uint32_t v = 0; v < model->values.count; v++) {
    if (model->values.at[v].kind != UK_VALUE_OUTPUT && model->values.at[v].kind != UK_VALUE_SIGNATURE) continue;
    check_port(state, v);
    check_type(state, scratch, v);
    check_shape(state, scratch, v);
    uk_arena_clear(scratch);
  }
  uk_arena_free(scratch);
}
