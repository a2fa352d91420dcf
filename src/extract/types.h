/* The types that users give to cut values, such as "float32[1,3]". */
#ifndef UK_EXTRACT_TYPES_H
#define UK_EXTRACT_TYPES_H

#include "model/format.h"

/* Fails with UNKNOT_INVALID_ARGUMENT if `text` is no type of the model's format. */
const uk_type *uk_parse_type(uk_arena *arena, uk_model *model, const char *text);

#endif
