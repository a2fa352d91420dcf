/* TensorFlow 1.14.0 logs the sort error on graphs of the patterns that fire here, and is silent on the near misses. */
#include "hazards.h"

#define INPUTS "a = Placeholder(); b = Placeholder(); axis = Const();"
#define assert_codes(sketch, codes)                                                                                    \
  assert_string_equal(codes_for(UNKNOT_TARGET_TENSORFLOW, sketch_tensorflow(INPUTS sketch)), codes)
#define CONCAT "grappler-concat-hoist "
#define SPLIT "grappler-split-hoist "

static void concat_fires_when_its_first_input_comes_again(void **state) {
  (void)state;
  assert_codes("e = Exp(a); c = ConcatV2(e, e:0, axis)", CONCAT);
  assert_codes("e = Exp(a); c = Concat(axis, e, e, ^b)", CONCAT);
  assert_codes("e = Exp(a); f = Exp(b); c = ConcatV2(e, f, e, axis)", CONCAT);
  assert_codes("e = Exp(a); twin = Exp(a); c = ConcatV2(e, twin, axis)", CONCAT);
  assert_codes("e = Exp(a); i = Identity(e); c = ConcatV2(i, i, axis)", CONCAT);
  assert_codes(
      "function F { input x; k = Const(); e = Exp(x); c = ConcatV2(e:y:0, e:y:0, k:output:0); output c:output:0 }",
      CONCAT);
}

static void concat_is_silent_on_near_misses(void **state) {
  (void)state;
  assert_codes("e = Exp(a); f = Exp(b); c = ConcatV2(e, f, axis)", "");
  assert_codes("e = Exp(a); f = Exp(b); c = ConcatV2(f, e, e, axis)", "");
  assert_codes("e = Exp(a); s = Sin(b); c = ConcatV2(e, e, s, axis)", "");
  assert_codes("e = Exp(a); c = ConcatV2(e, e, axis); other = Mul(e, b)", "");
  assert_codes("e = Exp(a); f = Exp(b); c = ConcatV2(e, e, f, axis); other = Mul(f, a)", "");
  assert_codes("e = Tanh(a); c = ConcatV2(e, e, axis)", "");
  assert_codes("e = Identity(a); c = ConcatV2(e, e, axis)", "");
  assert_codes("k = Const(); e = Exp(k); c = ConcatV2(e, e, axis)", "");
  assert_codes("function F { input x; k = Const(); e = Exp(x); c = ConcatV2(e:y:0, e:y:0, k:output:0); output e:y:0 }",
               "");
}

#define SPLIT_AND_ENDS "s = Split(axis, a); end0 = Mul(p, b); end1 = Mul(q, b);"

static void split_fires_when_a_control_input_waits_on_it(void **state) {
  (void)state;
  assert_codes(SPLIT_AND_ENDS "gate = NoOp(^s); p = Identity(s, ^gate); q = Identity(s:1, ^gate)", SPLIT);
  assert_codes(SPLIT_AND_ENDS "gate = NoOp(^s); p = Identity(s, ^gate); q = Identity(s:2, ^gate)", SPLIT);
  assert_codes(SPLIT_AND_ENDS "near = NoOp(^s); gate = NoOp(^near); p = Identity(s, ^gate); q = Identity(s:1, ^gate)",
               SPLIT);
  assert_codes(SPLIT_AND_ENDS "gate = NoOp(^s); p = Exp(s); q = Exp(s:1, ^gate)", SPLIT);
  assert_codes(SPLIT_AND_ENDS "p = Exp(s); q = Exp(s:1, ^end0)", SPLIT);
}

static void split_is_silent_on_near_misses(void **state) {
  (void)state;
  assert_codes(SPLIT_AND_ENDS "p = Exp(s); q = Exp(s:1)", "");
  assert_codes(SPLIT_AND_ENDS "gate = NoOp(^b); p = Identity(s, ^gate); q = Identity(s:1, ^gate)", "");
  assert_codes(SPLIT_AND_ENDS "gate = NoOp(^s); p = Identity(s); q = Identity(s:1, ^gate)", "");
  assert_codes(SPLIT_AND_ENDS "gate = NoOp(^s); p = Exp(s, ^gate); q = Sin(s:1, ^gate)", "");
  assert_codes(SPLIT_AND_ENDS "gate = NoOp(^s); p = Tanh(s, ^gate); q = Tanh(s:1, ^gate)", "");
  assert_codes(SPLIT_AND_ENDS "gate = Mul(b, b, ^s); p = Exp(s, ^gate); q = Exp(s:1, ^gate)", "");
  assert_codes(SPLIT_AND_ENDS "gate = NoOp(^s); p = Identity(s, ^gate); q = Identity(s:1, ^gate); more = Add(p, b)",
               "");
}

static const char *text_of(const char *sketch) {
  return sketch_render(check_for(UNKNOT_TARGET_TENSORFLOW, sketch_tensorflow(sketch)), UNKNOT_FORMAT_TEXT);
}

static void a_hazard_says_no_cycle_only_if_that_is_known(void **state) {
  (void)state;
  const char *sound = text_of(INPUTS "e = Exp(a); c = ConcatV2(e, e, axis)");
  assert_holds(sound, "The file has no cycle.");
  assert_holds(sound, "1.11 to 2.1");
  assert_holds(sound, "tf.tile");
  assert_holds(text_of(INPUTS "e = Exp(a); c = ConcatV2(e, e, axis); z = Neg(z)"), "has a cycle of its own");
  assert_holds(text_of(INPUTS "e = Exp(a); c = ConcatV2(e, e, axis); z = Neg(gone)"), "has faults of its own");
}

static void broken_graphs_are_searched_safely(void **state) {
  (void)state;
  assert_codes("c = ConcatV2(gone, gone, axis)", "undefined-input ");
  assert_codes("i = Identity(i); c = ConcatV2(i, i, axis)", "cycle ");
  assert_codes("c = ConcatV2(); d = Concat(^a); s = Split(); e = Exp(); f = ConcatV2(e, e)", "");
  assert_codes(SPLIT_AND_ENDS "p = Identity(s, ^gone); q = Identity(s:1, ^gone)", "undefined-input ");
}

static void the_other_target_finds_nothing(void **state) {
  (void)state;
  assert_string_equal(
      codes_for(UNKNOT_TARGET_TENSORRT, sketch_tensorflow(INPUTS "e = Exp(a); c = ConcatV2(e, e, axis)")), "");
}

int main(void) {
  const struct CMUnitTest tests[] = {SKETCH_TEST(concat_fires_when_its_first_input_comes_again),
                                     SKETCH_TEST(concat_is_silent_on_near_misses),
                                     SKETCH_TEST(split_fires_when_a_control_input_waits_on_it),
                                     SKETCH_TEST(split_is_silent_on_near_misses),
                                     SKETCH_TEST(a_hazard_says_no_cycle_only_if_that_is_known),
                                     SKETCH_TEST(broken_graphs_are_searched_safely),
                                     SKETCH_TEST(the_other_target_finds_nothing)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
