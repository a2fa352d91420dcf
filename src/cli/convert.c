/* The convert command. */
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/output.h"

/* The model holds the file's path from its own folder, but people also type it as they do that of -o. */
static const char *data_location(const uk_cli *cli) {
  const char *given = uk_flag_value(&cli->arguments, UK_FLAG_EXTERNAL_DATA);
  if (!given) return NULL;
  uk_path_info home;
  if (!uk_path_look(uk_path_folder(cli->arena, uk_flag_value(&cli->arguments, UK_FLAG_OUTPUT)), &home)) return given;
  const char *location = given;
  for (const char *slash = strchr(given, '/'); slash; slash = strchr(slash + 1, '/'))
    if (uk_path_is(uk_bytes_copy(cli->arena, (uk_bytes){given, (size_t)(slash + 1 - given)}).at, &home))
      location = slash + 1;
  return location;
}

void uk_run_convert(uk_cli *cli) {
  const uk_arguments *arguments = &cli->arguments;
  const char *path = arguments->operands.at[0];
  unknot_model *model = uk_cli_read_model(cli, 0, path);
  /* No settings are read: a size there is one that the model is fed with, and must not become one that it declares. */
  uk_model_options given = uk_options_for(cli, path);
  unknot_check_options check = uk_options_fit(&given, model);
  unknot_convert_options options = {.struct_size = sizeof options,
                                    .opset = (uint32_t)arguments->numbers[UK_FLAG_OPSET],
                                    .check = &check,
                                    .embed_data = arguments->given[UK_FLAG_EMBED_DATA],
                                    .external_data = data_location(cli)};
  uk_cli_require(cli, unknot_convert(model, &options, &cli->report, &cli->error));
  uk_cli_save(cli);
  uk_cli_print_report(cli, cli->report);
}
