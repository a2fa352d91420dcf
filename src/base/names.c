#include "base/names.h"

/* Pools stay just under a power of two, so that with its header a large one fits in whole huge pages. */
enum { FIRST_SLOTS = 256, FIRST_POOL = 2040, LAST_POOL = 8192 * FIRST_POOL, WARM_NAMES = 4096 };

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

static uint64_t short_word(uk_bytes bytes) {
  const unsigned char *at = (const unsigned char *)bytes.at;
  if (bytes.length < 4) return bytes.length ? at[0] | at[bytes.length / 2] << 8 | at[bytes.length - 1] << 16 : 0;
  uint32_t head = 0, tail = 0;
  memcpy(&head, at, sizeof head);
  memcpy(&tail, at + bytes.length - sizeof tail, sizeof tail);
  return (uint64_t)head << 32 | tail;
}

/* Every byte counts: exporters' names share long prefixes and suffixes, and differ only in the middle. Four words are
 * mixed side by side, and the last four overlap as needed, so that usual lengths take the same branches. */
static inline uint32_t hash_of(const uk_names *self, uk_bytes bytes) {
  const uint64_t odd = 0xd6e8feb86659fd93U;
  uint64_t a = self->seed + bytes.length * odd;
  if (bytes.length < 8) return (uint32_t)(mix(a, short_word(bytes)) * odd >> 32);
  uint64_t b = ~a, c = a + odd, d = a - odd;
  const char *at = bytes.at, *last = at + bytes.length - 8;
  for (; last - at > 24; at += 32) {
    a = mix(a, word_at(at));
    b = mix(b, word_at(at + 8));
    c = mix(c, word_at(at + 16));
    d = mix(d, word_at(at + 24));
  }
  size_t room = bytes.length - 8;
  a = mix(a, word_at(last - UK_MIN(room, 24)));
  b = mix(b, word_at(last - UK_MIN(room, 16)));
  c = mix(c, word_at(last - UK_MIN(room, 8)));
  d = mix(d, word_at(last));
  return (uint32_t)((mix(a * odd, b) + mix(c * odd, d) * 3) * odd >> 32);
}

static inline uk_name_slot *slot_of(const uk_names *self, uk_bytes bytes, uint32_t hash) {
  for (uint32_t i = hash;; i++) {
    uk_name_slot *slot = &self->slots[i & self->slot_mask];
    if (!slot->name || (slot->hash == hash && uk_bytes_equal(uk_names_bytes(self, slot->name), bytes))) return slot;
  }
}

static size_t room_in(size_t slots) { return slots / 8 * 5; }

/* What is expected is only a guess, so it is trusted for a few doublings at a time. */
static void grow_slots(uk_names *self) {
  size_t old_count = (size_t)self->slot_mask + 1, count = 2 * old_count;
  while (room_in(count) < self->expected && count < 8 * old_count) count *= 2;
  uk_name_slot *old = self->slots;
  self->slots = UK_NEW(self->arena, uk_name_slot, count);
  self->slot_mask = (uint32_t)(count - 1);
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
  UK_FETCH_AHEAD(self->texts, self->texts.count);
  UK_FETCH_NEXT(self->pool + UK_MIN(self->pool_left, 1024));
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

/* The name in one of the first slots for `hash`, or 0. It has no branch to mispredict. */
static inline uk_name likely_name(const uk_names *self, uint32_t hash) {
  uk_name_slot first = self->slots[hash & self->slot_mask], second = self->slots[(hash + 1) & self->slot_mask];
  return (first.name * (first.hash == hash)) + (second.name * (second.hash == hash && first.hash != hash));
}

/* A known name takes two more loads, each depending on the one before. This starts one each for two earlier hashes. */
static inline void prefetch_texts(uk_names *self, uint32_t hash) {
  struct uk_name_fetch *fetch = &self->fetches[self->fetch_count++ % UK_COUNT(self->fetches)];
  __builtin_prefetch(self->texts.at[fetch->name] - sizeof(uint32_t));
  *fetch = (struct uk_name_fetch){hash, likely_name(self, fetch->hash)};
  __builtin_prefetch(&self->texts.at[fetch->name]);
}

uint32_t uk_names_prefetch(uk_names *self, uk_bytes bytes) {
  uint32_t hash = hash_of(self, bytes);
  __builtin_prefetch(&self->slots[hash & self->slot_mask]);
  __builtin_prefetch(&self->slots[(hash + 3) & self->slot_mask]); /* a probe often runs into the next line */
  if (self->cold_hits > self->texts.count / 32) prefetch_texts(self, hash);
  return hash;
}

uk_name uk_intern_hashed(uk_names *self, uk_bytes bytes, uint32_t hash) {
  if (!bytes.length) return 0;
  uk_name_slot *slot = slot_of(self, bytes, hash);
  if (slot->name) {
    /* The first names, such as operators, stay in the cache, and the latest are still there. */
    self->cold_hits += slot->name > WARM_NAMES && slot->name + WARM_NAMES < self->texts.count;
    return slot->name;
  }
  uk_name name = store(self, bytes);
  *slot = (uk_name_slot){hash, name};
  if (name > room_in(self->slot_mask)) grow_slots(self);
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
