/* One finding as text: its headline, its place, a drawing of its cycle or its values and sites, and its advice. */
#include "render/command.h"
#include "render/render.h"

#include <inttypes.h>

enum { SHOWN_SITES = 8, SHOWN_VALUES = 12, SHOWN_PATH_END = 8, SOURCE_COLUMN = 21, WIDEST_COLUMN = 48, GAP = 3 };

/* Writes "name (Op)", and returns about how many columns that took. */
static size_t put_node(uk_printer *out, const char *name, const char *op) {
  uk_write_name(out, UK_BOLD, name);
  bool names_its_op = strncmp(name, op, strlen(op)) == 0 && name[strlen(op)] == '#';
  if (!*op || names_its_op) return strlen(name);
  uk_write(out, UK_PLAIN, " (");
  uk_write_name(out, UK_PLAIN, op);
  uk_write(out, UK_PLAIN, ")");
  return strlen(name) + strlen(op) + 3;
}

/* Ends a line of `width` columns, with the source if there is one. */
static void end_with_source(uk_printer *out, const uk_source_record *source, size_t width) {
  if (source) {
    uk_write_padding(out, width, UK_MAX(SOURCE_COLUMN - 1, width + 2));
    uk_write_name(out, UK_DIM, source->file);
    uk_write(out, UK_DIM, uk_format(out->text.arena, ":%" PRIu64, source->line));
  }
  if (source && *source->code) {
    uk_write(out, UK_PLAIN, "  ");
    uk_write_name(out, UK_DIM, source->code);
  }
  uk_write(out, UK_PLAIN, "\n");
}

static void put_edge(uk_printer *out, const uk_step_record *step) {
  uk_site_record via = step->via ? *step->via : (uk_site_record){.label = ""};
  uk_color color = step->suspect ? UK_RED : UK_PLAIN;
  uk_write(out, UK_BLUE, *step->value || step->via || step->kind != UK_EDGE_DATA ? "   │     │ " : "   │     │");
  if (step->kind == UK_EDGE_CALL)
    uk_write(out, color, "a call, made by ");
  else if (step->kind == UK_EDGE_EXTRA)
    uk_write(out, color, "the order that you asked for");
  else
    uk_write_name(out, color, step->value);
  if (step->kind == UK_EDGE_CONTROL) uk_write(out, UK_PLAIN, ", a control edge");
  if (step->kind == UK_EDGE_CAPTURE) {
    uk_write(out, UK_PLAIN, via.at.node ? ", read inside " : ", returned by ");
    uk_write_escaped(out, UK_PLAIN, via.label);
    if (via.at.node) uk_write(out, UK_PLAIN, " by ");
  }
  if (via.at.node) put_node(out, via.at.node, via.at.op);
  end_with_source(out, via.at.source, SOURCE_COLUMN);
}

static void put_path(uk_printer *out, const uk_finding_record *finding) {
  uint32_t listed = finding->path.count;
  bool is_folded = listed > 2 * SHOWN_PATH_END + 4;
  for (uint32_t i = 0; i < listed; i++) {
    const uk_step_record *step = &finding->path.at[i];
    if (!is_folded || i < SHOWN_PATH_END || i >= listed - SHOWN_PATH_END) {
      uk_write(out, UK_BLUE, i == 0 ? "   ┌─> " : "   │   ");
      end_with_source(out, step->source, put_node(out, step->from, step->from_op));
      put_edge(out, step);
    } else if (i == SHOWN_PATH_END) {
      uint32_t hidden = UK_MAX(finding->path_length, listed) - 2 * SHOWN_PATH_END;
      uk_write(out, UK_BLUE, "   │   ");
      uk_write(out, UK_DIM, uk_format(out->text.arena, "… %s more\n", uk_number(out->text.arena, hidden)));
      uk_write(out, UK_BLUE, "   │     │\n");
    }
  }
  uk_write_line(out, "", UK_BLUE, "   └─────┘");
}

static void put_rest(uk_printer *out, uint32_t shown, uint32_t total) {
  uk_arena *arena = out->text.arena;
  if (total > shown)
    uk_write_line(
        out, "", UK_DIM,
        uk_format(arena, "   … %s more, %s in all", uk_number(arena, total - shown), uk_number(arena, total)));
}

