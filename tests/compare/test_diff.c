#include "support/sketch.h"

static unknot_report *diff(const unknot_source *before, const unknot_source *after) {
  unknot_report *report = NULL;
  assert_int_equal(unknot_diff(sketch_read(before), sketch_read(after), &report, NULL), UNKNOT_OK);
  return report;
}

static const cJSON *checked(unknot_report *report) {
  const cJSON *json = sketch_json(report);
  assert_int_equal(unknot_report_exit_status(report), uk_json_is(json, "result", "different"));
  return json;
}

static const cJSON *onnx(const char *before, const char *after) {
  return checked(diff(sketch_onnx(before), sketch_onnx(after)));
}
static const cJSON *tensorflow(const char *before, const char *after) {
  return checked(diff(sketch_tensorflow(before), sketch_tensorflow(after)));
}

#define assert_field(report, key, expected) assert_string_equal(sketch_show(uk_json_get(report, key), NULL), expected)
/* One field of each item of a list of the first graph that differs. */
#define assert_listed(report, list, key, expected)                                                                     \
  assert_string_equal(sketch_show(uk_json_get(uk_json_first(report, "graphs"), list), key), expected)

static void order_is_no_difference(void **state) {
  (void)state;
  const char *model = "input x; a = Relu(x); b = Relu(x); y = Add(a, b); output y";
  assert_field(onnx(model, model), "result", "identical");
  assert_field(onnx(model, "input x; y = Add(a, b); b = Relu(x); a = Relu(x); output y"), "result", "reordered");
  assert_field(onnx("init v; init w; y = Add(v, w)", "init w; init v; y = Add(v, w, _)"), "result", "identical");
  assert_field(tensorflow("a = A(); b = B(); c = C(a, ^a, ^b)", "a = A(); b = B(); c = C(a:0, ^b, ^a)"), "result",
               "reordered");
  assert_field(tensorflow("a = A(); b = B(a)", "a = A(); b = B(a:0)"), "result", "identical");
}

static void duplicates_match_whatever_their_order(void **state) {
  (void)state;
  assert_field(onnx("input x; n: a = Relu(x); n: b = Tanh(x)", "input x; n: b = Tanh(x); n: a = Relu(x)"), "result",
               "reordered");
  assert_field(tensorflow("x = X(); n = Relu(x); n = Tanh(x)", "x = X(); n = Tanh(x); n = Relu(x)"), "result",
               "reordered");
  assert_field(tensorflow("n = A()", "n = A(); n = A()"), "summary", "1 node added");
}

static void nodes_and_edges_are_listed(void **state) {
  (void)state;
  const cJSON *report = tensorflow("x = X(); old = Neg(x); y = Relu(old); z = Abs(y)",
                                   "x = X(); new = Exp(x); y = Relu(new, ^x); z = Sin(y)");
  assert_field(report, "summary", "1 node and 3 edges added; 1 node and 2 edges removed; 1 node changed");
  assert_listed(report, "added_nodes", NULL, "[{name:new,op:Exp,index:1}]");
  assert_listed(report, "removed_nodes", "name", "[old]");
  assert_listed(report, "changed_nodes", NULL,
                "[{name:z,op:Sin,index:3,before_index:3,what:operator,before:Abs,after:Sin}]");
  assert_listed(report, "added_edges", "kind", "[data,data,control]");
  assert_field(report, "added_edges", "[[x,new],[new,y],[x,y]]");
  assert_field(report, "removed_edges", "[[x,old],[old,y]]");
}

static void a_port_or_a_kind_makes_an_edge_but_no_pair(void **state) {
  (void)state;
  const cJSON *report = tensorflow("s = Split(); y = Relu(s)", "s = Split(); y = Relu(s:1, ^s)");
  assert_listed(report, "added_edges", "value", "[s:1,^s]");
  assert_field(report, "added_edges", "[]");
  assert_field(report, "removed_edges", "[]");
  assert_listed(onnx("s: a, b = Split(); y = Relu(a)", "s: a, b = Split(); y = Relu(b)"), "added_edges", "value",
                "[b]");
  assert_field(tensorflow("a = A(); y = AddN(a)", "a = A(); y = AddN(a, a)"), "summary", "1 edge added");
}

