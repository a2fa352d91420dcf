/* The fields of a finding in JSON. */
#include "findings/record.h"

/* Recurses once for each level of nesting. */
static void write_scope_steps(uk_mapper *m, const uk_graph_record *graph) {
  static const struct {
    const char *kind, *keys[3];
  } steps[] = {[UK_SCOPE_MAIN] = {"meta_graph", {"tags"}},
               [UK_SCOPE_SUBGRAPH] = {"subgraph", {"node", "attribute"}},
               [UK_SCOPE_FUNCTION] = {"function", {"name", "domain", "overload"}},
               [UK_SCOPE_INITIALIZATION] = {"training", {"graph"}},
               [UK_SCOPE_ALGORITHM] = {"training", {"graph"}}};
  if (graph->outer) write_scope_steps(m, graph->outer);
  if (!graph->is_step) return;
  uk_graph_record step = *graph;
  uk_map_open(m, NULL, "{");
  uk_map_text(m, "kind", &(const char *){steps[step.kind].kind});
  UK_MAP(m, &step, index);
  for (size_t i = 0; i < UK_COUNT(step.names) && steps[step.kind].keys[i]; i++) {
    uk_map_text(m, steps[step.kind].keys[i], &step.names[i]);
    UK_MAP_IF(m, &step, node_index, step.kind == UK_SCOPE_SUBGRAPH && i == 0);
  }
  uk_map_close(m, "}");
}

void uk_map_scope(uk_mapper *m, const char *key, const uk_graph_record *graph) {
  if (!uk_map_writes_list(m, key, "ScopeStep")) return;
  uk_map_open(m, key, "[");
  write_scope_steps(m, graph);
  uk_map_close(m, "]");
}

void uk_map_graph(uk_mapper *m, const uk_graph_record **graph) {
  if (!m->to) *graph = UK_NEW(m->arena, uk_graph_record, 1);
  uk_map_text(m, "graph", &((uk_graph_record *)*graph)->shown);
  uk_map_scope(m, "scope", *graph);
}

static void map_source(uk_mapper *m, void *record) {
  uk_source_record *self = record;
  UK_MAP(m, self, file);
  UK_MAP(m, self, line);
  UK_MAP(m, self, code);
}

static void map_node(uk_mapper *m, uk_location *self) {
  if (uk_map_has(m, "node", self->node)) {
    UK_MAP(m, self, node);
    UK_MAP(m, self, op);
    UK_MAP(m, self, index);
  }
  UK_MAP_POINTER(m, self, source, map_source);
}

static void map_site(uk_mapper *m, void *record) {
  uk_site_record *self = record;
  map_node(m, &self->at);
  UK_MAP(m, self, label);
  uk_map_graph(m, &self->at.graph);
}

static void map_via(uk_mapper *m, void *record) {
  uk_site_record *self = record;
  map_node(m, &self->at);
  uk_map_text(m, "way", &self->label);
  uk_map_graph(m, &self->at.graph);
}

static void map_operand(uk_mapper *m, void *record) {
  uk_operand_record *self = record;
  UK_MAP(m, self, name);
  UK_MAP(m, self, type);
  UK_MAP(m, self, origin);
  map_node(m, &self->at);
  uk_map_graph(m, &self->at.graph);
}

const char *uk_step_kind_name(unsigned kind) { return kind == UK_STEP_ELIDED ? "elided" : uk_edge_kind_name(kind); }

static void map_step(uk_mapper *m, void *record) {
  uk_step_record *self = record;
  UK_MAP(m, self, from);
  UK_MAP(m, self, to);
  UK_MAP(m, self, value);
  UK_MAP_ENUM(m, self, kind, uk_step_kind_name, UK_STEP_ELIDED + 1);
  UK_MAP(m, self, from_op);
  UK_MAP(m, self, from_index);
  UK_MAP(m, self, to_index);
  UK_MAP_IF_SET(m, self, suspect);
  UK_MAP_POINTER(m, self, source, map_source);
  UK_MAP_POINTER(m, self, via, map_via);
  UK_MAP_IF(m, self, added, self->is_compared);
}

static void map_history(uk_mapper *m, uk_history *self) {
  UK_MAP(m, self, file);
  uk_map_nullable(m, "cured_by", &self->cured_by);
  if (!uk_map_flag(m, "causes", &self->is_traced)) return;
  uk_map_uint64(m, "guilty_edge_count", &self->edge_count);
  UK_MAP(m, self, causes);
}

void uk_map_finding(uk_mapper *m, void *record) {
  uk_finding_record *self = record;
  UK_MAP(m, self, number);
  UK_MAP(m, self, code);
  UK_MAP_ENUM(m, self, severity, uk_severity_name, UNKNOT_NOTE + 1);
  UK_MAP(m, self, fixable);
  UK_MAP_IF_SET(m, self, has_guess);
  UK_MAP(m, self, message);
  UK_MAP(m, self, help);
  if (uk_map_has(m, "actions", self->actions.count > 0)) UK_MAP_LIST(m, self, actions, uk_map_action);
  UK_MAP(m, self, notes);
  uk_map_graph(m, &self->graph);
  UK_MAP_IF_SET(m, self, value);
  UK_MAP(m, self, nodes);
  UK_MAP(m, self, node_indices);
  UK_MAP(m, self, node_count);
  UK_MAP_IF_SET(m, self, line);
  UK_MAP_LIST(m, self, sites, map_site);
  UK_MAP(m, self, site_count);
  if (uk_map_has(m, "values", self->values.count > 0)) UK_MAP_LIST(m, self, values, map_operand);
  if (uk_map_has(m, "path", self->path.count > 0)) UK_MAP_LIST(m, self, path, map_step);
  UK_MAP_IF_SET(m, self, path_length);
  UK_MAP_IF(m, self, blocked, self->has_blocked);
  UK_MAP_IF_SET(m, self, count);
  UK_MAP_IF(m, self, identical, self->is_compared);
  UK_MAP_IF(m, self, near_misses, self->near_misses.count > 0);
  UK_MAP_IF_SET(m, self, fingerprint);
  if (!m->to && uk_map_has(m, "file", false)) self->history = UK_NEW(m->arena, uk_history, 1);
  if (self->history) map_history(m, self->history);
}
