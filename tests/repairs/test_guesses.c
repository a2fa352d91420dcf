/* A guess keeps the role of each number, and repairs any number of faults in a few rounds. */
#include "repairs/repairing.h"

/* A sketch takes the bits of a float32. */
#define TINY "730643660"           /* 1e-12 */
#define HALF "1056964608"          /* 0.5 */
#define TENTH "1036831949"         /* 0.1 */
#define TWO "1073741824"           /* 2 */
#define MILLION "1232348160"       /* 1e6 */
#define MINUS_BILLION "3463342888" /* -1e9 */

static repaired guess_types(const char *sketch) { return repair(typed_sketch(sketch), "", "type-mismatch"); }

TEST(an_epsilon_stays_above_zero_and_a_mask_finite) {
  repaired it = guess_types("input x float16[2]; init c float32[] " TINY "; y = Add x,c;");
  assert_holds(it.model, "c float16[] = 5.96046e-08");
  assert_holds(it.text, "converted the constant c to float16: 1e-12 became 5.96046e-08");
  it = guess_types("input x float16[2]; init c float32[2] " MINUS_BILLION "," TENTH "; y = Add x,c;");
  assert_holds(it.text, "to float16: -1e+09 became -65504, 0.1 became 0.0999756");
}

TEST(a_factor_that_does_not_fit_converts_the_other_operand) {
  assert_holds(guess_types("input x float16[2]; init c float32[] " MILLION "; y = Div x,c;").model,
               "x_1 = Cast x to=1; y = Div x_1,c");
  assert_holds(guess_types("input x float16[2]; init c float32[] " TINY "; y = Mul x,c;").model,
               "x_1 = Cast x to=1; y = Mul x_1,c");
  assert_holds(guess_types("input x float16[2]; init c float32[2] " TINY "," TWO "; y = Div x,c;").model,
               "x_1 = Cast x to=1; y = Div x_1,c");
}

TEST(a_fraction_is_never_truncated) {
  const char *model = "input x int64[2]; init c float32[] " HALF "; y = Mul x,c;";
  assert_holds(guess_types(model).model, "x_1 = Cast x to=1; y = Mul x_1,c");
  assert_holds(advice(typed_sketch(model), ""), "converts to float32 instead");
  assert_holds(guess_types("input x int64[2]; init c float32[] " TWO "; y = Div x,c;").model, "x_1 = Cast x to=1");
  assert_holds(guess_types("input x int64[2]; input c float32[]; y = Mul x,c;").model, "x_1 = Cast x to=1");
  assert_holds(guess_types("input x int64[2]; init c float32[] " TWO "; y = Mul x,c;").model, "c_1 = Cast c to=7");
  assert_unchanged(typed_sketch("input x float32[2]; init i float32[] " HALF "; y = Gather x,i;"), "",
                   "type-not-allowed");
}

TEST(an_integer_is_never_wrapped) {
  assert_holds(guess_types("input x int32[2]; init c int64[] 4294967296; y = Min x,c;").model, "x_1 = Cast x to=7");
  assert_holds(guess_types("input x int32[2]; input c int64[]; y = Add x,c;").model, "x_1 = Cast x to=7");
  assert_holds(guess_types("input x float16[2]; init c int64[] 100000; y = Div x,c;").model,
               "x_1 = Cast x to=1; c_1 = Cast c to=1");
}

static const char *masked_scores(const char *number) {
  uk_text sketch = {.arena = sketch_arena()};
  uk_put(&sketch, "input x float16[2000]; init v float16[2000]; init m float32[2000] ");
  for (int i = 1; i < 2000; i++) uk_put(&sketch, "0,");
  uk_print(&sketch, "%s; s = Add x,m; p = Softmax s; y = Mul p,v; output y float16[2000];", number);
  return uk_text_string(&sketch);
}

TEST(a_large_mask_keeps_its_type_as_far_as_the_softmax) {
  assert_holds(guess_types(masked_scores(MINUS_BILLION)).model,
               "x_1 = Cast x to=1; s = Add x_1,m; p = Softmax s; p_1 = Cast p to=10; y = Mul p_1,v; output y float16");
  assert_holds(guess_types(masked_scores(HALF)).model, "m_1 = Cast m to=10; s = Add x,m_1; p = Softmax s; y = Mul p,v");
}

