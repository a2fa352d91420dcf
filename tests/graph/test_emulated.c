/* The CUDA backend on the emulator: its refusals, and its failure at every CUDA call. */
#include "emulator/faults.h"
#include "graph/backend.h"
#include "reference.h"

static const unknot_edges chain = {4, 3, (const uint32_t[]){3, 1, 2}, (const uint32_t[]){1, 2, 0}};

static unknot_status sort_chain(unknot_sorter *sorter, unknot_order order, unknot_error *error) {
  uint32_t nodes[4] = {0};
  unknot_sort_task task = {.graph = chain, .nodes = nodes};
  unknot_status status = unknot_sorter_sort(sorter, order, &task, 1, error);
  if (status == UNKNOT_OK) assert_same_nodes(nodes, (uint32_t[]){3, 1, 2, 0}, 4);
  return status;
}

static int open_sorter(void **state) { return unknot_sorter_new(UNKNOT_BACKEND_CUDA, (unknot_sorter **)state, NULL); }

static int close_sorter(void **state) {
  unknot_sorter_free(*state);
  return emulator_resources();
}

static void kahn_is_refused(void **state) {
  unknot_error error;
  assert_int_equal(sort_chain(*state, UNKNOT_ORDER_KAHN, &error), UNKNOT_UNSUPPORTED);
  assert_non_null(strstr(error.message, "no kahn order"));
}

static void an_edge_out_of_range_is_named(void **state) {
  uint32_t nodes[4];
  /* Node 3 would be in range once the graphs are laid end to end. */
  unknot_sort_task tasks[] = {{.graph = chain, .nodes = nodes},
                              {.graph = {3, 2, (uint32_t[]){0, 1}, (uint32_t[]){1, 3}}, .nodes = nodes},
                              {.graph = {0, 1, (uint32_t[]){0}, (uint32_t[]){0}}},
                              {.graph = chain, .nodes = nodes}};
  unknot_error error;
  assert_int_equal(unknot_sorter_sort(*state, UNKNOT_ORDER_LEVELS, tasks, 4, &error), UNKNOT_INVALID_ARGUMENT);
  assert_string_equal(error.message, "graph 1 has 3 nodes, but its edge 1 goes from 1 to 3");
  assert_int_equal(unknot_sorter_sort(*state, UNKNOT_ORDER_LEVELS, &tasks[2], 1, &error), UNKNOT_INVALID_ARGUMENT);
}

static void a_call_with_very_many_graphs_is_cut_into_batches(void **state) {
  enum { COUNT = 70000 };
  static unknot_sort_task tasks[COUNT];
  static uint32_t nodes[COUNT][4];
  static const uint32_t one = 1;
  for (size_t i = 0; i < COUNT; i++)
    tasks[i] = (unknot_sort_task){.graph = i % 7 ? chain : (unknot_edges){2, 1, &one, &one}, .nodes = nodes[i]};
  assert_int_equal(unknot_sorter_sort(*state, UNKNOT_ORDER_STABLE, tasks, COUNT, NULL), UNKNOT_OK);
  for (size_t i = 0; i < COUNT; i++) {
    assert_int_equal(tasks[i].cyclic, i % 7 == 0);
    assert_int_equal(tasks[i].count, i % 7 ? 4 : 1);
    assert_same_nodes(nodes[i], i % 7 ? (uint32_t[]){3, 1, 2, 0} : &one, tasks[i].count);
  }
}

static void the_sorter_outlives_a_lack_of_device_memory(void **state) {
  unknot_error error;
  emulator_limit_memory(100);
  assert_int_equal(sort_chain(*state, UNKNOT_ORDER_STABLE, &error), UNKNOT_OUT_OF_MEMORY);
  assert_string_equal(error.message, "the GPU failed to sort: out of memory");
  emulator_limit_memory(SIZE_MAX);
  assert_int_equal(sort_chain(*state, UNKNOT_ORDER_STABLE, &error), UNKNOT_OK);
  /* It keeps its memory, so the same work needs no more. */
  emulator_limit_memory(0);
  assert_int_equal(sort_chain(*state, UNKNOT_ORDER_STABLE, &error), UNKNOT_OK);
  emulator_limit_memory(SIZE_MAX);
}

static void no_failing_call_goes_unnoticed_or_leaks(void **state) {
  (void)state;
  bool failed = true;
  int call = 1;
  for (; failed; call++) {
    emulator_fail_call(call);
    unknot_sorter *sorter = NULL;
    unknot_status status = unknot_sorter_new(UNKNOT_BACKEND_CUDA, &sorter, NULL);
    if (sorter) status = sort_chain(sorter, UNKNOT_ORDER_STABLE, NULL);
    failed = emulator_fail_call(0);
    assert_int_equal(status, !failed ? UNKNOT_OK : sorter ? UNKNOT_DEVICE_ERROR : UNKNOT_NO_DEVICE);
    unknot_sorter_free(sorter);
    assert_int_equal(emulator_resources(), 0);
  }
  assert_true(call > 30);
}

