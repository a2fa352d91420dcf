/* Finds the word that a mistyped one was meant to be. */
#ifndef UK_BASE_SUGGEST_H
#define UK_BASE_SUGGEST_H

#include "base/text.h"

/* Start with only `word` set. */
typedef struct uk_suggestion {
  uk_bytes word;
  const char *best; /* NULL while no candidate is close */
  size_t distance;
} uk_suggestion;

/* Makes `candidate` the best, if it is close to the word and closer than any before it. */
void uk_suggest(uk_suggestion *self, const char *candidate);

#endif
