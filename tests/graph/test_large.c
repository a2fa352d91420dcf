/* Graphs large enough for the CPU backend's buckets and threads, held against the definitions of the orders. */
#include "graph/backend.h"
#include "reference.h"

/* The count of nodes fills no whole number of buckets. */
enum { LEVELS = 7, WIDTH = 20011, NODES = LEVELS * WIDTH, EDGES = 3 * (NODES - WIDTH) };

static uint32_t from[EDGES], to[EDGES], names[NODES], result[NODES];
static uint32_t level[NODES], latest[NODES], earliest[NODES];

/* The edges come level by level, so that one pass over them finds each key. Every fifth has a hub at one end. */
static int make_graph(void **state) {
  (void)state;
  seed_random(1);
  random_permutation(names, NODES);
  for (uint32_t i = 0; i < NODES; i++) {
    level[names[i]] = i / WIDTH;
    latest[i] = earliest[i] = i;
  }
  for (uint32_t i = 0; i < EDGES; i++) {
    uint32_t consumer = WIDTH + (i / 3), first = consumer / WIDTH * WIDTH;
    from[i] = names[first - WIDTH + (i % 5 == 0 ? 0 : random_below(WIDTH))];
    to[i] = names[i % 15 == 1 ? first : consumer];
    if (latest[from[i]] > latest[to[i]]) latest[to[i]] = latest[from[i]];
  }
  for (uint32_t i = EDGES; i-- > 0;)
    if (earliest[to[i]] < earliest[from[i]]) earliest[from[i]] = earliest[to[i]];
  return 0;
}

static unknot_sort_task sort_on(unsigned threads, unknot_order order) {
  uk_backend *cpu = NULL;
  assert_int_equal(uk_cpu_open(threads, &cpu, NULL), UNKNOT_OK);
  unknot_sort_task task = {.graph = {NODES, EDGES, from, to}, .nodes = result};
  assert_int_equal(cpu->sort(cpu, &(uk_sort_job){order, &task, 1, 0}, NULL), UNKNOT_OK);
  cpu->close(cpu);
  return task;
}

static bool comes_before(unknot_order order, uint32_t a, uint32_t b) {
  if (order == UNKNOT_ORDER_STABLE && earliest[a] != earliest[b]) return earliest[a] < earliest[b];
  if (order == UNKNOT_ORDER_STABLE && latest[a] != latest[b]) return latest[a] < latest[b];
  return level[a] != level[b] ? level[a] < level[b] : a < b;
}

static void any_number_of_threads_gives_the_defined_order(void **state) {
  (void)state;
  for (unsigned threads = 1; threads <= 5; threads += 2) {
    for (unknot_order order = UNKNOT_ORDER_STABLE; order <= UNKNOT_ORDER_LEVELS; order++) {
      assert_int_equal(sort_on(threads, order).count, NODES);
      for (uint32_t i = 1; i < NODES; i++) assert_true(comes_before(order, result[i - 1], result[i]));
    }
  }
}

static void threads_leave_the_kahn_order_alone(void **state) {
  (void)state;
  static uint32_t expected[NODES];
  sort_on(1, UNKNOT_ORDER_KAHN);
  memcpy(expected, result, sizeof result);
  assert_int_equal(sort_on(4, UNKNOT_ORDER_KAHN).count, NODES);
  assert_same_nodes(result, expected, NODES);
}

static void threads_find_the_nodes_of_a_cycle(void **state) {
  (void)state;
  size_t edge = EDGES / 2;
  from[0] = to[edge];
  to[0] = from[edge];
  unknot_sort_task task = sort_on(4, UNKNOT_ORDER_STABLE);
  assert_true(task.cyclic);
  assert_int_equal(task.count, 2);
  assert_same_nodes(result, from[0] < to[0] ? (uint32_t[]){from[0], to[0]} : (uint32_t[]){to[0], from[0]}, 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup(any_number_of_threads_gives_the_defined_order, make_graph),
      cmocka_unit_test_setup(threads_leave_the_kahn_order_alone, make_graph),
      cmocka_unit_test_setup(threads_find_the_nodes_of_a_cycle, make_graph),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
