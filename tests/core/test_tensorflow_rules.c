#include "support.h"

#define TF(sketch) sketch_tensorflow("x = Placeholder();" sketch)
#define ENTER(name, input, frame)                                                                                      \
  "node { name: '" name "' op: 'Enter' input: '" input "' attr { key: 'frame_name' value { s: '" frame "' } } }"
#define CALL(holder, op, key, callee)                                                                                  \
  holder " { name: 'call' op: '" op "' attr { key: '" key "' value { func { name: '" callee "' } } } }"
#define DEFINITION(name, body) "function { signature { name: '" name "' } " body " }"
#define FUNCTION(name, body) "library { " DEFINITION(name, body) " }"
#define FUNCTIONS(definitions) "library { " definitions " }"

static const unknot_source *with(const char *text, const unknot_source *sketch) {
  return source_of(JOIN(uk_bytes_of(text), bytes_of(sketch)));
}

TEST(only_a_data_edge_from_next_iteration_to_a_merge_with_an_entry_is_legal) {
  assert_codes(TF("m = Merge(x, n); n = NextIteration(m)"), "");
  assert_codes(TF("m = RefMerge(x, n:0); n = RefNextIteration(m:1)"), "");
  assert_codes(TF("m = Merge(x, ^n); n = NextIteration(m)"), "cycle");
  assert_codes(TF("m = Merge(n, ^x); n = NextIteration(m)"), "cycle");
  assert_codes(TF("m = Merge(x, n); n = Identity(m)"), "cycle");
  assert_codes(TF("m = Add(x, n); n = NextIteration(m)"), "cycle");
  assert_codes(TF("m = Merge(x, x, n); n = NextIteration(m)"), "malformed-input");
  assert_codes(TF("m = Merge(x, x, x)"), "");
  assert_codes(TF("m = Merge(gone, n); n = NextIteration(m)"), "undefined-input");
}

TEST(the_suspect_is_the_edge_that_a_rewrite_would_leave) {
  assert_holds(first(TF("use = Neg(c); c = Const(^use)"), "help"), "^use of c");
  assert_holds(first(TF("m = Merge(x, n); n = Identity(m)"), "help"), "only through a NextIteration");
  assert_holds(first(TF("m = Merge(n); n = NextIteration(m)"), "help"), "restore its Enter");
}

TEST(the_merges_of_one_frame_are_one_loop) {
  const unknot_source *model = with(ENTER("e", "x", "f") ENTER("g", "x", "f"),
                                    TF("m = Merge(e, n); k = Merge(g, n); n = NextIteration(m); w = While(x)"));
  assert_int_equal(uk_json_number(uk_json_get(sketch_json(check(model)), "stats"), "loops"), 2);
}

TEST(inputs_and_names) {
  assert_codes(TF("a = Concat(x, x:0, x:12, ^x, ^x); .b>c/d-e = Neg(a)"), "");
  const char *const bad[] = {"^x:0", "x:", "x:-1", "x:out:0", "^", "^^x", "_"};
  for (size_t i = 0; i < UK_COUNT(bad); i++)
    assert_codes(sketch_tensorflow(uk_format(sketch_arena(), "x = Const(); a = Neg(%s)", bad[i])), "malformed-input");
  assert_codes(TF("c = Const(x)"), "malformed-input");
  assert_codes(TF("a = Add(^x, x)"), "control-before-data+");
  assert_codes(TF("_a = Neg(x)"), "invalid-name");
  assert_codes(with("node { name: 'a:b' op: 'Const' }", TF("c = Neg(a:b)")), "invalid-name");
  assert_codes(TF("a = Neg(gone:1, ^gone); b = Neg(gone)"), "undefined-input");
}

TEST(function_bodies) {
#define BODY(sketch) TF("function F { input arg; _n = Neg(arg);" sketch "}")
  assert_codes(BODY("a = Add(arg:0, _n:y:0, _n:y, ^_n, ^arg, ^_n:y:0); output a:z:0; output arg"), "");
  assert_codes(BODY("a = Neg(_n)"), "malformed-input");
  assert_codes(BODY("a = Neg(_n:0)"), "malformed-input");
  assert_codes(BODY("a = Neg(x)"), "undefined-input");
  assert_codes(BODY("arg = Const()"), "duplicate-definition");
  assert_codes(BODY("output _n"), "undefined-output");
  assert_codes(sketch_bytes("library { function { signature { name: 'F' output_arg { name: 'y' } } } }"),
               "undefined-output");
  assert_codes(sketch_bytes(FUNCTION("F", "ret { key: 'surplus' value: 'gone' }")), "");
  assert_codes(sketch_bytes(FUNCTION("F", "control_ret { key: 'c' value: 'gone' }")), "undefined-output");
}

