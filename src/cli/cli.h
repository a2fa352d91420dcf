/* One run of the command line. A command works inside a job, and leaves here whatever must be freed after it. */
#ifndef UK_CLI_CLI_H
#define UK_CLI_CLI_H

#include "cli/arguments.h"
#include "cli/console.h"
#include "files/baseline.h"
#include "files/config.h"
#include "files/file.h"

enum { UK_EXIT_TROUBLE = 2 };

typedef struct uk_cli {
  uk_arena *arena;
  uk_arguments arguments;
  uk_console console;
  uk_config config;
  uk_baseline baseline;
  int exit_status;
  bool has_output, follows_one_line;
  unknot_error error; /* for the call in progress */
  unknot_file *files[2];
  unknot_model *models[2];
  unknot_sorter *sorter;
  unknot_report *report;
} uk_cli;

static inline bool uk_cli_prints(const uk_cli *self, unknot_format format) {
  return self->arguments.numbers[UK_FLAG_FORMAT] == (int)format;
}
/* Whether -o names standard output, so that the report goes to standard error. */
bool uk_cli_writes_model_to_stdout(const uk_cli *self);

/* Unless `status` is UNKNOT_OK, fails the job with self->error. */
void uk_cli_require(uk_cli *self, unknot_status status);
/* Opens a file, a model's folder or "-". */
unknot_status uk_open_input(const char *path, unknot_file **file, unknot_error *error);
/* All of a text file or of "-", with a NUL after it. */
uk_bytes uk_cli_read_text(uk_cli *self, const char *path);
/* Makes self->sorter for --backend. */
void uk_cli_start_sorter(uk_cli *self);
/* What --format and --color come to, for a report that is printed on `file`. */
unknot_format uk_cli_format(const uk_cli *self, int file);
/* Shows a line of progress, if the command reads weights. Only for files that the main thread reads. */
uk_watcher uk_cli_watcher(uk_cli *self);
/* Opens `path` as files[slot]. The second reads it too, as models[slot]. */
const unknot_source *uk_cli_open(uk_cli *self, size_t slot, const char *path);
unknot_model *uk_cli_read_model(uk_cli *self, size_t slot, const char *path);
/* Prints a report as it is rendered, and raises the exit status to its own. */
void uk_cli_print_report(uk_cli *self, const unknot_report *report);
/* Sets off the next report of a run that prints many. A text report of one line stands in a list with its like. */
void uk_cli_separate(uk_cli *self, bool is_one_line);
/* Frees the report, and the models and files. */
void uk_cli_release(uk_cli *self);
void uk_cli_free(uk_cli *self);

#endif
