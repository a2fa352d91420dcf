/* The repair of a graph that has no name. */
#include "formats/onnx/rules/rules.h"
#include "repair/changes.h"
#include "wire/message.h"

static void name_graph(uk_round *round, uk_repair repair) {
  uk_model *model = round->model;
  uk_name attribute = model->scopes.at[repair.subject].attribute;
  uk_bytes name = attribute ? uk_name_bytes(model, attribute) : uk_bytes_of("main");
  uk_field first = {0}, empty_name = {0};
  uk_parts parts = uk_parts_of(model, repair.subject);
  for (uk_cursor part; uk_next_part(&parts, &part);) {
    for (uk_field field; uk_next(&part, &field);) {
      if (!first.tag) first = field;
      if (field.tag == ONNX_GRAPH_NAME) empty_name = field;
    }
  }
  if (empty_name.tag) {
    uk_edit_set_string(&round->edits, &empty_name, name);
  } else {
    uk_text field = {.arena = round->arena};
    uk_put_bytes_field(&field, ONNX_GRAPH_NAME, name);
    uk_edit_insert_before(&round->edits, first.span, uk_text_bytes(&field));
  }
  if (uk_count_change(round))
    uk_log_change(round, "name-graph", repair.code, repair.subject,
                  uk_format(round->arena, "named the graph \"%s\"", uk_show(round->arena, name)));
}

static void name_graphs(uk_round *round, const uk_repair *repairs, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) name_graph(round, repairs[i]);
}

const uk_repair_kind uk_repair_name_graph = {.apply = name_graphs};
