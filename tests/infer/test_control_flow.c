/* If, Loop, Scan, SequenceMap and calls. */
#include "infer/typed_sketch.h"

#define X "input x float32[batch,3]; input c bool[]; init yes bool[] 1; init no bool[] 0; init two int64[] 2;"
#define IF(condition, then, other)                                                                                     \
  "y = If " condition " then_branch={" then " output a float32; } else_branch={" other " output b float32; };"
#define COUNTERS "input i int64[]; input go bool[]; on = Identity go; output on bool[];"
#define assert_fact(sketch, name, fact) assert_string_equal(sketch_fact(sketch, "", name), fact)
#define assert_found(sketch, codes) assert_string_equal(sketch_codes(sketch, ""), codes)

TEST(a_known_condition_picks_its_branch) {
  assert_fact(X IF("yes", "a = Transpose x;", "b = Relu x;"), "y", "float32[3,batch]");
  assert_fact(X IF("no", "a = Transpose x;", "b = Relu x;"), "y", "float32[batch,3]");
  assert_fact(X IF("c", "a = Concat x,x axis=1;", "b = Relu x;"), "y", "float32[batch,?]");
  assert_fact(X "input yes bool[];" IF("yes", "a = Concat x,x axis=1;", "b = Relu x;"), "y", "float32[batch,?]");
}

TEST(a_failure_at_run_counts_as_far_as_its_branch_runs) {
#define FAILING(condition) X "init five int64[1] 5;" IF(condition, "a = Reshape x,five;", "b = Relu x;")
  assert_found(FAILING("yes"), "shape-mismatch");
  assert_found(FAILING("c"), "shape-mismatch?");
  assert_found(FAILING("no"), "");
  assert_found(X "init six int64[1] 6;" IF("c", "a = Reshape x,six;", "b = Relu x;"), "");
}

TEST(a_branch_that_never_runs_is_still_loaded) {
  assert_found(X IF("no", "a = Add x,two;", "b = Relu x;"), "type-mismatch");
  assert_found(X "init w float32[4,4];" IF("no", "a = MatMul x,w;", "b = Relu x;"), "shape-mismatch");
}

TEST(branches_must_fit_their_node_and_each_other) {
  assert_found(
      X "y = If c then_branch={ a = Cast x to=7; output a int64; } else_branch={ b = Relu x; output b float32; };"
        "z = Add y,two;",
      "subgraph-signature");
  assert_found(X IF("c", "a = Relu x; more = Relu x; output more float32;", "b = Relu x;"), "subgraph-signature");
  assert_found(X IF("c", "input more float32; a = Relu x;", "b = Relu x;"), "subgraph-signature");
  assert_found(X "input pair bool[2];" IF("pair", "a = Relu x;", "b = Relu x;"), "shape-mismatch");
}

TEST(a_loop_keeps_the_sizes_that_its_body_keeps) {
#define LOOP(start, step)                                                                                              \
  X "y,all = Loop " start ",x body={" COUNTERS "input v float32; w = " step                                            \
    "; t = Transpose x; output w float32; output t float32; };"
  assert_fact(LOOP("two,yes", "Relu v"), "y", "float32[batch,3]");
  assert_fact(LOOP("two,yes", "Relu v"), "all", "float32[2,3,batch]");
  assert_fact(LOOP("two,c", "Relu v"), "all", "float32[?,3,batch]");
  assert_fact(LOOP("two,yes", "Concat v,x axis=0"), "y", "float32[?,3]");
  assert_fact(LOOP("two,yes", "Concat v,x axis=0"), "v", "float32[?,3]");
  assert_found(LOOP("two,yes", "Concat v,x axis=0"), "");
}

TEST(a_counter_is_not_taken_for_its_first_value) {
  const char *model = X "y = Loop _,c,two body={" COUNTERS "input v int64[]; w = Add v,two; output w int64[]; };";
  assert_fact(model, "y", "int64[]");
}

TEST(a_loop_must_fit_its_body) {
  assert_found(X "y = Loop two,c,x body={" COUNTERS "w = Relu x; output w float32; };", "subgraph-signature");
  assert_found(X "y = Loop two,c,x body={" COUNTERS "input v float32; };", "subgraph-signature");
  assert_found(X "y = Loop two,c,x body={" COUNTERS "input v float32; w = Cast v to=7; output w int64; };",
               "subgraph-signature");
  assert_found(X "y = Loop two,c,x body={" COUNTERS "input v int64; w = Cast v to=1; output w float32; };",
               "stale-type");
  /* The body is visited several times, and its fault is counted once. */
  const char *once = X "y = Loop two,c,x body={" COUNTERS "input v float32; w = Add v,two; output w float32; };";
  assert_found(once, "type-mismatch");
  assert_null(strstr(sketch_text(once, ""), "more node"));
}

