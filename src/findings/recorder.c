#include "findings/recorder.h"

#include "wire/text_format.h"

#include <inttypes.h>

enum { LISTED_NODES = 10000, LISTED_STEPS_END = LISTED_NODES / 2 - 1, SOURCED_STEPS_END = 50 };

/* Gives a list room for just `size` items, and counts them all. */
#define ALLOT(self, list, size)                                                                                        \
  ((list).count = (list).capacity = (size), (list).at = uk_alloc((self)->report->arena, size, sizeof *(list).at))

const char *uk_record_name(const uk_recorder *self, uk_name name) {
  return uk_report_bytes(self->report, uk_name_bytes(self->model, name));
}

const char *uk_record_label(const uk_recorder *self, uint32_t node) {
  return uk_report_bytes(self->report, uk_node_label(self->scratch, self->model, node));
}

/* Every finding in a scope repeats its names, so a huge one is shortened. The indices identify. */
static const char *record_scope_name(const uk_recorder *self, uk_bytes name) {
  enum { LONGEST = 1024 };
  return uk_report_bytes(self->report, name.length > LONGEST ? uk_bytes_of(uk_show(self->scratch, name)) : name);
}

/* Recurses once for each level of nesting. */
const uk_graph_record *uk_record_graph(uk_recorder *self, uint32_t s) {
  const uk_model *model = self->model;
  if (!self->graphs) self->graphs = UK_NEW(self->scratch, const uk_graph_record *, model->scopes.count);
  if (self->graphs[s]) return self->graphs[s];
  const uk_scope *scope = &model->scopes.at[s];
  uk_graph_record *graph = UK_NEW(self->report->arena, uk_graph_record, 1);
  *graph = (uk_graph_record){.shown = uk_report_text(self->report, uk_show_scope(self->scratch, model, s)),
                             .index = scope->position,
                             .kind = scope->kind,
                             .is_step = scope->kind != UK_SCOPE_MAIN || model->container->has_meta_graphs};
  if (scope->kind == UK_SCOPE_MAIN) {
    graph->names[0] = record_scope_name(self, uk_name_bytes(model, scope->attribute));
  } else if (scope->kind == UK_SCOPE_SUBGRAPH) {
    graph->outer = uk_record_graph(self, scope->parent);
    graph->node_index = uk_node_index(model, scope->owner);
    graph->names[0] = record_scope_name(self, uk_node_label(self->scratch, model, scope->owner));
    graph->names[1] = record_scope_name(self, uk_name_bytes(model, scope->attribute));
  } else if (scope->kind == UK_SCOPE_FUNCTION) {
    graph->outer = uk_record_graph(self, scope->main);
    graph->names[0] = record_scope_name(self, uk_name_bytes(model, scope->name));
    graph->names[1] = record_scope_name(self, uk_name_bytes(model, scope->domain));
    graph->names[2] = record_scope_name(self, uk_name_bytes(model, scope->overload));
  } else {
    graph->names[0] = scope->kind == UK_SCOPE_ALGORITHM ? "algorithm" : "initialization";
  }
  return self->graphs[s] = graph;
}

typedef struct lookup {
  const uk_recorder *recorder;
  uint32_t node;
  uk_source_line found;
} lookup;

static void look_up_source(uk_job *job, void *argument) {
  (void)job;
  lookup *self = argument;
  uk_model *model = self->recorder->model;
  self->found = model->format->source_line(self->recorder->scratch, model, self->node);
}

const uk_source_record *uk_record_source(const uk_recorder *self, uint32_t node) {
  lookup attempt = {.recorder = self, .node = node};
  /* Damaged metadata only costs the line. */
  if (!self->model->nodes.at[node].has_trace || !uk_try(self->model->arena->job, look_up_source, &attempt) ||
      !attempt.found.file.length)
    return NULL;
  uk_source_record *source = UK_NEW(self->report->arena, uk_source_record, 1);
  *source = (uk_source_record){uk_report_bytes(self->report, attempt.found.file),
                               uk_report_bytes(self->report, attempt.found.code), attempt.found.line};
  return source;
}

/* `node` may be UK_NONE. */
static uk_location record_location(uk_recorder *self, uint32_t scope, uint32_t node, bool with_source) {
  if (node == UK_NONE) return (uk_location){.graph = uk_record_graph(self, scope)};
  return (uk_location){uk_record_graph(self, scope), uk_record_label(self, node),
                       uk_record_name(self, self->model->nodes.at[node].op),
                       with_source ? uk_record_source(self, node) : NULL, uk_node_index(self->model, node)};
}

