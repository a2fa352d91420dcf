/* What the level of values, and the comparison of weights, need to know of a format. */
#ifndef UK_VALUES_OPS_H
#define UK_VALUES_OPS_H

#include "findings/diagnosis.h"
#include "values/storage.h"

/* What an operator does to the numbers that it reads. */
typedef enum uk_operation {
  UK_OP_UNKNOWN,
  UK_OP_CONSTANT,
  UK_OP_FILL_WITH_ATTRIBUTE, /* a tensor of the one number in its attribute `value` */
  UK_OP_FILL,                /* likewise, of its second input */
  UK_OP_REARRANGE,           /* every number of its first input, and no other */
  UK_OP_CAST,
  UK_OP_PICK, /* some of its first input's */
  UK_OP_JOIN, /* those of all its inputs */
  UK_OP_NEGATE,
  UK_OP_ADD,
  UK_OP_SUBTRACT,
  UK_OP_MULTIPLY,
  UK_OP_DIVIDE,
  UK_OP_RECIPROCAL,
  UK_OP_ROOT,
  UK_OP_INVERSE_ROOT,
  UK_OP_POWER,
  UK_OP_SQUARE,
  UK_OP_LOGARITHM,
  UK_OP_SUM,     /* or mean, along axes */
  UK_OP_NORM,    /* a size, which is 0 only for zeros */
  UK_OP_PRODUCT, /* of matrices, or a convolution */
  UK_OP_NORMALIZE,
  UK_OP_MAXIMUM,
  UK_OP_CLIP,     /* its second input is the lower bound */
  UK_OP_SATURATE, /* finite even for an infinity of either sign */
  UK_OP_SOFTMAX,
  UK_OP_MASKABLE, /* any other to which -inf means "leave this out" */
  UK_OP_POSITIVE, /* never 0 */
  UK_OP_CHOOSE,   /* one number or another, so one may stand for "none" */
  UK_OP_COMPARE,  /* or look only at the shape */
  UK_OP_IS_FINITE
} uk_operation;

#define UK_INPUT(index) (1U << (index))

typedef struct uk_operator_numbers {
  const char *names; /* with spaces between */
  uk_operation operation;
  /* Inputs, as UK_INPUT bits. */
  uint16_t scales;    /* of quantization */
  uint16_t divisors;  /* those of the scales that it divides by */
  uint16_t addends;   /* of a product or a normalization: what is only added to the result */
  uint16_t variances; /* one at most */
  float epsilon;      /* if not 0, it has an attribute `epsilon` with this default */
} uk_operator_numbers;

/* A number to put in place of one that gives NaN. */
typedef struct uk_cure {
  uint32_t node;
  uk_ref use;      /* UK_NONE for the node's own attribute: its `epsilon`, or the `value` that it fills with */
  uk_ref constant; /* that the use reads, or else a single number that comes from it */
  double number;   /* an epsilon; or for a mask, the size that no element is to exceed */
} uk_cure;

typedef struct uk_value_ops {
  /* The data of a tensor, or of a sparse one's values. `node` holds it, or is UK_NONE. */
  uk_storage (*locate)(uk_store *store, uk_arena *arena, const uk_tensor *tensor, uint32_t node);
  /* Optional. A sparse tensor's indices. */
  uk_storage (*locate_indices)(uk_store *store, uk_arena *arena, const uk_tensor *tensor);
  /* The integers, floats or strings of an attribute. */
  uk_storage (*locate_attribute)(uk_store *store, uk_arena *arena, const uk_attribute *attribute);
  /* Optional. Weights that the model has besides its tensors, which are never read: "the variables". Or NULL. */
  const char *(*other_weights)(const uk_model *model);

  const uk_operator_numbers *operators; /* up to one with no names */
  const char *vendor_domain;            /* whose operators are among them too, or NULL */
  const char *training_attribute;       /* with it true, or left out, a node takes no variance; or NULL */
  /* Optional. Proposes the cure as a guess, and returns whether it could. */
  bool (*propose_cure)(uk_diagnosis *diagnosis, uk_code code, uk_cure cure);
} uk_value_ops;

#endif
