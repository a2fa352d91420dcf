/* Attributes, declared types and constants. They stay in the file until they are asked for, so a check of the structure
 * pays nothing for them. Results lie in the given arena. Bytes that do not parse fail with UNKNOT_UNREADABLE. */
#ifndef UK_MODEL_ATTRIBUTE_H
#define UK_MODEL_ATTRIBUTE_H

#include "model/format.h"

/* A stored tensor, without its data. */
struct uk_tensor {
  uk_type type;                  /* a dimension is the number that the file gives, even a negative one */
  uk_span span;                  /* the field that holds it */
  const uk_attribute *attribute; /* if that is an attribute with a plain number or list, and no tensor */
  uk_name key;                   /* under which another file keeps its data, in a format that does so */
  bool is_external;              /* its data is in a side file */
  bool has_raw_data;             /* its data is one run of bytes, */
  uint64_t data_length; /* this long. Otherwise the bytes that its lists of numbers or strings take in the file */
  uint32_t data_fields; /* the format's fields that hold any data, as bits by field number */
};

/* The elements of a small tensor. */
struct uk_content {
  uint32_t count;
  const int64_t *integers; /* of an integer or bool tensor, else NULL */
  const double *floats;    /* of a float16, bfloat16, float32 or float64 one, else NULL */
};

typedef enum uk_attribute_kind {
  UK_NO_ATTRIBUTE_KIND,
  UK_ATTRIBUTE_FLOAT,
  UK_ATTRIBUTE_INT,
  UK_ATTRIBUTE_STRING,
  UK_ATTRIBUTE_TENSOR,
  UK_ATTRIBUTE_GRAPH,
  UK_ATTRIBUTE_SPARSE_TENSOR,
  UK_ATTRIBUTE_TYPE,
  UK_ATTRIBUTE_BOOL,
  UK_ATTRIBUTE_SHAPE,
  UK_ATTRIBUTE_FUNCTION,
  UK_ATTRIBUTE_KIND_COUNT
} uk_attribute_kind;

/* A kind and whether it is a list, as one of a set. */
#define UK_ATTRIBUTE_BIT(kind, is_list) (1U << (2 * (kind) + (is_list)))

struct uk_attribute {
  uk_span span; /* the field that holds it */
  uk_name name;
  uk_name reference; /* in a function: the caller's attribute that it stands for, or 0 */
  uint8_t kind;      /* uk_attribute_kind: as the file states it, or else that of its value */
  bool is_list;
  bool states_kind; /* false if the format wants the kind stated, and the file does not */
  uint32_t filled;  /* the UK_ATTRIBUTE_BITs of every kind that it holds a value of */
  uint32_t count;   /* of the values of its kind */
  /* The values, by kind. NULL if there are none, or more than UK_MAX_CONTENT. One number or string that the file leaves
   * out reads as zero or empty. A graph is the child scope with this node as `owner` and this name as `attribute`. */
  union {
    const int64_t *integers; /* INT and BOOL */
    const double *floats;
    const uk_bytes *strings; /* STRING, and a FUNCTION's name. One past UK_MAX_NAME is empty */
    const uk_tensor *tensors;
    const uk_type *types; /* TYPE and SHAPE */
  };
};

struct uk_attributes {
  uk_attribute *at;
  uint32_t count, capacity;
};

/* In file order. */
static inline uk_attributes uk_node_attributes(uk_arena *arena, uk_model *model, uint32_t node) {
  if (!model->nodes.at[node].has_attributes) return (uk_attributes){0};
  return model->format->node_attributes(arena, model, node);
}

/* The attributes that a function takes. One with no default has no kind. */
static inline uk_attributes uk_function_attributes(uk_arena *arena, uk_model *model, uint32_t scope) {
  return model->format->function_attributes(arena, model, scope);
}

/* The last one of that name, or NULL. */
const uk_attribute *uk_find_attribute(const uk_model *model, uk_attributes attributes, const char *name);
/* "int", "list of strings". */
const char *uk_attribute_kind_name(uk_attribute_kind kind, bool is_list);
/* Its value, as shown: "3", "[1,1]", "\"SAME\"", "float32[64,3]". A long one is shortened. */
const char *uk_show_attribute(uk_arena *arena, const uk_model *model, const uk_attribute *attribute);

/* The type that an input, an initializer, an output or any other of the model's `values` declares. A size that it
 * leaves open, or gives as a negative number, is unknown. */
static inline uk_type uk_declared_type(uk_arena *arena, uk_model *model, uint32_t value) {
  return model->format->declared_type(arena, model, value);
}

/* Whether a definition is a stored tensor: an initializer, even an input's default, or a constant node's. */
static inline bool uk_constant_of(uk_arena *arena, uk_model *model, uk_ref definition, uk_tensor *tensor) {
  return model->format->constant(arena, model, definition, tensor);
}

/* The product of its dimensions; UINT64_MAX if one is negative, or it is past 63 bits. */
uint64_t uk_element_count(uk_type type);

/* For a format's `content`: whether it is read for this type, and the content of elements whose stored bits are given.
 * Even with no element, one of its arrays is set. */
bool uk_element_has_content(uk_element element);
uk_content uk_content_from_bits(uk_arena *arena, uk_element element, const int64_t *bits, uint32_t count);

/* Reads a tensor's data. All zero if it has more than UK_MAX_CONTENT elements, is external or sparse, is of another
 * type than those above, or has data that does not fit its shape. */
static inline uk_content uk_content_of(uk_arena *arena, uk_model *model, const uk_tensor *tensor) {
  return uk_element_count(tensor->type) <= UK_MAX_CONTENT ? model->format->content(arena, model, tensor)
                                                          : (uk_content){0};
}

#endif
