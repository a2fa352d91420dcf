/* What this job needs to know of a format. */
#ifndef UK_REPAIR_OPS_H
#define UK_REPAIR_OPS_H

#include "model/format.h"

typedef struct uk_repair_ops {
  bool takes_part;
} uk_repair_ops;

#endif
