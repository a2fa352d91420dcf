/* The conditions on a model's inputs, and the findings about a feed that breaks them. */
#include "infer/typed_sketch.h"

#define assert_found(sketch, flags, codes) assert_string_equal(sketch_codes(sketch, flags), codes)
#define assert_says(sketch, flags, words) assert_holds(sketch_text(sketch, flags), words)

/* The mask is read at each place of the cache and the new tokens. */
#define DECODER                                                                                                        \
  "input ids int64[seq]; input mask int64[total]; input key float32[past]; input value float32[past];"                 \
  "init table float32[100]; init zero int64[] 0; init one int64[] 1; new = Gather table,ids;"                          \
  "keys = Concat key,new axis=0; values = Concat value,new axis=0; both = MatMul keys,values;"                         \
  "n = Size values; places = Range zero,n,one; seen = Gather mask,places;"
/* A skip connection from a stride of 4 around one of 8. */
#define DETECTOR                                                                                                       \
  "input images float32[1,1,height]; init w float32[1,1,3]; init twice int64[3] 1,1,2;"                                \
  "a = Conv images,w strides=[4] pads=[1,1]; b = Conv a,w strides=[2] pads=[1,1]; up = Tile b,twice;"                  \
  "y = Concat a,up axis=1;"
#define POSITIONS                                                                                                      \
  "input x float32[seq]; init table float32[4000]; init zero int64[] 0; init one int64[] 1; n = Size x;"               \
  "places = Range zero,n,one; shifted = Add places,one; y = Gather table,shifted;"

TEST(conditions_come_from_ranges_and_windows) {
  assert_string_equal(sketch_conditions(DECODER), "total >= seq + past");
  assert_string_equal(sketch_conditions(DETECTOR), "height >= 1; -height % 8 < 4");
  assert_string_equal(sketch_conditions(POSITIONS), "seq <= 3999");
}

TEST(a_condition_that_others_imply_is_dropped) {
  assert_string_equal(
      sketch_conditions("input x float32[1,1,frames]; init w float32[1,1,5]; a = Conv x,w; b = Conv a,w;"),
      "frames >= 9");
  assert_string_equal(sketch_conditions("input x float32[n]; init four int64[2] -1,4; init six int64[2] -1,6;"
                                        "a = Reshape x,four; b = Reshape x,six;"),
                      "n % 12 == 0");
  assert_string_equal(sketch_conditions("input x float32[a]; input y float32[b]; s = Add x,y; p = MatMul x,y;"),
                      "a == b");
  assert_string_equal(sketch_fact(DECODER, "ids=1", NULL), "total >= past + 1");
}

TEST(a_size_far_from_the_others_is_not_lost) {
  const char *model = "input x float32[n]; init w float32[3000]; y = Add x,w;";
  assert_string_equal(sketch_conditions(model), "n in (1, 3000)");
  assert_says(model, "x=7", "The nearest sizes that work are 1 and 3,000.");
}

TEST(a_pool_may_take_an_input_that_is_smaller_than_its_window) {
  assert_string_equal(sketch_conditions("input x float32[1,1,n]; init w float32[1,1,3];"
                                        "a = MaxPool x kernel_shape=[2] strides=[2]; b = Conv a,w pads=[1,1];"),
                      "");
}

TEST(a_failing_feed_names_its_input_and_the_nearest_sizes) {
  assert_found(DETECTOR, "images=1x1x33", "input-shape");
  assert_says(DETECTOR, "images=1x1x33", "images has a height of 33, and the model does not run with it");
  assert_says(DETECTOR, "images=1x1x33",
              "multiple of 8, or at most 3 below one. The nearest sizes that work are 32 and 37.");
  assert_says(DETECTOR, "images=1x1x33", "note: y (Concat) cannot join");
  assert_found(DETECTOR, "images=1x1x37", "");
}

TEST(naming_some_inputs_is_enough_at_any_length) {
  assert_says(DECODER, "ids=1 mask=1 key=5", "mask has a total of 1");
  assert_says(DECODER, "#seq=1 #past=40000 #total=40000", "The nearest size that works is 40,001.");
  assert_found(DECODER, "#seq=7 #past=0 #total=7", "");
  assert_found(POSITIONS, "x=3999", "");
  assert_says(POSITIONS, "x=4000", "seq is at most 3,999");
}

