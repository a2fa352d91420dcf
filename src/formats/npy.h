/* NumPy's file format for one array: a magic string, a version, a Python dictionary as text, and the items. */
#ifndef UK_FORMATS_NPY_H
#define UK_FORMATS_NPY_H

#include "base/pieces.h"

typedef struct uk_npy {
  const char *dtype;  /* NumPy's name, such as "float32"; "string" for text and objects; else its code, as shown */
  unsigned item_size; /* 0 unless the items are numbers or booleans */
  bool is_integer, is_signed;
  bool is_swapped; /* the byte order is not this machine's */
  bool is_fortran; /* the first axis is contiguous, instead of the last */
  UK_LIST(uint64_t) shape;
  uint64_t start; /* of the items */
} uk_npy;

bool uk_is_npy(uk_source *source);
/* Fails with UNKNOT_UNREADABLE if the header is damaged, or the items are records. */
uk_npy uk_npy_read_header(uk_source *source);
/* The array as an unknot_input's shape: "float32[1,3]", "int64[2,5] = 0..99" or "int64[2] = [1,6]". */
const char *uk_npy_describe(uk_source *source);
/* A file of int32[count], whose items are `numbers` themselves. */
uk_pieces uk_npy_write(uk_arena *arena, const uint32_t *numbers, uint32_t count);

#endif
