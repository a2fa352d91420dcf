/* A hash table of ids, whose keys lie elsewhere. Zero is empty. */
#ifndef UK_INFER_TABLE_H
#define UK_INFER_TABLE_H

#include "base/text.h"

typedef struct uk_table {
  uk_pair *slots; /* a hash, and an id plus one */
  uint32_t count, capacity;
} uk_table;

static inline uint64_t uk_mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
  return hash ^ (hash >> 29);
}
uint64_t uk_mix_bytes(uint64_t hash, uk_bytes bytes);

/* The next id with this hash, or UK_NONE. `*probe` starts at 0. */
static inline uint32_t uk_table_next(const uk_table *self, uint64_t hash, uint32_t *probe) {
  if (self->count == 0) return UK_NONE;
  for (uint32_t key = (uint32_t)(hash >> 32);;) {
    uk_pair slot = self->slots[(key + (*probe)++) & (self->capacity - 1)];
    if (slot.item == 0 || slot.key == key) return slot.item - 1;
  }
}

#define UK_EACH_MATCH(id, table, hash)                                                                                 \
  for (uint32_t id##_probe = 0, id; ((id) = uk_table_next(table, hash, &id##_probe)) != UK_NONE;)

void uk_table_add(uk_arena *arena, uk_table *self, uint64_t hash, uint32_t id);

#endif
