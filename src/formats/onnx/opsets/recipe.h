/* Writes a node out in other operators. A recipe builds an expression for each output, and each new node in it is then
 * carried to the opset that is wanted like any other. So a recipe knows one opset, whatever the goal. */
#ifndef UK_FORMATS_ONNX_OPSETS_RECIPE_H
#define UK_FORMATS_ONNX_OPSETS_RECIPE_H

#include "formats/onnx/opsets/versions.h"

enum { UK_RECIPE_OPSET = 18 };

/* A value in an expression. */
typedef uk_onnx_input uk_term;

typedef struct uk_recipe {
  uk_onnx_draft *draft; /* the node, as it is written for `from` */
  uk_arena *arena;
  int64_t from, to;
  bool is_cast;       /* a Cast reads its result */
  uk_term *outputs;   /* the recipe sets each one that is read */
  const char *reason; /* why it does not work after all. Building may go on, and comes to nothing */
  bool rounds;        /* its results may differ by rounding */
} uk_recipe;

/* Returns whether it is the cure for this node. */
typedef bool uk_recipe_writer(uk_recipe *r);

/* Sets the reason unless there is one, and returns false. */
bool uk_give_up(uk_recipe *r, const char *reason);

/* ---- The node ---- */

static inline uk_term uk_given(const uk_recipe *r, uint32_t input) { return uk_draft_input(r->draft, input); }
static inline bool uk_has_given(const uk_recipe *r, uint32_t input) { return uk_draft_has_input(r->draft, input); }
bool uk_is_op(const uk_recipe *r, const char *operators);
bool uk_wants_output(const uk_recipe *r, uint32_t output);
/* These give up on an attribute whose value a function's caller sets. The first gives NULL if there is none. */
const uk_attribute *uk_setting(uk_recipe *r, const char *name, uk_attribute_kind kind);
int64_t uk_int_setting(uk_recipe *r, const char *name, int64_t fallback);
double uk_float_setting(uk_recipe *r, const char *name, double fallback);
uk_bytes uk_text_setting(uk_recipe *r, const char *name, const char *fallback);

/* ---- What is known of a term ---- */

static inline uk_type uk_term_type(const uk_recipe *r, uk_term x) { return uk_draft_type_of(r->draft, x); }
static inline uk_element uk_term_element(const uk_recipe *r, uk_term x) { return uk_term_type(r, x).element; }
/* Gives up, and gives 0, if it is unknown or very large. */
uint32_t uk_needed_rank(uk_recipe *r, uk_term x);
/* Counted from the front. Gives up likewise. */
uint32_t uk_needed_axis(uk_recipe *r, uk_term x, int64_t axis);
/* The size of an axis, or -1. */
int64_t uk_known_size(const uk_recipe *r, uk_term x, int64_t axis);

/* ---- Constants ---- */

static inline uk_term uk_literal_term(const uk_onnx_literal *literal) {
  return (uk_term){.use = UK_NONE, .literal = literal};
}
/* A scalar of the type of `like`. */
uk_term uk_like(uk_recipe *r, double number, uk_term like);
/* An int64 vector. The numbers are copied. */
uk_term uk_integers(uk_recipe *r, const int64_t *numbers, uint32_t count);
/* `count` numbers from `first` on. */
uk_term uk_run_of(uk_recipe *r, int64_t first, uint32_t count);

/* ---- New nodes ---- */

/* A node with one output. Its type is derived for the plain operators, and arithmetic on sizes is folded. */
uk_term uk_apply(uk_recipe *r, const char *op, const uk_term *inputs, uint32_t count);
/* The node itself over again, as it is written for `from`, to be changed. */
uk_onnx_draft *uk_again(uk_recipe *r);
static inline uk_term uk_output_of(uk_onnx_draft *node, uint32_t index) {
  return (uk_term){.use = UK_NONE, .result = &node->outputs[index]};
}
/* Each sets something of the new node that makes `x`, and returns `x`. */
uk_term uk_with_int(uk_recipe *r, uk_term x, const char *name, int64_t value);
uk_term uk_with_float(uk_recipe *r, uk_term x, const char *name, double value);
uk_term uk_with_text(uk_recipe *r, uk_term x, const char *name, const char *value);
uk_term uk_with_rank(uk_recipe *r, uk_term x, uint32_t rank);

#define UK_ITEMS(type, ...) (const type[]){__VA_ARGS__}, (uint32_t)(sizeof((const type[]){__VA_ARGS__}) / sizeof(type))
#define OP(op, ...) uk_apply(r, op, UK_ITEMS(uk_term, __VA_ARGS__))
#define INTS(...) uk_integers(r, UK_ITEMS(int64_t, __VA_ARGS__))
#define JOIN(...) uk_new_concat(r, 0, UK_ITEMS(uk_term, __VA_ARGS__))

/* These add no node where none is needed. `axes` and `order` are constants. */
uk_term uk_new_cast(uk_recipe *r, uk_term x, uk_element element);
uk_term uk_new_cast_like(uk_recipe *r, uk_term x, uk_term like);
uk_term uk_new_concat(uk_recipe *r, int64_t axis, const uk_term *inputs, uint32_t count);
uk_term uk_new_transpose(uk_recipe *r, uk_term x, uk_term order);
uk_term uk_new_unsqueeze(uk_recipe *r, uk_term x, uk_term axes);
uk_term uk_new_reduce(uk_recipe *r, const char *op, uk_term x, uk_term axes, bool keeps_rank);
uk_term uk_new_gather(uk_recipe *r, uk_term x, uk_term indices, int64_t axis);
uk_term uk_new_slice(uk_recipe *r, uk_term x, int64_t axis, uk_term start, uk_term end);
/* A 0 in `shape` is a size of 0. */
uk_term uk_new_exact_reshape(uk_recipe *r, uk_term x, uk_term shape);
/* A constant if every size is known. */
uk_term uk_shape_of(uk_recipe *r, uk_term x);
/* The size of an axis, as a vector of one. */
uk_term uk_size_of(uk_recipe *r, uk_term x, int64_t axis);
/* The int64 vector from 0 to below such a size. */
uk_term uk_count_to(uk_recipe *r, uk_term size);
/* float16 and bfloat16 as float32, and any other type as it is. */
uk_term uk_in_full_precision(uk_recipe *r, uk_term x);
/* Undoes that, for what was computed from `x`. */
uk_term uk_in_precision_of(uk_recipe *r, uk_term y, uk_term x);

#endif
