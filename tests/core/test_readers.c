#include "support.h"

static uk_bytes node(uk_bytes input, uk_bytes output) {
  return field(ONNX_GRAPH_NODE,
               JOIN(string(ONNX_NODE_OP, "Neg"), field(ONNX_NODE_OUTPUT, output), field(ONNX_NODE_INPUT, input)));
}

TEST(two_graph_fields_are_one_graph) {
  const unknot_source *model = onnx_with("input x; b = Neg(a)", field(ONNX_MODEL_GRAPH, node(RAW("x"), RAW("a"))));
  assert_codes(model, "out-of-order+");
  assert_codes(source_of(written(model, fix(model))), "");
}

TEST(unknown_fields_of_every_wire_type_are_skipped_and_kept) {
  uk_bytes unknown = RAW("\xf8\x07\x01"
                         "\xf9\x07"
                         "12345678"
                         "\xfd\x07"
                         "1234"
                         "\xfb\x07\x08\x01\xfb\x07\xfc\x07\xfc\x07"
                         "\x08\x05");
  const unknot_source *model = onnx_with("input x; b = Neg(a); a = Neg(x)", field(ONNX_MODEL_GRAPH, unknown));
  assert_same_bytes(written(model, fix(model)),
                    bytes_of(onnx_with("input x; a = Neg(x); b = Neg(a)", field(ONNX_MODEL_GRAPH, unknown))));
}

TEST(names_are_exact_bytes) {
  assert_codes(onnx_with("input x",
                         field(ONNX_MODEL_GRAPH, JOIN(node(RAW("x"), RAW("a\0\xff")), node(RAW("a\0\xff"), RAW("a"))))),
               "");
  const unknot_source *model =
      onnx_with("input a", field(ONNX_MODEL_GRAPH, node(RAW("a\0\xff\033\xe2\x80\xae"), RAW("b"))));
  assert_holds(sketch_render(check(model), UNKNOT_FORMAT_TEXT), "\"a\\x00\\xff\\x1b\\u202e\"");
  assert_holds(sketch_render(check(model), UNKNOT_FORMAT_JSON), "\"value\":\"a\\\\x00\\\\xff\\u001b");
}

/* A model whose last field is a tensor of a terabyte, which is an error to read. */
static bool read_head(void *context, uint64_t offset, void *buffer, size_t length) {
  const uk_bytes *head = context;
  assert_true(offset + length < 1024 * 1024);
  memset(buffer, 0, length);
  if (offset < head->length) memcpy(buffer, head->at + offset, UK_MIN(length, head->length - (size_t)offset));
  return true;
}

TEST(weights_are_never_read) {
  const uint64_t weights = (uint64_t)1 << 40;
  uk_bytes tensor = JOIN(string(ONNX_TENSOR_NAME, "w"), number(ONNX_TENSOR_RAW_DATA, weights));
  uk_bytes graph = JOIN(number(ONNX_GRAPH_INITIALIZER, tensor.length + weights), tensor);
  uk_bytes head =
      JOIN(bytes_of(sketch_onnx("b = Neg(a); a = Neg(w)")), number(ONNX_MODEL_GRAPH, graph.length + weights), graph);
  unknot_source source = {
      .struct_size = sizeof source, .length = head.length + weights, .context = &head, .read = read_head};
  assert_codes(&source, "out-of-order+ malformed");
  assert_string_equal(codes_of(fix(&source)), "malformed");
}

TEST(a_cut_file_says_how_much_is_missing) {
  uk_bytes whole = bytes_of(sketch_onnx("input x; a = Neg(x); output a"));
  assert_holds(first(source_of((uk_bytes){whole.at, whole.length - 7}), "message"), "at least 7 bytes are missing");
}

TEST(every_form_of_the_text_format) {
  assert_codes(
      sketch_bytes("node <name: \"\\x61\" '\\142' \"\\u0063\"; op: 'Const', attr [{key: 'v' value: {f: -inf}}, {key: "
                   "'w' value {list {f: [1e-3f, .5] i: [0x10, -1] type: [DT_FLOAT, 3] s: []}}}]>,\r\n"
                   "node: [] # } \"\n versions { producer: 1 }; node { input: ['abc', \"^abc\"] name: 'b' op: 'Neg' }"),
      "");
}

TEST(text_errors_have_a_line_and_a_column) {
  const char *const faults[][2] = {
      {"node {\r\n  nme: 'a' }", "line 2, column 3: a NodeDef has no field called nme"},
      {"node {}\r\rnode { name: a }", "line 3, column 14: name takes a quoted string"},
      {"node { name: '\xc3\xa9' op 'x' }", "line 1, column 21: expected ':' or '{' after op"},
      {"node {}\n// no", "line 2, column 1: comments start with #"},
      {"node { name: 'a\n' }", "line 1, column 14: this string is not closed"},
      {"node {}\r# one\rnode {}\r", "line 2, column 1: lines end in CR alone"}};
  for (size_t i = 0; i < UK_COUNT(faults); i++)
    assert_holds(first(sketch_bytes(faults[i][0]), "message"), faults[i][1]);
  assert_string_equal(first(sketch_bytes(faults[0][0]), "line"), "2");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(two_graph_fields_are_one_graph),
      SKETCH_TEST(unknown_fields_of_every_wire_type_are_skipped_and_kept),
      SKETCH_TEST(names_are_exact_bytes),
      SKETCH_TEST(weights_are_never_read),
      SKETCH_TEST(a_cut_file_says_how_much_is_missing),
      SKETCH_TEST(every_form_of_the_text_format),
      SKETCH_TEST(text_errors_have_a_line_and_a_column),

  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
