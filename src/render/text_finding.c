/* One finding as text: its headline, its place, a drawing of its cycle or a list of its sites, and its advice. */
#include "render/render.h"

enum { SHOWN_SITES = 8, SHOWN_PATH_END = 8, SOURCE_COLUMN = 21 };

/* Writes "name (Op)", and returns about how many columns that took. */
static size_t put_node(uk_pen *pen, const char *name, const char *op) {
  uk_pen_name(pen, UK_BOLD, name);
  bool names_its_op = strncmp(name, op, strlen(op)) == 0 && name[strlen(op)] == '#';
  if (!*op || names_its_op) return strlen(name);
  uk_pen_put(pen, UK_PLAIN, " (");
  uk_pen_name(pen, UK_PLAIN, op);
  uk_pen_put(pen, UK_PLAIN, ")");
  return strlen(name) + strlen(op) + 3;
}

static void put_source(uk_pen *pen, const cJSON *holder, size_t column) {
  const cJSON *source = uk_json_get(holder, "source");
  if (!source) return;
  uk_print(&pen->text, "%*s", (int)(column + 2 < SOURCE_COLUMN ? SOURCE_COLUMN - 1 - column : 2), "");
  uk_pen_name(pen, UK_DIM, uk_json_string(source, "file"));
  uk_pen_put(pen, UK_DIM, uk_format(pen->text.arena, ":%llu", (unsigned long long)uk_json_number(source, "line")));
  if (!*uk_json_string(source, "code")) return;
  uk_pen_put(pen, UK_PLAIN, "  ");
  uk_pen_name(pen, UK_DIM, uk_json_string(source, "code"));
}

static void put_edge(uk_pen *pen, const cJSON *step) {
  const cJSON *via = uk_json_get(step, "via");
  uk_ink ink = uk_json_bool(step, "suspect") ? UK_RED : UK_PLAIN;
  uk_pen_put(pen, UK_BLUE,
             *uk_json_string(step, "value") || via || !uk_json_is(step, "kind", "data") ? "   │     │ " : "   │     │");
  if (uk_json_is(step, "kind", "call")) {
    uk_pen_put(pen, ink, "a call, made by ");
  } else if (uk_json_is(step, "kind", "extra")) {
    uk_pen_put(pen, ink, "the order that you asked for");
  } else {
    uk_pen_name(pen, ink, uk_json_string(step, "value"));
    if (uk_json_is(step, "kind", "control")) uk_pen_put(pen, UK_PLAIN, ", a control edge");
  }
  if (uk_json_is(step, "kind", "capture")) {
    uk_pen_put(pen, UK_PLAIN, uk_json_get(via, "node") ? ", read inside " : ", returned by ");
    uk_pen_quote(pen, UK_PLAIN, uk_json_string(via, "way"));
    if (uk_json_get(via, "node")) uk_pen_put(pen, UK_PLAIN, " by ");
  }
  if (uk_json_get(via, "node")) put_node(pen, uk_json_string(via, "node"), uk_json_string(via, "op"));
  put_source(pen, via, SOURCE_COLUMN);
  uk_pen_put(pen, UK_PLAIN, "\n");
}

static void put_path(uk_pen *pen, const cJSON *finding) {
  uint32_t listed = uk_json_length(finding, "path"), i = 0;
  bool is_folded = listed > 2 * SHOWN_PATH_END + 4;
  UK_JSON_EACH(step, finding, "path") {
    if (!is_folded || i < SHOWN_PATH_END || i >= listed - SHOWN_PATH_END) {
      uk_pen_put(pen, UK_BLUE, i == 0 ? "   ┌─> " : "   │   ");
      put_source(pen, step, put_node(pen, uk_json_string(step, "from"), uk_json_string(step, "from_op")));
      uk_pen_put(pen, UK_PLAIN, "\n");
      put_edge(pen, step);
    } else if (i == SHOWN_PATH_END) {
      uint64_t hidden = UK_MAX(uk_json_number(finding, "path_length"), listed) - 2 * (uint64_t)SHOWN_PATH_END;
      uk_pen_put(pen, UK_BLUE, "   │   ");
      uk_pen_put(pen, UK_DIM, uk_format(pen->text.arena, "… %s more\n", uk_number(pen->text.arena, hidden)));
      uk_pen_put(pen, UK_BLUE, "   │     │\n");
    }
    i++;
  }
  uk_pen_put(pen, UK_BLUE, "   └─────┘");
  uk_pen_put(pen, UK_PLAIN, "\n");
}