TEST(so_does_a_computed_one) {
  assert_holds(guess_types("input x float16[2]; input k float32[2]; init c float32[] " MINUS_BILLION
                           "; m = Mul k,c; y = Add x,m;")
                   .model,
               "x_1 = Cast x to=1; y = Add x_1,m");
}

static const char *chain(const char *start, const char *link, int length) {
  uk_text sketch = {.arena = sketch_arena()};
  uk_put(&sketch, start);
  for (int i = 0; i < length; i++) {
    for (const char *c = link; *c; c++)
      if (*c == '#' || *c == '+')
        uk_print(&sketch, "%d", i + (*c == '+'));
      else
        uk_append(&sketch, (uk_bytes){c, 1});
  }
  return uk_text_string(&sketch);
}

TEST(a_long_chain_of_computed_shapes_is_widened) {
  repaired it = repair(typed_sketch(chain("input h0 float32[batch,6]; ",
                                          "init c# int32[1] 6; s# = Shape h# end=1; t# = Concat s#,c# axis=0; "
                                          "h+ = Reshape h#,t#; ",
                                          1000)),
                       "", NULL);
  assert_string_equal(it.left, "");
  assert_holds(it.model, "c999 int64[1] = [6]");
}

TEST(a_chain_through_branches_is_converted) {
  repaired it = guess_types(chain("input k bool[]; input h0 float16[2]; output h400 float16[2]; ",
                                  "init c# float32[]; h+ = If k then_branch={ a# = Add h#,c#; output a# float16; } "
                                  "else_branch={ b# = Neg h#; output b# float16; }; ",
                                  400));
  assert_string_equal(it.left, "");
  assert_null(strstr(it.changes, "add-cast"));
}

TEST(thousands_of_slips_are_bound) {
  const char *const slips[] = {"hiden_#_state", "hdden_#_stae", "hidden_#_State"};
  for (size_t i = 0; i < UK_COUNT(slips); i++) {
    const char *link = uk_format(sketch_arena(), "hidden_+_state = Relu %s; ", slips[i]);
    repaired it = repair(typed_sketch(chain("input hidden_0_state float32[2]; ", link, 2500)), "", "undefined-input");
    assert_string_equal(it.left, "");
    assert_holds(it.model, "hidden_2500_state = Relu hidden_2499_state");
  }
}

TEST(the_axis_of_the_scales_is_set_on_request) {
  const unknot_source *model = typed_sketch("init q uint8[4,3,1,1]; init s float32[4]; w = DequantizeLinear q,s;");
  assert_unchanged(model, "", NULL);
  assert_holds(repair(model, "", "shape-mismatch").model, "w = DequantizeLinear q,s axis=0");
  assert_unchanged(typed_sketch("input x float32[1,3,4,4]; init s float32[4]; q = QuantizeLinear x,s;"), "",
                   "shape-mismatch");
}

TEST(one_row_of_sizes_is_flattened) {
  repaired it = repair(typed_sketch("input x float32[n,6]; init s int64[1,3] 0,-1,2; y = Reshape x,s;"), "", NULL);
  assert_string_equal(it.model, "opset 17; s_1 int64[3] = [0,-1,2]; y = Reshape x,s_1");
  assert_unchanged(typed_sketch("input x float32[n,6]; init s int64[2,2] 0,-1,2,1; y = Reshape x,s;"), "", NULL);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(an_epsilon_stays_above_zero_and_a_mask_finite),
      SKETCH_TEST(a_factor_that_does_not_fit_converts_the_other_operand),
      SKETCH_TEST(a_fraction_is_never_truncated),
      SKETCH_TEST(an_integer_is_never_wrapped),
      SKETCH_TEST(a_large_mask_keeps_its_type_as_far_as_the_softmax),
      SKETCH_TEST(so_does_a_computed_one),
      SKETCH_TEST(a_long_chain_of_computed_shapes_is_widened),
      SKETCH_TEST(a_chain_through_branches_is_converted),
      SKETCH_TEST(thousands_of_slips_are_bound),
      SKETCH_TEST(the_axis_of_the_scales_is_set_on_request),
      SKETCH_TEST(one_row_of_sizes_is_flattened),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
