/* What this job needs to know of a format. */
#ifndef UK_COMPARE_OPS_H
#define UK_COMPARE_OPS_H

#include "model/format.h"

typedef struct uk_compare_ops {
  bool takes_part;
} uk_compare_ops;

#endif
