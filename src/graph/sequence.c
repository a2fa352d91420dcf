#include "graph/sequence.h"

/* A new label takes no more of a gap than this, so that appending never runs out of room. */
#define WIDEST_STEP (UINT64_C(1) << 32U)

static uk_place *place_of(uk_sequence *self, uint32_t node) {
  return node == UK_SEQUENCE_END ? &self->end : &self->places[node];
}

static uint64_t distance(const uk_place *from, const uk_place *to) {
  return from == to ? UINT64_MAX : to->label - from->label;
}

/* Spreads out the shortest run after `start` that is sparse enough, which leaves a free label next to `start`. */
static void make_room(uk_sequence *self, const uk_place *start) {
  uint64_t length = 1;
  const uk_place *stop = place_of(self, start->next);
  for (; distance(start, stop) <= length * length; length++) stop = place_of(self, stop->next);
  uint64_t step = distance(start, stop) / length;
  uint64_t label = start->label;
  for (uk_place *place = place_of(self, start->next); place != stop; place = place_of(self, place->next)) {
    label += step;
    place->label = label;
  }
}

void uk_sequence_insert(uk_sequence *self, uint32_t node, uint32_t after) {
  uk_place *previous = place_of(self, after);
  uk_place *next = place_of(self, previous->next);
  make_room(self, previous);
  uint64_t step = distance(previous, next) / 2;
  self->places[node] = (uk_place){previous->label + (step < WIDEST_STEP ? step : WIDEST_STEP), after, previous->next};
  previous->next = node;
  next->previous = node;
}

void uk_sequence_remove(uk_sequence *self, uint32_t node) {
  const uk_place *place = &self->places[node];
  place_of(self, place->previous)->next = place->next;
  place_of(self, place->next)->previous = place->previous;
}
