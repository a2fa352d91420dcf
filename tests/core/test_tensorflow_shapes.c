/* TensorFlow's shapes. tests/interop/tensorflow_shapes.py holds each operator against real runs. */
#include "core/tensorflow_text.h"
#include "formats/tensorflow/shapes/rules.h"

#define D(size) " dim { size: " #size " }"
#define SHAPE(key, dims) ATTR(key, "shape {" dims " }")
#define INPUT(name, dims) NODE(name, "Placeholder", "", TYPE("dtype", "FLOAT") SHAPE("shape", dims))
#define TENSOR(name, type, rest)                                                                                       \
  NODE(name, "Const", "", TYPE("dtype", type) ATTR("value", "tensor { dtype: DT_" type " " rest " }"))
#define WEIGHT(name, dims) TENSOR(name, "FLOAT", "tensor_shape {" dims " }")
#define INT(name, value) TENSOR(name, "INT32", "int_val: " #value)
#define INTS(name, count, values) TENSOR(name, "INT32", "tensor_shape {" D(count) " } int_val: [" values "]")
#define TRUTH(name, value) TENSOR(name, "BOOL", "bool_val: " #value)
#define RECORDS(dims) ATTR("_output_shapes", "list { shape {" dims " } }")
#define INDEX TYPE("T", "INT32")
#define VERSION " versions { producer: 440 } "

static const char *type_of(const char *text, const char *name, const char *input, const char *shape) {
  unknot_info_options options = {.struct_size = sizeof options,
                                 .values = true,
                                 .inputs = &(unknot_input){.name = input, .shape = shape},
                                 .input_count = input != NULL};
  unknot_report *report = NULL;
  assert_int_equal(unknot_info(sketch_read(sketch_bytes(text)), &options, &report, NULL), UNKNOT_OK);
  UK_JSON_EACH(value, sketch_json(kept(report)), "values") {
    if (uk_json_is(value, "name", name)) return sketch_show(uk_json_get(value, "shape"), NULL);
  }
  return "no such value";
}
#define assert_shape(text, name, shape) assert_string_equal(type_of(text, name, NULL, NULL), shape)

#define DENSE(dims) INPUT("x", D(-1) D(4)) WEIGHT("w", dims) NODE("y", "MatMul", "'x', 'w'", FLOAT)

TEST(a_transposed_weight_is_named) {
  assert_found(DENSE(D(4) D(3)), NULL, "");
  assert_found(DENSE(D(3) D(4)), NULL, "shape-mismatch");
  assert_says(DENSE(D(3) D(4)), NULL, "probably transposed");
}

