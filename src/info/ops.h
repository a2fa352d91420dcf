/* What this job needs to know of a format. */
#ifndef UK_INFO_OPS_H
#define UK_INFO_OPS_H

#include "model/format.h"

typedef struct uk_info_ops {
  bool takes_part;
} uk_info_ops;

#endif
