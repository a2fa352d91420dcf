/* convert with sizes: they are fixed or freed, and what follows from them is written. */
#include "repairs/repairing.h"

#define X "input x float32[batch,2,3]; "
#define FLATTENED "s = Shape x end=1; init rest int64[1] -1; t = Concat s,rest axis=0; y = Reshape x,t; "

static repaired with_input(const char *sketch, const char *shape) {
  unknot_check_options check = {.struct_size = sizeof check, .inputs = &(unknot_input){"x", shape}, .input_count = 1};
  return convert_with(typed_sketch(sketch), &check);
}

static repaired with_batch(const char *sketch, int64_t size) {
  unknot_check_options check = {.struct_size = sizeof check, .dims = &(unknot_dim){"batch", size}, .dim_count = 1};
  return convert_with(typed_sketch(sketch), &check);
}

TEST(shape_arithmetic_becomes_a_constant_and_sizes_reach_every_declaration) {
  const char *model = X FLATTENED "z = Relu y; info y float32[batch,?]; info s int64[1]; output z float32[?,?];";
  const char *wanted = "opset 17; t int64[2] = [4,-1]; y = Reshape x,t; z = Relu y; info y float32[4,6]; "
                       "output z float32[4,6]";
  assert_string_equal(with_batch(model, 4).model, wanted);
  const char *const spellings[] = {"4x2x3", "[4, 2, 3]", "(4,2,3,)", " 4,2,3 ", "float32[4,2,3]"};
  for (size_t i = 0; i < UK_COUNT(spellings); i++) assert_string_equal(with_input(model, spellings[i]).model, wanted);
}

TEST(a_shape_that_depends_on_the_data_stays) {
  assert_holds(with_batch(X "n = NonZero x; s = Shape n; output s int64[2];", 1).model, "s = Shape n");
}

TEST(what_nothing_reads_is_dropped_but_an_input_and_its_default) {
  repaired it = with_batch(X "init w float32[3]; input d float32[]; init d float32[]; u = local.F w; y = Neg x; "
                             "output y float32[batch,2,3]; function F { input a; b = Neg a; output b; };",
                           1);
  assert_string_equal(it.model, "opset 17; d float32[]; y = Neg x; output y float32[1,2,3]");
}

#define IS_SINGLE X "s = Shape x end=1; init one int64[1] 1; c = Equal s,one; "

TEST(an_if_becomes_its_branch) {
  const char *model = IS_SINGLE "y = If c then_branch={ h = Neg x; output h float32; } "
                                "else_branch={ init w float32[3]; h = Add x,w; output h float32; }; "
                                "output y float32[batch,2,3];";
  assert_string_equal(with_batch(model, 1).model, "opset 17; h_2 = Neg x; y = Identity h_2; output y float32[1,2,3]");
  assert_holds(with_batch(model, 2).model, "h_2 = Add x,w; y = Identity h_2");
}

TEST(so_do_ifs_within_it_and_their_names_clash_with_nothing) {
  repaired it = with_batch(IS_SINGLE "input k bool[]; y = If c then_branch={ a = If c then_branch={ h = Neg x; "
                                     "output h float32; } else_branch={ h = Abs x; output h float32; }; "
                                     "output a float32; } else_branch={ a = Sin x; output a float32; }; "
                                     "z = If k then_branch={ h = Cos y; output h float32; } "
                                     "else_branch={ a = Exp y; output a float32; }; output z float32[batch,2,3];",
                           1);
  assert_holds(it.model, "h_2 = Neg x; a_2 = Identity h_2; y = Identity a_2; z = If k");
  assert_string_equal(it.left, "");
}

TEST(a_loop_with_no_turn_is_dropped) {
  const char *model =
      X "s = Shape x end=1; y,all = Loop s,_,x body={ input i int64[]; input c bool[]; input h float32; "
        "g = Neg h; d = Identity c; t = ReduceSum g keepdims=0; output d bool[]; output g float32; "
        "output t float32[]; }; output y float32[batch,2,3]; output all float32[?];";
  assert_holds(with_batch(model, 0).model, "opset 17; y = Identity x; all = Constant value=float32[0]");
  assert_holds(with_batch(model, 1).model, "y,all = Loop");
}

TEST(a_shape_for_one_input_says_nothing_of_another) {
  repaired it = with_input(X "input q float32[batch]; s = Shape q; output s int64[1];", "4x2x3");
  assert_holds(it.model, "s = Shape q");
  assert_holds(it.text, "batch stays free in the input q");
}

