#include "support.h"

#define ONNX(sketch) sketch_onnx("input x;" sketch)
#define IF(body) " = If(x) then_branch{" body "};"

TEST(a_cycle_has_exactly_its_members) {
  const unknot_source *model =
      ONNX("late: d = Neg(c); one: a = Add(x, c); two: b = Neg(a); three: c = Add(b, a); e = Neg(d)");
  assert_codes(model, "cycle");
  assert_string_equal(first(model, "nodes"), "[one,two,three]");
  assert_string_equal(first(model, "blocked"), "2");
  assert_string_equal(first(model, "path_length"), "2");
  assert_holds(first(model, "help"), "one reading c");
}

TEST(a_capture_closes_a_cycle_at_any_depth) {
  const unknot_source *model =
      ONNX("outer: y" IF("inner: z" IF("reader: t = Neg(h); output t") "output z") "h = Neg(y)");
  assert_codes(model, "cycle");
  assert_holds(first(model, "path"), "via:{node:reader,op:Neg,index:0,way:then_branch > inner > then_branch");
  assert_codes(ONNX("y" IF("output h") "h = Neg(y)"), "cycle undefined-output");
}

TEST(a_cycle_hides_disorder_only_in_its_own_graph) {
  assert_codes(ONNX("b = Neg(a); a = Neg(x); c = Neg(c); y" IF("u = Neg(t); t = Neg(x); output u")),
               "cycle out-of-order+");
}

TEST(one_missing_name_is_one_finding) {
  const unknot_source *model =
      ONNX("p: a = Add(gone, gone); q: b = Neg(gone); y" IF("t = Neg(gone); output t") "output gone");
  assert_codes(model, "undefined-input");
  assert_string_equal(first(model, "nodes"), "[p,q]");
  assert_string_equal(first(model, "site_count"), "4");
  assert_codes(ONNX("a, _ = Split(x, _); b, _ = Split(a, _); output b; output b; output x"), "");
}

TEST(near_misses_are_visible_and_no_mere_siblings) {
  assert_string_equal(first(ONNX("init weight; a = Neg(wieght)"), "near_misses"), "[weight]");
  assert_string_equal(first(ONNX("init import/w; a = Neg(w)"), "near_misses"), "[import/w]");
  assert_string_equal(first(ONNX("conv_1 = Neg(x); conv_3 = Neg(conv_1); a = Neg(conv_2)"), "near_misses"), "[conv_3]");
  assert_holds(first(ONNX("y" IF("inner_a = Neg(x); output inner_a") "a = Neg(inner_b)"), "help"),
               "removed or renamed");
  assert_holds(first(ONNX("y = local.F(x); function F { input a; b = Neg(x); output b }"), "notes"),
               "It exists in main");
}

TEST(only_identical_deterministic_copies_are_dropped) {
  assert_codes(ONNX("p: a = Neg(x); q: a = Neg(x)"), "duplicate-definition+");
  assert_codes(ONNX("a, b = Split(x); a, b = Split(x)"), "duplicate-definition+");
  assert_codes(ONNX("init w; init w; init w"), "duplicate-definition+");
  assert_codes(ONNX("a = Neg(x); a = Abs(x)"), "duplicate-definition");
  assert_codes(ONNX("a, a = Split(x)"), "duplicate-definition");
  assert_codes(ONNX("a = RandomUniformLike(x); a = RandomUniformLike(x)"), "duplicate-definition");
  assert_codes(ONNX("a = Dropout(x); a = Dropout(x)"), "duplicate-definition");
  assert_codes(ONNX("a = custom.Neg(x); a = custom.Neg(x)"), "duplicate-definition");
  assert_codes(ONNX("input x"), "duplicate-definition");
  assert_codes(ONNX("x = Constant()"), "duplicate-definition");
}

TEST(an_input_may_have_a_default_but_not_in_a_new_subgraph) {
  assert_codes(ONNX("init x"), "");
  const char *sketch = "input x; y = Loop(x) body{ input s; init s; output s }";
  assert_codes(sketch_onnx(sketch), "duplicate-definition");
  assert_codes(onnx_with(sketch, number(ONNX_MODEL_IR_VERSION, 3)), "");
}

