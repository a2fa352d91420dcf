/* What this job needs to know of a format. */
#ifndef UK_REPAIR_OPS_H
#define UK_REPAIR_OPS_H

#include "model/format.h"

typedef struct uk_repair_ops {
  uint32_t input_tag; /* of the string field that holds each of a node's inputs */
} uk_repair_ops;

#endif
