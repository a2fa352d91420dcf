/* The vocabulary of every format's shape functions. A shape is a uk_type whose element type is ignored.
 *
 * Every call takes what is unknown (a rank, an axis, a size) and gives what can still be said. After a node's first
 * fault the checks say nothing more, and the walk discards the shapes, so a rule reads from top to bottom.
 * A `role` names an input in a message: "a bias". */
#ifndef UK_INFER_VOCABULARY_SHAPES_H
#define UK_INFER_VOCABULARY_SHAPES_H

#include "infer/context.h"

/* Works out the shapes and contents of a node's outputs, and reports the shapes and constants that it cannot take. */
typedef void uk_shape_function(uk_context *ctx);

enum { UK_MAX_RANK = 64 }; /* a higher rank counts as unknown, so a set of axes is one integer */

#define ANY UK_SIZE_UNKNOWN
#define UNRANKED ((uk_type){.kind = UK_TENSOR})
#define SCALAR uk_tensor_type(UK_NO_ELEMENT, NULL, 0)
/* Lasts to the end of the enclosing block. */
#define DIMS(...)                                                                                                      \
  uk_tensor_type(UK_NO_ELEMENT, (const uk_size[]){__VA_ARGS__}, UK_COUNT(((const uk_size[]){__VA_ARGS__})))

/* ---- Faults ---- */

static inline bool has_failed(const uk_context *ctx) { return ctx->is_faulty || ctx->has_bad_shape; }

#define SHAPE_FAULT(ctx, ...) (has_failed(ctx) ? NULL : uk_shape_fault(ctx, __VA_ARGS__))
#define CONSTANT_FAULT(ctx, ...) (has_failed(ctx) ? NULL : uk_constant_fault(ctx, __VA_ARGS__))

/* A warning, for what breaks the specification and yet is refused by no tool. The outputs keep their shapes. */
void uk_tolerate(uk_context *ctx, const char *words, const char *outcome);

/* ---- Sizes ---- */

static inline uk_size plus(uk_context *ctx, uk_size a, uk_size b) { return uk_size_add(ctx->sizes, a, b); }
static inline uk_size minus(uk_context *ctx, uk_size a, uk_size b) { return uk_size_sub(ctx->sizes, a, b); }
static inline uk_size times(uk_context *ctx, uk_size a, uk_size b) { return uk_size_mul(ctx->sizes, a, b); }
static inline uk_size quotient(uk_context *ctx, uk_size a, uk_size b) { return uk_size_div(ctx->sizes, a, b); }
static inline bool is_below(uk_size size, int64_t bound) { return uk_size_is_number(size) && size < bound; }
/* For choosing a formula. It may assume that an input is not empty. */
static inline bool is_at_most(uk_context *ctx, uk_size a, uk_size b) {
  return uk_size_at_most_unless_empty(ctx->sizes, a, b);
}
/* A fresh symbol in place of an unknown size, so that its uses are known to agree. */
static inline uk_size or_fresh(uk_context *ctx, uk_size size, uk_size limit) {
  return uk_size_is_known(size) ? size : uk_size_fresh(ctx->sizes, limit);
}

static inline uk_size size_attribute(uk_context *ctx, const char *name, uk_size fallback) {
  return uk_size_number(uk_int_attribute(ctx, name, fallback));
}
static inline bool flag(uk_context *ctx, const char *name) { return uk_int_attribute(ctx, name, 0) != 0; }
static inline bool attribute_is(uk_context *ctx, const char *name, const char *text) {
  return uk_bytes_are(uk_string_attribute(ctx, name, ""), text);
}
/* Returns `size`, or unknown after a fault if it is less than `least`. */
uk_size uk_need_at_least(uk_context *ctx, const char *name, uk_size size, int64_t least);
/* An attribute that must be at least 1. */
uk_size uk_positive_attribute(uk_context *ctx, const char *name, uk_size fallback);
/* `size` divided into `parts` equal ones: "cannot divide 10 channels into 4 groups". */
uk_size uk_divide_evenly(uk_context *ctx, uk_size size, const char *units, uk_size parts, const char *part_units);

