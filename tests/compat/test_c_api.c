/* A program that knows only the header of the release. */
#include "release/unknot.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define FIXTURE(name) UK_SOURCE_DIR "/tests/fixtures/" name

/* An options struct of the release's size, with junk where later releases have further members. */
#define OLD_OPTIONS(type, name)                                                                                        \
  struct {                                                                                                             \
    type options;                                                                                                      \
    char junk[256];                                                                                                    \
  } name##_room = {.options.struct_size = sizeof(type)};                                                               \
  memset(name##_room.junk, 0xa5, sizeof name##_room.junk);                                                             \
  type *const name = &name##_room.options /* NOLINT(bugprone-macro-parentheses) */

typedef struct opened {
  unknot_file *file;
  unknot_model *model;
} opened;

static opened open_model(const char *path) {
  opened self = {0};
  assert_int_equal(unknot_file_open(path, &self.file, NULL), UNKNOT_OK);
  assert_int_equal(unknot_model_read(unknot_file_source(self.file), &self.model, NULL), UNKNOT_OK);
  return self;
}

static void close_model(opened self) {
  unknot_model_free(self.model);
  unknot_file_close(self.file);
}

/* Frees the report. */
static void expect(unknot_report *report, unknot_verdict verdict, int exit_status, const char *json_part) {
  char *text = NULL;
  assert_int_equal(unknot_report_verdict(report), verdict);
  assert_int_equal(unknot_report_exit_status(report), exit_status);
  assert_int_equal(unknot_report_render(report, UNKNOT_FORMAT_JSON, &text, NULL), UNKNOT_OK);
  if (!strstr(text, json_part)) fail_msg("%s lacks %s", text, json_part);
  unknot_text_free(text);
  unknot_report_free(report);
}

static void check_and_extract(void **state) {
  (void)state;
  opened cyclic = open_model(FIXTURE("onnx/cycle_two_nodes.onnx"));
  unknot_report *report = NULL;
  OLD_OPTIONS(unknot_check_options, check);
  check->target = UNKNOT_TARGET_TENSORRT;
  assert_int_equal(unknot_check_prepare(&cyclic.model, 1, NULL, NULL), UNKNOT_OK);
  assert_int_equal(unknot_check(cyclic.model, check, &report, NULL), UNKNOT_OK);
  assert_int_equal(unknot_report_count(report, UNKNOT_ERROR), 1);
  expect(report, UNKNOT_VERDICT_INVALID, 1, "\"code\":\"cycle\"");
  check->ignore = (const char *[]){"cycle"};
  check->ignore_count = 1;
  assert_int_equal(unknot_check(cyclic.model, check, &report, NULL), UNKNOT_OK);
  expect(report, UNKNOT_VERDICT_OK, 0, "\"ignored\":1");

  OLD_OPTIONS(unknot_extract_options, extract);
  extract->finding = 1;
  extract->anonymize = true;
  assert_int_equal(unknot_extract(cyclic.model, extract, &report, NULL), UNKNOT_OK);
  assert_non_null(unknot_report_pieces(report, NULL));
  unknot_report_free(report);
  close_model(cyclic);
}

static void sort_and_fix(void **state) {
  (void)state;
  opened unsorted = open_model(FIXTURE("onnx/unsorted_cast_appended.onnx"));
  unknot_report *report = NULL;
  size_t count = 0;
  OLD_OPTIONS(unknot_sort_options, sort);
  assert_int_equal(unknot_sort(unsorted.model, sort, &report, NULL), UNKNOT_OK);
  assert_non_null(unknot_report_order(report, &count));
  expect(report, UNKNOT_VERDICT_OK, 0, "\"order_indices\":[");

  OLD_OPTIONS(unknot_fix_options, fix);
  assert_int_equal(unknot_fix(unsorted.model, fix, &report, NULL), UNKNOT_OK);
  const unknot_piece *pieces = unknot_report_pieces(report, &count);
  uint64_t length = 0;
  for (size_t i = 0; i < count; i++) length += pieces[i].length;
  assert_int_equal(length, unknot_file_source(unsorted.file)->length);
  expect(report, UNKNOT_VERDICT_OK, 0, "\"kind\":\"reorder\"");
  close_model(unsorted);

  OLD_OPTIONS(unknot_source, list);
  list->bytes = "b c a b";
  list->length = strlen(list->bytes);
  assert_int_equal(unknot_sort_edge_list(list, sort, &report, NULL), UNKNOT_OK);
  expect(report, UNKNOT_VERDICT_OK, 0, "\"order\":[\"a\",\"b\",\"c\"]");
}

static void settings_and_info(void **state) {
  (void)state;
  opened recent = open_model(UK_SOURCE_DIR "/examples/new.onnx"),
         batch = open_model(UK_SOURCE_DIR "/examples/batch.onnx");
  unknot_report *report = NULL;
  OLD_OPTIONS(unknot_fix_options, fix);
  assert_int_equal(unknot_target_parse("onnxruntime@1.17", &fix->target, &fix->target_version, NULL), UNKNOT_OK);
  assert_int_equal(unknot_fix(recent.model, fix, &report, NULL), UNKNOT_OK);
  char written[4096];
  assert_int_equal(unknot_report_copy(report, unknot_file_source(recent.file), written, sizeof written, NULL),
                   UNKNOT_OK);
  expect(report, UNKNOT_VERDICT_OK, 0, "\"changed\":true");

  OLD_OPTIONS(unknot_check_options, check);
  check->inputs = &(unknot_input){"x", "4x2x3"};
  check->input_count = 1;
  assert_int_equal(unknot_check(batch.model, check, &report, NULL), UNKNOT_OK);
  expect(report, UNKNOT_VERDICT_INVALID, 1, "\"severity\":\"error\"");
  check->only = UNKNOT_LEVEL_TYPES;
  assert_int_equal(unknot_check(batch.model, check, &report, NULL), UNKNOT_OK);
  expect(report, UNKNOT_VERDICT_OK, 0, "\"level\":\"types\"");

  OLD_OPTIONS(unknot_info_options, info);
  info->values = true;
  assert_int_equal(unknot_info(batch.model, info, &report, NULL), UNKNOT_OK);
  expect(report, UNKNOT_VERDICT_OK, 0, "\"shape\":[\"batch\",2,3]");
  close_model(recent);
  close_model(batch);
}

static const unknot_source *source_of_stage(void *context, size_t index) {
  return unknot_file_source(((const opened *)context)[index].file);
}

static void diff_blame_and_explain(void **state) {
  (void)state;
  opened stages[] = {open_model(FIXTURE("pipelines/pipeline_stale_control/01_constant_folding.pb")),
                     open_model(FIXTURE("pipelines/pipeline_stale_control/02_dependency_optimizer.pb"))};
  unknot_report *report = NULL;
  assert_int_equal(unknot_diff(stages[0].model, stages[1].model, &report, NULL), UNKNOT_OK);
  expect(report, UNKNOT_VERDICT_OK, 1, "\"result\":\"different\"");
  OLD_OPTIONS(unknot_blame_options, blame);
  blame->stages = (unknot_stage[]){{"folded", 0}, {"pruned", 0}};
  blame->stage_count = 2;
  blame->context = stages;
  blame->open = source_of_stage;
  assert_int_equal(unknot_blame(blame, &report, NULL), UNKNOT_OK);
  expect(report, UNKNOT_VERDICT_INVALID, 1, "\"first_bad\":\"pruned\"");
  assert_int_equal(unknot_explain("cycle", 5, &report, NULL), UNKNOT_OK);
  expect(report, UNKNOT_VERDICT_OK, 0, "\"kind\":\"code\"");
  close_model(stages[0]);
  close_model(stages[1]);
}

static void integer_graphs(void **state) {
  (void)state;
  const uint32_t from[] = {2, 1}, to[] = {1, 0}, sorted[] = {2, 1, 0};
  uint32_t nodes[3], count = 0;
  unknot_sort_task task = {.graph = {3, 2, from, to}, .nodes = nodes};
  assert_int_equal(unknot_toposort(&task.graph, UNKNOT_ORDER_KAHN, nodes, &count), UNKNOT_OK);
  assert_memory_equal(nodes, sorted, sizeof sorted);
  unknot_sorter *sorter = NULL;
  assert_int_equal(unknot_sorter_new(UNKNOT_BACKEND_CPU, &sorter, NULL), UNKNOT_OK);
  assert_int_equal(unknot_sorter_sort(sorter, UNKNOT_ORDER_LEVELS, &task, 1, NULL), UNKNOT_OK);
  assert_true(task.count == 3 && !task.cyclic);
  unknot_sorter_free(sorter);

  unknot_graph *graph = unknot_graph_new();
  unknot_error error;
  assert_int_equal(unknot_graph_add_nodes(graph, 3, NULL, NULL), UNKNOT_OK);
  assert_int_equal(unknot_graph_add_edges(graph, (unknot_edge[]){{2, 1, 0}, {1, 0, 1}}, 2, NULL), UNKNOT_OK);
  assert_int_equal(unknot_graph_add_edge(graph, 0, 2, UNKNOT_EDGE_DATA, &error), UNKNOT_CYCLE);
  assert_int_equal(error.status, UNKNOT_CYCLE);
  assert_int_equal(unknot_graph_order(graph, nodes, 3), 3);
  assert_memory_equal(nodes, sorted, sizeof sorted);
  unknot_graph_free(graph);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(check_and_extract), cmocka_unit_test(sort_and_fix),
                                     cmocka_unit_test(diff_blame_and_explain), cmocka_unit_test(integer_graphs),
                                     cmocka_unit_test(settings_and_info)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
