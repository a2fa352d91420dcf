/* Repairs of element types, declarations and a built-in batch size. */
#include "repairs/repairing.h"

#include "formats/onnx/repairs/encode.h"

#include <math.h>

#define X "input x float32[batch,2,3]; "
#define ONE_AND_A_HALF "1069547520" /* the bits of the float32 */

TEST(a_stale_value_info_goes_with_its_repeats) {
  repaired it =
      repair(typed_sketch(X "h = Relu x; g = Relu h; info h int64; info h float16; info g float32;"), "", NULL);
  assert_string_equal(it.model, "opset 17; h = Relu x; g = Relu h; info g float32");
}

TEST(an_output_keeps_what_is_not_contradicted) {
  assert_holds(repair(typed_sketch(X "y = Relu x; output y float16[n,2,3];"), "", NULL).model,
               "output y float32[n,2,3]");
  assert_holds(repair(typed_sketch(X "y = Relu x; output y float32[n,5,m];"), "", NULL).model,
               "output y float32[n,2,m]");
  assert_holds(repair(typed_sketch(X "y = Relu x; output y float32[6];"), "", NULL).model,
               "output y float32[batch,2,3]");
  assert_holds(repair(typed_sketch(X "y = Relu x; output y float32;"), "", NULL).model, "output y float32[batch,2,3]");
}

TEST(a_size_that_is_only_fed_is_not_declared) {
  assert_holds(repair(typed_sketch(X "y = Relu x; output y float32[1,2,3];"), "x=4x2x3", NULL).model,
               "output y float32[batch,2,3]");
}

TEST(one_declaration_does_not_overrule_another) {
  assert_unchanged(typed_sketch(X "h = custom.Op x; info h float16[2]; y = Relu h; output y float32[2];"), "", NULL);
  assert_unchanged(typed_sketch("input w float16[2]; init w float32[2]; y = Relu w; output y float32[2];"), "", NULL);
}

TEST(a_shape_is_widened_in_place_or_copied) {
  repaired it =
      repair(typed_sketch(X "init s int32[2] -1,6; info s int32[2]; y = Reshape x,s; z = Reshape x,s;"), "", NULL);
  assert_string_equal(it.model, "opset 17; s int64[2] = [-1,6]; y = Reshape x,s; z = Reshape x,s");
  it = repair(typed_sketch(X "init s int32[2] -1,6; y = Reshape x,s; z = Reshape x,s; output s int32[2];"), "", NULL);
  assert_holds(it.model,
               "s int32[2] = [-1,6]; s_1 int64[2] = [-1,6]; y = Reshape x,s_1; z = Reshape x,s_1; output s int32[2]");
}

TEST(indices_that_are_too_many_to_read_get_a_cast) {
  assert_holds(repair(typed_sketch(X "init i int32[2000,1]; y = GatherND x,i;"), "", NULL).model,
               "i_1 = Cast i to=7; y = GatherND x,i_1");
}

TEST(bounds_and_parts_of_a_shape_are_widened_to_match) {
  assert_string_equal(
      repair(typed_sketch(X "init a int32[1] 0; init b int64[1] 1; y = Slice x,a,b;"), "", NULL).changes,
      "convert-constant");
  assert_string_equal(
      repair(typed_sketch(X "init a int32[1] 1; s = Shape x; t = Concat a,s axis=0;"), "", NULL).changes,
      "convert-constant");
}

TEST(any_other_conversion_waits_to_be_asked_for) {
  const unknot_source *fed = typed_sketch(X "input s int32[2]; init s int32[2] -1,6; y = Reshape x,s;");
  assert_unchanged(fed, "", NULL);
  assert_string_equal(repair(fed, "", "type-not-allowed").changes, "add-cast?");
  assert_unchanged(typed_sketch("input x int64[2]; init a int32[1] 1; y = Add x,a;"), "", NULL);
  assert_unchanged(typed_sketch(X "input m bool[2]; y = Gather x,m;"), "", "type-not-allowed");
}

