/* The text form of diff. */
#include "compare/listing.h"
#include "render/text_changes.h"

enum { SHOWN_GRAPHS = 20, SHOWN_CHANGES = 25 }; /* the latter of one kind, in one graph */

static void put_sign(uk_printer *out, bool is_added, const char *noun) {
  uk_write(out, is_added ? UK_GREEN : UK_RED, is_added ? "  + " : "  - ");
  uk_write(out, is_added ? UK_GREEN : UK_RED, noun);
}

static void put_aside(uk_printer *out, const char *lead, const char *name) {
  uk_write(out, UK_DIM, "  (");
  uk_write(out, UK_DIM, lead);
  uk_write_name(out, UK_DIM, name);
  uk_write(out, UK_DIM, ")");
}

void uk_text_edge_change(uk_printer *out, const uk_edge_row *edge, bool is_added) {
  put_sign(out, is_added, "edge  ");
  uk_write_name(out, UK_PLAIN, edge->from);
  uk_write(out, UK_PLAIN, " -> ");
  uk_write_name(out, UK_PLAIN, edge->to);
  if (edge->kind == UK_EDGE_CONTROL)
    put_aside(out, "control", "");
  else if (edge->kind == UK_EDGE_CAPTURE)
    put_aside(out, "a subgraph reads ", edge->value);
  else if (strcmp(edge->from, edge->value) != 0)
    put_aside(out, "", edge->value);
  uk_write(out, UK_PLAIN, "\n");
}

void uk_text_rest(uk_printer *out, uint64_t shown, uint64_t total, const char *what) {
  uk_arena *arena = out->text.arena;
  if (total > shown)
    uk_write(out, UK_DIM, uk_format(arena, "  … and %s more %s\n", uk_number(arena, total - shown), what));
}

/* Ends a line with "3 became 4". An attribute or a version may also come or go. */
static void put_difference(uk_printer *out, const uk_difference *change) {
  bool has_before = *change->before || !change->name, has_after = *change->after || !change->name;
  bool looks_alike = strcmp(change->before, change->after) == 0; /* only their data differs */
  if (change->name) uk_write_name(out, UK_PLAIN, change->name);
  uk_write(out, UK_PLAIN, !has_before ? " was added, as " : has_after ? " " : " was removed, and was ");
  if (has_before) uk_write_name(out, looks_alike ? UK_PLAIN : UK_RED, uk_or(change->before, "\"\""));
  if (has_before && has_after)
    uk_write(out, UK_PLAIN, !looks_alike ? " became " : change->data.elements > 0 ? "" : " has other contents");
  if (has_after && !looks_alike) uk_write_name(out, UK_GREEN, uk_or(change->after, "\"\""));
  if (change->data.elements > 1 || (change->data.elements > 0 && looks_alike)) {
    uk_write(out, UK_PLAIN, change->data.differing > 0 ? ": " : ", ");
    uk_write(out, UK_PLAIN, uk_show_data_difference(out->text.arena, &change->data));
  }
  uk_write(out, UK_PLAIN, "\n");
}

/* Ends the line of a node or a value, with how it changed if it did. */
static void put_change(uk_printer *out, const uk_difference *change) {
  uk_write(out, UK_PLAIN, change->what ? ": " : "\n");
  if (!change->what) return;
  uk_write_escaped(out, UK_PLAIN, change->what);
  if (change->name) uk_write(out, UK_PLAIN, " ");
  put_difference(out, change);
}

static void put_node(uk_printer *out, const uk_node_row *node, bool is_added) {
  if (node->change.what)
    uk_write(out, UK_YELLOW, "  ~ node  ");
  else
    put_sign(out, is_added, "node  ");
  uk_write_name(out, UK_PLAIN, node->name);
  bool is_unnamed = strcmp(node->name, uk_format(out->text.arena, "%s#%u", node->op, node->index)) == 0;
  if (!is_unnamed && strcmp(uk_or(node->change.what, ""), "operator") != 0) {
    uk_write(out, UK_PLAIN, " (");
    uk_write_name(out, UK_PLAIN, node->op);
    uk_write(out, UK_PLAIN, ")");
  }
  put_change(out, &node->change);
}

static void put_value(uk_printer *out, const uk_value_row *value, bool is_added) {
  if (value->change.what)
    uk_write(out, UK_YELLOW, "  ~ value ");
  else
    put_sign(out, is_added, "value ");
  uk_write_name(out, UK_PLAIN, value->name);
  uk_arena *arena = out->text.arena;
  const char *kind = value->kind;
  if (uk_or(value->label, NULL))
    kind = strcmp(kind, "signature") == 0 ? value->label : uk_format(arena, "%s %s", kind, value->label);
  else if (value->has_index)
    kind = uk_format(arena, "%s %s", kind, uk_number(arena, value->index));
  put_aside(out, "", value->type ? uk_format(arena, "%s, %s", kind, value->type) : kind);
  put_change(out, &value->change);
}

