/* The rule of each operator: what its outputs' shapes and contents are, and which shapes and constants it cannot take.
 */
#ifndef UK_FORMATS_ONNX_INFERENCE_RULES_H
#define UK_FORMATS_ONNX_INFERENCE_RULES_H

#include "formats/onnx/inference/parameters.h"
#include "infer/operations/operations.h"

/* NULL if there is none. The default domain is "". It runs after the node's signature has been checked, and has given
 * the element types that it decides. One function serves every version of its operator, and is safe on any node. */
uk_shape_function *uk_onnx_find_shape_function(uk_bytes domain, uk_bytes op);

typedef enum uk_onnx_rule_domain {
  ONNX_AI,
  ONNX_ML,
  ONNX_PREVIEW,
  ONNX_TRAINING,
  ONNX_MICROSOFT,
  ONNX_NCHWC
} uk_onnx_rule_domain;

/* A family of operators is a file with a list of these, which ends with an empty one. */
typedef struct uk_onnx_entry {
  uk_onnx_rule_domain domain;
  const char *operators; /* separated by spaces */
  uk_shape_function *rule;
} uk_onnx_entry;

extern const uk_onnx_entry uk_onnx_attention_rules[], uk_onnx_convolution_rules[], uk_onnx_elementwise_rules[],
    uk_onnx_fused_attention_rules[], uk_onnx_generator_rules[], uk_onnx_image_rules[], uk_onnx_indexing_rules[],
    uk_onnx_matrix_rules[], uk_onnx_ml_rules[], uk_onnx_normalization_rules[], uk_onnx_pooling_rules[],
    uk_onnx_quantization_rules[], uk_onnx_recurrent_rules[], uk_onnx_reduction_rules[], uk_onnx_reshaping_rules[],
    uk_onnx_resizing_rules[], uk_onnx_sequence_rules[], uk_onnx_signal_rules[], uk_onnx_slicing_rules[],
    uk_onnx_text_rules[], uk_onnx_training_rules[], uk_onnx_transformer_rules[];

#endif
