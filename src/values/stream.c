#include "values/stream.h"

#include "wire/numbers.h"
#include "wire/text_format.h"

#include <inttypes.h>

static bool read_extent(const unknot_source *source, uk_extent part, char *buffer) {
  size_t length = (size_t)part.length;
  if (part.side_file) return source->read_side_file(source->context, part.side_file, part.offset, buffer, length);
  if (!source->bytes) return source->read(source->context, part.offset, buffer, length);
  memcpy(buffer, (const char *)source->bytes + part.offset, length);
  return true;
}

const char *uk_fetch_bytes(const uk_storage *storage, uint64_t start, size_t length, char *buffer, uk_extent *failed) {
  const unknot_source *source = &storage->model->source.from;
  size_t done = 0;
  for (const uk_extent *extent = storage->extents.at; done < length; extent++) {
    if (start >= extent->length) {
      start -= extent->length;
      continue;
    }
    uk_extent part = {extent->side_file, extent->offset + start, UK_MIN(extent->length - start, length - done)};
    if (part.length == length && !part.side_file && source->bytes) return (const char *)source->bytes + part.offset;
    if (!read_extent(source, part, buffer + done)) {
      *failed = part;
      return NULL;
    }
    done += (size_t)part.length;
    start = 0;
  }
  return buffer;
}

void uk_fail_to_read(const uk_model *model, uk_extent failed) {
  uk_arena *arena = uk_arena_new(model->arena->job);
  const char *file = uk_show(arena, uk_bytes_of(model->source.from.name));
  if (failed.side_file)
    file = uk_format(arena, "side file \"%s\" of %s", uk_show(arena, uk_bytes_of(failed.side_file)), file);
  uk_fail(arena->job, UNKNOT_IO_ERROR,
          "reading failed at byte %" PRIu64 " of %s: the file may have changed or shrunk while it was being read",
          failed.offset, file);
}

static void read_extents(uk_stream *self, char *buffer, size_t length) {
  const uk_storage *storage = self->storage;
  uk_extent failed, first = *storage->extents.at;
  if (!first.side_file) { /* a small tensor is likely to be in the source's window already */
    uint64_t start = first.offset + self->done;
    uk_source_copy(&storage->model->source, (uk_span){start, start + length}, buffer);
  } else if (!uk_fetch_bytes(storage, self->done, length, buffer, &failed)) {
    uk_fail_to_read(storage->model, failed);
  }
}

static bool next_field(uk_stream *self, uk_field *field) {
  while (uk_next(&self->fields, field))
    if (uk_field_lists(self->fields.source, field, self->storage->tag)) return true;
  self->has_ended = true;
  return false;
}

/* ---- Strings ---- */

static void open_string(uk_stream *self, const uk_field *field) {
  uk_source *source = self->fields.source;
  uk_bytes decoded = source->text ? uk_text_decode(source, field->value) : uk_bytes_of("");
  if (!source->text) self->rest = field->value;
  uint32_t length = (uint32_t)(decoded.length + self->rest.end - self->rest.start);
  uk_text held = {.arena = self->arena};
  if (self->storage->holds_strings) uk_append(&held, (uk_bytes){(const char *)&length, sizeof length});
  uk_append(&held, decoded);
  self->held = uk_text_bytes(&held);
}

static void read_strings(uk_stream *self, char *buffer, size_t length) {
  uk_field field;
  for (size_t done = 0, part = 0; done < length; done += part) {
    if (self->held.length > 0) {
      part = UK_MIN(self->held.length, length - done);
      memcpy(buffer + done, self->held.at, part);
      self->held = uk_bytes_from(self->held, part);
    } else if (self->rest.start < self->rest.end) {
      part = (size_t)UK_MIN(self->rest.end - self->rest.start, length - done);
      uk_source_copy(self->fields.source, (uk_span){self->rest.start, self->rest.start + part}, buffer + done);
      self->rest.start += part;
    } else if (next_field(self, &field)) {
      part = 0;
      if (field.tag == self->storage->tag) open_string(self, &field);
    } else {
      return;
    }
  }
}

/* ---- Numbers ---- */

/* Takes one number into `last`. */
static bool next_number(uk_stream *self) {
  uk_source *source = self->fields.source;
  for (uk_field field; self->rest.start == self->rest.end;) {
    if (!next_field(self, &field)) return false;
    if (uk_field_wire(&field) == UK_WIRE_VARINT) {
      self->last = field.varint;
      return true;
    }
    if (!source->text) self->rest = field.value;
  }
  uint32_t wire = self->storage->tag & 7;
  if (wire == UK_WIRE_VARINT) {
    uk_cursor packed = {.source = source, .at = self->rest.start, .end = self->rest.end};
    self->last = uk_read_varint(&packed);
    self->rest.start = packed.at;
    return true;
  }
  size_t width = (size_t)UK_MIN(wire == UK_WIRE_FIXED32 ? 4U : 8U, self->rest.end - self->rest.start);
  self->last = uk_little_endian(uk_source_peek(source, self->rest.start, width), width);
  self->rest.start += width;
  return true;
}

/* Converters leave whole models of float16 in packed varints. This takes those of up to three bytes, for as long as
 * they come, with no branch on their length. Returns how many it wrote. */
static size_t read_packed_halves(uk_stream *self, char *buffer, size_t most) {
  enum { WINDOW = 64 * 1024 };
  size_t available = (size_t)UK_MIN(self->rest.end - self->rest.start, WINDOW), at = 0, count = 0;
  if (available < sizeof(uint32_t) || (self->storage->tag & 7) != UK_WIRE_VARINT) return 0;
  const char *bytes = uk_source_peek(self->fields.source, self->rest.start, available);
  for (uint32_t word = 0; count < most && at + sizeof word <= available; count++) {
    memcpy(&word, bytes + at, sizeof word);
    uint32_t ends = ~word & 0x808080;
    if (!ends) break;
    word &= ends ^ (ends - 1);
    uint16_t half = (uint16_t)((word & 0x7f) | (word >> 1 & 0x3f80) | (word >> 2 & 0xc000));
    memcpy(buffer + count * sizeof half, &half, sizeof half);
    self->last = half;
    at += (size_t)__builtin_ctz(ends) / 8 + 1;
  }
  self->rest.start += at;
  return count;
}

static void read_numbers(uk_stream *self, char *buffer, size_t length) {
  size_t width = UK_MAX(uk_element_bits(self->storage->element) / 8, 1);
  for (size_t done = 0; done < length; done += width) {
    if (width == sizeof(uint16_t)) done += width * read_packed_halves(self, buffer + done, (length - done) / width - 1);
    if (!self->has_ended) next_number(self);
    memcpy(buffer + done, &self->last, width);
  }
}

void uk_stream_read(uk_stream *self, char *buffer, size_t length) {
  switch (self->storage->form) {
  case UK_IN_EXTENTS: read_extents(self, buffer, length); break;
  case UK_IN_NUMBERS: read_numbers(self, buffer, length); break;
  case UK_IN_STRINGS: read_strings(self, buffer, length); break;
  }
  self->done += length;
}

bool uk_stream_fits(uk_stream *self) {
  if (self->storage->form != UK_IN_NUMBERS) return true;
  return self->has_ended ? self->storage->repeats_last : !next_number(self);
}
