/* Valid nodes that one consumer cannot take, by release. tests/interop asks ONNX Runtime itself. */
#include "infer/typed_sketch.h"

#define SIZE_OF_Z " y = Size z; output y int64[];"

TEST(a_limit_is_an_error_for_the_runtime_alone) {
  const char *sketch = "input x float32[1,4,2,2]; z = LRN x size=2;" SIZE_OF_Z;
  assert_string_equal(sketch_codes(sketch, ""), "no-kernel?");
  assert_string_equal(sketch_codes(sketch, "target=onnx"), "no-kernel?");
  assert_string_equal(sketch_codes(sketch, "target=onnxruntime"), "no-kernel");
}

TEST(a_missing_kernel_names_the_input_whose_type_it_lacks) {
  const char *sketch = "input x int8[1,1,2,2]; input w uint8[1,1,1,1]; z = ConvInteger x,w;" SIZE_OF_Z;
  assert_holds(sketch_text(sketch, "target=onnxruntime@1.22"), "Give it uint8 as its input x,");
}

TEST(a_limit_ends_with_its_release) {
  const char *sketch = "input x float32[1,5,2]; z = DFT x inverse=1 onesided=1;" SIZE_OF_Z;
  assert_holds(sketch_text(sketch, "target=onnxruntime@1.24"), "Or use ONNX Runtime 1.25 or later.");
  assert_string_equal(sketch_codes(sketch, "target=onnxruntime@1.26"), "");
}

TEST(a_failure_at_run_is_a_warning_where_the_node_may_not_run) {
  const char *sketch = "input x float32[1,4,2]; input c bool[]; z = If c then_branch={ p = LRN x size=3; output p "
                       "float32; } else_branch={ q = Neg x; output q float32; };" SIZE_OF_Z;
  assert_string_equal(sketch_codes(sketch, "target=onnxruntime"), "no-kernel?");
}

TEST(the_optimizer_fails_on_a_relu_before_a_clip) {
  const char *sketch = "input x %s[3]; init low %s[]; r = Relu x; z = Clip r,low;" SIZE_OF_Z;
  const char *wide = uk_format(sketch_arena(), sketch, "float64", "float64");
  assert_string_equal(sketch_codes(wide, ""), "optimizer-fault?");
  assert_holds(sketch_text(wide, "target=onnxruntime"), "error[optimizer-fault]");
  assert_holds(sketch_text(wide, "target=onnxruntime"), "disabled_optimizers=[\"FuseReluClip\"]");
  assert_holds(sketch_text(wide, "target=onnxruntime-node"), "graphOptimizationLevel: \"disabled\"");
  assert_string_equal(sketch_codes(uk_format(sketch_arena(), sketch, "float32", "float32"), "target=onnxruntime"), "");
}

TEST(the_optimizer_loses_an_outer_scale_from_one_release_on) {
  const char *sketch = "input x float32[1,2]; input c bool[]; init s float32[] 1; z = If c then_branch={ init w "
                       "uint8[2,2]; d = DequantizeLinear w,s; p = MatMul x,d; output p float32; } else_branch={ q = "
                       "Neg x; output q float32; };" SIZE_OF_Z;
  assert_string_equal(sketch_codes(sketch, "target=onnxruntime@1.24"), "");
  assert_string_equal(sketch_codes(sketch, "target=onnxruntime@1.26"), "optimizer-fault");
}

TEST(tensorrt_documents_limits) {
  static const char *const rows[][3] = {
      {"input x float32[8400]; init k int64[1] %s; z,i = TopK x,k;", "3841", "3840"},
      {"input x float32[4]; init s float32[]; init o int8[] %s; z = QuantizeLinear x,s,o;", "3", "0"},
      {"input x float32[1,1,8,8]; z = MaxPool x kernel_shape=[2,2] dilations=[%s];", "1,2", "1,1"},
      {"input x float32[2,2]; z = %s x;", "Det", "Neg"},
  };
  for (size_t i = 0; i < UK_COUNT(rows); i++) {
    const char *sketch = uk_format(sketch_arena(), "%s" SIZE_OF_Z, rows[i][0]);
    assert_string_equal(sketch_codes(uk_format(sketch_arena(), sketch, rows[i][1]), "target=tensorrt"),
                        "tensorrt-limit?");
    assert_string_equal(sketch_codes(uk_format(sketch_arena(), sketch, rows[i][2]), "target=tensorrt"), "");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {SKETCH_TEST(a_limit_is_an_error_for_the_runtime_alone),
                                     SKETCH_TEST(a_missing_kernel_names_the_input_whose_type_it_lacks),
                                     SKETCH_TEST(a_limit_ends_with_its_release),
                                     SKETCH_TEST(a_failure_at_run_is_a_warning_where_the_node_may_not_run),
                                     SKETCH_TEST(the_optimizer_fails_on_a_relu_before_a_clip),
                                     SKETCH_TEST(the_optimizer_loses_an_outer_scale_from_one_release_on),
                                     SKETCH_TEST(tensorrt_documents_limits)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