TEST(references_to_functions) {
  assert_codes(
      sketch_bytes(CALL("node", "PartitionedCall", "f", "F") FUNCTIONS(DEFINITION("F", "") DEFINITION("F", ""))), "");
  assert_codes(sketch_bytes(FUNCTIONS(DEFINITION("F", "") DEFINITION("F", "node_def { name: 'a' op: 'NoOp' }"))),
               "duplicate-definition");
  assert_codes(sketch_bytes(CALL("node", "PartitionedCall", "f", "F")), "undefined-function");
  assert_codes(sketch_bytes(CALL("node", "NoOp", "_hint", "F")), "undefined-function?");
  assert_codes(sketch_bytes(CALL("node", "PartitionedCall", "f", "")), "");
  assert_codes(sketch_bytes(CALL("node", "SymbolicGradient", "f", "MatMul")), "");
  assert_codes(TF("a = __inference_f_12(x); b = Unheard(x)"), "undefined-function");
  assert_codes(sketch_bytes(FUNCTION("F", CALL("node_def", "If", "then_branch", "F"))), "recursive-function?");
  assert_codes(sketch_bytes(FUNCTION("F", CALL("node_def", "StatefulPartitionedCall", "f", "F"))),
               "recursive-function");
  assert_codes(sketch_bytes("meta_graphs { object_graph_def {} graph_def {" FUNCTION(
                   "F", CALL("node_def", "If", "then_branch", "F")) "} }"),
               "recursive-function");
}

TEST(frames) {
#define LOOP(more, sketch) with("node { name: 'x' op: 'Const' }" ENTER("e", "x", "f") more, sketch_tensorflow(sketch))
  assert_codes(LOOP("", "m = Merge(e, n); c = Const(^m); n = NextIteration(c); out = Exit(m); y = Add(out, x)"), "");
  assert_codes(LOOP(ENTER("i", "e", "g"), "o = Exit(i); a = Add(o, e)"), "");
  assert_codes(LOOP("", "a = Add(e, x); b = Add(a, e); out = Exit(b); y = Add(out, x)"), "frame-mismatch");
  assert_codes(LOOP("", "a = Neg(e, ^x)"), "frame-mismatch");
  assert_codes(LOOP("", "m = Merge(e, n); out = Exit(m); n = NextIteration(out)"), "frame-mismatch");
  assert_codes(LOOP("", "fed = Placeholder(^e); a = Add(fed, x)"), "");
  assert_codes(LOOP("", "fed = Placeholder(^x); a = Add(fed, e)"), "frame-mismatch");
  assert_codes(LOOP("", "out = Exit(x)"), "frame-mismatch");
  assert_codes(LOOP(ENTER("i", "x", ""), ""), "frame-mismatch");
  assert_codes(LOOP(ENTER("i", "e", "f"), ""), "frame-mismatch");
  assert_codes(LOOP("", "a = Add(e, x, gone)"), "undefined-input");
}

TEST(colocations) {
#define PLACED(holder, strings)                                                                                        \
  holder " { name: 'a' op: 'NoOp' attr { key: '_class' value { list { s: [" strings "] } } } }"
  assert_codes(with(PLACED("node", "'loc:@a', 'loc:@x', 'other'"), TF("")), "");
  assert_codes(sketch_bytes(PLACED("node", "'loc:@gone'")), "dangling-colocation+");
  assert_codes(sketch_bytes(FUNCTION("F", PLACED("node_def", "'loc:@gone'"))), "dangling-colocation.+");
  assert_codes(with(PLACED("node", "'loc:@gone'"), TF("b = Neg(gone)")), "undefined-input");
}

TEST(each_meta_graph_is_checked_apart) {
  const unknot_source *model = sketch_bytes("meta_graphs { graph_def { node { name: 'a' op: 'Const' } } }\n"
                                            "meta_graphs { meta_info_def { tags: 'serve' tags: 'gpu' } graph_def { "
                                            "node { name: 'b' op: 'Neg' input: 'a' } } }");
  assert_codes(model, "undefined-input");
  assert_string_equal(first(model, "scope"), "[{kind:meta_graph,index:1,tags:serve,gpu}]");
  assert_string_equal(first(model, "line"), "2");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(only_a_data_edge_from_next_iteration_to_a_merge_with_an_entry_is_legal),
      SKETCH_TEST(the_suspect_is_the_edge_that_a_rewrite_would_leave),
      SKETCH_TEST(the_merges_of_one_frame_are_one_loop),
      SKETCH_TEST(inputs_and_names),
      SKETCH_TEST(function_bodies),
      SKETCH_TEST(references_to_functions),
      SKETCH_TEST(frames),
      SKETCH_TEST(colocations),
      SKETCH_TEST(each_meta_graph_is_checked_apart),

  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
