/* Writes the names that readers are to read instead of their own. */
#include "formats/onnx/repairs/repairs.h"

static void rebind_node(uk_round *round, const uk_node *node, const uk_name *of_use) {
  uk_cursor cursor = uk_open_at(&round->model->source, node->span, NULL);
  uint32_t u = node->first_input;
  for (uk_field field; u < node->first_input + node->input_count && uk_next(&cursor, &field);) {
    if (field.tag != ONNX_NODE_INPUT) continue;
    if (of_use[u]) uk_edit_set_string(&round->edits, &field, uk_name_bytes(round->model, of_use[u]));
    u++;
  }
}

void uk_onnx_rebind(uk_round *round, uk_rebinding names) {
  uk_model *model = round->model;
  for (uint32_t n = 0; n < model->nodes.count; n++)
    if (uk_rebinds_node(names, &model->nodes.at[n])) rebind_node(round, &model->nodes.at[n], names.of_use);
  for (uint32_t v = 0; v < model->values.count; v++) {
    if (!names.of_value[v] || !model->values.at[v].name_field.end) continue;
    uk_field field = uk_field_at(&model->source, model->values.at[v].name_field);
    uk_edit_set_string(&round->edits, &field, uk_name_bytes(model, names.of_value[v]));
  }
}
