/* What the checks of operators found, as the kinds of its uk_fault_record. */
#ifndef UK_FORMATS_ONNX_OPERATORS_FAULTS_H
#define UK_FORMATS_ONNX_OPERATORS_FAULTS_H

#include "formats/onnx/operators/signature.h"
#include "infer/context.h"

/* A comment says what a fault's `index` and `other` count. */
typedef enum uk_onnx_fault_kind {
  UK_ONNX_UNKNOWN_OP,
  UK_ONNX_MISSING_FUNCTION,
  UK_ONNX_OP_TOO_NEW,    /* the first opset that has it */
  UK_ONNX_OP_DEPRECATED, /* the opset that removed it */
  UK_ONNX_OPSET_CONFLICT,
  UK_ONNX_INPUT_COUNT,
  UK_ONNX_EMPTY_INPUT, /* an input */
  UK_ONNX_OUTPUT_COUNT,
  UK_ONNX_EMPTY_OUTPUT,      /* an output */
  UK_ONNX_ATTRIBUTES_MOVED,  /* to inputs: the first of the node's attributes that uk_onnx_input_for_attribute places */
  UK_ONNX_UNKNOWN_ATTRIBUTE, /* an attribute of the node, as for the next four */
  UK_ONNX_ATTRIBUTE_KIND,    /* not the kind that the operator defines */
  UK_ONNX_ATTRIBUTE_UNTYPED, /* its `type` field is missing */
  UK_ONNX_ATTRIBUTE_GARBLED, /* it has no name, or does not hold what its `type` says */
  UK_ONNX_ATTRIBUTE_REPEATED, /* the later of the two */
  UK_ONNX_MISSING_ATTRIBUTE,  /* an attribute of the signature, or UK_NONE for one that it calls optional */
  UK_ONNX_ATTRIBUTE_VALUE,
  UK_ONNX_INPUT_TYPE,    /* an input */
  UK_ONNX_OUTPUT_TYPE,   /* an output */
  UK_ONNX_TYPE_MISMATCH, /* the input that is likely wrong, and one whose type it should have */
  UK_ONNX_NO_KERNEL,
  UK_ONNX_KERNEL_LIMIT,   /* the kernel does not take an attribute, at any opset */
  UK_ONNX_TENSOR_SIZE,    /* an initializer among the model's values, or else an attribute of the node */
  UK_ONNX_UNTYPED_VALUE,  /* one of the model's values, whose type or element type is missing or invalid */
  UK_ONNX_UNRANKED_VALUE, /* likewise, with no shape */
  UK_ONNX_IR_TOO_NEW,     /* the newest that is taken, and the oldest that has all that the model uses */
  UK_ONNX_OPSET_TOO_NEW   /* one of the model's opsets, and the newest version that is taken */
} uk_onnx_fault_kind;

/* The input of `signature` that took the place of an attribute of an earlier version, or UK_NONE. */
uint32_t uk_onnx_input_for_attribute(const uk_onnx_signature *signature, uk_bytes attribute);

/* As bits: the versions of a domain at which the counts, attributes and input types of all its nodes are valid, in the
 * main graph or function `root` and its subgraphs. Their meaning may still differ. It reads every node again. */
uint64_t uk_onnx_valid_opsets(const uk_inference *inference, uint32_t root, uk_onnx_domain domain);

#endif
