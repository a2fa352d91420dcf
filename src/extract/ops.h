/* What this job needs to know of a format. */
#ifndef UK_EXTRACT_OPS_H
#define UK_EXTRACT_OPS_H

#include "model/format.h"

typedef struct uk_extract_ops {
  bool takes_part;
} uk_extract_ops;

#endif
