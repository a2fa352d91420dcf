#include "infer/table.h"

uint64_t uk_mix_bytes(uint64_t hash, uk_bytes bytes) {
  uint64_t word = 0;
  size_t i = 0;
  for (; i + sizeof word <= bytes.length; i += sizeof word) {
    memcpy(&word, bytes.at + i, sizeof word);
    hash = uk_mix(hash, word);
  }
  for (word = 0; i < bytes.length; i++) word = word << 8 | (unsigned char)bytes.at[i];
  return uk_mix(hash, word ^ bytes.length << 24);
}

static void place(uk_table *self, uk_pair slot) {
  uint32_t at = slot.key;
  while (self->slots[at & (self->capacity - 1)].item) at++;
  self->slots[at & (self->capacity - 1)] = slot;
}

void uk_table_add(uk_arena *arena, uk_table *self, uint64_t hash, uint32_t id) {
  if (self->count >= self->capacity / 2) {
    uk_table old = *self;
    self->capacity = UK_MAX(2 * old.capacity, 32U);
    self->slots = UK_NEW(arena, uk_pair, self->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
      if (old.slots[i].item) place(self, old.slots[i]);
    uk_release(old.slots, old.capacity * sizeof *old.slots);
  }
  place(self, (uk_pair){(uint32_t)(hash >> 32), id + 1});
  self->count++;
}
