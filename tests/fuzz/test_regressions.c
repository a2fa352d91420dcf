/* Gives every target each input on which a fuzzer once found a fault. */
#include "targets.h"

#include <glob.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

static void past_findings_stay_fixed(void **state) {
  (void)state;
  static uint8_t data[1 << 16];
  glob_t found;
  assert_int_equal(glob(UK_SOURCE_DIR "/tests/fuzz/regressions/*", 0, NULL, &found), 0);
  for (size_t i = 0; i < found.gl_pathc; i++) {
    print_message("%s\n", found.gl_pathv[i]);
    FILE *file = fopen(found.gl_pathv[i], "rb");
    assert_non_null(file);
    size_t size = fread(data, 1, sizeof data, file);
    assert_true(feof(file));
    assert_int_equal(fclose(file), 0);
    fuzz_check(data, size);
    fuzz_edges(data, size);
    fuzz_fix(data, size);
    fuzz_extract(data, size);
    fuzz_tfjs(data, size);
    fuzz_checkpoint(data, size);
  }
  globfree(&found);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(past_findings_stay_fixed)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