TEST(a_missed_constant_is_converted_on_request) {
  const unknot_source *model =
      typed_sketch("input x float16[2]; init c float32[] " ONE_AND_A_HALF "; y = Add x,c; output y float16[2];");
  assert_unchanged(model, "", NULL);
  assert_holds(advice(model, ""), "a guess makes that conversion.");
  repaired it = repair(model, "", "type-mismatch");
  assert_string_equal(it.model, "opset 17; c float16[] = 1.5; y = Add x,c; output y float16[2]");
  assert_string_equal(it.changes, "convert-constant?");
}

TEST(a_chain_of_faults_is_mended_at_once) {
  uk_text sketch = {.arena = sketch_arena()};
  uk_put(&sketch, "input h0 float16[2]; ");
  for (int i = 0; i < 400; i++) uk_print(&sketch, "init c%d float32[]; h%d = Add h%d,c%d; ", i, i + 1, i, i);
  uk_put(&sketch, "output h400 float16[2];");
  repaired it = repair(typed_sketch(uk_text_string(&sketch)), "", "type-mismatch");
  assert_string_equal(it.left, "");
  assert_holds(it.model, "output h400 float16[2]");
  assert_null(strstr(it.changes, "add-cast"));
}

TEST(floats_round_to_the_nearest_even_and_stay_finite) {
  assert_true(uk_onnx_round(UK_FLOAT16, 2049) == 2048 && uk_onnx_round(UK_FLOAT16, 2051) == 2052);
  assert_true(uk_onnx_round(UK_FLOAT16, -3e38) == -65504 && isinf(uk_onnx_round(UK_FLOAT16, INFINITY)));
  assert_true(uk_onnx_round(UK_FLOAT16, 5e-8) == 0x1p-24 && uk_onnx_round(UK_FLOAT16, 1e-12) == 0);
  assert_true(uk_onnx_round(UK_BFLOAT16, 257) == 256 && isnan(uk_onnx_round(UK_BFLOAT16, NAN)));
}

TEST(a_traced_batch_size_is_freed_on_request) {
  const unknot_source *model =
      typed_sketch(X "init s int64[2] 1,6; init t int64[3] 1,-1,2; h = Reshape x,s; y = Reshape h,t; "
                     "info h float32[1,6]; output y float32[1,3,2];");
  assert_unchanged(model, "", NULL);
  repaired it = repair(model, "", "fixed-size");
  assert_string_equal(it.model,
                      "opset 17; s_1 int64[2] = [-1,6]; t_1 int64[3] = [0,-1,2]; h = Reshape x,s_1; y = Reshape h,t_1; "
                      "output y float32[?,3,2]");
  assert_string_equal(it.left, "");
}

TEST(the_reshape_is_found_behind_the_node_that_fails) {
  const unknot_source *model =
      typed_sketch(X "init s int64[2] 1,-1; init w float32[6,4]; h = Reshape x,s; y = MatMul h,w;");
  assert_holds(repair(model, "", "fixed-size").model, "[0,-1]");
  assert_string_equal(repair(model, "x=5x2x3", "shape-mismatch").left, "");
}

TEST(a_size_that_is_not_the_batch_is_not_guessed_at) {
  assert_unchanged(typed_sketch("input x float32[1,seq,4]; init s int64[3] 1,10,2; y = Reshape x,s;"), "",
                   "fixed-size");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(a_stale_value_info_goes_with_its_repeats),
      SKETCH_TEST(an_output_keeps_what_is_not_contradicted),
      SKETCH_TEST(a_size_that_is_only_fed_is_not_declared),
      SKETCH_TEST(one_declaration_does_not_overrule_another),
      SKETCH_TEST(a_shape_is_widened_in_place_or_copied),
      SKETCH_TEST(indices_that_are_too_many_to_read_get_a_cast),
      SKETCH_TEST(bounds_and_parts_of_a_shape_are_widened_to_match),
      SKETCH_TEST(any_other_conversion_waits_to_be_asked_for),
      SKETCH_TEST(a_missed_constant_is_converted_on_request),
      SKETCH_TEST(a_chain_of_faults_is_mended_at_once),
      SKETCH_TEST(floats_round_to_the_nearest_even_and_stay_finite),
      SKETCH_TEST(a_traced_batch_size_is_freed_on_request),
      SKETCH_TEST(the_reshape_is_found_behind_the_node_that_fails),
      SKETCH_TEST(a_size_that_is_not_the_batch_is_not_guessed_at),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
