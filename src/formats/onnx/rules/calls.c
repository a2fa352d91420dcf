/* Which functions the main graph reaches. ONNX Runtime looks inside no others. */
#include "formats/onnx/rules/rules.h"

void uk_find_onnx_uncalled(uk_diagnosis *self) {
  const uk_model *model = self->model;
  if (model->functions.count == 0) return;
  uk_arena *scratch = uk_arena_new(self->arena->job);
  uk_ids from = {0}, to = {0}, queue = {0};
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    uint32_t callee = uk_callee(model, n);
    if (callee == UK_NONE) continue;
    UK_PUSH(scratch, from, model->scopes.at[model->nodes.at[n].scope].root);
    UK_PUSH(scratch, to, callee);
  }
  for (uint32_t i = 0; i < model->default_calls.count; i++) {
    const uk_function_key *call = &model->default_calls.at[i];
    uint32_t callee = uk_find_function(model, call->scope, call->name, call->domain, call->overload);
    self->scopes[call->scope].order_matters = "a graph that is an attribute's default may read any of its values";
    if (callee == UK_NONE) continue;
    UK_PUSH(scratch, from, call->scope);
    UK_PUSH(scratch, to, callee);
  }
  uk_csr calls = uk_group_edges(scratch, &(unknot_edges){model->scopes.count, from.count, from.at, to.at}, from.at);
  for (uint32_t i = 0; i < model->functions.count; i++) self->scopes[model->functions.at[i].scope].is_uncalled = true;
  UK_PUSH(scratch, queue, 0);
  for (uint32_t head = 0; head < queue.count; head++) {
    for (uint32_t i = calls.offsets[queue.at[head]]; i < calls.offsets[queue.at[head] + 1]; i++) {
      uint32_t callee = to.at[calls.edges[i]];
      if (self->scopes[callee].is_uncalled) UK_PUSH(scratch, queue, callee);
      self->scopes[callee].is_uncalled = false;
    }
  }
  uk_arena_free(scratch);
}

uk_finding *uk_add_runtime_finding(uk_diagnosis *self, uk_code code, uint32_t scope, unsigned tolerant) {
  bool is_uncalled = self->scopes[self->model->scopes.at[scope].root].is_uncalled;
  if (!is_uncalled) return uk_add_structural_error(self, code, scope, UK_THE_CHECKER | tolerant);
  uk_finding *finding = uk_add_finding(self, code, UNKNOT_WARNING, scope);
  if (finding) uk_add_note(self, finding, "Nothing calls this function, so the model loads until something does.");
  return finding;
}

bool uk_onnx_binds_by_name(const uk_model *model, uint32_t scope) {
  uint32_t owner = model->scopes.at[scope].owner;
  return owner != UK_NONE &&
         (model->nodes.at[owner].domain || uk_callee(model, owner) != UK_NONE ||
          !uk_bytes_among(uk_name_bytes(model, model->nodes.at[owner].op), "If Loop Scan SequenceMap"));
}
