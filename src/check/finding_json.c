/* One finding as JSON. docs/json.md describes the fields. */
#include "check/check.h"
#include "wire/text_format.h"

enum { LISTED_NODES = 10000, LISTED_STEPS_END = LISTED_NODES / 2 - 1, SOURCED_STEPS_END = 50 };

static void add_name(uk_arena *arena, cJSON *object, const char *key, const uk_model *model, uk_name name) {
  uk_json_add_bytes(arena, object, key, uk_name_bytes(model, name));
}

static void add_text(uk_arena *arena, cJSON *object, const char *key, const char *text) {
  uk_json_add_bytes(arena, object, key, uk_bytes_of(text));
}

/* Every finding in a scope repeats its names, so a huge one is shortened. The indices identify. */
static void add_scope_name(uk_arena *arena, cJSON *step, const char *key, uk_bytes name) {
  enum { LONGEST = 1024 };
  uk_json_add_bytes(arena, step, key, name.length > LONGEST ? uk_bytes_of(uk_show(arena, name)) : name);
}

/* Recurses once for each level of nesting. */
static void add_scope_steps(uk_arena *arena, cJSON *steps, const uk_model *model, uint32_t s) {
  const uk_scope *scope = &model->scopes.at[s];
  if (scope->kind == UK_SCOPE_SUBGRAPH) add_scope_steps(arena, steps, model, scope->parent);
  if (scope->kind == UK_SCOPE_FUNCTION) add_scope_steps(arena, steps, model, scope->main);
  if (scope->kind == UK_SCOPE_MAIN && !model->container->has_meta_graphs) return;
  static const char *const kinds[] = {"meta_graph", "subgraph", "function", "training", "training"};
  cJSON *step = uk_json_add_object(arena, steps, NULL);
  uk_json_add_string(arena, step, "kind", kinds[scope->kind]);
  uk_json_add_number(arena, step, "index", scope->position);
  if (scope->kind == UK_SCOPE_MAIN) {
    add_scope_name(arena, step, "tags", uk_name_bytes(model, scope->attribute));
  } else if (scope->kind == UK_SCOPE_SUBGRAPH) {
    add_scope_name(arena, step, "node", uk_node_label(arena, model, scope->owner));
    uk_json_add_number(arena, step, "node_index", uk_node_index(model, scope->owner));
    add_scope_name(arena, step, "attribute", uk_name_bytes(model, scope->attribute));
  } else if (scope->kind == UK_SCOPE_FUNCTION) {
    add_scope_name(arena, step, "name", uk_name_bytes(model, scope->name));
    add_scope_name(arena, step, "domain", uk_name_bytes(model, scope->domain));
    add_scope_name(arena, step, "overload", uk_name_bytes(model, scope->overload));
  } else {
    uk_json_add_string(arena, step, "graph", scope->kind == UK_SCOPE_ALGORITHM ? "algorithm" : "initialization");
  }
}

void uk_json_add_scope(uk_arena *arena, cJSON *object, const uk_model *model, uint32_t scope) {
  uk_json_add_string(arena, object, "graph", uk_show_scope(arena, model, scope));
  add_scope_steps(arena, uk_json_add_array(arena, object, "scope"), model, scope);
}

typedef struct lookup {
  uk_arena *arena;
  uk_model *model;
  uint32_t node;
  uk_source_line found;
} lookup;

static void look_up_source(uk_job *job, void *argument) {
  (void)job;
  lookup *self = argument;
  self->found = self->model->format->source_line(self->arena, self->model, self->node);
}

void uk_json_add_source(uk_arena *arena, cJSON *object, uk_model *model, uint32_t node) {
  lookup attempt = {.arena = arena, .model = model, .node = node};
  /* Damaged metadata only costs the line. */
  if (!model->nodes.at[node].has_trace || !uk_try(model->arena->job, look_up_source, &attempt) ||
      !attempt.found.file.length)
    return;
  cJSON *source = uk_json_add_object(arena, object, "source");
  uk_json_add_bytes(arena, source, "file", attempt.found.file);
  uk_json_add_number(arena, source, "line", attempt.found.line);
  uk_json_add_bytes(arena, source, "code", attempt.found.code);
}

