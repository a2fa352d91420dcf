#include "model/model.h"

uk_model *uk_model_new(uk_job *job, const unknot_source *source) {
  uk_arena *arena = uk_arena_new(job);
  uk_model *model = UK_NEW(arena, uk_model, 1);
  model->arena = arena;
  uk_source_init(&model->source, arena, source);
  uk_names_init(&model->names, arena);
  return model;
}

uk_model *uk_model_use(uk_job *job, unknot_model *model) {
  uk_require_argument(job, model, "model");
  model->arena->job = job;
  return model;
}

uk_model *uk_model_use_readable(uk_job *job, unknot_model *model) {
  if (uk_model_use(job, model)->unreadable.message) uk_fail(job, UNKNOT_UNREADABLE, "%s", model->unreadable.message);
  return model;
}

void uk_decline(uk_model *self, const char *message, const char *help) {
  self->unreadable.message = message;
  self->unreadable.help = help;
}

void unknot_model_free(unknot_model *self) {
  if (self) uk_arena_free(self->arena);
}

uint32_t uk_reader(const uk_model *self, uk_ref use) {
  if (use & UK_VALUE_BIT) return UK_NONE;
  uint32_t low = 0, high = self->nodes.count;
  while (high - low > 1) {
    uint32_t middle = low + (high - low) / 2;
    *(self->nodes.at[middle].first_input <= use ? &low : &high) = middle;
  }
  return low;
}

uint32_t uk_use_scope(const uk_model *self, uk_ref use) {
  const uk_value *value = uk_ref_value(self, use);
  return value ? value->scope : self->nodes.at[uk_reader(self, use)].scope;
}

uk_ref uk_use_definition(const uk_model *self, uk_ref use) {
  const uk_value *value = uk_ref_value(self, use);
  return value ? value->definition : self->uses.at[use].definition;
}

uint32_t uk_enclosing_node(const uk_model *self, uint32_t inner, uint32_t scope) {
  while (inner != UK_NONE && self->scopes.at[inner].parent != scope) inner = self->scopes.at[inner].parent;
  return inner == UK_NONE ? UK_NONE : self->scopes.at[inner].owner;
}

bool *uk_find_read_definitions(uk_arena *arena, const uk_model *self) {
  bool *is_read = UK_NEW(arena, bool, (size_t)self->outputs.count + self->values.count);
  for (uint32_t u = 0; u < self->uses.count; u++)
    if (self->uses.at[u].definition != UK_NONE) is_read[uk_definition_index(self, self->uses.at[u].definition)] = true;
  for (uint32_t v = 0; v < self->values.count; v++) {
    const uk_value *value = &self->values.at[v];
    if (uk_value_uses(value) && value->definition != UK_NONE)
      is_read[uk_definition_index(self, value->definition)] = true;
  }
  return is_read;
}

int uk_compare_function_keys(const void *left, const void *right) {
  const uk_function_key *a = left, *b = right;
  if (a->name != b->name) return UK_COMPARE(a->name, b->name);
  if (a->main != b->main) return UK_COMPARE(a->main, b->main);
  if (a->domain != b->domain) return UK_COMPARE(a->domain, b->domain);
  return a->overload != b->overload ? UK_COMPARE(a->overload, b->overload) : UK_COMPARE(a->scope, b->scope);
}

uint32_t uk_find_function(const uk_model *self, uint32_t scope, uk_name name, uk_name domain, uk_name overload) {
  uk_function_key key = {self->scopes.at[scope].main, name, domain, overload, 0};
  uint32_t low = 0, high = self->functions.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (uk_compare_function_keys(&self->functions.at[middle], &key) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == self->functions.count) return UK_NONE;
  key.scope = self->functions.at[low].scope;
  return uk_compare_function_keys(&self->functions.at[low], &key) == 0 ? key.scope : UK_NONE;
}

uint32_t uk_callee(const uk_model *self, uint32_t node) {
  const uk_node *caller = &self->nodes.at[node];
  return uk_find_function(self, caller->scope, caller->op, caller->domain,
                          caller->role == UK_ROLE_ENTER ? 0 : caller->variant);
}

int64_t uk_opset_version(const uk_model *self, uint32_t scope, uk_name domain) {
  const uk_scope *importer = &self->scopes.at[self->scopes.at[scope].root];
  if (importer->kind != UK_SCOPE_FUNCTION) importer = &self->scopes.at[importer->main];
  /* Opsets came with IR 3: before it, version 1 of the standard operators is implied. */
  int64_t version = self->implied_opset && domain == 0 ? self->implied_opset : -1;
  UK_EACH(i, importer->first_opset, importer->opset_count) {
    if (self->opsets.at[i].domain == domain) version = UK_MAX(self->opsets.at[i].version, 0);
  }
  return version;
}
