/* What this job needs to know of a format. */
#ifndef UK_INFER_OPS_H
#define UK_INFER_OPS_H

#include "model/format.h"

typedef struct uk_infer_ops {
  bool takes_part;
} uk_infer_ops;

#endif
