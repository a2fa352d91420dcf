/* The three orders and the trimming of cycles, against their definitions. */
#include "reference.h"

static const unknot_order orders[] = {UNKNOT_ORDER_STABLE, UNKNOT_ORDER_LEVELS, UNKNOT_ORDER_KAHN};
static small_graph graph;

static void random_graphs_match_the_definitions(void **state) {
  (void)state;
  unknot_sorter *sorter = NULL;
  assert_int_equal(unknot_sorter_new(UNKNOT_BACKEND_CPU, &sorter, NULL), UNKNOT_OK);
  unsigned cyclic = 0;
  for (uint64_t seed = 0; seed < 2000; seed++) {
    seed_random(seed);
    random_graph(&graph, seed % 20 == 0 ? MAX_NODES : 30, seed % 3 == 0 ? random_below(6) : 0);
    uint32_t expected[MAX_NODES];
    uint32_t tangled = reference_tangle(&graph, expected);
    cyclic += tangled > 0;
    for (size_t i = 0; i < 3; i++) {
      uint32_t nodes[MAX_NODES];
      unknot_sort_task task = {.graph = graph.edges, .nodes = nodes};
      assert_int_equal(unknot_sorter_sort(sorter, orders[i], &task, 1, NULL), UNKNOT_OK);
      assert_int_equal(task.cyclic, tangled > 0);
      assert_int_equal(task.count, tangled > 0 ? tangled : graph.edges.node_count);
      if (!tangled) reference_order(&graph, orders[i], expected);
      assert_same_nodes(nodes, expected, task.count);
    }
  }
  assert_in_range(cyclic, 200, 700);
  unknot_sorter_free(sorter);
}

static void stable_moves_a_late_producer_up_to_its_first_consumer(void **state) {
  (void)state;
  unknot_edges edges = {6, 5, (uint32_t[]){0, 5, 4, 1, 4}, (uint32_t[]){1, 4, 2, 2, 3}};
  uint32_t nodes[6];
  uint32_t count = 0;
  assert_int_equal(unknot_toposort(&edges, UNKNOT_ORDER_STABLE, nodes, &count), UNKNOT_OK);
  assert_int_equal(count, 6);
  assert_same_nodes(nodes, (uint32_t[]){0, 1, 5, 4, 2, 3}, 6);
}

static void toposort_gives_a_simple_cycle(void **state) {
  (void)state;
  for (uint64_t seed = 0; seed < 1000; seed++) {
    seed_random(seed);
    random_graph(&graph, 30, 4);
    uint32_t nodes[MAX_NODES];
    bool cyclic = reference_tangle(&graph, nodes) > 0;
    uint32_t count = 0;
    assert_int_equal(unknot_toposort(&graph.edges, orders[seed % 3], nodes, &count), cyclic ? UNKNOT_CYCLE : UNKNOT_OK);
    if (!cyclic) continue;
    assert_true(count > 0);
    assert_int_equal(count, graph.distance[nodes[0]][nodes[count - 1]] + 1);
    for (uint32_t i = 0; i < count; i++) assert_true(has_edge(&graph.edges, nodes[i], nodes[(i + 1) % count]));
  }
}

static void a_cyclic_graph_does_not_spoil_its_batch(void **state) {
  (void)state;
  uint32_t nodes[2][3];
  unknot_sort_task tasks[] = {{.graph = {3, 2, (uint32_t[]){1, 1}, (uint32_t[]){1, 2}}, .nodes = nodes[0]},
                              {.graph = {0}},
                              {.graph = {3, 2, (uint32_t[]){2, 1}, (uint32_t[]){1, 0}}, .nodes = nodes[1]}};
  assert_int_equal(unknot_sorter_sort(NULL, UNKNOT_ORDER_LEVELS, tasks, 3, NULL), UNKNOT_OK);
  assert_true(tasks[0].cyclic && tasks[0].count == 1 && nodes[0][0] == 1);
  assert_true(!tasks[1].cyclic && tasks[1].count == 0);
  assert_true(!tasks[2].cyclic && tasks[2].count == 3);
  assert_same_nodes(nodes[1], (uint32_t[]){2, 1, 0}, 3);
}

