#include "wire/splice.h"

#include "wire/message.h"

typedef struct splicer {
  const uk_edits *edits;
  uk_pieces pieces;
  uint64_t length; /* of the pieces so far */
  bool has_nested; /* some edit lies inside the place of another */
} splicer;

static void put(splicer *self, unknot_piece piece) {
  if (piece.length > 0) UK_PUSH(self->edits->arena, self->pieces, piece);
  self->length += piece.length;
}

static void copy(splicer *self, uint64_t start, uint64_t end) { put(self, (unknot_piece){NULL, start, end - start}); }

/* The first edit at or after `offset`, looking from `low` on. */
static uint32_t first_edit(const splicer *self, uint32_t low, uint64_t offset) {
  const uk_edit *edits = self->edits->list.at;
  uint32_t high = self->edits->list.count;
  if (low < high && edits[low].place.start >= offset) return low;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (edits[middle].place.start < offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static void emit(splicer *self, uk_span span, uint32_t next);

/* Emits a binary message that has edits inside it, and then corrects its length. */
static void emit_enclosing(splicer *self, const uk_field *field, uint32_t next) {
  uint32_t header = self->pieces.count;
  copy(self, field->span.start, field->value.start);
  uint64_t before = self->length;
  emit(self, field->value, next);
  uint64_t length = self->length - before;
  if (length == field->value.end - field->value.start) return;
  uk_text bytes = {.arena = self->edits->arena};
  uk_put_varint(&bytes, field->tag);
  uk_put_varint(&bytes, length);
  self->length += bytes.count - self->pieces.at[header].length;
  self->pieces.at[header] = (unknot_piece){bytes.at, 0, bytes.count};
}

/* Emits `span` with the edits in it, of which none comes before number `next`. Recurses once a level of nesting. */
static void emit(splicer *self, uk_span span, uint32_t next) {
  const uk_edits *edits = self->edits;
  uk_cursor cursor = {.source = edits->source, .at = span.start, .end = span.end};
  uint64_t done = span.start;
  while (next < edits->list.count && edits->list.at[next].place.start < span.end) {
    const uk_edit *edit = &edits->list.at[next];
    uk_field field;
    if (edits->source->text || edit->place.start == cursor.at) {
      copy(self, done, edit->place.start);
      put(self, (unknot_piece){edit->bytes, 0, edit->length});
      if (edit->moved.end)
        emit(self, edit->moved, self->has_nested ? first_edit(self, 0, edit->moved.start + 1) : edits->list.count);
      done = cursor.at = edit->place.end;
      next = first_edit(self, next + 1, done);
    } else if (!uk_next(&cursor, &field)) {
      break;
    } else if (field.span.end > edit->place.start) {
      copy(self, done, field.span.start);
      emit_enclosing(self, &field, next);
      done = field.span.end;
      next = first_edit(self, next + 1, done);
    }
  }
  copy(self, done, span.end);
}

uk_pieces uk_edits_apply(uk_edits *self, uk_arena *arena) {
  uk_edits_finish(self);
  splicer splice = {.edits = self};
  for (uint32_t i = 1; i < self->list.count; i++)
    splice.has_nested |= self->list.at[i].place.start < self->list.at[i - 1].place.end;
  emit(&splice, (uk_span){0, self->source->from.length}, 0);
  return uk_pieces_gather(arena, self->source, splice.pieces);
}
