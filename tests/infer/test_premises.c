/* What a fact may rest on when it is shown, when it makes an error, and when a repair reads it. */
#include "infer/infer.h"
#include "infer/proof.h"
#include "infer/typed_sketch.h"

#define assert_found(sketch, flags, codes) assert_string_equal(sketch_codes(sketch, flags), codes)
#define BOUNDS "init zero int64[1] 0; init last int64[1] -1; init end int64[1] 9223372036854775807;"
#define LAST_ROW "input p float32[past,8];" BOUNDS "y = Slice p,last,end,zero;"

typedef struct question {
  unknot_model *model;
  unknot_check_options options;
  bool is_for_repair;
  uk_text answer;
} question;

static void answer(uk_job *job, void *argument) {
  question *self = argument;
  uk_model *model = uk_model_use(job, self->model);
  uk_settings settings = uk_settings_of(job, &self->options);
  settings.lists_shapes = true;
  const uk_inference *inference = uk_infer_model(model, settings);
  uk_arena *arena = uk_arena_new(job);
  uk_ref last = model->nodes.at[model->scopes.at[0].first_node + model->scopes.at[0].node_count - 1].first_output;
  uk_type type = self->is_for_repair ? uk_proven_type(arena, inference, last) : uk_fact_of(inference, last)->type;
  uk_put(&self->answer, uk_show_inferred_type(arena, inference, type));
}

/* The type that the last node makes, as a repair or as info gets it. */
static const char *last_type(const char *sketch, const char *flags, bool is_for_repair) {
  question asked = {sketch_read(typed_sketch(sketch)), sketch_options(flags), is_for_repair, {.arena = sketch_arena()}};
  assert_int_equal(uk_run(answer, &asked, NULL), UNKNOT_OK);
  return uk_text_string(&asked.answer);
}
#define assert_proven(sketch, flags, type) assert_string_equal(last_type(sketch, flags, true), type)
#define assert_listed(sketch, type) assert_string_equal(last_type(sketch, "", false), type)

TEST(a_repair_does_not_take_a_size_to_be_positive) {
  assert_proven(LAST_ROW, "", "float32[?,8]");
  assert_proven("input x float32[a,b,4]; init one int64[1] 1; init open int64[1] -1; s = Shape x; n = Gather s,one;"
                "target = Concat n,open axis=0; z = Reshape x,target;",
                "", "float32[?,?]");
}

TEST(a_repair_does_not_take_equal_names_to_be_equal) {
  const char *model = "input p float32[n,8]; input q float32[n,8];" BOUNDS "s = Shape p end=1; y = Slice q,s,end,zero;";
  assert_listed(model, "float32[0,8]");
  assert_proven(model, "", "float32[?,8]");
}

TEST(a_repair_sees_no_feed_default_or_unchecked_declaration) {
  assert_proven("input x float32[b,2,3]; y = Squeeze x;", "x=1x2x3", "float32");
  assert_proven("input x float32[b,2,3]; y = Relu x;", "#b=5", "float32[b,2,3]");
  assert_proven("input x float32[6]; input s int64[2]; init s int64[2] 2,3; y = Reshape x,s;", "", "float32[?,?]");
  assert_proven("input x float32[6]; h = custom.Op x; info h float32[2,3]; y = Relu h;", "", "float32");
  assert_proven("input x float32[1,1,h,4]; y = MaxPool x kernel_shape=[2,2] strides=[2,2];", "", "float32[1,1,?,2]");
}

TEST(listed_shapes_hold_for_a_size_of_zero_if_the_model_runs_with_it) {
  assert_listed(LAST_ROW, "float32[min(past, 1),8]");
  assert_listed(LAST_ROW "first = Gather p,zero; z = Relu y;", "float32[1,8]");
  assert_listed("input a float32[m]; input b float32[n]; y = Add a,b;", "float32[min(max(m, n), m*n)]");
}

