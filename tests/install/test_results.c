/* unknot_report_copy and unknot_report_save, as a C program meets them. tests/python covers more of what they do. */
#include "unknot.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define OUTPUT UK_BINARY_DIR "/tests/saved.onnx"

static void test_copy_and_save(void **state) {
  (void)state;
  unknot_file *file = NULL, *saved = NULL;
  unknot_model *model = NULL;
  unknot_report *fixed = NULL, *checked = NULL;
  assert_int_equal(unknot_file_open(UK_SOURCE_DIR "/examples/unsorted.onnx", &file, NULL), UNKNOT_OK);
  const unknot_source *source = unknot_file_source(file);
  assert_int_equal(unknot_model_read(source, &model, NULL), UNKNOT_OK);
  assert_int_equal(unknot_fix(model, NULL, &fixed, NULL), UNKNOT_OK);
  assert_int_equal(unknot_check(model, NULL, &checked, NULL), UNKNOT_OK);
  unknot_model_free(model);

  size_t size = (size_t)unknot_report_size(fixed);
  char *copy = malloc(size), *from_disk = malloc(size);
  assert_int_equal(unknot_report_copy(fixed, source, copy, size - 1, NULL), UNKNOT_INVALID_ARGUMENT);
  assert_int_equal(unknot_report_copy(fixed, NULL, copy, size, NULL), UNKNOT_INVALID_ARGUMENT);
  assert_int_equal(unknot_report_copy(checked, source, copy, size, NULL), UNKNOT_INVALID_ARGUMENT);
  assert_int_equal(unknot_report_save(checked, source, OUTPUT, NULL), UNKNOT_INVALID_ARGUMENT);
  assert_int_equal(unknot_report_save(fixed, source, NULL, NULL), UNKNOT_INVALID_ARGUMENT);

  assert_int_equal(unknot_report_copy(fixed, source, copy, size, NULL), UNKNOT_OK);
  assert_int_equal(unknot_report_save(fixed, source, OUTPUT, NULL), UNKNOT_OK);
  assert_int_equal(unknot_file_open(OUTPUT, &saved, NULL), UNKNOT_OK);
  source = unknot_file_source(saved);
  assert_int_equal(source->length, size);
  assert_true(source->read(source->context, 0, from_disk, size));
  assert_memory_equal(copy, from_disk, size);

  free(copy);
  free(from_disk);
  unknot_report_free(fixed);
  unknot_report_free(checked);
  unknot_file_close(file);
  unknot_file_close(saved);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(test_copy_and_save)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
