/* Reachability for many pairs: one bit for each of 64 sources is swept along the graph of components. */
#include "graph/graph.h"
#include "graph/scratch.h"

#include <string.h>

enum { SOURCES_PER_SWEEP = 64 };

typedef struct condensation {
  uint32_t count;      /* of components */
  uint32_t *component; /* of each node */
  uint32_t *offsets;   /* component c feeds targets[offsets[c]] up to targets[offsets[c + 1]] */
  uint32_t *targets;
} condensation;

/* `keys` is scratch for edge_count entries. */
static unknot_status condense(condensation *self, const unknot_edges *graph, uint32_t *keys) {
  uk_csr csr = {self->offsets, self->targets};
  uk_csr_fill(csr, graph->from, graph->edge_count, graph->node_count);
  unknot_status status = uk_graph_components(graph, csr, self->component, &self->count);
  if (status != UNKNOT_OK) return status;
  for (uint32_t i = 0; i < graph->edge_count; i++) keys[i] = self->component[graph->from[i]];
  uk_csr_fill(csr, keys, graph->edge_count, self->count);
  for (uint32_t i = 0; i < graph->edge_count; i++) self->targets[i] = self->component[graph->to[self->targets[i]]];
  return UNKNOT_OK;
}

/* Spreads the bits over the components from `first` to `last`. Edges only lead to later components. */
static void sweep(const condensation *self, uint64_t *bits, uint32_t first, uint32_t last) {
  for (uint32_t source = first; source < last; source++) {
    if (bits[source] == 0) continue;
    for (uint32_t i = self->offsets[source]; i < self->offsets[source + 1]; i++)
      if (self->targets[i] <= last) bits[self->targets[i]] |= bits[source];
  }
}

/* Answers the first questions of `open`, which is sorted by source, with one sweep. Returns how many. */
static uint32_t answer_some(const condensation *self, const unknot_edges *questions, const uint32_t *open,
                            uint32_t open_count, uint64_t *bits, bool *reaches) {
  uint32_t first = self->component[questions->from[open[0]]];
  uint32_t last = first;
  uint32_t taken = 0;
  for (unsigned sources = 0; taken < open_count; taken++) {
    uint32_t source = self->component[questions->from[open[taken]]];
    uint32_t target = self->component[questions->to[open[taken]]];
    if (bits[source] == 0) {
      if (sources == SOURCES_PER_SWEEP) break;
      bits[source] = UINT64_C(1) << sources++;
    }
    if (target > last) last = target;
  }
  sweep(self, bits, first, last);
  uint32_t previous = first;
  uint64_t bit = 1;
  for (uint32_t i = 0; i < taken; i++) {
    uint32_t source = self->component[questions->from[open[i]]];
    if (source != previous) bit <<= 1U;
    previous = source;
    reaches[open[i]] = (bits[self->component[questions->to[open[i]]]] & bit) != 0;
  }
  memset(bits + first, 0, ((size_t)last - first + 1) * sizeof *bits);
  return taken;
}

static unknot_status answer(const condensation *self, const unknot_edges *questions, bool *reaches) {
  uint32_t count = questions->edge_count;
  uint32_t *block = uk_ids_new((2 * (uint64_t)count) + self->count + 2);
  uint64_t *bits = calloc((size_t)self->count + 1, sizeof *bits);
  unknot_status status = block && bits ? UNKNOT_OK : UNKNOT_OUT_OF_MEMORY;
  if (status == UNKNOT_OK) {
    /* The numbering settles a question unless its source comes first. The settled ones form a last group. */
    uint32_t *keys = block;
    uk_csr by_source = {.edges = block + count, .offsets = block + (2 * (size_t)count)};
    for (uint32_t i = 0; i < count; i++) {
      uint32_t source = self->component[questions->from[i]];
      uint32_t target = self->component[questions->to[i]];
      reaches[i] = source == target;
      keys[i] = source < target ? source : self->count;
    }
    uk_csr_fill(by_source, keys, count, self->count + 1);
    uint32_t open_count = by_source.offsets[self->count];
    for (uint32_t done = 0; done < open_count;)
      done += answer_some(self, questions, by_source.edges + done, open_count - done, bits, reaches);
  }
  free(bits);
  free(block);
  return status;
}

unknot_status uk_graph_reaches(const unknot_edges *graph, const unknot_edges *questions, bool *reaches) {
  if (questions->edge_count == 0) return UNKNOT_OK;
  uint32_t *block = uk_ids_new((2 * ((uint64_t)graph->node_count + graph->edge_count)) + 1);
  if (!block) return UNKNOT_OUT_OF_MEMORY;
  uint32_t *rest = block;
  condensation condensed = {0};
  condensed.component = uk_ids_take(&rest, graph->node_count);
  condensed.offsets = uk_ids_take(&rest, (size_t)graph->node_count + 1);
  condensed.targets = uk_ids_take(&rest, graph->edge_count);
  unknot_status status = condense(&condensed, graph, rest);
  if (status == UNKNOT_OK) status = answer(&condensed, questions, reaches);
  free(block);
  return status;
}
