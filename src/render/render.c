/* Chooses the renderer for a report and a format. */
#include "render/render.h"

#include <stdlib.h>

typedef struct render_call {
  const unknot_report *report;
  const char *json; /* instead of a report */
  size_t length;
  cJSON *parsed;
  unknot_format format;
  char **text;
} render_call;

static void put_notices(uk_pen *pen, const cJSON *report) {
  UK_JSON_EACH(notice, report, "notices") {
    const char *severity = uk_json_string(notice, "severity");
    uk_pen_quote(pen, uk_severity_ink(severity), severity);
    uk_pen_put(pen, UK_PLAIN, ": ");
    uk_pen_quote(pen, strcmp(severity, "note") == 0 ? UK_PLAIN : UK_BOLD, uk_json_string(notice, "message"));
    uk_pen_put(pen, UK_PLAIN, "\n");
  }
}

void uk_text_report(uk_pen *pen, const cJSON *report, const uk_listing *listing) {
  static const struct {
    const char *command;
    void (*put)(uk_pen *, const cJSON *);
  } renderers[] = {{"fix", uk_text_fix},
                   {"diff", uk_text_diff},
                   {"blame", uk_text_blame},
                   {"explain", uk_text_explain},
                   {"extract", uk_text_extract}};
  size_t i = 0;
  while (i < UK_COUNT(renderers) && !uk_json_is(report, "command", renderers[i].command)) i++;
  if (i < UK_COUNT(renderers))
    renderers[i].put(pen, report);
  else if (uk_json_is(report, "command", "sort"))
    uk_text_sort(pen, report, listing);
  else
    uk_text_check(pen, report);
  put_notices(pen, report);
}

/* The order is printed an item at a time, since a tree of it would be many times the size of its text. */
static void put_json(uk_text *out, const cJSON *report, const uk_listing *listing) {
  uk_json_print(out, report);
  if (listing->order) {
    out->count--; /* reopens the object */
    uk_put(out, ",\"order\":[");
    for (uint32_t i = 0; i < listing->count; i++) {
      if (i > 0) uk_put(out, ",");
      uk_json_print(out, &(cJSON){.type = cJSON_String, .valuestring = (char *)listing->labels[i]});
    }
    uk_put(out, "],\"order_indices\":[");
    for (uint32_t i = 0; i < listing->count; i++) uk_print(out, i > 0 ? ",%u" : "%u", listing->order[i]);
    uk_put(out, "]}");
  }
  uk_put(out, "\n");
}

static void render(uk_job *job, void *argument) {
  render_call *call = argument;
  uk_require_argument(job, call->text, "text");
  *call->text = NULL;
  if (call->json) call->parsed = cJSON_ParseWithLength(call->json, call->length);
  const cJSON *report = call->report ? call->report->json : call->parsed;
  if (!cJSON_IsObject(report) || uk_json_number(report, "schema") != 1)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "expected a report of unknot, with \"schema\": 1");
  const uk_listing *listing = call->report ? &call->report->listing : &(uk_listing){0};

  uk_pen pen = {.text.arena = uk_arena_new(job), .has_color = call->format == UNKNOT_FORMAT_COLOR_TEXT};
  switch (call->format) {
  case UNKNOT_FORMAT_TEXT:
  case UNKNOT_FORMAT_COLOR_TEXT: uk_text_report(&pen, report, listing); break;
  case UNKNOT_FORMAT_JSON: put_json(&pen.text, report, listing); break;
  case UNKNOT_FORMAT_DOT: uk_render_dot(&pen.text, report); break;
  case UNKNOT_FORMAT_MARKDOWN: uk_render_markdown(&pen.text, report); break;
  case UNKNOT_FORMAT_GITHUB: uk_render_github(&pen.text, report); break;
  case UNKNOT_FORMAT_SARIF: uk_render_sarif(&pen.text, report); break;
  default: uk_fail(job, UNKNOT_INVALID_ARGUMENT, "unknown format %d", (int)call->format);
  }
  const char *text = uk_text_string(&pen.text);
  *call->text = malloc((size_t)pen.text.count + 1);
  if (!*call->text) uk_fail(job, UNKNOT_OUT_OF_MEMORY, "%s", unknot_status_text(UNKNOT_OUT_OF_MEMORY));
  memcpy(*call->text, text, (size_t)pen.text.count + 1);
}

unknot_status unknot_report_render(const unknot_report *self, unknot_format format, char **text, unknot_error *error) {
  return uk_run(render, &(render_call){.report = self, .format = format, .text = text}, error);
}

unknot_status unknot_json_render(const char *json, size_t length, unknot_format format, char **text,
                                 unknot_error *error) {
  render_call call = {.json = json, .length = length, .format = format, .text = text};
  unknot_status status = uk_run(render, &call, error);
  cJSON_Delete(call.parsed);
  return status;
}
