/* One run of the command line. A command works inside a job, and leaves here whatever must be freed after it. */
#ifndef UK_CLI_CLI_H
#define UK_CLI_CLI_H

#include "cli/arguments.h"
#include "cli/console.h"

enum { UK_EXIT_TROUBLE = 2 };

typedef struct uk_cli {
  uk_arena *arena;
  uk_arguments arguments;
  uk_console console;
  int exit_status;
  unknot_error error; /* for the call in progress */
  unknot_file *files[2];
  unknot_model *models[2];
  unknot_sorter *sorter;
  unknot_report *report;
} uk_cli;

/* Unless `status` is UNKNOT_OK, fails the job with self->error. */
void uk_cli_require(uk_cli *self, unknot_status status);
/* Opens a file, a model's folder or "-". */
unknot_status uk_open_input(const char *path, unknot_file **file, unknot_error *error);
/* All of a text file or of "-", with a NUL after it. */
uk_bytes uk_cli_read_text(uk_cli *self, const char *path);
/* What the flags say about how to check a model. */
unknot_check_options uk_cli_check_options(const uk_cli *self);
/* Makes self->sorter for --backend. */
void uk_cli_start_sorter(uk_cli *self);
/* What --format and --color come to, for a report that is printed on `file`. */
unknot_format uk_cli_format(const uk_cli *self, int file);
/* Prints a rendered report, ending its last line. */
void uk_cli_write_report(uk_cli *self, int file, const char *text);
void uk_cli_free(uk_cli *self);

#endif
