/* Repairs that remove something that is there twice. */
#include "repair/ops.h"

typedef struct dropped {
  uk_span span;
  uint32_t scope;
} dropped;

static dropped locate(const uk_model *model, uk_repair repair) {
  if (repair.kind == &uk_repair_drop_function) return (dropped){model->scopes.at[repair.subject].span, repair.subject};
  if (repair.kind == &uk_repair_drop_node)
    return (dropped){model->nodes.at[repair.subject].span, model->nodes.at[repair.subject].scope};
  return (dropped){model->values.at[repair.subject].span, model->values.at[repair.subject].scope};
}

static const char *describe(uk_arena *arena, const uk_model *model, uk_repair repair) {
  if (repair.kind == &uk_repair_drop_function)
    return uk_format(arena, "dropped function #%u, an identical copy", model->scopes.at[repair.subject].position);
  if (repair.kind == &uk_repair_drop_node)
    return uk_format(arena, "dropped node #%u, %s, an identical copy", uk_node_index(model, repair.subject),
                     uk_show_node_and_op(arena, model, repair.subject));
  return uk_format(arena, "dropped an identical copy of initializer %s",
                   uk_quote_name(arena, model, model->values.at[repair.subject].name));
}

static void drop(uk_round *self, const uk_repair *repairs, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    dropped it = locate(self->model, repairs[i]);
    self->model->format->repair->drop(&self->edits, it.span);
    if (uk_count_change(self))
      uk_log_change(self, "drop-duplicate", repairs[i].code, it.scope, describe(self->arena, self->model, repairs[i]));
  }
}

const uk_repair_kind uk_repair_drop_function = {.apply = drop};
const uk_repair_kind uk_repair_drop_node = {.apply = drop};
const uk_repair_kind uk_repair_drop_value = {.apply = drop};
