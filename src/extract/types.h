/* The types that users give to cut values, such as "float32[1,3]". */
#ifndef UK_EXTRACT_TYPES_H
#define UK_EXTRACT_TYPES_H

#include "base/text.h"

typedef struct uk_cut_element {
  const char *name;
  uint8_t onnx, tensorflow; /* its number in each format; 0 where there is no such type */
} uk_cut_element;

typedef struct uk_dimension {
  int64_t size;    /* -1 if unknown or symbolic */
  uk_bytes symbol; /* may be empty */
} uk_dimension;

typedef struct uk_cut_type {
  uk_cut_element element;
  bool has_shape;
  UK_LIST(uk_dimension) shape;
} uk_cut_type;

/* NULL if no element type has this name. */
const uk_cut_element *uk_cut_element_named(uk_bytes name);
/* Fails with UNKNOT_INVALID_ARGUMENT if `text` is no type of the format. The result points into `text`. */
const uk_cut_type *uk_parse_type(uk_arena *arena, const char *text, bool for_onnx);

#endif