TEST(sizes_that_do_not_run_are_refused_with_their_condition) {
  const char *model = "input x float32[n,m]; init t int64[3] 0,-1,4; y = Reshape x,t; output y float32[?,?,4];";
  assert_null(with_input(model, "[2,6]").model);
  repaired it = with_input(model, "[batch,6]");
  assert_null(it.model);
  assert_holds(it.text, "m % 4 == 0");
  const char *branch =
      X "input k bool[]; init t int64[2] -1,4; y = If k then_branch={ a = Reshape x,t; output a float32; } "
        "else_branch={ b = Flatten x; output b float32; }; output y float32[?,?];";
  assert_non_null(with_batch(branch, 2).model);
  assert_holds(with_batch(branch, 1).text, "a branch or a loop of the model cannot run");
}

/* ONNX Runtime loads each of these, but not once the -3 is a constant. */
#define BROKEN_IF(condition)                                                                                           \
  "y = If " condition " then_branch={ s = Shape x start=2; t = Neg s; a = ConstantOfShape t; output a float32; } "     \
  "else_branch={ b = Flatten x; output b float32; }; "

TEST(no_size_is_written_that_would_show_a_runtime_a_branch_that_was_always_broken) {
  assert_holds(with_batch(X "input k bool[]; " BROKEN_IF("k") "output y float32;", 2).left, "cannot-convert");
  assert_holds(with_batch(X "input k bool[]; " BROKEN_IF("k") "output y float32;", 2).text,
               "fails whenever it is reached");
  assert_holds(with_batch(X "init no bool[] 0; " BROKEN_IF("no") "output y float32[?,?];", 2).model, "b = Flatten x");
  const char *stale = "input z float32[1,2,3]; input k bool[]; x = Neg z; " BROKEN_IF("k") "output x float32[7];";
  assert_holds(repair(typed_sketch(stale), "", NULL).model, "output x float32[?,?,?]");
}

TEST(fix_declares_no_size_beside_an_old_if) {
#define STALE(opset)                                                                                                   \
  "opset " #opset "; input z float32[2]; input k bool[]; x = Neg z; y = If k then_branch={ a = Neg x; output a "       \
  "float32; } else_branch={ b = Abs x; output b float32; }; output x float32[7];"
  assert_holds(repair(typed_sketch(STALE(10)), "", NULL).model, "output x float32[?]");
  assert_holds(repair(typed_sketch(STALE(11)), "", NULL).model, "output x float32[2]");
}

TEST(a_pool_that_was_miscounted_already_stops_only_a_model_with_subgraphs) {
#define MISCOUNTED "input x float32[batch,1,5]; p = MaxPool x kernel_shape=[2] strides=[2] pads=[1,1] ceil_mode=1; "
  assert_string_equal(with_batch(MISCOUNTED "output p float32[?,1,?];", 2).left, "");
  assert_holds(with_batch(MISCOUNTED "input k bool[]; y = If k then_branch={ a = Neg p; output a float32; } "
                                     "else_branch={ b = Abs p; output b float32; }; output y float32[?,1,?];",
                          2)
                   .left,
               "cannot-convert");
}

TEST(a_size_is_freed_if_the_model_runs_with_others) {
  const char *model = "input x float32[1,2,3]; " FLATTENED "info t int64[2]; output y float32[1,6];";
  assert_holds(with_input(model, "[batch,2,3]").model, "y = Reshape x,t; info t int64[2]; output y float32[batch,");
  assert_holds(with_input(model, "[5,2,3]").model, "output y float32[5,6]");
  assert_non_null(with_input("input x float32[3,3]; y = MatMul x,x; output y float32[3,3];", "[rows,columns]").model);
}

TEST(else_the_constant_that_pins_it_is_named) {
  repaired it = with_input("input x float32[1,2,3]; init flat int64[2] 1,6; y = Reshape x,flat; output y float32[1,6];",
                           "[batch,2,3]");
  assert_null(it.model);
  assert_string_equal(it.left, "cannot-convert");
  assert_holds(it.text, "batch cannot be freed, since the model runs only when it is 1");
  assert_holds(it.text, "\"flat\"");
  assert_null(
      with_input("input x float32[4,3]; init b float32[4,3]; y = Add x,b; output y float32[4,3];", "[n,3]").model);
  assert_null(with_input("input x float32[1,3]; y = custom.Op x; output y float32[1,3];", "[n,3]").model);
}

TEST(a_size_is_not_fixed_where_that_would_empty_a_backward_slice) {
#define REVERSED(axis, end)                                                                                            \
  X "init back int64[1] -1; init axis int64[1] " axis "; init end int64[1] " end                                       \
    "; y = Slice x,back,end,axis,back; output y float32[?,?,?];"
  assert_holds(with_batch(REVERSED("0", "9223372036854775807"), 5).left, "cannot-convert");
  assert_string_equal(with_batch(REVERSED("0", "-9223372036854775807"), 5).left, "");
  assert_holds(with_batch(REVERSED("0", "-9223372036854775807"), 0).text, "goes backward along an empty axis");
  assert_string_equal(with_batch(REVERSED("1", "9223372036854775807"), 5).left, "");
}

