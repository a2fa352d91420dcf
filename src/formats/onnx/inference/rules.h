/* The rule of each operator: what its outputs' shapes and contents are, and which shapes and constants it cannot take.
 */
#ifndef UK_FORMATS_ONNX_INFERENCE_RULES_H
#define UK_FORMATS_ONNX_INFERENCE_RULES_H

#include "formats/onnx/inference/parameters.h"
#include "infer/operations/operations.h"

/* NULL if there is none. The default domain is "". It runs after the node's signature has been checked, and has given
 * the element types that it decides. One function serves every version of its operator, and is safe on any node. */
uk_shape_function *uk_onnx_find_shape_function(uk_bytes domain, uk_bytes op);

typedef enum uk_onnx_family_domain {
  ONNX_AI,
  ONNX_ML,
  ONNX_PREVIEW,
  ONNX_TRAINING,
  ONNX_MICROSOFT,
  ONNX_NCHWC
} uk_onnx_family_domain;

/* A family of operators is a file with a list of these, which ends with an empty one. */
typedef struct uk_onnx_entry {
  uk_onnx_family_domain domain;
  const char *operators; /* separated by spaces */
  uk_shape_function *rule;
} uk_onnx_entry;

extern const uk_onnx_entry uk_onnx_attention_shapes[], uk_onnx_convolution_shapes[], uk_onnx_elementwise_shapes[],
    uk_onnx_fused_attention_shapes[], uk_onnx_generator_shapes[], uk_onnx_image_shapes[], uk_onnx_indexing_shapes[],
    uk_onnx_matrix_shapes[], uk_onnx_ml_shapes[], uk_onnx_normalization_shapes[], uk_onnx_pooling_shapes[],
    uk_onnx_quantization_shapes[], uk_onnx_recurrent_shapes[], uk_onnx_reduction_shapes[], uk_onnx_reshaping_shapes[],
    uk_onnx_resizing_shapes[], uk_onnx_sequence_shapes[], uk_onnx_signal_shapes[], uk_onnx_slicing_shapes[],
    uk_onnx_text_shapes[], uk_onnx_training_shapes[], uk_onnx_transformer_shapes[];

#endif
