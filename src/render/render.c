/* Chooses the renderer for a report and a format. */
#include "render/render.h"

#include "compare/records.h"
#include "explain/explain_report.h"
#include "extract/extract_report.h"
#include "info/info_report.h"
#include "render/document.h"

#include <stdlib.h>

const uk_report_kind *uk_report_kind_of(const unknot_report *report) {
  static const uk_report_kind kinds[] = {
      {"check", uk_text_check, NULL, 0},
      {"sort", uk_text_sort, NULL, 0},
      {"info", uk_text_info, uk_map_info_report, sizeof(uk_info_report)},
      {"fix", uk_text_fix, NULL, 0},
      {"convert", uk_text_convert, NULL, 0},
      {"diff", uk_text_diff, uk_map_diff, sizeof(uk_diff_report)},
      {"blame", uk_text_blame, uk_map_blame, sizeof(uk_blame_report)},
      {"explain", uk_text_explain, uk_map_explain_report, sizeof(uk_explain_report)},
      {"extract", uk_text_extract, uk_map_extract_report, sizeof(uk_extract_report)},
  };
  for (size_t i = 0; i < UK_COUNT(kinds); i++)
    if (strcmp(report->command, kinds[i].command) == 0) return &kinds[i];
  return kinds;
}

const char *uk_document_opening(uk_arena *arena, unknot_format format) {
  if (format == UNKNOT_FORMAT_SARIF) return uk_sarif_opening(arena);
  return format == UNKNOT_FORMAT_JUNIT ? "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"unknot\">\n"
                                       : "";
}

const char *uk_document_separator(unknot_format format) { return format == UNKNOT_FORMAT_SARIF ? ",\n" : ""; }

const char *uk_document_closing(unknot_format format) {
  return format == UNKNOT_FORMAT_SARIF ? "\n]}]}\n" : format == UNKNOT_FORMAT_JUNIT ? "</testsuites>\n" : "";
}

typedef struct render_call {
  const unknot_report *report;
  cJSON *saved; /* instead of a report */
  unknot_format format;
  bool is_part;
  uk_sink *write; /* or else: */
  char **text;
  void *context;
} render_call;

static void render(uk_job *job, void *argument) {
  static uk_renderer *const renderers[] = {
      [UNKNOT_FORMAT_TEXT] = uk_render_text,         [UNKNOT_FORMAT_COLOR_TEXT] = uk_render_text,
      [UNKNOT_FORMAT_JSON] = uk_render_json,         [UNKNOT_FORMAT_DOT] = uk_render_dot,
      [UNKNOT_FORMAT_MARKDOWN] = uk_render_markdown, [UNKNOT_FORMAT_GITHUB] = uk_render_github,
      [UNKNOT_FORMAT_SARIF] = uk_render_sarif,       [UNKNOT_FORMAT_CONCISE] = uk_render_concise,
      [UNKNOT_FORMAT_JUNIT] = uk_render_junit};
  const render_call *call = argument;
  if (!call->write) {
    uk_require_argument(job, call->text, "the text's destination");
    *call->text = NULL;
  }
  if (!call->report && uk_json_number(call->saved, "schema") != 1)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "expected a report of unknot, with \"schema\": 1");
  if ((unsigned)call->format >= UK_COUNT(renderers))
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "unknown format %d", (int)call->format);

  uk_printer out = {{.arena = uk_arena_new(job)}, call->write, call->context, call->format == UNKNOT_FORMAT_COLOR_TEXT};
  if (!call->is_part) uk_put(&out.text, uk_document_opening(out.text.arena, call->format));
  if (call->saved && call->format == UNKNOT_FORMAT_JSON) { /* which keeps the fields of later releases */
    uk_json_print(&out.text, call->saved);
    uk_put(&out.text, "\n");
  } else {
    renderers[call->format](&out, call->saved ? uk_report_from_json(job, call->saved) : call->report);
  }
  if (!call->is_part) uk_put(&out.text, uk_document_closing(call->format));
  uk_printer_flush(&out);
  if (call->write) return;
  *call->text = strdup(uk_text_string(&out.text));
  if (!*call->text) uk_require(job, UNKNOT_OUT_OF_MEMORY);
}

unknot_status unknot_report_write(const unknot_report *self, unknot_format format, uk_sink *write, void *context,
                                  unknot_error *error) {
  return uk_run(render, &(render_call){.report = self, .format = format, .write = write, .context = context}, error);
}

unknot_status uk_report_write_part(const unknot_report *self, unknot_format format, uk_sink *write, void *context,
                                   unknot_error *error) {
  render_call call = {.report = self, .format = format, .is_part = true, .write = write, .context = context};
  return uk_run(render, &call, error);
}

unknot_status unknot_report_render(const unknot_report *self, unknot_format format, char **text, unknot_error *error) {
  return uk_run(render, &(render_call){.report = self, .format = format, .text = text}, error);
}

unknot_status unknot_json_render(const char *json, size_t length, unknot_format format, char **text,
                                 unknot_error *error) {
  render_call call = {.saved = cJSON_ParseWithLength(json, length), .format = format, .text = text};
  unknot_status status = uk_run(render, &call, error);
  cJSON_Delete(call.saved);
  return status;
}
