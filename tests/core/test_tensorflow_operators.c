/* TensorFlow's operators and types, and their repairs. tests/interop holds them against the real importer. */
#include "core/tensorflow_text.h"

#define X NODE("x", "Placeholder", "", TYPE("dtype", "FLOAT")) NODE("i", "Placeholder", "", TYPE("dtype", "INT32"))
#define CONSTANT(name) NODE(name, "Const", "", TYPE("dtype", "FLOAT") ATTR("value", "tensor { dtype: DT_FLOAT }"))
#define CONV(attrs)                                                                                                    \
  X NODE("c", "Conv2D", "'x', 'x'",                                                                                    \
         FLOAT ATTR("strides", "list { i: [1, 1, 1, 1] }") ATTR("padding", "s: 'SAME'") attrs)

TEST(an_unknown_operator_is_traced_to_its_library_or_version) {
  assert_found(NODE("a", "Addons>Gelu", "", ""), NULL, "unknown-op?");
  assert_found(NODE("a", "Addons>Gelu", "", ""), "2.19", "unknown-op");
  assert_says(NODE("a", "Addons>Gelu", "", ""), NULL, "TensorFlow Addons");
  assert_says(NODE("a", "Resampler", "", ""), NULL, "TensorFlow 2 has no tf.contrib");
  assert_found(NODE("a", "Resampler", "", ""), "1.14", "unknown-op?");
  assert_says(NODE("a", "Softmx", "", ""), NULL, "Did you mean Softmax?");
  assert_says(NODE("a", "Einsum", "", ""), "1.10", "added after 1.14, and 2.19 has it");
  assert_found(NODE("a", "Einsum", "", ""), "1.14", "op-too-new");
  assert_found(NODE("a", "Einsum", "", ""), "1.15", "op-too-new?");
  assert_says(NODE("a", "Rpc", "", ""), NULL, "removed after 1.14");
  assert_found(X NODE("a", "_FusedMatMul", "'x'", "") NODE("b", "_MklRelu", "'a'", ""), "2.19", "");
}

TEST(an_operator_is_removed_by_the_graphs_version) {
#define TOP_K X NODE("t", "TopK", "'x'", FLOAT ATTR("k", "i: 1"))
  assert_found(TOP_K "versions { producer: 6 }", NULL, "");
  assert_found(TOP_K "versions { producer: 7 }", NULL, "op-deprecated");
}

TEST(attributes) {
  assert_found(CONV(ATTR("_hint", "i: 1")), "1.10", "");
  assert_found(CONV(ATTR("extra", "i: 1")), "2.19", "unknown-attribute?");
  assert_found(CONV(ATTR("extra", "i: 1")), "1.14", "unknown-attribute");
  assert_found(CONV(ATTR("dilations", "i: 1")), NULL, "attribute-type");
  assert_found(CONV(ATTR("data_format", "")), NULL, "attribute-type?");
  assert_says(CONV(ATTR("data_format", "s: 'nhwc'")), NULL, "to be \"NHWC\" or \"NCHW\", not \"nhwc\"");
  assert_found(X NODE("s", "Split", "'i', 'x'", FLOAT ATTR("num_split", "i: 0")), NULL, "attribute-value");
  assert_found(X NODE("s", "Sin", "'i'", TYPE("T", "INT32")), NULL, "type-not-allowed");
  assert_found(X NODE("s", "Identity", "'x'", TYPE("T", "FLOAT_REF")), NULL, "attribute-value");
  assert_found(X NODE("s", "Cast", "'x'", TYPE("SrcT", "FLOAT")), NULL, "missing-attribute");
}

TEST(a_function_in_an_attribute_that_is_not_taken_need_not_exist) {
  assert_found(X NODE("r", "Relu", "'x'", FLOAT ATTR("label", "func { name: 'gone' }")), NULL, "unknown-attribute?");
}

