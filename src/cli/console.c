#include "cli/console.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define ERASE_LINE "\r\033[K"
static const double FIRST_PROGRESS_MS = 300, NEXT_PROGRESS_MS = 100;

static bool understands_escapes(int file) {
  if (!uk_host_is_terminal(file)) return false;
  const char *terminal = uk_host_variable("TERM");
  return !terminal || strcmp(terminal, "dumb") != 0;
}

void uk_console_init(uk_console *self) {
  *self = (uk_console){.shows_progress = understands_escapes(UK_STDERR),
                       .next_progress_ms = uk_host_now_ms() + FIRST_PROGRESS_MS};
}

bool uk_console_has_color(int file) {
  const char *no_color = uk_host_variable("NO_COLOR");
  return !(no_color && *no_color) && understands_escapes(file);
}

void uk_console_clear_progress(uk_console *self) {
  if (self->has_progress_line) uk_host_write(UK_STDERR, ERASE_LINE, strlen(ERASE_LINE));
  self->has_progress_line = false;
}

void uk_console_write(uk_console *self, int file, const char *text) {
  uk_console_write_bytes(self, file, text, strlen(text));
}

void uk_console_write_bytes(uk_console *self, int file, const char *bytes, size_t length) {
  if (length == 0 || (file == UK_STDOUT && self->output_failure)) return;
  if (self->has_progress_line && uk_host_is_terminal(file)) uk_console_clear_progress(self);
  int failure = uk_host_write(file, bytes, length);
  if (file == UK_STDOUT) self->output_failure = failure;
}

void uk_console_complain(uk_console *self, const char *format, ...) {
  char message[2 * sizeof(unknot_error)], line[sizeof message + 16];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  (void)snprintf(line, sizeof line, "unknot: %s\n", message);
  uk_console_write(self, UK_STDERR, line);
}

void uk_console_progress(uk_console *self, const char *verb, uint64_t done, uint64_t total, const char *unit) {
  if (!self->shows_progress || uk_host_now_ms() < self->next_progress_ms) return;
  char line[128];
  (void)snprintf(line, sizeof line, ERASE_LINE "%s %" PRIu64 " of %" PRIu64 " %s", verb, done, total, unit);
  uk_host_write(UK_STDERR, line, strlen(line));
  self->has_progress_line = true;
  self->next_progress_ms = uk_host_now_ms() + NEXT_PROGRESS_MS;
}
