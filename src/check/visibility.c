#include "check/visibility.h"

static void add(uk_visibility *self, uk_ref definition) {
  uk_name name = uk_definition_name(self->model, definition);
  if (!name) return;
  if (self->somewhere[name] == UK_NONE)
    self->somewhere[name] = definition;
  else
    UK_PUSH(self->arena, self->others, (uk_pair){name, uk_definition_scope(self->model, definition)});
}

uk_visibility uk_visibility_new(uk_arena *arena, const uk_model *model) {
  uint32_t count = model->names.texts.count;
  uk_visibility self = {.arena = arena, .model = model, .name_count = count, .somewhere = uk_new_ids(arena, count)};
  for (uint32_t o = 0; o < model->outputs.count; o++) add(&self, o);
  for (uint32_t v = 0; v < model->values.count; v++)
    if (uk_value_defines(&model->values.at[v])) add(&self, v | UK_VALUE_BIT);
  uk_pairs_sort(&self.others);
  return self;
}

static bool has_pair(const uk_pairs *pairs, uk_pair wanted) {
  uint32_t low = 0, high = pairs->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    uk_pair it = pairs->at[middle];
    if (it.key == wanted.key && it.item == wanted.item) return true;
    if (it.key != wanted.key ? it.key < wanted.key : it.item < wanted.item)
      low = middle + 1;
    else
      high = middle;
  }
  return false;
}

uint32_t uk_defining_scope(const uk_visibility *self, uk_name name, uint32_t reader) {
  if (name >= self->name_count || self->somewhere[name] == UK_NONE) return UK_NONE;
  uint32_t first = uk_definition_scope(self->model, self->somewhere[name]), scope = reader;
  while (scope != UK_NONE && scope != first && !has_pair(&self->others, (uk_pair){name, scope}))
    scope = self->model->scopes.at[scope].parent;
  return scope;
}
