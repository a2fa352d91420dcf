/* Fingerprints and baselines, output in parts, and the formats for CI. */
#include "support.h"

#include <stdlib.h>

#define MISMATCH "tests/fixtures/refusals/fp16_constant_left_float32.onnx"

static const char *fingerprints_of(const char *sketch) {
  uk_names distinct;
  uk_names_init(&distinct, sketch_arena());
  uint64_t sum = 0;
  unknot_report *report = check(sketch_onnx(sketch));
  UK_JSON_EACH(finding, sketch_json(report), "findings") {
    const char *fingerprint = uk_json_string(finding, "fingerprint");
    assert_int_equal(strlen(fingerprint), 16);
    assert_int_equal(uk_names_find(&distinct, uk_bytes_of(fingerprint)), UK_NONE);
    uk_intern(&distinct, uk_bytes_of(fingerprint));
    if (!uk_json_is(finding, "code", "out-of-order")) sum += strtoull(fingerprint, NULL, 16);
  }
  assert_true(sum != 0);
  return uk_number(sketch_arena(), sum);
}

TEST(fingerprints_survive_a_reordering_of_unnamed_nodes) {
  const char *first = fingerprints_of("input x; a = Neg(b); b = Abs(a); c = Add(gone, lost); d = Neg(gone);"
                                      "e = If(x) then_branch{ t = Neg(absent); output t }; f = Neg(x); f = Abs(x)");
  assert_string_equal(first, fingerprints_of("input x; f = Abs(x); e = If(x) then_branch{ t = Neg(absent); output t };"
                                             "d = Neg(gone); b = Abs(a); f = Neg(x); c = Add(gone, lost); a = Neg(b)"));
}

TEST(another_fault_has_another_fingerprint) {
  const char *const sketches[] = {"a = Neg(gone)", "a = Neg(lost)", "b = Neg(gone)", "a = Neg(gone); b = Neg(gone)",
                                  "input x; y = If(x) then_branch{ a = Neg(gone); output a }"};
  for (size_t i = 0; i < UK_COUNT(sketches); i++)
    for (size_t j = 0; j < i; j++) assert_string_not_equal(fingerprints_of(sketches[i]), fingerprints_of(sketches[j]));
}

TEST(a_baseline_leaves_only_new_findings) {
  const cJSON *known = uk_json_first(sketch_json(check(sketch_onnx("a = Neg(gone)"))), "findings");
  unknot_check_options options = check_structure;
  options.baseline = (const char *[]){"not a fingerprint", uk_json_string(known, "fingerprint")};
  options.baseline_count = 2;
  unknot_report *report = NULL;
  assert_int_equal(unknot_check(sketch_read(sketch_onnx("k = Constant(); a = Neg(gone)")), &options, &report, NULL), 0);
  assert_holds(sketch_render(report, UNKNOT_FORMAT_TEXT), "(1 finding ignored)");
  assert_int_equal(unknot_report_exit_status(report), 0);
  assert_int_equal(unknot_check(sketch_read(sketch_onnx("b = Neg(lost); a = Neg(gone)")), &options, &report, NULL), 0);
  assert_string_equal(sketch_show(uk_json_get(sketch_json(report), "findings"), "value"), "[lost]");
  assert_int_equal(unknot_report_exit_status(report), 1);
}

typedef struct receiver {
  uk_text text;
  size_t parts, longest, room; /* the last, in parts */
} receiver;

static bool receive(void *context, const char *bytes, size_t length) {
  receiver *self = context;
  uk_append(&self->text, (uk_bytes){bytes, length});
  self->longest = UK_MAX(self->longest, length);
  return ++self->parts < self->room;
}

TEST(a_long_report_is_written_in_parts) {
  uk_text sketch = {.arena = sketch_arena()};
  for (uint32_t i = 0; i < 3000; i++) uk_print(&sketch, "a%u = Neg(b%u); b%u = Neg(a%u);", i, i, i, i);
  unknot_report *report = check(sketch_onnx(uk_text_string(&sketch)));
  const unknot_format formats[] = {UNKNOT_FORMAT_JSON, UNKNOT_FORMAT_SARIF, UNKNOT_FORMAT_GITHUB, UNKNOT_FORMAT_CONCISE,
                                   UNKNOT_FORMAT_JUNIT};
  for (size_t i = 0; i < UK_COUNT(formats); i++) {
    receiver whole = {.text.arena = sketch_arena(), .room = SIZE_MAX}, full = {.text.arena = sketch_arena(), .room = 2};
    assert_int_equal(unknot_report_write(report, formats[i], receive, &whole, NULL), UNKNOT_OK);
    assert_string_equal(uk_text_string(&whole.text), sketch_render(report, formats[i]));
    assert_in_range(whole.longest, 1, 70000);
    assert_int_equal(unknot_report_write(report, formats[i], receive, &full, NULL), UNKNOT_IO_ERROR);
    assert_int_equal(full.parts, 2);
  }
  assert_int_equal(unknot_report_write(report, UNKNOT_FORMAT_JSON, NULL, NULL, NULL), UNKNOT_INVALID_ARGUMENT);
}

