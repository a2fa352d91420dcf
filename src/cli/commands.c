/* The commands that give one report: all but check. */
#include "cli/commands.h"

#include "files/file.h"
#include "files/save.h"
#include "files/stages.h"
#include "render/amend.h"

static bool wants_json(const uk_cli *cli) { return cli->arguments.numbers[UK_FLAG_FORMAT] == UNKNOT_FORMAT_JSON; }

/* /dev/stdout is a link that may lead to a plain file, which must be written to and not replaced. */
static bool writes_model_to_stdout(const uk_cli *cli) {
  const char *output = uk_flag_value(&cli->arguments, UK_FLAG_OUTPUT);
  return output && uk_bytes_among(uk_bytes_of(output), "- /dev/stdout /dev/fd/1 /proc/self/fd/1");
}

static void print_report(uk_cli *cli) {
  int file = writes_model_to_stdout(cli) ? UK_STDERR : UK_STDOUT;
  char *text = NULL;
  uk_cli_require(cli, unknot_report_render(cli->report, uk_cli_format(cli, file), &text, &cli->error));
  uk_cli_write_report(cli, file, text);
  unknot_text_free(text);
  cli->exit_status = unknot_report_exit_status(cli->report);
}

/* A script that asked for JSON gets a report even of a file that cannot be opened. */
static const unknot_source *open_operand(uk_cli *cli, size_t index) {
  const char *path = cli->arguments.operands.at[index];
  unknot_error error;
  if (uk_open_input(path, &cli->files[index], &error) == UNKNOT_OK) return &cli->files[index]->source;
  if (wants_json(cli) && uk_report_unreadable(path, error.message, NULL, &cli->report) == UNKNOT_OK) print_report(cli);
  uk_fail(cli->arena->job, error.status, "%s", error.message);
}

/* An edge list is read whole, so a mapping saves a copy of it. */
static const unknot_source *map_operand(uk_cli *cli) {
  const unknot_source *source = open_operand(cli, 0);
  uk_file_map(cli->files[0]);
  return source;
}

static unknot_model *read_operand(uk_cli *cli, size_t index) {
  uk_cli_require(cli, unknot_model_read(open_operand(cli, index), &cli->models[index], &cli->error));
  return cli->models[index];
}

static bool show_writing(void *console, uint64_t done, uint64_t total) {
  uk_console_progress(console, "Written", done / 1000000, total / 1000000, "MB");
  return !uk_host_is_interrupted();
}

/* Only then is there a temporary file to remove, and no wait for a reader that Ctrl-C must be able to end. */
static bool writes_to_disk(const uk_save_request *request) {
  uk_path_info info;
  if (request->to_stdout) return false;
  return !request->output || uk_host_stat(request->output, true, &info) != 0 || info.kind != UK_PATH_STREAM;
}

static void save(uk_cli *cli) {
  uk_save_request request = {.source = &cli->files[0]->source,
                             .file = cli->files[0],
                             .model = cli->models[0],
                             .output = uk_flag_value(&cli->arguments, UK_FLAG_OUTPUT),
                             .to_stdout = writes_model_to_stdout(cli),
                             .is_part = cli->arguments.command == UK_COMMAND_EXTRACT,
                             .context = &cli->console,
                             .progress = show_writing};
  if (request.to_stdout && uk_host_is_terminal(UK_STDOUT))
    uk_fail(cli->arena->job, UNKNOT_INVALID_ARGUMENT, "a model is not written to a terminal; redirect standard output");
  uk_host_hold_interrupts(writes_to_disk(&request));
  unknot_status status = uk_save(&request, cli->report, &cli->error);
  uk_console_clear_progress(&cli->console);
  uk_host_hold_interrupts(false);
  uk_cli_require(cli, status);
}

void uk_run_sort(uk_cli *cli) {
  const uk_arguments *arguments = &cli->arguments;
  uk_words pairs = arguments->values[UK_FLAG_AFTER];
  unknot_dependency *dependencies = UK_NEW(cli->arena, unknot_dependency, pairs.count / 2);
  for (uint32_t i = 0; i < pairs.count; i += 2) dependencies[i / 2] = (unknot_dependency){pairs.at[i], pairs.at[i + 1]};
  uk_cli_start_sorter(cli);
  unknot_sort_options options = {.struct_size = sizeof options,
                                 .order = arguments->numbers[UK_FLAG_ORDER],
                                 .rewrite = arguments->given[UK_FLAG_OUTPUT],
                                 .dependencies = dependencies,
                                 .dependency_count = pairs.count / 2,
                                 .sorter = cli->sorter,
                                 .node_count = (uint32_t)arguments->numbers[UK_FLAG_NODES]};
  uk_cli_require(cli, arguments->given[UK_FLAG_EDGES]
                          ? unknot_sort_edge_list(map_operand(cli), &options, &cli->report, &cli->error)
                          : unknot_sort(read_operand(cli, 0), &options, &cli->report, &cli->error));
  if (options.rewrite) save(cli);
  print_report(cli);
  size_t count = 0;
  bool printed_only_names = !options.rewrite && !wants_json(cli) && unknot_report_order(cli->report, &count);
  if (printed_only_names && cli->exit_status != 0)
    uk_console_complain(&cli->console,
                        "the nodes are in order, but the model has %s that no order cures; "
                        "'unknot check' shows the details",
                        uk_counted(cli->arena, unknot_report_count(cli->report, UNKNOT_ERROR), "error"));
}

