/* What one look at each of a tensor's elements tells. */
#ifndef UK_VALUES_STATISTICS_H
#define UK_VALUES_STATISTICS_H

#include "values/pass.h"

/* The elements of one kind. */
typedef struct uk_occurrences {
  uint64_t count, first; /* the latter in row-major order */
} uk_occurrences;

typedef struct uk_statistics {
  uint64_t count, finite, zeros;
  double lowest, highest; /* of the finite ones, if there are any */
  uk_occurrences nans, infinities;
  uint64_t negative_infinities;
  /* The finite ones that float16 would turn into an infinity, and those other than 0 that it would turn into 0. */
  uk_occurrences overflowing;
  uint64_t vanishing;
} uk_statistics;

/* Its result is a uk_statistics. */
extern const uk_measure uk_measure_statistics;

/* Adds the next element, `times` over. */
void uk_statistics_add(uk_statistics *self, double number, uint64_t times);
/* Those of the same tensor, once it has been cast to float16. */
uk_statistics uk_statistics_in_float16(uk_statistics self);

#endif
