#include "formats/onnx/inference/rules.h"

static const uk_onnx_entry *const families[] = {
    uk_onnx_attention_rules, uk_onnx_convolution_rules,   uk_onnx_elementwise_rules, uk_onnx_fused_attention_rules,
    uk_onnx_generator_rules, uk_onnx_image_rules,         uk_onnx_indexing_rules,    uk_onnx_matrix_rules,
    uk_onnx_ml_rules,        uk_onnx_normalization_rules, uk_onnx_pooling_rules,     uk_onnx_quantization_rules,
    uk_onnx_recurrent_rules, uk_onnx_reduction_rules,     uk_onnx_reshaping_rules,   uk_onnx_resizing_rules,
    uk_onnx_sequence_rules,  uk_onnx_signal_rules,        uk_onnx_slicing_rules,     uk_onnx_text_rules,
    uk_onnx_training_rules,  uk_onnx_transformer_rules};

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
