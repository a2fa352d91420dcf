/* Repairs that would change what a model computes are not made, and their safe neighbours are. */
#include "model/type.h"
#include "support.h"

#define ONNX(sketch) sketch_onnx("input x;" sketch)
#define IF(body) " = If(x) then_branch{" body "};"
#define assert_untouched(source) assert_false(uk_json_bool(sketch_json(fix(source)), "changed"))
#define assert_cured(source) assert_codes(source_of(written(source, fix(source))), "")

static const unknot_source *with_graph(const char *sketch, uk_bytes fields) {
  return onnx_with(sketch, field(ONNX_MODEL_GRAPH, fields));
}

TEST(copies_that_read_a_redefined_name_are_kept) {
  assert_untouched(ONNX("t = Neg(x); u = Abs(t); t = Exp(x); u = Abs(t)"));
  assert_untouched(ONNX("t = Neg(x); u = Abs(t); w = Sin(u); t = Exp(x); u = Abs(t); w = Sin(u)"));
  assert_untouched(ONNX("t = RandomUniformLike(x); u = Abs(t); t = RandomUniformLike(x); u = Abs(t)"));
  assert_untouched(ONNX("t = Neg(x); t = Exp(x); y" IF("k = Neg(t); output k") "u = Abs(y); u = Abs(y)"));
  assert_untouched(ONNX("a, b = Split(x); b = Neg(x); a, b = Split(x)"));
  assert_untouched(ONNX("h = Add(h, x); h = Add(h, x)"));
  assert_untouched(ONNX("y" IF("u = Abs(x); x = Constant(); u = Abs(x); output u")));
  assert_cured(ONNX("t = Neg(x); u = Abs(t); t = Neg(x); u = Abs(t)"));
  assert_codes(ONNX("t = Neg(x); t = Exp(x); u = Abs(x); u = Abs(x)"), "duplicate-definition duplicate-definition+");
  assert_untouched(sketch_tensorflow("t = Const(); u = Abs(t); t = Placeholder(); u = Abs(t)"));
}

TEST(a_custom_operators_subgraph_keeps_its_inputs_and_outputs) {
  assert_untouched(ONNX("y = custom.Search(x) decoder{ input x; t = Neg(x); output t }"));
  assert_untouched(ONNX("y = Plugin(x) body{ input x; t = Neg(x); output t }"));
  assert_untouched(ONNX("h = Neg(x); y = custom.Search(x) decoder{ h = Abs(x); output h }"));
  assert_untouched(ONNX("y = custom.Search(x) decoder{ output x }"));
  assert_cured(ONNX("h = Neg(x); y = custom.Search(x) decoder{ h = Abs(x); t = Neg(h); output t }"));
}

TEST(a_branch_that_returns_its_owners_result_gets_no_identity) {
  const unknot_source *model = ONNX("y" IF("mine = Neg(x); output y"));
  assert_untouched(model);
  assert_holds(sketch_render(check(model), UNKNOT_FORMAT_TEXT), "Did you mean \"mine\"");
  assert_untouched(ONNX("y" IF("z" IF("output h") "output z") "h = Neg(y)"));
  assert_codes(ONNX("a = Neg(a); h = Neg(x); y" IF("output h")), "cycle undefined-output+");
}

static uk_bytes tensor(const char *name, uk_bytes dims, uk_bytes data) {
  return field(ONNX_GRAPH_INITIALIZER,
               JOIN(dims, number(ONNX_TENSOR_TYPE, UK_INT64), string(ONNX_TENSOR_NAME, name), data));
}
#define TWO number(ONNX_TENSOR_DIM, 2)
#define LISTED(a, b) JOIN(number(ONNX_TENSOR_INT64S, a), number(ONNX_TENSOR_INT64S, b))

TEST(equal_tensors_are_identical_however_they_are_encoded) {
  uk_bytes plain = tensor("w", TWO, LISTED(5, 6));
  uk_bytes packed =
      tensor("w", field(ONNX_TENSOR_PACKED_DIMS, RAW("\2")), field(UK_PACKED(ONNX_TENSOR_INT64S), RAW("\5\6")));
  uk_bytes raw = tensor("w", TWO, field(ONNX_TENSOR_RAW_DATA, RAW("\5\0\0\0\0\0\0\0\6\0\0\0\0\0\0\0")));
  assert_codes(with_graph("", JOIN(plain, packed, raw)), "duplicate-definition+");
  assert_codes(with_graph("", JOIN(plain, tensor("w", TWO, LISTED(5, 7)))), "duplicate-definition");

  uk_bytes many = field(ONNX_TENSOR_RAW_DATA, (uk_bytes){UK_NEW(sketch_arena(), char, 16000), 16000});
  uk_bytes large = tensor("w", JOIN(number(ONNX_TENSOR_DIM, 20), number(ONNX_TENSOR_DIM, 100)), many);
  assert_codes(with_graph("", JOIN(large, tensor("w", field(ONNX_TENSOR_PACKED_DIMS, RAW("\24\144")), many))),
               "duplicate-definition+");
  assert_codes(with_graph("", JOIN(large, tensor("w", field(ONNX_TENSOR_PACKED_DIMS, RAW("\144\24")), many))),
               "duplicate-definition");
}

