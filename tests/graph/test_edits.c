/* Long random edit sequences against a plain list of edges that is judged from scratch after every edit.
 * The linker sends the library's allocations through the wrappers below, so that edits also meet a lack of memory. */
#include "reference.h"

static unsigned failing_allocation; /* counts down to the one that fails; 0 for none */

static bool allocation_fails(void) { return failing_allocation > 0 && --failing_allocation == 0; }

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names. */
void *__real_malloc(size_t size);
void *__real_realloc(void *block, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_realloc(void *block, size_t size);
void *__wrap_malloc(size_t size) { return allocation_fails() ? NULL : __real_malloc(size); }
void *__wrap_realloc(void *block, size_t size) { return allocation_fails() ? NULL : __real_realloc(block, size); }
/* NOLINTEND(bugprone-reserved-identifier) */

enum { MAX_IDS = 48, MAX_BATCH = 4 };

typedef struct model {
  uint32_t id_count;
  bool alive[MAX_IDS];
  uint32_t edge_count;
  unknot_edge edges[MAX_EDGES];
} model;

/* The edges that the order must respect, with their distances. */
static const small_graph *constraints_of(const model *plain) {
  static small_graph graph;
  graph.edges = (unknot_edges){plain->id_count, 0, graph.from, graph.to};
  for (uint32_t i = 0; i < plain->edge_count; i++) {
    if (plain->edges[i].kind == UNKNOT_EDGE_LOOP_BACK) continue;
    graph.from[graph.edges.edge_count] = plain->edges[i].from;
    graph.to[graph.edges.edge_count++] = plain->edges[i].to;
  }
  measure_distances(&graph);
  return &graph;
}

static bool is_cyclic(const small_graph *graph) {
  for (uint32_t i = 0; i < graph->edges.edge_count; i++)
    if (graph->distance[graph->to[i]][graph->from[i]] < FAR) return true;
  return false;
}

static uint32_t edge_key(unknot_edge edge) { return (((edge.from * MAX_IDS) + edge.to) * 3) + edge.kind; }

static void assert_same_fan(const unknot_graph *graph, const model *plain, bool incoming) {
  int surplus[MAX_IDS * MAX_IDS * 3] = {0};
  for (uint32_t i = 0; i < plain->edge_count; i++) surplus[edge_key(plain->edges[i])]++;
  uint32_t total = 0;
  for (uint32_t node = 0; node < plain->id_count; node++) {
    unknot_edge fan[MAX_EDGES];
    uint32_t count = (incoming ? unknot_graph_fan_in : unknot_graph_fan_out)(graph, node, fan, MAX_EDGES);
    for (uint32_t i = 0; i < count; i++) {
      assert_int_equal(incoming ? fan[i].to : fan[i].from, node);
      assert_true(surplus[edge_key(fan[i])]-- > 0);
      assert_true(i == 0 || edge_key(fan[i - 1]) <= edge_key(fan[i]));
    }
    total += count;
  }
  assert_int_equal(total, plain->edge_count);
}

static void assert_same_graph(const unknot_graph *graph, const model *plain) {
  assert_int_equal(unknot_graph_edge_count(graph), plain->edge_count);
  assert_same_fan(graph, plain, true);
  assert_same_fan(graph, plain, false);
  uint32_t order[MAX_IDS];
  uint32_t place[MAX_IDS] = {0};
  uint32_t count = unknot_graph_order(graph, order, MAX_IDS);
  for (uint32_t i = 0; i < count; i++) {
    assert_int_equal(place[order[i]], 0);
    place[order[i]] = i + 1;
  }
  for (uint32_t node = 0; node < MAX_IDS; node++) {
    assert_int_equal(place[node] > 0, plain->alive[node]);
    assert_int_equal(unknot_graph_has_node(graph, node), plain->alive[node]);
  }
  for (uint32_t i = 0; i < plain->edge_count; i++)
    assert_true(plain->edges[i].kind == UNKNOT_EDGE_LOOP_BACK ||
                place[plain->edges[i].from] < place[plain->edges[i].to]);
}

static uint32_t random_node(const model *plain) {
  for (;;) {
    uint32_t node = random_below(plain->id_count);
    if (plain->alive[node]) return node;
  }
}

static unknot_edge random_edge(const model *plain) {
  uint32_t from = random_node(plain);
  uint32_t to = random_node(plain);
  return (unknot_edge){from, to, random_below(5) % 3};
}

static unknot_status add_edges(unknot_graph *graph, model *plain, uint32_t count) {
  unknot_edge *edges = &plain->edges[plain->edge_count];
  for (uint32_t i = 0; i < count; i++) edges[i] = random_edge(plain);
  plain->edge_count += count;
  return count > 1 ? unknot_graph_add_edges(graph, edges, count, NULL)
                   : unknot_graph_add_edge(graph, edges->from, edges->to, edges->kind, NULL);
}

static unknot_status remove_node(unknot_graph *graph, model *plain, uint32_t node) {
  plain->alive[node] = false;
  for (uint32_t i = plain->edge_count; i-- > 0;)
    if (plain->edges[i].from == node || plain->edges[i].to == node) plain->edges[i] = plain->edges[--plain->edge_count];
  return unknot_graph_remove_node(graph, node, NULL);
}

static unknot_status change_edge(unknot_graph *graph, model *plain, uint32_t choice) {
  unknot_edge *edge = &plain->edges[random_below(plain->edge_count)];
  unknot_edge old = *edge;
  uint32_t node = random_node(plain);
  if (choice == 0) {
    for (uint32_t i = 0; i < plain->edge_count; i++)
      if (plain->edges[i].from == old.from && plain->edges[i].to != node) plain->edges[i].from = node;
    return unknot_graph_redirect_consumers(graph, old.from, node, NULL);
  }
  if (choice == 1) {
    edge->from = node;
    return unknot_graph_redirect_input(graph, old.to, old.from, node, old.kind, NULL);
  }
  *edge = plain->edges[--plain->edge_count];
  return unknot_graph_remove_edge(graph, old.from, old.to, old.kind, NULL);
}

/* Makes one edit of both. The plain list takes it whatever comes of it. */
static unknot_status random_edit(unknot_graph *graph, model *plain) {
  uint32_t node_count = unknot_graph_order(graph, NULL, 0);
  uint32_t choice = random_below(100);
  if (plain->id_count < MAX_IDS && (node_count < 4 || choice < 4)) {
    plain->alive[plain->id_count++] = true;
    return unknot_graph_add_nodes(graph, 1, NULL, NULL);
  }
  if (choice == 4 && node_count > 4) return remove_node(graph, plain, random_node(plain));
  if (random_below(3 * node_count) < plain->edge_count) return change_edge(graph, plain, random_below(3));
  return add_edges(graph, plain, choice < 20 ? MAX_BATCH : 1);
}

static void assert_path_is_a_cycle(const unknot_graph *graph, const small_graph *wanted) {
  uint32_t path[MAX_IDS];
  uint32_t length = unknot_graph_path(graph, path, MAX_IDS);
  assert_in_range(length, 1, MAX_IDS);
  for (uint32_t i = 0; i < length; i++) assert_true(has_edge(&wanted->edges, path[i], path[(i + 1) % length]));
}

static unknot_status check_edit(unknot_graph *graph, model *plain) {
  uint32_t before[MAX_IDS];
  uint32_t count = unknot_graph_order(graph, before, MAX_IDS);
  model wanted = *plain;
  bool starved = random_below(4) == 0;
  failing_allocation = starved ? 1 + random_below(5) : 0;
  unknot_status status = random_edit(graph, &wanted);
  bool allocation_failed = starved && failing_allocation == 0;
  failing_allocation = 0;

  const small_graph *constraints = constraints_of(&wanted);
  unknot_status expected = is_cyclic(constraints) ? UNKNOT_CYCLE : UNKNOT_OK;
  assert_int_equal(status, allocation_failed ? UNKNOT_OUT_OF_MEMORY : expected);
  if (status == UNKNOT_CYCLE) assert_path_is_a_cycle(graph, constraints);
  if (status == UNKNOT_OK) {
    *plain = wanted;
  } else {
    uint32_t after[MAX_IDS];
    assert_int_equal(unknot_graph_order(graph, after, MAX_IDS), count);
    assert_same_nodes(after, before, count);
  }
  assert_same_graph(graph, plain);
  return status;
}

/* Returns whether a random set could be fused. */
static bool check_fusion(unknot_graph *graph, const model *plain) {
  uint32_t nodes[5];
  bool member[MAX_IDS] = {0};
  uint32_t count = random_below(6);
  for (uint32_t i = 0; i < count; i++) {
    nodes[i] = random_node(plain);
    member[nodes[i]] = true;
  }
  const small_graph *constraints = constraints_of(plain);
  bool reenters = false;
  for (uint32_t other = 0; other < plain->id_count; other++)
    for (uint32_t i = 0; i < count * count && !member[other]; i++)
      reenters |=
          constraints->distance[nodes[i / count]][other] < FAR && constraints->distance[other][nodes[i % count]] < FAR;
  assert_int_equal(unknot_graph_can_fuse(graph, nodes, count, NULL), reenters ? UNKNOT_CYCLE : UNKNOT_OK);
  if (!reenters) return true;
  uint32_t path[MAX_IDS];
  uint32_t length = unknot_graph_path(graph, path, MAX_IDS);
  assert_in_range(length, 3, MAX_IDS);
  for (uint32_t i = 0; i < length; i++) {
    assert_int_equal(member[path[i]], i == 0 || i == length - 1);
    assert_true(i == 0 || has_edge(&constraints->edges, path[i - 1], path[i]));
  }
  return false;
}

static void random_edits_match_a_rebuild(void **state) {
  (void)state;
  unsigned outcomes[UNKNOT_OUT_OF_MEMORY + 1] = {0};
  unsigned fusions[2] = {0};
  for (uint64_t seed = 0; seed < 25; seed++) {
    seed_random(seed);
    unknot_graph *graph = unknot_graph_new();
    model plain = {0};
    for (unsigned step = 0; step < 2000; step++) {
      outcomes[check_edit(graph, &plain)]++;
      if (step % 4 == 3 && plain.id_count > 0) fusions[check_fusion(graph, &plain)]++;
    }
    unknot_graph_free(graph);
  }
  assert_true(outcomes[UNKNOT_OK] > 1000 && outcomes[UNKNOT_CYCLE] > 1000 && outcomes[UNKNOT_OUT_OF_MEMORY] > 100);
  assert_true(fusions[false] > 1000 && fusions[true] > 1000);
}

static unknot_graph *new_chain(uint32_t count) {
  unknot_graph *graph = unknot_graph_new();
  assert_int_equal(unknot_graph_add_nodes(graph, count, NULL, NULL), UNKNOT_OK);
  for (uint32_t node = 1; node < count; node++)
    assert_int_equal(unknot_graph_add_edge(graph, node - 1, node, UNKNOT_EDGE_DATA, NULL), UNKNOT_OK);
  return graph;
}

/* Every new node lands in the same gap of the order, which uses up its labels again and again. */
static void splicing_into_one_spot_keeps_the_order(void **state) {
  (void)state;
  enum { COUNT = 50000 };
  static uint32_t order[COUNT];
  unknot_graph *graph = new_chain(2);
  for (uint32_t i = 2; i < COUNT; i++) {
    uint32_t node = 0;
    assert_int_equal(unknot_graph_add_nodes(graph, 1, &node, NULL), UNKNOT_OK);
    assert_int_equal(unknot_graph_add_edge(graph, 0, node, UNKNOT_EDGE_DATA, NULL), UNKNOT_OK);
    assert_int_equal(unknot_graph_redirect_consumers(graph, 0, node, NULL), UNKNOT_OK);
  }
  for (uint32_t node = 2; node < COUNT; node++) {
    assert_int_equal(unknot_graph_add_edge(graph, node - 1, node, UNKNOT_EDGE_CONTROL, NULL), UNKNOT_CYCLE);
    assert_int_equal(unknot_graph_add_edge(graph, node, node - 1, UNKNOT_EDGE_CONTROL, NULL), UNKNOT_OK);
  }
  assert_int_equal(unknot_graph_order(graph, order, COUNT), COUNT);
  for (uint32_t i = 0; i < COUNT; i++) assert_int_equal(order[i], (COUNT - i) % COUNT);
  unknot_graph_free(graph);
}

static void failures_say_why(void **state) {
  (void)state;
  unknot_graph *graph = new_chain(20);
  unknot_error error;
  assert_int_equal(unknot_graph_add_edge(graph, 2, 0, UNKNOT_EDGE_CONTROL, &error), UNKNOT_CYCLE);
  assert_string_equal(error.message, "the edit would close a cycle: 0 -> 1 -> 2 -> 0");
  assert_int_equal(unknot_graph_can_fuse(graph, (uint32_t[]){5, 3}, 2, &error), UNKNOT_CYCLE);
  assert_string_equal(error.message, "a path leaves the nodes and comes back: 3 -> 4 -> 5");
  assert_int_equal(unknot_graph_add_edge(graph, 19, 0, UNKNOT_EDGE_DATA, &error), UNKNOT_CYCLE);
  assert_non_null(strstr(error.message, "-> 15 -> (4 more) -> 0"));
  assert_int_equal(unknot_graph_remove_edge(graph, 0, 1, UNKNOT_EDGE_CONTROL, &error), UNKNOT_INVALID_ARGUMENT);
  assert_string_equal(error.message, "there is no control edge from node 0 to node 1");
  assert_int_equal(unknot_graph_remove_node(graph, 7, &error), UNKNOT_OK);
  assert_int_equal(unknot_graph_redirect_input(graph, 1, 0, 7, UNKNOT_EDGE_DATA, &error), UNKNOT_INVALID_ARGUMENT);
  assert_string_equal(error.message, "node 7 was removed");
  assert_int_equal(unknot_graph_add_edges(graph, (unknot_edge[]){{0, 2, 0}, {0, 20, 0}}, 2, &error),
                   UNKNOT_INVALID_ARGUMENT);
  assert_string_equal(error.message, "node 20 does not exist");
  assert_int_equal(unknot_graph_add_edge(graph, 0, 1, (unknot_edge_kind)3, &error), UNKNOT_INVALID_ARGUMENT);
  assert_int_equal(unknot_graph_add_nodes(graph, UINT32_MAX, NULL, &error), UNKNOT_OUT_OF_MEMORY);
  assert_int_equal(unknot_graph_remove_node(NULL, 0, &error), UNKNOT_INVALID_ARGUMENT);
  assert_int_equal(unknot_graph_edge_count(graph), 17);

  uint32_t too_small[1] = {99};
  assert_int_equal(unknot_graph_order(graph, too_small, 1), 19);
  assert_int_equal(unknot_graph_path(graph, too_small, 1), 20);
  assert_int_equal(too_small[0], 99);
  unknot_graph_free(graph);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(random_edits_match_a_rebuild),
      cmocka_unit_test(splicing_into_one_spot_keeps_the_order),
      cmocka_unit_test(failures_say_why),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
