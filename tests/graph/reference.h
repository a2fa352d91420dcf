/* Seeded random graphs, and slow, plain answers about them to hold the library against. */
#ifndef UK_TESTS_GRAPH_REFERENCE_H
#define UK_TESTS_GRAPH_REFERENCE_H

#include "unknot.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { MAX_NODES = 160, MAX_EDGES = 640, FAR = 1000 };

typedef struct small_graph {
  unknot_edges edges; /* points into the arrays below */
  uint32_t from[MAX_EDGES];
  uint32_t to[MAX_EDGES];
  uint16_t distance[MAX_NODES][MAX_NODES]; /* in edges; 0 from a node to itself, FAR if there is no path */
} small_graph;

void seed_random(uint64_t seed);
uint32_t random_below(uint32_t bound);
void random_permutation(uint32_t *nodes, uint32_t count);

/* Sorted, nearly sorted or shuffled, with repeated edges. Each of `stray_edges` may close a cycle. */
void random_graph(small_graph *graph, uint32_t max_nodes, uint32_t stray_edges);
void measure_distances(small_graph *graph);

/* The nodes on or between cycles, ascending. Returns how many. */
uint32_t reference_tangle(const small_graph *graph, uint32_t *nodes);
/* An order by its definition, for a graph with no cycle. */
void reference_order(const small_graph *graph, unknot_order order, uint32_t *nodes);

bool has_edge(const unknot_edges *graph, uint32_t from, uint32_t to);
void assert_same_nodes(const uint32_t *actual, const uint32_t *expected, uint32_t count);

#endif