static void add_node(uk_arena *arena, cJSON *object, uk_model *model, uint32_t node, bool with_source) {
  uk_json_add_bytes(arena, object, "node", uk_node_label(arena, model, node));
  add_name(arena, object, "op", model, model->nodes.at[node].op);
  uk_json_add_number(arena, object, "index", uk_node_index(model, node));
  if (with_source) uk_json_add_source(arena, object, model, node);
}

static uk_bytes end_label(uk_arena *arena, const uk_model *model, uk_edge_kind kind, uint32_t end) {
  return kind == UK_EDGE_CALL ? uk_name_bytes(model, model->scopes.at[end].name) : uk_node_label(arena, model, end);
}

static uint32_t end_index(const uk_model *model, uk_edge_kind kind, uint32_t end) {
  return kind == UK_EDGE_CALL ? model->scopes.at[end].position : uk_node_index(model, end);
}

/* The inner node that makes a capture, or the node that makes a call. */
static void add_via(uk_arena *arena, cJSON *object, uk_model *model, uk_step step, bool with_source) {
  bool is_call = step.kind == UK_EDGE_CALL;
  uint32_t node = is_call ? step.use : uk_reader(model, step.use);
  uint32_t inner = is_call ? model->nodes.at[node].scope : uk_use_scope(model, step.use);
  uint32_t outer = is_call ? step.from : model->nodes.at[step.to].scope;
  cJSON *via = uk_json_add_object(arena, object, "via");
  if (node != UK_NONE) add_node(arena, via, model, node, with_source);
  uk_json_add_string(arena, via, "way", inner == outer ? "" : uk_show_way_down(arena, model, outer, inner));
  uk_json_add_scope(arena, via, model, inner);
}

static cJSON *add_step(uk_arena *arena, cJSON *path, const uk_model *model, uk_step step, bool is_elided) {
  cJSON *object = uk_json_add_object(arena, path, NULL);
  uk_name value = 0;
  if (step.kind != UK_EDGE_CALL && step.use != UK_NONE && !is_elided)
    value = step.use & UK_VALUE_BIT ? uk_ref_value(model, step.use)->text : model->uses.at[step.use].text;
  uk_json_add_bytes(arena, object, "from", end_label(arena, model, step.kind, step.from));
  uk_json_add_bytes(arena, object, "to", end_label(arena, model, step.kind, step.to));
  add_name(arena, object, "value", model, value);
  uk_json_add_string(arena, object, "kind", is_elided ? "elided" : uk_edge_kind_name(step.kind));
  add_name(arena, object, "from_op", model, step.kind == UK_EDGE_CALL ? 0 : model->nodes.at[step.from].op);
  uk_json_add_number(arena, object, "from_index", end_index(model, step.kind, step.from));
  uk_json_add_number(arena, object, "to_index", end_index(model, step.kind, step.to));
  return object;
}

/* A path that is too long keeps both its ends, and one step between them stands for the rest. */
static bool is_left_out(const uk_finding *finding, uint32_t i) {
  return finding->path.count > LISTED_NODES && i > LISTED_STEPS_END && i < finding->path.count - LISTED_STEPS_END;
}

