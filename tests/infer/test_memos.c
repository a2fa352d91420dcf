/* A node that is like an earlier one must come out as if it had been inferred by itself. */
#include "infer/typed_sketch.h"

#define X "input x float32[batch,3];"
#define assert_fact(sketch, name, fact) assert_string_equal(sketch_fact(sketch, "", name), fact)

TEST(attributes_contents_and_outputs_tell_nodes_apart) {
  const char *model = X "init wide int64[2] 1,-1; init tall int64[2] -1,1;"
                        "rows = Concat x,x axis=0; columns = Concat x,x axis=1; again = Concat x,x axis=0;"
                        "row = Reshape x,wide; column = Reshape x,tall;"
                        "whole = Split x axis=1; a,b,c = Split x axis=1;";
  assert_fact(model, "columns", "float32[batch,6]");
  assert_fact(model, "again", "float32[2*batch,3]");
  assert_fact(model, "column", "float32[3*batch,1]");
  assert_fact(model, "whole", "float32[batch,3]");
  assert_fact(model, "c", "float32[batch,1]");
}

TEST(sizes_that_depend_on_data_stay_apart) {
  const char *model = X "input y float32[batch,3]; a = NonZero x; b = NonZero y;"
                        "size_a = Shape a; size_b = Shape b; none = Sub size_a,size_a; some = Sub size_a,size_b;";
  assert_fact(model, "none", "int64[2] = [0,0]");
  assert_fact(model, "some", "int64[2] = [0,?]");
}

TEST(a_repeated_fault_names_each_node) {
  const char *text = sketch_text(X "init w float32[4,4]; first = MatMul x,w; second = MatMul x,w;", "");
  assert_holds(text, "first (MatMul)");
  assert_holds(text, "second (MatMul)");
}

TEST(a_declaration_belongs_to_its_own_value) {
  assert_string_equal(sketch_codes(X "info b int64[batch,3]; a = Relu x; b = Relu x;", ""), "stale-type");
  const char *model = "input x float32; info a float32[2,3]; a = Relu x; b = Relu x;";
  assert_fact(model, "a", "float32[2,3]");
  assert_fact(model, "b", "float32");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(attributes_contents_and_outputs_tell_nodes_apart),
      SKETCH_TEST(sizes_that_depend_on_data_stay_apart),
      SKETCH_TEST(a_repeated_fault_names_each_node),
      SKETCH_TEST(a_declaration_belongs_to_its_own_value),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
