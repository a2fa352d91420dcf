#include "base/pieces.h"

enum { SHORT_RANGE = 8192 };

typedef struct transfer {
  uk_span from;
  char *to;
} transfer;

/* Puts transfers in the order of the file, so that it is read once. A radix sort: there may be one for each node. */
static const transfer *sort_transfers(uk_arena *arena, transfer *transfers, uint32_t count, uint64_t file_length) {
  enum { BITS = 9, DIGITS = 1 << BITS };
  transfer *spare = UK_NEW(arena, transfer, count);
  for (unsigned shift = 0; shift < 64 && file_length >> shift; shift += BITS) {
    uint32_t starts[DIGITS + 1] = {0};
    for (uint32_t i = 0; i < count; i++) starts[(transfers[i].from.start >> shift) % DIGITS + 1]++;
    for (uint32_t digit = 0; digit < DIGITS; digit++) starts[digit + 1] += starts[digit];
    transfer *sorted = spare;
    for (uint32_t i = 0; i < count; i++) sorted[starts[(transfers[i].from.start >> shift) % DIGITS]++] = transfers[i];
    spare = transfers;
    transfers = sorted;
  }
  return transfers;
}

static void add_joined(uk_arena *arena, uk_pieces *pieces, unknot_piece piece) {
  unknot_piece *last = pieces->count ? &pieces->at[pieces->count - 1] : NULL;
  bool continues = last && (piece.bytes ? last->bytes && (const char *)last->bytes + last->length == piece.bytes
                                        : !last->bytes && last->offset + last->length == piece.offset);
  if (continues)
    last->length += piece.length;
  else
    UK_PUSH(arena, *pieces, piece);
}

uint64_t uk_pieces_length(uk_pieces pieces) {
  uint64_t length = 0;
  for (uint32_t i = 0; i < pieces.count; i++) length += pieces.at[i].length;
  return length;
}

static bool is_gathered(unknot_piece piece) { return piece.bytes || piece.length < SHORT_RANGE; }

uk_pieces uk_pieces_gather(uk_arena *arena, uk_source *source, uk_pieces pieces) {
  uk_arena *scratch = uk_arena_new(arena->job);
  uk_pieces joined = {0}, gathered = {0};
  for (uint32_t i = 0; i < pieces.count; i++) add_joined(scratch, &joined, pieces.at[i]);
  uint64_t total = 0;
  for (uint32_t i = 0; i < joined.count; i++) total += is_gathered(joined.at[i]) ? joined.at[i].length : 0;
  char *room = UK_NEW(arena, char, (size_t)UK_MIN(total, SIZE_MAX));

  UK_LIST(transfer) transfers = {0};
  UK_RESERVE(arena, gathered, 1U); /* an empty file is still a file */
  for (uint32_t i = 0; i < joined.count; i++) {
    unknot_piece piece = joined.at[i];
    if (is_gathered(piece)) {
      if (piece.bytes)
        memcpy(room, piece.bytes, (size_t)piece.length);
      else
        UK_PUSH(scratch, transfers, (transfer){{piece.offset, piece.offset + piece.length}, room});
      piece = (unknot_piece){room, 0, piece.length};
      room += piece.length;
    }
    add_joined(arena, &gathered, piece);
  }
  const transfer *sorted = sort_transfers(scratch, transfers.at, transfers.count, source->from.length);
  for (uint32_t i = 0; i < transfers.count; i++) uk_source_copy(source, sorted[i].from, sorted[i].to);
  uk_arena_free(scratch);
  return gathered;
}

/* The part of the piece at `offset` from there on, at most `length` long. */
static unknot_piece piece_at(const uk_spliced *self, uint64_t offset, uint64_t length) {
  uint32_t low = 0, high = self->pieces.count;
  while (high - low > 1) {
    uint32_t middle = low + (high - low) / 2;
    *(self->starts[middle] <= offset ? &low : &high) = middle;
  }
  unknot_piece piece = self->pieces.at[low];
  uint64_t skipped = offset - self->starts[low];
  if (piece.bytes)
    piece.bytes = (const char *)piece.bytes + skipped;
  else
    piece.offset += skipped;
  piece.length = UK_MIN(piece.length - skipped, length);
  return piece;
}

static bool read_spliced(void *context, uint64_t offset, void *buffer, size_t length) {
  const uk_spliced *self = context;
  const unknot_source *original = self->original;
  for (size_t done = 0; done < length;) {
    unknot_piece piece = piece_at(self, offset + done, length - done);
    if (!piece.bytes && original->bytes) piece.bytes = (const char *)original->bytes + piece.offset;
    if (piece.bytes)
      memcpy((char *)buffer + done, piece.bytes, (size_t)piece.length);
    else if (!original->read(original->context, piece.offset, (char *)buffer + done, (size_t)piece.length))
      return false;
    done += (size_t)piece.length;
  }
  return true;
}

static bool pass_progress(void *context, uint64_t done, uint64_t total) {
  const unknot_source *original = ((const uk_spliced *)context)->original;
  return original->progress(original->context, done, total);
}

static unknot_side_file_kind pass_side_file(void *context, const char *location, uint64_t *size) {
  const unknot_source *original = ((const uk_spliced *)context)->original;
  return original->side_file(original->context, location, size);
}

static bool pass_side_read(void *context, const char *location, uint64_t offset, void *buffer, size_t length) {
  const unknot_source *original = ((const uk_spliced *)context)->original;
  return original->read_side_file(original->context, location, offset, buffer, length);
}

uk_spliced *uk_spliced_new(uk_arena *arena, const unknot_source *original, uk_pieces pieces) {
  uk_spliced *self = UK_NEW(arena, uk_spliced, 1);
  *self = (uk_spliced){.original = original, .pieces = pieces, .starts = UK_NEW(arena, uint64_t, pieces.count)};
  self->source = (unknot_source){.struct_size = sizeof self->source,
                                 .name = original->name,
                                 .file_name = original->file_name,
                                 .context = self,
                                 .read = read_spliced,
                                 .progress = original->progress ? pass_progress : NULL,
                                 .side_file = original->side_file ? pass_side_file : NULL,
                                 .read_side_file = original->read_side_file ? pass_side_read : NULL};
  for (uint32_t i = 0; i < pieces.count; i++) {
    self->starts[i] = self->source.length;
    self->source.length += pieces.at[i].length;
  }
  if (pieces.count == 1) self->source.bytes = pieces.at[0].bytes;
  return self;
}

uk_pieces uk_spliced_flatten(const uk_spliced *self, uk_arena *arena, uk_pieces pieces) {
  uk_pieces flat = {0};
  UK_RESERVE(arena, flat, 1U);
  for (uint32_t i = 0; i < pieces.count; i++) {
    for (uint64_t done = 0; done < pieces.at[i].length;) {
      unknot_piece piece = pieces.at[i];
      if (!piece.bytes) piece = piece_at(self, piece.offset + done, piece.length - done);
      if (piece.bytes) piece.bytes = uk_bytes_copy(arena, (uk_bytes){piece.bytes, (size_t)piece.length}).at;
      add_joined(arena, &flat, piece);
      done += piece.length;
    }
  }
  return flat;
}
