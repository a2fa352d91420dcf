/* A stored tensor's elements as little-endian bytes, however its file holds them. */
#ifndef UK_VALUES_STREAM_H
#define UK_VALUES_STREAM_H

#include "values/storage.h"

/* From front to back. Start with uk_stream_of. */
typedef struct uk_stream {
  uk_arena *arena;
  const uk_storage *storage;
  uk_cursor fields;
  uint64_t done;  /* bytes */
  uk_span rest;   /* of the present field, in the file, */
  uk_bytes held;  /* and what comes before that, in memory */
  uint64_t last;  /* number */
  bool has_ended; /* the list gave out, so all from there on is `last` */
} uk_stream;

static inline uk_stream uk_stream_of(uk_arena *arena, const uk_storage *storage) {
  return (uk_stream){.arena = arena, .storage = storage, .fields = storage->fields};
}

/* Copies the next `length` bytes, which are whole elements. Fails the job if the file cannot be read. */
void uk_stream_read(uk_stream *self, char *buffer, size_t length);
/* Once all has been read: whether a list had as many numbers as it should. */
bool uk_stream_fits(uk_stream *self);

/* Any bytes of a storage in extents: in `buffer`, or where they already lie. This uses no job, so any thread may call
 * it. If a read fails it returns NULL, and sets `failed` to that read. */
const char *uk_fetch_bytes(const uk_storage *storage, uint64_t start, size_t length, char *buffer, uk_extent *failed);
_Noreturn void uk_fail_to_read(const uk_model *model, uk_extent failed);

#endif