TEST(sizes_of_one_name_that_differ_are_named_as_that) {
  assert_says(DECODER, "ids=1 key=5 value=4", "value has a size of 4 on axis 0");
  assert_says(DECODER, "ids=1 key=5 value=4", "The model calls that dimension past, which is 5 in key.");
}

TEST(a_fault_for_every_size_is_not_put_down_to_the_feed) {
  assert_found("input x float32[batch,3]; init w float32[4,4]; y = MatMul x,w;", "x=2x3", "shape-mismatch");
}

TEST(types_and_indices_are_held_against_the_model) {
  assert_found(DECODER, "ids=int32[1]", "input-type");
  assert_found(DECODER, "ids=INT64[3]=0..99", "");
  assert_says(DECODER, "ids=int64[3]=0..100", "ids holds the index 100, and its values must lie in 0 to 99");
  assert_found(DECODER, "ids=int64[2]=[5,-101]", "input-value");
  assert_found("input x float32[6]; input s int64[2]; y = Reshape x,s;", "s=int64[2]=[4,2]", "shape-mismatch");
}

TEST(a_whole_feed_has_every_input_and_no_other) {
  const char *model = "input x float32[2]; input y float32[2]; input w float32[2]; init w float32[2]; z = Sum x,y,w;";
  assert_found(model, "feed=whole x=2 y=2", "");
  assert_says(model, "feed=whole x=2", "input y is not fed");
  assert_says(model, "feed=whole x=2 y=2 labels=2", "\"labels\" is fed, and the model has no such input");
}

static const char *refusal(const char *flags) {
  static unknot_error error;
  unknot_check_options options = sketch_options(flags);
  unknot_report *report = NULL;
  assert_int_equal(unknot_check(sketch_read(typed_sketch(DECODER)), &options, &report, &error),
                   UNKNOT_INVALID_ARGUMENT);
  return error.message;
}

TEST(what_is_no_feed_is_refused_with_its_cause) {
  assert_holds(refusal("ids=[-1]"), "no open size such as -1");
  assert_holds(refusal("ids=int46[1]"), "int46 is no element type");
  assert_holds(refusal("ids=int64[2]=[1]"), "one integer for each element");
  assert_holds(refusal("#totl=1"), "did you mean total?");
  assert_holds(refusal("#seq=1 #seq=2"), "given twice");
}

TEST(advice_is_a_whole_command_with_every_name_quoted) {
  const char *model = "input $(boom)' float32[n]; y = Relu $(boom)'; info y float16;";
  assert_says(model, "$(boom)'=[2] target=onnx", " --target onnx --input '$(boom)'\\''' '[2]' -o ");
  const cJSON *finding = uk_json_get(check_sketch(model, "$(boom)'=[2]"), "findings")->child;
  assert_string_equal(sketch_show(uk_json_get(finding, "actions"), NULL), "[{command:fix,with_feed:true}]");
  assert_says("input a\033z float32[n]; y = Relu a\033z; info y float16;", "a\033z=2", "--input $'a\\x1bz' 2");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(conditions_come_from_ranges_and_windows),
      SKETCH_TEST(a_condition_that_others_imply_is_dropped),
      SKETCH_TEST(a_size_far_from_the_others_is_not_lost),
      SKETCH_TEST(a_pool_may_take_an_input_that_is_smaller_than_its_window),
      SKETCH_TEST(a_failing_feed_names_its_input_and_the_nearest_sizes),
      SKETCH_TEST(naming_some_inputs_is_enough_at_any_length),
      SKETCH_TEST(sizes_of_one_name_that_differ_are_named_as_that),
      SKETCH_TEST(a_fault_for_every_size_is_not_put_down_to_the_feed),
      SKETCH_TEST(types_and_indices_are_held_against_the_model),
      SKETCH_TEST(a_whole_feed_has_every_input_and_no_other),
      SKETCH_TEST(what_is_no_feed_is_refused_with_its_cause),
      SKETCH_TEST(advice_is_a_whole_command_with_every_name_quoted),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
