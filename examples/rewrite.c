/* A rewriting tool keeps an unknot_graph beside its own model, and tries each edit on the graph first. */
#include <stdio.h>
#include <unknot.h>

enum { INPUT, CONV, RELU, ADD, CAST, NODE_COUNT };
static const char *const names[] = {"input", "conv", "relu", "add", "cast"};

/* `list` is unknot_graph_order or unknot_graph_path. */
static void show(const char *label, const unknot_graph *graph,
                 uint32_t (*list)(const unknot_graph *, uint32_t *, uint32_t)) {
  uint32_t nodes[NODE_COUNT];
  uint32_t count = list(graph, nodes, NODE_COUNT);
  printf("%s:", label);
  for (uint32_t i = 0; i < count; i++) printf(" %s", names[nodes[i]]);
  printf("\n");
}

int main(void) {
  const unknot_edge edges[] = {{INPUT, CONV, UNKNOT_EDGE_DATA},
                               {CONV, RELU, UNKNOT_EDGE_DATA},
                               {RELU, ADD, UNKNOT_EDGE_DATA},
                               {CONV, ADD, UNKNOT_EDGE_DATA}};
  unknot_graph *graph = unknot_graph_new();
  unknot_error error;
  /* Load the graph, then put a cast between conv and all that reads it. */
  if (unknot_graph_add_nodes(graph, NODE_COUNT, NULL, &error) != UNKNOT_OK ||
      unknot_graph_add_edges(graph, edges, 4, &error) != UNKNOT_OK ||
      unknot_graph_add_edge(graph, CONV, CAST, UNKNOT_EDGE_DATA, &error) != UNKNOT_OK ||
      unknot_graph_redirect_consumers(graph, CONV, CAST, &error) != UNKNOT_OK) {
    fprintf(stderr, "%s\n", error.message);
    unknot_graph_free(graph);
    return 1;
  }
  show("order", graph, unknot_graph_order);

  if (unknot_graph_add_edge(graph, RELU, CONV, UNKNOT_EDGE_CONTROL, NULL) == UNKNOT_CYCLE)
    show("conv cannot wait for relu", graph, unknot_graph_path);

  const uint32_t segment[] = {CAST, ADD};
  if (unknot_graph_can_fuse(graph, segment, 2, NULL) == UNKNOT_CYCLE)
    show("cast and add cannot be fused", graph, unknot_graph_path);

  unknot_graph_free(graph);
  return 0;
}
