#include "hazards.h"

#define INPUTS "input x; input n; input flag; init three;"
#define assert_codes(sketch, codes)                                                                                    \
  assert_string_equal(codes_for(UNKNOT_TARGET_TENSORRT, sketch_onnx(INPUTS sketch)), codes)
/* `body` declares the carried input `s`, and its outputs after the condition. */
#define LOOP(trips, body) "y = Loop(" trips ", _, x) body{ input i; input go; output go;" body "};"
#define BRANCHES(one, other) " = If(flag) then_branch{" one "} else_branch{" other "};"
#define GROWING "tensorrt-loop-growing-value "
#define DYNAMIC "tensorrt-loop-dynamic-shape "
#define SCAN_LENGTH "tensorrt-loop-scan-length "
#define EMPTY "tensorrt-empty-outputs "

static void a_carried_value_that_grows(void **state) {
  (void)state;
  assert_codes(LOOP("n", "input s; t = Concat(s, x); output t"), GROWING);
  assert_codes(LOOP("n", "input s; c = Cast(s); u = Concat(x, c); t = Identity(u); output t"), GROWING);
  assert_codes(LOOP("n", "input s; t" BRANCHES("a = Identity(s); output a", "b = Concat(s, x); output b") "output t"),
               GROWING);
  assert_codes(LOOP("n", "input s[2,4]; t = Tile(s, n); output t[4,4]"), GROWING);
  assert_codes(LOOP("n", "input s[4]; t = Unsqueeze(s, n); output t[1,4]"), GROWING);
}

static void a_carried_value_that_keeps_its_shape(void **state) {
  (void)state;
  assert_codes(LOOP("n", "input s; t = Concat(x, x); output t"), "");
  assert_codes(LOOP("n", "input s; t = Concat(s); output t"), "");
  assert_codes(LOOP("n", "input s; tail = Slice(s); t = Concat(tail, x); output t"), "");
  assert_codes(LOOP("n", "input s; both = Concat(s, x); t = MatMul(both, x); output t"), "");
  assert_codes(LOOP("n", "input s[4]; t = Concat(s, x); output t[4]"), "");
  assert_codes(LOOP("n", "input s[N,4]; t = Relu(s); output t[2,4]"), "");
  assert_codes(LOOP("n", "input s; t = custom.Concat(s, x); output t"), "");
}

#define CALL_IN_LOOP LOOP("n", "input s; t = local.F(s); output t")
#define FUNCTION "function F { input a; b = NonZero(a); output b };"

static void a_data_dependent_shape_in_a_loop(void **state) {
  (void)state;
  assert_codes(LOOP("n", "input s; t = NonZero(s); u = NonZero(s); output t"), DYNAMIC);
  assert_codes("y = Scan(x) body{ input s; t = NonMaxSuppression(s, s); output t }", DYNAMIC);
  assert_codes(LOOP("n", "input s; t" BRANCHES("a = NonZero(s); output a", "b = Neg(s); output b") "output t"),
               DYNAMIC);
  assert_codes("z = local.F(x);" CALL_IN_LOOP FUNCTION, DYNAMIC);
  assert_holds(
      sketch_render(check_for(UNKNOT_TARGET_TENSORRT, sketch_onnx(INPUTS CALL_IN_LOOP FUNCTION)), UNKNOT_FORMAT_TEXT),
      "suspect");
}

static void a_data_dependent_shape_outside_loops(void **state) {
  (void)state;
  assert_codes("z = NonZero(x);" LOOP("n", "input s; t = Add(s, z); output t"), "");
  assert_codes("z" BRANCHES("a = NonZero(x); output a", "b = Neg(x); output b"), "");
  assert_codes("z = local.F(x);" LOOP("n", "input s; t = Neg(s); output t") FUNCTION, "");
}

#define SCAN_BODY "input s; t = Neg(s); u = Abs(s); output t; output u"

static void scan_outputs_need_a_constant_trip_count(void **state) {
  (void)state;
  assert_codes(LOOP("n", SCAN_BODY), SCAN_LENGTH);
  assert_codes(LOOP("_", SCAN_BODY), SCAN_LENGTH);
  assert_codes("m = Size(x);" LOOP("m", SCAN_BODY), SCAN_LENGTH);
  assert_codes(LOOP("three", SCAN_BODY), "");
  assert_codes("k = Constant(); m = Cast(k);" LOOP("m", SCAN_BODY), "");
  assert_codes(LOOP("n", "input s; t = Neg(s); output t"), "");
}

static void sequence_operators(void **state) {
  (void)state;
  assert_codes("s = SequenceConstruct(x); y = SequenceAt(s, n)", "tensorrt-sequence-op ");
  assert_codes("y = OptionalHasElement(x)", "tensorrt-sequence-op ");
  assert_codes("y = ReverseSequence(x, n)", "");
  assert_codes("y = custom.SequenceAt(x, n)", "");
  assert_codes("function Unused { input a; b = SequenceConstruct(a); output b }", "");
}

#define SHAPES(one, other) "y" BRANCHES("a = Neg(x); output a" one, "b = Abs(x); output b" other)

