/* Repairs of opsets, imports, the IR version and attributes. */
#include "repairs/repairing.h"

#define X "input x float32[2,3,4]; "
#define OLD_SERVER "target=onnxruntime@1.17"

static const unknot_source *with(const unknot_source *source, uk_bytes more) {
  return source_of(JOIN(bytes_of(source), more));
}

static uk_bytes import(const char *domain, uint64_t version) {
  return field(ONNX_MODEL_OPSET, JOIN(string(ONNX_OPSET_DOMAIN, domain), number(ONNX_OPSET_VERSION, version)));
}

/* A node from x to y, with one attribute written by hand. */
static uk_bytes node_with(const char *op, uk_bytes attribute) {
  return field(ONNX_MODEL_GRAPH,
               field(ONNX_GRAPH_NODE, JOIN(string(ONNX_NODE_INPUT, "x"), string(ONNX_NODE_OUTPUT, "y"),
                                           string(ONNX_NODE_OP, op), field(ONNX_NODE_ATTRIBUTE, attribute))));
}

TEST(an_attribute_moves_into_its_input) {
  repaired it = repair(at_opset(18, X "y = ReduceMean x axes=[1] keepdims=0; output y float32[2,4];"), "", NULL);
  assert_string_equal(it.model, "opset 18; y_1 int64[1] = [1]; y = ReduceMean x,y_1 keepdims=0; output y float32[2,4]");
  it = repair(at_opset(10, X "y = Slice x starts=[1] ends=[2] axes=[2]; output y float32[2,3,1];"), "", NULL);
  assert_holds(it.model, "y_1 int64[1] = [1]; y_2 int64[1] = [2]; y_3 int64[1] = [2]; y = Slice x,y_1,y_2,y_3;");
  assert_string_equal(it.left, "");
}

TEST(a_bound_takes_the_type_of_its_data_and_a_default_is_written_out) {
  const unknot_source *clip = at_opset(13, "input x float16[2]; output y float16[2];");
  uk_bytes max = JOIN(string(ONNX_ATTRIBUTE_NAME, "max"), number(ONNX_ATTRIBUTE_TYPE, ONNX_TYPE_FLOAT));
  uk_bytes six = RAW("\x15\x00\x00\xc0\x40"), tenth = RAW("\x15\xcd\xcc\xcc\x3d");
  assert_holds(repair(with(clip, node_with("Clip", JOIN(max, six))), "", NULL).model,
               "y_1 float16[] = -inf; y_2 float16[] = 6; y = Clip x,y_1,y_2");
  assert_holds(repair(with(clip, node_with("Clip", JOIN(max, tenth))), "", NULL).model, "y_2 float16[] = 0.0999756;");
}

TEST(a_constant_input_moves_back_and_goes_unless_it_is_still_read) {
  repaired it = repair(
      at_opset(12, X "init a int64[1] 0; y = Unsqueeze x,a; info a int64[1]; output y float32[1,2,3,4];"), "", NULL);
  assert_string_equal(it.model, "opset 12; y = Unsqueeze x axes=[0]; output y float32[1,2,3,4]");
  it = repair(at_opset(12, X "init a int64[1] 0; y = Unsqueeze x,a; z = Neg a; output y float32[1,2,3,4];"), "", NULL);
  assert_holds(it.model, "a int64[1] = [0]; y = Unsqueeze x axes=[0]");
}

TEST(an_input_that_can_be_fed_stays_an_input) {
  repaired it = repair(
      at_opset(12, X "input a int64[1]; init a int64[1] 0; y = Unsqueeze x,a; output y float32[?,?,?,?];"), "", NULL);
  assert_holds(it.model, "opset 13; a int64[1] = [0]; y = Unsqueeze x,a;");
}

TEST(a_function_gets_a_constant_node) {
  repaired it = repair(
      at_opset(
          17,
          X "y = local.F x; output y float32[1,2,3,4]; function F { input a; b = Unsqueeze a axes=[0]; output b; };"),
      "", NULL);
  assert_holds(it.model, "b_1 = Constant value=int64[1]");
  assert_string_equal(it.left, "");
}

TEST(a_lost_input_is_not_taken_for_an_optional_one) {
  assert_unchanged(at_opset(9, "input x float32[2,2]; y = Gemm x,x; output y float32[2,2];"), "", NULL);
}

