/* cJSON reads numbers with strtod and sscanf, which in musl bring 128-bit floating point and a twentieth of the
 * module's size. Libraries.cmake points it at these instead, and JavaScript does the reading. */
#include "js.h"

#include <stdarg.h>
#include <string.h>

double uk_js_strtod(const char *text, char **end) {
  size_t length = strspn(text, "0123456789+-.eE");
  if (end) *end = (char *)text + length;
  return uk_js_read_number(text, length);
}

/* The format is always "%lg". */
int uk_js_scan_double(const char *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  *va_arg(arguments, double *) = uk_js_strtod(text, NULL);
  va_end(arguments);
  return 1;
}
