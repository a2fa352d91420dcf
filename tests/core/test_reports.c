#include "support.h"

#include <stddef.h>

#define FAULTY "input x; a = Neg(a); b = Neg(gone); n: c = Constant(); n: d = Neg(x)"

static unknot_status check_with(const char *sketch, unknot_check_options options, unknot_report **report) {
  options.only = UNKNOT_LEVEL_STRUCTURE;
  if (!options.struct_size) options.struct_size = sizeof options;
  unknot_status status = unknot_check(sketch_read(sketch_onnx(sketch)), &options, report, NULL);
  if (*report) kept(*report);
  return status;
}

TEST(ignoring_keeps_numbers_and_never_claims_no_cycle) {
  const char *const codes[] = {"cycle", "undefined-input", "no-such-code"};
  unknot_report *report = NULL;
  assert_int_equal(check_with(FAULTY, (unknot_check_options){.ignore = codes, .ignore_count = 2}, &report), UNKNOT_OK);
  assert_string_equal(sketch_show(uk_json_get(sketch_json(report), "findings"), "number"), "[3]");
  assert_int_equal(unknot_report_exit_status(report), 0);
  assert_null(strstr(sketch_render(report, UNKNOT_FORMAT_TEXT), "no cycle"));
  check_with(FAULTY, (unknot_check_options){.strict = true, .ignore = codes, .ignore_count = 2}, &report);
  assert_int_equal(unknot_report_exit_status(report), 1);
  assert_int_equal(check_with(FAULTY, (unknot_check_options){.ignore = codes, .ignore_count = 3}, &report),
                   UNKNOT_INVALID_ARGUMENT);
  assert_null(report);
}

TEST(options_from_an_older_header_get_defaults) {
  unknot_report *report = NULL;
  unknot_check_options older = {.struct_size = offsetof(unknot_check_options, ignore), .ignore_count = 99};
  assert_int_equal(check_with(FAULTY, older, &report), UNKNOT_OK);
  assert_int_equal(uk_json_number(sketch_json(report), "ignored"), 0);
  assert_string_equal(uk_json_string(sketch_json(report), "level"), "values");
  assert_int_equal(unknot_check(NULL, NULL, &report, NULL), UNKNOT_INVALID_ARGUMENT);
}

static bool refuse(void *context, uint64_t done, uint64_t total) {
  (void)context;
  assert_true(done <= total);
  return false;
}

TEST(progress_can_cancel) {
  unknot_source source = *sketch_onnx(FAULTY);
  source.progress = refuse;
  unknot_model *model = NULL;
  assert_int_equal(unknot_model_read(&source, &model, NULL), UNKNOT_CANCELLED);
  assert_null(model);
}

TEST(a_prepared_batch_gives_the_same_reports) {
  const unknot_source *sources[] = {sketch_onnx(FAULTY), sketch_onnx("b = Neg(a); a = Constant()"), sketch_bytes("?")};
  unknot_model *models[] = {sketch_read(sources[0]), sketch_read(sources[1]), sketch_read(sources[2])};
  assert_int_equal(unknot_check_prepare(models, UK_COUNT(models), NULL, NULL), UNKNOT_OK);
  for (size_t i = 0; i < UK_COUNT(models); i++) {
    unknot_report *report = NULL;
    assert_int_equal(unknot_check(models[i], &check_structure, &report, NULL), UNKNOT_OK);
    const char *prepared = sketch_render(report, UNKNOT_FORMAT_JSON);
    assert_string_equal(prepared, sketch_render(check(sources[i]), UNKNOT_FORMAT_JSON));
  }
}

TEST(saved_json_renders_like_its_report) {
  unknot_report *report = fix(sketch_onnx(FAULTY));
  const char *json = sketch_render(report, UNKNOT_FORMAT_JSON);
  char *text = NULL;
  for (unknot_format format = UNKNOT_FORMAT_TEXT; format <= UNKNOT_FORMAT_JUNIT; format++) {
    assert_int_equal(unknot_json_render(json, strlen(json), format, &text, NULL), UNKNOT_OK);
    assert_string_equal(text, sketch_render(report, format));
    unknot_text_free(text);
    const char *odd =
        "{\"schema\":1,\"counts\":7,\"findings\":[3,{\"path\":[null,{\"via\":[]}],\"sites\":[[]],\"number\":-1e300}]}";
    assert_int_equal(unknot_json_render(odd, strlen(odd), format, &text, NULL), UNKNOT_OK);
    unknot_text_free(text);
  }
  assert_int_equal(unknot_json_render("[]", 2, UNKNOT_FORMAT_TEXT, &text, NULL), UNKNOT_INVALID_ARGUMENT);
  assert_holds(sketch_render(report, UNKNOT_FORMAT_COLOR_TEXT), "\033[1;31merror[cycle]\033[0m");
}

