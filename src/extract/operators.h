/* The public vocabulary of each format. It is all the text that an anonymous extract may share with its source. */
#ifndef UK_EXTRACT_OPERATORS_H
#define UK_EXTRACT_OPERATORS_H

#include "base/text.h"

bool uk_onnx_is_standard_domain(uk_bytes domain);
/* For ONNX, all of the standard domains' operators. For TensorFlow, the common ones. */
bool uk_is_standard_operator(uk_bytes op, bool in_onnx);
/* The names that those operators give to their outputs, and to their attributes for types, graphs and functions. */
bool uk_is_standard_label(uk_bytes name);

/* What gives the type of an output of a TensorFlow operator: the name of an attribute or of an element type, or ""
 * if that is not known. */
const char *uk_tf_output_type(uk_bytes op, uint32_t index);

#endif
