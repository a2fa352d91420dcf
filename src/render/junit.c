/* JUnit's XML: a test suite for each report, and a test case for each finding. A report with no failure also gets a
 * case that passes, so that a sound model is counted. */
#include "render/annotation.h"

/* XML 1.0 has no way to spell most control characters, so they are spelled as on a terminal. */
static void put_xml(uk_printer *out, uk_arena *scratch, const char *text) {
  uk_text shown = {.arena = scratch};
  while (*text) {
    size_t length = strcspn(text, "\n");
    uk_put_escaped(&shown, (uk_bytes){text, length});
    text += length;
    if (*text) uk_append(&shown, (uk_bytes){text++, 1});
  }
  for (const char *rest = uk_text_string(&shown); *rest;) {
    size_t plain = strcspn(rest, "<>&\"");
    uk_append(&out->text, (uk_bytes){rest, plain});
    rest += plain;
    if (!*rest) break;
    uk_put(&out->text, *rest == '<' ? "&lt;" : *rest == '>' ? "&gt;" : *rest == '&' ? "&amp;" : "&quot;");
    rest++;
  }
}

static void put_attribute(uk_printer *out, uk_arena *scratch, const char *name, const char *value) {
  uk_text line = {.arena = scratch};
  uk_put_escaped(&line, uk_bytes_of(value));
  uk_print(&out->text, " %s=\"", name);
  put_xml(out, scratch, uk_text_string(&line));
  uk_put(&out->text, "\"");
}

/* A warning fails only a strict check, which is one that fails with no error. */
static bool fails(const unknot_report *report, const uk_finding_record *finding) {
  bool is_strict = report->verdict == UNKNOT_VERDICT_OK && report->exit_status != 0;
  return finding->severity == UNKNOT_ERROR || (finding->severity == UNKNOT_WARNING && is_strict);
}

static bool is_unreadable(const unknot_report *report) {
  return report->has_stats && report->verdict == UNKNOT_VERDICT_UNREADABLE;
}

static void put_case(uk_printer *out, const uk_annotation *annotation) {
  const uk_finding_record *finding = annotation->finding;
  uk_arena *scratch = annotation->scratch;
  bool is_failure = fails(annotation->report, finding);
  const char *element = !is_failure ? "system-out" : is_unreadable(annotation->report) ? "error" : "failure";
  uk_put(&out->text, "    <testcase");
  put_attribute(out, scratch, "classname", uk_or(annotation->file, "the model"));
  put_attribute(out, scratch, "name",
                uk_format(scratch, "%u. %s[%s]", finding->number, uk_severity_name(finding->severity), finding->code));
  if (*annotation->file) put_attribute(out, scratch, "file", annotation->file);
  if (finding->line) uk_print(&out->text, " line=\"%u\"", finding->line);
  uk_print(&out->text, ">\n      <%s", element);
  if (is_failure) {
    put_attribute(out, scratch, "type", finding->code);
    put_attribute(out, scratch, "message", finding->message);
  }
  uk_put(&out->text, ">");
  put_xml(out, scratch, annotation->text);
  uk_print(&out->text, "</%s>\n    </testcase>\n", element);
}

void uk_render_junit(uk_printer *out, const unknot_report *report) {
  const char *name = uk_or(report->file, report->command);
  uint32_t failed = 0;
  UK_EACH_RECORD(uk_finding_record, finding, report->findings) failed += fails(report, finding);
  uint32_t errors = is_unreadable(report) ? failed : 0;
  uk_put(&out->text, "  <testsuite");
  put_attribute(out, out->text.arena, "name", name);
  uk_print(&out->text, " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"0\">\n",
           report->findings.count + (failed == 0), failed - errors, errors);
  if (failed == 0) {
    uk_put(&out->text, "    <testcase");
    put_attribute(out, out->text.arena, "classname", name);
    put_attribute(out, out->text.arena, "name", report->command);
    uk_put(&out->text, "/>\n");
  }
  uk_write_annotations(out, report, put_case);
  uk_put(&out->text, "  </testsuite>\n");
}
