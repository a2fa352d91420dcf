/* The text form of blame: the timeline, the new errors with what caused them, and the conclusion. */
#include "render/text_changes.h"

enum { SHOWN_FINDINGS = 5, SHOWN_EDGES = 10, MAX_LABEL_COLUMN = 48 };

static size_t width_of(const char *text) {
  size_t width = 0;
  for (; *text; text++) width += (*text & 0xc0) != 0x80;
  return width;
}

static void put_codes(uk_pen *pen, uk_ink ink, const cJSON *stage) {
  const char *separator = "";
  UK_JSON_EACH(code, stage, "codes") {
    uk_pen_put(pen, ink, separator);
    uk_pen_quote(pen, ink, uk_json_as_string(code));
    separator = ", ";
  }
}

static void put_status(uk_pen *pen, const cJSON *stage) {
  uk_arena *arena = pen->text.arena;
  uint64_t brought = uk_json_number(stage, "new_errors"), cured = uk_json_number(stage, "cured_errors");
  if (cured > 0) uk_pen_put(pen, UK_GREEN, uk_format(arena, "cures %s; ", uk_counted(arena, cured, "error")));
  if (uk_json_number(stage, "errors") == 0) {
    uk_pen_put(pen, UK_GREEN, "ok");
  } else if (brought > 0) {
    uk_pen_put(pen, UK_RED, uk_format(arena, "brings %s; has ", uk_counted(arena, brought, "error")));
    put_codes(pen, UK_RED, stage);
  } else {
    uk_pen_put(pen, UK_YELLOW, uk_json_get(stage, "changes") ? "still has " : "already has ");
    put_codes(pen, UK_YELLOW, stage);
  }
}

static void put_stage(uk_pen *pen, const cJSON *stage, size_t column, bool is_first_bad) {
  uk_arena *arena = pen->text.arena;
  const char *label = uk_json_string(stage, "label");
  uk_pen_put(pen, is_first_bad ? UK_RED : UK_PLAIN, is_first_bad ? "> " : "  ");
  uk_pen_name(pen, is_first_bad ? UK_BOLD : UK_PLAIN, label);
  uk_print(&pen->text, "%*s  ", (int)(column - UK_MIN(column, width_of(label))), "");
  if (uk_json_is(stage, "status", "unreadable")) {
    uk_pen_put(pen, UK_RED, "unreadable: ");
    uk_pen_quote(pen, UK_PLAIN, uk_json_string(stage, "message"));
  } else {
    uint64_t nodes = uk_json_number(stage, "nodes");
    uk_pen_put(pen, UK_DIM, uk_format(arena, "%9s %s  ", uk_number(arena, nodes), nodes == 1 ? "node " : "nodes"));
    put_status(pen, stage);
  }
  uk_pen_put(pen, UK_PLAIN, "\n");
}

/* One of several runs is folded into a line if all its stages are sound. Returns its last stage if so, else NULL. */
static const cJSON *put_run_heading(uk_pen *pen, const cJSON *first) {
  uk_arena *arena = pen->text.arena;
  uint64_t run = uk_json_number(first, "run"), count = 0;
  bool is_sound = true;
  const cJSON *last = first;
  for (const cJSON *stage = first; stage && uk_json_number(stage, "run") == run; stage = stage->next) {
    is_sound &= uk_json_is(stage, "status", "sound");
    last = stage;
    count++;
  }
  uk_pen_put(pen, UK_BOLD, uk_format(arena, "Run %s", uk_number(arena, run)));
  uk_pen_put(pen, UK_PLAIN,
             uk_format(arena, ": %s%s, from ", uk_counted(arena, count, "stage"), is_sound ? " with no error" : ""));
  uk_pen_quote(pen, UK_PLAIN, uk_json_string(first, "file"));
  uk_pen_put(pen, UK_PLAIN, "\n");
  return is_sound ? last : NULL;
}

static void put_timeline(uk_pen *pen, const cJSON *report) {
  const char *order = uk_json_is(report, "order", "name")   ? "by name"
                      : uk_json_is(report, "order", "time") ? "by modification time"
                                                            : "in the order given";
  uk_pen_put(pen, UK_BOLD,
             uk_format(pen->text.arena,
                       "%s, %s:", uk_counted(pen->text.arena, uk_json_length(report, "stages"), "stage"), order));
  uk_pen_put(pen, UK_PLAIN, "\n");
  size_t column = 0;
  UK_JSON_EACH(stage, report, "stages") column = UK_MAX(column, width_of(uk_json_string(stage, "label")));
  uint64_t run = 0;
  bool has_marked = false;
  for (const cJSON *stage = uk_json_first(report, "stages"); stage; stage = stage->next) {
    bool starts_run = uk_json_number(stage, "run") != run && uk_json_number(report, "runs") > 1;
    run = uk_json_number(stage, "run");
    const cJSON *folded = starts_run ? put_run_heading(pen, stage) : NULL;
    bool is_first_bad = !has_marked && uk_json_is(stage, "status", "broke");
    has_marked |= is_first_bad;
    if (folded)
      stage = folded;
    else
      put_stage(pen, stage, UK_MIN(column, MAX_LABEL_COLUMN), is_first_bad);
  }
  uk_pen_put(pen, UK_PLAIN, "\n");
}