TEST(the_opset_is_raised_to_the_nearest_that_has_the_operator) {
  repaired it = repair(at_opset(11, X "a = Unsqueeze x axes=[0]; y = Trilu a; output y float32[1,2,3,4];"), "", NULL);
  assert_string_equal(it.model,
                      "opset 14; a_1 int64[1] = [0]; a = Unsqueeze x,a_1; y = Trilu a; output y float32[1,2,3,4]");
  assert_string_equal(it.changes, "set-opset convert-node");
}

TEST(softmax_crosses_opset_13_only_on_its_last_axis) {
  assert_holds(repair(at_opset(12, X "a = Softmax x axis=2; y = Trilu a; output y float32[2,3,4];"), "", NULL).model,
               "opset 14;");
  repaired it = repair(at_opset(12, X "a = Softmax x axis=1; b = Squeeze a axes=[0]; y = Trilu a;"), "x=2x3x4", NULL);
  assert_string_equal(it.changes, "");
  assert_holds(it.text, "No repair takes the model to opset 14: a (Softmax) works on one axis");
}

TEST(a_model_that_may_be_mislabelled_is_left_alone) {
  repaired it = repair(at_opset(13, X "a = Softmax x; y = Unsqueeze a axes=[0]; output y float32[1,2,3,4];"), "", NULL);
  assert_string_equal(it.changes, "");
  assert_holds(it.text, "a (Softmax) may compute one thing at opset 13 and another at 12");
  /* A node that is valid at no opset does not settle it. */
  it = repair(at_opset(13, X "a = Softmax x; y = Unsqueeze a axes=[0]; init s int32[1] 24; z = Reshape x,s; output y "
                             "float32[1,2,3,4]; output z float32[24];"),
              "", NULL);
  assert_null(strstr(it.changes, "convert-node"));
}

TEST(a_rank_behind_a_faulty_node_settles_the_doubt) {
  repaired it = repair(at_opset(13, "input x float32[4]; a = Unsqueeze x axes=[0]; y = Softmax a axis=1;"), "", NULL);
  assert_string_equal(it.changes, "convert-node");
}

TEST(a_node_in_a_subgraph_blocks_the_change_too) {
  assert_unchanged(at_opset(12,
                            X "input c bool[]; y = Trilu x; z = If c then_branch={ a = Softmax x; output a float32; } "
                              "else_branch={ b = Relu x; output b float32; }; output y float32[2,3,4];"),
                   "", NULL);
}

TEST(a_new_export_is_lowered_for_an_old_server) {
  const unknot_source *model = with(at_opset(22, X "a = Sin x; y = Cast a to=7 saturate=1; output y int64[2,3,4];"),
                                    number(ONNX_MODEL_IR_VERSION, 10));
  repaired it = repair(model, OLD_SERVER, NULL);
  assert_string_equal(it.changes, "set-opset set-ir-version");
  assert_holds(it.text, "lowered ir_version from 10 to 9");
  assert_holds(it.model, "opset 20;");
  assert_string_equal(it.left, "");
  assert_holds(advice(model, OLD_SERVER), "The repair converts the model to opset 20");
  assert_unchanged(model, "", NULL);
}

TEST(what_prevents_lowering_is_named) {
  repaired it =
      repair(at_opset(23, X "init s float32[4]; y = RMSNormalization x,s; z = Cast x to=22; output y float32[2,3,4];"),
             OLD_SERVER, NULL);
  assert_string_equal(it.changes, "");
  assert_holds(it.text, "opset 20: y (RMSNormalization) does not exist there.");
  assert_holds(it.text, "opset 20: z (Cast) cannot make int4 there.");
}

TEST(a_step_that_is_not_in_the_table_blocks) {
  assert_unchanged(
      at_opset(21, "input x float32[1,4,2]; init s float32[4]; y = GroupNormalization x,s,s num_groups=2;"), OLD_SERVER,
      NULL);
  assert_unchanged(at_opset(40, X "y = Relu x; output y float32[2,3,4];"), OLD_SERVER, NULL);
}

TEST(pooling_is_lowered_unless_a_window_may_start_in_the_padding) {
  assert_string_equal(
      repair(at_opset(22, X "y = MaxPool x kernel_shape=[3] strides=[2] ceil_mode=1;"), OLD_SERVER, NULL).changes,
      "set-opset");
  assert_unchanged(at_opset(22, X "y = MaxPool x kernel_shape=[2] strides=[2] pads=[1,1] ceil_mode=1;"), OLD_SERVER,
                   NULL);
}

