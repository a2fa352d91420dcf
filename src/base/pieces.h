/* A file that exists only as a list of pieces of another. */
#ifndef UK_BASE_PIECES_H
#define UK_BASE_PIECES_H

#include "base/source.h"

typedef UK_LIST(unknot_piece) uk_pieces;

uint64_t uk_pieces_length(uk_pieces pieces);

/* The same file in few pieces, which `arena` owns with their bytes. Short ranges of `source` are read now, in one
 * forward pass, so that a shuffled graph does not cost its writer a read a node. Long ranges stay ranges. */
uk_pieces uk_pieces_gather(uk_arena *arena, uk_source *source, uk_pieces pieces);

/* Pieces that can be read as a source. */
typedef struct uk_spliced {
  unknot_source source;
  const unknot_source *original;
  uk_pieces pieces;
  uint64_t *starts;
} uk_spliced;

/* `original` and the pieces must outlast the result. */
uk_spliced *uk_spliced_new(uk_arena *arena, const unknot_source *original, uk_pieces pieces);
/* Restates pieces of the spliced file as pieces of its original, which `arena` owns with their bytes. */
uk_pieces uk_spliced_flatten(const uk_spliced *self, uk_arena *arena, uk_pieces pieces);

#endif
