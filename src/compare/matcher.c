#include "compare/matcher.h"

void uk_matcher_init(uk_matcher *self, uk_arena *arena) {
  *self = (uk_matcher){.arena = arena, .latest.arena = arena};
  uk_names_init(&self->keys, arena);
}

static uk_bytes take_key(uk_matcher *self) {
  uk_bytes key = {(const char *)self->key.at, self->key.count * sizeof *self->key.at};
  self->key.count = 0;
  return key;
}

void uk_matcher_offer(uk_matcher *self, uint32_t item) {
  uint32_t earlier = uk_name_mark(&self->latest, uk_intern(&self->keys, take_key(self)), self->offers.count + 1);
  UK_PUSH(self->arena, self->offers, (uk_pair){earlier, item});
}

uint32_t uk_matcher_claim(uk_matcher *self) {
  uk_name key = uk_names_find(&self->keys, take_key(self));
  if (key >= self->latest.capacity || self->latest.at[key] == 0) return UK_NONE;
  uk_pair offer = self->offers.at[self->latest.at[key] - 1];
  self->latest.at[key] = offer.key;
  return offer.item;
}
