/* Times 100,000 local edits of a 100,000-node unknot_graph, against sorting the graph again after each.
 *
 * The graph is deep and narrow, like a model. An edit is one call on nodes a few places apart. The cost of sorting
 * again is estimated from a sample of the graph's states, on a sorter that keeps its buffers, and leaves out the time
 * to list the edges. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unknot.h>

enum { NODES = 100000, EDITS = 100000, SAMPLES = 50, WINDOW = 16, MAX_NODES = NODES + EDITS, MAX_EDGES = 4 * NODES };

typedef struct tally {
  unsigned edits;
  unsigned refused;
} tally;

static uint32_t random_below(uint32_t bound) {
  static uint64_t state = 1;
  state = (state * 6364136223846793005U) + 1442695040888963407U;
  return (uint32_t)(((state >> 32U) * bound) >> 32U);
}

static double cpu_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

static void require(bool condition, const char *what) {
  if (condition) return;
  fprintf(stderr, "failed: %s\n", what);
  exit(1);
}

static unknot_graph *make_graph(void) {
  static unknot_edge edges[2 * NODES];
  uint32_t count = 0;
  for (uint32_t node = 1; node < NODES; node++)
    for (int input = 0; input < 2; input++)
      edges[count++] = (unknot_edge){node - 1 - random_below(node < WINDOW ? node : WINDOW), node, UNKNOT_EDGE_DATA};
  unknot_graph *graph = unknot_graph_new();
  require(unknot_graph_add_nodes(graph, NODES, NULL, NULL) == UNKNOT_OK, "adding the nodes");
  require(unknot_graph_add_edges(graph, edges, count, NULL) == UNKNOT_OK, "adding the edges");
  return graph;
}

static void record(tally *total, unknot_status status) {
  require(status == UNKNOT_OK || status == UNKNOT_CYCLE, "an edit");
  total->edits++;
  total->refused += status == UNKNOT_CYCLE;
}

static void rewrite_somewhere(unknot_graph *graph, tally *total) {
  uint32_t node = WINDOW + random_below(NODES - (2 * WINDOW));
  uint32_t near = node - WINDOW + random_below((2 * WINDOW) + 1);
  unknot_edge inputs[WINDOW];
  uint32_t input_count = unknot_graph_fan_in(graph, node, inputs, WINDOW);
  if (input_count == 0 || input_count > WINDOW) return;
  unknot_edge input = inputs[random_below(input_count)];
  uint32_t added = 0;
  switch (random_below(4)) {
  case 0: record(total, unknot_graph_add_edge(graph, near, node, UNKNOT_EDGE_CONTROL, NULL)); break;
  case 1: record(total, unknot_graph_remove_edge(graph, input.from, node, input.kind, NULL)); break;
  case 2: record(total, unknot_graph_redirect_input(graph, node, input.from, near, input.kind, NULL)); break;
  default: /* a new node between this one and its consumers */
    record(total, unknot_graph_add_nodes(graph, 1, &added, NULL));
    record(total, unknot_graph_add_edge(graph, node, added, UNKNOT_EDGE_DATA, NULL));
    record(total, unknot_graph_redirect_consumers(graph, node, added, NULL));
  }
}

/* Uses `levels`, which is quicker than `stable` on a graph out of order. Also checks the order that was kept. */
static double time_full_sort(const unknot_graph *graph, unknot_sorter *sorter) {
  static uint32_t from[MAX_EDGES], to[MAX_EDGES], nodes[MAX_NODES], place[MAX_NODES];
  static unknot_edge outputs[MAX_EDGES];
  unknot_sort_task task = {.graph = {unknot_graph_order(graph, nodes, MAX_NODES), 0, from, to}, .nodes = nodes};
  for (uint32_t i = 0; i < task.graph.node_count; i++) place[nodes[i]] = i;
  for (uint32_t node = 0; node < task.graph.node_count; node++) {
    uint32_t count = unknot_graph_fan_out(graph, node, outputs, MAX_EDGES);
    for (uint32_t i = 0; i < count; i++) {
      require(place[node] < place[outputs[i].to], "the order that was kept");
      from[task.graph.edge_count] = node;
      to[task.graph.edge_count++] = outputs[i].to;
    }
  }
  double start = cpu_seconds();
  require(unknot_sorter_sort(sorter, UNKNOT_ORDER_LEVELS, &task, 1, NULL) == UNKNOT_OK && !task.cyclic, "a sort");
  return cpu_seconds() - start;
}

int main(void) {
  unknot_graph *graph = make_graph();
  unknot_sorter *sorter = NULL;
  require(unknot_sorter_new(UNKNOT_BACKEND_CPU, &sorter, NULL) == UNKNOT_OK, "making a sorter");
  tally total = {0};
  double editing = 0;
  double sorting = 0;
  for (unsigned sample = 1; sample <= SAMPLES; sample++) {
    double start = cpu_seconds();
    while (total.edits < sample * (EDITS / SAMPLES)) rewrite_somewhere(graph, &total);
    editing += cpu_seconds() - start;
    sorting += time_full_sort(graph, sorter);
  }
  printf("| Work | Times done | CPU time each |\n|---|--:|--:|\n");
  printf("| An edit that keeps %d nodes in order, or is refused | %u, with %u refused | %.2f µs |\n", NODES,
         total.edits, total.refused, 1e6 * editing / total.edits);
  printf("| Sorting the same graph again | %d | %.2f ms |\n", SAMPLES, 1e3 * sorting / SAMPLES);
  unknot_sorter_free(sorter);
  unknot_graph_free(graph);
  return 0;
}
