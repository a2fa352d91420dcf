/* Pages of a scope's nodes, and of a finding's places. */
#include "view/question.h"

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
  uk_page self = uk_page_asked(question);
  UK_EACH(i, 0, scope->node_count) {
    cJSON *row = uk_page_next(&self);
    if (row) uk_json_add_item(question, row, scope->first_node + (view->is_cyclic ? i : view->order[i]));
  }
  uk_page_end(&self);
  uk_json_add_bool(question->arena, question->json, "cyclic", view->is_cyclic);
}

static void add_place(uk_page *page, bool *is_listed, uint32_t node, const char *label) {
  const uk_question *question = page->question;
  cJSON *row = uk_page_next(page);
  if (node != UK_NONE) is_listed[node] = true;
  if (!row) return;
  if (label && *label) uk_json_add_bytes(question->arena, row, "label", uk_bytes_of(label));
  if (node == UK_NONE) return;
  uk_json_add_item(question, row, node);
  uk_json_add_source_line(question, row, node);
}

static void list_places(const uk_question *question) {
  const uk_finding *finding = uk_subject_finding(question);
  bool *is_listed = UK_NEW(uk_arena_new(question->arena->job), bool, question->model->nodes.count);
  uk_page page = uk_page_asked(question);
  UK_EACH(i, 0, finding->path.count) add_place(&page, is_listed, uk_step_node(&finding->path.at[i]), NULL);
  UK_EACH(i, 0, finding->sites.count) {
    const uk_site *site = &finding->sites.at[i];
    if (finding->path.count == 0 || site->node == UK_NONE || !is_listed[site->node])
      add_place(&page, is_listed, site->node, site->label);
  }
  UK_EACH(i, 0, finding->nodes.count) {
    if (!is_listed[finding->nodes.at[i]])
      add_place(&page, is_listed, finding->nodes.at[i], finding->path.count > 0 ? "is on another cycle" : NULL);
  }
  uk_page_end(&page);
}

unknot_status uk_view_list_places(uk_view *self, uint32_t number, uint32_t first, uint32_t count,
                                  unknot_report **answer, unknot_error *error) {
  uk_question question = {.subject = number, .first = first, .count = count};
  return uk_view_ask(self, list_places, question, answer, error);
}

unknot_status uk_view_list_order(uk_view *self, uint32_t scope, uint32_t first, uint32_t count, unknot_report **answer,
                                 unknot_error *error) {
  return uk_view_ask(self, list_order, (uk_question){.subject = scope, .first = first, .count = count}, answer, error);
}
