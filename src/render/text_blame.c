/* The text form of blame: the timeline, the new errors with what caused them, and the conclusion. */
#include "render/text_changes.h"

enum { SHOWN_FINDINGS = 5, SHOWN_EDGES = 10, MAX_LABEL_COLUMN = 48 };

static void put_codes(uk_printer *out, uk_color color, const cJSON *stage) {
  const char *separator = "";
  UK_JSON_EACH(code, stage, "codes") {
    uk_write(out, color, separator);
    uk_write_escaped(out, color, uk_json_as_string(code));
    separator = ", ";
  }
}

static void put_status(uk_printer *out, const cJSON *stage) {
  uk_arena *arena = out->text.arena;
  uint64_t brought = uk_json_number(stage, "new_errors"), cured = uk_json_number(stage, "cured_errors");
  if (cured > 0) uk_write(out, UK_GREEN, uk_format(arena, "cures %s; ", uk_counted(arena, cured, "error")));
  if (uk_json_number(stage, "errors") == 0) {
    uk_write(out, UK_GREEN, "ok");
  } else if (brought > 0) {
    uk_write(out, UK_RED, uk_format(arena, "brings %s; has ", uk_counted(arena, brought, "error")));
    put_codes(out, UK_RED, stage);
  } else {
    uk_write(out, UK_YELLOW, uk_json_get(stage, "changes") ? "still has " : "already has ");
    put_codes(out, UK_YELLOW, stage);
  }
}

static void put_stage(uk_printer *out, const cJSON *stage, size_t column, bool is_first_bad) {
  uk_arena *arena = out->text.arena;
  const char *label = uk_json_string(stage, "label");
  uk_write(out, is_first_bad ? UK_RED : UK_PLAIN, is_first_bad ? "> " : "  ");
  uk_write_name(out, is_first_bad ? UK_BOLD : UK_PLAIN, label);
  uk_print(&out->text, "%*s  ", (int)(column - UK_MIN(column, uk_width(label))), "");
  if (uk_json_is(stage, "status", "unreadable")) {
    uk_write(out, UK_RED, "unreadable: ");
    uk_write_escaped(out, UK_PLAIN, uk_json_string(stage, "message"));
  } else {
    uint64_t nodes = uk_json_number(stage, "nodes");
    uk_write(out, UK_DIM, uk_format(arena, "%9s %s  ", uk_number(arena, nodes), nodes == 1 ? "node " : "nodes"));
    put_status(out, stage);
  }
  uk_write(out, UK_PLAIN, "\n");
}

/* One of several runs is folded into a line if all its stages are sound. Returns its last stage if so, else NULL. */
static const cJSON *put_run_heading(uk_printer *out, const cJSON *first) {
  uk_arena *arena = out->text.arena;
  uint64_t run = uk_json_number(first, "run"), count = 0;
  bool is_sound = true;
  const cJSON *last = first;
  for (const cJSON *stage = first; stage && uk_json_number(stage, "run") == run; stage = stage->next) {
    is_sound &= uk_json_is(stage, "status", "sound");
    last = stage;
    count++;
  }
  uk_write(out, UK_BOLD, uk_format(arena, "Run %s", uk_number(arena, run)));
  uk_write(out, UK_PLAIN,
           uk_format(arena, ": %s%s, from ", uk_counted(arena, count, "stage"), is_sound ? " with no error" : ""));
  uk_write_escaped(out, UK_PLAIN, uk_json_string(first, "file"));
  uk_write(out, UK_PLAIN, "\n");
  return is_sound ? last : NULL;
}

static void put_timeline(uk_printer *out, const cJSON *report) {
  const char *order = uk_json_is(report, "order", "name")   ? "by name"
                      : uk_json_is(report, "order", "time") ? "by modification time"
                                                            : "in the order given";
  uk_write(out, UK_BOLD,
           uk_format(out->text.arena, "%s, %s:", uk_counted(out->text.arena, uk_json_length(report, "stages"), "stage"),
                     order));
  uk_write(out, UK_PLAIN, "\n");
  size_t column = 0;
  UK_JSON_EACH(stage, report, "stages") column = UK_MAX(column, uk_width(uk_json_string(stage, "label")));
  uint64_t run = 0;
  bool has_marked = false;
  for (const cJSON *stage = uk_json_first(report, "stages"); stage; stage = stage->next) {
    bool starts_run = uk_json_number(stage, "run") != run && uk_json_number(report, "runs") > 1;
    run = uk_json_number(stage, "run");
    const cJSON *folded = starts_run ? put_run_heading(out, stage) : NULL;
    bool is_first_bad = !has_marked && uk_json_is(stage, "status", "broke");
    has_marked |= is_first_bad;
    if (folded)
      stage = folded;
    else
      put_stage(out, stage, UK_MIN(column, MAX_LABEL_COLUMN), is_first_bad);
  }
  uk_write(out, UK_PLAIN, "\n");
}

