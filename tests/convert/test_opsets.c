/* convert: what it writes, and what it says when it cannot. tests/interop/test_convert.py runs the results. */
#include "findings/report.h"
#include "repairs/repairing.h"

#define X "input x float32[n,3,4]; "

typedef struct converted {
  const unknot_source *source; /* NULL if nothing is written */
  const char *text, *json;
} converted;

static converted convert(const unknot_source *source, uint32_t opset, const char *flags) {
  unknot_check_options check = sketch_options(flags);
  unknot_convert_options options = {.struct_size = sizeof options, .opset = opset, .check = &check};
  unknot_report *report = NULL;
  assert_int_equal(unknot_convert(sketch_read(source), &options, &report, NULL), UNKNOT_OK);
  bool is_written = unknot_report_size(report) > 0;
  assert_int_equal(unknot_report_exit_status(report), !is_written);
  converted result = {is_written ? source_of(written(source, report)) : NULL, NULL, NULL};
  char *text = NULL;
  assert_int_equal(unknot_report_render(report, UNKNOT_FORMAT_TEXT, &text, NULL), UNKNOT_OK);
  result.text = uk_format(sketch_arena(), "%s", text);
  unknot_text_free(text);
  result.json = sketch_render(report, UNKNOT_FORMAT_JSON);
  return result;
}

/* The result in few words. fix must find nothing to do in it. */
static const char *model_at(uint32_t opset, int own, const char *sketch) {
  converted it = convert(at_opset(own, sketch), opset, "");
  assert_non_null(it.source);
  repaired again = repair(it.source, "", NULL);
  assert_string_equal(again.changes, "");
  return again.model;
}

TEST(a_rewrite_that_rounds_says_so) {
  converted it = convert(at_opset(20, X "a = Gelu x; y = GreaterOrEqual a,x; output y bool[n,3,4];"), 11, "");
  assert_holds(it.text, "wrote a (Gelu) out as 5 nodes: Mul, Div, Erf, Add (may differ by rounding)\n");
  assert_holds(it.text, "wrote y (GreaterOrEqual) out as 3 nodes: Greater, Equal, Or\n");
  assert_holds(it.text, "lowered ir_version from 8 to 6");
  assert_holds(it.json, "\"rounding\":true");
}

TEST(a_softmax_over_an_inner_axis_keeps_its_meaning) {
  assert_holds(model_at(12, 13, X "y = Softmax x axis=1; output y float32[n,3,4];"),
               "Transpose x perm=[0,2,1]; y_2 = Softmax y_1 axis=2; y = Transpose y_2 perm=[0,2,1]");
  assert_holds(model_at(14, 12, X "y = Softmax x axis=1; output y float32[n,3,4];"), "y = Reshape y_2,y_3 allowzero=1");
}

TEST(allowzero_goes_quietly_only_if_no_size_can_be_0) {
  assert_holds(model_at(13, 14, X "init s int64[2] -1,4; y = Reshape x,s allowzero=1;"), "y = Reshape x,s");
  assert_holds(model_at(13, 14, X "s = Shape x; y = Reshape x,s allowzero=1;"), "Expand");
}

TEST(a_reduction_of_float16_that_may_be_empty_gets_axes_from_opset_18_on) {
#define NORM(type) "input x " type "; y = ReduceL2 x;"
  assert_holds(model_at(18, 22, NORM("float16[n,2]")), "int64[0]; y = ReduceL2 x,");
  assert_holds(model_at(19, 13, NORM("float16[n,2]")), "y = ReduceL2 x,");
  assert_null(strstr(model_at(17, 22, NORM("float16[n,2]")), "ReduceL2 x,"));
  assert_null(strstr(model_at(18, 22, NORM("float16[3,2]")), "ReduceL2 x,"));
  assert_null(strstr(model_at(18, 22, NORM("float32[n,2]")), "ReduceL2 x,"));
}

TEST(an_input_that_only_lent_its_type_stays) {
  const unknot_source *model = at_opset(15, X "input t int32[1]; y = CastLike x,t; output y int32[n,3,4];");
  assert_holds(repair(convert(model, 13, "").source, "t=[1]", NULL).model, "y = Cast x to=6");
}

TEST(a_declared_rank_is_not_trusted) {
  const char *sketch = "input x float32; a = Relu x; info a float32[2,3,4]; y = Hardmax a axis=1;";
  assert_holds(convert(at_opset(13, sketch), 11, "").text, "only where the rank of its input is known");
}

