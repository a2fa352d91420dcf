/* Standard output, standard error and the line of progress. Only the main thread uses it. */
#ifndef UK_CLI_CONSOLE_H
#define UK_CLI_CONSOLE_H

#include "base/job.h"
#include "cli/host.h"

typedef struct uk_console {
  int output_failure; /* the errno code that ended standard output, or 0 */
  bool shows_progress;
  bool has_progress_line;
  double next_progress_ms;
} uk_console;

void uk_console_init(uk_console *self);
/* Whether `file` is a terminal whose user wants colour. */
bool uk_console_has_color(int file);

void uk_console_write(uk_console *self, int file, const char *text);
void uk_console_write_bytes(uk_console *self, int file, const char *bytes, size_t length);
/* One line on standard error. What it quotes must be printable. */
void uk_console_complain(uk_console *self, const char *format, ...) UK_PRINTF(2);

/* Shows a line on a terminal until the next write, once work has taken long enough for anyone to wonder. */
void uk_console_progress(uk_console *self, const char *verb, uint64_t done, uint64_t total, const char *unit);
void uk_console_clear_progress(uk_console *self);

#endif
