/* A node that reads a subgraph's value from outside, and whose result only that subgraph reads. ONNX Runtime's float16
 * tool puts the Casts of every subgraph into the main graph. */
#include "check/visibility.h"
#include "formats/onnx/repairs/repairs.h"

/* A field of the graph to put new nodes before. It defines a name, so it has a node or a value. */
static uk_span anchor_of(uk_model *model, uint32_t scope) {
  const uk_scope *graph = &model->scopes.at[scope];
  return graph->node_count ? model->nodes.at[graph->first_node + graph->node_count - 1].span
                           : model->values.at[graph->first_value].span;
}

/* Each subject is a node, and its detail the subgraph. The next round puts the subgraph in order. */
static void move_nodes(uk_round *round, const uk_repair *repairs, uint32_t count) {
  uk_model *model = round->model;
  uk_text *arrivals = UK_NEW(round->arena, uk_text, model->scopes.count);
  bool *is_moved = UK_NEW(round->arena, bool, model->nodes.count);
  for (uint32_t i = 0; i < count; i++) {
    const uk_node *node = &model->nodes.at[repairs[i].subject];
    uint32_t scope = *(const uint32_t *)repairs[i].detail;
    uk_field field = uk_field_at(&model->source, node->span);
    arrivals[scope].arena = round->arena;
    uk_put_bytes_field(&arrivals[scope], ONNX_GRAPH_NODE, uk_field_bytes(&model->source, &field));
    uk_edit_drop(&round->edits, node->span);
    is_moved[repairs[i].subject] = true;
    if (uk_count_change(round))
      uk_log_change(round, "move-node", repairs[i].code, node->scope,
                    uk_format(round->arena, "moved %s into %s",
                              uk_show_node_and_op(round->arena, model, repairs[i].subject),
                              uk_show_scope(round->arena, model, scope)));
  }
  for (uint32_t s = 0; s < model->scopes.count; s++)
    if (arrivals[s].count) uk_edit_insert_before(&round->edits, anchor_of(model, s), uk_text_bytes(&arrivals[s]));
  for (uint32_t v = 0; v < model->values.count; v++) {
    const uk_value *info = &model->values.at[v];
    uint32_t producer = info->kind == UK_VALUE_INFO ? uk_producer(model, info->definition) : UK_NONE;
    if (producer != UK_NONE && is_moved[producer] && info->scope == model->nodes.at[producer].scope)
      uk_edit_drop(&round->edits, info->span);
  }
}

const uk_repair_kind uk_repair_move_node = {.apply = move_nodes, .is_guess = true};

/* A parent comes before its children. */
static uint32_t common_scope(const uk_model *model, uint32_t a, uint32_t b) {
  while (a != b && a != UK_NONE && b != UK_NONE) {
    uint32_t *later = a > b ? &a : &b;
    *later = model->scopes.at[*later].parent;
  }
  return UK_MIN(a, b);
}

/* By node: the innermost scope that holds every reader of its outputs, or UK_NONE. */
static uint32_t *find_readers(uk_arena *arena, const uk_model *model) {
  uint32_t *readers = uk_new_ids(arena, model->nodes.count);
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    UK_EACH_USE(u, &model->nodes.at[n]) {
      uint32_t producer = uk_producer(model, model->uses.at[u].definition);
      if (producer != UK_NONE) readers[producer] = common_scope(model, readers[producer], model->nodes.at[n].scope);
    }
  }
  for (uint32_t v = 0; v < model->values.count; v++) {
    const uk_value *value = &model->values.at[v];
    uint32_t producer = uk_value_uses(value) ? uk_producer(model, value->definition) : UK_NONE;
    if (producer != UK_NONE) readers[producer] = common_scope(model, readers[producer], value->scope);
  }
  return readers;
}

/* The subgraph in which a node would find all that it reads and be seen by all its readers, or UK_NONE. */
static uint32_t home_of(const uk_visibility *names, uint32_t n, uint32_t readers) {
  const uk_model *model = names->model;
  const uk_node *node = &model->nodes.at[n];
  if (readers == UK_NONE || node->owns_graphs || node->span.end - node->span.start > UK_MAX_NAME) return UK_NONE;
  uint32_t home = 0;
  UK_EACH_USE(u, node) {
    const uk_use *use = &model->uses.at[u];
    uint32_t scope = use->name && use->definition == UK_NONE ? uk_defining_scope(names, use->name, readers) : 0;
    home = UK_MAX(home, scope);
  }
  return home > node->scope && home != UK_NONE && model->scopes.at[home].kind == UK_SCOPE_SUBGRAPH ? home : UK_NONE;
}

void uk_onnx_propose_moves(uk_diagnosis *diagnosis) {
  const uk_model *model = diagnosis->model;
  if (model->undefined.count == 0 || model->scopes.count < 2) return;
  uk_arena *scratch = uk_arena_new(model->arena->job);
  uk_visibility names = uk_visibility_new(scratch, model);
  const uint32_t *readers = find_readers(scratch, model);
  uk_name_marks is_cured = {.arena = scratch};
  for (uint32_t i = 0, previous = UK_NONE, home = UK_NONE; i < model->undefined.count; i++) {
    uint32_t use = model->undefined.at[i], node = uk_reader(model, use);
    if (node != previous) home = home_of(&names, node, readers[node]);
    if (node != previous && home != UK_NONE) {
      uint32_t *detail = UK_NEW(diagnosis->arena, uint32_t, 1);
      *detail = home;
      uk_add_detailed_repair(diagnosis, &uk_repair_move_node, UK_CODE_UNDEFINED_INPUT, node, detail);
    }
    if (home != UK_NONE) uk_name_mark(&is_cured, model->uses.at[use].name, 1);
    previous = node;
  }
  for (uint32_t i = 0; i < diagnosis->findings.count; i++) {
    uk_finding *finding = diagnosis->findings.at[i];
    if (finding->code != UK_CODE_UNDEFINED_INPUT || finding->has_guess || !uk_name_marked(&is_cured, finding->value))
      continue;
    finding->help = "Only that subgraph uses the result, so the reader probably belongs there.";
    uk_offer_guess(diagnosis, finding, "moves it");
  }
  uk_arena_free(scratch);
}
