/* The diff command. */
#include "check/check.h"
#include "compare/listing.h"

typedef struct lister {
  uk_arena *arena;
  const uk_changes *changes;
  uk_tally listed;
} lister;

static bool has_room(uint64_t *listed) { return (*listed)++ < UK_LISTED_CHANGES; }

static uk_bytes operator_of(uk_arena *arena, const uk_model *model, uint32_t n) {
  const uk_node *node = &model->nodes.at[n];
  uk_text text = {.arena = arena};
  uk_append(&text, uk_name_bytes(model, node->domain));
  if (node->domain) uk_put(&text, ".");
  uk_append(&text, uk_name_bytes(model, node->op));
  if (!model->format->names_values || !node->variant) return uk_text_bytes(&text);
  uk_put(&text, ":");
  uk_append(&text, uk_name_bytes(model, node->variant));
  return uk_text_bytes(&text);
}

static cJSON *add_node(lister *self, cJSON *nodes, const uk_model *model, uint32_t n) {
  cJSON *node = uk_json_add_object(self->arena, nodes, NULL);
  uk_json_add_bytes(self->arena, node, "name", uk_node_label(self->changes->arena, model, n));
  uk_json_add_bytes(self->arena, node, "op", operator_of(self->changes->arena, model, n));
  uk_json_add_number(self->arena, node, "index", uk_node_index(model, n));
  return node;
}

/* The part of a node that `change` is about. */
static uk_bytes aspect_of(uk_arena *arena, const uk_model *model, uint32_t n, unsigned change) {
  const uk_node *node = &model->nodes.at[n];
  if (change == UK_OTHER_OPERATOR) return operator_of(arena, model, n);
  if (change == UK_OTHER_NAME) return uk_name_bytes(model, node->name);
  bool are_outputs = change == UK_OTHER_OUTPUTS;
  uk_text text = {.arena = arena};
  for (uint32_t i = 0; i < (are_outputs ? node->output_count : node->input_count); i++) {
    uk_name name =
        are_outputs ? model->outputs.at[node->first_output + i].name : model->uses.at[node->first_input + i].text;
    if (i > 0) uk_put(&text, ", ");
    uk_append(&text, name ? uk_name_bytes(model, name) : uk_bytes_of("\"\""));
  }
  return uk_text_bytes(&text);
}

static void list_changed_nodes(lister *self, cJSON *nodes, uint32_t scope) {
  static const char *const aspects[] = {"operator", "name", "inputs", "outputs"}; /* by bit */
  const uk_side *before = &self->changes->sides[UK_BEFORE], *after = &self->changes->sides[UK_AFTER];
  UK_EACH_NODE(n, &after->model->scopes.at[scope]) {
    if (!self->changes->node_changes[n] || !has_room(&self->listed.changed_nodes)) continue;
    for (unsigned bit = 0; bit < UK_COUNT(aspects); bit++) {
      if (!(self->changes->node_changes[n] & 1U << bit)) continue;
      cJSON *node = add_node(self, nodes, after->model, n);
      uk_json_add_string(self->arena, node, "what", aspects[bit]);
      uk_json_add_bytes(self->arena, node, "before",
                        aspect_of(self->changes->arena, before->model, after->node_twins[n], 1U << bit));
      uk_json_add_bytes(self->arena, node, "after", aspect_of(self->changes->arena, after->model, n, 1U << bit));
    }
  }
}

static void list_lone_values(lister *self, cJSON *values, const uk_side *side, uint32_t scope) {
  static const char *const kinds[] = {"input",  "initializer",    "sparse initializer",
                                      "output", "control output", "signature"};
  uint32_t positions[UK_COUNT(kinds)] = {0};
  UK_EACH_VALUE(v, &side->model->scopes.at[scope]) {
    const uk_value *value = &side->model->values.at[v];
    if (value->kind >= UK_COUNT(kinds)) continue;
    uint32_t position = positions[value->kind]++;
    if (!side->lone_values[v] || !has_room(&self->listed.values[side->when])) continue;
    cJSON *item = uk_json_add_object(self->arena, values, NULL);
    uk_json_add_bytes(self->arena, item, "name", uk_name_bytes(side->model, value->text));
    uk_json_add_string(self->arena, item, "kind", kinds[value->kind]);
    if (value->kind == UK_VALUE_INPUT || value->kind == UK_VALUE_OUTPUT)
      uk_json_add_number(self->arena, item, "index", position);
    if (value->label) uk_json_add_bytes(self->arena, item, "label", uk_name_bytes(side->model, value->label));
  }
}

/* `scope` is UK_NONE if only the other model has the graph. */
static void list_lone_things(lister *self, cJSON *graph, uk_when when, uint32_t scope) {
  const uk_side *side = &self->changes->sides[when];
  cJSON *nodes = uk_json_add_array(self->arena, graph, when == UK_AFTER ? "added_nodes" : "removed_nodes");
  cJSON *edges = uk_json_add_array(self->arena, graph, when == UK_AFTER ? "added_edges" : "removed_edges");
  cJSON *values = uk_json_add_array(self->arena, graph, when == UK_AFTER ? "added_values" : "removed_values");
  if (scope == UK_NONE) return;
  UK_EACH_NODE(n, &side->model->scopes.at[scope]) {
    if (side->node_twins[n] == UK_NONE && has_room(&self->listed.nodes[when])) add_node(self, nodes, side->model, n);
    UK_EACH_USE(u, &side->model->nodes.at[n]) {
      if (side->lone_uses[u] && has_room(&self->listed.edges[when]))
        uk_json_add_edge(self->arena, edges, side->model, u, n, true);
    }
  }
  list_lone_values(self, values, side, scope);
}