static uk_bytes choice(uk_bytes initializer) {
  uk_bytes branch =
      JOIN(string(ONNX_GRAPH_NAME, "b"), initializer, field(ONNX_GRAPH_OUTPUT, string(ONNX_VALUE_NAME, "w")));
  uk_bytes attribute = JOIN(string(ONNX_ATTRIBUTE_NAME, "then_branch"), field(ONNX_ATTRIBUTE_GRAPH, branch));
  return field(ONNX_GRAPH_NODE, JOIN(string(ONNX_NODE_OP, "If"), field(ONNX_NODE_ATTRIBUTE, attribute)));
}

TEST(a_shadowing_initializer_is_renamed_only_if_all_have_one_value) {
  uk_bytes w = tensor("w", TWO, LISTED(5, 6)), other = tensor("w", TWO, LISTED(5, 7));
  assert_cured(with_graph("", JOIN(w, choice(w), choice(w))));
  assert_untouched(with_graph("", JOIN(w, choice(other))));
  assert_untouched(with_graph("input w", JOIN(w, choice(w))));
  assert_untouched(with_graph("", JOIN(other, choice(JOIN(w, choice(w))))));
  /* ONNX Runtime may read the Loop's input in place of the initializer, and would not once that had another name. */
  assert_untouched(ONNX("y = Loop(x) body{ input x; z" IF("init x; output x") "output z }"));
}

TEST(a_graph_gets_a_name) {
  assert_cured(with_graph("input x", string(ONNX_GRAPH_NAME, "")));
  uk_bytes nameless = field(ONNX_MODEL_GRAPH, field(ONNX_GRAPH_INPUT, string(ONNX_VALUE_NAME, "x")));
  assert_cured(source_of(JOIN(number(ONNX_MODEL_IR_VERSION, 8), nameless)));
}

static uk_bytes import(const char *domain, uint64_t version) {
  return field(ONNX_MODEL_OPSET, JOIN(string(ONNX_OPSET_DOMAIN, domain), number(ONNX_OPSET_VERSION, version)));
}

TEST(the_standard_domain_by_its_name) {
  uk_bytes node = field(ONNX_GRAPH_NODE, JOIN(string(ONNX_NODE_OP, "Neg"), string(ONNX_NODE_DOMAIN, "ai.onnx")));
  assert_codes(with_graph("", node), "domain-alias?+");
  assert_cured(with_graph("", node));
  uk_bytes bare = JOIN(number(ONNX_MODEL_IR_VERSION, 8), field(ONNX_MODEL_GRAPH, string(ONNX_GRAPH_NAME, "g")));
  assert_codes(source_of(JOIN(bare, import("ai.onnx", 17))), "domain-alias?+");
  assert_cured(source_of(JOIN(bare, import("ai.onnx", 17))));
  assert_codes(onnx_with("", import("ai.onnx", 18)), "");
  assert_codes(onnx_with("", JOIN(import("ai.onnx", 11), field(ONNX_MODEL_GRAPH, node))), "domain-alias?");
}

TEST(damage_that_a_rule_meets_leaves_the_handle_as_it_was) {
  uk_bytes output =
      field(ONNX_GRAPH_OUTPUT, JOIN(string(ONNX_VALUE_NAME, "x"), field(ONNX_VALUE_TYPE, RAW("\x0a\x7f"))));
  uk_bytes branch = field(ONNX_ATTRIBUTE_GRAPH, JOIN(string(ONNX_GRAPH_NAME, "b"), output));
  uk_bytes node = field(ONNX_GRAPH_NODE, JOIN(string(ONNX_NODE_OP, "If"), field(ONNX_NODE_ATTRIBUTE, branch)));
  unknot_model *model = sketch_read(with_graph("input x", node)), *other = sketch_read(ONNX(""));
  unknot_report *before = NULL, *checked = NULL, *after = NULL;
  assert_int_equal(unknot_diff(model, other, &before, NULL), UNKNOT_OK);
  assert_int_equal(unknot_check(model, NULL, &checked, NULL), UNKNOT_OK);
  assert_int_equal(unknot_report_verdict(kept(checked)), UNKNOT_VERDICT_UNREADABLE);
  assert_int_equal(unknot_diff(model, other, &after, NULL), UNKNOT_OK);
  assert_string_equal(sketch_render(before, UNKNOT_FORMAT_JSON), sketch_render(after, UNKNOT_FORMAT_JSON));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(copies_that_read_a_redefined_name_are_kept),
      SKETCH_TEST(a_custom_operators_subgraph_keeps_its_inputs_and_outputs),
      SKETCH_TEST(a_branch_that_returns_its_owners_result_gets_no_identity),
      SKETCH_TEST(equal_tensors_are_identical_however_they_are_encoded),
      SKETCH_TEST(a_shadowing_initializer_is_renamed_only_if_all_have_one_value),
      SKETCH_TEST(a_graph_gets_a_name),
      SKETCH_TEST(the_standard_domain_by_its_name),
      SKETCH_TEST(damage_that_a_rule_meets_leaves_the_handle_as_it_was),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
