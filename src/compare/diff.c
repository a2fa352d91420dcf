/* The diff command. */
#include "compare/listing.h"
#include "compare/weights.h"
#include "model/describe.h"

typedef struct lister {
  unknot_report *report;
  const uk_changes *changes;
  uk_recorder recorders[2]; /* by uk_when */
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

static uk_difference record_difference(unknot_report *report, const uk_difference *found) {
  return (uk_difference){found->what, found->name ? uk_report_text(report, found->name) : NULL,
                         uk_report_text(report, found->before), uk_report_text(report, found->after), found->data};
}

static uk_node_row record_node(const uk_recorder *recorder, uint32_t n) {
  return (uk_node_row){.name = uk_record_label(recorder, n),
                       .op = uk_report_bytes(recorder->report, operator_of(recorder->scratch, recorder->model, n)),
                       .index = uk_node_index(recorder->model, n)};
}

static void list_changed_node(lister *self, uk_node_rows *rows, uint32_t n) {
  static const char *const aspects[] = {"operator", "name", "inputs", "outputs"}; /* by bit */
  const uk_changes *changes = self->changes;
  const uk_model *before = changes->sides[UK_BEFORE].model, *after = changes->sides[UK_AFTER].model;
  uint32_t match = changes->sides[UK_AFTER].node_matches[n];
  unknot_report *report = self->report;
  uk_node_row row = record_node(&self->recorders[UK_AFTER], n);
  row.before_index = uk_node_index(before, match);
  for (unsigned bit = 0; bit < UK_COUNT(aspects); bit++) {
    if (!(changes->node_changes[n] & 1U << bit)) continue;
    row.change = (uk_difference){aspects[bit],
                                 NULL,
                                 uk_report_bytes(report, aspect_of(changes->arena, before, match, 1U << bit)),
                                 uk_report_bytes(report, aspect_of(changes->arena, after, n, 1U << bit)),
                                 {0}};
    UK_PUSH(report->arena, *rows, row);
  }
  if (!(changes->node_changes[n] & UK_OTHER_ATTRIBUTES)) return;
  uk_differences attributes = uk_attribute_differences(changes->arena, changes, n);
  UK_EACH_RECORD(uk_difference, attribute, attributes) {
    row.change = record_difference(report, attribute);
    UK_PUSH(report->arena, *rows, row);
  }
}

typedef struct declaration {
  const uk_recorder *recorder;
  uint32_t value;
  const char *type;
} declaration;

static void read_declaration(uk_job *job, void *argument) {
  (void)job;
  declaration *self = argument;
  self->type = uk_show_declaration(self->recorder->scratch, self->recorder->model, self->value);
}

static uk_value_row record_value(const uk_recorder *recorder, uint32_t v, uint32_t position) {
  const uk_value *value = &recorder->model->values.at[v];
  declaration declared = {recorder, v, ""};
  (void)uk_try(recorder->scratch->job, read_declaration, &declared); /* damage only costs the type */
  return (uk_value_row){.name = uk_record_name(recorder, value->text),
                        .kind = uk_declaration_name(value),
                        .label = value->label ? uk_record_name(recorder, value->label) : NULL,
                        .type = *declared.type ? uk_report_text(recorder->report, declared.type) : NULL,
                        .index = position,
                        .has_index = value->kind == UK_VALUE_INPUT || value->kind == UK_VALUE_OUTPUT};
}

static void list_values(lister *self, uk_graph_diff *graph, uk_when when, uint32_t scope) {
  const uk_changes *changes = self->changes;
  const uk_side *side = &changes->sides[when];
  uint32_t positions[UK_VALUE_MENTION + 1] = {0};
  UK_EACH_VALUE(v, &side->model->scopes.at[scope]) {
    uint32_t position = positions[side->model->values.at[v].kind]++;
    if (side->unmatched_values[v] && has_room(&self->listed.values[when]))
      UK_PUSH(self->report->arena, graph->values[when], record_value(&self->recorders[when], v, position));
    if (when == UK_BEFORE || !changes->changed_values[v] || !has_room(&self->listed.changed_values)) continue;
    uk_value_row row = record_value(&self->recorders[when], v, position);
    row.type = NULL;
    row.change = record_difference(self->report, uk_value_differences(changes->arena, changes, v).at);
    UK_PUSH(self->report->arena, graph->changed_values, row);
  }
}

static void list_side(lister *self, uk_graph_diff *graph, uk_when when, uint32_t scope) {
  const uk_side *side = &self->changes->sides[when];
  uk_arena *arena = self->report->arena;
  graph->graph = uk_record_graph(&self->recorders[when], scope);
  if (when == UK_BEFORE) graph->before = graph->graph;
  UK_EACH_NODE(n, &side->model->scopes.at[scope]) {
    if (side->node_matches[n] == UK_NONE && has_room(&self->listed.nodes[when]))
      UK_PUSH(arena, graph->nodes[when], record_node(&self->recorders[when], n));
    if (when == UK_AFTER && self->changes->node_changes[n] && has_room(&self->listed.changed_nodes))
      list_changed_node(self, &graph->changed_nodes, n);
    UK_EACH_USE(u, &side->model->nodes.at[n]) {
      if (side->unmatched_uses[u] && has_room(&self->listed.edges[when]))
        UK_PUSH(arena, graph->edges[when], uk_record_edge(&self->recorders[when], u, n));
    }
  }
  list_values(self, graph, when, scope);
  if (when == UK_BEFORE || self->changes->changed_versions[scope] == 0) return;
  uk_differences versions = uk_version_differences(self->changes->arena, self->changes, scope);
  for (uint32_t i = 0; i < versions.count && has_room(&self->listed.changed_versions); i++)
    UK_PUSH(arena, graph->changed_versions, record_difference(self->report, &versions.at[i]));
}

/* Lists a graph if it differs, if only in order. Either scope may be UK_NONE. */
static void list_graph(lister *self, uk_diff_report *diff, uint32_t earlier, uint32_t later) {
  uk_graph_diff graph = {0};
  if (earlier != UK_NONE) uk_tally_scope(self->changes, UK_BEFORE, earlier, &graph.counts);
  if (later != UK_NONE) uk_tally_scope(self->changes, UK_AFTER, later, &graph.counts);
  bool is_same = uk_tally_is_empty(&graph.counts);
  if ((is_same && !self->changes->is_reordered[later]) || !has_room(&diff->graph_count)) return;
  graph.change = earlier == UK_NONE ? UK_GRAPH_ADDED
                 : later == UK_NONE ? UK_GRAPH_REMOVED
                 : is_same          ? UK_GRAPH_REORDERED
                                    : UK_GRAPH_CHANGED;
  if (earlier != UK_NONE) list_side(self, &graph, UK_BEFORE, earlier);
  if (later != UK_NONE) list_side(self, &graph, UK_AFTER, later);
  UK_PUSH(self->report->arena, diff->graphs, graph);
}

/* Returns what was not compared, and says why. */
static const char *describe_unread(unknot_report *report, const uk_weight_changes *weights) {
  uk_arena *arena = report->arena;
  uk_text text = {.arena = arena};
  if (weights->counts.unread > 0) {
    const char *tensors = uk_counted(arena, weights->counts.unread, "tensor");
    uk_print(&text, "the data of %s, ", tensors);
    uk_report_add_notice(report, UNKNOT_WARNING,
                         uk_format(arena, "%s could not be read in both models. %s is %s.", tensors,
                                   weights->counts.unread == 1 ? "It" : "The first", weights->first_unread));
  }
  if (weights->others) uk_print(&text, "%s, ", weights->others);
  uk_put(&text, "devices and metadata");
  return uk_text_string(&text);
}

static const char *summarize_likeness(uk_arena *arena, const uk_diff_report *diff, bool has_all_weights) {
  const char *order = diff->graph_count > 0 ? uk_format(arena, "; only the order differs, in %s",
                                                        uk_counted(arena, diff->graph_count, "graph"))
                                            : ", in the same order";
  if (has_all_weights) return uk_format(arena, "the same nodes, edges and weights%s", order);
  return uk_format(arena, "the same nodes and edges%s; %s", order,
                   diff->weights ? "not all weights were compared" : "the weights were not compared");
}

static void add_limits(unknot_report *report, uk_diff_report *diff, const uk_changes *changes) {
  const uk_format_ops *before = changes->sides[UK_BEFORE].model->format,
                      *after = changes->sides[UK_AFTER].model->format;
  diff->not_compared = changes->weights        ? describe_unread(report, changes->weights)
                       : changes->has_contents ? "the data of weights, devices and metadata"
                                               : "attributes, weights, types, shapes, devices and metadata";
  if (before->names_values != after->names_values)
    uk_report_add_notice(report, UNKNOT_WARNING,
                         uk_format(changes->arena,
                                   "One model is %s and the other %s, so only the names of nodes can match.",
                                   before->title, after->title));
  else if (before->compare == after->compare && !changes->has_contents)
    uk_report_add_notice(
        report, UNKNOT_WARNING,
        "An attribute or a type is damaged, so not all of them were compared. 'unknot check' says more.");
}

static void report_changes(unknot_report *report, uk_model *before, uk_model *after, uk_depth depth) {
  uk_arena *arena = report->arena;
  const uk_changes *changes = uk_compare_models(arena->job, before, after, depth);
  uk_diff_report *diff = report->details = UK_NEW(arena, uk_diff_report, 1);
  lister self = {.report = report,
                 .changes = changes,
                 .recorders = {{report, before, changes->arena, NULL}, {report, after, changes->arena, NULL}}};
  for (uint32_t s = 0; s < after->scopes.count; s++)
    list_graph(&self, diff, changes->sides[UK_AFTER].scope_matches[s], s);
  for (uint32_t s = 0; s < before->scopes.count; s++)
    if (changes->sides[UK_BEFORE].scope_matches[s] == UK_NONE) list_graph(&self, diff, s, UK_NONE);

  const uk_weight_changes *weights = changes->weights;
  bool has_all_weights = weights && weights->counts.unread == 0 && !weights->others;
  bool differs = !uk_tally_is_empty(&changes->total);
  diff->before = uk_report_text(report, before->source.from.name);
  diff->after = uk_report_text(report, after->source.from.name);
  diff->result = differs                 ? "different"
                 : diff->graph_count > 0 ? "reordered"
                 : has_all_weights       ? "identical"
                                         : "same-graph";
  if (weights) *(diff->weights = UK_NEW(arena, uk_weight_counts, 1)) = weights->counts;
  diff->counts = changes->total;
  uk_record_pairs(report, changes, diff->pairs);
  report->exit_status = differs;
  report->summary = differs ? uk_show_tally(arena, &changes->total) : summarize_likeness(arena, diff, has_all_weights);
  add_limits(report, diff, changes);
}

typedef struct diff_call {
  unknot_model *before, *after;
  const unknot_diff_options *options;
  unknot_report **report;
} diff_call;

static void run_diff(uk_job *job, void *argument) {
  diff_call *call = argument;
  uk_report_expect(job, call->report);
  unknot_diff_options options = {0};
  uk_read_options(job, &options, sizeof options, call->options);
  uk_model *before = uk_model_use(job, call->before), *after = uk_model_use(job, call->after);
  unknot_report *report = uk_report_new(job, "diff");
  const uk_model *unread = before->unreadable.message ? before : after;
  if (unread->unreadable.message)
    uk_report_decline(report, unread->source.from.name, unread->unreadable.message, unread->unreadable.help);
  else
    report_changes(report, before, after, options.no_weights ? UK_WITH_CONTENTS : UK_WITH_WEIGHTS);
  uk_report_hand_over(report, call->report);
}

unknot_status unknot_diff_with(unknot_model *before, unknot_model *after, const unknot_diff_options *options,
                               unknot_report **report, unknot_error *error) {
  return uk_run(run_diff, &(diff_call){before, after, options, report}, error);
}

unknot_status unknot_diff(unknot_model *before, unknot_model *after, unknot_report **report, unknot_error *error) {
  return unknot_diff_with(before, after, NULL, report, error);
}
