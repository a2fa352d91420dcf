/* A piece takes one of three ways by its length. Weights are copied by the system. Nodes, which are many, short and
 * out of order, come through a cache of blocks. What lies between is read straight into the output buffer. */
#include "files/splice.h"

#include "files/file.h"
#include "files/message.h"

#include <stdlib.h>
#include <string.h>

enum {
  BLOCK_BYTES = 4 << 10,
  BUFFER_BYTES = 1 << 20,
  COPY_STEP_BYTES = 16 << 20, /* between reports of progress */
  /* The cache gets 256 bytes a piece: room for the nodes of most graphs, and never in proportion to weights. */
  PIECES_PER_BLOCK = 16,
  MIN_BLOCKS = 16
};

typedef struct writer {
  const uk_splice *splice;
  int output;
  const char *name;
  uk_meter *meter;
  unknot_error *error;
  char *buffer;
  size_t buffered;
  size_t slot_count;
  uint64_t *slot_blocks; /* 1 + the number of the block in each slot; 0 if empty */
  char *slots;
} writer;

static size_t at_most(uint64_t length, size_t limit) { return length < limit ? (size_t)length : limit; }

uint64_t uk_splice_length(const uk_splice *self) {
  uint64_t length = 0;
  for (size_t i = 0; i < self->count; i++) length += self->pieces[i].length;
  return length;
}

bool uk_splice_is_copy(const uk_splice *self) {
  uint64_t end = 0;
  for (size_t i = 0; i < self->count; end += self->pieces[i++].length)
    if (self->pieces[i].bytes || self->pieces[i].offset != end) return false;
  return end == self->source->length;
}

static unknot_status advance(writer *self, size_t length) {
  uk_meter *meter = self->meter;
  meter->done += length;
  if (!meter->progress || meter->progress(meter->context, meter->done, meter->total)) return UNKNOT_OK;
  return uk_path_fail(self->error, UNKNOT_CANCELLED, "stopped before %s was written", self->name);
}

static unknot_status flush(writer *self) {
  size_t length = self->buffered;
  self->buffered = 0;
  int failure = uk_host_write(self->output, self->buffer, length);
  return failure ? uk_system_fail(self->error, failure, "write", self->name) : advance(self, length);
}

static unknot_status read_source(writer *self, uint64_t offset, char *bytes, size_t length) {
  const unknot_source *source = self->splice->source;
  if (source->read(source->context, offset, bytes, length)) return UNKNOT_OK;
  uk_path_fail(self->error, UNKNOT_IO_ERROR, "cannot read the model");
  uk_file_explain_failure(self->splice->file, self->error);
  return UNKNOT_IO_ERROR;
}

static unknot_status read_cached(writer *self, uint64_t offset, char *bytes, size_t length) {
  while (length > 0) {
    uint64_t block = offset / BLOCK_BYTES, start = block * BLOCK_BYTES;
    size_t slot = (size_t)(block % self->slot_count);
    char *cached = self->slots + slot * BLOCK_BYTES;
    if (self->slot_blocks[slot] != block + 1) {
      unknot_status status =
          read_source(self, start, cached, at_most(self->splice->source->length - start, BLOCK_BYTES));
      if (status != UNKNOT_OK) return status;
      self->slot_blocks[slot] = block + 1;
    }
    size_t part = at_most(start + BLOCK_BYTES - offset, length);
    memcpy(bytes, cached + (offset - start), part);
    bytes += part;
    offset += part;
    length -= part;
  }
  return UNKNOT_OK;
}

/* Has the system copy as much of `range` as it will, and leaves the rest in it. */
static unknot_status copy_range(writer *self, unknot_piece *range) {
  unknot_status status = flush(self);
  while (status == UNKNOT_OK && range->length > 0) {
    size_t length = at_most(range->length, COPY_STEP_BYTES);
    size_t copied = uk_host_copy(self->splice->file->handle, range->offset, self->output, length);
    if (copied == 0) break;
    range->offset += copied;
    range->length -= copied;
    status = advance(self, copied);
  }
  return status;
}

static unknot_status write_piece(writer *self, unknot_piece piece) {
  const char *memory = piece.bytes ? piece.bytes : self->splice->source->bytes;
  if (piece.bytes) piece.offset = 0;
  bool is_short = piece.length < BLOCK_BYTES;
  unknot_status status = UNKNOT_OK;
  if (!memory && self->splice->file && piece.length >= BUFFER_BYTES) status = copy_range(self, &piece);
  while (status == UNKNOT_OK && piece.length > 0) {
    size_t length = at_most(piece.length, BUFFER_BYTES - self->buffered);
    char *room = self->buffer + self->buffered;
    if (memory)
      memcpy(room, memory + piece.offset, length);
    else
      status = (is_short ? read_cached : read_source)(self, piece.offset, room, length);
    self->buffered += length;
    piece.offset += length;
    piece.length -= length;
    if (status == UNKNOT_OK && self->buffered == BUFFER_BYTES) status = flush(self);
  }
  return status;
}

/* The pieces were measured on the file as it was. Cut from a changed one, they could make a wrong model that loads. */
static unknot_status check_source_unchanged(const writer *self) {
  const unknot_file *file = self->splice->file;
  if (!file || file->source.bytes) return UNKNOT_OK;
  uk_path_info now;
  int failure = uk_host_stat_file(file->handle, &now);
  if (failure) return uk_system_fail(self->error, failure, "read", file->path);
  if (now.size == file->info.size && now.modified_ns == file->info.modified_ns) return UNKNOT_OK;
  return uk_path_fail(self->error, UNKNOT_IO_ERROR, "%s changed while it was being read", file->path);
}

unknot_status uk_splice_write(const uk_splice *self, int output, const char *name, uk_meter *meter,
                              unknot_error *error) {
  writer out = {.splice = self, .output = output, .name = name, .meter = meter, .error = error};
  out.slot_count = at_most(self->source->length / BLOCK_BYTES + 1, self->count / PIECES_PER_BLOCK + MIN_BLOCKS);
  out.slot_blocks = calloc(out.slot_count, sizeof *out.slot_blocks);
  out.slots = malloc(out.slot_count * BLOCK_BYTES);
  out.buffer = malloc(BUFFER_BYTES);
  bool has_memory = out.slot_blocks && out.slots && out.buffer;
  unknot_status status = has_memory ? UNKNOT_OK : uk_memory_fail(error);
  for (size_t i = 0; has_memory && status == UNKNOT_OK && i < self->count; i++)
    status = write_piece(&out, self->pieces[i]);
  if (status == UNKNOT_OK) status = flush(&out);
  if (status == UNKNOT_OK) status = check_source_unchanged(&out);
  free(out.buffer);
  free(out.slots);
  free(out.slot_blocks);
  return status;
}