/* ---- Reading and building shapes ---- */

static inline uk_type shape_of(uk_type type) {
  return uk_type_is_tensor(type) && type.has_rank && type.rank <= UK_MAX_RANK ? type : UNRANKED;
}
static inline uk_type input_shape(uk_context *ctx, uint32_t input) { return shape_of(uk_input(ctx, input)->type); }
static inline uk_element input_element(uk_context *ctx, uint32_t input) {
  uk_type type = uk_input(ctx, input)->type;
  return uk_type_is_tensor(type) ? type.element : UK_NO_ELEMENT;
}
static inline bool has_rank(uk_type shape, uint32_t rank) { return shape.has_rank && shape.rank == rank; }
/* A negative axis counts from the end. Unknown if there is no such axis. */
static inline uk_size dim(uk_type shape, int64_t axis) {
  if (axis < 0) axis += shape.rank;
  return shape.has_rank && axis >= 0 && axis < shape.rank ? shape.dims[axis] : ANY;
}
static inline uk_size volume(uk_context *ctx, uk_type shape) {
  return shape.has_rank ? uk_size_product(ctx->sizes, shape.dims, shape.rank) : ANY;
}

/* The dimensions before `axis`, and those from it on. Unranked if it lies outside. */
uk_type uk_dims_before(uk_type shape, int64_t axis);
uk_type uk_dims_from(uk_type shape, int64_t axis);
uk_type uk_concat_dims(uk_context *ctx, uk_type a, uk_type b);
/* `shape` with `middle` in place of `count` dimensions from `axis` on. */
uk_type uk_splice_dims(uk_context *ctx, uk_type shape, int64_t axis, uint32_t count, uk_type middle);
/* If there is no such axis, only the rank is kept. */
uk_type uk_with_dim(uk_context *ctx, uk_type shape, int64_t axis, uk_size size);
/* That many unknown sizes. */
uk_type uk_shape_of_rank(uk_context *ctx, uk_size rank);
/* The rank of `shape`, and nothing else. */
uk_type uk_rank_only(uk_context *ctx, uk_type shape);
/* A copy of the dimensions, to be changed. */
uk_size *uk_copy_dims(uk_context *ctx, uk_type shape);
static inline uk_type shape_from(const uk_size *dims, uint32_t rank) {
  return shape_of(uk_tensor_type(UK_NO_ELEMENT, dims, rank));
}

/* ---- Checks. Each passes an input that is absent ---- */

/* An input's shape, or unranked after a fault if its rank lies outside. */
uk_type uk_need_rank(uk_context *ctx, uint32_t input, const char *role, uint32_t least, uint32_t most);
/* Holds an input against a shape. The result has that shape's rank, and the better known of each two sizes. */
uk_type uk_need_shape(uk_context *ctx, uint32_t input, const char *role, uk_type wanted);
/* For what the runtime takes on trust: a violation is tolerated. */
void uk_prefer_shape(uk_context *ctx, uint32_t input, const char *role, uk_type wanted);
/* An input has that many elements, in any shape. */
void uk_need_volume(uk_context *ctx, uint32_t input, const char *role, uk_size count);
/* NumPy's broadcasting of two shapes, and of an input to a shape that stays as it is. */
uk_type uk_broadcast(uk_context *ctx, uk_type a, uk_type b);
void uk_broadcast_to(uk_context *ctx, uint32_t input, const char *role, uk_type target);

/* ---- Outputs ---- */

void uk_set_shape(uk_context *ctx, uint32_t output, uk_type shape);
/* Does nothing for UK_NO_ELEMENT. */
void uk_set_element(uk_context *ctx, uint32_t output, uk_element element);
/* The rule of an operator whose first output has its first input's shape. */
void uk_same_shape(uk_context *ctx);

#endif
