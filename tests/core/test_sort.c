#include "support.h"

#define DIAMOND "input x; a: p = Neg(x); b: q = Neg(p); c: r = Neg(x); d: y = Concat(q, r, r)"

static unknot_report *sort(const unknot_source *source, unknot_sort_options options) {
  unknot_report *report = NULL;
  options.struct_size = sizeof options;
  assert_int_equal(unknot_sort(sketch_read(source), &options, &report, NULL), UNKNOT_OK);
  return kept(report);
}

static unknot_report *sort_list(const unknot_source *source) {
  unknot_report *report = NULL;
  assert_int_equal(unknot_sort_edge_list(source, NULL, &report, NULL), UNKNOT_OK);
  return kept(report);
}

#define assert_prints(report, text) assert_string_equal(sketch_render(report, UNKNOT_FORMAT_TEXT), text)
#define AFTER(node, after) .dependencies = &(unknot_dependency){node, after}, .dependency_count = 1

TEST(orders) {
  assert_prints(sort(sketch_onnx(DIAMOND), (unknot_sort_options){0}), "a\nb\nc\nd\n");
  assert_prints(sort(sketch_onnx(DIAMOND), (unknot_sort_options){.order = UNKNOT_ORDER_LEVELS}), "a\nc\nb\nd\n");
  unknot_report *report =
      sort(sketch_onnx("y = If() then_branch{ t = Neg(h); output t }; h = Constant()"), (unknot_sort_options){0});
  assert_int_equal(unknot_report_exit_status(report), 0);
  assert_holds(sketch_render(report, UNKNOT_FORMAT_JSON),
               "\"order\":[\"Constant#1\",\"If#0\"],\"order_indices\":[1,0]}\n");
  assert_prints(sort(sketch_tensorflow("n = NextIteration(m); m = Merge(x, n); x = Const()"), (unknot_sort_options){0}),
                "x\nm\nn\n");
}

TEST(extra_dependencies) {
  assert_prints(sort(sketch_onnx(DIAMOND), (unknot_sort_options){AFTER("a", "#2")}), "c\na\nb\nd\n");
  unknot_report *report = sort(sketch_onnx(DIAMOND), (unknot_sort_options){.rewrite = true, AFTER("a", "d")});
  assert_string_equal(sketch_show(uk_json_get(uk_json_first(sketch_json(report), "findings"), "path"), "kind"),
                      "[data,data,extra]");
  assert_int_equal(unknot_report_exit_status(report), 1);
  assert_null(unknot_report_pieces(report, NULL));
  unknot_error error;
  unknot_sort_options unknown = {.struct_size = sizeof unknown, AFTER("a", "nobody")};
  assert_int_equal(unknot_sort(sketch_read(sketch_onnx(DIAMOND)), &unknown, &report, &error), UNKNOT_INVALID_ARGUMENT);
  assert_holds(error.message, "no node \"nobody\"");
}

TEST(a_cycle_gets_the_diagnosis_of_check) {
  const unknot_source *model = sketch_onnx("y = If() then_branch{ t = Neg(t); output t }");
  unknot_report *report = sort(model, (unknot_sort_options){.rewrite = true});
  assert_prints(report, sketch_render(check(model), UNKNOT_FORMAT_TEXT));
  assert_null(unknot_report_pieces(report, NULL));
  assert_null(unknot_report_order(report, NULL));
}

TEST(an_order_that_would_do_harm_is_not_written) {
  const unknot_source *reused =
      sketch_onnx("input x; c = Neg(x); y = If(c) then_branch{ h = Neg(x); output h }; h = Abs(x)");
  unknot_report *report = sort(reused, (unknot_sort_options){.rewrite = true, .order = UNKNOT_ORDER_LEVELS});
  assert_string_equal(codes_of(report), "shadowed-name+");
  assert_null(unknot_report_pieces(report, NULL));
  assert_non_null(unknot_report_pieces(sort(reused, (unknot_sort_options){.rewrite = true}), NULL));
  report = sort(sketch_onnx("input x; y = If(x) then_branch{ t = Neg(x); x = Constant(); output t }"),
                (unknot_sort_options){.rewrite = true});
  assert_null(unknot_report_pieces(report, NULL));
  assert_holds(sketch_render(report, UNKNOT_FORMAT_TEXT), "could change what it computes");
}

TEST(text_nodes_move_with_their_comments) {
  const unknot_source *text = sketch_bytes("# title\n\n# reader\nnode { name: 'a' op: 'Neg' input: 'c' } # a\r\n# "
                                           "source\nnode { name: 'c' op: 'Const' }\r\n");
  assert_same_bytes(written(text, sort(text, (unknot_sort_options){.rewrite = true})),
                    RAW("# title\n\n# source\nnode { name: 'c' op: 'Const' }\r\n# reader\nnode { name: 'a' op: 'Neg' "
                        "input: 'c' } # a\r\n"));
}

TEST(edge_lists) {
  assert_prints(sort_list(sketch_bytes("\xef\xbb\xbf"
                                       "b c\r\n\ta\n b lone lone \033 c")),
                "a\nb\n\\x1b\nc\nlone\n");
  assert_prints(sort_list(sketch_bytes("")), "");
  const cJSON *cycle = uk_json_first(sketch_json(sort_list(sketch_bytes("s a a b b a b t"))), "findings");
  assert_string_equal(sketch_show(uk_json_get(cycle, "nodes"), NULL), "[a,b]");
  assert_int_equal(uk_json_number(cycle, "blocked"), 1);
  assert_holds(sketch_render(sort_list(sketch_bytes("a b c")), UNKNOT_FORMAT_TEXT), "\"c\", has no partner");
  assert_int_equal(unknot_report_exit_status(sort_list(source_of(RAW("a\0 \0b\0")))), 2);
}

TEST(no_name_is_split_at_the_end_of_a_read) {
  enum { LINKS = 200000 };
  uk_text text = {.arena = sketch_arena()};
  for (uint32_t i = LINKS; i-- > 0;) uk_print(&text, "node%u node%u\n", i, i + 1);
  size_t count = 0;
  const uint32_t *order = unknot_report_order(sort_list(source_of(uk_text_bytes(&text))), &count);
  assert_int_equal(count, LINKS + 1);
  assert_int_equal(order[0], LINKS);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(orders),
      SKETCH_TEST(extra_dependencies),
      SKETCH_TEST(a_cycle_gets_the_diagnosis_of_check),
      SKETCH_TEST(an_order_that_would_do_harm_is_not_written),
      SKETCH_TEST(text_nodes_move_with_their_comments),
      SKETCH_TEST(edge_lists),
      SKETCH_TEST(no_name_is_split_at_the_end_of_a_read),

  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
