/* ONNX's own test models, from Debian's libonnx-testdata, are all sound. */
#include "support.h"

#include <glob.h>

TEST(no_model_is_called_broken_or_changed) {
  glob_t models;
  if (glob("/usr/share/libonnx-testdata/data/*/*/model.onnx", 0, NULL, &models) != 0) skip();
  for (size_t i = 0; i < models.gl_pathc; i++) {
    unknot_file *file = NULL;
    assert_int_equal(unknot_file_open(models.gl_pathv[i], &file, NULL), UNKNOT_OK);
    unknot_report *report = fix(unknot_file_source(file));
    if (uk_json_bool(sketch_json(report), "changed") || *codes_of(report))
      fail_msg("%s: %s", models.gl_pathv[i], codes_of(check(unknot_file_source(file))));
    unknot_file_close(file);
  }
  globfree(&models);
}

int main(void) {
  const struct CMUnitTest tests[] = {SKETCH_TEST(no_model_is_called_broken_or_changed)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
