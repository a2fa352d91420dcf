/* Writes the names that readers are to read instead of their own. */
#include "formats/tensorflow/repairs/repairs.h"

/* What stands around the old name in the field stays: the mark of a control input, and a port. */
static void respell(uk_round *round, const uk_field *field, uk_name text, uk_name old, uk_name name) {
  const uk_model *model = round->model;
  uk_bytes whole = uk_name_bytes(model, text), part = uk_name_bytes(model, old);
  size_t start = whole.length > part.length && whole.at[0] == '^';
  uk_text spelled = {.arena = round->arena};
  uk_append(&spelled, (uk_bytes){whole.at, start});
  uk_append(&spelled, uk_name_bytes(model, name));
  uk_append(&spelled, uk_bytes_from(whole, UK_MIN(start + part.length, whole.length)));
  if (!model->source.text) {
    uk_edit_set_string(&round->edits, field, uk_text_bytes(&spelled));
    return;
  }
  uk_text quoted = {.arena = round->arena};
  uk_put(&quoted, "\"");
  for (uint32_t i = 0; i < spelled.count; i++) {
    unsigned char c = (unsigned char)spelled.at[i];
    uk_print(&quoted, c < ' ' || c > '~' || c == '"' || c == '\\' ? "\\%03o" : "%c", c);
  }
  uk_put(&quoted, "\"");
  uk_edit_replace(&round->edits, field->value, uk_text_bytes(&quoted));
}

static void rebind_node(uk_round *round, const uk_node *node, const uk_name *of_use) {
  uk_model *model = round->model;
  uk_cursor cursor = uk_open_at(&model->source, node->span, &uk__tf__node_def__descriptor);
  UK_EACH_USE(u, node) {
    uk_field field = {0};
    while (field.tag != TF_NODE_INPUT)
      if (!uk_next(&cursor, &field)) return;
    if (of_use[u]) respell(round, &field, model->uses.at[u].text, model->uses.at[u].name, of_use[u]);
  }
}

void uk_tf_rebind(uk_round *round, uk_rebinding names) {
  uk_model *model = round->model;
  for (uint32_t n = 0; n < model->nodes.count; n++)
    if (uk_rebinds_node(names, &model->nodes.at[n])) rebind_node(round, &model->nodes.at[n], names.of_use);
  for (uint32_t v = 0; v < model->values.count; v++) {
    const uk_value *value = &model->values.at[v];
    if (!names.of_value[v] || !value->name_field.end) continue;
    uk_field field = uk_field_at(&model->source, value->name_field);
    respell(round, &field, value->text ? value->text : value->name, value->name, names.of_value[v]);
  }
}