/* Large enough for the prefetching loops, and deep enough to overflow the stack of anything recursive. */
static void a_long_shuffled_chain_has_one_order(void **state) {
  (void)state;
  enum { COUNT = 300000 };
  static uint32_t chain[COUNT + 1];
  static uint32_t nodes[COUNT];
  seed_random(1);
  random_permutation(chain, COUNT);
  chain[COUNT] = chain[0];
  uint32_t count = 0;
  for (size_t i = 0; i < 3; i++) {
    unknot_edges line = {COUNT, COUNT - 1, chain, chain + 1};
    assert_int_equal(unknot_toposort(&line, orders[i], nodes, &count), UNKNOT_OK);
    assert_same_nodes(nodes, chain, COUNT);
  }
  unknot_edges ring = {COUNT, COUNT, chain, chain + 1};
  assert_int_equal(unknot_toposort(&ring, UNKNOT_ORDER_STABLE, nodes, &count), UNKNOT_CYCLE);
  assert_int_equal(count, COUNT);
}

static void a_late_hub_goes_first(void **state) {
  (void)state;
  enum { COUNT = 100001 };
  static uint32_t from[COUNT];
  static uint32_t to[COUNT];
  static uint32_t nodes[COUNT];
  seed_random(2);
  random_permutation(to, COUNT - 1);
  for (uint32_t i = 0; i < COUNT; i++) from[i] = COUNT - 1;
  for (size_t i = 0; i < 3; i++) {
    uint32_t count = 0;
    assert_int_equal(unknot_toposort(&(unknot_edges){COUNT, COUNT - 1, from, to}, orders[i], nodes, &count), UNKNOT_OK);
    for (uint32_t place = 0; place < COUNT; place++) assert_int_equal(nodes[place], (place + COUNT - 1) % COUNT);
  }
}

static void bad_arguments_are_named(void **state) {
  (void)state;
  uint32_t nodes[2];
  unknot_error error;
  unknot_sort_task task = {.graph = {2, 2, (uint32_t[]){0, 1}, (uint32_t[]){1, 2}}, .nodes = nodes};
  assert_int_equal(unknot_sorter_sort(NULL, UNKNOT_ORDER_STABLE, &task, 1, &error), UNKNOT_INVALID_ARGUMENT);
  assert_string_equal(error.message, "graph 0 has 2 nodes, but its edge 1 goes from 1 to 2");
  task.graph.edge_count = 1;
  assert_int_equal(unknot_sorter_sort(NULL, (unknot_order)3, &task, 1, &error), UNKNOT_INVALID_ARGUMENT);
  assert_int_equal(unknot_sorter_sort(NULL, UNKNOT_ORDER_STABLE, NULL, 1, &error), UNKNOT_INVALID_ARGUMENT);
  uint32_t count = 7;
  assert_int_equal(unknot_toposort(&task.graph, UNKNOT_ORDER_STABLE, NULL, &count), UNKNOT_INVALID_ARGUMENT);
  assert_int_equal(count, 0);
  task.graph.to = NULL;
  assert_int_equal(unknot_toposort(&task.graph, UNKNOT_ORDER_STABLE, nodes, &count), UNKNOT_INVALID_ARGUMENT);
  assert_int_equal(unknot_toposort(NULL, UNKNOT_ORDER_STABLE, nodes, &count), UNKNOT_INVALID_ARGUMENT);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(random_graphs_match_the_definitions),
      cmocka_unit_test(stable_moves_a_late_producer_up_to_its_first_consumer),
      cmocka_unit_test(toposort_gives_a_simple_cycle),
      cmocka_unit_test(a_cyclic_graph_does_not_spoil_its_batch),
      cmocka_unit_test(a_long_shuffled_chain_has_one_order),
      cmocka_unit_test(a_late_hub_goes_first),
      cmocka_unit_test(bad_arguments_are_named),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