TEST(an_assign_that_does_not_validate_may_reshape_its_variable) {
#define ASSIGNED(validates, dims)                                                                                      \
  NODE("v", "VariableV2", "", TYPE("dtype", "FLOAT") SHAPE("shape", D(2)))                                             \
  WEIGHT("w", dims)                                                                                                    \
  NODE("a", "Assign", "'v', 'w'", FLOAT ATTR("validate_shape", "b: " #validates))                                      \
  WEIGHT("z", D(5)) NODE("y", "AddV2", "'v', 'z', '^a'", FLOAT)
  assert_found(ASSIGNED(false, D(5)), NULL, "");
  assert_found(ASSIGNED(true, D(2)), NULL, "shape-mismatch");
}

TEST(a_resource_that_is_assigned_another_shape_has_that_one) {
#define REASSIGNED(dims)                                                                                               \
  INPUT("x", D(-1) dims)                                                                                               \
  NODE("v", "VarHandleOp", "", TYPE("dtype", "FLOAT") SHAPE("shape", D(2) D(2)))                                       \
  NODE("a", "AssignVariableOp", "'v', 'x'", TYPE("dtype", "FLOAT"))                                                    \
  NODE("r", "ReadVariableOp", "'v', '^a'", TYPE("dtype", "FLOAT"))
  assert_shape(REASSIGNED(D(2)), "r:0", "[2,2]");
  assert_shape(REASSIGNED(D(3)), "r:0", "null");
}

TEST(an_input_is_fed_by_any_of_its_names) {
#define SERVED(dims)                                                                                                   \
  "graph_def { " DENSE(D(4) D(3)) VERSION                                                                              \
      " } signature_def { key: 'serving_default' value { "                                                             \
      "inputs { key: 'features' value { name: 'x:0' dtype: DT_FLOAT } } "                                              \
      "outputs { key: 'scores' value { name: 'y:0' dtype: DT_FLOAT tensor_shape {" dims " } } } } }"
  assert_string_equal(type_of(SERVED(D(-1) D(3)), "y:0", "x", "5x4"), "[5,3]");
  assert_string_equal(type_of(SERVED(D(-1) D(3)), "y:0", "x:0", "5x4"), "[5,3]");
  assert_string_equal(type_of(SERVED(D(-1) D(3)), "y:0", "features", "5x4"), "[5,3]");
}

TEST(a_signature_is_held_against_the_graph) {
  assert_found(SERVED(D(-1) D(3)), NULL, "");
  assert_found(SERVED(""), NULL, "");
  assert_found(SERVED(D(-1) D(7)), NULL, "stale-shape?");
#define RETYPED                                                                                                        \
  "graph_def { " INPUT(                                                                                                \
      "x", D(1)) " } signature_def { key: 's' value { inputs { key: 'x' value { name: 'x:0' dtype: DT_INT32 } } } }"
  assert_found(RETYPED, NULL, "stale-type");
  assert_found(RETYPED, "2.19", "stale-type?");
}

TEST(sizes_pass_through_shape_arithmetic) {
/* clang-format off */
#define FLATTENED(last) \
  INPUT("x", D(-1) D(6) D(4)) NODE("s", "Shape", "'x'", FLOAT) INTS("0", 1, "0") INTS("1", 1, "1") INT("n", last) \
  NODE("b", "StridedSlice", "'s', '0', '1', '1'", INDEX TYPE("Index", "INT32") ATTR("shrink_axis_mask", "i: 1")) \
  NODE("t", "Pack", "'b', 'n'", INDEX ATTR("N", "i: 2")) NODE("y", "Reshape", "'x', 't'", FLOAT)
  /* clang-format on */
  assert_string_equal(type_of(FLATTENED(-1), "y:0", "x", "2x6x4"), "[2,24]");
  assert_shape(FLATTENED(-1), "y:0", "[null,24]");
  assert_found(FLATTENED(24), NULL, "");
  assert_found(INPUT("x", D(-1) D(6)) INTS("t", 2, "1, 6") NODE("y", "Reshape", "'x', 't'", FLOAT), NULL,
               "fixed-size?");
}

TEST(a_pattern_names_the_input_that_does_not_fit) {
#define SOLVED(a, b) INPUT("a", a) INPUT("b", b) NODE("y", "MatrixTriangularSolve", "'a', 'b'", FLOAT)
  assert_shape(SOLVED(D(1) D(3) D(3), D(5) D(-1) D(2)), "y:0", "[5,3,2]");
  assert_says(SOLVED(D(3) D(4), D(3) D(2)), NULL, "needs its matrix of shape [3,3], and gets [3,4]");
  assert_says(SOLVED(D(3) D(3), D(2)), NULL, "needs its rhs of rank 2 or more");
}

TEST(a_stale_record_of_shapes_is_dropped) {
#define RECORDED(dims) INPUT("x", D(2) D(4)) NODE("y", "Relu", "'x'", FLOAT RECORDS(dims))
  assert_found(RECORDED(D(-1) D(4)), NULL, "");
  assert_found(RECORDED(D(1) D(4)), NULL, "stale-shape+");
  assert_null(strstr(fixed(RECORDED(D(1) D(4)), NULL), "_output_shapes"));
}

TEST(a_fault_that_rests_on_a_record_is_no_error) {
#define BEHIND_UNKNOWN                                                                                                 \
  NODE("x", "Mine", "", RECORDS(D(2) D(5))) WEIGHT("w", D(4) D(3)) NODE("y", "MatMul", "'x', 'w'", FLOAT)
  assert_shape(BEHIND_UNKNOWN, "x:0", "[2,5]");
  assert_found(BEHIND_UNKNOWN, NULL, "unknown-op? shape-mismatch?");
}

TEST(a_switch_decides_how_much_a_fault_weighs) {
  /* The importer cannot tell that the index is out of range. */
/* clang-format off */
#define GUARDED(condition) \
  INPUT("x", D(3)) condition INT("far", 7) NODE("s", "Switch", "'x', 'p'", FLOAT) \
  NODE("i", "Identity", "'far'", INDEX) \
  NODE("g", "Gather", "'s:1', 'i'", TYPE("Tparams", "FLOAT") TYPE("Tindices", "INT32")) \
  NODE("m", "Merge", "'s', 'g'", FLOAT ATTR("N", "i: 2"))
  /* clang-format on */
  assert_found(GUARDED(TRUTH("p", true)), NULL, "invalid-constant");
  assert_found(GUARDED(NODE("p", "Placeholder", "", TYPE("dtype", "BOOL"))), NULL, "invalid-constant?");
  assert_found(GUARDED(TRUTH("p", false)), NULL, "");
  assert_shape(GUARDED(TRUTH("p", false)), "m:0", "[3]");
}

TEST(a_loop_of_nodes_loses_only_the_sizes_that_it_changes) {
/* clang-format off */
#define LOOP(body) \
  INPUT("x", D(1) D(3)) INT("axis", 0) NODE("p", "Placeholder", "", TYPE("dtype", "BOOL")) \
  NODE("e", "Enter", "'x'", FLOAT ATTR("frame_name", "s: 'f'")) \
  NODE("a", "Enter", "'axis'", INDEX ATTR("frame_name", "s: 'f'")) \
  NODE("q", "Enter", "'p'", TYPE("T", "BOOL") ATTR("frame_name", "s: 'f'")) NODE("c", "LoopCond", "'q'", "") \
  NODE("m", "Merge", "'e', 'n'", FLOAT ATTR("N", "i: 2")) NODE("s", "Switch", "'m', 'c'", FLOAT) body \
  NODE("n", "NextIteration", "'b'", FLOAT) NODE("y", "Exit", "'s'", FLOAT)
  /* clang-format on */
  assert_shape(LOOP(NODE("b", "Neg", "'s:1'", FLOAT)), "y:0", "[1,3]");
  assert_shape(LOOP(NODE("b", "ConcatV2", "'s:1', 's:1', 'a'", FLOAT ATTR("N", "i: 2"))), "y:0", "[null,3]");
}

TEST(a_call_brings_its_shapes_and_its_variables) {
/* clang-format off */
#define CALLED(dims) \
  INPUT("x", D(2) D(4)) NODE("v", "VarHandleOp", "", TYPE("dtype", "FLOAT") SHAPE("shape", dims)) \
  NODE("y", "f", "'x', 'v'", "") "library { function { signature { name: 'f' input_arg { name: 'a' type: " \
  "DT_FLOAT } input_arg { name: 'h' type: DT_RESOURCE } " "output_arg { name: 'b' type: DT_FLOAT } } " \
  IN("node_def", "r", "ReadVariableOp", "'h'", TYPE("dtype", "FLOAT")) \
  IN("node_def", "m", "MatMul", "'a', 'r:value:0'", FLOAT) " ret { key: 'b' value: 'm:product:0' } } }"
  /* clang-format on */
  assert_shape(CALLED(D(4) D(3)), "y:0", "[2,3]");
  assert_found(CALLED(D(3) D(4)), NULL, "shape-mismatch");
}

TEST(what_has_no_cpu_kernel_is_a_warning_with_the_target) {
#define POOLED(format)                                                                                                 \
  INPUT("x", D(1) D(4) D(4) D(4))                                                                                      \
  NODE("y", "MaxPool", "'x'",                                                                                          \
       ATTR("ksize", "list { i: [1, 1, 1, 1] }") ATTR("strides", "list { i: [1, 1, 1, 1] }")                           \
           ATTR("padding", "s: 'SAME'") ATTR("data_format", "s: '" format "'"))
  assert_found(POOLED("NHWC"), "2.19", "");
  assert_found(POOLED("NCHW"), "2.19", "no-kernel?");
  assert_found(POOLED("NCHW"), NULL, "");
  assert_says(TENSOR("x", "HALF", "tensor_shape {" D(1) D(1) " }") NODE("y", "Cholesky", "'x'", TYPE("T", "HALF")),
              "2.19", "no CPU kernel with float16 for T");
}

TEST(a_saved_model_needs_a_signature_for_the_target) {
#define SAVED(graph) "saved_model_schema_version: 1 meta_graphs { meta_info_def { tags: 'serve' } " graph " }"
  assert_found(SAVED("graph_def { " INPUT("x", D(1)) " }"), "2.19", "no-signature?");
  assert_found(SAVED("graph_def { " INPUT("x", D(1)) " }"), NULL, "");
  assert_found(SAVED(SERVED("")), "2.19", "");
}

static void check_rules(const uk_tf_rule *rule) {
  for (; rule->operators; rule++) {
    for (const char *name = rule->operators; *name; name += *name == ' ') {
      uk_bytes op = {name, strcspn(name, " ")};
      name += op.length;
      bool is_known = uk_tf_is_operator(op) || uk_bytes_among(op, "DepthwiseConv2d FusedDepthwiseConv2dNative Prelu");
      if (!is_known || uk_tf_find_rule(op) != rule) fail_msg("%.*s", (int)op.length, op.at);
    }
  }
}

TEST(every_rule_is_the_only_one_of_a_real_operator) {
  for (const uk_tf_rule *const *family = uk_tf_families; *family; family++) check_rules(*family);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(a_transposed_weight_is_named),
      SKETCH_TEST(an_assign_that_does_not_validate_may_reshape_its_variable),
      SKETCH_TEST(a_resource_that_is_assigned_another_shape_has_that_one),
      SKETCH_TEST(an_input_is_fed_by_any_of_its_names),
      SKETCH_TEST(a_signature_is_held_against_the_graph),
      SKETCH_TEST(sizes_pass_through_shape_arithmetic),
      SKETCH_TEST(a_pattern_names_the_input_that_does_not_fit),
      SKETCH_TEST(a_stale_record_of_shapes_is_dropped),
      SKETCH_TEST(a_fault_that_rests_on_a_record_is_no_error),
      SKETCH_TEST(a_switch_decides_how_much_a_fault_weighs),
      SKETCH_TEST(a_loop_of_nodes_loses_only_the_sizes_that_it_changes),
      SKETCH_TEST(a_call_brings_its_shapes_and_its_variables),
      SKETCH_TEST(what_has_no_cpu_kernel_is_a_warning_with_the_target),
      SKETCH_TEST(a_saved_model_needs_a_signature_for_the_target),
      SKETCH_TEST(every_rule_is_the_only_one_of_a_real_operator),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
