/* A size in a clash is traced by the flow of data, and not by its number. */
#include "infer/typed_sketch.h"

#define LAYER "function Layer { input a; input w; r = Relu a; b = MatMul r,w; output b; };"
#define WEIGHTS "input x float32[1,4]; init first float32[4,6]; init second float32[5,4];"

static const char *shown_values(const char *sketch) {
  return sketch_show(uk_json_get(uk_json_get(check_sketch(sketch, ""), "findings")->child, "values"), "name");
}

TEST(a_size_is_followed_through_an_open_reshape_and_not_to_an_axis_of_the_same_number) {
  assert_string_equal(
      shown_values("input x float32[seq,4]; input past float32[n,2,1,8]; init k_proj float32[4,24];"
                   "init heads int64[4] 0,-1,1,8; init zero int64[1] 0; init end int64[1] 8; init axis int64[1] 3;"
                   "k = MatMul x,k_proj; split = Reshape k,heads; cut = Slice split,zero,end,axis;"
                   "y = Concat past,cut axis=0;"),
      "[k_proj,heads,past,cut]");
}

TEST(a_size_is_followed_into_and_out_of_functions) {
  assert_holds(shown_values(WEIGHTS "h = MatMul x,first; y = local.Layer h,second;" LAYER), "[first,second,");
  assert_string_equal(shown_values(WEIGHTS "h = local.Layer x,first; y = MatMul h,second;" LAYER), "[first,h,second]");
}

TEST(a_size_is_followed_into_a_subgraph) {
  assert_string_equal(shown_values(WEIGHTS
                                   "input c bool[]; h = If c then_branch={ a = MatMul x,first; output a float32; }"
                                   " else_branch={ b = MatMul x,first; output b float32; }; y = MatMul h,second;"),
                      "[first,h,second]");
}

TEST(of_many_inputs_the_one_that_does_not_fit_is_shown) {
  uk_text sketch = {.arena = sketch_arena()}, inputs = {.arena = sketch_arena()};
  for (int i = 0; i < 729; i++) {
    uk_print(&sketch, "input a%d float32[%d,%d]; b%d = Relu a%d;", i, 2 + i, i == 500 ? 5 : 4, i, i);
    uk_print(&inputs, "%sb%d", i ? "," : "", i);
  }
  uk_print(&sketch, "y = Concat %s axis=0;", uk_text_string(&inputs));
  assert_string_equal(shown_values(uk_text_string(&sketch)), "[a0,a500,b0,b1,b500]");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(a_size_is_followed_through_an_open_reshape_and_not_to_an_axis_of_the_same_number),
      SKETCH_TEST(a_size_is_followed_into_and_out_of_functions),
      SKETCH_TEST(a_size_is_followed_into_a_subgraph),
      SKETCH_TEST(of_many_inputs_the_one_that_does_not_fit_is_shown),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
