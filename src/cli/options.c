#include "cli/options.h"

void uk_read_settings(uk_cli *cli) {
  const uk_arguments *arguments = &cli->arguments;
  const char *path = uk_flag_value(arguments, UK_FLAG_CONFIG);
  if (!path && !arguments->given[UK_FLAG_NO_CONFIG]) path = uk_find_config(cli->arena);
  if (path) uk_config_read(&cli->config, cli->arena, path);
  if (arguments->command != UK_COMMAND_CHECK) return;
  const char *baseline =
      arguments->given[UK_FLAG_BASELINE] ? uk_flag_value(arguments, UK_FLAG_BASELINE) : cli->config.baseline;
  if (arguments->given[UK_FLAG_WRITE_BASELINE])
    uk_baseline_read_to_update(&cli->baseline, cli->arena, uk_flag_value(arguments, UK_FLAG_WRITE_BASELINE));
  else if (baseline)
    uk_baseline_read(&cli->baseline, cli->arena, baseline);
}

uk_model_options uk_options_for(const uk_cli *cli, const char *path) {
  const uk_arguments *arguments = &cli->arguments;
  uk_model_config flags = {.has_target = arguments->given[UK_FLAG_TARGET],
                           .target = arguments->target,
                           .target_version = arguments->target_version,
                           .provider = uk_flag_value(arguments, UK_FLAG_PROVIDER),
                           .only = arguments->numbers[UK_FLAG_ONLY],
                           .dims = arguments->dims,
                           .ignore = arguments->values[UK_FLAG_IGNORE]};
  uk_words pairs = arguments->values[UK_FLAG_INPUT];
  for (uint32_t i = 0; i < pairs.count; i += 2)
    UK_PUSH(cli->arena, flags.inputs, (unknot_input){pairs.at[i], pairs.at[i + 1]});
  uk_model_config config = uk_config_for(&cli->config, cli->arena, path && strcmp(path, "-") != 0 ? path : NULL);
  /* Whoever asks for a finding by its number, or for the cause of a message, wants it even if CI ignores it. */
  if (arguments->command == UK_COMMAND_EXTRACT || arguments->command == UK_COMMAND_EXPLAIN) config.ignore.count = 0;
  uk_model_config_apply(&config, cli->arena, &flags);
  uk_paths accepted = {0};
  if (path && !arguments->given[UK_FLAG_WRITE_BASELINE]) accepted = uk_baseline_for(&cli->baseline, cli->arena, path);
  unknot_check_options check = {.struct_size = sizeof check,
                                .target = config.target,
                                .target_version = config.target_version,
                                .provider = config.provider,
                                .only = config.only,
                                .weights = arguments->given[UK_FLAG_WEIGHTS],
                                .strict = arguments->given[UK_FLAG_STRICT] ||
                                          (cli->config.strict && arguments->command == UK_COMMAND_CHECK),
                                .ignore = config.ignore.at,
                                .ignore_count = config.ignore.count,
                                .baseline = accepted.at,
                                .baseline_count = accepted.count};
  return (uk_model_options){check, config.inputs, config.dims, flags.inputs.count, flags.dims.count};
}
