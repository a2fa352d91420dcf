/* The fields of diff and blame in JSON. */
#include "compare/records.h"
#include "render/render.h"

#define MAP_SIDES(m, sides, noun, map, of_objects)                                                                     \
  do {                                                                                                                 \
    uk_map_list(m, "added_" noun, &(sides)[UK_AFTER], sizeof *(sides)->at, map, of_objects);                           \
    uk_map_list(m, "removed_" noun, &(sides)[UK_BEFORE], sizeof *(sides)->at, map, of_objects);                        \
  } while (0)

static void map_tally(uk_mapper *m, void *record) {
  uk_tally *self = record;
  uk_map_uint64(m, "added_graphs", &self->graphs[UK_AFTER]);
  uk_map_uint64(m, "removed_graphs", &self->graphs[UK_BEFORE]);
  uk_map_uint64(m, "added_nodes", &self->nodes[UK_AFTER]);
  uk_map_uint64(m, "removed_nodes", &self->nodes[UK_BEFORE]);
  UK_MAP(m, self, changed_nodes);
  uk_map_uint64(m, "added_edges", &self->edges[UK_AFTER]);
  uk_map_uint64(m, "removed_edges", &self->edges[UK_BEFORE]);
  uk_map_uint64(m, "added_values", &self->values[UK_AFTER]);
  uk_map_uint64(m, "removed_values", &self->values[UK_BEFORE]);
  UK_MAP(m, self, changed_values);
  UK_MAP(m, self, changed_versions);
}

static void map_pair(uk_mapper *m, void *record) { uk_map_texts(m, NULL, record); }

static void map_data(uk_mapper *m, void *record) {
  uk_data_difference *self = record;
  UK_MAP(m, self, elements);
  UK_MAP(m, self, differing);
  UK_MAP_IF(m, self, first, self->differing > 0);
  UK_MAP(m, self, not_finite);
  UK_MAP(m, self, largest_difference);
}

static void map_weight_counts(uk_mapper *m, void *record) {
  uk_weight_counts *self = record;
  UK_MAP(m, self, compared);
  UK_MAP(m, self, differing);
  UK_MAP(m, self, unread);
}

static void map_difference(uk_mapper *m, uk_difference *self) {
  if (!uk_map_has(m, "what", self->what)) return;
  UK_MAP(m, self, what);
  if (uk_map_has(m, "attribute", self->name)) uk_map_text(m, "attribute", &self->name);
  UK_MAP(m, self, before);
  UK_MAP(m, self, after);
  if (uk_map_has(m, "data", self->data.elements > 0)) uk_map_object(m, "data", &self->data, map_data);
}

static void map_version(uk_mapper *m, void *record) {
  uk_difference *self = record;
  UK_MAP(m, self, name);
  UK_MAP(m, self, before);
  UK_MAP(m, self, after);
}

static void map_node(uk_mapper *m, void *record) {
  uk_node_row *self = record;
  UK_MAP(m, self, name);
  UK_MAP(m, self, op);
  UK_MAP(m, self, index);
  UK_MAP_IF(m, self, before_index, self->change.what);
  map_difference(m, &self->change);
}

static void map_value(uk_mapper *m, void *record) {
  uk_value_row *self = record;
  UK_MAP(m, self, name);
  UK_MAP(m, self, kind);
  if (uk_map_flag(m, "index", &self->has_index)) UK_MAP(m, self, index);
  UK_MAP_IF_SET(m, self, label);
  UK_MAP_IF_SET(m, self, type);
  map_difference(m, &self->change);
}

static void map_edge(uk_mapper *m, void *record) {
  uk_edge_row *self = record;
  UK_MAP(m, self, from);
  UK_MAP(m, self, to);
  UK_MAP(m, self, value);
  UK_MAP_ENUM(m, self, kind, uk_step_kind_name, UK_STEP_ELIDED);
  UK_MAP_IF(m, self, from_index, self->has_from_index);
  UK_MAP_IF(m, self, to_index, self->has_to_index);
}