/* The inner node that makes a capture, or the node that makes a call. */
static const uk_site_record *record_via(uk_recorder *self, uk_step step, bool with_source) {
  const uk_model *model = self->model;
  bool is_call = step.kind == UK_EDGE_CALL;
  uint32_t node = is_call ? step.use : uk_reader(model, step.use);
  uint32_t inner = is_call ? model->nodes.at[node].scope : uk_use_scope(model, step.use);
  uint32_t outer = is_call ? step.from : model->nodes.at[step.to].scope;
  uk_site_record *via = UK_NEW(self->report->arena, uk_site_record, 1);
  via->at = record_location(self, inner, node, with_source);
  via->label = uk_report_text(self->report, inner == outer ? "" : uk_show_way_down(self->scratch, model, outer, inner));
  return via;
}

static uk_step_record record_step(uk_recorder *self, uk_step step, bool is_elided, bool with_source) {
  const uk_model *model = self->model;
  uk_step_record record = {.kind = is_elided ? UK_STEP_ELIDED : step.kind, .value = "", .from_op = ""};
  if (!is_elided && (step.kind == UK_EDGE_CALL || step.kind == UK_EDGE_CAPTURE))
    record.via = record_via(self, step, with_source);
  if (step.kind == UK_EDGE_CALL) {
    record.from = uk_record_name(self, model->scopes.at[step.from].name);
    record.to = uk_record_name(self, model->scopes.at[step.to].name);
    record.from_index = model->scopes.at[step.from].position;
    record.to_index = model->scopes.at[step.to].position;
    return record;
  }
  record.from = uk_record_label(self, step.from);
  record.to = uk_record_label(self, step.to);
  record.from_index = uk_node_index(model, step.from);
  record.to_index = uk_node_index(model, step.to);
  record.from_op = uk_record_name(self, model->nodes.at[step.from].op);
  if (with_source) record.source = uk_record_source(self, step.from);
  if (step.use == UK_NONE || is_elided) return record;
  const uk_value *value = uk_ref_value(model, step.use);
  record.value = uk_record_name(self, value ? value->text : model->uses.at[step.use].text);
  return record;
}

/* A path that is too long keeps both its ends, and one step between them stands for the rest. */
static bool is_left_out(const uk_finding *finding, uint32_t i) {
  return finding->path.count > LISTED_NODES && i > LISTED_STEPS_END && i < finding->path.count - LISTED_STEPS_END;
}

static void record_path(uk_recorder *self, const uk_finding *finding, uk_finding_record *record) {
  uint32_t length = record->path_length = finding->path.count;
  ALLOT(self, record->path, length > LISTED_NODES ? 2 * LISTED_STEPS_END + 1 : length);
  for (uint32_t i = 0, listed = 0; i < length; i++) {
    if (is_left_out(finding, i)) continue;
    uk_step step = finding->path.at[i];
    bool is_elided = is_left_out(finding, i + 1);
    if (is_elided) step.to = finding->path.at[length - LISTED_STEPS_END].from;
    bool with_source = !finding->is_brief && (i < SOURCED_STEPS_END || length - i <= SOURCED_STEPS_END);
    record->path.at[listed] = record_step(self, step, is_elided, with_source);
    record->path.at[listed++].suspect = i + 1 == length && step.kind != UK_EDGE_CALL;
  }
}

/* Of a cycle with too many members to list, those on its path come first. */
static uk_ids nodes_to_list(uk_arena *scratch, const uk_model *model, const uk_finding *finding) {
  if (finding->nodes.count <= LISTED_NODES) return finding->nodes;
  uk_ids listed = {0};
  bool *is_listed = UK_NEW(scratch, bool, model->scopes.at[finding->scope].node_count);
  for (uint32_t i = 0; finding->code == UK_CODE_CYCLE && i < finding->path.count; i++) {
    if (is_left_out(finding, i)) continue;
    UK_PUSH(scratch, listed, finding->path.at[i].from);
    is_listed[uk_node_index(model, finding->path.at[i].from)] = true;
  }
  for (uint32_t i = 0; i < finding->nodes.count && listed.count < LISTED_NODES; i++)
    if (!is_listed[uk_node_index(model, finding->nodes.at[i])]) UK_PUSH(scratch, listed, finding->nodes.at[i]);
  return listed;
}

