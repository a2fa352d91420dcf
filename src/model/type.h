/* The one representation of a value's type and shape, whether it is declared or inferred. */
#ifndef UK_MODEL_TYPE_H
#define UK_MODEL_TYPE_H

#include "base/names.h"

typedef enum uk_element {
  UK_NO_ELEMENT, /* unknown */
  UK_FLOAT32,
  UK_UINT8,
  UK_INT8,
  UK_UINT16,
  UK_INT16,
  UK_INT32,
  UK_INT64,
  UK_STRING,
  UK_BOOL,
  UK_FLOAT16,
  UK_FLOAT64,
  UK_UINT32,
  UK_UINT64,
  UK_COMPLEX64,
  UK_COMPLEX128,
  UK_BFLOAT16,
  UK_FLOAT8_E4M3FN,
  UK_FLOAT8_E4M3FNUZ,
  UK_FLOAT8_E5M2,
  UK_FLOAT8_E5M2FNUZ,
  UK_UINT4,
  UK_INT4,
  UK_FLOAT4_E2M1,
  UK_FLOAT8_E8M0,
  UK_UINT2,
  UK_INT2,
  UK_FLOAT8_E4M3B11FNUZ,
  UK_QINT8,
  UK_QUINT8,
  UK_QINT16,
  UK_QUINT16,
  UK_QINT32,
  UK_RESOURCE,
  UK_VARIANT,
  UK_ELEMENT_COUNT
} uk_element;

/* NumPy's name, or that of ml_dtypes; NULL for UK_NO_ELEMENT. */
const char *uk_element_name(uk_element element);
/* UK_NO_ELEMENT if there is none of that name. */
uk_element uk_element_named(uk_bytes name);
/* 0 if it has no fixed width. */
uint32_t uk_element_bits(uk_element element);
bool uk_element_is_float(uk_element element);
/* Not bool, and no quantized type. */
bool uk_element_is_integer(uk_element element);

/* A dimension, or an element of a small integer tensor: a number, a dimension's name, an expression over such names, or
 * unknown. Equal sizes are equal integers, but two unknown ones need not be the same size. A number stands for itself;
 * the others take a range of large negative numbers that no model has a use for. */
typedef int64_t uk_size;

typedef enum uk_size_kind {
  UK_SIZE_IS_UNKNOWN,
  UK_SIZE_IS_NAME,
  UK_SIZE_IS_EXPRESSION,
  UK_SIZE_IS_NUMBER
} uk_size_kind;

#define UK_SIZE_UNKNOWN (INT64_MIN + ((int64_t)0x5a5a5a << 36))

static inline uk_size_kind uk_size_kind_of(uk_size size) {
  uint64_t kind = ((uint64_t)size - (uint64_t)UK_SIZE_UNKNOWN) >> 32;
  return kind < UK_SIZE_IS_NUMBER ? (uk_size_kind)kind : UK_SIZE_IS_NUMBER;
}
static inline bool uk_size_is_number(uk_size size) { return uk_size_kind_of(size) == UK_SIZE_IS_NUMBER; }
/* Any number from a file or from arithmetic. */
static inline uk_size uk_size_number(int64_t number) { return uk_size_is_number(number) ? number : UK_SIZE_UNKNOWN; }
/* `index` is a uk_name for a name. That of an expression is the inference's own. */
static inline uk_size uk_size_tagged(uk_size_kind kind, uint32_t index) {
  return UK_SIZE_UNKNOWN + ((int64_t)kind << 32) + index;
}
static inline uint32_t uk_size_index(uk_size size) { return (uint32_t)size; }

typedef enum uk_type_kind {
  UK_NO_TYPE, /* unknown, or not declared */
  UK_TENSOR,
  UK_SPARSE_TENSOR,
  UK_SEQUENCE,
  UK_MAP,
  UK_OPTIONAL,
  UK_OPAQUE
} uk_type_kind;

/* All zero is a type of which nothing is known. What it points to never changes, so a copy shares it. */
typedef struct uk_type {
  uint8_t kind;    /* uk_type_kind */
  uint8_t element; /* uk_element: a tensor's, or a map's key */
  bool has_rank;
  bool has_strange_element; /* the file gives a number that is no element type, or one newer than unknot */
  uint32_t rank;
  union {
    const uk_size *dims;        /* of a tensor */
    const struct uk_type *item; /* what a sequence, a map or an optional holds; never NULL */
  };
} uk_type;

static inline bool uk_type_is_tensor(uk_type type) { return type.kind == UK_TENSOR || type.kind == UK_SPARSE_TENSOR; }
static inline bool uk_type_has_item(uk_type type) { return type.kind >= UK_SEQUENCE && type.kind <= UK_OPTIONAL; }

/* Appends a size that is an expression, as shown. */
typedef void uk_put_expression(uk_text *text, const void *context, uk_size size);

/* "float32[batch,8]", "int64[]", "float32" for an unknown rank, "sequence<float32[?]>" or "?", as shown.
 * Without `put`, an expression is "?". */
const char *uk_show_type(uk_arena *arena, const uk_names *names, uk_type type, uk_put_expression *put,
                         const void *context);

#endif