static const char *graph_change_name(uk_graph_change change) {
  static const char *const names[] = {"changed", "added", "removed", "reordered"};
  return names[change];
}

static void map_graph_diff(uk_mapper *m, void *record) {
  uk_graph_diff *self = record;
  uk_map_graph(m, &self->graph);
  if (uk_map_has(m, "before_scope", self->before)) uk_map_scope(m, "before_scope", self->before);
  UK_MAP_ENUM(m, self, change, graph_change_name, UK_GRAPH_REORDERED + 1);
  uk_map_object(m, "counts", &self->counts, map_tally);
  MAP_SIDES(m, self->nodes, "nodes", map_node, true);
  MAP_SIDES(m, self->edges, "edges", map_edge, true);
  MAP_SIDES(m, self->values, "values", map_value, true);
  UK_MAP_LIST(m, self, changed_nodes, map_node);
  UK_MAP_LIST(m, self, changed_values, map_value);
  UK_MAP_LIST(m, self, changed_versions, map_version);
}

void uk_map_diff(uk_mapper *m, void *record) {
  uk_diff_report *self = record;
  UK_MAP(m, self, before);
  UK_MAP(m, self, after);
  UK_MAP(m, self, result);
  uk_map_object(m, "counts", &self->counts, map_tally);
  UK_MAP_POINTER(m, self, weights, map_weight_counts);
  UK_MAP_LIST(m, self, graphs, map_graph_diff);
  UK_MAP(m, self, graph_count);
  MAP_SIDES(m, self->pairs, "edges", map_pair, false);
  UK_MAP(m, self, not_compared);
}

static const char *status_name(uk_stage_status status) {
  static const char *const names[] = {"sound", "inherited", "broke", "broken", "cured", "unreadable"};
  return names[status];
}

static void map_stage(uk_mapper *m, void *record) {
  uk_stage_row *self = record;
  UK_MAP(m, self, file);
  UK_MAP(m, self, index);
  UK_MAP(m, self, run);
  UK_MAP(m, self, label);
  UK_MAP_IF_SET(m, self, pass);
  UK_MAP_IF(m, self, iteration, self->has_iteration);
  UK_MAP_POINTER(m, self, changes, map_tally);
  UK_MAP_ENUM(m, self, status, status_name, UK_STATUS_UNREADABLE + 1);
  UK_MAP_IF_SET(m, self, message);
  UK_MAP(m, self, nodes);
  UK_MAP(m, self, errors);
  UK_MAP(m, self, new_errors);
  UK_MAP(m, self, cured_errors);
  UK_MAP(m, self, codes);
  UK_MAP_IF(m, self, set_aside, self->set_aside.count > 0);
}

static const char *side_name(uk_when when) { return when == UK_AFTER ? "added" : "removed"; }

static void map_causing_edge(uk_mapper *m, void *record) {
  uk_causing_edge *self = record;
  map_edge(m, &self->edge);
  UK_MAP_ENUM(m, self, change, side_name, UK_AFTER + 1);
  UK_MAP(m, self, finding);
  uk_map_graph(m, &self->graph);
}

static const char *order_name(uk_stage_order order) {
  static const char *const names[] = {"given", "name", "time"};
  return names[order];
}

void uk_map_blame(uk_mapper *m, void *record) {
  uk_blame_report *self = record;
  uk_map_nullable(m, "first_bad", &self->first_bad);
  uk_map_nullable(m, "previous", &self->previous);
  uk_map_nullable(m, "first_uncured", &self->first_uncured);
  uk_map_list(m, "guilty_edges", &self->causing_edges, sizeof *self->causing_edges.at, map_causing_edge, true);
  UK_MAP_POINTER(m, self, changes, map_tally);
  MAP_SIDES(m, self->pairs, "edges", map_pair, false);
  UK_MAP_LIST(m, self, inherited, uk_map_finding);
  UK_MAP(m, self, inherited_count);
  UK_MAP_ENUM(m, self, order, order_name, UK_BY_TIME + 1);
  UK_MAP(m, self, runs);
  UK_MAP_LIST(m, self, stages, map_stage);
}
