/* The severity of structural faults under each target. tests/interop/test_verdicts.py asks the consumers themselves.
 */
#include "infer/typed_sketch.h"

#define GRAPH(nodes) "input x float32[2]; input c bool[]; " nodes " output y float32[2];"
#define UNSORTED GRAPH("y = Neg h; h = Abs x;")
#define ELSE "else_branch={ q = Abs x; output q float32[2]; };"

TEST(an_error_is_what_the_target_refuses) {
  static const struct {
    const char *sketch, *code;
    const char *severities; /* with no target, and for onnx, onnxruntime and tensorrt */
  } rows[] = {
      {UNSORTED, "out-of-order", "eeww"},
      {GRAPH("y = If c then_branch={ p = Neg h; h = Abs x; output p float32[2]; } " ELSE), "out-of-order", "eeew"},
      {GRAPH("y = If c then_branch={ p = Neg h; output p float32[2]; } " ELSE " h = Abs x;"), "out-of-order", "eewe"},
      {GRAPH("y = com.microsoft.Gelu x;"), "missing-opset", "eewe"},
      {GRAPH("y = com.microsoft.NoSuchThing x;"), "missing-opset", "eeee"},
      {GRAPH("init w float32[2]; init w float32[2]; y = Add x,w;"), "duplicate-definition", "eewe"},
      {GRAPH("y = Neg x; function F { input a; b = Neg nothing; output b; };"), "undefined-input", "eewe"},
      {GRAPH("y = local.F x; function F { input a; b = Neg nothing; output b; };"), "undefined-input", "eeee"},
  };
  static const char *const targets[] = {"", "target=onnx", "target=onnxruntime", "target=tensorrt"};
  for (size_t i = 0; i < UK_COUNT(rows); i++)
    for (size_t t = 0; t < UK_COUNT(targets); t++)
      assert_string_equal(sketch_codes(rows[i].sketch, targets[t]),
                          uk_format(sketch_arena(), "%s%s", rows[i].code, rows[i].severities[t] == 'w' ? "?" : ""));
}

TEST(an_old_runtime_takes_a_constant_of_a_subgraph_for_an_initializer) {
#define TWO "h = Constant value_int=2;"
  static const char *const rows[][3] = {
      {GRAPH("y = If c then_branch={ p = Neg h; " TWO " output p float32[2]; } " ELSE), "out-of-order", "?"},
      {GRAPH("y = If c then_branch={ p = Neg h; h = Abs x; output p float32[2]; } " ELSE), "out-of-order", ""},
      {GRAPH("h = Abs x; y = If c then_branch={ " TWO " p = Neg h; output p float32[2]; } " ELSE), "shadowed-name",
       "?"},
      {GRAPH("h = Abs x; y = If c then_branch={ h = Neg x; p = Neg h; output p float32[2]; } " ELSE), "shadowed-name",
       ""},
  };
  for (size_t i = 0; i < UK_COUNT(rows); i++) {
    assert_string_equal(sketch_codes(rows[i][0], "target=onnxruntime@1.17 only=structure"),
                        uk_format(sketch_arena(), "%s%s", rows[i][1], rows[i][2]));
    assert_string_equal(sketch_codes(rows[i][0], "target=onnxruntime@1.18 only=structure"), rows[i][1]);
  }
}

/* What is left of a check with `flags`, given the baseline of one with `accepted`. */
static const char *after_baseline(const char *accepted, const char *flags) {
  unknot_check_options options = sketch_options(flags);
  options.baseline =
      (const char *[]){uk_json_string(uk_json_first(check_sketch(UNSORTED, accepted), "findings"), "fingerprint")};
  options.baseline_count = 1;
  unknot_report *report = NULL;
  assert_int_equal(unknot_check(sketch_read(typed_sketch(UNSORTED)), &options, &report, NULL), UNKNOT_OK);
  return codes_of(report);
}

TEST(an_accepted_error_stays_accepted_as_a_warning) {
  assert_string_equal(after_baseline("", "target=onnxruntime"), "");
  assert_string_equal(after_baseline("target=onnxruntime", ""), "out-of-order+");
}

int main(void) {
  const struct CMUnitTest tests[] = {SKETCH_TEST(an_error_is_what_the_target_refuses),
                                     SKETCH_TEST(an_old_runtime_takes_a_constant_of_a_subgraph_for_an_initializer),
                                     SKETCH_TEST(an_accepted_error_stays_accepted_as_a_warning)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
