/* The fix command: one model, or many in turn. */
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/options.h"
#include "cli/output.h"
#include "files/file.h"
#include "files/kinds.h"
#include "files/save.h"
#include "files/walk.h"
#include "render/amend.h"

static void repair(uk_cli *cli, unknot_model *model, const char *path) {
  uk_words pairs = cli->arguments.values[UK_FLAG_RENAME], guesses = cli->arguments.values[UK_FLAG_GUESS];
  unknot_rename *renames = UK_NEW(cli->arena, unknot_rename, pairs.count / 2);
  for (uint32_t i = 0; i < pairs.count; i += 2) renames[i / 2] = (unknot_rename){pairs.at[i], pairs.at[i + 1]};
  uk_model_options given = uk_options_for(cli, path);
  unknot_check_options check = uk_options_fit(&given, model);
  unknot_fix_options options = {.struct_size = sizeof options,
                                .target = check.target,
                                .target_version = check.target_version,
                                .provider = check.provider,
                                .dims = check.dims,
                                .dim_count = check.dim_count,
                                .inputs = check.inputs,
                                .input_count = check.input_count,
                                .guesses = guesses.at,
                                .guess_count = guesses.count,
                                .renames = renames,
                                .rename_count = pairs.count / 2,
                                .only = check.only};
  uk_cli_require(cli, unknot_fix(model, &options, &cli->report, &cli->error));
}

static void fix_one(uk_cli *cli, const char *path) {
  repair(cli, uk_cli_read_model(cli, 0, path), path);
  if (cli->arguments.given[UK_FLAG_DRY_RUN])
    uk_require(cli->arena->job, uk_report_notice(cli->report, UNKNOT_NOTE, "This was a dry run: nothing was written."));
  else
    uk_cli_save(cli);
  uk_cli_print_report(cli, cli->report);
}

typedef enum outcome { REPAIRED, SOUND, ERRORS_LEFT, FAILED, NOT_WRITABLE, SKIPPED, OUTCOME_COUNT } outcome;

typedef struct attempt {
  uk_cli *cli;
  const uk_input *input;
  outcome outcome;
} attempt;

/* A report lists its changes before it names its file. The line is ended as the report is set off. */
static void print_heading(uk_cli *cli, const char *path) {
  uk_cli_separate(cli, false);
  uk_console_write(&cli->console, UK_STDOUT, uk_format(cli->arena, "==> %s <==", uk_path_show(cli->arena, path)));
}

static void fix_input(uk_job *job, void *argument) {
  attempt *self = argument;
  uk_cli *cli = self->cli;
  cli->arena = uk_arena_new(job);
  unknot_model *model = uk_cli_read_model(cli, 0, self->input->path);
  bool is_companion = uk_is_companion(cli->files[0], model);
  if (self->input->was_found && (is_companion || (model->format && model->format->read_only_help))) {
    self->outcome = is_companion ? SKIPPED : NOT_WRITABLE;
    return;
  }
  repair(cli, model, self->input->path);
  int status = unknot_report_exit_status(cli->report);
  bool changes = uk_rewrites_source(cli->report, &cli->files[0]->source);
  if (changes && cli->arguments.given[UK_FLAG_IN_PLACE]) uk_cli_save(cli);
  bool is_text = uk_cli_prints(cli, UNKNOT_FORMAT_TEXT);
  /* Among many, a model with nothing to repair needs no words. */
  bool is_news = changes || status != 0;
  if (is_news && is_text) print_heading(cli, self->input->path);
  if (is_news || !is_text) uk_cli_print_report(cli, cli->report);
  self->outcome = status == UK_EXIT_TROUBLE ? FAILED : status != 0 ? ERRORS_LEFT : changes ? REPAIRED : SOUND;
}

/* Each model is a job of its own, so that one that fails does not stop the rest. */
static outcome try_input(uk_cli *cli, const uk_input *input) {
  uk_arena *arena = cli->arena;
  attempt self = {cli, input, FAILED};
  unknot_error error;
  unknot_status status = uk_run(fix_input, &self, &error);
  cli->arena = arena;
  uk_cli_release(cli);
  if (status == UNKNOT_OK) return self.outcome;
  const char *shown = uk_path_show(arena, input->path);
  bool names_path = strstr(error.message, shown) != NULL;
  uk_console_complain(&cli->console, "%s%s%s", names_path ? "" : shown, names_path ? "" : ": ", error.message);
  cli->exit_status = UK_EXIT_TROUBLE;
  return FAILED;
}

static void summarize(uk_cli *cli, const uk_inputs *inputs, const uint32_t counts[OUTCOME_COUNT]) {
  bool is_dry = cli->arguments.given[UK_FLAG_DRY_RUN];
  const char *words[SKIPPED] = {is_dry ? "can be repaired" : "repaired", "with nothing to repair",
                                is_dry ? "with errors that would be left" : "with errors left", "failed",
                                "in a format that fix does not write"};
  uint32_t total = 0;
  uk_text parts = {.arena = cli->arena};
  for (outcome kind = 0; kind < SKIPPED; kind++) {
    if (counts[kind] > 0)
      uk_print(&parts, "%s%s %s", total == 0 ? ": " : "; ", uk_number(cli->arena, counts[kind]), words[kind]);
    total += counts[kind];
  }
  uk_put(&parts, uk_describe_skipped(cli->arena, inputs, 0));
  uk_cli_separate(cli, false);
  uk_console_write(&cli->console, uk_cli_prints(cli, UNKNOT_FORMAT_TEXT) ? UK_STDOUT : UK_STDERR,
                   uk_format(cli->arena, "Read %s%s.\n%s", uk_counted(cli->arena, total, "model"),
                             uk_text_string(&parts), is_dry ? "This was a dry run: nothing was written.\n" : ""));
}

static void fix_many(uk_cli *cli) {
  uk_inputs inputs = uk_gather_inputs(cli);
  uint32_t counts[OUTCOME_COUNT] = {0};
  for (uint32_t i = 0; i < inputs.list.count; i++) {
    if (cli->console.output_failure) {
      cli->exit_status = UK_EXIT_TROUBLE;
      return;
    }
    outcome result = try_input(cli, &inputs.list.at[i]);
    counts[result]++;
    inputs.has_model[inputs.list.at[i].origin] |= result != SKIPPED;
    uk_console_progress(&cli->console, "Read", i + 1, inputs.list.count, "files");
  }
  uk_require_models(cli, &inputs);
  if (inputs.list.count > 0) summarize(cli, &inputs, counts);
  if (counts[NOT_WRITABLE] > 0 && counts[NOT_WRITABLE] + counts[SKIPPED] == inputs.list.count)
    cli->exit_status = UK_EXIT_TROUBLE;
}

void uk_run_fix(uk_cli *cli) {
  const uk_arguments *arguments = &cli->arguments;
  uk_read_settings(cli);
  const char *path =
      arguments->operands.count == 1 && !arguments->given[UK_FLAG_FILES_FROM] ? arguments->operands.at[0] : NULL;
  bool is_one = path && !arguments->given[UK_FLAG_FORCE_EXCLUDE] &&
                (strcmp(path, "-") == 0 || !uk_is_folder_of_models(cli->arena, path));
  if (is_one || arguments->given[UK_FLAG_OUTPUT])
    fix_one(cli, path);
  else
    fix_many(cli);
}
