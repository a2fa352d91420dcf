/* Arithmetic on sizes. An expression is kept as an interned polynomial over names, fresh symbols, quotients, minima and
 * maxima, so equal forms are equal integers and (batch*seq*64) // (batch*64) is seq. Numbers allocate nothing.
 *
 * The result is UK_SIZE_UNKNOWN if an operand is, on overflow, on division by zero, and past the bounds below.
 *
 * A name stands for a number from 0 to 2^40. Where the walk allows it, uk_size_at_most_unless_empty takes one to be at
 * least 1, and with it minima, maxima and broadcasts, so that the last row of [seq,8] is [1,8]. It notes each name of
 * which it assumes that. */
#ifndef UK_INFER_SIZE_H
#define UK_INFER_SIZE_H

#include "model/type.h"

enum {
  UK_MAX_TERMS = 16,          /* of one sum */
  UK_MAX_FACTORS = 6,         /* of one term */
  UK_MAX_SYMBOLS = 200,       /* names and numbers in one expression, as it is written out */
  UK_MAX_EXPRESSIONS = 250000 /* of one model */
};

typedef struct uk_sizes uk_sizes;

typedef enum uk_truth { UK_NO, UK_YES, UK_MAYBE } uk_truth;

uk_sizes *uk_sizes_new(uk_arena *arena, const uk_names *names);

/* A size that only the data decides, from 0 to `limit`, which may be unknown. It equals itself and no other. */
uk_size uk_size_fresh(uk_sizes *self, uk_size limit);

uk_size uk_size_add(uk_sizes *self, uk_size a, uk_size b);
uk_size uk_size_sub(uk_sizes *self, uk_size a, uk_size b);
/* 0 times an unknown size is 0. */
uk_size uk_size_mul(uk_sizes *self, uk_size a, uk_size b);
uk_size uk_size_product(uk_sizes *self, const uk_size *sizes, uint32_t count);
/* Python's // and %. */
uk_size uk_size_div(uk_sizes *self, uk_size a, uk_size b);
uk_size uk_size_mod(uk_sizes *self, uk_size a, uk_size b);
uk_size uk_size_ceil_div(uk_sizes *self, uk_size a, uk_size b);
/* C's /, which rounds toward zero. */
uk_size uk_size_truncating_div(uk_sizes *self, uk_size a, uk_size b);
/* A number from INT32_MAX up, or from -INT32_MAX down, is how exporters write "to the end": it lies beyond every
 * expression. Clamp with these two before adding to such a number. */
uk_size uk_size_min(uk_sizes *self, uk_size a, uk_size b);
uk_size uk_size_max(uk_sizes *self, uk_size a, uk_size b);
/* What two dimensions broadcast to, given that they do. A number other than 1 wins, even over an unknown size. */
uk_size uk_size_broadcast(uk_sizes *self, uk_size a, uk_size b);

/* UK_YES and UK_NO hold for every value of the names. Anything about an unknown size is UK_MAYBE. */
uk_truth uk_size_equal(uk_sizes *self, uk_size a, uk_size b);
uk_truth uk_size_at_most(uk_sizes *self, uk_size a, uk_size b);
uk_truth uk_size_divides(uk_sizes *self, uk_size divisor, uk_size size);
/* Whether that can be proved. For choosing a formula, such as by the sign of seq - 1. */
bool uk_size_at_most_unless_empty(uk_sizes *self, uk_size a, uk_size b);

static inline bool uk_size_is_known(uk_size size) { return size != UK_SIZE_UNKNOWN; }
/* Whether it is known, and has no fresh symbol and no dimension without a name. */
bool uk_size_is_named(const uk_sizes *self, uk_size size);

bool uk_size_depends_on_data(const uk_sizes *self, uk_size size);

/* In Python's syntax, as shown: "seq + 1", "(height + 1)//2". An input's dimension that has no name is "x.shape[0]",
 * and what depends on the data is "?". */
const char *uk_show_size(uk_arena *arena, const uk_sizes *self, uk_size size);
/* The same as a uk_put_expression, whose context is the uk_sizes. What is not named is "?". */
void uk_put_size(uk_text *text, const void *sizes, uk_size size);

#endif
