#include "base/suggest.h"

enum { MAX_LENGTH = 40, MAX_DISTANCE = 2, MIN_PREFIX = 4 };

/* How many insertions, deletions, replacements and swaps of neighbours turn one into the other, in any letter case. */
static size_t distance_between(uk_bytes a, uk_bytes b) {
  size_t table[MAX_LENGTH + 1][MAX_LENGTH + 1];
  for (size_t i = 0; i <= a.length; i++) {
    for (size_t j = 0; j <= b.length; j++) {
      size_t *cell = &table[i][j];
      *cell = UK_MAX(i, j);
      if (i == 0 || j == 0) continue;
      *cell = UK_MIN(table[i - 1][j], table[i][j - 1]) + 1;
      *cell = UK_MIN(*cell, table[i - 1][j - 1] + (uk_lower(a.at[i - 1]) != uk_lower(b.at[j - 1])));
      if (i > 1 && j > 1 && a.at[i - 1] == b.at[j - 2] && a.at[i - 2] == b.at[j - 1])
        *cell = UK_MIN(*cell, table[i - 2][j - 2] + 1);
    }
  }
  return table[a.length][b.length];
}

void uk_suggest(uk_suggestion *self, const char *candidate) {
  uk_bytes word = self->word, other = uk_bytes_of(candidate);
  if (word.length > MAX_LENGTH || other.length > MAX_LENGTH) return;
  size_t distance = distance_between(word, other);
  bool is_prefix = word.length >= MIN_PREFIX && strncmp(candidate, word.at, word.length) == 0;
  bool is_close = is_prefix || distance <= UK_MIN(MAX_DISTANCE, other.length / 3);
  if (!is_close || (self->best && distance >= self->distance)) return;
  self->best = candidate;
  self->distance = distance;
}