static void the_position_of_an_input_counts(void **state) {
  (void)state;
  const cJSON *report = onnx("input a; input b; y = Sub(a, b)", "input a; input b; y = Sub(b, a)");
  assert_listed(report, "changed_nodes", NULL,
                "[{name:Sub#0,op:Sub,index:0,before_index:0,what:inputs,before:a, b,after:b, a}]");
  assert_field(onnx("input a; input b; y = Clip(a, b)", "input a; input b; y = Clip(a, _, b)"), "result", "different");
  assert_listed(onnx("input a; input b; output a", "input b; input a; output a"), "added_values", "name", "[b,a]");
}

static void unnamed_nodes_match_by_their_outputs(void **state) {
  (void)state;
  const cJSON *report = onnx("input x; a = Relu(x); y = Neg(a)", "input x; k = Constant(); a = Tanh(x); y = Neg(a)");
  assert_field(report, "summary", "1 node added; 1 node changed");
  assert_listed(report, "changed_nodes", "before", "[Relu]");
  assert_field(onnx("_, h = GRU(); y = Neg(h)", "all, h = GRU(); y = Neg(h)"), "summary", "1 node changed");
  assert_field(onnx("_, a = GRU()", "_, b = GRU()"), "summary", "1 node added; 1 node removed");
}

static void a_new_name_changes_one_node_and_no_edge(void **state) {
  (void)state;
  const char *model = "input x; p: a = Relu(x); q: y = Neg(a)";
  const cJSON *report = onnx(model, "input x; r: a = Relu(x); q: y = Neg(a)");
  assert_field(report, "summary", "1 node changed");
  assert_listed(report, "changed_nodes", "what", "[name]");
  report = onnx(model, "input x; p: b = Relu(x); q: y = Neg(b)");
  assert_field(report, "summary", "1 node changed");
  assert_listed(report, "changed_nodes", "what", "[outputs]");
  assert_listed(onnx("y = Gelu()", "y = custom.Gelu()"), "changed_nodes", "after", "[custom.Gelu]");
}

static void declarations_are_compared(void **state) {
  (void)state;
  const cJSON *report = onnx("input w; a = Neg(w); output a", "init w; a = Neg(w); output w");
  assert_listed(report, "removed_values", NULL,
                "[{name:w,kind:input,index:0,type:float32},{name:a,kind:output,index:0,type:float32}]");
  assert_listed(report, "added_values", "kind", "[initializer,output]");
  report = tensorflow("x = X(); function F { input a; n = Neg(a); output n:y:0 }",
                      "x = X(); function F { input a; n = Neg(a); output a }");
  assert_listed(report, "added_values", "name", "[a]");
}

static void each_graph_is_compared_with_its_match(void **state) {
  (void)state;
  const cJSON *report =
      onnx("p: h = A(); q: g = B(); c: y = If() then_branch{ t: r = Neg(h) } else_branch{ t: r = Abs(h) };"
           "function Old { z = A() }; function Kept { z = A() }",
           "p: h = A(); q: g = B(); c: y = If() else_branch{ t: r = Abs(h) } then_branch{ t: r = Neg(g) };"
           "function Kept { z = A() }; function New { z = A() }");
  assert_string_equal(sketch_show(uk_json_get(report, "graphs"), "graph"),
                      "[function local.New,main/c/then_branch,function local.Old]");
  assert_string_equal(sketch_show(uk_json_get(report, "graphs"), "change"), "[added,changed,removed]");
  assert_field(report, "added_edges", "[[q,c]]");
  assert_field(report, "removed_edges", "[]");
}

