/* The text form of extract. */
#include "extract/extract_report.h"
#include "render/render.h"

enum { SHOWN_STEPS = 20, SHOWN_PORTS = 12 };

static void write_path_node(uk_printer *out, const char *name, bool is_inside) {
  uk_write(out, UK_PLAIN, "   ");
  uk_write_name(out, UK_BOLD, name);
  uk_write_line(out, "", UK_DIM, is_inside ? "  in the segment" : "  outside");
}

static void write_reentry(uk_printer *out, const uk_reentry *reentry) {
  uint32_t shown = UK_MIN(reentry->path.count, SHOWN_STEPS);
  uk_write(out, UK_YELLOW, "warning");
  uk_write_line(out, ": ", UK_BOLD, reentry->message);
  uk_write(out, UK_PLAIN, "\n");
  for (uint32_t i = 0; i < shown; i++) {
    const uk_reentry_step *step = &reentry->path.at[i];
    if (i == 0) write_path_node(out, step->from, true);
    uk_write(out, UK_BLUE, "     │ ");
    uk_write_name(out, UK_PLAIN, step->value);
    uk_write(out, UK_PLAIN,
             strcmp(step->kind, "control") == 0   ? ", a control edge\n"
             : strcmp(step->kind, "capture") == 0 ? ", read inside a subgraph\n"
                                                  : "\n");
    write_path_node(out, step->to, i + 1 == reentry->length);
  }
  if (reentry->length > shown)
    uk_print(&out->text, "   … %s in all\n", uk_counted(out->text.arena, reentry->length, "step"));
  uk_write(out, UK_GREEN, "\n  help");
  uk_write_line(out, ": ", UK_PLAIN, reentry->help);
  uk_write(out, UK_PLAIN, "\n");
}

static void write_mapping(uk_printer *out, const uk_extract_report *self) {
  uk_write_line(out, "", UK_BOLD, "Keep this mapping to yourself. The extract does not hold it.");
  for (uint32_t i = 0; i < self->mapping.count; i++) {
    const uk_alias_record *alias = &self->mapping.at[i];
    uk_write_escaped(out, UK_DIM, uk_format(out->text.arena, "  %-10s", alias->kind));
    uk_write_escaped(out, UK_BOLD, uk_format(out->text.arena, "%-9s ", alias->name));
    uk_write_escaped(out, UK_PLAIN, alias->original);
    uk_write(out, UK_PLAIN, "\n");
  }
  uk_write(out, UK_PLAIN, "\n");
}

/* Writes what comes before the port at `index` of `count`, and says whether to write the port. */
static bool lead_port(uk_printer *out, const char *heading, uint32_t index, uint32_t count) {
  if (index < UK_MIN(count, SHOWN_PORTS)) {
    uk_write(out, UK_PLAIN, index == 0 ? heading : ", ");
    return true;
  }
  if (count > index) uk_print(&out->text, " and %s more", uk_number(out->text.arena, count - index));
  if (count > 0) uk_write(out, UK_PLAIN, "\n");
  return false;
}

static void write_ports(uk_printer *out, const uk_extract_report *self) {
  for (uint32_t i = 0; lead_port(out, "  inputs: ", i, self->inputs.count); i++) {
    const uk_input_record *input = &self->inputs.at[i];
    uk_write_name(out, UK_PLAIN, input->name);
    if (strcmp(input->name, input->value) == 0) continue;
    uk_write(out, UK_PLAIN, " for ");
    uk_write_name(out, UK_PLAIN, input->value);
  }
  for (uint32_t i = 0; lead_port(out, "  outputs: ", i, self->outputs.count); i++)
    uk_write_name(out, UK_PLAIN, self->outputs.at[i]);
}

void uk_text_extract(uk_printer *out, const unknot_report *report) {
  const uk_extract_report *self = report->details;
  if (!self->is_written) {
    uk_text_check(out, report);
    return;
  }
  uk_arena *arena = out->text.arena;
  const char *file = uk_or(report->output, "the extract");
  if (self->mapping.count > 0) write_mapping(out, self);
  uk_text_findings(out, report, file);
  if (self->reentry) write_reentry(out, self->reentry);

  if (file == report->output) uk_write(out, UK_PLAIN, "Wrote ");
  uk_write_escaped(out, UK_BOLD, file);
  uk_print(&out->text, ": %s%s, ", uk_counted(arena, self->bytes, "byte"),
           self->anonymized ? ", anonymous"
           : self->weights  ? ""
                            : ", without weights");
  uk_text_tally(out, report);
  uk_write(out, UK_PLAIN, "\n");
  if (self->finding)
    uk_write_line(out, "  ", UK_PLAIN,
                  uk_format(arena, "Its finding %s is the model's finding %s (%s).",
                            uk_number(arena, self->finding->shown_as), uk_number(arena, self->finding->number),
                            self->finding->code));
  else
    write_ports(out, self);
}
