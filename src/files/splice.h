/* Writes pieces of a source to an open file, in little memory. */
#ifndef UK_FILES_SPLICE_H
#define UK_FILES_SPLICE_H

#include "unknot.h"

/* Counts the bytes of a job that may write several files. */
typedef struct uk_meter {
  uint64_t done;
  uint64_t total;
  void *context;
  bool (*progress)(void *context, uint64_t done, uint64_t total); /* optional; false cancels */
} uk_meter;

typedef struct uk_splice {
  const unknot_source *source;
  const unknot_file *file; /* the file behind `source`, or NULL */
  const unknot_piece *pieces;
  size_t count;
} uk_splice;

uint64_t uk_splice_length(const uk_splice *self);
/* Whether the pieces are just the source over again. */
bool uk_splice_is_copy(const uk_splice *self);
/* `name` is what messages call the output. Fails if the source's file has changed since it was opened. */
unknot_status uk_splice_write(const uk_splice *self, int output, const char *name, uk_meter *meter,
                              unknot_error *error);

#endif