static void put_cure(uk_pen *pen, const cJSON *finding, const char *lead) {
  if (!*uk_json_string(finding, "cured_by")) return;
  uk_pen_put(pen, UK_GREEN, lead);
  uk_pen_quote(pen, UK_GREEN, uk_json_string(finding, "cured_by"));
}

static void put_guilt(uk_pen *pen, const cJSON *report, const cJSON *finding) {
  uint64_t total = uk_json_number(finding, "guilty_edge_count"), shown = 0;
  uk_pen_put(pen, UK_BOLD, "  What the stage did:");
  uk_pen_put(pen, UK_PLAIN,
             total > 0 || uk_json_first(finding, "causes") ? "\n" : " it changed no node or edge of this error.\n");
  UK_JSON_EACH(cause, finding, "causes") {
    uk_pen_put(pen, UK_PLAIN, "  * ");
    uk_pen_quote(pen, UK_PLAIN, uk_json_as_string(cause));
    uk_pen_put(pen, UK_PLAIN, "\n");
  }
  UK_JSON_EACH(edge, report, "guilty_edges") {
    if (uk_json_number(edge, "finding") != uk_json_number(finding, "number") || shown == SHOWN_EDGES) continue;
    uk_text_edge_change(pen, edge, uk_json_is(edge, "change", "added"));
    shown++;
  }
  uk_text_rest(pen, shown, total, "edges");
  put_cure(pen, finding, "  Cured later by ");
  uk_pen_put(pen, UK_PLAIN, *uk_json_string(finding, "cured_by") ? "\n\n" : "\n");
}

static void put_new_errors(uk_pen *pen, const cJSON *report) {
  uint64_t shown = 0;
  UK_JSON_EACH(finding, report, "findings") {
    if (shown == SHOWN_FINDINGS) break;
    uk_text_finding(pen, finding, uk_json_string(report, "first_bad"));
    put_guilt(pen, report, finding);
    shown++;
  }
  uk_text_rest(pen, shown, uk_json_length(report, "findings"), "new errors, which --format json lists\n");
}

static void put_inherited(uk_pen *pen, const cJSON *report) {
  if (!uk_json_first(report, "inherited")) return;
  uk_pen_put(pen, UK_BOLD, "There from the start, so no stage is to blame:");
  uk_pen_put(pen, UK_PLAIN, "\n");
  uint64_t shown = 0;
  UK_JSON_EACH(finding, report, "inherited") {
    if (shown == SHOWN_FINDINGS) break;
    uk_pen_put(pen, UK_PLAIN, "  ");
    uk_pen_quote(pen, UK_YELLOW, uk_json_string(finding, "code"));
    uk_pen_put(pen, UK_PLAIN, ": ");
    uk_pen_quote(pen, UK_PLAIN, uk_json_string(finding, "message"));
    put_cure(pen, finding, "; cured by ");
    uk_pen_put(pen, UK_PLAIN, "\n");
    shown++;
  }
  uk_text_rest(pen, shown, uk_json_number(report, "inherited_count"), "errors");
  uk_pen_put(pen, UK_PLAIN, "\n");
}

static void put_field(uk_pen *pen, const char *lead, const cJSON *report, const char *key) {
  if (!*uk_json_string(report, key)) return;
  uk_pen_put(pen, UK_BLUE, lead);
  uk_pen_quote(pen, UK_PLAIN, uk_json_string(report, key));
  uk_pen_put(pen, UK_PLAIN, "\n");
}

void uk_text_blame(uk_pen *pen, const cJSON *report) {
  put_timeline(pen, report);
  put_inherited(pen, report);
  put_new_errors(pen, report);
  uk_pen_quote(pen, UK_BOLD, uk_json_string(report, "summary"));
  uk_pen_put(pen, UK_PLAIN, "\n");
  put_field(pen, "  before: ", report, "previous");
  put_field(pen, "  after:  ", report, "first_bad");
  put_field(pen, "  help: ", report, "next_step");
}
