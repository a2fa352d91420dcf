#include "reference.h"

static uint64_t random_state;

void seed_random(uint64_t seed) { random_state = seed; }

uint32_t random_below(uint32_t bound) {
  random_state = (random_state * 6364136223846793005U) + 1442695040888963407U;
  return (uint32_t)(((random_state >> 32U) * bound) >> 32U);
}

static void swap(uint32_t *a, uint32_t *b) {
  uint32_t kept = *a;
  *a = *b;
  *b = kept;
}

void random_permutation(uint32_t *nodes, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    nodes[i] = i;
    swap(&nodes[i], &nodes[random_below(i + 1)]);
  }
}

void measure_distances(small_graph *graph) {
  uint32_t count = graph->edges.node_count;
  for (uint32_t a = 0; a < count; a++)
    for (uint32_t b = 0; b < count; b++) graph->distance[a][b] = FAR;
  for (uint32_t i = 0; i < graph->edges.edge_count; i++) graph->distance[graph->from[i]][graph->to[i]] = 1;
  for (uint32_t a = 0; a < count; a++) graph->distance[a][a] = 0;
  for (uint32_t via = 0; via < count; via++)
    for (uint32_t a = 0; a < count; a++)
      for (uint32_t b = 0; b < count && graph->distance[a][via] < FAR; b++)
        if (graph->distance[a][via] + graph->distance[via][b] < graph->distance[a][b])
          graph->distance[a][b] = (uint16_t)(graph->distance[a][via] + graph->distance[via][b]);
}

void random_graph(small_graph *graph, uint32_t max_nodes, uint32_t stray_edges) {
  uint32_t count = random_below(max_nodes + 1);
  uint32_t name[MAX_NODES];
  for (uint32_t i = 0; i < count; i++) name[i] = i;
  uint32_t swaps = random_below(2) ? random_below(3) : 2 * count;
  for (uint32_t i = 0; i < swaps && count > 0; i++) swap(&name[random_below(count)], &name[random_below(count)]);

  uint32_t forward_edges = count < 2 ? 0 : random_below(3 * count);
  uint32_t edge_count = count == 0 ? 0 : forward_edges + stray_edges;
  uint32_t span = 1 + random_below(count);
  for (uint32_t i = 0; i < edge_count; i++) {
    uint32_t from = random_below(i < forward_edges ? count - 1 : count);
    uint32_t room = count - 1 - from;
    uint32_t to = i < forward_edges ? from + 1 + random_below(span < room ? span : room) : random_below(count);
    graph->from[i] = name[from];
    graph->to[i] = name[to];
  }
  graph->edges = (unknot_edges){count, edge_count, graph->from, graph->to};
  measure_distances(graph);
}

uint32_t reference_tangle(const small_graph *graph, uint32_t *nodes) {
  uint32_t count = 0;
  for (uint32_t node = 0; node < graph->edges.node_count; node++) {
    bool after_cycle = false;
    bool before_cycle = false;
    for (uint32_t i = 0; i < graph->edges.edge_count; i++) {
      if (graph->distance[graph->to[i]][graph->from[i]] == FAR) continue;
      after_cycle |= graph->distance[graph->from[i]][node] < FAR;
      before_cycle |= graph->distance[node][graph->from[i]] < FAR;
    }
    if (after_cycle && before_cycle) nodes[count++] = node;
  }
  return count;
}

static void first_in_first_out(const small_graph *graph, uint32_t *nodes) {
  uint32_t waiting[MAX_NODES] = {0};
  uint32_t count = 0;
  for (uint32_t i = 0; i < graph->edges.edge_count; i++) waiting[graph->to[i]]++;
  for (uint32_t node = 0; node < graph->edges.node_count; node++)
    if (waiting[node] == 0) nodes[count++] = node;
  for (uint32_t head = 0; head < count; head++)
    for (uint32_t consumer = 0; consumer < graph->edges.node_count; consumer++)
      for (uint32_t i = 0; i < graph->edges.edge_count && graph->distance[nodes[head]][consumer] == 1; i++)
        if (graph->from[i] == nodes[head] && graph->to[i] == consumer && --waiting[consumer] == 0)
          nodes[count++] = consumer;
}

static uint64_t sort_key(const small_graph *graph, unknot_order order, uint32_t node, uint32_t level) {
  uint64_t earliest = 0;
  uint64_t latest = graph->edges.node_count - 1;
  while (order == UNKNOT_ORDER_STABLE && graph->distance[node][earliest] == FAR) earliest++;
  while (order == UNKNOT_ORDER_STABLE && graph->distance[latest][node] == FAR) latest--;
  return (((((earliest * FAR) + latest) * FAR) + level) * FAR) + node;
}

void reference_order(const small_graph *graph, unknot_order order, uint32_t *nodes) {
  if (order == UNKNOT_ORDER_KAHN) {
    first_in_first_out(graph, nodes);
    return;
  }
  uint32_t count = graph->edges.node_count;
  uint32_t level[MAX_NODES] = {0};
  for (uint32_t round = 0; round < count; round++)
    for (uint32_t i = 0; i < graph->edges.edge_count; i++)
      if (level[graph->to[i]] <= level[graph->from[i]]) level[graph->to[i]] = level[graph->from[i]] + 1;
  uint64_t key[MAX_NODES];
  for (uint32_t node = 0; node < count; node++) key[node] = sort_key(graph, order, node, level[node]);
  for (uint32_t node = 0; node < count; node++) {
    uint32_t place = 0;
    for (uint32_t other = 0; other < count; other++) place += key[other] < key[node];
    nodes[place] = node;
  }
}

bool has_edge(const unknot_edges *graph, uint32_t from, uint32_t to) {
  for (uint32_t i = 0; i < graph->edge_count; i++)
    if (graph->from[i] == from && graph->to[i] == to) return true;
  return false;
}

void assert_same_nodes(const uint32_t *actual, const uint32_t *expected, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (actual[i] != expected[i]) fail_msg("place %u of %u holds node %u, not %u", i, count, actual[i], expected[i]);
}