static void put_cure(uk_printer *out, const char *cured_by, const char *lead) {
  if (!uk_or(cured_by, NULL)) return;
  uk_write(out, UK_GREEN, lead);
  uk_write_escaped(out, UK_GREEN, cured_by);
}

static void put_guilt(uk_printer *out, const cJSON *report, const uk_finding_record *finding) {
  uk_history history = finding->history ? *finding->history : (uk_history){0};
  uint64_t total = history.edge_count, shown = 0;
  uk_write(out, UK_BOLD, "  What the stage did:");
  uk_write(out, UK_PLAIN,
           total > 0 || history.causes.count > 0 ? "\n" : " it changed no node or edge of this error.\n");
  UK_EACH(i, 0, history.causes.count) {
    uk_write(out, UK_PLAIN, "  * ");
    uk_write_escaped(out, UK_PLAIN, history.causes.at[i]);
    uk_write(out, UK_PLAIN, "\n");
  }
  UK_JSON_EACH(edge, report, "guilty_edges") {
    if (uk_json_number(edge, "finding") != finding->number || shown == SHOWN_EDGES) continue;
    uk_text_edge_change(out, edge, uk_json_is(edge, "change", "added"));
    shown++;
  }
  uk_text_rest(out, shown, total, "edges");
  put_cure(out, history.cured_by, "  Cured later by ");
  uk_write(out, UK_PLAIN, history.cured_by ? "\n\n" : "\n");
}

static void put_new_errors(uk_printer *out, const unknot_report *whole) {
  const cJSON *report = whole->json;
  uint64_t shown = 0;
  UK_EACH_RECORD(uk_finding_record, finding, whole->findings) {
    if (shown == SHOWN_FINDINGS) break;
    uk_text_finding(out, finding, uk_json_string(report, "first_bad"));
    put_guilt(out, report, finding);
    shown++;
  }
  uk_text_rest(out, shown, whole->findings.count, "new errors, which --format json lists\n");
}

static void put_inherited(uk_printer *out, const cJSON *report, const uk_finding_records *inherited) {
  if (inherited->count == 0) return;
  uk_write(out, UK_BOLD, "There from the start, so no stage is to blame:");
  uk_write(out, UK_PLAIN, "\n");
  uint64_t shown = 0;
  UK_EACH_RECORD(uk_finding_record, finding, *inherited) {
    if (shown == SHOWN_FINDINGS) break;
    uk_write(out, UK_PLAIN, "  ");
    uk_write_escaped(out, UK_YELLOW, finding->code);
    uk_write(out, UK_PLAIN, ": ");
    uk_write_escaped(out, UK_PLAIN, finding->message);
    put_cure(out, finding->history ? finding->history->cured_by : NULL, "; cured by ");
    uk_write(out, UK_PLAIN, "\n");
    shown++;
  }
  uk_text_rest(out, shown, uk_json_number(report, "inherited_count"), "errors");
  uk_write(out, UK_PLAIN, "\n");
}

static void put_field(uk_printer *out, const char *lead, const cJSON *report, const char *key) {
  if (!*uk_json_string(report, key)) return;
  uk_write(out, UK_BLUE, lead);
  uk_write_escaped(out, UK_PLAIN, uk_json_string(report, key));
  uk_write(out, UK_PLAIN, "\n");
}

void uk_text_blame(uk_printer *out, const unknot_report *whole) {
  const cJSON *report = whole->json;
  put_timeline(out, report);
  put_inherited(out, report, whole->details);
  put_new_errors(out, whole);
  uk_write_escaped(out, UK_BOLD, uk_json_string(report, "summary"));
  uk_write(out, UK_PLAIN, "\n");
  put_field(out, "  before: ", report, "previous");
  put_field(out, "  after:  ", report, "first_bad");
  put_field(out, "  help: ", report, "next_step");
}

void uk_map_blame(uk_mapper *m, void *record) {
  uk_map_list(m, "inherited", record, sizeof(uk_finding_record), uk_map_finding, true);
}
