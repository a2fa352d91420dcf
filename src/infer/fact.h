/* What inference knows of one value. It rests on the premises of the walk that made it: see infer.c. */
#ifndef UK_INFER_FACT_H
#define UK_INFER_FACT_H

#include "model/type.h"

/* What is known of the elements of a tensor of indices that are too many, or of too open a number, to be its content.
 */
typedef struct uk_indices {
  uk_size first, last; /* its elements at both ends, in row-major order, if it has any */
  uint32_t input;      /* the definition, plus one, of an input of the model all of whose elements it holds; or 0 */
  bool has_ends;
} uk_indices;

/* All zero is a value of which nothing is known. */
typedef struct uk_fact {
  uk_type type;
  /* The content of a tensor of at most UK_MAX_CONTENT elements, in row-major order: one of these two, or neither.
   * Any of the integers may be symbolic or unknown; a bool is 0 or 1. A float tensor that was computed from sizes may
   * have integers too: its elements are then integers[i] / divisor. */
  const uk_size *integers;
  const double *floats;
  uk_size divisor; /* 0 stands for 1 */
  uint32_t count;  /* of the content */
  uk_indices indices;

  /* A sequence whose length is known has it in `length`. If the shapes of its items differ, `parts` may give each. */
  uint32_t part_count;
  const struct uk_fact *const *parts;
  uk_size length;
  bool has_length;

  uint32_t serial; /* of one that has been kept; no part of what it says */

  /* The walk sets these, and hands the last four on from a node's inputs to its outputs. */
  bool is_stored;                /* an initializer or a constant node */
  bool is_absent;                /* an optional input that is left out */
  bool is_declared;              /* some of its type is taken from its declaration, since it could not be inferred */
  bool follows_declared_element; /* its element type, or that of a value before it, is taken from a declaration */
  bool is_assumed;  /* its shape or content rests on a declaration, or on a default that the caller may replace */
  bool is_computed; /* its shape takes more to find than plain inference from declarations and constants */
  bool is_poisoned; /* something of it is unknown because of a fault that has been reported */
} uk_fact;

extern const uk_fact uk_unknown_fact, uk_absent_fact;

static inline uk_type uk_tensor_type(uk_element element, const uk_size *dims, uint32_t rank) {
  return (uk_type){.kind = UK_TENSOR, .element = (uint8_t)element, .has_rank = true, .rank = rank, .dims = dims};
}

/* What holds of a value that has one type or the other. */
uk_type uk_join_types(uk_arena *arena, uk_type a, uk_type b);
uk_fact uk_join_facts(uk_arena *arena, const uk_fact *a, const uk_fact *b);
uk_type uk_without_shape(uk_arena *arena, uk_type type);
/* Whether both kinds or both element types are known, at any depth, and differ. */
bool uk_types_conflict(uk_type a, uk_type b);
/* Whether both ranks, or two sizes that are numbers, differ. */
bool uk_shapes_conflict(uk_type a, uk_type b);
/* Whether its kind and its element type are known, at every depth. */
bool uk_type_is_complete(uk_type type);

#endif
