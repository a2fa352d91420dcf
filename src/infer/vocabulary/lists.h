/* Lists of integers that steer an operator (axes, pads, a target shape), from an attribute or an input. */
#ifndef UK_INFER_VOCABULARY_LISTS_H
#define UK_INFER_VOCABULARY_LISTS_H

#include "infer/vocabulary/shapes.h"

typedef struct uk_int_list {
  const char *name; /* for messages */
  bool is_given;
  bool has_count; /* if not, `count` is 0 */
  uint32_t count;
  const uk_size *at; /* any may be symbolic or unknown */
} uk_int_list;

uk_int_list uk_attribute_list(uk_context *ctx, const char *name);
/* The elements of an input of any rank. */
uk_int_list uk_input_list(uk_context *ctx, uint32_t input, const char *name);
/* The same, where it must have rank 1. */
uk_int_list uk_vector_input(uk_context *ctx, uint32_t input, const char *name);
/* The sizes of a new tensor, from an input of any rank. */
uk_int_list uk_shape_list(uk_context *ctx, uint32_t input);
/* For what is an attribute in old versions of an operator, and an input in new ones. */
uk_int_list uk_attribute_or_input(uk_context *ctx, const char *name, uint32_t input);
/* The integer in an input that must have one element; `fallback` if it is absent. */
uk_size uk_single_input(uk_context *ctx, uint32_t input, const char *role, uk_size fallback);

/* An input has one element, and if it is stored in the file, no axis: that is checked when the model loads. */
void uk_need_scalar(uk_context *ctx, uint32_t input, const char *role);
bool uk_input_is_stored(uk_context *ctx, uint32_t input);

/* `fallback` if the list is not given. */
static inline uk_size item(uk_int_list list, uint32_t index, uk_size fallback) {
  return !list.is_given ? fallback : index < list.count ? list.at[index] : ANY;
}
static inline uk_type list_shape(uk_int_list list) {
  return list.has_count ? shape_from(list.at, list.count) : UNRANKED;
}
static inline bool is_empty_list(uk_int_list list) { return !list.is_given || (list.has_count && list.count == 0); }
uk_size uk_list_sum(uk_context *ctx, uk_int_list list);
/* "[1,-1]". */
const char *uk_list_text(uk_context *ctx, uk_int_list list);

/* A list that is given has `count` items: "one for each axis". */
void uk_need_count(uk_context *ctx, uk_int_list list, uint32_t count, const char *reason);
void uk_need_items_at_least(uk_context *ctx, uk_int_list list, int64_t least);
/* The sizes of the parts that an axis of size `total` is split into. */
void uk_need_split(uk_context *ctx, uk_int_list sizes, uk_size total);

/* An axis of `shape` with `added` more dimensions, from 0 up. UK_NONE if that is unknown, or after a fault. */
uint32_t uk_axis(uk_context *ctx, uk_type shape, uk_size axis, uint32_t added);
static inline uint32_t axis_attribute(uk_context *ctx, uk_type shape, int64_t fallback) {
  return uk_axis(ctx, shape, size_attribute(ctx, "axis", fallback), 0);
}

typedef struct uk_axes {
  bool is_known;
  bool has_repeat;
  uint64_t set;
  uint32_t count;
  const uint32_t *at;
} uk_axes;

/* Each item as by uk_axis. A list that is not given stands for every axis. */
uk_axes uk_axes_of(uk_context *ctx, uk_type shape, uk_int_list list, uint32_t added);
/* The same, where no axis may come twice. */
uk_axes uk_distinct_axes(uk_context *ctx, uk_type shape, uk_int_list list, uint32_t added);
static inline bool has_axis(uk_axes axes, uint32_t axis) { return axes.set >> axis & 1; }

#endif
