/* One pass over the elements of many tensors, or of many pairs of them, in memory that does not grow with their size.
 * Large ones are read in pieces, on the threads that their source offers, with progress and a chance to cancel. */
#ifndef UK_VALUES_PASS_H
#define UK_VALUES_PASS_H

#include "values/storage.h"

/* Elements that follow each other, of one tensor or of both of a pair. */
typedef struct uk_slice {
  const uk_storage *storages;
  const char *bytes[2];
  uint64_t first; /* the index of the first */
  size_t count;
  uint64_t times; /* more than 1 for one element that fills the rest of the tensor */
} uk_slice;

/* What a pass works out. A result of all zeros is that of no element. */
typedef struct uk_measure {
  uint32_t tensors; /* 1, or 2 for pairs with as many elements each */
  size_t result_size;
  /* Adds a slice to the result. It runs on any thread. */
  void (*take)(void *result, const uk_slice *slice);
  /* Adds the result of later elements. */
  void (*merge)(void *result, const void *later);
} uk_measure;

/* Gets a tensor's result, or else the reason that it could not be read. Neither lasts past the call. */
typedef void uk_deliver(void *context, uint32_t key, const void *result, const char *obstacle);

typedef struct uk_pass uk_pass;

uk_pass *uk_pass_new(uk_job *job, const uk_measure *measure, uk_deliver *deliver, void *context);
/* Reads a small tensor at once, and leaves a large one for uk_pass_finish. The storages need not last. */
void uk_pass_add(uk_pass *self, const uk_storage *storages, uint32_t key);
/* Frees the pass too. */
void uk_pass_finish(uk_pass *self);

#endif
