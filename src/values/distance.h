/* How far apart the elements of two tensors are. */
#ifndef UK_VALUES_DISTANCE_H
#define UK_VALUES_DISTANCE_H

#include "values/pass.h"

/* Elements are the same if they are the same number, in whatever types. A NaN equals any NaN, and -0 is not 0. */
typedef struct uk_distance {
  uint64_t differing;  /* how many elements, */
  uint64_t first;      /* and the index of the first */
  uint64_t not_finite; /* of those, how many are a NaN or an infinity on either side */
  double largest;      /* absolute difference among the others */
} uk_distance;

/* Its result is a uk_distance. */
extern const uk_measure uk_measure_distance;

#endif
