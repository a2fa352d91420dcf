/* What this job needs to know of a format. */
#ifndef UK_MODEL_FILES_H
#define UK_MODEL_FILES_H

#include "model/format.h"

typedef struct uk_file_ops {
  bool takes_part;
} uk_file_ops;

#endif
