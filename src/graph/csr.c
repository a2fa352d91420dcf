/* Grouping and sorting numbers. */
#include "graph/graph.h"
#include "graph/scratch.h"

#include <string.h>

void uk_csr_fill(uk_csr csr, const uint32_t *keys, uint32_t count, uint32_t group_count) {
  memset(csr.offsets, 0, ((size_t)group_count + 1) * sizeof *csr.offsets);
  for (uint32_t i = 0; i < count; i++) csr.offsets[keys[i]]++;
  for (uint32_t group = 0; group < group_count; group++) csr.offsets[group + 1] += csr.offsets[group];
  /* Filling each group from its end leaves its offset at its start. */
  for (uint32_t i = count; i-- > 0;) csr.edges[--csr.offsets[keys[i]]] = i;
}

static int compare_ids(const void *left, const void *right) {
  uint32_t a = *(const uint32_t *)left;
  uint32_t b = *(const uint32_t *)right;
  return (a > b) - (a < b);
}

void uk_ids_sort(uint32_t *ids, size_t count) {
  enum { SHORT_LIST = 24 };
  if (count > SHORT_LIST) {
    qsort(ids, count, sizeof *ids, compare_ids);
    return;
  }
  for (size_t i = 1; i < count; i++) {
    uint32_t id = ids[i];
    size_t place = i;
    for (; place > 0 && ids[place - 1] > id; place--) ids[place] = ids[place - 1];
    ids[place] = id;
  }
}
