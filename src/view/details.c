/* Finds one node, and tells all that is known of it. */
#include "view/question.h"

enum { LISTED = 1000, LISTED_READERS = 20 };

/* Adds what stands at the other end of an edge: a node, or else a value. */
static void add_end(const uk_question *question, cJSON *parent, const char *key, uint32_t node, uk_ref ref) {
  uk_arena *arena = question->arena;
  cJSON *end = uk_json_add_object(arena, parent, key);
  if (node != UK_NONE) uk_json_add_number(arena, end, "node", node);
  uk_json_add_string(arena, end, "label",
                     node != UK_NONE  ? uk_show_node_and_op(arena, question->model, node)
                     : ref != UK_NONE ? uk_value_kind_name(uk_ref_value(question->model, ref))
                                      : "not defined");
}

static void add_inputs(const uk_question *question, const uk_node *node) {
  uk_arena *arena = question->arena;
  const uk_model *model = question->model;
  cJSON *inputs = uk_json_add_array(arena, question->json, "inputs");
  uk_json_add_number(arena, question->json, "input_count", node->input_count);
  UK_EACH(u, node->first_input, UK_MIN(node->input_count, LISTED)) {
    const uk_use *use = &model->uses.at[u];
    cJSON *input = uk_json_add_object(arena, inputs, NULL);
    uk_json_add_string(arena, input, "name", uk_show_name(arena, model, use->text));
    uint32_t home = use->definition == UK_NONE ? node->scope : uk_definition_scope(model, use->definition);
    uk_json_add_string(arena, input, "kind", uk_edge_kind_name(uk_edge_kind_of(model, home, u)));
    if (use->text) add_end(question, input, "from", uk_producer(model, use->definition), use->definition);
  }
}

static void add_outputs(const uk_question *question, const uk_node *node) {
  uk_arena *arena = question->arena;
  const uk_model *model = question->model;
  cJSON *outputs = uk_json_add_array(arena, question->json, "outputs");
  uk_json_add_number(arena, question->json, "output_count", node->output_count);
  UK_EACH(o, node->first_output, UK_MIN(node->output_count, LISTED)) {
    cJSON *output = uk_json_add_object(arena, outputs, NULL);
    uint32_t count = uk_view_reader_count(question->view, o);
    uk_json_add_string(arena, output, "name", uk_show_name(arena, model, model->outputs.at[o].name));
    uk_json_add_number(arena, output, "reader_count", count);
    cJSON *readers = uk_json_add_array(arena, output, "readers");
    UK_EACH(r, 0, UK_MIN(count, LISTED_READERS)) {
      uk_ref use = uk_view_reader(question->view, o, r);
      add_end(question, readers, NULL, uk_reader(model, use), use);
    }
  }
}

static void add_graph(const uk_question *question, cJSON *graphs, uint32_t scope) {
  cJSON *graph = uk_json_add_object(question->arena, graphs, NULL);
  uk_json_add_number(question->arena, graph, "scope", scope);
  uk_json_add_string(question->arena, graph, "label", uk_show_scope_briefly(question->arena, question->model, scope));
}

/* Its subgraphs, and the functions that it calls. */
static void add_graphs(const uk_question *question, uint32_t n) {
  const uk_model *model = question->model;
  const uk_node *node = &model->nodes.at[n];
  cJSON *graphs = uk_json_add_array(question->arena, question->json, "graphs");
  uint32_t listed = 0, callee = uk_callee(model, n);
  if (callee != UK_NONE) add_graph(question, graphs, callee);
  UK_EACH_CHILD(child, model, &model->scopes.at[node->scope]) {
    if (model->scopes.at[child].owner == n && listed++ < LISTED) add_graph(question, graphs, child);
  }
  UK_EACH(c, 0, model->calls.count) {
    if (model->calls.at[c].node != n) continue;
    callee = uk_find_function(model, node->scope, model->calls.at[c].name, 0, 0);
    if (callee != UK_NONE && listed++ < LISTED) add_graph(question, graphs, callee);
  }
}

static void describe(const uk_question *question) {
  uk_arena *arena = question->arena;
  uk_model *model = question->model;
  uint32_t n = uk_subject_below(question, model->nodes.count, "node");
  const uk_node *node = &model->nodes.at[n];
  uk_json_add_string(arena, question->json, "name", uk_show_node(arena, model, n));
  uk_json_add_string(arena, question->json, "op", uk_show_name(arena, model, node->op));
  uk_json_add_string(arena, question->json, "domain", uk_show_name(arena, model, node->domain));
  uk_json_add_string(arena, question->json, "graph", uk_show_scope(arena, model, node->scope));
  uk_json_add_number(arena, question->json, "index", uk_node_index(model, n));
  add_inputs(question, node);
  add_outputs(question, node);
  add_graphs(question, n);
  uk_json_add_source(arena, question->json, model, n);
}

unknot_status uk_view_describe(uk_view *self, uint32_t node, unknot_report **answer, unknot_error *error) {
  return uk_view_ask(self, describe, (uk_question){.subject = node}, answer, error);
}

static void locate(const uk_question *question) {
  const uk_model *model = question->model;
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    if (question->subject >= model->scopes.at[s].node_count) continue;
    uk_text steps = {.arena = uk_arena_new(question->arena->job)};
    cJSON *holder = uk_json_add_object(steps.arena, NULL, NULL);
    uk_json_add_scope(steps.arena, holder, model, s);
    uk_json_print(&steps, uk_json_get(holder, "scope"));
    bool is_it = uk_bytes_are(uk_text_bytes(&steps), question->search);
    uk_arena_free(steps.arena);
    if (!is_it) continue;
    uk_json_add_number(question->arena, question->json, "node", model->scopes.at[s].first_node + question->subject);
    return;
  }
  uk_fail(question->arena->job, UNKNOT_INVALID_ARGUMENT, "the model has no such node");
}

unknot_status uk_view_locate(uk_view *self, const char *scope, uint32_t index, unknot_report **answer,
                             unknot_error *error) {
  return uk_view_ask(self, locate, (uk_question){.subject = index, .search = scope}, answer, error);
}
