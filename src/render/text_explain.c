/* The text form of explain. */
#include "render/render.h"

enum { LINE_WIDTH = 80, CODE_COLUMN = 28 };

static const char *take_until(uk_arena *arena, const char **text, const char *separator) {
  size_t length = strcspn(*text, separator);
  const char *part = uk_bytes_copy(arena, (uk_bytes){*text, length}).at;
  *text += length + ((*text)[length] != '\0');
  return part;
}

/* Wraps prose, and indents it by two. */
static void put_paragraph(uk_printer *out, const char *text) {
  size_t column = 0;
  while (*text) {
    const char *word = take_until(out->text.arena, &text, " ");
    bool is_full = column > 0 && column + 1 + strlen(word) > LINE_WIDTH;
    uk_write(out, UK_PLAIN, is_full ? "\n  " : column == 0 ? "  " : " ");
    column = (is_full || column == 0 ? 2 : column + 1) + strlen(word);
    uk_write_escaped(out, UK_PLAIN, word);
  }
  uk_write(out, UK_PLAIN, "\n");
}

static void put_heading(uk_printer *out, const char *heading) {
  uk_write(out, UK_PLAIN, "\n");
  uk_write(out, UK_BLUE, heading);
  uk_write(out, UK_PLAIN, "\n");
}

static void put_line(uk_printer *out, const char *lead, uk_color color, const char *text) {
  uk_write(out, UK_PLAIN, lead);
  uk_write_escaped(out, color, text);
  uk_write(out, UK_PLAIN, "\n");
}

static void put_code(uk_printer *out, const cJSON *code) {
  uk_write_escaped(out, UK_BOLD, uk_json_string(code, "code"));
  uk_write(out, UK_PLAIN, "\n");
  put_paragraph(out, uk_json_string(code, "summary"));
  uk_write(out, UK_PLAIN, "\n");
  put_paragraph(out, uk_json_string(code, "meaning"));
  put_heading(out, "Example");
  for (const char *lines = uk_json_string(code, "example"); *lines;)
    put_line(out, "    ", UK_PLAIN, take_until(out->text.arena, &lines, "\n"));
  put_heading(out, "Cure");
  put_paragraph(out, uk_json_string(code, "cure"));
  if (!*uk_json_string(code, "target")) return;
  put_heading(out, "Reported by");
  put_line(out, "  unknot check --target ", UK_PLAIN, uk_json_string(code, "target"));
}

static void put_code_line(uk_printer *out, const cJSON *code) {
  const char *name = uk_json_string(code, "code");
  uk_write_escaped(out, UK_BOLD, name);
  uk_print(&out->text, "%*s", (int)(CODE_COLUMN - UK_MIN(strlen(name), CODE_COLUMN)), "");
  put_line(out, " ", UK_PLAIN, uk_json_string(code, "summary"));
}

static void put_message(uk_printer *out, const cJSON *message) {
  uk_arena *arena = out->text.arena;
  uint64_t line = uk_json_number(message, "line"), count = uk_json_number(message, "count");
  uk_write(out, UK_BOLD, "From ");
  uk_write_escaped(out, UK_BOLD, uk_json_string(message, "tool"));
  if (count > 1)
    uk_write(out, UK_DIM,
             uk_format(arena, " (%s times, first on line %s)", uk_number(arena, count), uk_number(arena, line)));
  else if (line > 1)
    uk_write(out, UK_DIM, uk_format(arena, " (line %s)", uk_number(arena, line)));
  put_line(out, "\n  > ", UK_DIM, uk_json_string(message, "excerpt"));
  put_heading(out, "What it usually means");
  put_paragraph(out, uk_json_string(message, "meaning"));
  put_heading(out, "Run next");
  UK_JSON_EACH(command, message, "commands") put_line(out, "  ", UK_BOLD, uk_json_as_string(command));
  if (uk_json_first(message, "codes")) put_heading(out, "Read more");
  UK_JSON_EACH(code, message, "codes") put_line(out, "  unknot explain ", UK_PLAIN, uk_json_as_string(code));
}

void uk_text_explain(uk_printer *out, const unknot_report *whole) {
  const cJSON *report = whole->json;
  bool is_list = uk_json_is(report, "kind", "codes");
  UK_JSON_EACH(code, report, "codes") {
    (is_list ? put_code_line : put_code)(out, code);
    if (is_list == !code->next) uk_write(out, UK_PLAIN, "\n");
  }
  UK_JSON_EACH(message, report, "messages") {
    put_message(out, message);
    if (message->next) uk_write(out, UK_PLAIN, "\n");
  }
  if (uk_json_is(report, "kind", "unknown")) put_line(out, "", UK_PLAIN, uk_json_string(report, "summary"));
  if (*uk_json_string(report, "next_step")) put_line(out, "", UK_PLAIN, uk_json_string(report, "next_step"));
}
