/* Repairs that remove something that is there twice, or should not be there at all. */
#include "repair/changes.h"
#include "wire/text_format.h"

typedef struct dropped {
  uk_span span;
  uint32_t scope;
} dropped;

static dropped locate(const uk_model *model, uk_repair repair) {
  if (repair.kind == &uk_repair_drop_function) return (dropped){model->scopes.at[repair.subject].span, repair.subject};
  if (repair.kind == &uk_repair_drop_node)
    return (dropped){model->nodes.at[repair.subject].span, model->nodes.at[repair.subject].scope};
  if (repair.kind == &uk_repair_drop_value)
    return (dropped){model->values.at[repair.subject].span, model->values.at[repair.subject].scope};
  return (dropped){{0, model->source.text->start}, 0};
}

static const char *describe(uk_arena *arena, const uk_model *model, uk_repair repair) {
  if (repair.kind == &uk_repair_drop_function)
    return uk_format(arena, "dropped function #%u, an identical copy", model->scopes.at[repair.subject].position);
  if (repair.kind == &uk_repair_drop_node)
    return uk_format(arena, "dropped node #%u, %s, an identical copy", uk_node_index(model, repair.subject),
                     uk_show_node_and_op(arena, model, repair.subject));
  if (repair.kind == &uk_repair_drop_value)
    return uk_format(arena, "dropped an identical copy of initializer %s",
                     uk_quote_name(arena, model, model->values.at[repair.subject].name));
  return "removed the byte-order mark";
}

static void drop(uk_round *self, const uk_repair *repairs, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    dropped it = locate(self->model, repairs[i]);
    bool is_mark = repairs[i].kind == &uk_repair_drop_byte_order_mark;
    if (is_mark)
      uk_edit_replace(&self->edits, it.span, uk_bytes_of(""));
    else
      uk_edit_drop(&self->edits, it.span);
    if (uk_count_change(self))
      uk_log_change(self, is_mark ? "drop-byte-order-mark" : "drop-duplicate", repairs[i].code, it.scope,
                    describe(self->arena, self->model, repairs[i]));
  }
}

const uk_repair_kind uk_repair_drop_byte_order_mark = {.phase = UK_PHASE_ENCODING, .step = 0, .apply = drop};
const uk_repair_kind uk_repair_drop_function = {.phase = UK_PHASE_DROP_FUNCTIONS, .step = 0, .apply = drop};
const uk_repair_kind uk_repair_drop_node = {.phase = UK_PHASE_DROP_COPIES, .step = 0, .apply = drop};
const uk_repair_kind uk_repair_drop_value = {.phase = UK_PHASE_DROP_COPIES, .step = 1, .apply = drop};