TEST(no_error_rests_on_a_size_being_positive) {
  const char *model = LAST_ROW "init s int64[2] -1,16; z = Reshape y,s;";
  assert_found(model, "", "");
  assert_found(model, "p=0x8", "");
  assert_found(model, "p=3x8", "input-shape");
}

TEST(a_node_all_of_whose_branches_fail_is_an_error) {
#define CHOICE(other)                                                                                                  \
  "input c bool[]; input x float32[n]; init w float32[2];"                                                             \
  "y = If c then_branch={ a = Add x,w; output a float32; } else_branch={ b = " other "; output b float32; };"
  assert_found(CHOICE("Mul x,w"), "x=3", "shape-mismatch shape-mismatch");
  assert_found(CHOICE("Mul x,x"), "x=3", "shape-mismatch?");
}

TEST(a_size_with_the_name_of_another_is_stale) {
#define JOINED(first, name)                                                                                            \
  "input x float32[seq,4]; input past float32[length,4]; init w float32[4,4];" first                                   \
  "b = MatMul a,w; kv = Concat past,b axis=0; info kv float32[" name ",4]; y = Softmax kv;"
  assert_found(JOINED("a = MatMul x,w;", "length"), "", "stale-shape?");
  assert_found(JOINED("a = MatMul x,w;", "total"), "", "");
  assert_found(JOINED("a = MatMul x,w;", "seq"), "target=onnxruntime x=1x4 past=9x4", "stale-shape");
  assert_found(JOINED("a = MatMul x,w;", "seq"), "target=onnxruntime x=1x4 past=0x4", "");
  /* No buffer is free to be reused. */
  assert_found(JOINED("a = Identity x;", "seq"), "target=onnxruntime x=1x4 past=9x4", "stale-shape?");
  /* Nor is one whose sizes are equal under other names, or one that a node may still read. */
  assert_found(JOINED("input z float32[1,4]; a = MatMul z,w;", "seq"), "target=onnxruntime x=1x4 past=9x4",
               "stale-shape?");
  assert_found(JOINED("a = MatMul x,w; o = MatMul a,w; output o float32[?,4];", "seq"),
               "target=onnxruntime x=1x4 past=9x4", "stale-shape?");
}

TEST(an_empty_input_of_a_concat_says_nothing_of_the_other_sizes) {
  assert_proven("input p float32[1,past]; input x float32[n,3]; y = Concat p,x axis=1;", "", "float32[?,?]");
  assert_proven("input p float32[n,past]; input x float32[2,3]; y = Concat p,x axis=1;", "", "float32[2,?]");
  assert_proven("input p float32[2,past]; input x float32[2,seq]; y = Concat p,x axis=1;", "", "float32[2,?]");
  assert_found("input p float32[1,0]; input x float32[n,3]; y = Concat p,x axis=1;", "", "");
}

TEST(an_index_that_is_expanded_to_nothing_is_not_used) {
#define EXPANDED(count)                                                                                                \
  "input i int64[1]; init table float32[5,2]; init s int64[1] " count "; e = Expand i,s; y = Gather table,e;"
  assert_found(EXPANDED("0"), "i=int64[1]=[9]", "");
  assert_found(EXPANDED("2"), "i=int64[1]=[9]", "input-value");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(a_repair_does_not_take_a_size_to_be_positive),
      SKETCH_TEST(a_repair_does_not_take_equal_names_to_be_equal),
      SKETCH_TEST(a_repair_sees_no_feed_default_or_unchecked_declaration),
      SKETCH_TEST(listed_shapes_hold_for_a_size_of_zero_if_the_model_runs_with_it),
      SKETCH_TEST(no_error_rests_on_a_size_being_positive),
      SKETCH_TEST(a_node_all_of_whose_branches_fail_is_an_error),
      SKETCH_TEST(a_size_with_the_name_of_another_is_stale),
      SKETCH_TEST(an_empty_input_of_a_concat_says_nothing_of_the_other_sizes),
      SKETCH_TEST(an_index_that_is_expanded_to_nothing_is_not_used),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