TEST(concise_has_a_line_for_each_finding) {
  assert_string_equal(
      sketch_render(check(sketch_onnx("input x; p\n: a = Neg(a); y = If(x) then_branch{ r: t = Neg(gone); output t }")),
                    UNKNOT_FORMAT_CONCISE),
      "sketch: error[cycle]: p\\n waits for itself (p\\n -> p\\n)\n"
      "sketch: error[undefined-input]: \"gone\" is read, but nothing here defines it (at r), in "
      "main/If#1/then_branch\n");
  assert_string_equal(sketch_render(check(sketch_onnx("input x; y = Neg(x)")), UNKNOT_FORMAT_CONCISE), "");
}

TEST(junit_counts_its_cases_and_keeps_names_as_text) {
  const char *xml = sketch_render(check(sketch_onnx("<\"&\033>: a = Neg(a)")), UNKNOT_FORMAT_JUNIT);
  assert_holds(xml, "<testsuite name=\"sketch\" tests=\"1\" failures=\"1\" errors=\"0\"");
  assert_holds(xml, "<failure type=\"cycle\" message=\"&lt;&quot;&amp;\\x1b&gt; ");
  assert_null(strchr(xml, '\033'));
  assert_holds(sketch_render(check(sketch_bytes("<html>")), UNKNOT_FORMAT_JUNIT), "failures=\"0\" errors=\"1\"");

  const unknot_source *warned = sketch_onnx("input x; y = If(x) then_branch{ t = Neg(x); output t }; t = Abs(x)");
  assert_holds(sketch_render(check(warned), UNKNOT_FORMAT_JUNIT), "tests=\"2\" failures=\"0\"");
  unknot_check_options strict = check_structure;
  strict.strict = true;
  unknot_report *report = NULL;
  assert_int_equal(unknot_check(sketch_read(warned), &strict, &report, NULL), UNKNOT_OK);
  assert_holds(sketch_render(report, UNKNOT_FORMAT_JUNIT), "tests=\"1\" failures=\"1\"");
}

TEST(a_type_error_shows_its_values_and_is_no_structural_error) {
  unknot_file *file = NULL;
  unknot_report *report = NULL;
  assert_int_equal(unknot_file_open(UK_SOURCE_DIR "/" MISMATCH, &file, NULL), UNKNOT_OK);
  unknot_check_options options = {
      .struct_size = sizeof options, .target = UNKNOT_TARGET_ONNXRUNTIME, .target_version = "1.24"};
  assert_int_equal(unknot_check(sketch_read(unknot_file_source(file)), &options, &report, NULL), UNKNOT_OK);
  unknot_file_close(file);
  const cJSON *json = sketch_json(report);
  assert_string_equal(uk_json_string(json, "summary"),
                      "Values that must have one type have different ones. There is no cycle.");
  assert_holds(sketch_show(json, NULL), "level:values,target:onnxruntime,target_version:1.24");
  assert_holds(
      sketch_show(uk_json_get(uk_json_first(json, "findings"), "values"), NULL),
      "{name:size,type:float16[2,4],origin:from magnitude (Abs),node:magnitude,op:Abs,index:0,graph:main,scope:[]}");
  const char *text = sketch_render(report, UNKNOT_FORMAT_TEXT), *saved = sketch_render(report, UNKNOT_FORMAT_JSON);
  assert_holds(text, "\n   size    float16[2,4]        from magnitude (Abs)\n");
  assert_holds(sketch_render(report, UNKNOT_FORMAT_GITHUB), "value: size is float16[2,4], from magnitude (Abs)");
  char *again = NULL;
  assert_int_equal(unknot_json_render(saved, strlen(saved), UNKNOT_FORMAT_TEXT, &again, NULL), UNKNOT_OK);
  assert_string_equal(again, text);
  unknot_text_free(again);
}

int main(void) {
  const struct CMUnitTest tests[] = {SKETCH_TEST(fingerprints_survive_a_reordering_of_unnamed_nodes),
                                     SKETCH_TEST(another_fault_has_another_fingerprint),
                                     SKETCH_TEST(a_baseline_leaves_only_new_findings),
                                     SKETCH_TEST(a_long_report_is_written_in_parts),
                                     SKETCH_TEST(concise_has_a_line_for_each_finding),
                                     SKETCH_TEST(junit_counts_its_cases_and_keeps_names_as_text),
                                     SKETCH_TEST(a_type_error_shows_its_values_and_is_no_structural_error)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
