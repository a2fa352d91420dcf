/* What this job needs to know of a format. */
#ifndef UK_EXPLAIN_OPS_H
#define UK_EXPLAIN_OPS_H

#include "model/format.h"

typedef struct uk_explain_ops {
  bool takes_part;
} uk_explain_ops;

#endif
