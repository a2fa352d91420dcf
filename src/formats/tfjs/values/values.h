#ifndef UK_FORMATS_TFJS_VALUES_VALUES_H
#define UK_FORMATS_TFJS_VALUES_VALUES_H

#include "values/ops.h"

extern const uk_value_ops uk_tfjs_values;

#endif
