/* Pairs off the items of two collections by equal keys, in constant time for each. A key is a list of numbers. */
#ifndef UK_COMPARE_MATCHER_H
#define UK_COMPARE_MATCHER_H

#include "base/names.h"

typedef struct uk_matcher {
  uk_arena *arena;
  uk_ids key; /* being built */
  uk_names keys;
  uk_name_marks latest; /* by key: its latest offer that is still open, counted from 1 */
  uk_pairs offers;      /* `key` is the offer before it with the same key */
} uk_matcher;

void uk_matcher_init(uk_matcher *self, uk_arena *arena);

static inline void uk_key_add(uk_matcher *self, uint32_t number) { UK_PUSH(self->arena, self->key, number); }

/* These two use up the key that was built. */
void uk_matcher_offer(uk_matcher *self, uint32_t item);
/* Takes the latest item that was offered with this key, or returns UK_NONE. */
uint32_t uk_matcher_claim(uk_matcher *self);

#endif
