#include "cli/commands.h"
#include "cli/help.h"
#include "files/feed_file.h"

#include <errno.h>

static void (*const commands[UK_COMMAND_COUNT])(uk_cli *) = {
    [UK_COMMAND_CHECK] = uk_run_check,     [UK_COMMAND_INFO] = uk_run_info,
    [UK_COMMAND_SORT] = uk_run_sort,       [UK_COMMAND_FIX] = uk_run_fix,
    [UK_COMMAND_DIFF] = uk_run_diff,       [UK_COMMAND_BLAME] = uk_run_blame,
    [UK_COMMAND_EXTRACT] = uk_run_extract, [UK_COMMAND_EXPLAIN] = uk_run_explain,
    [UK_COMMAND_CONVERT] = uk_run_convert};

typedef struct invocation {
  uk_cli cli;
  int argc;
  char **argv;
} invocation;

static void read_feed_files(uk_cli *cli) {
  uk_words pairs = cli->arguments.values[UK_FLAG_INPUT];
  for (uint32_t i = 1; i < pairs.count; i += 2) pairs.at[i] = uk_resolve_feed(cli->arena, "", pairs.at[i]);
}

static void run(uk_job *job, void *argument) {
  invocation *self = argument;
  uk_cli *cli = &self->cli;
  cli->arena = uk_arena_new(job);
  uk_parse_arguments(&cli->arguments, cli->arena, self->argc, self->argv);
  uk_command command = cli->arguments.command;
  bool has_command = command < UK_COMMAND_COUNT;
  if (cli->arguments.wants_version) {
    uk_console_write(&cli->console, UK_STDOUT, uk_format(cli->arena, "unknot %s\n", unknot_version()));
  } else if (cli->arguments.given[UK_FLAG_HELP]) {
    uk_console_write(&cli->console, UK_STDOUT,
                     has_command ? uk_command_help(cli->arena, command) : uk_general_help(cli->arena));
  } else if (has_command) {
    read_feed_files(cli);
    commands[command](cli);
  } else {
    uk_console_write(&cli->console, UK_STDERR, uk_general_help(cli->arena));
    cli->exit_status = UK_EXIT_TROUBLE;
  }
}

int uk_cli_main(int argc, char **argv) {
  invocation self = {.argc = argc, .argv = argv};
  uk_console *console = &self.cli.console;
  uk_console_init(console);
  unknot_error error;
  bool failed = uk_run(run, &self, &error) != UNKNOT_OK;
  uk_console_clear_progress(console);
  if (failed) uk_console_complain(console, "%s", error.message);
  /* A reader that has seen enough, such as head, is no fault. */
  if (console->output_failure && console->output_failure != EPIPE) {
    uk_console_complain(console, "cannot write standard output: %s", strerror(console->output_failure));
    failed = true;
  }
  uk_cli_free(&self.cli);
  return failed ? UK_EXIT_TROUBLE : self.cli.exit_status;
}
