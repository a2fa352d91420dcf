/* The text form of explain. */
#include "explain/explain_report.h"
#include "render/render.h"

enum { LINE_WIDTH = 80, CODE_COLUMN = 28, WIDEST_CELL = 48, GAP = 3 };

static const char *take_part(uk_printer *out, const char **text, char separator) {
  return uk_bytes_copy(out->text.arena, uk_take_part(text, separator)).at;
}

/* Wraps prose, and indents it by two. */
static void write_paragraph(uk_printer *out, const char *text) {
  size_t column = 0;
  while (*text) {
    const char *word = take_part(out, &text, ' ');
    bool is_full = column > 0 && column + 1 + uk_width(word) > LINE_WIDTH;
    uk_write(out, UK_PLAIN, is_full ? "\n  " : column == 0 ? "  " : " ");
    column = (is_full || column == 0 ? 2 : column + 1) + uk_width(word);
    uk_write_escaped(out, UK_PLAIN, word);
  }
  uk_write(out, UK_PLAIN, "\n");
}

static void write_heading(uk_printer *out, const char *heading) {
  uk_write(out, UK_PLAIN, "\n");
  uk_write_line(out, "", UK_BLUE, heading);
}

static void write_code(uk_printer *out, const uk_code_record *code) {
  uk_write_line(out, "", UK_BOLD, code->code);
  write_paragraph(out, code->summary);
  uk_write(out, UK_PLAIN, "\n");
  write_paragraph(out, code->meaning);
  write_heading(out, "Example");
  for (const char *lines = code->example; *lines;) uk_write_line(out, "    ", UK_PLAIN, take_part(out, &lines, '\n'));
  write_heading(out, "Cure");
  write_paragraph(out, code->cure);
  if (!code->target) return;
  write_heading(out, "Reported by");
  uk_write_line(out, "  unknot check --target ", UK_PLAIN, code->target);
}

static void write_code_line(uk_printer *out, const uk_code_record *code) {
  uk_write_escaped(out, UK_BOLD, code->code);
  uk_write_padding(out, uk_width(code->code), CODE_COLUMN);
  uk_write_line(out, " ", UK_PLAIN, code->summary);
}

static void write_message(uk_printer *out, const uk_message_record *message, bool with_next_steps) {
  uk_arena *arena = out->text.arena;
  const char *line = uk_number(arena, message->line);
  uk_write(out, UK_BOLD, "From ");
  uk_write_escaped(out, UK_BOLD, message->tool);
  if (message->count > 1)
    uk_write(out, UK_DIM, uk_format(arena, " (%s times, first on line %s)", uk_number(arena, message->count), line));
  else if (message->line > 1)
    uk_write(out, UK_DIM, uk_format(arena, " (line %s)", line));
  uk_write_line(out, "\n  > ", UK_DIM, message->excerpt);
  write_heading(out, "What it usually means");
  write_paragraph(out, message->meaning);
  if (!with_next_steps) return;
  write_heading(out, "Run next");
  for (uint32_t i = 0; i < message->commands.count; i++) uk_write_line(out, "  ", UK_BOLD, message->commands.at[i]);
  if (message->codes.count > 0) write_heading(out, "Read more");
  for (uint32_t i = 0; i < message->codes.count; i++)
    uk_write_line(out, "  unknot explain ", UK_PLAIN, message->codes.at[i]);
}

static void write_cell(uk_printer *out, uk_color color, const char *text, size_t width) {
  uk_write_name(out, color, text);
  uk_write_padding(out, uk_width(text), UK_MAX(UK_MIN(width, WIDEST_CELL), uk_width(text)) + GAP);
}

static void write_subjects(uk_printer *out, const uk_explain_report *self) {
  size_t names = 0, types = 0;
  UK_EACH_RECORD(uk_subject_record, subject, self->subjects) {
    names = UK_MAX(names, uk_width(subject->name));
    types = UK_MAX(types, uk_width(subject->type));
  }
  UK_EACH_RECORD(uk_subject_record, subject, self->subjects) {
    uk_write(out, UK_PLAIN, subject == self->subjects.at || strcmp(subject->kind, "node") == 0 ? "\n   " : "   ");
    write_cell(out, UK_BOLD, subject->name, names);
    write_cell(out, UK_BLUE, subject->type, types);
    uk_write_line(out, "", UK_PLAIN, uk_or(subject->remark, " "));
  }
  if (self->conditions.count > 0) write_heading(out, "It runs only if");
  UK_EACH_RECORD(uk_feed_condition, condition, self->conditions) {
    uk_write(out, UK_PLAIN, "  ");
    uk_write_escaped(out, UK_BOLD, condition->text);
    uk_write_line(out, " ", UK_DIM, uk_format(out->text.arena, "(for %s)", condition->node));
  }
}

static void write_causes(uk_printer *out, const unknot_report *report) {
  const uk_explain_report *self = report->details;
  uk_write(out, UK_BLUE, "In ");
  uk_write_line(out, "", UK_BLUE, uk_or(report->file, "the model"));
  write_paragraph(out, self->conclusion);
  write_subjects(out, self);
  if (report->findings.count > 0) uk_write(out, UK_PLAIN, "\n");
  uk_text_findings(out, report, report->file);
}

void uk_text_explain(uk_printer *out, const unknot_report *report) {
  const uk_explain_report *self = report->details;
  bool is_list = strcmp(self->kind, "codes") == 0;
  for (uint32_t i = 0; i < self->codes.count; i++) {
    (is_list ? write_code_line : write_code)(out, &self->codes.at[i]);
    if (is_list == (i + 1 == self->codes.count)) uk_write(out, UK_PLAIN, "\n");
  }
  for (uint32_t i = 0; i < self->messages.count; i++) {
    if (i > 0) uk_write(out, UK_PLAIN, "\n");
    write_message(out, &self->messages.at[i], !self->conclusion);
  }
  if (strcmp(self->kind, "unknown") == 0) uk_write_line(out, "", UK_PLAIN, report->summary);
  if (!self->conclusion) {
    uk_write_line(out, "", UK_PLAIN, report->next_step);
    return;
  }
  uk_write(out, UK_PLAIN, "\n");
  write_causes(out, report);
}
