/* Every prefix of each small fixture, as a download that was cut off would be. */
#include "commands.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static size_t read_varint(const uint8_t *bytes, size_t *at) {
  size_t value = 0;
  for (unsigned shift = 0;; shift += 7) {
    value |= (size_t)(bytes[*at] & 0x7f) << shift;
    if (bytes[(*at)++] < 0x80) return value;
  }
}

/* Protobuf has no end mark, so a binary model that is cut between two top-level fields may still be a model. */
static bool cuts_a_field(const input *model, size_t length) {
  size_t at = 0;
  while (at < length) {
    size_t wire = read_varint(model->bytes, &at) & 7;
    size_t value = wire == 1 ? 8 : wire == 5 ? 4 : read_varint(model->bytes, &at);
    if (wire != 0) at += value;
  }
  return at > length;
}

static bool is_binary_model(const input *fixture) {
  return (strstr(fixture->name, "/onnx/") || strstr(fixture->name, "/tensorflow/")) &&
         !strstr(fixture->name, ".pbtxt") && !strstr(fixture->name, ".bin");
}

static void try_prefixes(const input *whole) {
  for (size_t length = 0; length < whole->size; length++) {
    uint8_t *bytes = memcpy(malloc(length + !length), whole->bytes, length); /* so that an over-read is seen */
    input prefix = {whole->name, bytes, length, .is_in_memory = true};
    unknot_format format = (unknot_format)(length % (UNKNOT_FORMAT_SARIF + 1));
    outcome checked = run_command(COMMAND_CHECK, &prefix, whole, format);
    assert_int_equal(checked.status, UNKNOT_OK);
    bool is_refused = checked.verdict == UNKNOT_VERDICT_UNREADABLE;
    if (!is_refused && is_binary_model(whole) && cuts_a_field(whole, length))
      fail_msg("the first %zu bytes of %s pass for a model", length, whole->name);
    /* The commands share their reader, so they take turns at the prefixes that it refuses. */
    for (command which = COMMAND_CHECK + 1; which < COMMAND_COUNT; which++)
      if (!is_refused || which == length % COMMAND_COUNT)
        assert_int_equal(run_command(which, &prefix, whole, format).failure, UNKNOT_OK);
    free(bytes);
  }
}

static void every_prefix_ends_cleanly(void **state) {
  (void)state;
  assert_true(for_each_fixture(11000, try_prefixes) > 100);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_prefix_ends_cleanly)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