TEST(node_names_are_unique_in_one_graph) {
  assert_codes(ONNX("n: a = Neg(x); n: b = Neg(x)"), "duplicate-node-name+");
  assert_codes(ONNX("n: a = Constant(); n: b = Neg(x)"), "duplicate-node-name?+");
  assert_codes(ONNX("a: a = Neg(x); n: y" IF("n: t = Neg(x); output t")), "");
}

TEST(shadowing_depends_on_when_the_outer_value_exists) {
#define INNER IF("h = Neg(x); output h")
  assert_codes(ONNX("h = Neg(x); y" INNER), "shadowed-name+");
  assert_codes(ONNX("init h; y" INNER), "shadowed-name+");
  assert_codes(ONNX("y = If(c) then_branch{ h = Neg(x); output h }; c = Neg(h); h = Neg(x)"),
               "out-of-order+ shadowed-name+");
  assert_codes(ONNX("y" INNER "h = Constant()"), "shadowed-name+");
  assert_codes(ONNX("y" INNER "h = Neg(x)"), "shadowed-name?+");
  assert_codes(ONNX("h" INNER), "");
  assert_codes(ONNX("y" INNER "z = Neg(y); h = Neg(z)"), "");
  assert_codes(ONNX("h = Neg(y); y" INNER), "out-of-order+");
  assert_codes(ONNX("y" INNER "z" INNER), "");
}

TEST(some_shadowing_has_no_safe_rename) {
  assert_codes(ONNX("y = Loop(x) body{ input x; output x }"), "shadowed-name?+");
  assert_codes(ONNX("y" IF("init x; output x")), "shadowed-name?");
  assert_codes(ONNX("y" IF("t = Neg(x); x = Constant(); output t")), "out-of-order shadowed-name");
  assert_codes(ONNX("y" IF("t" IF("u = Neg(x); output u") "x = Constant(); output t")), "out-of-order shadowed-name");
  assert_codes(ONNX("init w; y" IF("x = Neg(w); x = Abs(w); output x")), "duplicate-definition shadowed-name");
}

TEST(a_functions_inner_constant_is_renamed_no_more_than_an_initializer) {
#define CALLED(body) ONNX("function F { input x; " body "output y }; y = local.F(x)")
  assert_codes(CALLED("y" IF("x = Constant(); output x")), "shadowed-name");
  assert_codes(CALLED("h = Neg(x); y" IF("h = Constant(); output h")), "shadowed-name");
  assert_codes(CALLED("h = Neg(x); y" IF("h = Abs(x); output h")), "shadowed-name+");
  assert_codes(CALLED("y" IF("h = Constant(); output h") "h = Neg(x);"), "shadowed-name?+");
  assert_codes(ONNX("h = Neg(x); y" IF("h = Constant(); output h")), "shadowed-name+");
}

TEST(functions_are_closed_and_do_not_recurse) {
  assert_codes(ONNX("x2 = local.G(x); function G { input x; x2 = local.F(x); output x2 }; function F { input a; b = "
                    "Neg(a); output b }"),
               "");
  assert_codes(ONNX("function F { input a; output a }"), "undefined-output");
  assert_codes(ONNX("function F { input a; b = Neg(a); output b; output b }"), "duplicate-definition");
  assert_codes(ONNX("function F { input x; b" IF(
                   "t = local.G(x); output t") "output b }; function G { input a; b = local.F(a); output b }"),
               "recursive-function");
  assert_codes(ONNX("function F { input a; b = custom.F(a); output b }"), "");
  assert_codes(ONNX("function F { b = Constant(); output b }; function F { b = Constant(); output b }"),
               "duplicate-function?+");
  assert_codes(ONNX("a = other.Op(x); b = other.Op(x); c = third.Op(x)"), "missing-opset missing-opset");
}

TEST(what_only_the_runtime_refuses_is_a_warning_until_it_is_called) {
#define NAMED                                                                                                          \
  "function F { input a; n: t = Neg(a); n: b = Neg(t); output b }; function G { input a; b = local.F(a); output b };"
#define HIDING(op) "function F { input x; y" IF("k = " op "(); output k") "k = Constant(); output y };"
  assert_codes(ONNX(NAMED), "duplicate-node-name?+");
  assert_codes(ONNX(NAMED "y" IF("t = local.G(x); output t")), "duplicate-node-name+");
  assert_codes(ONNX(HIDING("Op")), "shadowed-name?+");
  assert_codes(ONNX(HIDING("Op") "y = local.F(x)"), "shadowed-name+");
  assert_codes(ONNX(HIDING("Constant") "y = local.F(x)"), "shadowed-name?+");
}