static void put_sites(uk_printer *out, const uk_finding_record *finding) {
  uint32_t shown = UK_MIN(finding->sites.count, SHOWN_SITES);
  for (uint32_t i = 0; i < shown; i++) {
    const uk_site_record *site = &finding->sites.at[i];
    uk_write(out, UK_PLAIN, "   ");
    if (site->at.node) put_node(out, site->at.node, site->at.op);
    if (site->at.node && *site->label) uk_write(out, UK_PLAIN, " ");
    uk_write_escaped(out, UK_PLAIN, site->label);
    if (strcmp(site->at.graph->shown, finding->graph->shown) != 0) {
      uk_write(out, UK_PLAIN, ", in ");
      uk_write_escaped(out, UK_PLAIN, site->at.graph->shown);
    }
    end_with_source(out, site->at.source, SOURCE_COLUMN);
  }
  put_rest(out, shown, finding->site_count);
}

/* A cell that is too wide pushes its own row aside, and no other. */
static void widen(size_t *column, const char *cell) {
  if (uk_width(cell) <= WIDEST_COLUMN) *column = UK_MAX(*column, uk_width(cell));
}

static void put_cell(uk_printer *out, uk_color color, const char *cell, size_t column, size_t gap) {
  uk_write_name(out, color, cell);
  uk_write_padding(out, UK_MIN(uk_width(cell), column), column + gap);
}

static void put_values(uk_printer *out, const uk_finding_record *finding) {
  uint32_t shown = UK_MIN(finding->values.count, SHOWN_VALUES);
  size_t names = 0, types = 0, origins = 0;
  for (uint32_t i = 0; i < shown; i++) {
    widen(&names, finding->values.at[i].name);
    widen(&types, finding->values.at[i].type);
    if (finding->values.at[i].at.source) widen(&origins, finding->values.at[i].origin);
  }
  for (uint32_t i = 0; i < shown; i++) {
    const uk_operand_record *value = &finding->values.at[i];
    uk_write(out, UK_PLAIN, "   ");
    put_cell(out, UK_BOLD, value->name, names, GAP);
    put_cell(out, UK_BLUE, value->type, types, GAP);
    put_cell(out, UK_PLAIN, value->origin, value->at.source ? origins : 0, value->at.source != NULL);
    end_with_source(out, value->at.source, SOURCE_COLUMN);
  }
  put_rest(out, shown, finding->values.count);
}

static void put_advice(uk_printer *out, uk_color color, const char *label, const char *text) {
  if (!*text) return;
  uk_write(out, UK_PLAIN, "  ");
  uk_write(out, color, label);
  uk_write_line(out, ": ", UK_PLAIN, text);
}

static void put_place(uk_printer *out, const uk_finding_record *finding, const char *file) {
  const char *graph = finding->graph->shown;
  uk_write(out, UK_BLUE, "  --> ");
  uk_write_escaped(out, UK_PLAIN, uk_or(file, "the model"));
  if (finding->line) uk_print(&out->text, ":%u", finding->line);
  if (*graph) uk_write(out, UK_PLAIN, uk_bytes_start(uk_bytes_of(graph), "function ") ? ", " : ", graph ");
  uk_write_escaped(out, UK_PLAIN, graph);
  uk_write(out, UK_PLAIN, "\n");
}

static void put_evidence(uk_printer *out, const uk_finding_record *finding) {
  bool has_values = finding->values.count > 0;
  /* Beside a table of values, a lone site is the node that the headline names. */
  bool has_sites = finding->sites.count > 0 && (!has_values || finding->site_count > 1 || finding->sites.at->at.source);
  if (!has_values && !has_sites && finding->path.count == 0) return;
  uk_write(out, UK_PLAIN, "\n");
  put_values(out, finding);
  if (has_values && has_sites) uk_write(out, UK_PLAIN, "\n");
  if (finding->path.count > 0)
    put_path(out, finding);
  else if (has_sites)
    put_sites(out, finding);
  uk_write(out, UK_PLAIN, "\n");
}

void uk_text_finding(uk_printer *out, const unknot_report *report, const uk_finding_record *finding, const char *file) {
  uk_print(&out->text, "%u. ", finding->number);
  uk_write_escaped(out, uk_severity_color(finding->severity),
                   uk_format(out->text.arena, "%s[%s]", uk_severity_name(finding->severity), finding->code));
  uk_write_line(out, ": ", UK_BOLD, uk_or(finding->message, " "));
  put_place(out, finding, file);
  put_evidence(out, finding);
  for (uint32_t i = 0; i < finding->notes.count; i++) put_advice(out, UK_BOLD, "note", finding->notes.at[i]);
  put_advice(out, UK_GREEN, "help", finding->help);
  UK_EACH_RECORD(uk_action, action, finding->actions) {
    uk_write(out, UK_PLAIN, "        ");
    uk_write(out, UK_BOLD, uk_show_command(out->text.arena, action, file, report->feed));
    uk_write(out, UK_PLAIN, "\n");
  }
  uk_write(out, UK_PLAIN, "\n");
}
