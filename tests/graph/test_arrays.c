/* Edge lists as .npy arrays, in and out. */
#include "reference.h"

#include <stdio.h>

enum { MOST_PAIRS = 40000, START = 128 };

typedef struct layout {
  unsigned version, size;
  bool is_signed, is_big_endian, is_transposed, is_fortran;
} layout;

static const layout plain = {1, 8, true, false, false, false};
static _Alignas(8) unsigned char file[START + (16 * MOST_PAIRS) + 1];

static void write_header(unsigned version, const char *fields) {
  size_t at = version == 1 ? 10 : 12;
  const unsigned char start[12] = {
      0x93, 'N', 'U', 'M', 'P', 'Y', (unsigned char)version, 0, (unsigned char)(START - at)};
  memcpy(file, start, at);
  (void)snprintf((char *)file + at, START - at, "%-*s", (int)(START - at - 1), fields);
  file[START - 1] = '\n';
}

/* Returns the file's length. */
static size_t write_array(layout form, const int64_t *pairs, size_t count) {
  char fields[START];
  (void)snprintf(fields, sizeof fields, "{'descr': '%c%c%u', 'fortran_order': %s, 'shape': (%zu, %zu), }",
                 form.is_big_endian ? '>' : '<', form.is_signed ? 'i' : 'u', form.size,
                 form.is_fortran ? "True" : "False", form.is_transposed ? 2 : count, form.is_transposed ? count : 2);
  write_header(form.version, fields);
  for (size_t i = 0; i < 2 * count; i++) {
    size_t place = form.is_transposed != form.is_fortran ? (i % 2 * count) + (i / 2) : i;
    for (unsigned byte = 0; byte < form.size; byte++)
      file[START + (place * form.size) + (form.is_big_endian ? form.size - 1 - byte : byte)] =
          (unsigned char)((uint64_t)pairs[i] >> (8 * byte));
  }
  return START + (2 * count * form.size);
}

static bool read_file(void *context, uint64_t offset, void *buffer, size_t length) {
  (void)context;
  memcpy(buffer, file + offset, length);
  return true;
}

static unknot_report *sort_file(size_t length, bool is_in_memory, unknot_sort_options options) {
  unknot_source source = {sizeof source, .length = length, .bytes = is_in_memory ? file : NULL, .read = read_file};
  options.struct_size = sizeof options;
  unknot_report *report = NULL;
  assert_int_equal(unknot_sort_edge_list(&source, &options, &report, NULL), UNKNOT_OK);
  return report;
}

static void expect_order(unknot_report *report, const uint32_t *expected, size_t expected_count) {
  size_t count = 0;
  const uint32_t *order = unknot_report_order(report, &count);
  assert_int_equal(unknot_report_exit_status(report), 0);
  assert_int_equal(count, expected_count);
  assert_same_nodes(order, expected, (uint32_t)count);
  unknot_report_free(report);
}

static void expect_words(size_t length, int exit_status, const char *words) {
  unknot_report *report = sort_file(length, true, (unknot_sort_options){.rewrite = true});
  char *text = NULL;
  assert_int_equal(unknot_report_render(report, UNKNOT_FORMAT_JSON, &text, NULL), UNKNOT_OK);
  if (!strstr(text, words)) fail_msg("no \"%s\" in %s", words, text);
  assert_int_equal(unknot_report_exit_status(report), exit_status);
  assert_int_equal(unknot_report_pieces(report, NULL) != NULL, exit_status == 0);
  unknot_text_free(text);
  unknot_report_free(report);
}

static void every_layout_gives_the_same_order(void **state) {
  (void)state;
  static int64_t pairs[MOST_PAIRS][2];
  static uint32_t chain[MOST_PAIRS + 1];
  seed_random(1);
  random_permutation(chain, MOST_PAIRS + 1);
  for (size_t i = 0; i < MOST_PAIRS; i++) memcpy(pairs[i], (int64_t[]){chain[i], chain[i + 1]}, sizeof pairs[i]);
  for (unsigned i = 0; i < 64; i++) {
    layout form = {1 + (i % 3), i & 1U ? 4 : 8, i & 2U, i & 4U, i & 8U, i & 16U};
    expect_order(sort_file(write_array(form, *pairs, MOST_PAIRS), i & 32U, (unknot_sort_options){0}), chain,
                 MOST_PAIRS + 1);
  }
}

static void two_by_two_is_two_rows_of_pairs(void **state) {
  (void)state;
  size_t length = write_array(plain, (int64_t[]){1, 0, 3, 2}, 2);
  expect_order(sort_file(length, true, (unknot_sort_options){0}), (uint32_t[]){1, 0, 3, 2}, 4);
}

