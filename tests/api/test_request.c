/* unknot_request, as a binding to another language would call it. */
#include "support/sketch.h"

static unknot_error error;

/* The report's JSON, or NULL with the reason in `error`. */
static const char *answer(const char *request) {
  unknot_file *file = NULL;
  unknot_operands operands = {.struct_size = sizeof operands};
  unknot_report *report = NULL;
  char *json = NULL;
  assert_int_equal(unknot_file_open(UK_SOURCE_DIR "/examples/batch.onnx", &file, NULL), UNKNOT_OK);
  assert_int_equal(unknot_model_read(unknot_file_source(file), &operands.model, NULL), UNKNOT_OK);
  if (unknot_request(request, &operands, &report, &error) == UNKNOT_OK)
    assert_int_equal(unknot_report_render(report, UNKNOT_FORMAT_JSON, &json, NULL), UNKNOT_OK);
  const char *copy = json ? uk_format(sketch_arena(), "%s", json) : NULL;
  unknot_text_free(json);
  unknot_report_free(report);
  unknot_model_free(operands.model);
  unknot_file_close(file);
  return copy;
}

static const char *check_with(const char *options) {
  return answer(uk_format(sketch_arena(), "{\"command\": \"check\", \"options\": {%s}}", options));
}

static void every_spelling_of_an_option_means_the_same(void **state) {
  (void)state;
  const char *expected = check_with("\"inputs\": {\"x\": [4, 2, 3]}");
  assert_non_null(strstr(expected, "\"verdict\":\"invalid\""));
  assert_string_equal(check_with("\"inputs\": [[\"x\", \"[4,2,3]\"]], \"target\": null"), expected);
  assert_string_equal(check_with("\"ignore\": \"fixed-size\""), check_with("\"ignore\": [\"fixed-size\"]"));
  assert_string_equal(answer("{\"command\": \"check\"}"), check_with(""));
}

static void a_wrong_request_is_refused_with_its_reason(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {NULL, "one JSON object"},
      {"{\"command\": ", "one JSON object"},
      {"{\"command\": \"chek\"}", "unknown command \"chek\""},
      {"{\"command\": \"check\", \"options\": []}", "must be an object"},
      {"{\"command\": \"sort\", \"options\": {\"target\": \"onnx\"}}", "sort has no option \"target\""},
      {"{\"command\": \"check\", \"options\": {\"strict\": 1}}", "takes true or false, not 1"},
      {"{\"command\": \"check\", \"options\": {\"only\": \"\\u001b\"}}", "not \"\\u001b\""},
      {"{\"command\": \"check\", \"options\": {\"inputs\": [[\"x\"]]}}", "not [\"x\"]"},
      {"{\"command\": \"check\", \"options\": {\"dims\": {\"n\": 1e300}}}", "a whole number"},
      {"{\"command\": \"extract\", \"options\": {\"finding\": 4294967297}}", "not 4294967297"},
      {"{\"command\": \"diff\"}", "NULL"},
      {"{\"command\": \"blame\"}", "two stages"},
      {"{\"command\": \"sort_edges\"}", "source"},
  };
  for (size_t i = 0; i < UK_COUNT(cases); i++) {
    assert_null(answer(cases[i][0]));
    assert_int_equal(error.status, UNKNOT_INVALID_ARGUMENT);
    if (!strstr(error.message, cases[i][1])) fail_msg("%s lacks %s", error.message, cases[i][1]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test_teardown(every_spelling_of_an_option_means_the_same, sketch_end),
                                     cmocka_unit_test_teardown(a_wrong_request_is_refused_with_its_reason, sketch_end)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
