/* The text of check, sort and fix. */
#include "findings/rule.h"
#include "render/render.h"

enum { SHOWN_FINDINGS = 20, SHOWN_CHANGES = 200 }; /* the former, of one code */

static void put_line(uk_pen *pen, uk_ink ink, const char *indent, const char *text) {
  if (!*text) return;
  uk_pen_put(pen, UK_PLAIN, indent);
  uk_pen_quote(pen, ink, text);
  uk_pen_put(pen, UK_PLAIN, "\n");
}

static uk_code code_of(const cJSON *finding) { return uk_code_named(uk_bytes_of(uk_json_string(finding, "code"))); }

void uk_text_findings(uk_pen *pen, const cJSON *report, const char *file) {
  uk_arena *arena = pen->text.arena;
  uint64_t seen[UK_CODE_COUNT + 1] = {0}; /* the last stands for the codes of later releases */
  UK_JSON_EACH(finding, report, "findings") {
    if (!uk_json_is(finding, "severity", "note") && seen[code_of(finding)]++ < SHOWN_FINDINGS)
      uk_text_finding(pen, finding, file);
  }
  for (uk_code code = 0; code <= UK_CODE_COUNT; code++) {
    if (seen[code] <= SHOWN_FINDINGS) continue;
    const char *name = code < UK_CODE_COUNT ? uk_code_name(code) : "other";
    uint64_t total = seen[code] + uk_json_number(uk_json_get(report, "unlisted"), name);
    uk_pen_put(pen, UK_DIM,
               uk_format(arena, "… %s more %s findings, %s in all. --format json lists %s.",
                         uk_number(arena, total - SHOWN_FINDINGS), name, uk_number(arena, total),
                         total > seen[code] ? uk_number(arena, seen[code]) : "them"));
    uk_pen_put(pen, UK_PLAIN, "\n\n");
  }
}

static void put_size(uk_pen *pen, const cJSON *report) {
  const cJSON *stats = uk_json_get(report, "stats");
  uk_arena *arena = pen->text.arena;
  uk_print(&pen->text, " in %s, %s", uk_counted(arena, uk_json_number(stats, "nodes"), "node"),
           uk_counted(arena, uk_json_number(stats, "graphs"), "graph"));
}

void uk_text_tally(uk_pen *pen, const cJSON *report) {
  const cJSON *counts = uk_json_get(report, "counts");
  uint64_t errors = uk_json_number(counts, "error"), warnings = uk_json_number(counts, "warning");
  uk_arena *arena = pen->text.arena;
  uk_pen_put(pen, errors ? UK_RED : UK_GREEN, errors ? uk_counted(arena, errors, "error") : "no error");
  if (warnings) {
    uk_pen_put(pen, UK_PLAIN, " and ");
    uk_pen_put(pen, UK_YELLOW, uk_counted(arena, warnings, "warning"));
  }
  put_size(pen, report);
}

/* All notes on one line: the first, and how many more there are. */
static void put_notes(uk_pen *pen, const cJSON *report) {
  uint64_t count = uk_json_number(uk_json_get(report, "counts"), "note");
  uk_arena *arena = pen->text.arena;
  UK_JSON_EACH(finding, report, "findings") {
    if (!uk_json_is(finding, "severity", "note")) continue;
    const char *more =
        count > 1 ? uk_format(arena, " (--format json lists all %s)", uk_counted(arena, count, "note")) : "";
    put_line(
        pen, UK_DIM, "  ",
        uk_format(arena, "note[%s]: %s%s", uk_json_string(finding, "code"), uk_json_string(finding, "message"), more));
    return;
  }
}

static void put_soundness(uk_pen *pen, const cJSON *report) {
  uint64_t warnings = uk_json_number(uk_json_get(report, "counts"), "warning");
  uk_pen_put(pen, UK_GREEN, "ok");
  if (warnings)
    uk_pen_put(pen, UK_YELLOW,
               uk_format(pen->text.arena, " with %s", uk_counted(pen->text.arena, warnings, "warning")));
  uk_pen_put(pen, UK_PLAIN, uk_json_bool(report, "has_cycle") ? ", no error" : ", no cycle");
  put_size(pen, report);
}