TEST(a_saved_comparison_may_hold_anything) {
  const char *const odd[] = {
      ("{\"schema\":1,\"command\":\"diff\",\"graphs\":[0,{\"change\":7,\"changed_nodes\":[{\"what\":1},[]],"
       "\"changed_values\":[{\"label\":null,\"type\":2}],\"changed_versions\":[0],\"added_edges\":[{\"kind\":\"?\"}]}]"
       "}"),
      ("{\"schema\":1,\"command\":\"blame\",\"runs\":9,\"order\":\"?\",\"stages\":[0,{\"status\":\"unreadable\"}],"
       "\"findings\":[{\"values\":[1]},{\"file\":0,\"causes\":[0]}],\"inherited\":[0],\"guilty_edges\":[0]}")};
  for (size_t i = 0; i < UK_COUNT(odd); i++) {
    for (unknot_format format = UNKNOT_FORMAT_TEXT; format <= UNKNOT_FORMAT_JUNIT; format++) {
      char *text = NULL;
      assert_int_equal(unknot_json_render(odd[i], strlen(odd[i]), format, &text, NULL), UNKNOT_OK);
      unknot_text_free(text);
    }
  }
}

TEST(a_long_cycle_is_cut_short_but_stays_closed) {
  enum { SIZE = 25000 };
  uk_text sketch = {.arena = sketch_arena()};
  for (uint32_t i = 0; i < SIZE; i++) uk_print(&sketch, "n%u = Neg(n%u);", i, (i + SIZE - 1) % SIZE);
  unknot_report *report = check(sketch_tensorflow(uk_text_string(&sketch)));
  const cJSON *cycle = uk_json_first(sketch_json(report), "findings"), *member = uk_json_first(cycle, "nodes");
  assert_int_equal(uk_json_length(cycle, "nodes"), 10000);
  assert_int_equal(uk_json_number(cycle, "node_count"), SIZE);
  assert_int_equal(uk_json_number(cycle, "path_length"), SIZE);
  UK_JSON_EACH(step, cycle, "path") {
    assert_string_equal(uk_json_string(step, "to"),
                        uk_json_string(step->next ? step->next : uk_json_first(cycle, "path"), "from"));
    assert_string_equal(uk_json_string(step, "from"), uk_json_as_string(member));
    member = member->next;
  }
  assert_holds(sketch_render(report, UNKNOT_FORMAT_TEXT), "24,984 more");
  assert_holds(sketch_render(report, UNKNOT_FORMAT_DOT), "24,800 more");
}

TEST(findings_past_the_list_are_counted_and_still_repaired) {
  enum { COUNT = 100010 };
  uk_text sketch = {.arena = sketch_arena()};
  for (uint32_t i = 0; i < COUNT; i++) uk_print(&sketch, "n%u = Neg(^c, c);", i);
  const unknot_source *model = sketch_tensorflow(uk_format(sketch_arena(), "c = Const(); %s", uk_text_string(&sketch)));
  unknot_report *report = check(model);
  assert_int_equal(unknot_report_count(report, UNKNOT_ERROR), COUNT);
  assert_string_equal(sketch_show(uk_json_get(sketch_json(report), "unlisted"), NULL), "{control-before-data:10}");
  assert_holds(sketch_render(report, UNKNOT_FORMAT_TEXT), "99,990 more control-before-data findings, 100,010 in all");
  report = fix(model);
  assert_int_equal(uk_json_number(sketch_json(report), "change_count"), COUNT);
  assert_int_equal(unknot_report_verdict(report), UNKNOT_VERDICT_OK);
}

TEST(names_stay_text_in_dot) {
  const char *dot = sketch_render(check(sketch_onnx("a\"\\&: b = Neg(b)")), UNKNOT_FORMAT_DOT);
  assert_holds(dot, "[label=\"a\\\"\\\\&amp;\\nNeg\"]");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(ignoring_keeps_numbers_and_never_claims_no_cycle),
      SKETCH_TEST(options_from_an_older_header_get_defaults),
      SKETCH_TEST(progress_can_cancel),
      SKETCH_TEST(a_prepared_batch_gives_the_same_reports),
      SKETCH_TEST(saved_json_renders_like_its_report),
      SKETCH_TEST(a_saved_comparison_may_hold_anything),
      SKETCH_TEST(a_long_cycle_is_cut_short_but_stays_closed),
      SKETCH_TEST(findings_past_the_list_are_counted_and_still_repaired),
      SKETCH_TEST(names_stay_text_in_dot),

  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
