/* Makes names that occur nowhere in the model, nor among those made before. */
#ifndef UK_FORMATS_ONNX_REPAIRS_NAMES_H
#define UK_FORMATS_ONNX_REPAIRS_NAMES_H

#include "repair/changes.h"

typedef struct uk_namer {
  uk_round *round;
  uk_names made;
  uk_name_marks suffixes; /* by stem: the last one tried */
} uk_namer;

uk_namer uk_namer_new(uk_round *round);
/* One of the model's names with the first free suffix, as a name in `made`. */
uk_name uk_namer_make(uk_namer *self, uk_name stem);

#endif
