/* The text of check, sort, fix and convert. */
#include "render/render.h"

enum { SHOWN_FINDINGS = 20, SHOWN_CHANGES = 200, SHOWN_ROUTINE = 5 }; /* the first, of one code */

uk_color uk_severity_color(unknot_severity severity) {
  return severity == UNKNOT_ERROR ? UK_RED : severity == UNKNOT_WARNING ? UK_YELLOW : UK_BLUE;
}

void uk_render_text(uk_printer *out, const unknot_report *report) {
  const uk_report_kind *kind = uk_report_kind_of(report);
  (kind->map && !report->details ? uk_text_check : kind->text)(out, report);
  UK_EACH_RECORD(uk_notice, notice, report->notices) {
    uk_write(out, uk_severity_color(notice->severity), uk_severity_name(notice->severity));
    uk_write_line(out, ": ", notice->severity == UNKNOT_NOTE ? UK_PLAIN : UK_BOLD, uk_or(notice->message, " "));
  }
}

void uk_text_findings(uk_printer *out, const unknot_report *report, const char *file) {
  uk_arena *arena = out->text.arena;
  uint64_t seen[UK_CODE_COUNT + 1] = {0}; /* the last stands for the codes of later releases */
  UK_EACH_RECORD(uk_finding_record, finding, report->findings) {
    if (finding->severity != UNKNOT_NOTE && seen[uk_code_named(uk_bytes_of(finding->code))]++ < SHOWN_FINDINGS)
      uk_text_finding(out, report, finding, file);
  }
  for (uk_code code = 0; code <= UK_CODE_COUNT; code++) {
    if (seen[code] <= SHOWN_FINDINGS) continue;
    uint64_t total = seen[code] + (code < UK_CODE_COUNT ? report->unlisted[code] : 0);
    uk_write(out, UK_DIM,
             uk_format(arena, "… %s more %s findings, %s in all. --format json lists %s.",
                       uk_number(arena, total - SHOWN_FINDINGS), code < UK_CODE_COUNT ? uk_code_name(code) : "other",
                       uk_number(arena, total), total > seen[code] ? uk_number(arena, seen[code]) : "them"));
    uk_write(out, UK_PLAIN, "\n\n");
  }
}

static void put_size(uk_printer *out, const unknot_report *report) {
  uk_print(&out->text, " in %s, %s", uk_counted(out->text.arena, report->stats.nodes, "node"),
           uk_counted(out->text.arena, report->stats.graphs, "graph"));
}

void uk_text_tally(uk_printer *out, const unknot_report *report) {
  size_t errors = report->counts[UNKNOT_ERROR], warnings = report->counts[UNKNOT_WARNING];
  uk_write(out, errors ? UK_RED : UK_GREEN, errors ? uk_counted(out->text.arena, errors, "error") : "no error");
  if (warnings) {
    uk_write(out, UK_PLAIN, " and ");
    uk_write(out, UK_YELLOW, uk_counted(out->text.arena, warnings, "warning"));
  }
  put_size(out, report);
}

/* All notes on one line: the one that says how far the verdict holds, or else the first, and how many more there are.
 */
static void put_notes(uk_printer *out, const unknot_report *report) {
  size_t count = report->counts[UNKNOT_NOTE];
  uk_arena *arena = out->text.arena;
  const uk_finding_record *shown = NULL;
  UK_EACH_RECORD(uk_finding_record, finding, report->findings) {
    bool limits_verdict = strcmp(finding->code, uk_code_name(UK_CODE_UNKNOWN_RELEASE)) == 0;
    if (finding->severity == UNKNOT_NOTE && (!shown || limits_verdict)) shown = finding;
  }
  if (!shown) return;
  const char *more =
      count > 1 ? uk_format(arena, " (--format json lists all %s)", uk_counted(arena, count, "note")) : "";
  uk_write_line(out, "  ", UK_DIM, uk_format(arena, "note[%s]: %s%s", shown->code, shown->message, more));
}

static void put_soundness(uk_printer *out, const unknot_report *report) {
  size_t warnings = report->counts[UNKNOT_WARNING];
  uk_arena *arena = out->text.arena;
  bool is_whole = report->side_files_to_bring.count == 0;
  uk_write(out, is_whole ? UK_GREEN : UK_YELLOW, is_whole ? "ok" : "incomplete (side files are missing)");
  if (warnings) uk_write(out, UK_YELLOW, uk_format(arena, " with %s", uk_counted(arena, warnings, "warning")));
  uk_write(out, UK_PLAIN, report->has_cycle || !is_whole ? ", no error" : ", no cycle");
  put_size(out, report);
  if (report->stats.loops) uk_print(&out->text, ", %s", uk_counted(arena, report->stats.loops, "legal loop"));
}

