/* What the rules infer from named sizes, and where they must say that they do not know. */
#include "formats/onnx/inference/rules.h"
#include "formats/onnx/operators/schemas.h"
#include "infer/typed_sketch.h"

/* `y` is the result. */
static const char *result_of(const char *nodes, const char *flags) {
  const char *given = "input x float32[n,3,h,w]; s = Shape x; init zero int64[1] 0; init one int64[1] 1;"
                      "init two int64[1] 2; init back int64[1] -1; init end int64[1] 9223372036854775807;";
  return sketch_fact(uk_format(sketch_arena(), "%s %s output x float32[n,3,h,w];", given, nodes), flags, "y");
}

#define assert_result(nodes, expected) assert_string_equal(result_of(nodes, ""), expected)

static void sizes_pass_through_an_exporters_arithmetic(void **state) {
  (void)state;
  assert_result("b = Slice s,zero,one; t = Concat b,back axis=0; y = Reshape x,t;", "float32[n,3*h*w]");
  assert_result("t = Slice s,two,end; y = ReduceProd t;", "int64[1] = [h*w]");
  assert_result("y = Slice s,back,zero,zero,back;", "int64[3] = [w,h,3]");
  assert_result("e = Equal s,back; t = Where e,one,s; y = Expand one,t;", "int64[n,3,h,w]");
  assert_result("y = Slice x,one,end,two;", "float32[n,3,h - 1,w]");
  assert_result("y = Slice x,back,end,two;", "float32[n,3,1,w]");
  assert_result("y = Slice x,zero,end,two,two;", "float32[n,3,(h + 1)//2,w]");
}

static void sizes_pass_through_floats(void **state) {
  (void)state;
  assert_result("f = Cast s to=1; d = Cast two to=1; q = Div f,d; r = Ceil q; y = Cast r to=7;",
                "int64[4] = [(n + 1)//2,2,(h + 1)//2,(w + 1)//2]");
  assert_result("init k int64[4] 1,1,2,2; f = Cast k to=1; r = Reciprocal f; y = Resize x,_,r;",
                "float32[n,3,h//2,w//2]");
  /* As a float32, 0.6 is a little more than three fifths, and 0.7 a little less than seven tenths. */
  assert_result(
      "init k int64[4] 10,10,6,7; init d int64[] 10; f = Cast k to=1; g = Cast d to=1; r = Div f,g; y = Resize x,_,r;",
      "float32[n,3,(3*h)//5,?]");
}

static void a_pool_drops_a_window_that_starts_in_the_padding(void **state) {
  (void)state;
  const char *pool = "y = MaxPool x kernel_shape=[2,3] strides=[2,2] pads=[1,0,1,0] ceil_mode=1;";
  assert_string_equal(result_of(pool, "x=1x3x5x6"), "float32[1,3,3,3]");
}

static void a_size_from_the_data_equals_itself(void **state) {
  (void)state;
  assert_result("i = NonZero x; t = Shape i; y = Sub t,t;", "int64[2] = [0,0]");
  assert_result("y = NonZero x;", "int64[4,?]");
}

static void what_could_be_wrong_is_unknown(void **state) {
  (void)state;
  assert_result("y = Squeeze x;", "float32");
  assert_result("y = Mul end,two;", "int64[1]");
  assert_result("y = Div one,zero;", "int64[1]");
  assert_result("init k int64[1] 300; y = Cast k to=2;", "uint8[1]");
  assert_result("y = Equal s,one;", "bool[4] = [?,false,?,?]");
}

static void a_sequence_keeps_the_shape_of_each_tensor(void **state) {
  (void)state;
  assert_result("init p int64[2] 1,2; q = SplitToSequence x,p axis=1; init i int64[] -1; y = SequenceAt q,i;",
                "float32[n,2,h,w]");
  assert_result("q = SequenceConstruct x,x; y = ConcatFromSequence q axis=0 new_axis=1;", "float32[2,n,3,h,w]");
}

static void every_known_operator_has_a_rule(void **state) {
  (void)state;
  const char *without = "If Loop Scan SequenceMap " /* in control_flow.h */
                        "EPContext Snpe "           /* a compiled graph, whose shapes are its own */
                        /* From ONNX Runtime 1.27 on. Their results have unknown shapes. */
                        "EngramGate GatedAdd GatedDeltaNet GatedRMSNorm LinearAttentionGate MRotaryEmbedding "
                        "MatMulBlockQuantizedFp4Weight MatMulBlockQuantizedFp8Weight MatMulNBitsMlp MatMulNBitsQkv "
                        "NGramHashMapping VarlenCausalConvWithState";
  uk_text missing = {.arena = sketch_arena()};
  uk_onnx_schemas schemas = uk_onnx_all_schemas();
  for (const uk_onnx_schema *schema = schemas.at; schema < schemas.at + schemas.count; schema++) {
    uk_bytes name = uk_bytes_of(schema->name);
    const char *domain = schema->domain == UK_ONNX_STANDARD ? "" : uk_onnx_domain_name(schema->domain);
    if (schema->domain != UK_ONNX_NHWC && !uk_bytes_among(name, without) &&
        !uk_onnx_find_shape_function(uk_bytes_of(domain), name))
      uk_print(&missing, "%s:%s ", domain, schema->name);
  }
  assert_string_equal(uk_text_string(&missing), "");
}

int main(void) {
  const struct CMUnitTest tests[] = {SKETCH_TEST(sizes_pass_through_an_exporters_arithmetic),
                                     SKETCH_TEST(sizes_pass_through_floats),
                                     SKETCH_TEST(a_pool_drops_a_window_that_starts_in_the_padding),
                                     SKETCH_TEST(a_size_from_the_data_equals_itself),
                                     SKETCH_TEST(what_could_be_wrong_is_unknown),
                                     SKETCH_TEST(a_sequence_keeps_the_shape_of_each_tensor),
                                     SKETCH_TEST(every_known_operator_has_a_rule)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
