/* Components, shortest cycles and reachability, against a table of all distances. */
#include "graph/graph.h"
#include "reference.h"

static small_graph graph;
static uint32_t offsets[MAX_NODES + 1];
static uint32_t grouped[MAX_EDGES];
static const uk_csr outgoing = {offsets, grouped};
static uint32_t component[MAX_NODES];

/* Returns how many components it has. */
static uint32_t make_graph(uint64_t seed) {
  seed_random(seed);
  random_graph(&graph, seed % 10 == 0 ? MAX_NODES : 40, random_below(12));
  uk_csr_fill(outgoing, graph.from, graph.edges.edge_count, graph.edges.node_count);
  uint32_t count = 0;
  assert_int_equal(uk_graph_components(&graph.edges, outgoing, component, &count), UNKNOT_OK);
  return count;
}

static void groups_are_complete_and_ascending(void **state) {
  (void)state;
  uk_csr_fill(outgoing, (uint32_t[]){2, 0, 2, 3, 0}, 5, 5);
  assert_same_nodes(offsets, (uint32_t[]){0, 2, 2, 4, 5, 5}, 6);
  assert_same_nodes(grouped, (uint32_t[]){1, 4, 0, 2, 3}, 5);
}

static void components_are_the_nodes_that_reach_each_other(void **state) {
  (void)state;
  for (uint64_t seed = 0; seed < 500; seed++) {
    uint32_t count = make_graph(seed);
    uint32_t distinct = 0;
    for (uint32_t a = 0; a < graph.edges.node_count; a++) {
      bool first_member = true;
      for (uint32_t b = 0; b < a; b++) {
        assert_int_equal(component[a] == component[b], graph.distance[a][b] < FAR && graph.distance[b][a] < FAR);
        first_member &= component[a] != component[b];
      }
      assert_true(component[a] < count);
      distinct += first_member;
    }
    assert_int_equal(distinct, count);
    for (uint32_t i = 0; i < graph.edges.edge_count; i++)
      assert_true(component[graph.from[i]] <= component[graph.to[i]]);
  }
}

static void cycles_are_closed_and_shortest(void **state) {
  (void)state;
  uint32_t via[MAX_NODES];
  memset(via, 0xff, sizeof via);
  for (uint64_t seed = 0; seed < 500; seed++) {
    make_graph(seed);
    for (uint32_t edge = 0; edge < graph.edges.edge_count; edge++) {
      if (component[graph.from[edge]] != component[graph.to[edge]]) continue;
      uint32_t walk[MAX_NODES];
      uint32_t length = uk_graph_shortest_cycle(&graph.edges, outgoing, component, edge, via, walk);
      assert_int_equal(length, graph.distance[graph.to[edge]][graph.from[edge]] + 1);
      assert_int_equal(walk[length - 1], edge);
      for (uint32_t i = 0; i < length; i++) assert_int_equal(graph.to[walk[i]], graph.from[walk[(i + 1) % length]]);
      for (uint32_t node = 0; node < MAX_NODES; node++) assert_int_equal(via[node], UK_NO_EDGE);
    }
  }
}

static void reachability_is_right_for_every_pair(void **state) {
  (void)state;
  static uint32_t from[MAX_NODES * MAX_NODES];
  static uint32_t to[MAX_NODES * MAX_NODES];
  static bool reaches[MAX_NODES * MAX_NODES];
  for (uint64_t seed = 0; seed < 500; seed++) {
    make_graph(seed);
    uint32_t nodes = graph.edges.node_count;
    uint32_t count = seed % 4 == 0 ? nodes * nodes : random_below(nodes * 2);
    random_permutation(from, nodes * nodes);
    for (uint32_t i = 0; i < count; i++) {
      to[i] = from[i] % nodes;
      from[i] /= nodes;
    }
    assert_int_equal(uk_graph_reaches(&graph.edges, &(unknot_edges){nodes, count, from, to}, reaches), UNKNOT_OK);
    for (uint32_t i = 0; i < count; i++) assert_int_equal(reaches[i], graph.distance[from[i]][to[i]] < FAR);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(groups_are_complete_and_ascending),
      cmocka_unit_test(components_are_the_nodes_that_reach_each_other),
      cmocka_unit_test(cycles_are_closed_and_shortest),
      cmocka_unit_test(reachability_is_right_for_every_pair),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