static void branch_shapes(void **state) {
  (void)state;
  assert_codes(SHAPES("[4]", "[8]"), "tensorrt-branch-shapes ");
  assert_codes(SHAPES("[4]", "[4]"), "");
  assert_codes(SHAPES("[4]", "[N]"), "");
  assert_codes(SHAPES("[4]", ""), "");
  const char *sizes =
      sketch_render(check_for(UNKNOT_TARGET_TENSORRT, sketch_onnx(INPUTS SHAPES("[4]", "[8]"))), UNKNOT_FORMAT_TEXT);
  assert_holds(sizes, "different shapes, which TensorRT refused until 10.11");
  const char *ranks =
      sketch_render(check_for(UNKNOT_TARGET_TENSORRT, sketch_onnx(INPUTS SHAPES("[N]", "[N,1]"))), UNKNOT_FORMAT_TEXT);
  assert_holds(ranks, "different ranks, which TensorRT refuses");
}

static void omitted_outputs(void **state) {
  (void)state;
  assert_codes("_, a, _ = LSTM(x)", EMPTY);
  assert_codes("_, a = GRU(x); b, _ = Dropout(a)", EMPTY);
  assert_codes("_, a = GRU(x, _, _)", "");
  assert_codes("_, z = GRU(x);" LOOP("n", "input s; _, t = GRU(s); output t"), "");
  assert_codes("y = local.F(x); function F { input a; _, b, _ = LSTM(a); output b }", "");
}

/* The outputs of the repaired model's nodes that differ, as diff shows them. */
static const char *named_by_fix(const char *sketch, bool is_cured) {
  const unknot_source *source = sketch_onnx(sketch);
  const cJSON *finding = uk_json_first(sketch_json(check_for(UNKNOT_TARGET_TENSORRT, source)), "findings");
  assert_int_equal(uk_json_bool(finding, "fixable"), is_cured);

  unknot_report *report = NULL;
  unknot_fix_options options = {
      .struct_size = sizeof options, .target = UNKNOT_TARGET_TENSORRT, .only = UNKNOT_LEVEL_STRUCTURE};
  assert_int_equal(unknot_fix(sketch_read(source), &options, &report, NULL), UNKNOT_OK);
  sketch_json(report);
  size_t count = 0;
  const unknot_piece *pieces = unknot_report_pieces(report, &count);
  uk_text bytes = {.arena = sketch_arena()};
  for (size_t i = 0; i < count; i++)
    uk_append(&bytes, (uk_bytes){pieces[i].bytes ? pieces[i].bytes : (const char *)source->bytes + pieces[i].offset,
                                 pieces[i].length});
  unknot_source fixed = {.struct_size = sizeof fixed, .length = bytes.count, .bytes = bytes.at};
  assert_string_equal(codes_for(UNKNOT_TARGET_TENSORRT, &fixed), is_cured ? "" : EMPTY);
  assert_int_equal(unknot_diff(sketch_read(source), sketch_read(&fixed), &report, NULL), UNKNOT_OK);
  const cJSON *graph = uk_json_first(sketch_json(report), "graphs");
  return graph ? sketch_show(uk_json_get(graph, "changed_nodes"), "name") : "[]";
}

static void fix_names_only_outputs_that_change_nothing(void **state) {
  (void)state;
  assert_string_equal(named_by_fix(INPUTS "p: a, _, b = LayerNormalization(x); q: _, c = GRU(a)", true), "[p,q]");
  assert_string_equal(named_by_fix(INPUTS "p: a, _ = Dropout(x); q: b, _ = BatchNormalization(a)", true), "[p]");
  assert_string_equal(named_by_fix(INPUTS "p: a, _, _ = BatchNormalization(x)", false), "[]");
  assert_string_equal(named_by_fix(INPUTS "p: a, _, _, b = Attention(x)", false), "[]");
  assert_string_equal(named_by_fix(INPUTS "p: _, a, _ = custom.LSTM(x)", false), "[]");
  assert_string_equal(
      named_by_fix(INPUTS
                   "p: _, _, a = local.F(x); function F { input i; j, k, l = Split(i); output j; output k; output l }",
                   false),
      "[]");
}

static void broken_models_are_searched_safely(void **state) {
  (void)state;
  assert_codes(LOOP("n", "input s; t = Identity(u); u = Concat(t, t); output t"), "cycle ");
  assert_codes("m = Identity(m);" LOOP("m", SCAN_BODY), "cycle ");
  assert_codes(LOOP("gone", SCAN_BODY), "undefined-input ");
  assert_codes(LOOP("n", "input s; output gone"), "undefined-output ");
  assert_codes("y = Loop() body{}; z = If() then_branch{}; v = Loop(n, _, x, x) body{ input i }", "");
  assert_codes(CALL_IN_LOOP "function F { input a; b = local.F(a); output b }", "recursive-function ");
}

static void the_other_target_finds_nothing(void **state) {
  (void)state;
  assert_string_equal(codes_for(UNKNOT_TARGET_TENSORFLOW, sketch_onnx(INPUTS "_, a, _ = LSTM(x)")), "");
}

int main(void) {
  const struct CMUnitTest tests[] = {SKETCH_TEST(a_carried_value_that_grows),
                                     SKETCH_TEST(a_carried_value_that_keeps_its_shape),
                                     SKETCH_TEST(a_data_dependent_shape_in_a_loop),
                                     SKETCH_TEST(a_data_dependent_shape_outside_loops),
                                     SKETCH_TEST(scan_outputs_need_a_constant_trip_count),
                                     SKETCH_TEST(sequence_operators),
                                     SKETCH_TEST(branch_shapes),
                                     SKETCH_TEST(omitted_outputs),
                                     SKETCH_TEST(fix_names_only_outputs_that_change_nothing),
                                     SKETCH_TEST(broken_models_are_searched_safely),
                                     SKETCH_TEST(the_other_target_finds_nothing)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