static void put_sites(uk_pen *pen, const cJSON *finding) {
  uint64_t shown = 0, total = uk_json_number(finding, "site_count");
  UK_JSON_EACH(site, finding, "sites") {
    if (shown == SHOWN_SITES) break;
    shown++;
    uk_pen_put(pen, UK_PLAIN, "   ");
    if (uk_json_get(site, "node")) {
      put_node(pen, uk_json_string(site, "node"), uk_json_string(site, "op"));
      uk_pen_put(pen, UK_PLAIN, " ");
    }
    uk_pen_quote(pen, UK_PLAIN, uk_json_string(site, "label"));
    if (!uk_json_is(site, "graph", uk_json_string(finding, "graph"))) {
      uk_pen_put(pen, UK_PLAIN, ", in ");
      uk_pen_quote(pen, UK_PLAIN, uk_json_string(site, "graph"));
    }
    put_source(pen, site, SOURCE_COLUMN);
    uk_pen_put(pen, UK_PLAIN, "\n");
  }
  if (total <= shown) return;
  uk_arena *arena = pen->text.arena;
  uk_pen_put(pen, UK_DIM,
             uk_format(arena, "   … %s more, %s in all", uk_number(arena, total - shown), uk_number(arena, total)));
  uk_pen_put(pen, UK_PLAIN, "\n");
}

static void put_advice(uk_pen *pen, uk_ink ink, const char *label, const char *text) {
  if (!*text) return;
  uk_pen_put(pen, UK_PLAIN, "  ");
  uk_pen_put(pen, ink, label);
  uk_pen_put(pen, UK_PLAIN, ": ");
  uk_pen_quote(pen, UK_PLAIN, text);
  uk_pen_put(pen, UK_PLAIN, "\n");
}

static void put_place(uk_pen *pen, const cJSON *finding, const char *file) {
  const char *graph = uk_json_string(finding, "graph");
  uk_pen_put(pen, UK_BLUE, "  --> ");
  uk_pen_quote(pen, UK_PLAIN, *file ? file : "the model");
  if (uk_json_get(finding, "line")) uk_print(&pen->text, ":%llu", (unsigned long long)uk_json_number(finding, "line"));
  if (*graph) uk_pen_put(pen, UK_PLAIN, uk_bytes_start(uk_bytes_of(graph), "function ") ? ", " : ", graph ");
  uk_pen_quote(pen, UK_PLAIN, graph);
  uk_pen_put(pen, UK_PLAIN, "\n");
}

void uk_text_finding(uk_pen *pen, const cJSON *finding, const char *file) {
  const char *severity = uk_json_string(finding, "severity");
  uk_print(&pen->text, "%llu. ", (unsigned long long)uk_json_number(finding, "number"));
  uk_pen_quote(pen, uk_severity_ink(severity),
               uk_format(pen->text.arena, "%s[%s]", severity, uk_json_string(finding, "code")));
  uk_pen_put(pen, UK_PLAIN, ": ");
  uk_pen_quote(pen, UK_BOLD, uk_json_string(finding, "message"));
  uk_pen_put(pen, UK_PLAIN, "\n");
  put_place(pen, finding, file);
  if (uk_json_first(finding, "path") || uk_json_first(finding, "sites")) {
    uk_pen_put(pen, UK_PLAIN, "\n");
    (uk_json_first(finding, "path") ? put_path : put_sites)(pen, finding);
    uk_pen_put(pen, UK_PLAIN, "\n");
  }
  UK_JSON_EACH(note, finding, "notes") put_advice(pen, UK_BOLD, "note", uk_json_as_string(note));
  put_advice(pen, UK_GREEN, "help", uk_json_string(finding, "help"));
  uk_pen_put(pen, UK_PLAIN, "\n");
}
