/* Follows a constant's NaNs or infinities to what becomes of them. Working models hold both on purpose: to mask, to
 * pad, to compare with and to stand for "none". */
#ifndef UK_VALUES_FATE_H
#define UK_VALUES_FATE_H

#include "values/survey.h"

/* What is followed, as bits. */
enum {
  UK_PLUS_INFINITY = 1,
  UK_MINUS_INFINITY = 2,
  UK_NOT_A_NUMBER = 4,
  UK_ONCE_NARROWED = 8 /* they are finite until a cast to float16 */
};

/* From the mildest. */
typedef enum uk_outcome {
  UK_NEVER_READ,
  UK_AS_MEANT,   /* it is chosen, compared, bounded or masks something */
  UK_LOST_SIGHT, /* it reaches an output, or an operator whose effect is not known */
  UK_SPOILS,     /* a result is NaN or infinite, whatever is fed */
  UK_TIMES_ZERO  /* an infinity is multiplied by something that can be 0 */
} uk_outcome;

typedef struct uk_fate {
  uk_outcome outcome;
  uint32_t node;      /* where; UK_NONE for an output of the graph */
  unsigned kinds;     /* of what arrives there */
  bool is_narrowed;   /* it was cast to float16 on the way */
  bool is_tested;     /* some node on any of its ways looks whether it is finite, or compares it */
  uk_ref other_input; /* for UK_TIMES_ZERO: the use that can be 0 */
} uk_fate;

/* The worst over all readers of the constant, or along only one of them. */
uk_fate uk_fate_of(uk_value_survey *survey, const uk_constant *constant, unsigned kinds);
uk_fate uk_fate_through(uk_value_survey *survey, const uk_constant *constant, unsigned kinds, uk_pair reader);

#endif