TEST(what_cannot_be_converted_is_named_with_the_nearest_opset) {
  converted it = convert(at_opset(20, "input x float32[1,1,4,4]; input g float32[1,2,2,2]; a = Gelu x; "
                                      "y = GridSample a,g; z = GridSample x,g;"),
                         13, "");
  assert_null(it.source);
  assert_holds(it.text,
               "error[cannot-convert]: y (GridSample) cannot be converted to opset 13: it does not exist there");
  assert_holds(it.text, "z (GridSample) likewise");
  assert_holds(it.text, "The nearest opset that can be reached is 16.");
  assert_holds(it.text, "--opset 16");
  assert_holds(it.text, "1 error in 3 nodes");
  assert_holds(it.json, "\"change_count\":0");
}

TEST(a_kernel_is_kept_unless_the_target_is_the_checker) {
  const unknot_source *model = at_opset(20, "input x float64[2]; y = Gelu x; output y float64[2];");
  assert_holds(convert(model, 13, "").text, "would be written out with Erf, which has no CPU kernel there");
  assert_non_null(convert(model, 13, "target=onnx").source);
}

TEST(a_target_chooses_the_opset_and_is_never_overruled) {
  const unknot_source *model = at_opset(23, X "init s float32[4]; y = RMSNormalization x,s; output y float32[n,3,4];");
  assert_holds(convert(model, 0, "target=onnxruntime@1.17").text, "from 23 to 20");
  assert_holds(advice(model, "target=onnxruntime@1.17"), "\"command\":\"convert\",\"target\":\"onnxruntime@1.17\"");
  converted it = convert(model, 22, "target=onnxruntime@1.17");
  assert_null(it.source);
  assert_holds(it.text, "opset 22 was asked for, and the target takes at most 20");
}

TEST(a_model_with_errors_is_converted_only_if_the_runtime_runs_it) {
  assert_holds(model_at(13, 17, X "y = Relu a; a = Relu x; output y float32[n,3,4];"),
               "opset 13; a = Relu x; y = Relu a");
  converted it = convert(at_opset(17, X "y = Unsqueeze x axes=[0]; output y float32[1,n,3,4];"), 13, "");
  assert_null(it.source);
  assert_holds(it.text, "error[unknown-attribute]");
}

TEST(no_recipe_reads_an_attribute_that_a_caller_sets) {
  const char *sketch = X "y = local.F x e=1; function F e=1 { input a; b = Trilu a upper=@e; output b; };";
  assert_holds(convert(typed_sketch(sketch), 13, "").text, "upper that is empty, very long, or set by a caller");
}

TEST(a_model_that_is_as_asked_stays_byte_for_byte) {
  const unknot_source *model = at_opset(17, X "y = Relu x; output y float32[n,3,4];");
  assert_same_bytes(bytes_of(convert(model, 17, "").source), bytes_of(model));
}

TEST(an_opset_out_of_range_is_bad_usage) {
  static const uint32_t opsets[] = {8, 200};
  for (size_t i = 0; i < UK_COUNT(opsets); i++) {
    unknot_convert_options options = {.struct_size = sizeof options, .opset = opsets[i]};
    unknot_report *report = NULL;
    assert_int_equal(unknot_convert(sketch_read(typed_sketch(X)), &options, &report, NULL), UNKNOT_INVALID_ARGUMENT);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(a_rewrite_that_rounds_says_so),
      SKETCH_TEST(a_softmax_over_an_inner_axis_keeps_its_meaning),
      SKETCH_TEST(allowzero_goes_quietly_only_if_no_size_can_be_0),
      SKETCH_TEST(a_reduction_of_float16_that_may_be_empty_gets_axes_from_opset_18_on),
      SKETCH_TEST(an_input_that_only_lent_its_type_stays),
      SKETCH_TEST(a_declared_rank_is_not_trusted),
      SKETCH_TEST(what_cannot_be_converted_is_named_with_the_nearest_opset),
      SKETCH_TEST(a_kernel_is_kept_unless_the_target_is_the_checker),
      SKETCH_TEST(a_target_chooses_the_opset_and_is_never_overruled),
      SKETCH_TEST(a_model_with_errors_is_converted_only_if_the_runtime_runs_it),
      SKETCH_TEST(no_recipe_reads_an_attribute_that_a_caller_sets),
      SKETCH_TEST(a_model_that_is_as_asked_stays_byte_for_byte),
      SKETCH_TEST(an_opset_out_of_range_is_bad_usage),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
