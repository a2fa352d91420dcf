/* Workflow commands for GitHub Actions: one line for each finding. */
#include "render/annotation.h"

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

static void put_command(uk_printer *printer, const uk_annotation *annotation) {
  const uk_finding_record *finding = annotation->finding;
  const char *file = annotation->file;
  uk_arena *scratch = annotation->scratch;
  uk_text *out = &printer->text;
  uk_print(out, "::%s ", finding->severity == UNKNOT_NOTE ? "notice" : uk_severity_name(finding->severity));
  if (*file) {
    uk_put(out, "file=");
    put_encoded(out, file, PROPERTY_ESCAPES);
    if (finding->line) uk_print(out, ",line=%u", finding->line);
    uk_put(out, ",");
  }
  uk_put(out, "title=");
  put_encoded(out, uk_format(scratch, "unknot: %s", finding->code), PROPERTY_ESCAPES);
  uk_put(out, "::");
  /* A job's log shows the message alone. */
  if (*file) put_encoded(out, uk_format(scratch, "%s: ", uk_show(scratch, uk_bytes_of(file))), MESSAGE_ESCAPES);
  put_encoded(out, annotation->text, MESSAGE_ESCAPES);
  uk_put(out, "\n");
}

void uk_render_github(uk_printer *out, const unknot_report *report) { uk_write_annotations(out, report, put_command); }
