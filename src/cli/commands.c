/* The commands that give one report: all but check and fix. */
#include "cli/commands.h"

#include "cli/options.h"
#include "cli/output.h"
#include "files/file.h"
#include "files/stages.h"

/* An edge list is read whole, so a mapping saves a copy of it. */
static const unknot_source *map_operand(uk_cli *cli) {
  const unknot_source *source = uk_cli_open(cli, 0, cli->arguments.operands.at[0]);
  uk_file_map(cli->files[0]);
  return source;
}

static unknot_model *read_operand(uk_cli *cli, size_t index) {
  return uk_cli_read_model(cli, index, cli->arguments.operands.at[index]);
}

/* How the model that was read from `path` is to be checked. */
static unknot_check_options options_of(uk_cli *cli, const char *path) {
  uk_model_options options = uk_options_for(cli, path);
  return uk_options_fit(&options, cli->models[0]);
}

void uk_run_info(uk_cli *cli) {
  uk_read_settings(cli);
  unknot_model *model = read_operand(cli, 0);
  unknot_check_options check = options_of(cli, cli->arguments.operands.at[0]);
  unknot_info_options options = {.struct_size = sizeof options,
                                 .dims = check.dims,
                                 .dim_count = check.dim_count,
                                 .inputs = check.inputs,
                                 .input_count = check.input_count,
                                 .values = cli->arguments.given[UK_FLAG_VALUES],
                                 .weights = check.weights,
                                 .target = check.target,
                                 .target_version = check.target_version,
                                 .provider = check.provider};
  uk_cli_require(cli, unknot_info(model, &options, &cli->report, &cli->error));
  uk_cli_print_report(cli, cli->report);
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
  if (options.rewrite) uk_cli_save(cli);
  uk_cli_print_report(cli, cli->report);
  size_t count = 0;
  bool printed_only_names =
      !options.rewrite && !uk_cli_prints(cli, UNKNOT_FORMAT_JSON) && unknot_report_order(cli->report, &count);
  if (printed_only_names && cli->exit_status != 0)
    uk_console_complain(&cli->console,
                        "the nodes are in order, but the model has %s that no order cures; "
                        "'unknot check' shows the details",
                        uk_counted(cli->arena, unknot_report_count(cli->report, UNKNOT_ERROR), "error"));
}

void uk_run_extract(uk_cli *cli) {
  const uk_arguments *arguments = &cli->arguments;
  uk_words pairs = arguments->values[UK_FLAG_TYPE];
  unknot_value_type *types = UK_NEW(cli->arena, unknot_value_type, pairs.count / 2);
  for (uint32_t i = 0; i < pairs.count; i += 2) types[i / 2] = (unknot_value_type){pairs.at[i], pairs.at[i + 1]};
  uk_read_settings(cli);
  unknot_model *model = read_operand(cli, 0);
  unknot_check_options check = options_of(cli, arguments->operands.at[0]);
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
                                    .type_count = pairs.count / 2,
                                    .check = &check};
  uk_cli_require(cli, unknot_extract(model, &options, &cli->report, &cli->error));
  uk_cli_save(cli);
  uk_cli_print_report(cli, cli->report);
}

void uk_run_diff(uk_cli *cli) {
  unknot_model *before = read_operand(cli, 0);
  unknot_model *after = read_operand(cli, 1);
  unknot_diff_options options = {sizeof options, cli->arguments.given[UK_FLAG_NO_WEIGHTS]};
  uk_cli_require(cli, unknot_diff_with(before, after, &options, &cli->report, &cli->error));
  uk_cli_print_report(cli, cli->report);
}

void uk_run_blame(uk_cli *cli) {
  uk_words stages = cli->arguments.operands;
  uk_read_settings(cli);
  unknot_check_options check = options_of(cli, NULL);
  uk_cli_require(cli, uk_blame_paths(stages.at, stages.count, &check, uk_cli_watcher(cli), &cli->report, &cli->error));
  uk_cli_print_report(cli, cli->report);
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
  const char *path = uk_flag_value(&cli->arguments, UK_FLAG_MODEL);
  if (path) {
    uk_read_settings(cli);
    unknot_model *model = uk_cli_read_model(cli, 0, path);
    unknot_check_options check = options_of(cli, path);
    uk_cli_require(cli, unknot_explain_model(text.at, text.length, model, &check, &cli->report, &cli->error));
  } else {
    uk_cli_require(cli, unknot_explain(text.at, text.length, &cli->report, &cli->error));
  }
  uk_cli_print_report(cli, cli->report);
}
