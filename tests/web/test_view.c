/* Asks every question of the view about every fixture, and checks what must hold of any answer. */
#include "findings/report.h"
#include "support/sketch.h"
#include "view/view.h"

#include <glob.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { MOST_DRAWN = 800, NODES_TRIED = 12, LAST_REVEAL = 4 };

static bool has_box(const cJSON *picture, const cJSON *part) {
  UK_JSON_EACH(box, picture, "boxes") if (uk_json_number(box, "scope") == uk_json_number(part, "box")) return true;
  return false;
}

static void assert_drawable(const cJSON *picture) {
  uint32_t count = uk_json_length(picture, "vertices");
  assert_in_range(count, 0, MOST_DRAWN);
  UK_JSON_EACH(vertex, picture, "vertices") assert_true(!uk_json_get(vertex, "box") || has_box(picture, vertex));
  UK_JSON_EACH(box, picture, "boxes") assert_true(!uk_json_get(box, "box") || has_box(picture, box));
  UK_JSON_EACH(link, picture, "links")
  assert_true(uk_json_number(link, "from") < count && uk_json_number(link, "to") < count);
}

/* The faulty links are one closed walk. */
static void assert_closed(const cJSON *picture, bool has_suspect) {
  uint64_t next[MOST_DRAWN + 1] = {0}, start = 0, length = 0, suspects = 0;
  UK_JSON_EACH(link, picture, "links") {
    if (!uk_json_bool(link, "faulty")) continue;
    start = uk_json_number(link, "from");
    next[start] = uk_json_number(link, "to");
    length++;
    suspects += uk_json_bool(link, "suspect");
  }
  uint64_t steps = 1;
  for (uint64_t at = next[start]; at != start && steps <= length; at = next[at]) steps++;
  assert_int_equal(steps, length);
  assert_int_equal(suspects, has_suspect);
}

static void try_finding(uk_view *view, const cJSON *finding) {
  unknot_report *places = NULL;
  uint32_t number = (uint32_t)uk_json_number(finding, "number");
  assert_int_equal(uk_view_list_places(view, number, 0, NODES_TRIED, &places, NULL), UNKNOT_OK);
  assert_true(uk_json_number(places->json, "total") >= uk_json_number(finding, "node_count") ||
              uk_json_is(finding, "code", "recursive-function"));
  unknot_report_free(places);
  for (uint32_t reveal = 0; reveal <= LAST_REVEAL; reveal += LAST_REVEAL) {
    unknot_report *picture = NULL;
    assert_int_equal(uk_view_draw_finding(view, number, reveal, NULL, 0, &picture, NULL), UNKNOT_OK);
    assert_drawable(picture->json);
    if (uk_json_length(finding, "nodes") > 0) assert_true(uk_json_length(picture->json, "vertices") > 0);
    if (uk_json_length(finding, "path") > 0) assert_closed(picture->json, uk_json_is(finding, "code", "cycle"));
    unknot_report_free(picture);
  }
}

static void try_item(uk_view *view, const cJSON *row) {
  uint32_t node = (uint32_t)uk_json_number(row, "item");
  unknot_report *picture = NULL, *details = NULL;
  assert_int_equal(uk_view_draw_item(view, node, 0, NULL, 0, &picture, NULL), UNKNOT_OK);
  assert_drawable(picture->json);
  uint32_t times_drawn = 0;
  UK_JSON_EACH(vertex, picture->json, "vertices")
  times_drawn +=
      !uk_json_is(vertex, "kind", "fold") && uk_json_get(vertex, "item") && uk_json_number(vertex, "item") == node;
  assert_int_equal(times_drawn, 1);
  assert_int_equal(uk_view_describe(view, node, &details, NULL), UNKNOT_OK);
  assert_string_equal(uk_json_string(details->json, "name"), uk_json_string(row, "name"));
  unknot_report_free(picture);
  unknot_report_free(details);
}

/* Returns the number of its nodes. */
static uint64_t try_scope(uk_view *view, uint32_t scope) {
  unknot_report *picture = NULL, *order = NULL;
  assert_int_equal(uk_view_draw_scope(view, scope, LAST_REVEAL, &picture, NULL), UNKNOT_OK);
  assert_drawable(picture->json);
  assert_int_equal(uk_view_list_order(view, scope, 0, NODES_TRIED, &order, NULL), UNKNOT_OK);
  uint64_t total = uk_json_number(order->json, "total");
  assert_int_equal(uk_json_length(order->json, "rows"), UK_MIN(total, NODES_TRIED));
  UK_JSON_EACH(row, order->json, "rows") try_item(view, row);
  unknot_report_free(picture);
  unknot_report_free(order);
  return total;
}

static void try_target(unknot_model *model, unknot_target target) {
  unknot_report *report = NULL, *none = NULL;
  uk_view *view = NULL;
  unknot_check_options options = {.struct_size = sizeof options, .target = target};
  assert_int_equal(uk_view_new(model, &options, &view, NULL), UNKNOT_OK);
  report = uk_view_take_report(view);
  bool is_readable = report->verdict != UNKNOT_VERDICT_UNREADABLE;
  unknot_report *summary = NULL;
  assert_int_equal(uk_view_summarize(view, &summary, NULL), is_readable ? UNKNOT_OK : UNKNOT_UNREADABLE);
  unknot_report_free(summary);
  const cJSON *json = sketch_json(report);
  if (is_readable) {
    UK_JSON_EACH(finding, json, "findings") try_finding(view, finding);
    const cJSON *stats = uk_json_get(json, "stats");
    uint32_t scopes = (uint32_t)uk_json_number(stats, "graphs"), nodes = 0;
    for (uint32_t scope = 0; scope < scopes; scope++) nodes += (uint32_t)try_scope(view, scope);
    assert_int_equal(nodes, uk_json_number(stats, "nodes"));
    unknot_report *found = NULL;
    assert_int_equal(uk_view_search(view, "", 0, NODES_TRIED, &found, NULL), UNKNOT_OK);
    UK_JSON_EACH(row, found->json, "rows") try_item(view, row);
    unknot_report_free(found);
    assert_int_equal(uk_view_draw_scope(view, scopes, 0, &none, NULL), UNKNOT_INVALID_ARGUMENT);
    assert_int_equal(uk_view_describe(view, nodes, &none, NULL), UNKNOT_INVALID_ARGUMENT);
    assert_int_equal(uk_view_draw_finding(view, 0, 0, NULL, 0, &none, NULL), UNKNOT_INVALID_ARGUMENT);
  }
  uk_view_free(view);
}

static void every_fixture_can_be_viewed(void **state) {
  (void)state;
  glob_t found;
  assert_int_equal(glob(UK_SOURCE_DIR "/tests/fixtures/*/*.*", 0, NULL, &found), 0);
  for (size_t i = 0; i < found.gl_pathc; i++) {
    unknot_file *file = NULL;
    unknot_model *model = NULL;
    assert_int_equal(unknot_file_open(found.gl_pathv[i], &file, NULL), UNKNOT_OK);
    assert_int_equal(unknot_model_read(unknot_file_source(file), &model, NULL), UNKNOT_OK);
    try_target(model, UNKNOT_TARGET_TENSORFLOW);
    try_target(model, UNKNOT_TARGET_TENSORRT);
    unknot_model_free(model);
    unknot_file_close(file);
  }
  globfree(&found);
}

int main(void) {
  const struct CMUnitTest tests[] = {SKETCH_TEST(every_fixture_can_be_viewed)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
