/* TensorFlow's part in the level of values, and in comparing weights. */
#ifndef UK_FORMATS_TENSORFLOW_VALUES_VALUES_H
#define UK_FORMATS_TENSORFLOW_VALUES_VALUES_H

#include "formats/tensorflow/tensorflow.h"
#include "values/ops.h"

extern const uk_value_ops uk_tf_values;

/* For a format that is based on this one. */
extern const uk_operator_numbers uk_tf_operator_numbers[];
uk_storage uk_tf_locate(uk_store *store, uk_arena *arena, const uk_tensor *tensor, uint32_t node);
uk_storage uk_tf_locate_attribute(uk_store *store, uk_arena *arena, const uk_attribute *attribute);
#define UK_TF_VALUE_HOOKS                                                                                              \
  .locate_attribute = uk_tf_locate_attribute, .operators = uk_tf_operator_numbers, .training_attribute = "is_training"

#endif
