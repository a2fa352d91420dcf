/* Every fixture gets the verdict and codes that its cases.json gives, and the text that its snapshot holds. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *slurp(const char *path) {
  uk_text text = {.arena = sketch_arena()};
  FILE *file = fopen(path, "rb");
  assert_non_null(file);
  char block[4096];
  for (size_t length; (length = fread(block, 1, sizeof block, file)) > 0;) uk_append(&text, (uk_bytes){block, length});
  (void)fclose(file);
  return uk_text_string(&text);
}

static void compare_snapshot(const char *name, const char *text) {
  const char *path = uk_format(sketch_arena(), UK_SOURCE_DIR "/tests/core/snapshots/%s.txt", name);
  if (getenv("UNKNOT_UPDATE_SNAPSHOTS")) {
    FILE *file = fopen(path, "wb");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
  }
  const char *expected = slurp(path);
  size_t line = 0, at = 0;
  for (; text[at] && text[at] == expected[at]; at++)
    if (text[at] == '\n') line = at + 1;
  if (text[at] != expected[at])
    fail_msg("%s differs. It has\n%.300s\nand now would have\n%.300s", path, expected + line, text + line);
}

static bool lists(const cJSON *entry, const char *key, const char *code) {
  UK_JSON_EACH(item, entry, key) if (strcmp(uk_json_as_string(item), code) == 0) return true;
  return false;
}

static void compare_codes(const cJSON *entry, unknot_report *report) {
  assert_string_equal(uk_json_string(sketch_json(report), "verdict"), uk_json_string(entry, "verdict"));
  if (report->verdict == UNKNOT_VERDICT_UNREADABLE) return;
  UK_JSON_EACH(finding, sketch_json(report), "findings") {
    const char *key = uk_json_is(finding, "severity", "error") ? "errors" : "warnings";
    assert_true(uk_json_is(finding, "severity", "note") || lists(entry, key, uk_json_string(finding, "code")));
  }
  UK_JSON_EACH(code, entry, "errors") assert_holds(codes_of(report), uk_json_as_string(code));
  UK_JSON_EACH(code, entry, "warnings") assert_holds(codes_of(report), uk_json_as_string(code));
}

static void examine(const cJSON *entry, uk_text *snapshot) {
  const char *path = uk_json_string(entry, "file");
  unknot_file *file = NULL;
  assert_int_equal(unknot_file_open(path, &file, NULL), UNKNOT_OK);
  unknot_report *report = check(unknot_file_source(file));
  compare_codes(entry, report);
  uk_print(snapshot, "$ unknot check %s\n%s\n", path, sketch_render(report, UNKNOT_FORMAT_TEXT));
  report = fix(unknot_file_source(file));
  assert_int_equal(unknot_report_exit_status(report) == 0, uk_json_bool(entry, "fixable"));
  if (uk_json_bool(sketch_json(report), "changed"))
    uk_print(snapshot, "$ unknot fix %s\n%s\n", path, sketch_render(report, UNKNOT_FORMAT_TEXT));
  unknot_file_close(file);
}

static void examine_folder(const char *name) {
  assert_int_equal(chdir(uk_format(sketch_arena(), UK_SOURCE_DIR "/tests/fixtures/%s", name)), 0);
  cJSON *cases = cJSON_Parse(slurp("cases.json"));
  assert_true(cJSON_GetArraySize(cases) > 0);
  uk_text snapshot = {.arena = sketch_arena()};
  for (const cJSON *entry = cases->child; entry; entry = entry->next) examine(entry, &snapshot);
  cJSON_Delete(cases);
  compare_snapshot(name, uk_text_string(&snapshot));
}

TEST(onnx) { examine_folder("onnx"); }

TEST(tensorflow) { examine_folder("tensorflow"); }

TEST(files) { examine_folder("files"); }

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(onnx),
      SKETCH_TEST(tensorflow),
      SKETCH_TEST(files),

  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
