/* Whether two parts of a model are copies of each other. These err only towards calling them different. */
#ifndef UK_FORMATS_SAME_H
#define UK_FORMATS_SAME_H

#include "model/model.h"

/* Two initializers, or outputs of two nodes. An ONNX node's name does not count. */
bool uk_same_definition(uk_model *model, uk_ref a, uk_ref b);
bool uk_same_function(uk_model *model, uint32_t a, uint32_t b);

#endif
