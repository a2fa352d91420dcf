/* The order of the walk, the inputs' sizes, declarations, and the bounds on its work. */
#include "infer/typed_sketch.h"

#define X "input x float32[batch,3];"
#define assert_fact(sketch, name, fact) assert_string_equal(sketch_fact(sketch, "", name), fact)
#define assert_found(sketch, flags, codes) assert_string_equal(sketch_codes(sketch, flags), codes)

TEST(a_graph_out_of_order_is_inferred_in_sorted_order) {
  const char *model = X "c = Concat b,b axis=0; b = Transpose a; a = Relu x;";
  assert_fact(model, "c", "float32[6,batch]");
  assert_found(model, "", "out-of-order");
}

TEST(a_cycle_leaves_the_rest_inferred) {
  const char *model =
      X "a = Relu b; b = Relu a; after = MatMul x,b; c = Transpose x; init w float32[4,4]; d = MatMul x,w;";
  assert_fact(model, "a", "?");
  assert_fact(model, "c", "float32[3,batch]");
  assert_found(model, "", "cycle shape-mismatch");
}

TEST(names_with_no_one_definition_are_blamed_for_nothing_more) {
  assert_found(X "a = Relu gone; b = MatMul a,x;", "", "undefined-input");
  assert_found(X "init w float32[3,2]; a = Transpose w; a = Relu x; b = MatMul a,w; c = Add a,x;", "",
               "duplicate-definition duplicate-node-name");
}

TEST(shapes_that_are_computed_keep_their_symbols) {
  const char *model = "input x float32[batch,seq,64]; init heads int64[2] -1,16; s = Shape x end=2;"
                      "target = Concat s,heads axis=0; y = Reshape x,target;";
  assert_fact(model, "target", "int64[4] = [batch,seq,-1,16]");
  assert_fact(model, "y", "float32[batch,seq,4,16]");
  assert_string_equal(sketch_fact(model, "x=2x5x64", "y"), "float32[2,5,4,16]");
}

TEST(a_name_may_be_an_expression_or_no_identifier) {
  const char *model = "input new float32[seq]; input old float32[past]; input mask float32[past + seq];"
                      "input odd float32[batch size]; all = Concat old,new axis=0; y = Add all,mask;"
                      "twice = Concat odd,odd axis=0;";
  assert_fact(model, "y", "float32[seq + past]");
  assert_fact(model, "twice", "float32[2*(batch size)]");
  assert_string_equal(sketch_conditions(model), "");
  assert_string_equal(sketch_fact(model, "new=1 old=4", "mask"), "float32[5]");
}

TEST(dimensions_that_share_a_name_or_have_none_may_differ) {
#define LONGER(a, b)                                                                                                   \
  "input x float32[" a ",1]; input y float32[" b ",1]; init one float32[1,1];"                                         \
  "longer = Concat x,one axis=0; z = Concat longer,y axis=1;"
  assert_found(LONGER("n", "n"), "", "");
  assert_found(LONGER("?", "?"), "", "");
  assert_found(LONGER("-1", "-1"), "", "");
  assert_found(LONGER("n", "n"), "x=2x1", "");
  assert_found(LONGER("n", "n"), "x=2x1 y=3x1", "");
  assert_found(LONGER("n", "n"), "x=2x1 y=2x1", "input-shape");
  assert_found("input x float32[n,1]; init one float32[1,1]; longer = Concat x,one axis=0; z = Concat longer,x axis=1;",
               "", "shape-mismatch");
  assert_holds(
      sketch_text("input x float32[n,3]; input y float32[n,3]; init w float32[4,4]; s = Add x,y; z = MatMul s,w;", ""),
      "float32[n,3]");
}

TEST(a_name_that_promises_too_much_pins_nothing) {
  const char *model = "input new float32[seq]; input old float32[past]; input mask float32[past + 1];"
                      "all = Concat old,new axis=0; y = MatMul all,mask;";
  assert_found(model, "", "");
  assert_found(model, "new=5 old=2 mask=7", "");
}

TEST(a_default_that_can_be_replaced_proves_no_error) {
#define RESHAPED X "init s int64[1] 5; y = Reshape x,s;"
  assert_found(RESHAPED, "", "shape-mismatch");
  assert_found("input s int64[1];" RESHAPED, "", "shape-mismatch?");
  assert_found("input s int64[1];" RESHAPED, "x=2x3", "input-shape");
  assert_found("input s int64[1];" RESHAPED, "x=2x3 s=1", "");
}