TEST(required_fields_and_protobuf_limits) {
  assert_codes(onnx_with("", number(ONNX_MODEL_IR_VERSION, 0)), "malformed");
  assert_codes(onnx_with("", field(ONNX_MODEL_GRAPH, string(ONNX_GRAPH_NAME, ""))), "malformed");
  assert_codes(ONNX("input _"), "malformed");
  assert_codes(onnx_with("init v; init w", number(ONNX_MODEL_IR_VERSION, 3)), "malformed");
  const char *nested = "y = Neg(x); output y";
  for (int depth = 1; depth <= 33; depth++) {
    nested = uk_format(sketch_arena(), "y" IF("%s") "output y", nested);
    if (depth >= 32)
      assert_codes(sketch_onnx(uk_format(sketch_arena(), "input x; %s", nested)), depth == 32 ? "" : "malformed");
  }
}

static uk_bytes pair(uint32_t tag, const char *key, const char *value) {
  return field(tag, JOIN(string(ONNX_PAIR_KEY, key), string(ONNX_PAIR_VALUE, value)));
}

static const unknot_source *trained(const char *read, const char *key, const char *value) {
  uk_bytes node = JOIN(string(ONNX_NODE_INPUT, read), string(ONNX_NODE_OUTPUT, "next"), string(ONNX_NODE_OP, "Neg"));
  uk_bytes graph = JOIN(string(ONNX_GRAPH_NAME, "step"), field(ONNX_GRAPH_NODE, node),
                        field(ONNX_GRAPH_OUTPUT, string(ONNX_VALUE_NAME, "next")));
  return onnx_with("init w; h = Neg(w)",
                   field(ONNX_MODEL_TRAINING,
                         JOIN(field(ONNX_TRAINING_ALGORITHM, graph), pair(ONNX_TRAINING_UPDATE_BINDING, key, value))));
}

TEST(faults_of_training_graphs_are_warnings) {
  assert_codes(trained("h", "w", "next"), "");
  assert_codes(trained("gone", "w", "next"), "undefined-input?");
  assert_codes(trained("next", "w", "next"), "cycle?");
  assert_codes(trained("h", "h", "next"), "undefined-input?");
  assert_codes(trained("h", "w", "h"), "undefined-output?");
}

static unknot_side_file_kind look(void *context, const char *location, uint64_t *size) {
  (void)context;
  *size = 40;
  if (strcmp(location, "link") == 0) return UNKNOT_SIDE_FILE_LINKED;
  if (strcmp(location, "out") == 0) return UNKNOT_SIDE_FILE_LINKED_OUT;
  if (strcmp(location, "hard") == 0) return UNKNOT_SIDE_FILE_HARD_LINKED;
  assert_null(strstr(location, "secret"));
  return uk_bytes_among(uk_bytes_of(location), "data a..b") ? UNKNOT_SIDE_FILE_REGULAR : UNKNOT_SIDE_FILE_MISSING;
}

/* A tensor of `count` floats. */
static unknot_source *external_in(const char *sketch, uint64_t count, const char *location, const char *key,
                                  const char *value) {
  uk_bytes tensor = JOIN(number(ONNX_TENSOR_DIM, count), number(ONNX_TENSOR_TYPE, 1), string(ONNX_TENSOR_NAME, "w"),
                         number(ONNX_TENSOR_DATA_LOCATION, 1), pair(ONNX_TENSOR_EXTERNAL_DATA, "location", location),
                         pair(ONNX_TENSOR_EXTERNAL_DATA, key, value));
  unknot_source *source =
      (unknot_source *)onnx_with(sketch, field(ONNX_MODEL_GRAPH, field(ONNX_GRAPH_INITIALIZER, tensor)));
  source->side_file = look;
  return source;
}

#define external(...) external_in("y = Neg(w)", __VA_ARGS__)

TEST(data_that_nothing_reads_is_no_error_unless_the_checker_refuses_it) {
  assert_codes(external(11, "data", "offset", "0"), "external-data");
  assert_codes(external_in("", 11, "data", "offset", "0"), "external-data?");
  assert_codes(external_in("", 10, "data", "length", "20"), "external-data?");
  assert_codes(external_in("", 10, "data", "basepath", ""), "external-data?");
  assert_codes(external_in("input w", 11, "data", "offset", "0"), "external-data");
  assert_codes(external_in("output w", 11, "data", "offset", "0"), "external-data");
  assert_codes(external_in("", 10, "gone", "offset", "0"), "external-data");
}