TEST(scan_slices_and_stacks_along_its_axes) {
#define SCAN(inputs, axes)                                                                                             \
  X "input start float32[batch]; input other float32[batch,4];"                                                        \
    "last,all = Scan start," inputs " num_scan_inputs=2 scan_input_axes=" axes " scan_output_axes=[-1] body={"         \
    "input sum float32; input a float32; input b float32; next = Add sum,a; copy = Relu next;"                         \
    "output next float32; output copy float32; };"
  assert_fact(SCAN("x,x", "[1,1]"), "last", "float32[batch]");
  assert_fact(SCAN("x,x", "[1,-1]"), "all", "float32[batch,3]");
  assert_found(SCAN("x,other", "[1,1]"), "shape-mismatch");
  assert_found(SCAN("x,x", "[1,2]"), "invalid-constant");
}

TEST(sequence_map_runs_its_body_on_an_item) {
  assert_fact(
      X "s = SequenceConstruct x,x; y = SequenceMap s body={ input v float32; w = Transpose v; output w float32; };",
      "y", "sequence<float32[3,batch]>");
}

TEST(an_unknown_operator_has_its_subgraphs_checked) {
  assert_found(X "y = custom.Op x body={ input v float32; w = Add v,two; output w float32; };",
               "type-mismatch unknown-op?");
}

TEST(each_call_has_its_own_inputs_and_attributes) {
  const char *model = X "t = Transpose x; a = local.F x; b = local.F t kind=7; d = local.G x wanted=10;"
                        "function F kind=1 { input p; q = Cast p to=@kind; output q; };"
                        "function G wanted=1 { input r; s = local.F r kind=@wanted; output s; };";
  assert_found(model, "");
  assert_fact(model, "a", "float32[batch,3]");
  assert_fact(model, "b", "int64[3,batch]");
  assert_fact(model, "d", "float16[batch,3]");
  assert_fact(model, "p", "float32[?,?]");
}

TEST(sizes_that_depend_on_data_differ_between_calls) {
  assert_found(
      X "input other float32[batch,3]; init one int64[2,1]; a = local.F x; b = local.F other;"
        "longer = Concat a,one axis=1; y = Concat longer,b axis=0; function F { input p; q = NonZero p; output q; };",
      "");
}

TEST(a_fault_in_a_function_names_the_call) {
#define ADDER "function F { input p; input q; r = Add p,q; output r; };"
  assert_found(X "good = local.F x,x; bad = local.F x,two;" ADDER, "type-mismatch");
  assert_holds(sketch_text(X "good = local.F x,x; bad = local.F x,two;" ADDER, ""), "calls the function");
  assert_found(X "y = local.F x,x,x;" ADDER, "call-signature?");
  assert_string_equal(sketch_codes(X "y = local.F x,x,x;" ADDER, "target=onnxruntime"), "call-signature");
  assert_found(X "function F { input p; q = Cast p to=7; r = Sigmoid q; output r; };", "type-not-allowed?");
  assert_found(X "y = local.F x; function F { input p; q = local.F p; output q; };", "recursive-function");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(a_known_condition_picks_its_branch),
      SKETCH_TEST(a_failure_at_run_counts_as_far_as_its_branch_runs),
      SKETCH_TEST(a_branch_that_never_runs_is_still_loaded),
      SKETCH_TEST(branches_must_fit_their_node_and_each_other),
      SKETCH_TEST(a_loop_keeps_the_sizes_that_its_body_keeps),
      SKETCH_TEST(a_counter_is_not_taken_for_its_first_value),
      SKETCH_TEST(a_loop_must_fit_its_body),
      SKETCH_TEST(scan_slices_and_stacks_along_its_axes),
      SKETCH_TEST(sequence_map_runs_its_body_on_an_item),
      SKETCH_TEST(an_unknown_operator_has_its_subgraphs_checked),
      SKETCH_TEST(each_call_has_its_own_inputs_and_attributes),
      SKETCH_TEST(sizes_that_depend_on_data_differ_between_calls),
      SKETCH_TEST(a_fault_in_a_function_names_the_call),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