static void long_lists_are_cut_and_say_so(void **state) {
  (void)state;
  uk_text chain = {.arena = sketch_arena()};
  for (int i = 1; i <= 10050; i++) uk_print(&chain, "n%d = Neg(n%d);", i, i - 1);
  unknot_report *report = diff(sketch_tensorflow("n0 = X()"), sketch_tensorflow(uk_text_string(&chain)));
  assert_holds(sketch_render(report, UNKNOT_FORMAT_TEXT), "… and 10,025 more nodes added");
  const cJSON *json = sketch_json(report);
  assert_int_equal(uk_json_length(uk_json_first(json, "graphs"), "added_nodes"), 10000);
  assert_int_equal(uk_json_number(uk_json_get(json, "counts"), "added_nodes"), 10050);
}

static void a_moved_subgraph_is_found_in_the_earlier_model(void **state) {
  (void)state;
  const cJSON *report = onnx("input x; k = Constant(); i: y = If(x) then_branch{ a = Neg(x); b = Abs(x); output a }",
                             "input x; i: y = If(x) then_branch{ a = Neg(x); output a }");
  const cJSON *branch = uk_json_first(report, "graphs")->next;
  assert_string_equal(sketch_show(uk_json_get(branch, "removed_nodes"), "index"), "[1]");
  assert_string_equal(sketch_show(uk_json_get(branch, "scope"), "node_index"), "[0]");
  assert_string_equal(sketch_show(uk_json_get(branch, "before_scope"), "node_index"), "[1]");
}

static void text_shows_changes_and_limits(void **state) {
  (void)state;
  assert_string_equal(sketch_render(diff(sketch_onnx("input x; p: a = Relu(x); q: y = Neg(a)"),
                                         sketch_onnx("input x; \033red: b = Exp(x); q: y = Abs(b)")),
                                    UNKNOT_FORMAT_TEXT),
                      "graph main\n"
                      "  - node  p (Relu)\n"
                      "  + node  \\x1bred (Exp)\n"
                      "  ~ node  q: operator Neg became Abs\n"
                      "  - edge  x -> p\n"
                      "  - edge  p -> q  (a)\n"
                      "  + edge  x -> \\x1bred\n"
                      "  + edge  \\x1bred -> q  (b)\n\n"
                      "sketch -> sketch: 1 node and 2 edges added; 1 node and 2 edges removed; 1 node changed\n"
                      "Not compared: devices and metadata.\n");
}

static void bad_input_is_reported(void **state) {
  (void)state;
  unknot_report *report = diff(sketch_onnx("y = A()"), sketch_bytes("<!doctype html><html></html>"));
  assert_holds(sketch_render(report, UNKNOT_FORMAT_TEXT), "error[unreadable]");
  assert_int_equal(unknot_report_exit_status(report), 2);
  assert_holds(sketch_render(diff(sketch_onnx("y = A()"), sketch_tensorflow("y = A()")), UNKNOT_FORMAT_TEXT),
               "One model is ONNX");
  assert_int_equal(unknot_diff(NULL, NULL, &report, NULL), UNKNOT_INVALID_ARGUMENT);
  assert_null(report);
}

int main(void) {
  const struct CMUnitTest tests[] = {SKETCH_TEST(order_is_no_difference),
                                     SKETCH_TEST(duplicates_match_whatever_their_order),
                                     SKETCH_TEST(nodes_and_edges_are_listed),
                                     SKETCH_TEST(a_port_or_a_kind_makes_an_edge_but_no_pair),
                                     SKETCH_TEST(the_position_of_an_input_counts),
                                     SKETCH_TEST(unnamed_nodes_match_by_their_outputs),
                                     SKETCH_TEST(a_new_name_changes_one_node_and_no_edge),
                                     SKETCH_TEST(declarations_are_compared),
                                     SKETCH_TEST(each_graph_is_compared_with_its_match),
                                     SKETCH_TEST(long_lists_are_cut_and_say_so),
                                     SKETCH_TEST(a_moved_subgraph_is_found_in_the_earlier_model),
                                     SKETCH_TEST(text_shows_changes_and_limits),
                                     SKETCH_TEST(bad_input_is_reported)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
