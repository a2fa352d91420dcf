#include "formats/onnx/inference/rules.h"

static const uk_onnx_entry *const families[] = {
    uk_onnx_attention_shapes, uk_onnx_convolution_shapes,   uk_onnx_elementwise_shapes, uk_onnx_fused_attention_shapes,
    uk_onnx_generator_shapes, uk_onnx_image_shapes,         uk_onnx_indexing_shapes,    uk_onnx_matrix_shapes,
    uk_onnx_ml_shapes,        uk_onnx_normalization_shapes, uk_onnx_pooling_shapes,     uk_onnx_quantization_shapes,
    uk_onnx_recurrent_shapes, uk_onnx_reduction_shapes,     uk_onnx_reshaping_shapes,   uk_onnx_resizing_shapes,
    uk_onnx_sequence_shapes,  uk_onnx_signal_shapes,        uk_onnx_slicing_shapes,     uk_onnx_text_shapes,
    uk_onnx_training_shapes,  uk_onnx_transformer_shapes};

static const char *const domains[] = {[ONNX_AI] = "",
                                      [ONNX_ML] = "ai.onnx.ml",
                                      [ONNX_PREVIEW] = "ai.onnx.preview",
                                      [ONNX_TRAINING] = "ai.onnx.preview.training",
                                      [ONNX_MICROSOFT] = "com.microsoft",
                                      [ONNX_NCHWC] = "com.microsoft.nchwc"};

uk_shape_function *uk_onnx_find_shape_function(uk_bytes domain, uk_bytes op) {
  for (size_t i = 0; i < UK_COUNT(families); i++)
    for (const uk_onnx_entry *entry = families[i]; entry->rule; entry++)
      if (uk_bytes_are(domain, domains[entry->domain]) && uk_bytes_among(op, entry->operators)) return entry->rule;
  return NULL;
}
