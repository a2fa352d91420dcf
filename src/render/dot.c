/* The findings of a report as a Graphviz digraph, with one cluster for each. */
#include "render/render.h"

enum { DRAWN_FINDINGS = 100, DRAWN_STEPS_END = 100, LINE_WIDTH = 60 };

/* Inside quotes, Graphviz still reads backslash escapes and HTML entities. Long text is broken at spaces. */
static void put_label(uk_text *out, const char *text) {
  size_t column = 0;
  for (const char *c = uk_show(out->arena, uk_bytes_of(text)); *c; c++, column++) {
    if (*c == ' ' && column > LINE_WIDTH) {
      uk_put(out, "\\n");
      column = 0;
    } else if (*c == '&') {
      uk_put(out, "&amp;");
    } else {
      if (*c == '"' || *c == '\\') uk_put(out, "\\");
      uk_append(out, (uk_bytes){c, 1});
    }
  }
}

static void put_labelled(uk_text *out, const char *first, const char *second) {
  uk_put(out, "label=\"");
  put_label(out, first);
  if (*first && *second) uk_put(out, "\\n");
  put_label(out, second);
  uk_put(out, "\"");
}

static void put_node(uk_text *out, uint32_t cluster, uint32_t id, const char *first, const char *second,
                     const char *style) {
  uk_print(out, "    n%u_%u [", cluster, id);
  put_labelled(out, first, second);
  uk_print(out, "%s];\n", style);
}

static void put_edge(uk_text *out, uint32_t cluster, uint32_t from, uint32_t to, const cJSON *step) {
  const char *kind = uk_json_string(step, "kind"), *way = uk_json_string(uk_json_get(step, "via"), "way");
  bool is_data = strcmp(kind, "data") == 0;
  uk_print(out, "    n%u_%u -> n%u_%u [", cluster, from, cluster, to);
  put_labelled(out, uk_json_string(step, "value"),
               *way      ? uk_format(out->arena, "%s, inside %s", kind, way)
               : is_data ? ""
                         : kind);
  if (!is_data) uk_put(out, strcmp(kind, "control") == 0 ? ", style=dashed" : ", style=dotted");
  if (uk_json_bool(step, "suspect")) uk_put(out, ", color=red, fontcolor=red, penwidth=2.5");
  uk_put(out, "];\n");
}

static void put_path(uk_text *out, uint32_t cluster, const cJSON *finding) {
  uint32_t listed = uk_json_length(finding, "path"), i = 0, id = 0;
  bool is_folded = listed > 2 * DRAWN_STEPS_END + 1;
  UK_JSON_EACH(step, finding, "path") {
    if (!is_folded || i < DRAWN_STEPS_END || i >= listed - DRAWN_STEPS_END) {
      put_node(out, cluster, id, uk_json_string(step, "from"), uk_json_string(step, "from_op"), "");
      put_edge(out, cluster, id, step->next ? id + 1 : 0, step);
      id++;
    } else if (i == DRAWN_STEPS_END) {
      uint64_t hidden = UK_MAX(uk_json_number(finding, "path_length"), listed) - 2 * (uint64_t)DRAWN_STEPS_END;
      put_node(out, cluster, id, uk_format(out->arena, "%s more", uk_number(out->arena, hidden)), "",
               ", shape=plaintext");
      uk_print(out, "    n%u_%u -> n%u_%u;\n", cluster, id, cluster, id + 1);
      id++;
    }
    i++;
  }
}

/* The sites, each joined to what the finding is about. */
static void put_sites(uk_text *out, uint32_t cluster, const cJSON *finding) {
  const char *value = uk_json_string(finding, "value");
  uint32_t id = 0;
  put_node(out, cluster, id++, *value ? value : uk_json_string(finding, "code"), "", ", shape=ellipse, color=red");
  UK_JSON_EACH(site, finding, "sites") {
    bool is_node = uk_json_get(site, "node") != NULL;
    put_node(out, cluster, id, uk_json_string(site, is_node ? "node" : "label"), uk_json_string(site, "op"),
             is_node ? "" : ", shape=note");
    uk_print(out, "    n%u_0 -> n%u_%u [", cluster, cluster, id++);
    put_labelled(out, is_node ? uk_json_string(site, "label") : "", "");
    uk_put(out, ", dir=none, style=dotted];\n");
  }
  uint64_t total = uk_json_number(finding, "site_count");
  if (total >= id)
    put_node(out, cluster, id, uk_format(out->arena, "%s in all", uk_number(out->arena, total)), "",
             ", shape=plaintext");
}

void uk_render_dot(uk_text *out, const cJSON *report) {
  uk_put(out, "digraph unknot {\n  labelloc=t;\n  fontname=Helvetica;\n  node [shape=box, fontname=Helvetica];\n  edge "
              "[fontname=Helvetica, fontsize=10];\n  ");
  put_labelled(out, uk_json_string(report, "file"), uk_json_string(report, "summary"));
  uk_put(out, ";\n");
  uint32_t count = 0;
  UK_JSON_EACH(finding, report, "findings") {
    if (uk_json_is(finding, "severity", "note") || count++ >= DRAWN_FINDINGS) continue;
    uk_print(out, "  subgraph cluster_%u {\n    ", count);
    put_labelled(out,
                 uk_format(out->arena, "%llu. %s[%s]: %s", (unsigned long long)uk_json_number(finding, "number"),
                           uk_json_string(finding, "severity"), uk_json_string(finding, "code"),
                           uk_json_string(finding, "message")),
                 uk_json_string(finding, "graph"));
    uk_put(out, ";\n");
    (uk_json_first(finding, "path") ? put_path : put_sites)(out, count, finding);
    uk_put(out, "  }\n");
  }
  if (count > DRAWN_FINDINGS)
    put_node(out, 0, 0,
             uk_format(out->arena, "%d of %s are drawn", DRAWN_FINDINGS, uk_counted(out->arena, count, "finding")), "",
             ", shape=plaintext");
  if (count == 0) put_node(out, 0, 0, uk_json_string(report, "limit"), "", ", shape=plaintext");
  uk_put(out, "}\n");
}
