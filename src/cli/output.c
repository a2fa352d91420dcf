#include "cli/output.h"

#include "files/file.h"
#include "files/save.h"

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

void uk_cli_save(uk_cli *cli) {
  uk_save_request request = {.source = &cli->files[0]->source,
                             .file = cli->files[0],
                             .model = cli->models[0],
                             .output = uk_flag_value(&cli->arguments, UK_FLAG_OUTPUT),
                             .to_stdout = uk_cli_writes_model_to_stdout(cli),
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
