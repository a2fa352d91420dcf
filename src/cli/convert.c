/* The convert command. */
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/output.h"

void uk_run_convert(uk_cli *cli) {
  const uk_arguments *arguments = &cli->arguments;
  const char *path = arguments->operands.at[0];
  unknot_model *model = uk_cli_read_model(cli, 0, path);
  /* No settings are read: a size there is one that the model is fed with, and must not become one that it declares. */
  uk_model_options given = uk_options_for(cli, path);
  unknot_check_options check = uk_options_fit(&given, model);
  unknot_convert_options options = {
      .struct_size = sizeof options, .opset = (uint32_t)arguments->numbers[UK_FLAG_OPSET], .check = &check};
  uk_cli_require(cli, unknot_convert(model, &options, &cli->report, &cli->error));
  uk_cli_save(cli);
  uk_cli_print_report(cli, cli->report);
}