TEST(a_function_follows_the_model_unless_its_meaning_is_split) {
  repaired it =
      repair(at_opset(18, X "y = local.F x; function F { input a; b = ReduceMax a axes=[0]; output b; };"), "", NULL);
  assert_string_equal(it.changes, "set-opset convert-node");
  assert_string_equal(it.left, "");
  assert_unchanged(at_opset(12, X "y = local.F x; function F { input a; b = Softmax a; output b; };"), "", NULL);
}

TEST(a_split_is_told_its_number_of_outputs) {
  assert_holds(repair(at_opset(18, X "y,z = Split x axis=2;"), "", NULL).model, "Split x num_outputs=2 axis=2");
}

TEST(an_import_is_added_only_where_its_version_is_certain) {
  repaired it = repair(typed_sketch(X "y = com.microsoft.Gelu x; z = ai.onnx.ml.Normalizer x;"), "", NULL);
  assert_string_equal(it.changes, "add-import add-import");
  assert_unchanged(typed_sketch(X "y = vendor.Op x;"), "", NULL);
  assert_string_equal(repair(typed_sketch(X "y = vendor.Op x;"), "", "missing-opset").changes, "add-import?");
  assert_string_equal(
      repair_with(typed_sketch(X "y = com.microsoft.Gelu x;"), (unknot_fix_options){.only = UNKNOT_LEVEL_STRUCTURE})
          .changes,
      "");
}

TEST(an_unused_import_goes_only_if_it_is_refused) {
  const unknot_source *model = with(typed_sketch(X "y = Relu x;"), import("ai.onnx.ml", 5));
  assert_string_equal(repair(model, OLD_SERVER, NULL).changes, "drop-import");
  assert_unchanged(model, "", NULL);
}

TEST(the_ir_version_stays_if_a_type_needs_it) {
  assert_unchanged(with(typed_sketch("input x int4[2]; output x int4[2];"), number(ONNX_MODEL_IR_VERSION, 10)),
                   OLD_SERVER, NULL);
}

TEST(an_attribute_gets_the_type_of_the_one_field_that_it_fills) {
  uk_bytes axis = JOIN(string(ONNX_ATTRIBUTE_NAME, "axis"), number(ONNX_ATTRIBUTE_INT, 2));
  repaired it = repair(with(typed_sketch(X), node_with("Flatten", axis)), "", NULL);
  assert_string_equal(it.changes, "type-attribute");
  assert_string_equal(it.left, "");
  assert_unchanged(with(typed_sketch(X), node_with("Flatten", JOIN(axis, number(ONNX_ATTRIBUTE_INTS, 1)))), "", NULL);
  assert_unchanged(with(typed_sketch(X), node_with("Flatten", string(ONNX_ATTRIBUTE_NAME, "axis"))), "", NULL);
}

TEST(no_opset_cures_an_attribute_that_the_kernel_refuses) {
  const unknot_source *model = at_opset(13, "input x float32[1,4,2,2]; y = LRN x size=2; output y float32[1,4,2,2];");
  assert_unchanged(model, OLD_SERVER, NULL);
  assert_string_equal(repair(model, OLD_SERVER, NULL).left, "no-kernel");
  assert_holds(advice(model, OLD_SERVER), "\"Use an odd size.\"");
}

TEST(every_opset_at_which_a_model_is_valid_counts_for_the_doubt) {
  repaired it = repair(at_opset(18, X "p = Softmax x axis=1; y = ReduceMax p axes=[2];"), "", NULL);
  assert_string_equal(it.changes, "");
  assert_holds(it.text, "p (Softmax) may compute one thing at opset 18 and another at 12");
  it = repair(at_opset(18, X "p = Softmax x axis=2; y = ReduceMax p axes=[2];"), "", NULL);
  assert_string_equal(it.changes, "convert-node");
}

TEST(a_withdrawn_version_is_not_taken_for_a_later_one) {
  assert_unchanged(
      at_opset(18, "input x float32[1,c,2]; init s float32[2]; y = GroupNormalization x,s,s num_groups=2;"),
      "target=onnx@1.21", NULL);
}

TEST(an_average_crosses_opset_19_only_with_even_pads) {
#define POOL(pads)                                                                                                     \
  X "a = Unsqueeze x axes=[0]; y = AveragePool x kernel_shape=[3] count_include_pad=1 pads=" pads "; h = Gelu x;"
  assert_holds(repair(at_opset(12, POOL("[1,1]")), "", NULL).model, "opset 20;");
  assert_holds(repair(at_opset(12, POOL("[0,2]")), "", NULL).text, "y (AveragePool) may count its padding otherwise");
}

