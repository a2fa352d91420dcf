#include "check/rules.h"

bool uk_node_is_among(const uk_search *self, uint32_t node, const char *ops) {
  const uk_node *subject = &self->model->nodes.at[node];
  return !subject->domain && uk_bytes_among(uk_name_bytes(self->model, subject->op), ops) &&
         uk_callee(self->model, node) == UK_NONE;
}

const char *uk_hazard_node(const uk_search *self, uint32_t node) {
  return uk_show_node_and_op(self->diagnosis->arena, self->model, node);
}

/* An undefined or ambiguous name may stand for an edge that closes a cycle. */
static const char *cycle_note(const uk_diagnosis *diagnosis) {
  bool is_broken = uk_count_code(diagnosis, UK_CODE_RECURSIVE_FUNCTION) > 0;
  for (uint32_t s = 0; s < diagnosis->model->scopes.count; s++) {
    if (diagnosis->scopes[s].is_cyclic) return "The file has a cycle of its own. Cure that first.";
    is_broken |= diagnosis->scopes[s].is_broken;
  }
  return is_broken ? "The file has faults of its own. Cure those first." : "The file has no cycle.";
}

uk_finding *uk_add_hazard(uk_search *self, uk_code code, uint32_t scope) {
  uk_finding *finding = uk_add_finding(self->diagnosis, code, UNKNOT_WARNING, scope);
  if (!finding) return NULL;
  if (!self->cycle_note) self->cycle_note = cycle_note(self->diagnosis);
  uk_add_note(self->diagnosis, finding, self->cycle_note);
  return finding;
}

void uk_find_hazards(uk_diagnosis *diagnosis) {
  uk_model *model = diagnosis->model;
  uk_search search = {.diagnosis = diagnosis, .model = model, .scratch = uk_arena_new(diagnosis->arena->job)};
  model->format->check->find_hazards(&search);
  uk_arena_free(search.scratch);
}
