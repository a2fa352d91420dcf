/* Reads a caller's source through a window that widens while reading is sequential, and narrows after a skip. */
#ifndef UK_BASE_SOURCE_H
#define UK_BASE_SOURCE_H

#include "base/text.h"

/* The bytes from `start` up to `end`. */
typedef struct uk_span {
  uint64_t start, end;
} uk_span;

typedef struct uk_source {
  uk_arena *arena;
  unknot_source from;
  const char *window;
  uint64_t window_start, window_end;
  char *buffer;
  size_t step;
  struct uk_text_index *text; /* set once the file is known to be in protobuf's text format */
} uk_source;

void uk_source_init(uk_source *self, uk_arena *arena, const unknot_source *from);
void uk_source_slide(uk_source *self, uint64_t offset, size_t length);

/* `length` bytes of the file, at most UK_MAX_NAME. They last until a peek that the window does not hold. */
static inline const char *uk_source_peek(uk_source *self, uint64_t offset, size_t length) {
  if (offset < self->window_start || offset + length > self->window_end) uk_source_slide(self, offset, length);
  return self->window + (offset - self->window_start);
}

/* Lets the caller cancel work that reads nothing. Call it every few milliseconds. */
void uk_source_poll(uk_source *self);
/* Copies a span of any length. */
void uk_source_copy(uk_source *self, uk_span span, char *destination);
/* Makes the window the whole file, for good. The caller has bounded its length. */
uk_bytes uk_source_load(uk_source *self);
/* Whether two spans hold the same bytes. */
bool uk_source_equal(uk_source *self, uk_span a, uk_span b);

#endif
