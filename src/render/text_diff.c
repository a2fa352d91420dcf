/* The text form of diff. */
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

void uk_text_edge_change(uk_printer *out, const cJSON *edge, bool is_added) {
  const char *value = uk_json_string(edge, "value");
  put_sign(out, is_added, "edge  ");
  uk_write_name(out, UK_PLAIN, uk_json_string(edge, "from"));
  uk_write(out, UK_PLAIN, " -> ");
  uk_write_name(out, UK_PLAIN, uk_json_string(edge, "to"));
  if (uk_json_is(edge, "kind", "control"))
    put_aside(out, "control", "");
  else if (uk_json_is(edge, "kind", "capture"))
    put_aside(out, "a subgraph reads ", value);
  else if (!uk_json_is(edge, "from", value))
    put_aside(out, "", value);
  uk_write(out, UK_PLAIN, "\n");
}

void uk_text_rest(uk_printer *out, uint64_t shown, uint64_t total, const char *what) {
  uk_arena *arena = out->text.arena;
  if (total > shown)
    uk_write(out, UK_DIM, uk_format(arena, "  … and %s more %s\n", uk_number(arena, total - shown), what));
}

static void put_name_and_op(uk_printer *out, const cJSON *node) {
  const char *op = uk_json_string(node, "op");
  const char *unnamed = uk_format(out->text.arena, "%s#%llu", op, (unsigned long long)uk_json_number(node, "index"));
  uk_write_name(out, UK_PLAIN, uk_json_string(node, "name"));
  if (uk_json_is(node, "name", unnamed) || uk_json_is(node, "what", "operator")) return;
  uk_write(out, UK_PLAIN, " (");
  uk_write_name(out, UK_PLAIN, op);
  uk_write(out, UK_PLAIN, ")");
}

static void put_node(uk_printer *out, const cJSON *node, bool is_added) {
  put_sign(out, is_added, "node  ");
  put_name_and_op(out, node);
  uk_write(out, UK_PLAIN, "\n");
}

static void put_changed_node(uk_printer *out, const cJSON *node, bool is_added) {
  (void)is_added;
  const char *before = uk_json_string(node, "before"), *after = uk_json_string(node, "after");
  uk_write(out, UK_YELLOW, "  ~ node  ");
  put_name_and_op(out, node);
  uk_write(out, UK_PLAIN, ": ");
  uk_write_escaped(out, UK_PLAIN, uk_json_string(node, "what"));
  uk_write(out, UK_PLAIN, " ");
  uk_write_name(out, UK_RED, *before ? before : "\"\"");
  uk_write(out, UK_PLAIN, " became ");
  uk_write_name(out, UK_GREEN, *after ? after : "\"\"");
  uk_write(out, UK_PLAIN, "\n");
}

static void put_value(uk_printer *out, const cJSON *value, bool is_added) {
  put_sign(out, is_added, "value ");
  uk_write_name(out, UK_PLAIN, uk_json_string(value, "name"));
  const char *kind = uk_json_string(value, "kind"), *label = uk_json_string(value, "label");
  uk_arena *arena = out->text.arena;
  if (*label)
    kind = uk_json_is(value, "kind", "signature") ? label : uk_format(arena, "%s %s", kind, label);
  else if (uk_json_get(value, "index"))
    kind = uk_format(arena, "%s %s", kind, uk_number(arena, uk_json_number(value, "index")));
  put_aside(out, "", kind);
  uk_write(out, UK_PLAIN, "\n");
}

static const struct {
  const char *key, *plural;
  void (*put)(uk_printer *out, const cJSON *item, bool is_added);
  bool is_added;
} lists[] = {{"removed_values", "values removed", put_value, false},
             {"added_values", "values added", put_value, true},
             {"removed_nodes", "nodes removed", put_node, false},
             {"added_nodes", "nodes added", put_node, true},
             {"changed_nodes", "nodes changed", put_changed_node, true},
             {"removed_edges", "edges removed", uk_text_edge_change, false},
             {"added_edges", "edges added", uk_text_edge_change, true}};

static void put_graph(uk_printer *out, const cJSON *graph) {
  const cJSON *counts = uk_json_get(graph, "counts");
  uk_write(out, UK_BOLD, "graph ");
  uk_write_escaped(out, UK_BOLD, uk_json_string(graph, "graph"));
  if (!uk_json_is(graph, "change", "changed")) {
    bool is_added = uk_json_is(graph, "change", "added");
    const char *nodes =
        uk_counted(out->text.arena, uk_json_number(counts, is_added ? "added_nodes" : "removed_nodes"), "node");
    if (uk_json_is(graph, "change", "reordered"))
      uk_write(out, UK_PLAIN, ": only the order differs");
    else
      uk_write(out, is_added ? UK_GREEN : UK_RED,
               uk_format(out->text.arena, ": %s, with %s", is_added ? "added" : "removed", nodes));
    uk_write(out, UK_PLAIN, "\n\n");
    return;
  }
  uk_write(out, UK_PLAIN, "\n");
  for (size_t i = 0; i < UK_COUNT(lists); i++) {
    uint64_t shown = 0, index = UINT64_MAX;
    UK_JSON_EACH(item, graph, lists[i].key) {
      bool is_same_node = uk_json_get(item, "what") && uk_json_number(item, "index") == index;
      if (!is_same_node && shown == SHOWN_CHANGES) break;
      lists[i].put(out, item, lists[i].is_added);
      shown += !is_same_node;
      index = uk_json_number(item, "index");
    }
    uk_text_rest(out, shown, uk_json_number(counts, lists[i].key), lists[i].plural);
  }
  uk_write(out, UK_PLAIN, "\n");
}

void uk_text_diff(uk_printer *out, const unknot_report *whole) {
  const cJSON *report = whole->json;
  if (whole->verdict == UNKNOT_VERDICT_UNREADABLE) {
    uk_text_check(out, whole);
    return;
  }
  uint64_t shown = 0;
  UK_JSON_EACH(graph, report, "graphs") {
    if (shown == SHOWN_GRAPHS) break;
    put_graph(out, graph);
    shown++;
  }
  uk_text_rest(out, shown, uk_json_number(report, "graph_count"), "graphs\n");
  uk_write_escaped(out, UK_BOLD, uk_json_string(report, "before"));
  uk_write(out, UK_PLAIN, " -> ");
  uk_write_escaped(out, UK_BOLD, uk_json_string(report, "after"));
  uk_write(out, UK_PLAIN, ": ");
  uk_write_escaped(out, UK_PLAIN, uk_json_string(report, "summary"));
  uk_write(out, UK_PLAIN, "\n");
  uk_write(out, UK_DIM, "Not compared: ");
  uk_write_escaped(out, UK_DIM, uk_json_string(report, "not_compared"));
  uk_write(out, UK_DIM, ".");
  uk_write(out, UK_PLAIN, "\n");
}