static void record_nodes(uk_recorder *self, const uk_finding *finding, uk_finding_record *record) {
  uk_model *model = self->model;
  uk_ids listed = nodes_to_list(self->scratch, model, finding);
  ALLOT(self, record->nodes, listed.count);
  ALLOT(self, record->node_indices, listed.count);
  for (uint32_t i = 0; i < listed.count; i++) {
    record->nodes.at[i] = uk_record_label(self, listed.at[i]);
    record->node_indices.at[i] = uk_node_index(model, listed.at[i]);
  }
  if (!model->source.text || listed.count == 0) return;
  uint32_t culprit = finding->code == UK_CODE_CYCLE
                         ? finding->path.at[finding->path.count - 1].to
                         : listed.at[finding->code == UK_CODE_DUPLICATE_DEFINITION ? listed.count - 1 : 0];
  record->line = uk_text_line(&model->source, model->nodes.at[culprit].span.start);
}

/* A value that nothing defines, such as a declared output, is placed in the finding's own graph. */
static uk_operand_record record_operand(uk_recorder *self, const uk_operand *operand, uint32_t scope) {
  const uk_model *model = self->model;
  uk_bytes name = operand->name;
  if (operand->definition != UK_NONE) {
    scope = uk_definition_scope(model, operand->definition);
    if (!name.length) name = uk_name_bytes(model, uk_definition_name(model, operand->definition));
  }
  return (uk_operand_record){record_location(self, scope, uk_producer(model, operand->definition), true),
                             uk_report_bytes(self->report, name), uk_report_text(self->report, operand->type),
                             uk_report_text(self->report, operand->origin)};
}

static uk_action record_action(unknot_report *report, uk_action action) {
  if (action.target) action.target = uk_report_text(report, action.target);
  return action;
}

void uk_record_feed(unknot_report *report, const uk_settings *settings) {
  if (settings->input_count + settings->dim_count == 0 || report->feed) return;
  uk_arena *arena = report->arena;
  uk_feed_record *feed = report->feed = UK_NEW(arena, uk_feed_record, 1);
  for (size_t i = 0; i < settings->input_count; i++)
    UK_PUSH(arena, feed->inputs,
            (uk_given_record){uk_report_text(report, settings->inputs[i].name),
                              uk_report_text(report, settings->inputs[i].shape)});
  for (size_t i = 0; i < settings->dim_count; i++)
    UK_PUSH(arena, feed->dims,
            (uk_given_record){uk_report_text(report, settings->dims[i].name),
                              uk_format(arena, "%" PRId64, settings->dims[i].size)});
}

uk_finding_record uk_record_finding(uk_recorder *self, const uk_finding *finding) {
  unknot_report *report = self->report;
  uk_finding_record record = {.number = finding->number,
                              .code = uk_code_name(finding->code),
                              .severity = finding->severity,
                              .fixable = finding->fixable,
                              .has_guess = finding->has_guess,
                              .message = uk_report_text(report, finding->message),
                              .help = uk_report_text(report, finding->help),
                              .graph = uk_record_graph(self, finding->scope),
                              .value = finding->value ? uk_record_name(self, finding->value) : NULL,
                              .node_count = finding->nodes.count,
                              .site_count = finding->site_count,
                              .has_blocked = finding->blocked != UK_NONE,
                              .blocked = finding->blocked,
                              .count = finding->count,
                              .is_compared = finding->likeness != UK_NOT_COMPARED,
                              .identical = finding->likeness == UK_IDENTICAL};
  if (finding->fingerprint) record.fingerprint = uk_format(report->arena, "%016" PRIx64, finding->fingerprint);
  record_nodes(self, finding, &record);
  record_path(self, finding, &record);
  ALLOT(self, record.notes, finding->notes.count);
  UK_EACH(i, 0, record.notes.count) record.notes.at[i] = uk_report_text(report, finding->notes.at[i]);
  ALLOT(self, record.actions, finding->actions.count);
  UK_EACH(i, 0, record.actions.count) record.actions.at[i] = record_action(report, finding->actions.at[i]);
  ALLOT(self, record.near_misses, finding->near_misses.count);
  UK_EACH(i, 0, record.near_misses.count) record.near_misses.at[i] = uk_record_name(self, finding->near_misses.at[i]);
  ALLOT(self, record.values, finding->operands.count);
  UK_EACH(i, 0, record.values.count)
  record.values.at[i] = record_operand(self, &finding->operands.at[i], finding->scope);
  ALLOT(self, record.sites, finding->sites.count);
  UK_EACH(i, 0, record.sites.count) {
    const uk_site *site = &finding->sites.at[i];
    record.sites.at[i] =
        (uk_site_record){record_location(self, site->scope, site->node, true), uk_report_text(report, site->label)};
  }
  return record;
}
