/* A list of nodes that tells which of two comes first in constant time, wherever nodes are inserted
 * (Dietz and Sleator, "Two algorithms for maintaining order in a list", 1987). */
#ifndef UK_GRAPH_SEQUENCE_H
#define UK_GRAPH_SEQUENCE_H

#include <stdint.h>

/* The list is a ring, and this stands between its last node and its first. */
#define UK_SEQUENCE_END UINT32_MAX

typedef struct uk_place {
  uint64_t label; /* rises round the ring, modulo 2^64 */
  uint32_t previous;
  uint32_t next;
} uk_place;

typedef struct uk_sequence {
  uk_place end;
  uk_place *places; /* by node; the owner allocates them */
} uk_sequence;

static inline uk_sequence uk_sequence_empty(void) {
  return (uk_sequence){.end = {.previous = UK_SEQUENCE_END, .next = UK_SEQUENCE_END}};
}

/* Smaller for earlier nodes. Any insertion may change it. */
static inline uint64_t uk_sequence_rank(const uk_sequence *self, uint32_t node) {
  return self->places[node].label - self->end.label;
}

/* Takes amortized logarithmic time. `after` may be UK_SEQUENCE_END, for the front. */
void uk_sequence_insert(uk_sequence *self, uint32_t node, uint32_t after);
void uk_sequence_remove(uk_sequence *self, uint32_t node);

#endif
