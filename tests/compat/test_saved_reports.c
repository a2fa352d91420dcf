/* The reports that the release saved as JSON. */
#include "unknot.h"

#include <cjson/cJSON.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

static void assert_opens_whole(const char *json, const cJSON *shows) {
  for (unknot_format format = UNKNOT_FORMAT_TEXT; format <= UNKNOT_FORMAT_JUNIT; format++) {
    char *text = NULL;
    assert_int_equal(unknot_json_render(json, strlen(json), format, &text, NULL), UNKNOT_OK);
    if (format == UNKNOT_FORMAT_JSON) assert_string_equal(text, json);
    for (const cJSON *part = shows->child; part && format == UNKNOT_FORMAT_TEXT; part = part->next)
      if (!strstr(text, part->valuestring)) fail_msg("%s\nlacks %s", text, part->valuestring);
    unknot_text_free(text);
  }
}

static void saved_reports_open_whole(void **state) {
  (void)state;
  static char line[1 << 16];
  FILE *file = fopen(UK_SOURCE_DIR "/tests/compat/release/reports.jsonl", "r");
  assert_non_null(file);
  int count = 0;
  for (; fgets(line, sizeof line, file); count++) {
    cJSON *entry = cJSON_Parse(line);
    assert_opens_whole(cJSON_GetStringValue(cJSON_GetObjectItem(entry, "json")), cJSON_GetObjectItem(entry, "shows"));
    cJSON_Delete(entry);
  }
  assert_int_equal(fclose(file), 0);
  assert_int_equal(count, 20);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(saved_reports_open_whole)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
