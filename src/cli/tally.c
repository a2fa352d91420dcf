#include "cli/tally.h"

#include "files/path.h"
#include "findings/report.h"

void uk_tally_init(uk_tally *self, uk_arena *arena) {
  *self = (uk_tally){.arena = arena, .inputs.found.arena = arena, .dims.found.arena = arena};
  uk_names_init(&self->limits, arena);
  uk_names_init(&self->inputs.given, arena);
  uk_names_init(&self->dims.given, arena);
}

static void note(uk_setting_names *self, const char *text, bool is_found) {
  uk_name name = uk_intern(&self->given, uk_bytes_of(text));
  if (is_found) uk_name_mark(&self->found, name, 1);
}

void uk_tally_inputs(uk_tally *self, const uk_model_options *options, bool are_found) {
  for (uint32_t i = 0; i < options->inputs.count - options->flag_input_count; i++)
    note(&self->inputs, options->inputs.at[i].name, are_found);
  for (uint32_t i = 0; i < options->dims.count - options->flag_dim_count; i++)
    note(&self->dims, options->dims.at[i].name, are_found);
}

static void warn(const uk_setting_names *self, uk_cli *cli, const char *measure, const char *thing) {
  for (uk_name name = 1; name < self->given.texts.count; name++) {
    if (uk_name_marked(&self->found, name)) continue;
    uk_console_complain(&cli->console,
                        "warning: %s gives a %s for \"%s\", but no model that was checked with it has such %s; "
                        "'unknot info' lists a model's inputs",
                        uk_path_show(cli->arena, cli->config.json.path), measure,
                        uk_show(cli->arena, uk_names_bytes(&self->given, name)), thing);
  }
}

void uk_tally_warn_of_inputs(const uk_tally *self, uk_cli *cli) {
  if (self->models == 0) return;
  warn(&self->inputs, cli, "shape", "an input");
  warn(&self->dims, cli, "size", "a dimension");
}

void uk_tally_add(uk_tally *self, const char *path, const unknot_report *report) {
  self->models++;
  self->by_verdict[report->verdict]++;
  self->with_warnings += report->verdict == UNKNOT_VERDICT_OK && report->counts[UNKNOT_WARNING] > 0;
  if (!report->limit || !*report->limit) return;
  uk_name name = uk_intern(&self->limits, uk_bytes_of(report->limit));
  if (name > self->limit_uses.count) UK_PUSH(self->arena, self->limit_uses, (uk_limit_use){path, 0});
  self->limit_uses.at[name - 1].count++;
}

const char *uk_tally_limits(const uk_tally *self) {
  uk_text text = {.arena = self->arena};
  for (uint32_t i = 0; i < self->limit_uses.count; i++) {
    uk_limit_use use = self->limit_uses.at[i];
    if (use.count < self->by_verdict[UNKNOT_VERDICT_OK])
      uk_print(&text, "%s%s: ", uk_path_show(self->arena, use.first_file),
               use.count > 1 ? uk_format(self->arena, " and %s more", uk_number(self->arena, use.count - 1)) : "");
    uk_put_escaped(&text, uk_names_bytes(&self->limits, i + 1));
    uk_put(&text, "\n");
  }
  return uk_text_string(&text);
}

const char *uk_tally_summary(const uk_tally *self, const uk_inputs *inputs) {
  uk_arena *arena = self->arena;
  static const char *const verdicts[] = {"ok", "unsorted", "invalid", "unreadable"};
  uk_text text = {.arena = arena};
  uk_print(&text, "Checked %s", uk_counted(arena, self->models, "model"));
  const char *separator = ": ";
  for (size_t verdict = 0; verdict < UK_COUNT(verdicts); verdict++) {
    if (self->by_verdict[verdict] == 0) continue;
    uk_print(&text, "%s%s %s", separator, uk_number(arena, self->by_verdict[verdict]), verdicts[verdict]);
    if (verdict == UNKNOT_VERDICT_OK && self->with_warnings > 0)
      uk_print(&text, " (%s with warnings)", uk_number(arena, self->with_warnings));
    separator = ", ";
  }
  uk_print(&text, "%s.\n", uk_describe_skipped(arena, inputs, self->skipped));
  return uk_text_string(&text);
}
