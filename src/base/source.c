#include "base/source.h"

#include "base/limits.h"

#include <inttypes.h>

enum { FIRST_STEP = 16 * 1024, LAST_STEP = UK_MAX_NAME };

void uk_source_init(uk_source *self, uk_arena *arena, const unknot_source *from) {
  *self = (uk_source){.arena = arena, .window = "", .step = FIRST_STEP};
  uk_require_argument(arena->job, from, "source");
  uk_read_options(arena->job, &self->from, sizeof self->from, from);
  if (!self->from.bytes && !self->from.read && self->from.length > 0)
    uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT, "a source needs either bytes or a read function");
  self->from.name = uk_bytes_copy(arena, uk_bytes_of(self->from.name ? self->from.name : "model")).at;
}

static void report_progress(uk_source *self, uint64_t done) {
  if (self->from.progress && !self->from.progress(self->from.context, done, self->from.length))
    uk_require(self->arena->job, UNKNOT_CANCELLED);
}

void uk_source_poll(uk_source *self) { report_progress(self, self->from.length); }

static void fetch(uk_source *self, uint64_t offset, char *destination, size_t length) {
  if (self->from.bytes)
    memcpy(destination, (const char *)self->from.bytes + offset, length);
  else if (!self->from.read(self->from.context, offset, destination, length))
    uk_fail(self->arena->job, UNKNOT_IO_ERROR,
            "reading failed at byte %" PRIu64 ": the file may have changed or shrunk while it was being read", offset);
  report_progress(self, offset + length);
}

void uk_source_slide(uk_source *self, uint64_t offset, size_t length) {
  bool sequential = offset >= self->window_start && offset < self->window_end + FIRST_STEP && self->window_end > 0;
  self->step = sequential ? UK_MIN(2 * self->step, LAST_STEP) : FIRST_STEP;
  size_t size = (size_t)UK_MIN(UK_MAX(self->step, length), self->from.length - offset);
  self->window_start = self->window_end = 0; /* a failed read leaves no half-filled window */
  if (self->from.bytes) {
    self->window = (const char *)self->from.bytes + offset;
    report_progress(self, offset + size);
  } else if (size > 0) {
    if (!self->buffer) self->buffer = UK_NEW(self->arena, char, (size_t)UK_MIN(LAST_STEP, self->from.length));
    self->window = self->buffer;
    fetch(self, offset, self->buffer, size);
  }
  self->window_start = offset;
  self->window_end = offset + size;
}

void uk_source_copy(uk_source *self, uk_span span, char *destination) {
  while (span.start < span.end) {
    size_t length = (size_t)UK_MIN(span.end - span.start, LAST_STEP);
    memcpy(destination, uk_source_peek(self, span.start, length), length);
    destination += length;
    span.start += length;
  }
}

uk_bytes uk_source_load(uk_source *self) {
  size_t length = (size_t)self->from.length;
  const char *whole = self->from.bytes;
  if (!whole) {
    char *copy = UK_NEW(self->arena, char, length);
    for (size_t done = 0; done < length; done += LAST_STEP)
      fetch(self, done, copy + done, UK_MIN(length - done, LAST_STEP));
    whole = copy;
  }
  self->window = whole;
  self->window_start = 0;
  self->window_end = length;
  return (uk_bytes){whole, length};
}

bool uk_source_equal(uk_source *self, uk_span a, uk_span b) {
  uint64_t length = a.end - a.start;
  bool equal = length == b.end - b.start;
  if (!equal) return false;
  char small[256];
  uk_arena *scratch = length > sizeof small ? uk_arena_new(self->arena->job) : NULL;
  char *held = scratch ? UK_NEW(scratch, char, (size_t)UK_MIN(length, LAST_STEP)) : small;
  for (uint64_t done = 0; equal && done < length; done += LAST_STEP) {
    size_t part = (size_t)UK_MIN(length - done, LAST_STEP);
    memcpy(held, uk_source_peek(self, a.start + done, part), part);
    equal = memcmp(held, uk_source_peek(self, b.start + done, part), part) == 0;
  }
  if (scratch) uk_arena_free(scratch);
  return equal;
}
