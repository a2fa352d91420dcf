/* A report for a bug tracker. Whatever may hold a model's names goes into code, the one place where trackers make no
 * markup, link or mention of text. */
#include "render/render.h"

/* A run of at least `least` backticks that `text` does not hold. */
static const char *fence_for(uk_arena *arena, uk_bytes text, size_t least) {
  size_t length = least, run = 0;
  for (size_t i = 0; i < text.length; i++) {
    run = text.at[i] == '`' ? run + 1 : 0;
    length = UK_MAX(length, run + 1);
  }
  return memset(UK_NEW(arena, char, length + 1), '`', length);
}

static void put_code_span(uk_text *out, const char *text) {
  uk_text line = {.arena = out->arena};
  uk_put_escaped(&line, uk_bytes_of(text));
  const char *fence = fence_for(out->arena, uk_text_bytes(&line), 1), *padding = fence[1] ? " " : "";
  uk_print(out, "%s%s%s%s%s", fence, padding, uk_text_string(&line), padding, fence);
}

static void put_code_block(uk_text *out, uk_bytes text) {
  while (text.length > 0 && text.at[text.length - 1] == '\n') text.length--;
  if (text.length == 0) return;
  const char *fence = fence_for(out->arena, text, 3);
  uk_print(out, "\n%stext\n", fence);
  uk_append(out, text);
  uk_print(out, "\n%s\n", fence);
}

/* A paragraph that begins with our own `lead`, so that `text` cannot begin a list or a heading. */
static void put_paragraph(uk_text *out, const char *lead, const char *text) {
  if (!text || !*text) return;
  uk_text line = {.arena = out->arena};
  uk_put_escaped(&line, uk_bytes_of(text));
  uk_print(out, "\n**%s:** ", lead);
  for (const char *c = uk_text_string(&line); *c; c++) {
    if (strchr("\\`*_[]<>&~$@#", *c) || (*c == ':' && c[1] == '/')) uk_put(out, "\\");
    uk_append(out, (uk_bytes){c, 1});
  }
  uk_put(out, "\n");
}

void uk_render_markdown(uk_printer *printer, const unknot_report *report) {
  uk_text *out = &printer->text;
  uk_put(out, "### unknot report");
  if (report->file && *report->file) {
    uk_put(out, " on ");
    put_code_span(out, report->file);
  }
  uk_put(out, "\n");
  /* The other commands' summaries name files, and their text holds them already. */
  bool is_check = strcmp(report->command, "check") == 0 && report->verdict != UNKNOT_VERDICT_UNREADABLE;
  if (is_check) put_paragraph(out, "Verdict", report->summary);
  uk_printer block = {.text = {.arena = out->arena}}; /* its fence depends on all of it */
  uk_render_text(&block, report);
  put_code_block(out, uk_text_bytes(&block.text));
  if (is_check) put_paragraph(out, "Next step", report->next_step);
}
