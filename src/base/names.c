#include "base/names.h"

enum { FIRST_SLOTS = 256, FIRST_POOL = 2048, LAST_POOL = 4 * 1024 * 1024 };

typedef struct uk_name_slot {
  uint32_t hash;
  uk_name name; /* 0 in a free slot */
} uk_name_slot;

static uint64_t mix(uint64_t state, uint64_t word) {
  state = (state ^ word) * 0x9e3779b97f4a7c15U;
  return state ^ state >> 29;
}

static uint64_t word_at(const char *bytes) {
  uint64_t word = 0;
  memcpy(&word, bytes, sizeof word);
  return word;
}

/* Every byte counts: exporters' names share long prefixes and suffixes, and differ only in the middle. */
static inline uint32_t hash_of(const uk_names *self, uk_bytes bytes) {
  uint64_t state = self->seed + bytes.length;
  uint64_t last = 0;
  if (bytes.length >= 8) {
    for (size_t i = 0; i + 8 < bytes.length; i += 8) state = mix(state, word_at(bytes.at + i));
    last = word_at(bytes.at + bytes.length - 8);
  } else {
    for (size_t i = 0; i < bytes.length; i++) last = last << 8 | (unsigned char)bytes.at[i];
  }
  return (uint32_t)(mix(state, last) * 0xd6e8feb86659fd93U >> 32);
}

static inline uk_name_slot *slot_of(const uk_names *self, uk_bytes bytes, uint32_t hash) {
  for (uint32_t i = hash;; i++) {
    uk_name_slot *slot = &self->slots[i & self->slot_mask];
    if (!slot->name || (slot->hash == hash && uk_bytes_equal(uk_names_bytes(self, slot->name), bytes))) return slot;
  }
}

static void double_slots(uk_names *self) {
  size_t old_count = (size_t)self->slot_mask + 1;
  uk_name_slot *old = self->slots;
  self->slots = UK_NEW(self->arena, uk_name_slot, 2 * old_count);
  self->slot_mask = 2 * self->slot_mask + 1;
  for (size_t i = 0; i < old_count; i++) {
    if (!old[i].name) continue;
    uint32_t place = old[i].hash;
    while (self->slots[place & self->slot_mask].name) place++;
    self->slots[place & self->slot_mask] = old[i];
  }
  uk_release(old, old_count * sizeof *old);
}

static uk_name store(uk_names *self, uk_bytes bytes) {
  uint32_t length = (uint32_t)bytes.length;
  size_t needed = sizeof length + bytes.length + 1;
  if (needed > self->pool_left) {
    size_t size = UK_MAX(self->pool_size, needed);
    self->pool = UK_NEW(self->arena, char, size);
    self->pool_left = size;
    self->pool_size = UK_MIN(2 * size, LAST_POOL);
  }
  UK_PUSH(self->arena, self->texts, self->pool + sizeof length);
  memcpy(self->pool, &length, sizeof length);
  memcpy(self->pool + sizeof length, bytes.at, bytes.length);
  self->pool += needed;
  self->pool_left -= needed;
  return self->texts.count - 1;
}

void uk_names_init(uk_names *self, uk_arena *arena) {
  *self = (uk_names){.arena = arena, .slot_mask = FIRST_SLOTS - 1, .pool_size = FIRST_POOL};
  self->slots = UK_NEW(arena, uk_name_slot, FIRST_SLOTS);
  self->seed = mix((uintptr_t)self->slots, 0); /* no result depends on the hash, so it may vary from run to run */
  store(self, uk_bytes_of(""));
}

uint32_t uk_names_prefetch(const uk_names *self, uk_bytes bytes) {
  uint32_t hash = hash_of(self, bytes);
  __builtin_prefetch(&self->slots[hash & self->slot_mask]);
  return hash;
}

uk_name uk_intern_hashed(uk_names *self, uk_bytes bytes, uint32_t hash) {
  if (!bytes.length) return 0;
  uk_name_slot *slot = slot_of(self, bytes, hash);
  if (slot->name) return slot->name;
  uk_name name = store(self, bytes);
  *slot = (uk_name_slot){hash, name};
  if (name > self->slot_mask / 8 * 5) double_slots(self);
  return name;
}

uk_name uk_intern(uk_names *self, uk_bytes bytes) { return uk_intern_hashed(self, bytes, hash_of(self, bytes)); }

uk_name uk_names_find(const uk_names *self, uk_bytes bytes) {
  if (!bytes.length) return 0;
  uk_name name = slot_of(self, bytes, hash_of(self, bytes))->name;
  return name ? name : UK_NONE;
}

uint32_t uk_name_mark(uk_name_marks *self, uk_name name, uint32_t mark) {
  if (name >= self->capacity) {
    uint32_t old = self->capacity;
    self->at = uk_grow(self->arena, self->at, &self->capacity, (size_t)name + 1, sizeof *self->at);
    memset(self->at + old, 0, (self->capacity - old) * sizeof *self->at);
  }
  uint32_t was = self->at[name];
  self->at[name] = mark;
  return was;
}
