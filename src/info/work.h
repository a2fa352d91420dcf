/* How many multiply-adds a node takes. A format lists its operators with one of these counts, or one of its own. */
#ifndef UK_INFO_WORK_H
#define UK_INFO_WORK_H

#include "infer/infer.h"

/* A node, and the row of its operator. */
typedef struct uk_worker {
  uk_arena *scratch;
  uk_model *model;
  const uk_inference *inference;
  uint32_t node;
  const struct uk_work_row *row;
} uk_worker;

typedef struct uk_work_row {
  const char *names;                      /* with spaces between */
  double (*count)(const uk_worker *self); /* NaN if a size is unknown */
  const char *transposes;                 /* a product's attribute that swaps the axes of its first input, or NULL */
  uint8_t data, weight;                   /* a convolution's inputs, */
  int8_t axis;                            /* and the weight's axis for the channels of the tensor that is counted */
} uk_work_row;

typedef struct uk_work_ops {
  const uk_work_row *rows; /* up to one with no names */
  const char *loops;       /* the operators that run something an unknown number of times */
  const char *weights;     /* those, apart from constants, whose result is a weight */
} uk_work_ops;

/* Each gives NaN for what is not a known number. A negative axis counts from the end. */
double uk_elements_of(uk_type type);
double uk_size_along(uk_type type, int axis);
/* A type of which nothing is known, if the node has none there. */
uk_type uk_input_type(const uk_worker *self, uint32_t index);
uk_type uk_output_type(const uk_worker *self, uint32_t index);

double uk_count_product(const uk_worker *self);
/* Each element of the result takes one kernel. In a transposed one, each element of the data does. */
double uk_count_convolution(const uk_worker *self);
double uk_count_transposed_convolution(const uk_worker *self);
/* By its attribute `equation`. */
double uk_count_einsum(const uk_worker *self);

#endif
