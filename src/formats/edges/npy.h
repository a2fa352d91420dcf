/* NumPy's file format for one array: a magic string, a version, a Python dictionary as text, and the items. */
#ifndef UK_FORMATS_EDGES_NPY_H
#define UK_FORMATS_EDGES_NPY_H

#include "base/pieces.h"

/* A matrix of integers. */
typedef struct uk_npy {
  unsigned item_size; /* 4 or 8 */
  bool is_signed;
  bool is_swapped; /* the byte order is not this machine's */
  bool is_fortran; /* columns are contiguous, instead of rows */
  uint64_t shape[2];
  uint64_t start; /* of the items */
} uk_npy;

bool uk_is_npy(uk_source *source);
/* Fails with UNKNOT_UNREADABLE unless the header is that of such a matrix with two rows or two columns. */
uk_npy uk_npy_read_header(uk_source *source);
/* A file of int32[count], whose items are `numbers` themselves. */
uk_pieces uk_npy_write(uk_arena *arena, const uint32_t *numbers, uint32_t count);

#endif
