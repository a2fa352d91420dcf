/* Sets of types, as operators and kernels constrain them. Shapes play no part. */
#ifndef UK_FORMATS_ONNX_OPERATORS_TYPE_SET_H
#define UK_FORMATS_ONNX_OPERATORS_TYPE_SET_H

#include "model/type.h"

/* The ways in which the operators' types wrap an element type. */
typedef enum uk_onnx_form {
  UK_ONNX_OF_TENSOR,
  UK_ONNX_OF_SPARSE,
  UK_ONNX_OF_SEQUENCE,
  UK_ONNX_OF_OPTIONAL,
  UK_ONNX_OF_OPTIONAL_SEQUENCE,
  UK_ONNX_OF_INT_MAP,
  UK_ONNX_OF_STRING_MAP,
  UK_ONNX_OF_INT_MAPS, /* a sequence of maps */
  UK_ONNX_OF_STRING_MAPS,
  UK_ONNX_FORM_COUNT, /* a form that no operator names */
  UK_ONNX_FORM_UNKNOWN
} uk_onnx_form;

/* A type without its shapes. */
typedef struct uk_onnx_plain_type {
  uint8_t form;    /* uk_onnx_form */
  uint8_t element; /* uk_element; none if it is unknown */
} uk_onnx_plain_type;

typedef struct uk_onnx_type_set {
  uint32_t elements[UK_ONNX_FORM_COUNT]; /* bits by uk_element */
} uk_onnx_type_set;

uk_onnx_plain_type uk_onnx_plain(uk_type type);
/* Whether both its form and its element type are known. */
static inline bool uk_onnx_is_known(uk_onnx_plain_type type) { return type.element && type.form < UK_ONNX_FORM_COUNT; }
/* Whether what is known of the two rules out that they are one type. */
bool uk_onnx_types_differ(uk_onnx_plain_type a, uk_onnx_plain_type b);
/* The type of that form and element, with no shape. */
uk_type uk_onnx_type_of(uk_arena *arena, uk_onnx_plain_type plain);
/* "float32", "sequence<int64>". */
const char *uk_onnx_show_plain(uk_arena *arena, uk_onnx_plain_type type);

/* Reads "ints,float32;seq:bool", as the tables write a set. */
uk_onnx_type_set uk_onnx_read_type_set(uk_bytes text);
/* False only if what is known of the type rules it out. */
bool uk_onnx_set_admits(const uk_onnx_type_set *set, uk_onnx_plain_type type);
/* What all the types of the set have in common. */
uk_onnx_plain_type uk_onnx_set_decides(const uk_onnx_type_set *set);
/* "float16, float32 or float64". */
const char *uk_onnx_show_type_set(uk_arena *arena, const uk_onnx_type_set *set);

/* Cuts `text` at its first `separator`, and returns what came before. All of it, if there is none. */
uk_bytes uk_onnx_take_until(uk_bytes *text, char separator);

#endif
