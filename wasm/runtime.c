/* The error of the call in progress, laid out as npm/src/engine/runtime.ts reads it. */
#include "js.h"

_Static_assert(offsetof(unknot_error, message) == 4, "runtime.ts finds the message here");

unknot_error *uk_js_error(void) {
  static unknot_error error;
  return &error;
}