static void put_values(uk_printer *out, const uk_value_rows *rows, bool is_added, uint64_t total, const char *plural) {
  uint32_t shown = UK_MIN(rows->count, SHOWN_CHANGES);
  for (uint32_t i = 0; i < shown; i++) put_value(out, &rows->at[i], is_added);
  uk_text_rest(out, shown, total, plural);
}

/* A node that changed in several ways has a row for each, and counts once. */
static void put_nodes(uk_printer *out, const uk_node_rows *rows, bool is_added, uint64_t total, const char *plural) {
  uint32_t shown = 0;
  UK_EACH_RECORD(uk_node_row, node, *rows) {
    bool is_same_node = node->change.what && node != rows->at && node->index == node[-1].index;
    if (!is_same_node && shown == SHOWN_CHANGES) break;
    put_node(out, node, is_added);
    shown += !is_same_node;
  }
  uk_text_rest(out, shown, total, plural);
}

static void put_changes(uk_printer *out, const uk_graph_diff *graph) {
  const uk_tally *counts = &graph->counts;
  uint32_t shown = UK_MIN(graph->changed_versions.count, SHOWN_CHANGES);
  for (uint32_t i = 0; i < shown; i++) {
    uk_write(out, UK_YELLOW, "  ~ ");
    put_difference(out, &graph->changed_versions.at[i]);
  }
  uk_text_rest(out, shown, counts->changed_versions, "versions changed");
  put_values(out, &graph->values[UK_BEFORE], false, counts->values[UK_BEFORE], "values removed");
  put_values(out, &graph->values[UK_AFTER], true, counts->values[UK_AFTER], "values added");
  put_values(out, &graph->changed_values, true, counts->changed_values, "values changed");
  put_nodes(out, &graph->nodes[UK_BEFORE], false, counts->nodes[UK_BEFORE], "nodes removed");
  put_nodes(out, &graph->nodes[UK_AFTER], true, counts->nodes[UK_AFTER], "nodes added");
  put_nodes(out, &graph->changed_nodes, true, counts->changed_nodes, "nodes changed");
  for (uk_when when = UK_BEFORE; when <= UK_AFTER; when++) {
    shown = UK_MIN(graph->edges[when].count, SHOWN_CHANGES);
    for (uint32_t i = 0; i < shown; i++) uk_text_edge_change(out, &graph->edges[when].at[i], when == UK_AFTER);
    uk_text_rest(out, shown, counts->edges[when], when == UK_AFTER ? "edges added" : "edges removed");
  }
}

static void put_graph(uk_printer *out, const uk_graph_diff *graph) {
  uk_arena *arena = out->text.arena;
  bool is_added = graph->change == UK_GRAPH_ADDED;
  uk_write(out, UK_BOLD, "graph ");
  uk_write_escaped(out, UK_BOLD, graph->graph->shown);
  if (graph->change == UK_GRAPH_REORDERED)
    uk_write(out, UK_PLAIN, ": only the order differs");
  else if (graph->change != UK_GRAPH_CHANGED)
    uk_write(out, is_added ? UK_GREEN : UK_RED,
             uk_format(arena, ": %s, with %s", is_added ? "added" : "removed",
                       uk_counted(arena, graph->counts.nodes[is_added ? UK_AFTER : UK_BEFORE], "node")));
  uk_write(out, UK_PLAIN, "\n");
  if (graph->change == UK_GRAPH_CHANGED) put_changes(out, graph);
  uk_write(out, UK_PLAIN, "\n");
}

void uk_text_diff(uk_printer *out, const unknot_report *report) {
  const uk_diff_report *diff = report->details;
  uint32_t shown = UK_MIN(diff->graphs.count, SHOWN_GRAPHS);
  for (uint32_t i = 0; i < shown; i++) put_graph(out, &diff->graphs.at[i]);
  uk_text_rest(out, shown, diff->graph_count, "graphs\n");
  uk_write_escaped(out, UK_BOLD, diff->before);
  uk_write(out, UK_PLAIN, " -> ");
  uk_write_escaped(out, UK_BOLD, diff->after);
  uk_write_line(out, ": ", UK_PLAIN, report->summary);
  uk_write(out, UK_DIM, "Not compared: ");
  uk_write_escaped(out, UK_DIM, diff->not_compared);
  uk_write_line(out, "", UK_DIM, ".");
}
