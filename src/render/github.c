/* Workflow commands for GitHub Actions: one line for each finding. */
#include "render/annotation.h"
#include "render/render.h"

#include <inttypes.h>

/* The runner decodes only these, and the last two only in a property. */
#define MESSAGE_ESCAPES "%\r\n"
#define PROPERTY_ESCAPES MESSAGE_ESCAPES ":,"

static void put_encoded(uk_text *out, const char *text, const char *escapes) {
  while (*text) {
    size_t plain = strcspn(text, escapes);
    uk_put_escaped(out, (uk_bytes){text, plain});
    text += plain;
    if (*text) uk_print(out, "%%%02X", (unsigned char)*text++);
  }
}

static void put_place(uk_text *out, const cJSON *finding, const char *file) {
  uint64_t line = uk_json_number(finding, "line");
  uk_put(out, "file=");
  put_encoded(out, file, PROPERTY_ESCAPES);
  if (line) uk_print(out, ",line=%" PRIu64, line);
  uk_put(out, ",");
}

void uk_render_github(uk_text *out, const cJSON *report) {
  const char *file = uk_annotation_file(report);
  UK_JSON_EACH(finding, report, "findings") {
    const char *severity = uk_annotation_severity(finding);
    uk_print(out, "::%s ", strcmp(severity, "note") == 0 ? "notice" : severity);
    if (*file) put_place(out, finding, file);
    uk_put(out, "title=");
    put_encoded(out, uk_format(out->arena, "unknot: %s", uk_json_string(finding, "code")), PROPERTY_ESCAPES);
    uk_put(out, "::");
    /* A job's log shows the message alone. */
    if (*file) put_encoded(out, uk_format(out->arena, "%s: ", uk_show(out->arena, uk_bytes_of(file))), MESSAGE_ESCAPES);
    put_encoded(out, uk_annotation_text(out->arena, finding), MESSAGE_ESCAPES);
    uk_put(out, "\n");
  }
}
