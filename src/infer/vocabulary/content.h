/* The elements of small tensors, as the rules read and write them. */
#ifndef UK_INFER_VOCABULARY_CONTENT_H
#define UK_INFER_VOCABULARY_CONTENT_H

#include "infer/vocabulary/lists.h"

/* One element. An integer is its numerator. A float is `real` if it is a number, and is also a fraction where floating
 * point loses nothing: for 0.5, or for height/2. */
typedef struct uk_scalar_value {
  uk_size numerator, denominator;
  double real;
  bool is_real;
} uk_scalar_value;

static inline uk_scalar_value whole(uk_size size) { return (uk_scalar_value){.numerator = size, .denominator = 1}; }
/* Rounded to that type. */
uk_scalar_value uk_scalar_real(double real, uk_element element);
/* Whether it is a fraction that a float holds without rounding. Any other can only be rounded to an integer. */
bool uk_scalar_is_exact(uk_scalar_value scalar);

static inline bool has_content(const uk_fact *fact) { return fact->integers || fact->floats; }
/* Unknown if there is no such element. */
uk_scalar_value uk_scalar_at(const uk_fact *fact, int64_t index);
/* The element that comes to lie at `index` when the fact is broadcast to `shape`, which has only numbers. */
uk_scalar_value uk_broadcast_at(const uk_fact *fact, uk_type shape, uint32_t index);

typedef struct uk_scalar_values {
  uk_scalar_value *at;
  uint32_t count;
} uk_scalar_values;

/* Unknown elements for an output whose type and shape are set. None unless its content is worth carrying, in which
 * case every size of its shape is a positive number. */
uk_scalar_values uk_new_content(uk_context *ctx, uint32_t output);
void uk_set_content(uk_context *ctx, uint32_t output, uk_scalar_values content);
/* The ends of a fact of integers, also where they are in its content. */
uk_indices uk_indices_of(const uk_fact *fact);
/* Says this of the first output, if it holds indices and has no content. */
void uk_set_indices(uk_context *ctx, uk_indices indices);
/* The first output has the first input's elements, in the same order. */
void uk_keep_content(uk_context *ctx);
/* An output is a view of the first input: a step along its axis i moves by strides[i] elements of that input. */
void uk_view_content(uk_context *ctx, uint32_t output, int64_t start, const int64_t *strides);
/* The elements that lie between neighbours along an axis, in a tensor that has content. */
int64_t uk_stride(uk_type shape, uint32_t axis);

#endif
