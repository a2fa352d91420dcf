/* An operator's inputs, outputs, type constraints and attributes, read from its schema when they are first needed. */
#ifndef UK_FORMATS_ONNX_OPERATORS_SIGNATURE_H
#define UK_FORMATS_ONNX_OPERATORS_SIGNATURE_H

#include "formats/onnx/operators/schemas.h"
#include "formats/onnx/operators/type_set.h"

/* The arguments of "%.*s", for a name from the tables. */
#define UK_BYTES(bytes) (int)(bytes).length, (bytes).at

enum { UK_ONNX_MAX_CONSTRAINTS = 16 };

/* A type parameter, such as T: the values that share it have one type, out of a set. */
typedef struct uk_onnx_constraint {
  uk_bytes name;
  uk_onnx_type_set types;
} uk_onnx_constraint;

/* An input or an output. */
typedef struct uk_onnx_parameter {
  uk_bytes name;
  uint8_t constraint; /* an index into `constraints` */
  bool is_optional;
  bool is_variadic; /* the last one, which stands for all the rest */
  bool is_mixed;    /* a variadic one whose values need not have one type */
} uk_onnx_parameter;

typedef struct uk_onnx_parameters {
  uk_onnx_parameter *at;
  uint32_t count, capacity;
  uint32_t least, most; /* values that a node may list; `most` is UINT32_MAX for any number */
} uk_onnx_parameters;

typedef struct uk_onnx_attribute {
  uk_bytes name;
  uk_attribute_kind kind;
  bool is_list, is_required, has_default;
  uk_bytes default_text; /* 1, 1e-05, NOTSET or 0,2,3 */
} uk_onnx_attribute;

typedef struct uk_signature {
  const uk_onnx_schema *schema;
  uk_onnx_parameters inputs, outputs;
  UK_LIST(uk_onnx_constraint) constraints;
  UK_LIST(uk_onnx_attribute) attributes;
} uk_onnx_signature;

const uk_onnx_signature *uk_onnx_signature_of(uk_arena *arena, const uk_onnx_schema *schema);

/* The parameter that a node's input or output of this index stands for, or NULL if there are too many. */
static inline const uk_onnx_parameter *uk_onnx_parameter_at(const uk_onnx_parameters *list, uint32_t index) {
  if (index < list->count) return &list->at[index];
  return list->most == UINT32_MAX ? &list->at[list->count - 1] : NULL;
}
/* Its index, or UK_NONE. */
uint32_t uk_onnx_parameter_named(const uk_onnx_parameters *list, uk_bytes name);
uint32_t uk_onnx_constraint_named(const uk_onnx_signature *self, uk_bytes name);
/* NULL if there is none. */
const uk_onnx_attribute *uk_onnx_attribute_named(const uk_onnx_signature *self, uk_bytes name);

/* Whether leaving the attribute out would mean the same. */
bool uk_onnx_has_default_value(uk_arena *arena, const uk_onnx_attribute *defined, const uk_attribute *given);

/* "Conv(X, W, [B]) -> Y". */
const char *uk_onnx_show_call(uk_arena *arena, const uk_onnx_signature *self);
/* Lines: the call with each value's type parameter, then the types of each parameter, then the attributes. */
const char *uk_onnx_show_signature(uk_arena *arena, const uk_onnx_signature *self);

#endif