/* Lists a graph if it differs. Returns whether it does. Either scope may be UK_NONE. */
static bool list_graph(lister *self, cJSON *graphs, uint32_t earlier, uint32_t later) {
  uk_tally tally = {0};
  if (earlier != UK_NONE) uk_tally_scope(self->changes, UK_BEFORE, earlier, &tally);
  if (later != UK_NONE) uk_tally_scope(self->changes, UK_AFTER, later, &tally);
  bool is_same = uk_tally_is_empty(&tally);
  if (is_same && !self->changes->is_reordered[later]) return false;
  if (!has_room(&self->listed.graphs[0])) return true;

  cJSON *graph = uk_json_add_object(self->arena, graphs, NULL);
  uk_when home = later == UK_NONE ? UK_BEFORE : UK_AFTER;
  uk_json_add_scope(self->arena, graph, self->changes->sides[home].model, later == UK_NONE ? earlier : later);
  uk_json_add_string(self->arena, graph, "change",
                     earlier == UK_NONE ? "added"
                     : later == UK_NONE ? "removed"
                     : is_same          ? "reordered"
                                        : "changed");
  uk_json_add_tally(self->arena, graph, "counts", &tally);
  list_lone_things(self, graph, UK_AFTER, later);
  list_lone_things(self, graph, UK_BEFORE, earlier);
  cJSON *changed = uk_json_add_array(self->arena, graph, "changed_nodes");
  if (later != UK_NONE) list_changed_nodes(self, changed, later);
  return true;
}

/* Returns how many graphs differ, if only in order. */
static uint64_t list_graphs(uk_arena *arena, cJSON *graphs, const uk_changes *changes) {
  lister self = {.arena = arena, .changes = changes};
  const uk_side *before = &changes->sides[UK_BEFORE], *after = &changes->sides[UK_AFTER];
  uint64_t count = 0;
  for (uint32_t s = 0; s < after->model->scopes.count; s++)
    count += list_graph(&self, graphs, after->scope_twins[s], s);
  for (uint32_t s = 0; s < before->model->scopes.count; s++)
    if (before->scope_twins[s] == UK_NONE) count += list_graph(&self, graphs, s, UK_NONE);
  return count;
}

static const char *file_of(const uk_model *model) { return model->source.from.name ? model->source.from.name : ""; }

static void report_changes(unknot_report *report, const uk_model *before, const uk_model *after) {
  uk_arena *arena = report->arena;
  const uk_changes *changes = uk_compare_models(arena->job, before, after);
  uk_json_add_bytes(arena, report->json, "before", uk_bytes_of(file_of(before)));
  uk_json_add_bytes(arena, report->json, "after", uk_bytes_of(file_of(after)));
  uk_report_set_verdict(report, UNKNOT_VERDICT_OK);
  bool differs = !uk_tally_is_empty(&changes->total);
  uint64_t graphs = list_graphs(arena, uk_json_add_array(arena, report->json, "graphs"), changes);
  report->exit_status = differs;
  uk_json_add_number(arena, report->json, "graph_count", graphs);
  uk_json_add_string(arena, report->json, "result", differs ? "different" : graphs > 0 ? "reordered" : "identical");
  uk_json_add_string(arena, report->json, "summary",
                     differs      ? uk_show_tally(arena, &changes->total)
                     : graphs > 0 ? uk_format(arena, "the same nodes and edges; only the order differs, in %s",
                                              uk_counted(arena, graphs, "graph"))
                                  : "the same nodes and edges, in the same order");
  uk_json_add_tally(arena, report->json, "counts", &changes->total);
  uk_json_add_edge_pairs(arena, report->json, changes);
  uk_json_add_string(arena, report->json, "not_compared", "attributes, weights, types, shapes, devices and metadata");
  if ((before->format->names_values) != (after->format->names_values))
    uk_report_add_notice(report, UNKNOT_WARNING,
                         "One model is ONNX and the other TensorFlow, so only the names of nodes can match.");
}

typedef struct diff_call {
  unknot_model *before, *after;
  unknot_report **report;
} diff_call;

static void run_diff(uk_job *job, void *argument) {
  diff_call *call = argument;
  uk_report_expect(job, call->report);
  const uk_model *before = uk_model_use(job, call->before), *after = uk_model_use(job, call->after);
  unknot_report *report = uk_report_new(job, "diff");
  const uk_model *unread = before->unreadable.message ? before : after;
  if (unread->unreadable.message)
    uk_report_decline(report, file_of(unread), unread->unreadable.message, unread->unreadable.help);
  else
    report_changes(report, before, after);
  uk_report_hand_over(report, call->report);
}

unknot_status unknot_diff(unknot_model *before, unknot_model *after, unknot_report **report, unknot_error *error) {
  return uk_run(run_diff, &(diff_call){before, after, report}, error);
}