static void put_conclusion(uk_printer *out, const unknot_report *report, const char *file) {
  bool is_ok = report->verdict == UNKNOT_VERDICT_OK;
  uk_write_escaped(out, UK_BOLD, uk_or(file, "the model"));
  if (report->verdict == UNKNOT_VERDICT_UNREADABLE) {
    uk_write_line(out, ": ", UK_RED, "unreadable");
    return;
  }
  uk_write(out, UK_PLAIN, ": ");
  (is_ok ? put_soundness : uk_text_tally)(out, report);
  if (report->ignored) uk_print(&out->text, " (%s ignored)", uk_counted(out->text.arena, report->ignored, "finding"));
  uk_write(out, UK_PLAIN, "\n");
  if (!is_ok && !report->has_cycle) uk_write_line(out, "  ", UK_PLAIN, report->summary);
  put_notes(out, report);
  uk_write_line(out, "  ", UK_DIM, report->limit);
}

void uk_text_check(uk_printer *out, const unknot_report *report) {
  uk_text_findings(out, report, report->file);
  put_conclusion(out, report, report->file);
}

/* Another opset may move an attribute in every layer, which would bury the changes that matter. */
static bool is_routine(const uk_change *change) {
  return !change->code && change->kind && strcmp(change->kind, "convert-node") == 0;
}

static void put_changes(uk_printer *out, const unknot_report *report, const char *verb) {
  uint64_t shown = 0, routine = 0, rounding = 0, total = report->change_count;
  UK_EACH_RECORD(uk_change, change, report->changes) {
    rounding += change->rounding;
    if (shown == SHOWN_CHANGES || (is_routine(change) && routine++ >= SHOWN_ROUTINE)) continue;
    shown++;
    uk_write(out, change->guess ? UK_YELLOW : UK_GREEN, change->guess ? "guessed" : verb);
    uk_write(out, UK_PLAIN, " ");
    uk_write_escaped(out, UK_BOLD, change->graph);
    uk_write_line(out, ": ", UK_PLAIN,
                  change->rounding
                      ? uk_format(out->text.arena, "%s (may differ by rounding)", uk_or(change->message, ""))
                      : change->message);
  }
  uk_arena *arena = out->text.arena;
  if (total > shown)
    uk_write_line(out, "", UK_DIM,
                  uk_format(arena, "… %s more, %s in all. --format json lists %s.", uk_number(arena, total - shown),
                            uk_counted(arena, total, "change"), uk_number(arena, report->changes.count)));
  if (rounding > 0)
    uk_write_line(out, "", UK_DIM,
                  uk_format(arena, "The results of %s may differ by rounding.", uk_counted(arena, rounding, "node")));
  bool has_guess = false;
  UK_EACH_RECORD(uk_change, change, report->changes) has_guess |= change->guess;
  if (has_guess) uk_write_line(out, "", UK_DIM, "A guess may change what the model computes. Check its outputs.");
  if (total > 0) uk_write(out, UK_PLAIN, "\n");
}

/* What was changed, what is left, and where the result is. */
static void put_rewrite(uk_printer *out, const unknot_report *report, const char *verb, const char *unchanged) {
  const char *output = uk_or(report->output, NULL), *file = uk_or(output, uk_or(report->file, "the model"));
  uk_arena *arena = out->text.arena;
  bool is_changed = report->change_count > 0;
  if (!is_changed && report->verdict != UNKNOT_VERDICT_UNREADABLE) uk_print(&out->text, "%s\n\n", unchanged);
  put_changes(out, report, verb);
  uk_text_findings(out, report, file);
  put_conclusion(out, report, output || !is_changed ? file : uk_format(arena, "%s, with these changes", file));
  if (output)
    uk_write_line(out, "", UK_PLAIN, uk_format(arena, "Wrote %s%s.", output, is_changed ? "" : ", unchanged"));
}

void uk_text_fix(uk_printer *out, const unknot_report *report) {
  put_rewrite(out, report, "fixed",
              report->verdict == UNKNOT_VERDICT_OK ? "Nothing to repair." : "No repair is safe to make.");
}

void uk_text_convert(uk_printer *out, const unknot_report *report) {
  if (report->verdict != UNKNOT_VERDICT_OK) {
    uk_text_check(out, report);
    uk_write(out, UK_PLAIN, "Nothing was written.\n");
    return;
  }
  put_rewrite(out, report, "changed", "The model is already as asked.");
}

static void put_order(uk_printer *out, const uk_listing *listing) {
  for (uint32_t i = 0; i < listing->count; i++) {
    if (listing->labels) {
      uk_write_line(out, "", UK_PLAIN, listing->labels[i]);
    } else {
      uk_put_decimal(&out->text, listing->order[i]);
      uk_write(out, UK_PLAIN, "\n");
    }
  }
}

void uk_text_sort(uk_printer *out, const unknot_report *report) {
  if (report->has_changes) {
    put_rewrite(out, report, "sorted", "Every graph is already in that order.");
  } else if (report->listing.order || report->listing.labels) {
    put_order(out, &report->listing);
  } else {
    uk_text_check(out, report);
    if (report->output) uk_write_line(out, "Wrote ", UK_PLAIN, uk_format(out->text.arena, "%s.", report->output));
  }
}
