/* Interned names: each distinct byte string is stored once and known by a small dense number. */
#ifndef UK_BASE_NAMES_H
#define UK_BASE_NAMES_H

#include "base/text.h"

/* 0 is the empty name. */
typedef uint32_t uk_name;

typedef struct uk_names {
  uk_arena *arena;
  UK_LIST(const char *) texts; /* each follows its 32-bit length, and a NUL follows it */
  struct uk_name_slot *slots;
  uint32_t slot_mask;
  uint64_t seed;
  uint64_t expected; /* a reader's guess at the final count, which saves growing the table step by step */
  char *pool;
  size_t pool_left, pool_size;
  struct uk_name_fetch {
    uint32_t hash;
    uk_name name;
  } fetches[16]; /* the latest prefetches, which later ones take a step further */
  uint32_t fetch_count;
  uint32_t cold_hits; /* of names that had likely left the cache: many if the nodes are shuffled, else few */
} uk_names;

void uk_names_init(uk_names *self, uk_arena *arena);
uk_name uk_intern(uk_names *self, uk_bytes bytes);
/* UK_NONE if the name is not there. */
uk_name uk_names_find(const uk_names *self, uk_bytes bytes);

/* Interning in two steps, so that the cache misses of several names overlap: the first starts to fetch the slot. */
uint32_t uk_names_prefetch(uk_names *self, uk_bytes bytes);
uk_name uk_intern_hashed(uk_names *self, uk_bytes bytes, uint32_t hash);

static inline uk_bytes uk_names_bytes(const uk_names *self, uk_name name) {
  uint32_t length = 0;
  memcpy(&length, self->texts.at[name] - sizeof length, sizeof length);
  return (uk_bytes){self->texts.at[name], length};
}

/* A number for each name, 0 until set, for as long as names are still being added. Start with {.arena = arena}. */
typedef struct uk_name_marks {
  uk_arena *arena;
  uint32_t *at;
  uint32_t capacity;
} uk_name_marks;

static inline uint32_t uk_name_marked(const uk_name_marks *self, uk_name name) {
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the capacity is 0 until there is room */
  return name < self->capacity ? self->at[name] : 0;
}
/* Sets the name's mark and returns what it was. */
uint32_t uk_name_mark(uk_name_marks *self, uk_name name, uint32_t mark);

#endif