TEST(a_size_is_not_fixed_where_the_runtime_would_miscount_a_pools_windows) {
#define POOLED(opset)                                                                                                  \
  "opset " #opset "; input x float32[1,1,n]; y = MaxPool x kernel_shape=[2] strides=[2] pads=[1,1] ceil_mode=1; "      \
  "output y float32[1,1,?];"
  assert_holds(with_input(POOLED(17), "[1,1,5]").left, "cannot-convert");
  assert_string_equal(with_input(POOLED(17), "[1,1,6]").left, "");
  assert_string_equal(with_input(POOLED(22), "[1,1,5]").left, "");
#define SAME(dilation)                                                                                                 \
  "opset 22; input x float32[1,1,n]; y = MaxPool x kernel_shape=[3] auto_pad='SAME_UPPER dilations=[" #dilation        \
  "]; output y float32[1,1,?];"
  assert_holds(with_input(SAME(2), "[1,1,7]").left, "cannot-convert");
  assert_string_equal(with_input(SAME(1), "[1,1,7]").left, "");
}

TEST(sizes_are_not_fixed_where_an_old_if_would_give_two_shapes) {
#define BRANCHED(opset)                                                                                                \
  "opset " #opset "; input x float32[n]; input c bool[]; init w float32[3]; y = If c then_branch={ a = Neg x; output " \
  "a float32; } else_branch={ b = Neg w; output b float32; }; output y float32[?];"
  assert_null(with_input(BRANCHED(10), "[2]").model);
  assert_string_equal(with_input(BRANCHED(10), "[3]").left, "");
  assert_string_equal(with_input(BRANCHED(11), "[2]").left, "");
  assert_null(
      with_input("opset 10; input x float32[n]; input c bool[]; input w float32[m]; y = If c then_branch={ a = "
                 "Neg x; output a float32; } else_branch={ b = Neg w; output b float32; }; output y float32[?];",
                 "[2]")
          .model);
}

TEST(what_is_no_shape_of_that_input_is_an_invalid_argument) {
  const char *const shapes[] = {"", "[1,2]", "[-1,2,3]", "[?,2,3]", "1x2x", "[1,2,3", "int64[1,2,3]", "feed.npy"};
  for (size_t i = 0; i < UK_COUNT(shapes); i++) {
    unknot_check_options check = {
        .struct_size = sizeof check, .inputs = &(unknot_input){"x", shapes[i]}, .input_count = 1};
    unknot_convert_options options = {.struct_size = sizeof options, .check = &check};
    unknot_report *report = NULL;
    assert_int_equal(
        unknot_convert(sketch_read(typed_sketch(X "y = Neg x; output y float32[?,2,3];")), &options, &report, NULL),
        UNKNOT_INVALID_ARGUMENT);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(shape_arithmetic_becomes_a_constant_and_sizes_reach_every_declaration),
      SKETCH_TEST(a_shape_that_depends_on_the_data_stays),
      SKETCH_TEST(what_nothing_reads_is_dropped_but_an_input_and_its_default),
      SKETCH_TEST(an_if_becomes_its_branch),
      SKETCH_TEST(so_do_ifs_within_it_and_their_names_clash_with_nothing),
      SKETCH_TEST(a_loop_with_no_turn_is_dropped),
      SKETCH_TEST(a_shape_for_one_input_says_nothing_of_another),
      SKETCH_TEST(sizes_that_do_not_run_are_refused_with_their_condition),
      SKETCH_TEST(no_size_is_written_that_would_show_a_runtime_a_branch_that_was_always_broken),
      SKETCH_TEST(fix_declares_no_size_beside_an_old_if),
      SKETCH_TEST(a_pool_that_was_miscounted_already_stops_only_a_model_with_subgraphs),
      SKETCH_TEST(a_size_is_freed_if_the_model_runs_with_others),
      SKETCH_TEST(else_the_constant_that_pins_it_is_named),
      SKETCH_TEST(a_size_is_not_fixed_where_that_would_empty_a_backward_slice),
      SKETCH_TEST(a_size_is_not_fixed_where_the_runtime_would_miscount_a_pools_windows),
      SKETCH_TEST(sizes_are_not_fixed_where_an_old_if_would_give_two_shapes),
      SKETCH_TEST(what_is_no_shape_of_that_input_is_an_invalid_argument),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
