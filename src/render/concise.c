/* One line for each finding, as compilers write them and editors read them. */
#include "render/annotation.h"

static void put_finding(uk_printer *out, const uk_annotation *annotation) {
  const uk_finding_record *finding = annotation->finding;
  const char *graph = finding->graph->shown;
  uk_write_escaped(out, UK_PLAIN, uk_or(annotation->file, "the model"));
  if (finding->line) uk_print(&out->text, ":%u", finding->line);
  uk_print(&out->text, ": %s[", uk_severity_name(finding->severity));
  uk_write_escaped(out, UK_PLAIN, finding->code);
  uk_write(out, UK_PLAIN, "]: ");
  uk_write_escaped(out, UK_PLAIN, finding->message);
  if (finding->path.count > 0) { /* a cycle's message names no node */
    const uk_step_record *last = &finding->path.at[finding->path.count - 1];
    uk_write_escaped(out, UK_PLAIN, uk_format(annotation->scratch, " (%s -> %s)", last->from, last->to));
  } else if (finding->nodes.count > 0 && !uk_bytes_among(uk_bytes_of(finding->nodes.at[0]), finding->message)) {
    uk_write_escaped(out, UK_PLAIN, uk_format(annotation->scratch, " (at %s)", finding->nodes.at[0]));
  }
  if (*graph && strcmp(graph, "main") != 0)
    uk_write_escaped(out, UK_PLAIN, uk_format(annotation->scratch, ", in %s", graph));
  uk_write(out, UK_PLAIN, "\n");
}

void uk_render_concise(uk_printer *out, const unknot_report *report) { uk_write_annotations(out, report, put_finding); }