void uk_run_fix(uk_cli *cli) {
  uk_words pairs = cli->arguments.values[UK_FLAG_RENAME], guesses = cli->arguments.values[UK_FLAG_GUESS];
  unknot_rename *renames = UK_NEW(cli->arena, unknot_rename, pairs.count / 2);
  for (uint32_t i = 0; i < pairs.count; i += 2) renames[i / 2] = (unknot_rename){pairs.at[i], pairs.at[i + 1]};
  unknot_check_options check = uk_cli_check_options(cli);
  unknot_fix_options options = {.struct_size = sizeof options,
                                .target = check.target,
                                .target_version = check.target_version,
                                .inputs = check.inputs,
                                .input_count = check.input_count,
                                .guesses = guesses.at,
                                .guess_count = guesses.count,
                                .renames = renames,
                                .rename_count = pairs.count / 2,
                                .only = check.only};
  uk_cli_require(cli, unknot_fix(read_operand(cli, 0), &options, &cli->report, &cli->error));
  if (cli->arguments.given[UK_FLAG_DRY_RUN])
    uk_require(cli->arena->job, uk_report_notice(cli->report, UNKNOT_NOTE, "This was a dry run: nothing was written."));
  else
    save(cli);
  print_report(cli);
}

void uk_run_extract(uk_cli *cli) {
  const uk_arguments *arguments = &cli->arguments;
  uk_words pairs = arguments->values[UK_FLAG_TYPE];
  unknot_value_type *types = UK_NEW(cli->arena, unknot_value_type, pairs.count / 2);
  for (uint32_t i = 0; i < pairs.count; i += 2) types[i / 2] = (unknot_value_type){pairs.at[i], pairs.at[i + 1]};
  unknot_extract_options options = {.struct_size = sizeof options,
                                    .finding = (uint32_t)arguments->numbers[UK_FLAG_FINDING],
                                    .no_weights = arguments->given[UK_FLAG_NO_WEIGHTS],
                                    .anonymize = arguments->given[UK_FLAG_ANONYMIZE],
                                    .nodes = arguments->values[UK_FLAG_NODE].at,
                                    .node_count = arguments->values[UK_FLAG_NODE].count,
                                    .from = arguments->values[UK_FLAG_FROM].at,
                                    .from_count = arguments->values[UK_FLAG_FROM].count,
                                    .to = arguments->values[UK_FLAG_TO].at,
                                    .to_count = arguments->values[UK_FLAG_TO].count,
                                    .types = types,
                                    .type_count = pairs.count / 2};
  uk_cli_require(cli, unknot_extract(read_operand(cli, 0), &options, &cli->report, &cli->error));
  save(cli);
  print_report(cli);
}

void uk_run_diff(uk_cli *cli) {
  unknot_model *before = read_operand(cli, 0);
  unknot_model *after = read_operand(cli, 1);
  uk_cli_require(cli, unknot_diff(before, after, &cli->report, &cli->error));
  print_report(cli);
}

void uk_run_blame(uk_cli *cli) {
  uk_words stages = cli->arguments.operands;
  unknot_check_options check = uk_cli_check_options(cli);
  uk_cli_require(cli, uk_blame_paths(stages.at, stages.count, &check, &cli->report, &cli->error));
  print_report(cli);
}

static uk_bytes text_to_explain(uk_cli *cli) {
  uk_words words = cli->arguments.operands;
  bool is_piped = words.count == 0 && !uk_host_is_terminal(UK_STDIN);
  if (is_piped || (words.count == 1 && strcmp(words.at[0], "-") == 0)) return uk_cli_read_text(cli, "-");
  uk_text text = {.arena = cli->arena};
  for (uint32_t i = 0; i < words.count; i++) uk_print(&text, "%s%s", i > 0 ? " " : "", words.at[i]);
  return uk_bytes_of(uk_text_string(&text));
}

void uk_run_explain(uk_cli *cli) {
  uk_bytes text = text_to_explain(cli);
  uk_cli_require(cli, unknot_explain(text.at, text.length, &cli->report, &cli->error));
  print_report(cli);
}
