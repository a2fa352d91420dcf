/* Each allocation, read and progress call of each command fails in turn. The call has to say so and leak nothing, and
 * making it again on the same handles has to give the usual result. */
#include "commands.h"
#include "faults.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { LARGEST = 20000, FIXTURES = 100, PADDING = 32768 };

static unsigned failures;

static void fail_each(fault_kind kind, unknot_status expected, const input *subject) {
  for (command which = 0; which < COMMAND_COUNT; which++) {
    unknot_format format = (unknot_format)((subject->size + which) % (UNKNOT_FORMAT_SARIF + 1));
    outcome usual = run_command(which, subject, subject, format);
    for (unsigned successes = 0;; successes++) {
      fault_arm(kind, successes);
      outcome result = run_command(which, subject, subject, format);
      if (!fault_disarm()) break;
      if (result.failure != expected || result.status != usual.status || result.digest != usual.digest)
        fail_msg("%s, command %d, format %d, event %u: it failed with \"%s\", and then gave %s result", subject->name,
                 which, format, successes, unknot_status_text(result.failure),
                 result.digest == usual.digest ? "the usual" : "another");
      failures++;
    }
  }
}

static void fail_allocations(const input *fixture) { fail_each(FAULT_ALLOCATION, UNKNOT_OUT_OF_MEMORY, fixture); }

/* A small file is read in one call. Unknown fields after it make each pass over it read again. */
static void fail_reads(const input *fixture) {
  static uint8_t bytes[LARGEST + 3 * PADDING];
  static const uint8_t header[] = {0xfa, 0x7f, 0xfb, 0xff, 0x01}; /* field 2047, to the end of the padding */
  input padded = {fixture->name, memcpy(bytes, fixture->bytes, fixture->size), fixture->size, false};
  for (int i = 0; i < 3 && !strstr(fixture->name, ".pbtxt") && !strstr(fixture->name, ".edges"); i++) {
    memcpy(memset(bytes + padded.size, 0, PADDING), header, sizeof header);
    padded.size += PADDING;
  }
  fail_each(FAULT_READ, UNKNOT_IO_ERROR, &padded);
  fail_each(FAULT_CANCEL, UNKNOT_CANCELLED, fixture);
}

static void sweep(void (*visit)(const input *fixture)) {
  failures = 0;
  assert_true(for_each_fixture(LARGEST, visit) > FIXTURES);
  assert_true(failures > FIXTURES * COMMAND_COUNT);
  print_message("%u failures were survived\n", failures);
}

static void each_allocation_fails(void **state) {
  (void)state;
  sweep(fail_allocations);
}

static void each_read_fails_or_is_cancelled(void **state) {
  (void)state;
  sweep(fail_reads);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_allocation_fails),
                                     cmocka_unit_test(each_read_fails_or_is_cancelled)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
