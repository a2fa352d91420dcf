/* Pages of a model's scopes and nodes. */
#include "view/question.h"

typedef struct page {
  const uk_question *question;
  cJSON *rows;
  uint32_t total;
} page;

static page begin_page(const uk_question *question) {
  return (page){question, uk_json_add_array(question->arena, question->json, "rows"), 0};
}

/* Counts a row, and returns it if it is on the page. */
static cJSON *next_row(page *self) {
  const uk_question *question = self->question;
  bool is_on_page = self->total >= question->first && self->total - question->first < question->count;
  self->total++;
  return is_on_page ? uk_json_add_object(question->arena, self->rows, NULL) : NULL;
}

static void end_page(const page *self) {
  uk_json_add_number(self->question->arena, self->question->json, "total", self->total);
}

static bool holds(uk_bytes text, uk_bytes search) {
  for (size_t start = 0; start + search.length <= text.length; start++) {
    size_t same = 0;
    while (same < search.length && uk_lower(text.at[start + same]) == uk_lower(search.at[same])) same++;
    if (same == search.length) return true;
  }
  return false;
}

static void list_scopes(const uk_question *question) {
  const uk_model *model = question->model;
  page self = begin_page(question);
  uk_bytes search = uk_bytes_of(question->search);
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    if (search.length && !holds(uk_bytes_of(uk_show_scope(question->arena, model, s)), search)) continue;
    cJSON *row = next_row(&self);
    if (!row) continue;
    uk_json_add_number(question->arena, row, "scope", s);
    uk_json_add_string(question->arena, row, "label", uk_show_scope(question->arena, model, s));
    uk_json_add_number(question->arena, row, "nodes", model->scopes.at[s].node_count);
  }
  end_page(&self);
}

static void add_node(page *self, uint32_t n) {
  uk_arena *arena = self->question->arena;
  const uk_model *model = self->question->model;
  cJSON *row = next_row(self);
  if (!row) return;
  uk_json_add_number(arena, row, "node", n);
  uk_json_add_string(arena, row, "name", uk_show_node(arena, model, n));
  uk_json_add_string(arena, row, "op", uk_show_name(arena, model, model->nodes.at[n].op));
  uk_json_add_string(arena, row, "graph", uk_show_scope(arena, model, model->nodes.at[n].scope));
}

static void sort_scope(uk_view *view, uint32_t scope) {
  uk_arena *scratch = uk_arena_new(view->arena->job);
  if (!view->order) view->order = UK_NEW(view->arena, uint32_t, view->model->nodes.count);
  uk_scope_graph graph = uk_scope_graph_of(scratch, view->model, scope, 0);
  uint32_t count = 0;
  view->ordered_scope = UK_NONE;
  unknot_status status = unknot_toposort(&graph.edges, UNKNOT_ORDER_STABLE, view->order, &count);
  view->is_cyclic = status == UNKNOT_CYCLE;
  if (!view->is_cyclic) uk_require(scratch->job, status);
  view->ordered_scope = scope;
  uk_arena_free(scratch);
}

static void list_order(const uk_question *question) {
  uk_view *view = question->view;
  uint32_t s = uk_subject_below(question, question->model->scopes.count, "graph");
  const uk_scope *scope = &question->model->scopes.at[s];
  if (view->ordered_scope != s) sort_scope(view, s);
  page self = begin_page(question);
  UK_EACH(i, 0, scope->node_count) add_node(&self, scope->first_node + (view->is_cyclic ? i : view->order[i]));
  end_page(&self);
  uk_json_add_bool(question->arena, question->json, "cyclic", view->is_cyclic);
}

static bool matches(const uk_question *question, uint32_t n, uk_bytes search, bool has_index) {
  const uk_model *model = question->model;
  const uk_node *node = &model->nodes.at[n];
  if (holds(uk_name_bytes(model, node->name), search) || holds(uk_name_bytes(model, node->op), search)) return true;
  UK_EACH_OUTPUT(o, node) if (holds(uk_name_bytes(model, model->outputs.at[o].name), search)) return true;
  return has_index && !node->name && holds(uk_node_label(question->arena, model, n), search);
}

static void find_nodes(const uk_question *question) {
  page self = begin_page(question);
  uk_bytes search = uk_bytes_of(question->search);
  bool has_index = strchr(question->search, '#') != NULL;
  UK_EACH(n, 0, question->model->nodes.count) if (matches(question, n, search, has_index)) add_node(&self, n);
  end_page(&self);
}

unknot_status uk_view_list_scopes(uk_view *self, const char *search, uint32_t first, uint32_t count,
                                  unknot_report **answer, unknot_error *error) {
  return uk_view_ask(self, list_scopes, (uk_question){.search = search, .first = first, .count = count}, answer, error);
}

unknot_status uk_view_list_order(uk_view *self, uint32_t scope, uint32_t first, uint32_t count, unknot_report **answer,
                                 unknot_error *error) {
  return uk_view_ask(self, list_order, (uk_question){.subject = scope, .first = first, .count = count}, answer, error);
}

unknot_status uk_view_find_nodes(uk_view *self, const char *search, uint32_t first, uint32_t count,
                                 unknot_report **answer, unknot_error *error) {
  return uk_view_ask(self, find_nodes, (uk_question){.search = search, .first = first, .count = count}, answer, error);
}
