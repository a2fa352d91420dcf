/* The choice of a backend: the refusal of `cuda` without a device, and when `auto` tries one and falls back. */
#include "graph/backend.h"
#include "reference.h"

enum { NODES = 100000, COPIES = 130 };

/* A device that answers as it is told to, and on success leaves the results alone. */
static struct {
  uk_backend base;
  unknot_status open_status, sort_status;
  unsigned opens, sorts, closes;
} device;

static unknot_status device_sort(uk_backend *self, const uk_sort_job *job, unknot_error *error) {
  (void)self, (void)error;
  assert_in_range(job->level_limit, 1, UINT32_MAX - 1);
  device.sorts++;
  return device.sort_status;
}

static void device_close(uk_backend *self) {
  (void)self;
  device.closes++;
}

static unknot_status device_open(uk_backend **backend, unknot_error *error) {
  (void)error;
  device.opens++;
  *backend = device.open_status == UNKNOT_OK ? &device.base : NULL;
  return device.open_status;
}

static uint32_t shuffled[NODES];
static uint32_t ascending[NODES];
static uint32_t result[NODES];

static int open_sorter(void **state) {
  seed_random(1);
  random_permutation(shuffled, NODES);
  for (uint32_t i = 0; i < NODES; i++) ascending[i] = i;
  memset(&device, 0, sizeof device);
  device.base = (uk_backend){device_sort, device_close};
  return uk_sorter_new(UNKNOT_BACKEND_AUTO, device_open, (unknot_sorter **)state, NULL);
}

static int close_sorter(void **state) {
  unknot_sorter_free(*state);
  return device.closes != (device.opens > 0 && device.open_status == UNKNOT_OK);
}

/* Sorts copies of a chain, and returns the backend that did it. */
static unknot_backend sort_chains(unknot_sorter *sorter, unknot_order order, const uint32_t *chain, size_t count) {
  unknot_sort_task tasks[COPIES];
  for (size_t i = 0; i < count; i++)
    tasks[i] = (unknot_sort_task){.graph = {NODES, NODES - 1, chain, chain + 1}, .nodes = result};
  memset(result, 0, sizeof result);
  assert_int_equal(unknot_sorter_sort(sorter, order, tasks, count, NULL), UNKNOT_OK);
  if (unknot_sorter_backend(sorter) == UNKNOT_BACKEND_CPU) assert_same_nodes(result, chain, NODES);
  return unknot_sorter_backend(sorter);
}

static void cuda_is_refused_without_a_device(void **state) {
  (void)state;
  /* This hides any device that the machine has. */
  assert_int_equal(setenv("CUDA_VISIBLE_DEVICES", "-1", 1), 0);
  unknot_sorter *sorter = NULL;
  unknot_error error;
  assert_int_equal(unknot_sorter_new(UNKNOT_BACKEND_CUDA, &sorter, &error), UNKNOT_NO_DEVICE);
  assert_null(sorter);
  assert_int_equal(error.status, UNKNOT_NO_DEVICE);
  assert_non_null(strstr(error.message, "cannot use CUDA: "));
  assert_int_equal(unknot_sorter_new((unknot_backend)3, &sorter, &error), UNKNOT_INVALID_ARGUMENT);
}

static void auto_does_not_start_the_device_for_nothing(void **state) {
  assert_int_equal(sort_chains(*state, UNKNOT_ORDER_STABLE, shuffled, 2), UNKNOT_BACKEND_CPU);
  assert_int_equal(sort_chains(*state, UNKNOT_ORDER_STABLE, ascending, COPIES), UNKNOT_BACKEND_CPU);
  assert_int_equal(device.opens, 0);
}

static void a_nearly_sorted_graph_is_priced_as_staying_in_the_cache(void **state) {
  (void)state;
  for (uint32_t i = 0; i < NODES; i++) ascending[i] = i ^ 1U;
  unknot_sort_task tasks[COPIES];
  for (size_t i = 0; i < COPIES; i++)
    tasks[i] = (unknot_sort_task){.graph = {NODES, NODES - 1, ascending, ascending + 1}};
  assert_int_equal(uk_device_level_budget(&(uk_sort_job){UNKNOT_ORDER_STABLE, tasks, COPIES, 0}, false), 0);
}

static void auto_starts_the_device_once_and_then_gives_it_smaller_work(void **state) {
  assert_int_equal(sort_chains(*state, UNKNOT_ORDER_STABLE, shuffled, COPIES), UNKNOT_BACKEND_CUDA);
  assert_int_equal(sort_chains(*state, UNKNOT_ORDER_LEVELS, shuffled, 2), UNKNOT_BACKEND_CUDA);
  assert_int_equal(sort_chains(*state, UNKNOT_ORDER_KAHN, shuffled, 2), UNKNOT_BACKEND_CPU);
  assert_int_equal(device.opens, 1);
}

static void auto_falls_back_without_a_device(void **state) {
  device.open_status = UNKNOT_NO_DEVICE;
  for (int call = 0; call < 2; call++)
    assert_int_equal(sort_chains(*state, UNKNOT_ORDER_STABLE, shuffled, COPIES), UNKNOT_BACKEND_CPU);
  assert_int_equal(device.opens, 1);
}

static void auto_falls_back_on_any_failure_and_gives_up_only_on_a_fault(void **state) {
  assert_int_equal(sort_chains(*state, UNKNOT_ORDER_STABLE, shuffled, COPIES), UNKNOT_BACKEND_CUDA);
  const unknot_status failures[] = {UNKNOT_OUT_OF_MEMORY, UNKNOT_UNSUPPORTED, UNKNOT_DEVICE_ERROR, UNKNOT_OK};
  for (size_t i = 0; i < 4; i++) {
    device.sort_status = failures[i];
    assert_int_equal(sort_chains(*state, UNKNOT_ORDER_STABLE, shuffled, 2), UNKNOT_BACKEND_CPU);
  }
  assert_int_equal(device.sorts, 4);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(cuda_is_refused_without_a_device),
      cmocka_unit_test(a_nearly_sorted_graph_is_priced_as_staying_in_the_cache),
      cmocka_unit_test_setup_teardown(auto_does_not_start_the_device_for_nothing, open_sorter, close_sorter),
      cmocka_unit_test_setup_teardown(auto_starts_the_device_once_and_then_gives_it_smaller_work, open_sorter,
                                      close_sorter),
      cmocka_unit_test_setup_teardown(auto_falls_back_without_a_device, open_sorter, close_sorter),
      cmocka_unit_test_setup_teardown(auto_falls_back_on_any_failure_and_gives_up_only_on_a_fault, open_sorter,
                                      close_sorter),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