static void the_device_stops_at_its_limit_of_levels(void **state) {
  (void)state;
  uk_backend *device = NULL;
  assert_int_equal(uk_cuda_open(&device, NULL), UNKNOT_OK);
  uint32_t nodes[4];
  unknot_sort_task task = {.graph = chain, .nodes = nodes};
  assert_int_equal(device->sort(device, &(uk_sort_job){UNKNOT_ORDER_LEVELS, &task, 1, 2}, NULL), UNKNOT_UNSUPPORTED);
  assert_int_equal(device->sort(device, &(uk_sort_job){UNKNOT_ORDER_LEVELS, &task, 1, 3}, NULL), UNKNOT_OK);
  assert_false(task.cyclic);
  device->close(device);
}

static void the_callers_device_stays_current(void **state) {
  (void)state;
  unknot_sorter *sorter = NULL;
  emulator_switch_device(1);
  assert_int_equal(unknot_sorter_new(UNKNOT_BACKEND_CUDA, &sorter, NULL), UNKNOT_OK);
  assert_int_equal(emulator_switch_device(2), 1);
  emulator_limit_memory(100);
  assert_int_equal(sort_chain(sorter, UNKNOT_ORDER_STABLE, NULL), UNKNOT_OUT_OF_MEMORY);
  emulator_limit_memory(SIZE_MAX);
  assert_int_equal(emulator_switch_device(3), 2);
  assert_int_equal(sort_chain(sorter, UNKNOT_ORDER_STABLE, NULL), UNKNOT_OK);
  assert_int_equal(emulator_switch_device(4), 3);
  unknot_sorter_free(sorter);
  assert_int_equal(emulator_switch_device(0), 4);
}

static void a_missing_driver_is_named_with_its_version(void **state) {
  (void)state;
  unknot_sorter *sorter = NULL;
  unknot_error error;
  emulator_set_driver(false);
  assert_int_equal(unknot_sorter_new(UNKNOT_BACKEND_CUDA, &sorter, &error), UNKNOT_NO_DEVICE);
  emulator_set_driver(true);
  assert_non_null(strstr(error.message, "a CUDA 13 build needs 580 or later"));
}

static void a_bad_edge_in_a_later_batch_is_named(void **state) {
  enum { COUNT = 65540 };
  static unknot_sort_task tasks[COUNT];
  uint32_t nodes[4];
  tasks[COUNT - 1] = (unknot_sort_task){.graph = {3, 3, chain.from, chain.to}, .nodes = nodes};
  unknot_error error;
  assert_int_equal(unknot_sorter_sort(*state, UNKNOT_ORDER_LEVELS, tasks, COUNT, &error), UNKNOT_INVALID_ARGUMENT);
  assert_string_equal(error.message, "graph 65539 has 3 nodes, but its edge 0 goes from 3 to 1");
}

/* Opens the device, and gives it two levels instead of what `auto` would. */
static struct {
  uk_backend base, *inner;
  unknot_status status;
} impatient;

static unknot_status sort_two_levels(uk_backend *self, const uk_sort_job *job, unknot_error *error) {
  (void)self;
  uk_sort_job limited = {job->order, job->tasks, 1, 2};
  return impatient.status = impatient.inner->sort(impatient.inner, &limited, error);
}

static void close_impatient(uk_backend *self) {
  (void)self;
  impatient.inner->close(impatient.inner);
}

static unknot_status open_impatient(uk_backend **backend, unknot_error *error) {
  impatient.base = (uk_backend){sort_two_levels, close_impatient};
  *backend = &impatient.base;
  return uk_cuda_open(&impatient.inner, error);
}

static void auto_finishes_a_deep_graph_that_the_device_hands_back(void **state) {
  (void)state;
  enum { NODES = 100000, COPIES = 140 }; /* enough work to start the device */
  static uint32_t path[NODES], nodes[NODES];
  static unknot_sort_task tasks[COPIES];
  seed_random(1);
  random_permutation(path, NODES);
  for (size_t i = 0; i < COPIES; i++) tasks[i] = (unknot_sort_task){{NODES, NODES - 1, path, path + 1}, .nodes = nodes};
  unknot_sorter *sorter = NULL;
  assert_int_equal(uk_sorter_new(UNKNOT_BACKEND_AUTO, open_impatient, &sorter, NULL), UNKNOT_OK);
  assert_int_equal(unknot_sorter_sort(sorter, UNKNOT_ORDER_STABLE, tasks, COPIES, NULL), UNKNOT_OK);
  assert_int_equal(impatient.status, UNKNOT_UNSUPPORTED);
  assert_int_equal(unknot_sorter_backend(sorter), UNKNOT_BACKEND_CPU);
  assert_same_nodes(nodes, path, NODES);
  unknot_sorter_free(sorter);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup_teardown(kahn_is_refused, open_sorter, close_sorter),
      cmocka_unit_test_setup_teardown(an_edge_out_of_range_is_named, open_sorter, close_sorter),
      cmocka_unit_test_setup_teardown(a_call_with_very_many_graphs_is_cut_into_batches, open_sorter, close_sorter),
      cmocka_unit_test_setup_teardown(the_sorter_outlives_a_lack_of_device_memory, open_sorter, close_sorter),
      cmocka_unit_test(no_failing_call_goes_unnoticed_or_leaks),
      cmocka_unit_test(the_device_stops_at_its_limit_of_levels),
      cmocka_unit_test(the_callers_device_stays_current),
      cmocka_unit_test(a_missing_driver_is_named_with_its_version),
      cmocka_unit_test_setup_teardown(a_bad_edge_in_a_later_batch_is_named, open_sorter, close_sorter),
      cmocka_unit_test(auto_finishes_a_deep_graph_that_the_device_hands_back),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