TEST(a_declaration_is_trusted_only_where_nothing_is_inferred) {
  const char *model = X "a = custom.Op x; info a int64[batch,7]; b = Transpose a; c = custom.Op x; d = Relu c;"
                        "e = Relu x; info e float32[5,3];";
  assert_fact(model, "b", "int64[7,batch]");
  assert_fact(model, "e", "float32[batch,3]");
  assert_holds(uk_json_string(check_sketch(model, ""), "limit"),
               "1 operator is unknown, so 2 values have no known type.");
}

static unknot_error refusal(const char *flags) {
  unknot_check_options options = sketch_options(flags);
  unknot_report *report = NULL;
  unknot_error error;
  assert_int_equal(unknot_check(sketch_read(typed_sketch("input pixels float32[n,3];")), &options, &report, &error),
                   UNKNOT_INVALID_ARGUMENT);
  return error;
}

TEST(fed_shapes_are_read_as_people_write_them) {
  static const char *const forms[] = {"x=[2,3]", "x=2,3", "x=2x3", "x=2X3", "x=(2,3,)"};
  for (size_t i = 0; i < UK_COUNT(forms); i++) assert_string_equal(sketch_fact(X, forms[i], "x"), "float32[2,3]");
  assert_string_equal(sketch_fact("input x float32;", "x=[]", "x"), "float32[]");
  assert_found(X "y = Relu x; z = MatMul y,y;", "x=2x4", "input-shape");
  assert_found(X, "x=3", "input-shape");
  static const char *const refused[][2] = {
      {"pixel=2x3", "did you mean pixels?"}, {"ids=2", "it has pixels"}, {"pixels=-1,3", "is no shape"},
      {"pixels=2x", "is no shape"},          {"pixels=", "is no shape"}, {"pixels=2x3 pixels=1x3", "given twice"}};
  for (size_t i = 0; i < UK_COUNT(refused); i++) {
    unknot_error error = refusal(refused[i][0]);
    assert_holds(error.message, refused[i][1]);
  }
}

TEST(functions_that_call_each_other_twice_are_not_unrolled) {
  enum { DEPTH = 40 };
  for (int grows = 0; grows < 2; grows++) {
    uk_text model = {.arena = sketch_arena()};
    uk_print(&model, X "y = local.F%d x; function F0 { input a; b = %s; output b; };", DEPTH,
             grows ? "NonZero a; c = Relu a; output c" : "Relu a");
    for (int i = 1; i <= DEPTH; i++)
      uk_print(&model, "function F%d { input a; b = local.F%d a; c = local.F%d b; output c; };", i, i - 1, i - 1);
    const cJSON *report = check_sketch(uk_text_string(&model), "");
    assert_string_equal(uk_json_string(report, "verdict"), "ok");
    assert_int_equal(strstr(uk_json_string(report, "limit"), "past the limits") != NULL, grows);
    if (!grows) assert_fact(uk_text_string(&model), "y", "float32[batch,3]");
  }
}

TEST(deeply_nested_loops_keep_their_types) {
  enum { DEPTH = 60 };
  uk_text model = {.arena = sketch_arena()};
  uk_put(&model, "input v0 float32[2]; input n int64[];");
  for (int i = 1; i <= DEPTH; i++)
    uk_print(&model, "w%d = Loop n,_,v%d body={ input i%d int64[]; input c%d bool[]; input v%d float32;", i - 1, i - 1,
             i, i, i);
  uk_print(&model, "w%d = Concat v%d,v%d axis=0;", DEPTH, DEPTH, DEPTH);
  for (int i = DEPTH; i > 0; i--) uk_print(&model, "output c%d bool[]; output w%d float32; };", i, i);
  assert_holds(sketch_fact(uk_text_string(&model), "", "w0"), "float32");
  assert_string_equal(sketch_codes(uk_text_string(&model), ""), "malformed"); /* for its depth alone */
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(a_graph_out_of_order_is_inferred_in_sorted_order),
      SKETCH_TEST(a_cycle_leaves_the_rest_inferred),
      SKETCH_TEST(names_with_no_one_definition_are_blamed_for_nothing_more),
      SKETCH_TEST(shapes_that_are_computed_keep_their_symbols),
      SKETCH_TEST(a_name_may_be_an_expression_or_no_identifier),
      SKETCH_TEST(dimensions_that_share_a_name_or_have_none_may_differ),
      SKETCH_TEST(a_name_that_promises_too_much_pins_nothing),
      SKETCH_TEST(a_default_that_can_be_replaced_proves_no_error),
      SKETCH_TEST(a_declaration_is_trusted_only_where_nothing_is_inferred),
      SKETCH_TEST(fed_shapes_are_read_as_people_write_them),
      SKETCH_TEST(functions_that_call_each_other_twice_are_not_unrolled),
      SKETCH_TEST(deeply_nested_loops_keep_their_types),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
