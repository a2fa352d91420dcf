#include "render/annotation.h"

#include "render/command.h"

#include <inttypes.h>

enum { LISTED_PLACES = 10 };

static void put_line(uk_text *text, const char *label, const char *line) {
  if (!*line) return;
  uk_put(text, label);
  uk_put_escaped(text, uk_bytes_of(line));
}

static void put_name(uk_text *text, const char *separator, const char *name) {
  uk_put(text, separator);
  uk_put(text, uk_show(text->arena, uk_bytes_of(name)));
}

static void put_source(uk_text *text, const uk_source_record *source) {
  if (!source) return;
  put_name(text, " (", source->file);
  uk_print(text, ":%" PRIu64 ")", source->line);
}

/* The last edge is the one most likely at fault, so a long path keeps it. */
static void put_path(uk_text *text, const uk_finding_record *finding) {
  uint32_t listed = 0;
  UK_EACH_RECORD(uk_step_record, step, finding->path) {
    bool is_last = step + 1 == step_end;
    if (listed >= LISTED_PLACES && !is_last) continue;
    if (is_last && finding->path_length > listed + 1)
      uk_print(text, " -> (%s more)", uk_number(text->arena, finding->path_length - listed - 1));
    put_name(text, listed++ ? " -> " : "\npath: ", step->from);
    put_source(text, step->source);
    if (is_last) put_name(text, " -> ", step->to);
  }
}

static void put_sites(uk_text *text, const uk_finding_record *finding) {
  uint32_t listed = UK_MIN(finding->sites.count, LISTED_PLACES);
  for (uint32_t i = 0; i < listed; i++) {
    const uk_site_record *site = &finding->sites.at[i];
    uk_put(text, "\n-");
    if (site->at.node) put_name(text, " ", site->at.node);
    put_line(text, " ", site->label);
    if (strcmp(site->at.graph->shown, finding->graph->shown) != 0) put_line(text, ", in ", site->at.graph->shown);
    put_source(text, site->at.source);
  }
  if (listed > 0 && finding->site_count > listed)
    uk_print(text, "\n- and %s more", uk_number(text->arena, finding->site_count - listed));
}

static const char *text_of(uk_arena *arena, const uk_finding_record *finding, const char *file,
                           const uk_feed_record *feed) {
  uk_text text = {.arena = arena};
  put_line(&text, "", finding->message);
  put_line(&text, "\ngraph: ", finding->graph->shown);
  for (uint32_t i = 0; i < UK_MIN(finding->values.count, LISTED_PLACES); i++) {
    const uk_operand_record *value = &finding->values.at[i];
    put_name(&text, "\nvalue: ", value->name);
    put_line(&text, " is ", value->type);
    put_line(&text, ", ", value->origin);
    put_source(&text, value->at.source);
  }
  (finding->path.count > 0 ? put_path : put_sites)(&text, finding);
  for (uint32_t i = 0; i < finding->notes.count; i++) put_line(&text, "\nnote: ", finding->notes.at[i]);
  put_line(&text, "\nhelp: ", finding->help);
  /* Every finding has an annotation, so a long feed is not repeated in each. */
  bool is_long = feed && feed->inputs.count + feed->dims.count > LISTED_PLACES;
  UK_EACH_RECORD(uk_action, action, finding->actions) {
    uk_print(&text, "\n%s: %s", is_long && action->with_feed ? "run, with the same inputs" : "run",
             uk_show_command(arena, action, file, is_long ? NULL : feed));
  }
  return uk_text_string(&text);
}

void uk_write_annotations(uk_printer *out, const unknot_report *report,
                          void (*write)(uk_printer *out, const uk_annotation *annotation)) {
  uk_arena *scratch = uk_arena_new(out->text.arena->job);
  UK_EACH_RECORD(uk_finding_record, finding, report->findings) {
    const char *file = uk_or(report->file, finding->history ? finding->history->file : "");
    while (strncmp(file, "./", 2) == 0) file += 1 + strspn(file + 1, "/");
    write(out, &(uk_annotation){report, finding, file, text_of(scratch, finding, file, report->feed), scratch});
    uk_printer_drain(out);
    uk_arena_clear(scratch);
  }
}