static void put_conclusion(uk_pen *pen, const cJSON *report, const char *file) {
  bool is_ok = uk_json_is(report, "verdict", "ok");
  uk_pen_quote(pen, UK_BOLD, *file ? file : "the model");
  uk_pen_put(pen, UK_PLAIN, ": ");
  if (uk_json_is(report, "verdict", "unreadable")) {
    uk_pen_put(pen, UK_RED, "unreadable");
    uk_pen_put(pen, UK_PLAIN, "\n");
    return;
  }
  if (is_ok)
    put_soundness(pen, report);
  else
    uk_text_tally(pen, report);
  uint64_t loops = uk_json_number(uk_json_get(report, "stats"), "loops"), ignored = uk_json_number(report, "ignored");
  if (is_ok && loops) uk_print(&pen->text, ", %s", uk_counted(pen->text.arena, loops, "legal loop"));
  if (ignored) uk_print(&pen->text, " (%s ignored)", uk_counted(pen->text.arena, ignored, "finding"));
  uk_pen_put(pen, UK_PLAIN, "\n");
  if (!is_ok && !uk_json_bool(report, "has_cycle")) put_line(pen, UK_PLAIN, "  ", uk_json_string(report, "summary"));
  put_notes(pen, report);
  put_line(pen, UK_DIM, "  ", uk_json_string(report, "limit"));
}

void uk_text_check(uk_pen *pen, const cJSON *report) {
  const char *file = uk_json_string(report, "file");
  uk_text_findings(pen, report, file);
  put_conclusion(pen, report, file);
}

static void put_changes(uk_pen *pen, const cJSON *report) {
  uint64_t shown = 0, total = uk_json_number(report, "change_count");
  UK_JSON_EACH(change, report, "changes") {
    if (shown == SHOWN_CHANGES) break;
    shown++;
    uk_pen_put(pen, UK_GREEN, uk_json_is(report, "command", "fix") ? "fixed" : "sorted");
    uk_pen_put(pen, UK_PLAIN, " ");
    uk_pen_quote(pen, UK_BOLD, uk_json_string(change, "graph"));
    put_line(pen, UK_PLAIN, ": ", uk_json_string(change, "message"));
  }
  uk_arena *arena = pen->text.arena;
  if (total > shown)
    put_line(pen, UK_DIM, "",
             uk_format(arena, "… %s more, %s in all. --format json lists %s.", uk_number(arena, total - shown),
                       uk_counted(arena, total, "change"), uk_number(arena, uk_json_length(report, "changes"))));
  if (total > 0) uk_pen_put(pen, UK_PLAIN, "\n");
}

/* What was changed, what is left, and where the result is. */
static void put_rewrite(uk_pen *pen, const cJSON *report, const char *unchanged) {
  const char *output = uk_json_string(report, "output"), *file = *output ? output : uk_json_string(report, "file");
  bool is_changed = uk_json_bool(report, "changed");
  if (!is_changed && !uk_json_is(report, "verdict", "unreadable")) uk_print(&pen->text, "%s\n\n", unchanged);
  put_changes(pen, report);
  uk_text_findings(pen, report, file);
  put_conclusion(
      pen, report,
      *output || !is_changed ? file : uk_format(pen->text.arena, "%s, with these changes", *file ? file : "the model"));
  if (*output)
    put_line(pen, UK_PLAIN, "", uk_format(pen->text.arena, "Wrote %s%s.", output, is_changed ? "" : ", unchanged"));
}

void uk_text_fix(uk_pen *pen, const cJSON *report) {
  put_rewrite(pen, report, uk_json_is(report, "verdict", "ok") ? "Nothing to repair." : "No repair is safe to make.");
}

void uk_text_sort(uk_pen *pen, const cJSON *report, const uk_listing *listing) {
  if (uk_json_get(report, "changed")) {
    put_rewrite(pen, report, "Every graph is already in that order.");
  } else if (listing->order || uk_json_get(report, "order")) {
    for (uint32_t i = 0; i < listing->count; i++) put_line(pen, UK_PLAIN, "", listing->labels[i]);
    UK_JSON_EACH(label, report, "order") put_line(pen, UK_PLAIN, "", uk_json_as_string(label));
  } else {
    uk_text_check(pen, report);
  }
}
