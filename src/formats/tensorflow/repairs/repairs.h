/* The repairs of TensorFlow's graphs. */
#ifndef UK_FORMATS_TENSORFLOW_REPAIRS_REPAIRS_H
#define UK_FORMATS_TENSORFLOW_REPAIRS_REPAIRS_H

#include "formats/tensorflow/tensorflow.h"
#include "repair/ops.h"

extern const uk_repair_ops uk_tf_repair;

/* With their subjects. */
extern const uk_repair_kind uk_repair_control_last;    /* the node */
extern const uk_repair_kind uk_repair_drop_colocation; /* an index into `colocations` */
extern const uk_repair_kind uk_repair_drop_attribute, uk_repair_add_attribute;
extern const uk_repair_kind uk_repair_drop_byte_order_mark;

void uk_tf_rebind(uk_round *round, uk_rebinding names);

/* Each asks for a repair. `value` is an int, a type or a list of types, and is copied. */
void uk_tf_drop_attribute(uk_diagnosis *diagnosis, uk_code code, uint32_t node, uk_name name);
void uk_tf_add_attribute(uk_diagnosis *diagnosis, uint32_t node, const uk_attribute *value);

#endif
