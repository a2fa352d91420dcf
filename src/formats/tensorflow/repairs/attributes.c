/* Drops an attribute that is stale or only states its default, and adds one that the inputs decide. */
#include "formats/tensorflow/repairs/repairs.h"

#include "wire/message.h"
#include "wire/text_format.h"

#include <inttypes.h>

static uk_cursor open_node(uk_model *model, uint32_t node) {
  return uk_open_at(&model->source, model->nodes.at[node].span, &uk__tf__node_def__descriptor);
}

static void drop_attributes(uk_round *self, const uk_repair *repairs, uint32_t count) {
  uk_model *model = self->model;
  for (const uk_repair *repair = repairs; repair < repairs + count; repair++) {
    uk_name name = *(const uk_name *)repair->detail;
    uk_cursor cursor = open_node(model, repair->subject);
    for (uk_field field; uk_next(&cursor, &field);)
      if (field.tag == TF_NODE_ATTR &&
          uk_bytes_equal(uk_find_bytes(uk_enter(&cursor, &field), TF_MAP_KEY), uk_name_bytes(model, name)))
        uk_edit_drop(&self->edits, field.span);
    if (uk_count_change(self))
      uk_log_change(self, "drop-attribute", repair->code, model->nodes.at[repair->subject].scope,
                    uk_format(self->arena, "dropped %s, which %s, from %s", uk_show_name(self->arena, model, name),
                              repair->code == UK_CODE_STALE_SHAPE ? "was stale" : "had its default value",
                              uk_show_node_and_op(self->arena, model, repair->subject)));
  }
}

static uint64_t number_at(const uk_attribute *value, uint32_t i) {
  return value->kind == UK_ATTRIBUTE_INT ? (uint64_t)value->integers[i] : uk_tf_data_type(value->types[i].element);
}

static void put_binary(uk_text *out, uk_bytes name, const uk_attribute *value) {
  uk_text items = {.arena = out->arena}, list = items, entry = items;
  for (uint32_t i = 0; i < value->count; i++) {
    uk_put_varint(&items, value->kind == UK_ATTRIBUTE_INT ? TF_ATTR_INT : TF_ATTR_TYPE);
    uk_put_varint(&items, number_at(value, i));
  }
  if (value->is_list) uk_put_bytes_field(&list, TF_ATTR_LIST, uk_text_bytes(&items));
  uk_put_bytes_field(&entry, TF_MAP_KEY, name);
  uk_put_bytes_field(&entry, TF_MAP_VALUE, uk_text_bytes(value->is_list ? &list : &items));
  uk_put_bytes_field(out, TF_NODE_ATTR, uk_text_bytes(&entry));
}

/* `name` is one of the table's, and needs no escape. */
static void put_text(uk_text *out, uk_bytes name, const uk_attribute *value) {
  uk_print(out, "attr { key: \"%s\" value { %s", name.at, value->is_list ? "list { " : "");
  for (uint32_t i = 0; i < value->count; i++) {
    if (value->kind == UK_ATTRIBUTE_INT)
      uk_print(out, "i: %" PRIu64 " ", number_at(value, i));
    else
      uk_print(out, "type: %s ",
               protobuf_c_enum_descriptor_get_value(&uk__tf__data_type__descriptor, (int)number_at(value, i))->name);
  }
  uk_put(out, value->is_list ? "} } }" : "} }");
}

/* Before the closing bracket: on lines of their own if that has one. */
static void add_in_text(uk_round *self, const uk_repair *repairs, uint32_t count) {
  const char *text = self->model->source.window;
  uint64_t bracket = open_node(self->model, repairs->subject).end, start = bracket;
  while (text[start - 1] == ' ' || text[start - 1] == '\t') start--;
  bool has_line = text[start - 1] == '\n';
  uk_text out = {.arena = self->arena};
  for (uint32_t i = 0; i < count; i++) {
    const uk_attribute *value = repairs[i].detail;
    if (has_line) uk_append(&out, uk_text_at(&self->model->source, (uk_span){start, bracket}));
    uk_put(&out, has_line ? "  " : " ");
    put_text(&out, uk_name_bytes(self->model, value->name), value);
    if (has_line) uk_put(&out, text[start - 2] == '\r' ? "\r\n" : "\n");
  }
  uk_append(&out, uk_text_at(&self->model->source, (uk_span){start, bracket + 1}));
  uk_edit_replace(&self->edits, (uk_span){start, bracket + 1}, uk_text_bytes(&out));
}

/* Fields come in any order, and a node with a known operator has that field. */
static void add_in_binary(uk_round *self, const uk_repair *repairs, uint32_t count) {
  uk_text out = {.arena = self->arena};
  for (uint32_t i = 0; i < count; i++) {
    const uk_attribute *value = repairs[i].detail;
    put_binary(&out, uk_name_bytes(self->model, value->name), value);
  }
  uk_field op = {0};
  uk_find_last(open_node(self->model, repairs->subject), TF_NODE_OP, &op);
  uk_edit_insert_before(&self->edits, op.span, uk_text_bytes(&out));
}

static void add_attributes(uk_round *self, const uk_repair *repairs, uint32_t count) {
  const uk_model *model = self->model;
  for (uint32_t start = 0, i = 0; i < count; i++) {
    const uk_attribute *value = repairs[i].detail;
    uint32_t node = repairs[i].subject;
    if (uk_count_change(self))
      uk_log_change(self, "add-attribute", repairs[i].code, model->nodes.at[node].scope,
                    uk_format(self->arena, "set %s of %s to %s", uk_show_name(self->arena, model, value->name),
                              uk_show_node_and_op(self->arena, model, node),
                              uk_show_attribute(self->arena, model, value)));
    if (i + 1 < count && repairs[i + 1].subject == node) continue;
    (model->source.text ? add_in_text : add_in_binary)(self, repairs + start, i + 1 - start);
    start = i + 1;
  }
}

const uk_repair_kind uk_repair_drop_attribute = {.apply = drop_attributes};
const uk_repair_kind uk_repair_add_attribute = {.apply = add_attributes};

void uk_tf_drop_attribute(uk_diagnosis *diagnosis, uk_code code, uint32_t node, uk_name name) {
  uk_name *detail = UK_NEW(diagnosis->arena, uk_name, 1);
  *detail = name;
  uk_add_detailed_repair(diagnosis, &uk_repair_drop_attribute, code, node, detail);
}

void uk_tf_add_attribute(uk_diagnosis *diagnosis, uint32_t node, const uk_attribute *value) {
  uk_attribute *detail = UK_NEW(diagnosis->arena, uk_attribute, 1);
  size_t size = value->count * (value->kind == UK_ATTRIBUTE_INT ? sizeof(int64_t) : sizeof(uk_type));
  *detail = *value;
  detail->integers = memcpy(uk_alloc(diagnosis->arena, size + 1, 1), value->integers, size);
  uk_add_detailed_repair(diagnosis, &uk_repair_add_attribute, UK_CODE_MISSING_ATTRIBUTE, node, detail);
}