static const char *codes_for(unknot_target target, const char *version, const unknot_source *source) {
  unknot_check_options options = check_structure;
  options.target = target;
  options.target_version = version;
  unknot_report *report = NULL;
  assert_int_equal(unknot_check(sketch_read(source), &options, &report, NULL), UNKNOT_OK);
  return codes_of(kept(report));
}

TEST(a_link_is_an_error_for_the_targets_that_refuse_it) {
  const unknot_source *out = external(10, "out", "offset", "0"), *hard = external(10, "hard", "offset", "0");
  assert_codes(out, "external-data?");
  assert_holds(first(out, "message"), "ONNX Runtime from 1.24 refuse");
  assert_string_equal(codes_for(UNKNOT_TARGET_ONNXRUNTIME, NULL, out), "external-data");
  assert_string_equal(codes_for(UNKNOT_TARGET_ONNXRUNTIME, "1.22", out), "external-data?");
  assert_codes(hard, "external-data?");
  assert_string_equal(codes_for(UNKNOT_TARGET_ONNX, NULL, hard), "external-data");
  assert_string_equal(codes_for(UNKNOT_TARGET_ONNXRUNTIME, NULL, hard), "external-data?");
  assert_codes(external(11, "hard", "offset", "0"), "external-data external-data?");
}

TEST(external_data) {
  assert_codes(external(10, "data", "length", "40"), "");
  assert_codes(external(9, "./x/../data", "offset", "4"), "");
  assert_codes(external(10, "link", "checksum", "0"), "external-data?");
  assert_codes(external(10, "a..b", "offset", "0"), "external-data.");
  assert_holds(first(external(10, "data", "offset", "1"), "message"), "1 byte too short");
  assert_holds(first(external(10, "data", "offset", "-1"), "message"), "non-negative");
  assert_holds(first(external(10, "data", "offset", "9223372036854775807"), "message"), "too short");
  assert_holds(first(external(10, "data", "length", "20"), "message"), "does not match");
  assert_holds(first(external(UINT64_MAX / 4, "data", "offset", "0"), "message"), "no size");
  assert_holds(first(external(10, "data", "basepath", ""), "message"), "unknown key");
  assert_holds(first(external(10, "gone", "offset", "0"), "message"), "missing");
  assert_holds(first(external(10, "", "offset", "0"), "message"), "no side file");
  const char *const outside[] = {"/secret", "../secret", "a/../../secret", "..\\secret", "C:\\secret"};
  for (size_t i = 0; i < UK_COUNT(outside); i++)
    assert_holds(first(external(10, outside[i], "offset", "0"), "message"), "outside");
  unknot_source *alone = external(10, "gone", "offset", "0");
  alone->side_file = NULL;
  assert_codes(alone, "external-data.");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(a_cycle_has_exactly_its_members),
      SKETCH_TEST(a_capture_closes_a_cycle_at_any_depth),
      SKETCH_TEST(a_cycle_hides_disorder_only_in_its_own_graph),
      SKETCH_TEST(one_missing_name_is_one_finding),
      SKETCH_TEST(near_misses_are_visible_and_no_mere_siblings),
      SKETCH_TEST(only_identical_deterministic_copies_are_dropped),
      SKETCH_TEST(an_input_may_have_a_default_but_not_in_a_new_subgraph),
      SKETCH_TEST(node_names_are_unique_in_one_graph),
      SKETCH_TEST(shadowing_depends_on_when_the_outer_value_exists),
      SKETCH_TEST(some_shadowing_has_no_safe_rename),
      SKETCH_TEST(a_functions_inner_constant_is_renamed_no_more_than_an_initializer),
      SKETCH_TEST(functions_are_closed_and_do_not_recurse),
      SKETCH_TEST(what_only_the_runtime_refuses_is_a_warning_until_it_is_called),
      SKETCH_TEST(required_fields_and_protobuf_limits),
      SKETCH_TEST(faults_of_training_graphs_are_warnings),
      SKETCH_TEST(external_data),
      SKETCH_TEST(data_that_nothing_reads_is_no_error_unless_the_checker_refuses_it),
      SKETCH_TEST(a_link_is_an_error_for_the_targets_that_refuse_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
