/* From faults to findings: severity, counts, origins, and conditions on the inputs. */
#include "infer/typed_sketch.h"

#define X "input x float32[batch,2,3];"
#define assert_found(sketch, flags, codes) assert_string_equal(sketch_codes(sketch, flags), codes)

static const char *first_field(const char *sketch, const char *key, const char *item_key) {
  return sketch_show(uk_json_get(uk_json_first(check_sketch(sketch, ""), "findings"), key), item_key);
}

TEST(one_fault_is_one_finding_and_independent_ones_are_all_found) {
#define BAD_PRODUCT                                                                                                    \
  X "init w float32[4,4]; a = MatMul x,w; info a float32[1,2,9]; b = MatMul a,x; c = Transpose b perm=[0];"
  assert_found(BAD_PRODUCT, "", "shape-mismatch");
  assert_found(BAD_PRODUCT "init n int64[]; d = Add b,n; e = Softmax x axis=3;", "",
               "type-mismatch shape-mismatch invalid-constant");
  assert_found(BAD_PRODUCT "init n int64[]; d = Add b,n;", "only=types", "type-mismatch");
  assert_found(BAD_PRODUCT "init n int64[]; d = Add b,n;", "only=operators", "");
}

TEST(the_same_fault_on_many_nodes_has_a_count) {
  const char *model = X "init w float32[4,4]; a = MatMul x,w; b = MatMul x,w; c = MatMul x,w;";
  assert_found(model, "", "shape-mismatch");
  assert_string_equal(first_field(model, "count", NULL), "3");
  assert_string_equal(first_field(model, "nodes", NULL), "[a,b,c]");
  assert_holds(first_field(model, "message", NULL), "(and 2 more nodes)");
}

TEST(a_clashing_size_is_traced_to_its_weight) {
  const char *model =
      X "init first float32[3,7]; init second float32[8,5]; a = MatMul x,first; b = Relu a; c = MatMul b,second;";
  assert_string_equal(first_field(model, "values", "name"), "[first,b,second]");
  assert_holds(first_field(model, "values", "origin"), "an initializer, read by a (MatMul)");
}

TEST(a_size_that_is_built_in_names_its_constant) {
#define FOLDED X "init target int64[2] 1,6; h = Relu x; y = Reshape h,target; z = Reshape x,target;"
  assert_found(FOLDED, "", "fixed-size?");
  assert_string_equal(first_field(FOLDED, "message", NULL),
                      "the model runs only when batch is 1, though x declares batch free");
  assert_string_equal(first_field(FOLDED, "values", "type"), "[float32[batch,2,3],int64[2] = [1,6]]");
  assert_string_equal(sketch_conditions(FOLDED), "batch == 1");
  assert_found(FOLDED, "x=1x2x3", "");
  assert_found(FOLDED, "x=2x2x3", "input-shape");
  assert_found(FOLDED, "only=types", "");
  assert_holds(first_field("input x float32[?,6]; init s int64[1] 12; y = Reshape x,s;", "message", NULL),
               "x.shape[0] is 2");
}

TEST(a_model_that_runs_for_no_size_is_an_error) {
  assert_found(FOLDED "init other int64[1] 12; w = Reshape x,other;", "", "shape-mismatch fixed-size?");
  assert_holds(sketch_text(FOLDED "init other int64[1] 12; w = Reshape x,other;", ""),
               "needs batch to be 2, and y (Reshape) needs it to be 1");
  assert_found(X "init s int64[1] 8; y = Reshape x,s;", "", "shape-mismatch");
  assert_found(X "init s int64[2] 0,7; y = Reshape x,s;", "", "shape-mismatch");
}

TEST(what_holds_for_some_sizes_is_a_condition) {
  assert_string_equal(
      sketch_conditions("input x float32[seq]; init table float32[512]; init zero int64[1] 0; n = Shape x;"
                        "used = Slice table,zero,n; y = Add x,used;"),
      "seq <= 512");
  assert_string_equal(sketch_conditions("input x float32[n]; init s int64[2] -1,4; y = Reshape x,s;"), "n % 4 == 0");
  assert_string_equal(sketch_conditions("input x float32[n]; init w float32[4]; y = Add x,w;"), "n in (1, 4)");
  assert_string_equal(sketch_conditions("input x float32[1,a]; input w float32[b,1]; y = MatMul x,w;"), "a == b");
}

TEST(conditions_are_put_simply) {
#define HALF                                                                                                           \
  "input x float32[n]; init zero int64[1] 0; init two int64[1] 2; init end int64[1] 9999999999; half = Slice "         \
  "x,zero,end,zero,two;"
  assert_string_equal(sketch_conditions(HALF "again = Concat half,half axis=0; y = MatMul x,again;"), "n % 2 == 0");
  assert_string_equal(sketch_conditions(HALF "init k int64[1] 3; y,at = TopK half,k;"), "n >= 5");
  assert_string_equal(sketch_conditions(HALF "init w float32[4]; y = MatMul half,w;"), "n >= 7; n <= 8");
}

TEST(stale_declarations_are_one_finding_for_each_sort) {
#define HALVED                                                                                                         \
  X "a = Cast x to=10; b = Relu a; info a float32; info b float32; y = Cast b to=1; output y float32[?,?,?];"
  assert_found(HALVED, "", "stale-type");
  assert_string_equal(first_field(HALVED, "message", NULL),
                      "the value_info of a says float32, but a (Cast) makes float16 (and 1 more declaration)");
  assert_found(X "y = Relu x; output y float32[batch,2,4];", "", "stale-shape?");
  assert_found(X "y = Relu x; output y float32[batch,2,4];", "target=onnx", "stale-shape");
  assert_found(X "y = Relu x; output y float32[batch,2,4];", "target=onnxruntime", "stale-shape?");
  assert_found(X "y = Relu x; output y float32[1,other,3];", "target=onnx", "");
  assert_found(X "y = Relu x; output y float32[1,other,3];", "target=onnx x=2x2x3", "stale-shape?");
  assert_found(X "input w float32[2]; init w float32[3];", "", "stale-shape");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(one_fault_is_one_finding_and_independent_ones_are_all_found),
      SKETCH_TEST(the_same_fault_on_many_nodes_has_a_count),
      SKETCH_TEST(a_clashing_size_is_traced_to_its_weight),
      SKETCH_TEST(a_size_that_is_built_in_names_its_constant),
      SKETCH_TEST(a_model_that_runs_for_no_size_is_an_error),
      SKETCH_TEST(what_holds_for_some_sizes_is_a_condition),
      SKETCH_TEST(conditions_are_put_simply),
      SKETCH_TEST(stale_declarations_are_one_finding_for_each_sort),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
