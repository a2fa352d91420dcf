/* TensorFlow attributes in an extract: which are copied, and the new ones of placeholders. */
#ifndef UK_FORMATS_TENSORFLOW_EXTRACT_ATTRIBUTES_H
#define UK_FORMATS_TENSORFLOW_EXTRACT_ATTRIBUTES_H

#include "formats/emit.h"
#include "formats/tensorflow/tensorflow.h"

/* Copies an entry of an `attr` map, as far as the extract may hold it. */
uk_copier uk_tf_copy_attribute;
/* Whether the node's `_class` cannot stay as it is. */
bool uk_tf_loses_colocations(const uk_emitter *self, uint32_t node);
/* Writes an attribute with no value. */
void uk_tf_emit_flag(uk_emitter *self, const char *key);
/* Writes `dtype` and `shape` for a cut value, or lists it in `untyped`. */
void uk_tf_emit_placeholder_type(uk_emitter *self, uk_port port);

#endif
