/* What an operator takes and gives, from TensorFlow's op registry or from a function's signature. */
#ifndef UK_FORMATS_TENSORFLOW_OPERATORS_OPERATOR_H
#define UK_FORMATS_TENSORFLOW_OPERATORS_OPERATOR_H

#include "formats/tensorflow/tensorflow.h"

/* The versions that there are facts for, oldest first. */
typedef enum uk_tf_release { UK_TF_1_10, UK_TF_1_14, UK_TF_2_19, UK_TF_RELEASE_COUNT } uk_tf_release;
#define UK_TF_NEWEST (UK_TF_RELEASE_COUNT - 1)

/* As a UK_VERSION_NUMBER, and as text. */
uint32_t uk_tf_version_of(uk_tf_release release);
const char *uk_tf_release_name(uk_tf_release release);

/* An attribute that an operator takes. */
typedef struct uk_tf_parameter {
  uk_bytes name;
  uint8_t kind; /* uk_attribute_kind; none for a function's, which is not checked */
  bool is_list;
  bool has_minimum, has_default;
  int64_t minimum;         /* of an int, or of a list's length */
  uint64_t allowed_types;  /* a bit for each uk_element; 0 allows all */
  const uk_bytes *choices; /* the strings that are allowed; none allows all */
  uint32_t choice_count;
  uk_attribute fallback; /* the default. A tensor's, or a shape's with dimensions, has no values */
} uk_tf_parameter;

static inline bool uk_tf_allows(const uk_tf_parameter *self, uk_element element) {
  return !self->allowed_types || self->allowed_types >> element & 1;
}

/* An input or an output, which may stand for several tensors. Attributes are indices into `parameters`, or UK_NONE. */
typedef struct uk_tf_argument {
  uk_bytes name;
  uint32_t type_attribute;  /* holds its type, or a list with the type of each tensor */
  uint32_t count_attribute; /* holds the number of tensors, which are of one type */
  uint8_t element;          /* if no attribute gives it */
  bool is_type_list;
  bool is_reference; /* to a variable of the old kind */
} uk_tf_argument;

typedef struct uk_tf_operator {
  UK_LIST(uk_tf_argument) inputs, outputs;
  UK_LIST(uk_tf_parameter) parameters;
  uint32_t removed_in; /* the GraphDef version from which it is refused, or UK_NONE */
  bool is_function;
} uk_tf_operator;

/* Whether a function has attributes of its own, which may decide its types. */
static inline bool uk_tf_is_generic(const uk_tf_operator *function) { return function->parameters.count > 1; }

/* NULL if that release does not register it. */
const uk_tf_operator *uk_tf_operator_named(uk_arena *arena, uk_bytes name, uk_tf_release release);
const uk_tf_operator *uk_tf_operator_of_function(uk_arena *arena, uk_model *model, uint32_t scope);
/* The function that a node calls, or else its operator in the newest release that has it; or NULL. */
const uk_tf_operator *uk_tf_operator_of_node(uk_arena *arena, uk_model *model, uint32_t node);
/* The type of a port, by the node's own attributes alone. For UK_NONE, the type that all its ports share. */
uk_type uk_tf_port_type(uk_arena *arena, uk_model *model, uint32_t node, uint32_t port);

/* How many tensors an argument stands for, or UK_NONE; and the type of one of them. `values` has the value of each
 * parameter, or NULL where that is unknown. */
uint32_t uk_tf_argument_length(const uk_attribute *const *values, const uk_tf_argument *argument);
uk_element uk_tf_argument_element(const uk_attribute *const *values, const uk_tf_argument *argument, uint32_t index);

/* Its index, or UK_NONE. */
uint32_t uk_tf_find_parameter(const uk_tf_operator *self, uk_bytes name);
/* Its inputs, outputs and attributes, as shown on lines. */
const char *uk_tf_show_operator(uk_arena *arena, const uk_model *model, uk_bytes name, const uk_tf_operator *self);
/* "float16, float32 or float64". */
const char *uk_tf_show_types(uk_arena *arena, uint64_t types);

/* Whether any release, or its tf.contrib, has an operator of that name. */
bool uk_tf_is_operator(uk_bytes name);
bool uk_tf_is_contrib_operator(uk_bytes name);
/* Whether the registry has this word: as the name of an input, an output or an attribute, as a kind of attribute, or as
 * an allowed or default string. Reads the whole table. */
bool uk_tf_is_public_word(uk_bytes word);
/* The name of an operator of the newest release that `name` is a slip for, or NULL. Reads the whole table. */
const char *uk_tf_nearest_operator(uk_arena *arena, uk_bytes name);

/* The first line of `lines` whose first word is `word`, and all after it; empty if there is none. They are sorted. */
uk_bytes uk_tf_search_lines(uk_bytes lines, uk_bytes word);

#endif
