#include "files/message.h"

#include "report/amend.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

unknot_status uk_path_fail(unknot_error *error, unknot_status status, const char *format, ...) {
  if (!error) return status;
  char text[sizeof error->message];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  error->status = status;
  uk_printable(error->message, sizeof error->message, text);
  return status;
}

unknot_status uk_system_fail(unknot_error *error, int code, const char *action, const char *path) {
  if (code == ENOMEM) return uk_memory_fail(error);
  return uk_path_fail(error, UNKNOT_IO_ERROR, "cannot %s %s: %s", action, path, strerror(code));
}

unknot_status uk_memory_fail(unknot_error *error) { return uk_path_fail(error, UNKNOT_OUT_OF_MEMORY, "out of memory"); }

bool uk_path_notice(unknot_report *report, unknot_severity severity, const char *format, ...) {
  char *text;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length < 0) return false;
  size_t size = 6 * (size_t)length + 8; /* no byte's escape is longer than \uNNNN */
  char *printable = malloc(size);
  bool added = printable && uk_report_notice(report, severity, uk_printable(printable, size, text)) == UNKNOT_OK;
  free(printable);
  free(text);
  return added;
}
