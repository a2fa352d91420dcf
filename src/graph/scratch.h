/* Arrays of node and edge numbers. */
#ifndef UK_GRAPH_SCRATCH_H
#define UK_GRAPH_SCRATCH_H

#include <stdint.h>
#include <stdlib.h>

/* Room for `count` numbers, or NULL for lack of memory. The count is 64 bits wide so that a sum of node and edge
 * counts cannot wrap where size_t has 32. */
static inline uint32_t *uk_ids_new(uint64_t count) {
  if (count >= PTRDIFF_MAX / sizeof(uint32_t)) return NULL;
  return (uint32_t *)malloc(((size_t)count + 1) * sizeof(uint32_t));
}

/* Cuts the next `count` numbers off a block. */
static inline uint32_t *uk_ids_take(uint32_t **block, size_t count) {
  uint32_t *taken = *block;
  *block += count;
  return taken;
}

void uk_ids_sort(uint32_t *ids, size_t count);

#endif
