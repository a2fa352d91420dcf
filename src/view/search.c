/* Finds scopes and items: by a part of a name, or as a report identifies them. */
#include "view/question.h"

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
  uk_page self = uk_page_asked(question);
  uk_bytes search = uk_bytes_of(question->search);
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    if (search.length && !holds(uk_bytes_of(uk_show_scope(question->arena, model, s)), search)) continue;
    cJSON *row = uk_page_next(&self);
    if (!row) continue;
    uk_json_add_number(question->arena, row, "scope", s);
    uk_json_add_string(question->arena, row, "label", uk_show_scope(question->arena, model, s));
    uk_json_add_number(question->arena, row, "nodes", model->scopes.at[s].node_count);
  }
  uk_page_end(&self);
}

/* A name of one of its values that holds `search`, or 0. A name that it reads counts if no item would be found by it.
 */
static uk_name matching_value(const uk_model *model, const uk_node *node, uk_bytes search, const char **verb) {
  *verb = "makes";
  UK_EACH_OUTPUT(o, node) {
    if (holds(uk_name_bytes(model, model->outputs.at[o].name), search)) return model->outputs.at[o].name;
  }
  *verb = "reads";
  UK_EACH_USE(u, node) {
    const uk_use *use = &model->uses.at[u];
    if (use->definition != UK_NONE && use->text == use->name) continue;
    if (holds(uk_name_bytes(model, use->text), search) &&
        (use->definition == UK_NONE || !holds(uk_name_bytes(model, use->name), search)))
      return use->text;
  }
  return 0;
}

/* What a search names exactly. */
typedef struct exact_name {
  uk_name whole, node; /* as typed, and without a port, a '^' or an operator; UK_NONE if the model has no such name */
  uint32_t index;      /* after a '#', or UK_NONE */
  uk_bytes op;         /* before it */
} exact_name;

static uk_name name_in(const uk_model *model, uk_bytes text) {
  return text.length > 0 ? uk_names_find(&model->names, text) : UK_NONE;
}

static exact_name exact_name_of(const uk_model *model, const char *search) {
  uk_bytes whole = uk_bytes_of(search), node = {whole.at, uk_bytes_find(whole, " (")};
  if (!model->format->names_values) {
    if (uk_bytes_start(node, "^")) node = uk_bytes_from(node, 1);
    node.length = uk_bytes_find(node, ":");
  }
  exact_name self = {.whole = name_in(model, whole), .node = name_in(model, node), .index = UK_NONE};
  const char *mark = strrchr(search, '#');
  size_t digits = mark ? strspn(mark + 1, "0123456789") : 0;
  if (digits == 0 || digits > 9 || mark[1 + digits]) return self;
  self.index = 0;
  for (size_t i = 1; i <= digits; i++) self.index = 10 * self.index + (uint32_t)(mark[i] - '0');
  self.op = (uk_bytes){search, (size_t)(mark - search)};
  return self;
}

static bool names_node(const uk_model *model, const exact_name *exact, uint32_t n) {
  const uk_node *node = &model->nodes.at[n];
  if (node->name == exact->whole || node->name == exact->node) return true;
  UK_EACH_OUTPUT(o, node) if (model->outputs.at[o].name == exact->whole) return true;
  return exact->index == uk_node_index(model, n) && (exact->op.length == 0 || name_in(model, exact->op) == node->op);
}

static void search_node(uk_page *page, uint32_t n, uk_bytes search, bool is_exact) {
  uk_arena *arena = page->question->arena;
  const uk_model *model = page->question->model;
  const uk_node *node = &model->nodes.at[n];
  const char *verb = NULL;
  bool is_match = holds(uk_name_bytes(model, node->name), search) || holds(uk_name_bytes(model, node->op), search);
  uk_name value = is_match ? 0 : matching_value(model, node, search, &verb);
  cJSON *row = is_exact || is_match || value ? uk_page_next(page) : NULL;
  if (!row) return;
  uk_json_add_item(page->question, row, n);
  if (value)
    uk_json_add_string(arena, row, "label", uk_format(arena, "%s %s", verb, uk_show_name(arena, model, value)));
}

/* Lists either the items that are named exactly, or the other matches. */
static void list_matches(uk_page *page, const exact_name *exact, bool wants_exact) {
  const uk_model *model = page->question->model;
  uk_bytes search = uk_bytes_of(page->question->search);
  UK_EACH(v, 0, model->values.count) {
    const uk_value *value = &model->values.at[v];
    if ((!uk_value_defines(value) && !uk_value_uses(value)) || (value->name == exact->whole) != wants_exact) continue;
    bool is_match = holds(uk_name_bytes(model, value->name), search) ||
                    holds(uk_name_bytes(model, value->text), search) ||
                    holds(uk_name_bytes(model, value->label), search);
    cJSON *row = is_match ? uk_page_next(page) : NULL;
    if (row) uk_json_add_item(page->question, row, v | UK_VALUE_BIT);
  }
  UK_EACH(n, 0, model->nodes.count) {
    if (names_node(model, exact, n) == wants_exact) search_node(page, n, search, wants_exact);
  }
}

static void search_items(const uk_question *question) {
  uk_page page = uk_page_asked(question);
  exact_name exact = exact_name_of(question->model, question->search);
  list_matches(&page, &exact, true);
  list_matches(&page, &exact, false);
  uk_page_end(&page);
}

unknot_status uk_view_list_scopes(uk_view *self, const char *search, uint32_t first, uint32_t count,
                                  unknot_report **answer, unknot_error *error) {
  return uk_view_ask(self, list_scopes, (uk_question){.search = search, .first = first, .count = count}, answer, error);
}

unknot_status uk_view_search(uk_view *self, const char *search, uint32_t first, uint32_t count, unknot_report **answer,
                             unknot_error *error) {
  return uk_view_ask(self, search_items, (uk_question){.search = search, .first = first, .count = count}, answer,
                     error);
}

static void locate(const uk_question *question) {
  const uk_model *model = question->model;
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    if (question->subject >= model->scopes.at[s].node_count) continue;
    uk_printer steps = {.text.arena = uk_arena_new(question->arena->job)};
    uk_map_scope(&(uk_mapper){.to = &steps}, NULL, uk_record_graph(question->recorder, s));
    bool is_it = uk_bytes_are(uk_text_bytes(&steps.text), question->search);
    uk_arena_free(steps.text.arena);
    if (!is_it) continue;
    uk_json_add_number(question->arena, question->json, "item", model->scopes.at[s].first_node + question->subject);
    return;
  }
  uk_fail(question->arena->job, UNKNOT_INVALID_ARGUMENT, "the model has no such node");
}

unknot_status uk_view_locate(uk_view *self, const char *scope, uint32_t index, unknot_report **answer,
                             unknot_error *error) {
  return uk_view_ask(self, locate, (uk_question){.subject = index, .search = scope}, answer, error);
}
