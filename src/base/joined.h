/* A model's file with its side files after it, as one source, so that a piece can be a range of any of them. */
#ifndef UK_BASE_JOINED_H
#define UK_BASE_JOINED_H

#include "base/pieces.h"

/* A side file's place. A gap lies before each, so that no piece runs from one file into the next. */
typedef struct uk_side_part {
  const char *location;
  uint64_t start, length;
} uk_side_part;

/* How a written model's weights have moved between files. All zero if they have not. */
typedef struct uk_repacking {
  UK_LIST(uk_side_part) parts; /* ascending: the side files that pieces are taken from */
  const char *data_file;       /* the location of a new side file, or NULL */
  uk_pieces data;              /* and what it is to hold */
} uk_repacking;

typedef struct uk_joined {
  unknot_source source; /* it shows the new side file as if that were written */
  const unknot_source *model;
  const uk_repacking *repacking;
} uk_joined;

/* `model` and `repacking` must outlast the result, and the latter must have all its parts. */
const uk_joined *uk_joined_new(uk_arena *arena, const unknot_source *model, const uk_repacking *repacking);
/* The first part that ends after `offset`, or NULL. */
const uk_side_part *uk_side_part_at(const uk_repacking *self, uint64_t offset);

#endif