TEST(only_an_attribute_with_its_default_is_dropped) {
  assert_found(CONV(ATTR("explicit_paddings", "list {}")), "1.10", "unknown-attribute+");
  assert_found(fixed(CONV(ATTR("explicit_paddings", "list {}")), "1.10"), "1.10", "");
  assert_holds(fixed(CONV(ATTR("explicit_paddings", "list {}")), "1.14"), "explicit_paddings");
  assert_holds(fixed(CONV(ATTR("explicit_paddings", "list { i: 0 }")), "1.10"), "explicit_paddings");
  assert_holds(
      fixed(X NODE("c", "Cast", "'x'", TYPE("SrcT", "FLOAT") TYPE("DstT", "HALF") ATTR("Truncate", "b: true")), "1.10"),
      "Truncate");
}

TEST(an_attribute_that_the_inputs_decide_is_filled_in) {
  const char *chain =
      fixed(X NODE("a", "Identity", "'i'", "") NODE("b", "AddN", "'a', 'i'", "") NODE("c", "IdentityN", "'b', 'x'", ""),
            NULL);
  assert_found(chain, NULL, "");
  assert_holds(chain, "attr { key: \"N\" value { i: 2 } } attr { key: \"T\" value { type: DT_INT32 } }");
  assert_holds(chain, "list { type: DT_INT32 type: DT_FLOAT }");
  assert_holds(fixed(X "node {\r\n  name: 'a'\r\n  op: 'Neg'\r\n  input: 'x' # kept\r\n}\r\n", NULL),
               "# kept\r\n  attr { key: \"T\" value { type: DT_FLOAT } }\r\n}\r\n");
  assert_found(X NODE("a", "AddV2", "'x', 'i'", ""), NULL, "missing-attribute");
  assert_found(X NODE("a", "Sin", "'i'", ""), NULL, "missing-attribute");
  assert_found(NODE("u", "Custom", "", "") NODE("a", "Neg", "'u'", ""), NULL, "missing-attribute unknown-op?");
}

TEST(inputs_and_ports) {
  assert_found(X NODE("a", "AddV2", "'x', '^x'", FLOAT), NULL, "input-count");
  assert_says(X NODE("a", "AddN", "'x'", FLOAT ATTR("N", "i: 2")), NULL, "inputs (2, as its N says)");
#define HALVES X NODE("s", "Split", "'i', 'x'", FLOAT ATTR("num_split", "i: 2"))
  assert_found(HALVES NODE("a", "Neg", "'s:1'", FLOAT), NULL, "");
  assert_found(HALVES NODE("a", "Neg", "'s:2'", FLOAT), NULL, "output-port");
  assert_says(NODE("n", "NoOp", "", "") NODE("a", "Neg", "'n'", FLOAT), NULL, "which has no output");
  assert_found(X NODE("s", "Split", "'i', 'x'", FLOAT ATTR("num_split", "i: 2000000000"))
                   NODE("a", "Neg", "'s:9'", FLOAT),
               NULL, "");
}

TEST(one_wrong_type_is_one_finding) {
#define RETYPED X NODE("a", "Neg", "'i'", FLOAT) NODE("b", "Sin", "'i'", FLOAT) NODE("c", "AddV2", "'a', 'b'", FLOAT)
  assert_found(RETYPED, NULL, "type-mismatch");
  assert_says(RETYPED, NULL, "retyped the Placeholder");
  assert_found(X NODE("a", "Neg", "'x'", TYPE("T", "HALF")) NODE("b", "Neg", "'a'", FLOAT), NULL, "type-mismatch");
  assert_found(X NODE("m", "Merge", "'x', 'n'", FLOAT ATTR("N", "i: 2"))
                   NODE("n", "NextIteration", "'m:1'", TYPE("T", "INT32")),
               NULL, "type-mismatch");
}

TEST(freezing_is_named) {
  assert_says(X CONSTANT("w") NODE("a", "Assign", "'w', 'x'", FLOAT), NULL,
              "Freezing turned the variable into a Const");
  assert_says(CONSTANT("w") NODE("r", "ReadVariableOp", "'w'", TYPE("dtype", "FLOAT")), NULL,
              "takes its resource handle");
  assert_found(X NODE("w", "VariableV2", "", TYPE("dtype", "FLOAT") ATTR("shape", "shape {}"))
                   NODE("a", "Assign", "'w', 'w'", FLOAT),
               NULL, "");
}