static void add_path(uk_arena *arena, cJSON *object, uk_model *model, const uk_finding *finding) {
  cJSON *path = uk_json_add_array(arena, object, "path");
  uint32_t length = finding->path.count;
  for (uint32_t i = 0; i < length; i++) {
    if (is_left_out(finding, i)) continue;
    uk_step step = finding->path.at[i];
    bool is_elided = is_left_out(finding, i + 1);
    if (is_elided) step.to = finding->path.at[length - LISTED_STEPS_END].from;
    cJSON *entry = add_step(arena, path, model, step, is_elided);
    bool with_source = !finding->is_brief && (i < SOURCED_STEPS_END || length - i <= SOURCED_STEPS_END);
    if (i + 1 == length && step.kind != UK_EDGE_CALL) uk_json_add_bool(arena, entry, "suspect", true);
    if (with_source && step.kind != UK_EDGE_CALL) uk_json_add_source(arena, entry, model, step.from);
    if (!is_elided && (step.kind == UK_EDGE_CALL || step.kind == UK_EDGE_CAPTURE))
      add_via(arena, entry, model, step, with_source);
  }
  uk_json_add_number(arena, object, "path_length", length);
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

static void add_nodes(uk_arena *arena, cJSON *object, uk_model *model, const uk_finding *finding) {
  uk_ids listed = nodes_to_list(arena, model, finding);
  cJSON *names = uk_json_add_array(arena, object, "nodes"), *indices = uk_json_add_array(arena, object, "node_indices");
  for (uint32_t i = 0; i < listed.count; i++) {
    uk_json_add_bytes(arena, names, NULL, uk_node_label(arena, model, listed.at[i]));
    uk_json_add_number(arena, indices, NULL, uk_node_index(model, listed.at[i]));
  }
  uk_json_add_number(arena, object, "node_count", finding->nodes.count);
  if (!model->source.text || listed.count == 0) return;
  uint32_t culprit = finding->code == UK_CODE_CYCLE
                         ? finding->path.at[finding->path.count - 1].to
                         : listed.at[finding->code == UK_CODE_DUPLICATE_DEFINITION ? listed.count - 1 : 0];
  uk_json_add_number(arena, object, "line", uk_text_line(&model->source, model->nodes.at[culprit].span.start));
}

static void add_sites(uk_arena *arena, cJSON *object, uk_model *model, const uk_finding *finding) {
  cJSON *sites = uk_json_add_array(arena, object, "sites");
  for (uint32_t i = 0; i < finding->sites.count; i++) {
    const uk_site *site = &finding->sites.at[i];
    cJSON *entry = uk_json_add_object(arena, sites, NULL);
    if (site->node != UK_NONE) add_node(arena, entry, model, site->node, true);
    add_text(arena, entry, "label", site->label);
    uk_json_add_scope(arena, entry, model, site->scope);
  }
  uk_json_add_number(arena, object, "site_count", finding->site_count);
}

cJSON *uk_json_add_finding(uk_arena *arena, cJSON *findings, uk_model *model, const uk_finding *finding) {
  cJSON *object = uk_json_add_object(arena, findings, NULL);
  uk_json_add_number(arena, object, "number", finding->number);
  uk_json_add_string(arena, object, "code", uk_code_name(finding->code));
  uk_json_add_string(arena, object, "severity", uk_severity_name(finding->severity));
  uk_json_add_bool(arena, object, "fixable", finding->fixable);
  add_text(arena, object, "message", finding->message);
  add_text(arena, object, "help", finding->help ? finding->help : "");
  cJSON *notes = uk_json_add_array(arena, object, "notes");
  for (uint32_t i = 0; i < finding->notes.count; i++) add_text(arena, notes, NULL, finding->notes.at[i]);
  uk_json_add_scope(arena, object, model, finding->scope);
  if (finding->value) add_name(arena, object, "value", model, finding->value);
  add_nodes(arena, object, model, finding);
  add_sites(arena, object, model, finding);
  if (finding->path.count > 0) add_path(arena, object, model, finding);
  if (finding->blocked != UK_NONE) uk_json_add_number(arena, object, "blocked", finding->blocked);
  if (finding->count > 0) uk_json_add_number(arena, object, "count", finding->count);
  if (finding->likeness != UK_NOT_COMPARED)
    uk_json_add_bool(arena, object, "identical", finding->likeness == UK_IDENTICAL);
  cJSON *misses = finding->near_misses.count > 0 ? uk_json_add_array(arena, object, "near_misses") : NULL;
  for (uint32_t i = 0; i < finding->near_misses.count; i++)
    add_name(arena, misses, NULL, model, finding->near_misses.at[i]);
  return object;
}