static void nodes_and_dependencies_are_added_without_touching_the_source(void **state) {
  (void)state;
  size_t length = write_array((layout){1, 4, .is_transposed = true}, (int64_t[]){2, 2, 1, 0, 1, 0}, 3);
  unsigned char before[START + 24];
  memcpy(before, file, length);
  expect_order(sort_file(length, true, (unknot_sort_options){.node_count = 2}), (uint32_t[]){1, 0, 2}, 3);
  unknot_sort_options more = {.node_count = 4, .dependencies = &(unknot_dependency){"1", "#3"}, .dependency_count = 1};
  expect_order(sort_file(length, true, more), (uint32_t[]){3, 1, 0, 2}, 4);
  assert_memory_equal(file, before, length);
  expect_order(sort_file(write_array(plain, NULL, 0), true, (unknot_sort_options){.node_count = 2}), (uint32_t[]){0, 1},
               2);
}

static void the_order_is_written_as_an_array(void **state) {
  (void)state;
  unknot_report *report =
      sort_file(write_array(plain, (int64_t[]){2, 0}, 1), true, (unknot_sort_options){.rewrite = true});
  size_t count = 0;
  const unknot_piece *pieces = unknot_report_pieces(report, &count);
  write_header(1, "{'descr': '<i4', 'fortran_order': False, 'shape': (3,), }");
  assert_int_equal(count, 2);
  assert_null(unknot_report_order(report, NULL));
  assert_int_equal(pieces[0].length + pieces[1].length, START + 12);
  assert_memory_equal(pieces[0].bytes, file, START);
  assert_same_nodes(pieces[1].bytes, (uint32_t[]){2, 0, 1}, 3);
  unknot_report_free(report);
}

static void a_cycle_is_named_by_its_numbers(void **state) {
  (void)state;
  size_t length = write_array(plain, (int64_t[]){0, 70, 70, 51, 51, 70}, 3);
  expect_words(length, 1, "2 nodes wait for each other");
  expect_words(length, 1, "\"51\"");
}

static void a_bad_array_is_explained(void **state) {
  (void)state;
  expect_words(write_array(plain, (int64_t[]){0, 1, 2, -7}, 2), 2, "edge 1 has the negative id -7");
  expect_words(write_array((layout){1, 4, .is_signed = true}, (int64_t[]){-1, 1}, 1), 2, "negative id -1");
  expect_words(write_array(plain, (int64_t[]){0, 1LL << 32}, 1), 2, "id 4294967296, which is past the limit");
  expect_words(write_array(plain, (int64_t[]){100000000, 0}, 1), 2, "past the limit of 100,000,000 nodes");
  size_t length = write_array(plain, (int64_t[]){0, 1}, 1);
  for (size_t cut = 1; cut < length; cut++) expect_words(cut, 2, "cut off");
  expect_words(length + 1, 2, "goes on for 1 byte");
  write_header(4, "{}");
  expect_words(length, 2, "version 4.0");
  static const char *const headers[][2] = {
      {"{'descr': '<f8', 'fortran_order': False, 'shape': (1, 2), }", "dtype is float64"},
      {"{'descr': '<i2', 'fortran_order': False, 'shape': (1, 2), }", "dtype is int16"},
      {"{'descr': [('a', '<i8')], 'fortran_order': False, 'shape': (2,), }", "a record of fields"},
      {"{'descr': '<i8', 'fortran_order': False, 'shape': (2,), }", "shape is (2,)"},
      {"{'descr': '<i8', 'fortran_order': False, 'shape': (3, 3), }", "shape is (3, 3)"},
      {"{'descr': '<i8', 'fortran_order': False, 'shape': (9000000000000000000, 2), }", "past the limit"},
      {"{'descr': '<i8', 'shape': (1, 2), }", "header is damaged"},
      {"{'descr': '<i8', 'fortran_order': False, 'shape': (1, 2", "header is damaged"}};
  for (size_t i = 0; i < sizeof headers / sizeof *headers; i++) {
    write_header(1, headers[i][0]);
    expect_words(length, 2, headers[i][1]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_layout_gives_the_same_order),
      cmocka_unit_test(two_by_two_is_two_rows_of_pairs),
      cmocka_unit_test(nodes_and_dependencies_are_added_without_touching_the_source),
      cmocka_unit_test(the_order_is_written_as_an_array),
      cmocka_unit_test(a_cycle_is_named_by_its_numbers),
      cmocka_unit_test(a_bad_array_is_explained),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