TEST(a_split_of_an_axis_that_may_be_empty_stays_below_opset_18) {
  assert_unchanged(at_opset(13, "input x float32[n]; y,z = Split x; h = Mish x;"), "", NULL);
  assert_holds(repair(at_opset(13, "input x float32[4]; y,z = Split x; h = Mish x;"), "", NULL).model, "opset 18;");
}

TEST(a_missing_import_keeps_the_meaning_that_the_runtime_gave_it) {
#define ENCODER(keys) "input x int64[2]; y = ai.onnx.ml.LabelEncoder x keys_int64s=" keys " values_int64s=[5,7];"
  assert_holds(repair(typed_sketch(ENCODER("[1,2]")), "", NULL).text, "imported ai.onnx.ml at version 2");
  assert_holds(repair(typed_sketch(ENCODER("[1,1]")), "", NULL).text, "imported ai.onnx.ml at version 4");
}

TEST(an_attribute_that_the_target_lacks_goes_only_with_its_default) {
#define ATTENTION(smooth)                                                                                              \
  "input q float32[1,2,64]; input c float32[1,1,p,16]; input l int32[1]; input t int32[]; "                            \
  "y,k,v = com.microsoft.GroupQueryAttention q,_,_,c,c,l,t num_heads=2 kv_num_heads=1 smooth_softmax=" smooth ";"
  const char *target = "target=onnxruntime@1.18";
  repaired it = repair(with(typed_sketch(ATTENTION("0")), import("com.microsoft", 1)), target, NULL);
  assert_string_equal(it.changes, "drop-attribute");
  assert_unchanged(with(typed_sketch(ATTENTION("1")), import("com.microsoft", 1)), target, NULL);
  assert_unchanged(with(typed_sketch(ATTENTION("0")), import("com.microsoft", 1)), "", NULL);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(every_opset_at_which_a_model_is_valid_counts_for_the_doubt),
      SKETCH_TEST(a_withdrawn_version_is_not_taken_for_a_later_one),
      SKETCH_TEST(an_average_crosses_opset_19_only_with_even_pads),
      SKETCH_TEST(a_split_of_an_axis_that_may_be_empty_stays_below_opset_18),
      SKETCH_TEST(a_missing_import_keeps_the_meaning_that_the_runtime_gave_it),
      SKETCH_TEST(an_attribute_that_the_target_lacks_goes_only_with_its_default),
      SKETCH_TEST(an_attribute_moves_into_its_input),
      SKETCH_TEST(a_bound_takes_the_type_of_its_data_and_a_default_is_written_out),
      SKETCH_TEST(a_constant_input_moves_back_and_goes_unless_it_is_still_read),
      SKETCH_TEST(an_input_that_can_be_fed_stays_an_input),
      SKETCH_TEST(a_function_gets_a_constant_node),
      SKETCH_TEST(a_lost_input_is_not_taken_for_an_optional_one),
      SKETCH_TEST(the_opset_is_raised_to_the_nearest_that_has_the_operator),
      SKETCH_TEST(softmax_crosses_opset_13_only_on_its_last_axis),
      SKETCH_TEST(a_model_that_may_be_mislabelled_is_left_alone),
      SKETCH_TEST(a_rank_behind_a_faulty_node_settles_the_doubt),
      SKETCH_TEST(a_node_in_a_subgraph_blocks_the_change_too),
      SKETCH_TEST(a_new_export_is_lowered_for_an_old_server),
      SKETCH_TEST(what_prevents_lowering_is_named),
      SKETCH_TEST(a_step_that_is_not_in_the_table_blocks),
      SKETCH_TEST(pooling_is_lowered_unless_a_window_may_start_in_the_padding),
      SKETCH_TEST(a_function_follows_the_model_unless_its_meaning_is_split),
      SKETCH_TEST(a_split_is_told_its_number_of_outputs),
      SKETCH_TEST(an_import_is_added_only_where_its_version_is_certain),
      SKETCH_TEST(an_unused_import_goes_only_if_it_is_refused),
      SKETCH_TEST(the_ir_version_stays_if_a_type_needs_it),
      SKETCH_TEST(an_attribute_gets_the_type_of_the_one_field_that_it_fills),
      SKETCH_TEST(no_opset_cures_an_attribute_that_the_kernel_refuses),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
