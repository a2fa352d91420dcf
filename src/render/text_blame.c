/* The text form of blame: the timeline, the new errors with what caused them, and the conclusion. */
#include "render/text_changes.h"

enum { SHOWN_FINDINGS = 5, SHOWN_EDGES = 10, MAX_LABEL_COLUMN = 48 };

static void put_status(uk_printer *out, const uk_stage_row *stage) {
  uk_arena *arena = out->text.arena;
  uk_color color = stage->new_errors > 0 ? UK_RED : UK_YELLOW;
  if (stage->cured_errors > 0)
    uk_write(out, UK_GREEN, uk_format(arena, "cures %s; ", uk_counted(arena, stage->cured_errors, "error")));
  if (stage->errors == 0)
    uk_write(out, UK_GREEN, "ok");
  else if (stage->new_errors > 0)
    uk_write(out, color, uk_format(arena, "brings %s; has ", uk_counted(arena, stage->new_errors, "error")));
  else
    uk_write(out, color, stage->changes ? "still has " : "already has ");
  for (uint32_t i = 0; i < stage->codes.count; i++) {
    uk_write(out, color, i > 0 ? ", " : "");
    uk_write_escaped(out, color, stage->codes.at[i]);
  }
}

static void put_stage(uk_printer *out, const uk_stage_row *stage, size_t column, bool is_first_bad) {
  uk_arena *arena = out->text.arena;
  uk_write(out, is_first_bad ? UK_RED : UK_PLAIN, is_first_bad ? "> " : "  ");
  uk_write_name(out, is_first_bad ? UK_BOLD : UK_PLAIN, stage->label);
  uk_write_padding(out, UK_MIN(uk_width(stage->label), column), column + 2);
  if (stage->status == UK_STATUS_UNREADABLE) {
    uk_write(out, UK_RED, "unreadable: ");
    uk_write_escaped(out, UK_PLAIN, uk_or(stage->message, ""));
  } else {
    uk_write(out, UK_DIM,
             uk_format(arena, "%9s %s  ", uk_number(arena, stage->nodes), stage->nodes == 1 ? "node " : "nodes"));
    put_status(out, stage);
  }
  uk_write(out, UK_PLAIN, "\n");
}

/* One of several runs is folded into a line if all its stages are sound. Returns how many stages that covers. */
static uint32_t put_run_heading(uk_printer *out, const uk_stage_row *first, uint32_t left) {
  uk_arena *arena = out->text.arena;
  uint32_t count = 0;
  bool is_sound = true;
  for (; count < left && first[count].run == first->run; count++) is_sound &= first[count].status == UK_STATUS_SOUND;
  uk_write(out, UK_BOLD, uk_format(arena, "Run %s", uk_number(arena, first->run)));
  uk_write_line(out, ": ", UK_PLAIN,
                uk_format(arena, "%s%s, from %s", uk_counted(arena, count, "stage"), is_sound ? " with no error" : "",
                          first->file));
  return is_sound ? count : 0;
}

static void put_timeline(uk_printer *out, const uk_blame_report *blame) {
  static const char *const orders[] = {"in the order given", "by name", "by modification time"};
  uk_arena *arena = out->text.arena;
  const uk_stage_row *stages = blame->stages.at;
  uint32_t count = blame->stages.count;
  uk_write_line(out, "", UK_BOLD, uk_format(arena, "%s, %s:", uk_counted(arena, count, "stage"), orders[blame->order]));
  size_t column = 0;
  for (uint32_t i = 0; i < count; i++) column = UK_MAX(column, uk_width(stages[i].label));
  bool has_marked = false;
  for (uint32_t i = 0, folded = 0; i < count; i += UK_MAX(folded, 1)) {
    bool starts_run = blame->runs > 1 && (i == 0 || stages[i].run != stages[i - 1].run);
    folded = starts_run ? put_run_heading(out, &stages[i], count - i) : 0;
    bool is_first_bad = !has_marked && stages[i].status == UK_STATUS_BROKE;
    has_marked |= is_first_bad;
    if (!folded) put_stage(out, &stages[i], UK_MIN(column, MAX_LABEL_COLUMN), is_first_bad);
  }
  uk_write(out, UK_PLAIN, "\n");
}

/* Returns whether there is a cure. */
static bool put_cure(uk_printer *out, const uk_history *history, const char *lead) {
  if (!history || !history->cured_by) return false;
  uk_write(out, UK_GREEN, lead);
  uk_write_escaped(out, UK_GREEN, history->cured_by);
  return true;
}

static void put_causes(uk_printer *out, const uk_blame_report *blame, const uk_finding_record *finding) {
  uk_history history = finding->history ? *finding->history : (uk_history){0};
  uk_write(out, UK_BOLD, "  What the stage did:");
  uk_write(out, UK_PLAIN,
           history.edge_count > 0 || history.causes.count > 0 ? "\n" : " it changed no node or edge of this error.\n");
  for (uint32_t i = 0; i < history.causes.count; i++) uk_write_line(out, "  * ", UK_PLAIN, history.causes.at[i]);
  uint32_t shown = 0;
  UK_EACH_RECORD(uk_causing_edge, edge, blame->causing_edges) {
    if (edge->finding != finding->number || shown == SHOWN_EDGES) continue;
    uk_text_edge_change(out, &edge->edge, edge->change == UK_AFTER);
    shown++;
  }
  uk_text_rest(out, shown, history.edge_count, "edges");
  uk_write(out, UK_PLAIN, put_cure(out, &history, "  Cured later by ") ? "\n\n" : "\n");
}

static void put_inherited(uk_printer *out, const uk_blame_report *blame) {
  uint32_t shown = UK_MIN(blame->inherited.count, SHOWN_FINDINGS);
  if (shown == 0) return;
  uk_write_line(out, "", UK_BOLD, "There from the start, so no stage is to blame:");
  for (uint32_t i = 0; i < shown; i++) {
    const uk_finding_record *finding = &blame->inherited.at[i];
    uk_write(out, UK_PLAIN, "  ");
    uk_write_escaped(out, UK_YELLOW, finding->code);
    uk_write(out, UK_PLAIN, ": ");
    uk_write_escaped(out, UK_PLAIN, finding->message);
    put_cure(out, finding->history, "; cured by ");
    uk_write(out, UK_PLAIN, "\n");
  }
  uk_text_rest(out, shown, blame->inherited_count, "errors");
  uk_write(out, UK_PLAIN, "\n");
}

static void put_field(uk_printer *out, const char *lead, const char *text) {
  if (text) uk_write(out, UK_BLUE, lead);
  uk_write_line(out, "", UK_PLAIN, text);
}

void uk_text_blame(uk_printer *out, const unknot_report *report) {
  const uk_blame_report *blame = report->details;
  put_timeline(out, blame);
  put_inherited(out, blame);
  uint32_t shown = UK_MIN(report->findings.count, SHOWN_FINDINGS);
  for (uint32_t i = 0; i < shown; i++) {
    uk_text_finding(out, report, &report->findings.at[i], blame->first_bad);
    put_causes(out, blame, &report->findings.at[i]);
  }
  uk_text_rest(out, shown, report->findings.count, "new errors, which --format json lists\n");
  uk_write_line(out, "", UK_BOLD, report->summary);
  put_field(out, "  before: ", blame->previous);
  put_field(out, "  after:  ", blame->first_bad);
  put_field(out, "  help: ", report->next_step);
}
