/* Repairs of undefined names, which are all made on request. */
#include "repairs/repairing.h"

#define X "input x float32[2]; "
#define BRANCHES(body)                                                                                                 \
  "input c bool[]; y = If c then_branch={ " body " } else_branch={ e = Neg x; output e float32; }; "

static repaired rename_in(const unknot_source *source, const char *from, const char *to) {
  return repair_with(source, (unknot_fix_options){.renames = &(unknot_rename){from, to}, .rename_count = 1});
}

TEST(a_name_is_bound_to_its_only_near_miss) {
  const unknot_source *model = typed_sketch(X "hidden = Relu x; y = Add hiden,hiden;");
  assert_unchanged(model, "", NULL);
  assert_holds(advice(model, ""), "a guess puts that name in its place.");
  repaired it = repair(model, "", "undefined-input");
  assert_holds(it.model, "y = Add hidden,hidden");
  assert_string_equal(it.changes, "rebind?");
}

TEST(a_near_miss_that_is_one_of_two_or_comes_later_is_not_taken) {
  assert_unchanged(typed_sketch(X "hidden_a = Relu x; hidden_b = Relu x; y = Neg hidden_c;"), "", "undefined-input");
  assert_unchanged(typed_sketch(X "y = Neg hiden; hidden = Relu y;"), "", "undefined-input");
}

TEST(names_that_lack_one_prefix_are_one_finding) {
  const char *sketch = X "m/a = Relu x; m/b = Relu a; m/c = Add a,b; y = Add c,lost;";
  const cJSON *report = check_sketch(sketch, ""), *finding = uk_json_first(report, "findings");
  assert_string_equal(sketch_show(uk_json_get(report, "findings"), "value"), "[a,lost]");
  assert_holds(uk_json_string(finding, "message"),
               "\"a\" and 2 more names are read, but are defined only with the prefix \"m/\"");
  assert_string_equal(sketch_show(uk_json_get(finding, "nodes"), NULL), "[m/b,m/c,y]");
  assert_holds(repair(typed_sketch(sketch), "", "undefined-input").model,
               "m/b = Relu m/a; m/c = Add m/a,m/b; y = Add m/c,lost");
  assert_codes(typed_sketch(sketch), "undefined-input undefined-input undefined-input undefined-input");
}

TEST(a_suffix_that_only_the_readers_have_is_a_pattern_too) {
  const char *sketch = X "a = Relu x:0; b = Relu a:0; y = Relu b:0;";
  assert_holds(sketch_text(sketch, ""), "without the suffix \":0\"");
  assert_string_equal(repair(typed_sketch(sketch), "", "undefined-input").left, "");
}

TEST(two_patterns_that_fit_equally_well_are_none) {
  const char *sketch =
      X "p/a = Relu x; p/b = Relu x; p/c = Relu x; q/a = Neg x; q/b = Neg x; q/c = Neg x; y = Sum a,b,c;";
  assert_string_equal(sketch_codes(sketch, ""), "undefined-input undefined-input undefined-input");
  assert_unchanged(typed_sketch(sketch), "", "undefined-input");
}

TEST(a_node_moves_into_the_subgraph_whose_value_it_reads) {
  const unknot_source *model =
      typed_sketch(X BRANCHES("a = Relu x; b = Neg cast; output b float32;") "cast = Cast a to=1;");
  assert_string_equal(repair(model, "", NULL).left, "undefined-input");
  repaired it = repair(model, "", "undefined-input");
  assert_string_equal(it.changes, "move-node?");
  assert_string_equal(it.left, "");
  assert_holds(it.model, "a = Relu x; cast = Cast a to=1; b = Neg cast");
}

TEST(a_node_that_is_read_outside_the_subgraph_stays) {
  assert_unchanged(
      typed_sketch(X BRANCHES("a = Relu x; output a float32;") "cast = Cast a to=1; output cast float32[2];"), "",
      "undefined-input");
}

TEST(a_rename_rebinds_readers_at_any_depth) {
  repaired it = rename_in(typed_sketch(X BRANCHES("a = Relu old; output a float32;") "z = Neg old;"), "old", "x");
  assert_string_equal(it.changes, "rebind?");
  assert_string_equal(it.left, "");
}

TEST(a_rename_spares_the_new_names_producer_and_the_models_outputs) {
  repaired it = rename_in(typed_sketch(X "h = Relu x; g = Neg h; y = Abs h; output h float32[2];"), "h", "g");
  assert_holds(it.model, "g = Neg h; y = Abs g; output h");
}

TEST(a_rename_keeps_a_port_a_control_mark_and_comments) {
  const unknot_source *text = sketch_bytes("node { name: 'new' op: 'NoOp' }\n"
                                           "node { name: 'y' op: 'Op' input: ['old:1', '^old'] } # kept\n");
  assert_holds(bytes_of(rename_in(text, "old", "new").source).at, "input: [\"new:1\", \"^new\"] } # kept\n");
  assert_holds(rename_in(sketch_tensorflow("new = NoOp(); y = Op(old:1, ^old);"), "old", "new").model, "new:1,^new");
}

TEST(a_rename_to_nothing_is_refused_and_one_of_nothing_is_remarked) {
  const unknot_source *model = typed_sketch(X "y = Relu old;");
  unknot_fix_options options = {
      .struct_size = sizeof options, .renames = &(unknot_rename){"old", "none"}, .rename_count = 1};
  unknot_report *report = NULL;
  assert_int_equal(unknot_fix(sketch_read(model), &options, &report, NULL), UNKNOT_INVALID_ARGUMENT);
  assert_holds(rename_in(model, "odl", "x").text, "so that rename changed nothing");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(a_name_is_bound_to_its_only_near_miss),
      SKETCH_TEST(a_near_miss_that_is_one_of_two_or_comes_later_is_not_taken),
      SKETCH_TEST(names_that_lack_one_prefix_are_one_finding),
      SKETCH_TEST(a_suffix_that_only_the_readers_have_is_a_pattern_too),
      SKETCH_TEST(two_patterns_that_fit_equally_well_are_none),
      SKETCH_TEST(a_node_moves_into_the_subgraph_whose_value_it_reads),
      SKETCH_TEST(a_node_that_is_read_outside_the_subgraph_stays),
      SKETCH_TEST(a_rename_rebinds_readers_at_any_depth),
      SKETCH_TEST(a_rename_spares_the_new_names_producer_and_the_models_outputs),
      SKETCH_TEST(a_rename_keeps_a_port_a_control_mark_and_comments),
      SKETCH_TEST(a_rename_to_nothing_is_refused_and_one_of_nothing_is_remarked),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
