/* Repairs inside a TensorFlow node. */
#include "formats/tensorflow/rules/rules.h"

typedef UK_LIST(uk_span) spans;

static uk_cursor open_node(uk_model *model, uint32_t node) {
  return uk_open_at(&model->source, model->nodes.at[node].span, &uk__tf__node_def__descriptor);
}

static void move_control_last(uk_round *self, uk_repair repair) {
  uk_model *model = self->model;
  spans inputs = {0};
  uk_ids order = {0}, controls = {0};
  uk_cursor cursor = open_node(model, repair.subject);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag != TF_NODE_INPUT) continue;
    uk_ids *list = uk_bytes_start(uk_field_bytes(&model->source, &field), "^") ? &controls : &order;
    UK_PUSH(self->arena, *list, inputs.count);
    UK_PUSH(self->arena, inputs, field.span);
  }
  for (uint32_t i = 0; i < controls.count; i++) UK_PUSH(self->arena, order, controls.at[i]);
  uk_edit_permute(&self->edits, inputs.at, order.at, inputs.count);
  if (uk_count_change(self))
    uk_log_change(self, "control-last", repair.code, model->nodes.at[repair.subject].scope,
                  uk_format(self->arena, "moved the control inputs of %s last",
                            uk_show_node_and_op(self->arena, model, repair.subject)));
}

/* The strings of one `_class` attribute. */
typedef struct class_list {
  spans dangling;
  uint32_t others;
} class_list;

static class_list read_class(uk_round *self, uk_cursor entry, const uk_name_marks *dangling, uint32_t mark) {
  uk_model *model = self->model;
  class_list list = {0};
  uk_field value, part, item;
  if (!uk_find_last(entry, TF_MAP_VALUE, &value)) return list;
  for (uk_cursor attr = uk_enter(&entry, &value); uk_next(&attr, &part);) {
    if (part.tag != TF_ATTR_LIST) continue;
    for (uk_cursor items = uk_enter(&attr, &part); uk_next(&items, &item);) {
      uk_bytes text = item.tag == TF_LIST_STRING ? uk_field_bytes(&model->source, &item) : uk_bytes_of("");
      uk_name name = uk_bytes_start(text, UK_TF_COLOCATION_PREFIX)
                         ? uk_names_find(&model->names, uk_bytes_from(text, strlen(UK_TF_COLOCATION_PREFIX)))
                         : UK_NONE;
      if (uk_name_marked(dangling, name) == mark)
        UK_PUSH(self->arena, list.dangling, item.span);
      else
        list.others++;
    }
  }
  return list;
}

/* Of several `_class` entries the last counts. If it goes, so do the others, which would take its place. */
static void drop_colocations(uk_round *self, uint32_t node, const uk_name_marks *dangling) {
  spans entries = {0};
  uk_cursor cursor = open_node(self->model, node), last = {.source = cursor.source};
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag != TF_NODE_ATTR || !uk_bytes_are(uk_find_bytes(uk_enter(&cursor, &field), TF_MAP_KEY), "_class"))
      continue;
    UK_PUSH(self->arena, entries, field.span);
    last = uk_enter(&cursor, &field);
  }
  class_list list = read_class(self, last, dangling, node + 1);
  const spans *doomed = list.others > 0 ? &list.dangling : &entries;
  for (uint32_t i = 0; i < doomed->count; i++) uk_edit_drop(&self->edits, doomed->at[i]);
}

static void repair_nodes(uk_round *self, const uk_repair *repairs, uint32_t count) {
  const uk_model *model = self->model;
  uk_name_marks dangling = {.arena = self->arena};
  for (uint32_t i = 0; i < count; i++) {
    if (repairs[i].kind == &uk_repair_control_last) {
      move_control_last(self, repairs[i]);
      continue;
    }
    const uk_reference *colocation = &model->node_references.at[repairs[i].subject];
    uk_name_mark(&dangling, colocation->name, colocation->node + 1);
    if (uk_count_change(self))
      uk_log_change(self, "drop-colocation", repairs[i].code, model->nodes.at[colocation->node].scope,
                    uk_format(self->arena, "dropped the colocation of %s with %s",
                              uk_show_node_and_op(self->arena, model, colocation->node),
                              uk_quote_name(self->arena, model, colocation->name)));
    if (i + 1 == count || model->node_references.at[repairs[i + 1].subject].node != colocation->node)
      drop_colocations(self, colocation->node, &dangling);
  }
}

const uk_repair_kind uk_repair_control_last = {.apply = repair_nodes};
const uk_repair_kind uk_repair_drop_colocation = {.apply = repair_nodes};