TEST(a_switchs_port_is_never_advised_as_a_control_input) {
#define GUARDED(op) X NODE("s", op, "'x', 'x'", "") NODE("c", "Const", "'s:1'", "")
  assert_holds(first(sketch_bytes(GUARDED("Switch")), "help"), "with an Identity");
  assert_holds(first(sketch_bytes(GUARDED("Split")), "help"), "Put it back");
}

#define FUNCTION(body, returned)                                                                                       \
  "library { function { signature { name: 'F' input_arg { name: 'v' type: DT_FLOAT } input_arg { name: 'k' type: "     \
  "DT_INT32 }"                                                                                                         \
  " output_arg { name: 'y' type: DT_FLOAT } }" IN("node_def", "t", "TopKV2", "'v', 'k'", FLOAT) body                   \
      "ret { key: 'y' value: '" returned "' } } }"
#define CALL X NODE("f", "F", "'x', 'i'", "")

TEST(functions) {
  assert_found(CALL FUNCTION("", "t:values:0"), NULL, "");
  assert_found(CALL FUNCTION("", "t:indices:0"), NULL, "stale-type");
  assert_found(CALL FUNCTION("", "t:values:1"), NULL, "output-port");
  assert_says(CALL FUNCTION(IN("node_def", "n", "Neg", "'t:output:0'", FLOAT), "v"), NULL,
              "which has only values, indices");
  assert_found(CALL FUNCTION(IN("node_def", "n", "Neg", "'v:1'", FLOAT), "v"), NULL, "output-port");
  assert_found(CALL FUNCTION(IN("node_def", "n", "Neg", "'t:indices'", FLOAT), "v"), NULL, "type-mismatch");
  assert_found(CALL FUNCTION(IN("node_def", "n", "Neg", "'k'", ATTR("T", "placeholder: 'U'")), "v"), NULL, "");
  assert_found(X FUNCTION(IN("node_def", "n", "Neg", "'k'", FLOAT), "v"), "2.19", "type-mismatch?");
  assert_found(X NODE("f", "F", "'i', 'x'", "") FUNCTION("", "v"), NULL, "type-mismatch");
  assert_found(X NODE("p", "PartitionedCall", "'x'",
                      ATTR("f", "func { name: 'F' }") ATTR("Tin", "list { type: DT_FLOAT }")
                          ATTR("Tout", "list { type: DT_FLOAT }")) FUNCTION("", "v"),
               NULL, "subgraph-signature");
}

TEST(signatures) {
#define SERVING(tensor)                                                                                                \
  "graph_def { " X "} signature_def { key: 's' value { inputs { key: 'in' value { " tensor " } } } }"
  assert_found(SERVING("name: 'x:0' dtype: DT_FLOAT_REF"), NULL, "");
  assert_found(SERVING("name: 'x:0'"), NULL, "");
  assert_found(SERVING("name: 'i:0' dtype: DT_FLOAT"), NULL, "stale-type");
  assert_found(SERVING("name: 'x:1' dtype: DT_FLOAT"), NULL, "output-port");
}

TEST(a_dump_is_not_held_to_what_only_the_importer_minds) {
#define STALE NODE("_a", "NoOp", "", ATTR("_class", "list { s: 'loc:@gone' }"))
  assert_found(X STALE, NULL, "invalid-name dangling-colocation+");
  assert_found(X STALE NODE("_retval_x", "_Retval", "'x'", FLOAT), NULL, "invalid-name. dangling-colocation.+");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(an_unknown_operator_is_traced_to_its_library_or_version),
      SKETCH_TEST(an_operator_is_removed_by_the_graphs_version),
      SKETCH_TEST(attributes),
      SKETCH_TEST(a_function_in_an_attribute_that_is_not_taken_need_not_exist),
      SKETCH_TEST(only_an_attribute_with_its_default_is_dropped),
      SKETCH_TEST(an_attribute_that_the_inputs_decide_is_filled_in),
      SKETCH_TEST(inputs_and_ports),
      SKETCH_TEST(one_wrong_type_is_one_finding),
      SKETCH_TEST(freezing_is_named),
      SKETCH_TEST(a_switchs_port_is_never_advised_as_a_control_input),
      SKETCH_TEST(functions),
      SKETCH_TEST(signatures),
      SKETCH_TEST(a_dump_is_not_held_to_what_only_the_importer_minds),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
