/* A report for a bug tracker. Whatever may hold a model's names goes into code, the one place where trackers make no
 * markup, link or mention of text. */
#include "report/render.h"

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
  if (!*text) return;
  uk_text line = {.arena = out->arena};
  uk_put_escaped(&line, uk_bytes_of(text));
  uk_print(out, "\n**%s:** ", lead);
  for (const char *c = uk_text_string(&line); *c; c++) {
    if (strchr("\\`*_[]<>&~$@#", *c) || (*c == ':' && c[1] == '/')) uk_put(out, "\\");
    uk_append(out, (uk_bytes){c, 1});
  }
  uk_put(out, "\n");
}

static void put_check(uk_text *out, const cJSON *report) {
  put_paragraph(out, "Verdict", uk_json_string(report, "summary"));
  if (!uk_json_is(report, "verdict", "unreadable")) {
    uk_pen tally = {.text = {.arena = out->arena}};
    uk_text_tally(&tally, report);
    put_paragraph(out, "Found", uk_text_string(&tally.text));
  }
  uk_pen findings = {.text = {.arena = out->arena}};
  uk_text_findings(&findings, report, uk_json_string(report, "file"));
  put_code_block(out, uk_text_bytes(&findings.text));
  put_paragraph(out, "Next step", uk_json_string(report, "next_step"));
  put_paragraph(out, "Limit", uk_json_string(report, "limit"));
}

static const struct {
  const char *command;
  void (*write)(uk_pen *pen, const cJSON *report);
} as_in_a_terminal[] = {{"fix", uk_text_fix},
                        {"diff", uk_text_diff},
                        {"blame", uk_text_blame},
                        {"explain", uk_text_explain},
                        {"extract", uk_text_extract}};

static void put_body(uk_text *out, const cJSON *report) {
  for (size_t i = 0; i < UK_COUNT(as_in_a_terminal); i++) {
    if (!uk_json_is(report, "command", as_in_a_terminal[i].command)) continue;
    uk_pen pen = {.text = {.arena = out->arena}};
    as_in_a_terminal[i].write(&pen, report);
    put_code_block(out, uk_text_bytes(&pen.text));
    return;
  }
  put_check(out, report);
}

void uk_render_markdown(uk_text *out, const cJSON *report) {
  const char *file = uk_json_string(report, "file");
  uk_put(out, "### unknot report");
  if (*file) {
    uk_put(out, " on ");
    put_code_span(out, file);
  }
  uk_put(out, "\n");
  put_body(out, report);

  uk_pen notices = {.text = {.arena = out->arena}};
  UK_JSON_EACH(notice, report, "notices") {
    uk_pen_quote(&notices, UK_PLAIN, uk_json_string(notice, "severity"));
    uk_pen_put(&notices, UK_PLAIN, ": ");
    uk_pen_quote(&notices, UK_PLAIN, uk_json_string(notice, "message"));
    uk_pen_put(&notices, UK_PLAIN, "\n");
  }
  put_code_block(out, uk_text_bytes(&notices.text));
}
