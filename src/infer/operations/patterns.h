/* An operator's shapes as one line of text, so that its rule is a row in a table:
 *
 *   [N,m,m] [N,m,k] -> [N,m,k]              solves a batch of equations
 *   [b,_,_,c] {h,w} -> [b,h,w,c]            resizes images
 *
 * There is a term for each input, and after the arrow for each output. Those that are left out are free.
 *
 *   [a,b]    a tensor of that shape; X alone stands for [X]
 *   {a,b}    an input that is a vector of those sizes
 *   (a) ()   an input with one element, which is that size, or anything
 *   _        anything
 *   TERM...  the same for all that follow
 *
 * An item is a number, a small letter for one size, a capital for any number of axes, or _ for any size. The axes of *N
 * broadcast against those of the other inputs. A size may be a sum of multiples, as in i+4c, of letters that come
 * before. In an output, a letter that no input has is a size that the data decides, and each ? is another such. */
#ifndef UK_INFER_OPERATIONS_PATTERNS_H
#define UK_INFER_OPERATIONS_PATTERNS_H

#include "infer/vocabulary/lists.h"

/* What messages call each input. The last stands for all that follow. */
typedef struct uk_roles {
  const char **at;
  uint32_t count;
} uk_roles;

/* Holds the inputs against a pattern, which is well formed, and sets the shapes of the outputs. */
void uk_apply_pattern(uk_context *ctx, const char *pattern, uk_roles roles);

#endif
