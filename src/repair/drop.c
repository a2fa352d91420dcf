/* Repairs that remove something that is there twice, or should not be there at all. */
#include "proto/text_format.h"
#include "repair/changes.h"

typedef struct dropped {
  uk_span span;
  uint32_t scope;
} dropped;

static dropped locate(const uk_model *model, uk_repair repair) {
  switch (repair.kind) {
  case UK_REPAIR_DROP_FUNCTION: return (dropped){model->scopes.at[repair.subject].span, repair.subject};
  case UK_REPAIR_DROP_NODE:
    return (dropped){model->nodes.at[repair.subject].span, model->nodes.at[repair.subject].scope};
  case UK_REPAIR_DROP_VALUE:
    return (dropped){model->values.at[repair.subject].span, model->values.at[repair.subject].scope};
  default: return (dropped){{0, model->source.text->start}, 0};
  }
}

static const char *describe(uk_arena *arena, const uk_model *model, uk_repair repair) {
  switch (repair.kind) {
  case UK_REPAIR_DROP_FUNCTION:
    return uk_format(arena, "dropped function #%u, an identical copy", model->scopes.at[repair.subject].position);
  case UK_REPAIR_DROP_NODE:
    return uk_format(arena, "dropped node #%u, %s, an identical copy", uk_node_index(model, repair.subject),
                     uk_show_node_and_op(arena, model, repair.subject));
  case UK_REPAIR_DROP_VALUE:
    return uk_format(arena, "dropped an identical copy of initializer %s",
                     uk_quote_name(arena, model, model->values.at[repair.subject].name));
  default: return "removed the byte-order mark";
  }
}

void uk_apply_drops(uk_round *self, const uk_repair *repairs, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    dropped it = locate(self->model, repairs[i]);
    bool is_mark = repairs[i].kind == UK_REPAIR_DROP_BYTE_ORDER_MARK;
    if (is_mark)
      uk_edit_replace(&self->edits, it.span, uk_bytes_of(""));
    else
      uk_edit_drop(&self->edits, it.span);
    if (uk_count_change(self))
      uk_log_change(self, is_mark ? "drop-byte-order-mark" : "drop-duplicate", repairs[i].code, it.scope,
                    describe(self->arena, self->model, repairs[i]));
  }
}
