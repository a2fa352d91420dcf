/* What the operations that every format has do to shapes and contents, over plain parameters. Unless a function says
 * otherwise, its data is the node's first input, and it sets the first output. A function that is named for content
 * needs the output's type and shape to be set. */
#ifndef UK_INFER_OPERATIONS_OPERATIONS_H
#define UK_INFER_OPERATIONS_OPERATIONS_H

#include "infer/vocabulary/arithmetic.h"

/* ---- elementwise.c ---- */

void uk_unary(uk_context *ctx, uk_operation operation);
void uk_cast(uk_context *ctx);
/* Of all the inputs, broadcast and folded from the left. */
void uk_combine_content(uk_context *ctx, uk_operation operation);
/* The second input where the first is true, and else the third. */
void uk_select_content(uk_context *ctx);
/* Held between the second and the third input, each of which may be absent. */
void uk_clip_content(uk_context *ctx);
/* `fact`, broadcast to the output. */
void uk_broadcast_content(uk_context *ctx, const uk_fact *fact);

/* ---- reshaping.c ---- */

/* One size may be -1. With `zero_copies`, a 0 stands for the input's size on that axis. */
void uk_reshape(uk_context *ctx, uk_int_list target, bool zero_copies);
/* With no axes, every size of 1 is removed. */
uk_type uk_squeezed(uk_context *ctx, uk_type x, uk_int_list list);
void uk_unsqueeze(uk_context *ctx, uk_int_list list);
/* With no permutation, the axes are reversed. */
void uk_transpose(uk_context *ctx, uk_int_list perm);
void uk_tile(uk_context *ctx, uk_int_list repeats);

/* ---- slicing.c ---- */

/* Every `step`th input from `first` to before `end`. */
typedef struct uk_input_range {
  uint32_t first, end, step;
} uk_input_range;

/* An input that is empty and does not fit leaves the shape unknown, since runtimes may pass over it. */
void uk_concat(uk_context *ctx, uk_input_range inputs, uk_size axis);
/* Sets every output, given the size of each along `axis`, which may be UK_NONE. */
void uk_split(uk_context *ctx, uint32_t axis, const uk_size *parts);

/* A slice of one axis. A negative start or end counts from the end, and one that lies outside is clamped. */
typedef struct uk_cut {
  uk_size start, end, step;
  bool is_given;      /* else the axis is kept whole */
  bool starts_inside; /* going backward, a start before the axis is its first place, and does not give nothing */
} uk_cut;

/* The input has a rank, and there is a cut for each axis. */
void uk_slice(uk_context *ctx, const uk_cut *cuts);
/* Of a vector with `before` elements of `fill` in front, and as many behind as the output has room for. */
void uk_pad_content(uk_context *ctx, uk_size before, uk_scalar_value fill);

/* ---- indexing.c ---- */

/* A negative index counts from the end. */
void uk_need_index(uk_context *ctx, uk_type data, uint32_t axis, uk_size index);
void uk_need_indices(uk_context *ctx, uk_type data, uint32_t axis, const uk_fact *indices);
/* The indices are the second input. */
void uk_gather_content(uk_context *ctx, uk_type data, uint32_t axis);
/* Of a vector, in which the third input replaces the elements that the second names. */
void uk_scatter_content(uk_context *ctx);
/* The shape of the slices of `data` that the second input's tuples of indices name. */
uk_type uk_tuple_slices(uk_context *ctx, uk_type data, uk_size batch_rank);
/* How many elements are not zero, if all are known. */
uk_size uk_count_true(const uk_fact *fact);
/* The places of those in a vector. */
void uk_true_places_content(uk_context *ctx);

/* ---- reductions.c ---- */

/* A list that is not given stands for every axis. With `keeps`, an axis stays, with size 1. */
uk_type uk_reduced(uk_context *ctx, uk_type x, uk_int_list list, bool keeps);
/* Where all of it folds into one element. */
void uk_reduce_content(uk_context *ctx, uk_operation operation);
/* The running totals of a vector. */
void uk_accumulate_content(uk_context *ctx, uk_operation operation);

/* ---- products.c and einsum.c ---- */

/* A matrix, or a batch of them, which the product may take transposed. */
typedef struct uk_factor {
  uk_type shape;
  bool is_transposed;
} uk_factor;

/* As NumPy's matmul: a vector stands for a row or a column, and the leading axes broadcast. */
uk_type uk_matrix_product(uk_context *ctx, uk_factor first, uk_factor second);
/* Of all the inputs. */
void uk_einsum(uk_context *ctx, uk_bytes text);

/* ---- generators.c ---- */

/* An output that is a vector of the sizes in `shape`. */
void uk_set_sizes(uk_context *ctx, uint32_t output, uk_type shape);
/* An output that is one integer. */
void uk_set_integer(uk_context *ctx, uint32_t output, uk_size integer);
void uk_fill_content(uk_context *ctx, uk_scalar_value value);
/* The inputs are a start, a limit and a delta, which is 1 if it is absent. */
void uk_range(uk_context *ctx);

#endif
