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

static void put_edge(uk_text *out, uint32_t cluster, uint32_t from, uint32_t to, const uk_step_record *step) {
  const char *kind = step->kind == UK_EDGE_DATA ? "" : uk_step_kind_name(step->kind);
  if (step->via && *step->via->label) kind = uk_format(out->arena, "%s, inside %s", kind, step->via->label);
  uk_print(out, "    n%u_%u -> n%u_%u [", cluster, from, cluster, to);
  put_labelled(out, step->value, kind);
  if (step->kind != UK_EDGE_DATA) uk_put(out, step->kind == UK_EDGE_CONTROL ? ", style=dashed" : ", style=dotted");
  if (step->suspect) uk_put(out, ", color=red, fontcolor=red, penwidth=2.5");
  uk_put(out, "];\n");
}

static void put_remark(uk_text *out, uint32_t cluster, uint32_t id, const char *text) {
  put_node(out, cluster, id, text, "", ", shape=plaintext");
}

static void put_path(uk_text *out, uint32_t cluster, const uk_finding_record *finding) {
  uint32_t listed = finding->path.count, id = 0;
  bool is_folded = listed > 2 * DRAWN_STEPS_END + 1;
  for (uint32_t i = 0; i < listed; i++) {
    const uk_step_record *step = &finding->path.at[i];
    if (!is_folded || i < DRAWN_STEPS_END || i >= listed - DRAWN_STEPS_END) {
      put_node(out, cluster, id, step->from, step->from_op, "");
      put_edge(out, cluster, id, i + 1 < listed ? id + 1 : 0, step);
      id++;
    } else if (i == DRAWN_STEPS_END) {
      uint32_t hidden = UK_MAX(finding->path_length, listed) - 2 * DRAWN_STEPS_END;
      put_remark(out, cluster, id, uk_format(out->arena, "%s more", uk_number(out->arena, hidden)));
      uk_print(out, "    n%u_%u -> n%u_%u;\n", cluster, id, cluster, id + 1);
      id++;
    }
  }
}

/* The values and the sites, each joined to what the finding is about. */
static void put_sites(uk_text *out, uint32_t cluster, const uk_finding_record *finding) {
  uint32_t id = 0;
  put_node(out, cluster, id++, uk_or(finding->value, finding->code), "", ", shape=ellipse, color=red");
  UK_EACH_RECORD(uk_site_record, site, finding->sites) {
    const uk_location *at = &site->at;
    put_node(out, cluster, id, at->node ? at->node : site->label, uk_or(at->op, ""), at->node ? "" : ", shape=note");
    uk_print(out, "    n%u_0 -> n%u_%u [", cluster, cluster, id++);
    put_labelled(out, at->node ? site->label : "", "");
    uk_put(out, ", dir=none, style=dotted];\n");
  }
  if (finding->site_count >= id)
    put_remark(out, cluster, id++, uk_format(out->arena, "%s in all", uk_number(out->arena, finding->site_count)));
  UK_EACH_RECORD(uk_operand_record, value, finding->values) {
    put_node(out, cluster, id, value->name, value->origin, ", shape=ellipse");
    uk_print(out, "    n%u_%u -> n%u_0 [", cluster, id++, cluster);
    put_labelled(out, value->type, "");
    uk_put(out, "];\n");
  }
}

void uk_render_dot(uk_printer *printer, const unknot_report *report) {
  uk_text *out = &printer->text;
  uk_put(out, "digraph unknot {\n  labelloc=t;\n  fontname=Helvetica;\n  node [shape=box, fontname=Helvetica];\n  edge "
              "[fontname=Helvetica, fontsize=10];\n  ");
  put_labelled(out, uk_or(report->file, ""), uk_or(report->summary, ""));
  uk_put(out, ";\n");
  uint32_t count = 0;
  UK_EACH_RECORD(uk_finding_record, finding, report->findings) {
    if (finding->severity == UNKNOT_NOTE || count++ >= DRAWN_FINDINGS) continue;
    uk_print(out, "  subgraph cluster_%u {\n    ", count);
    put_labelled(out,
                 uk_format(out->arena, "%u. %s[%s]: %s", finding->number, uk_severity_name(finding->severity),
                           finding->code, finding->message),
                 finding->graph->shown);
    uk_put(out, ";\n");
    (finding->path.count > 0 ? put_path : put_sites)(out, count, finding);
    uk_write(printer, UK_PLAIN, "  }\n");
  }
  if (count > DRAWN_FINDINGS)
    put_remark(out, 0, 0,
               uk_format(out->arena, "%d of %s are drawn", DRAWN_FINDINGS, uk_counted(out->arena, count, "finding")));
  if (count == 0) put_remark(out, 0, 0, uk_or(report->limit, ""));
  uk_put(out, "}\n");
}
