/* What the attentions share: tensors that are divided into heads, and their caches. */
#ifndef UK_FORMATS_ONNX_INFERENCE_HEADS_H
#define UK_FORMATS_ONNX_INFERENCE_HEADS_H

#include "formats/onnx/inference/rules.h"

/* A query, a key or a value. It comes as [batch, heads, length, size] or as [batch, length, heads * size]. */
typedef struct uk_onnx_heads {
  uk_size batch, count, length, size;
} uk_onnx_heads;

/* `count` is for a shape of rank 3. */
uk_onnx_heads uk_onnx_heads_of(uk_context *ctx, uk_type shape, uk_size count);
uk_onnx_heads uk_onnx_match_heads(uk_context *ctx, uint32_t input, const char *role, uk_onnx_heads wanted);
/* Checks a cache, and returns its length: 0 if it is absent. */
uk_size uk_onnx_past_length(uk_context *ctx, uint32_t input, const char *role, uk_onnx_heads now);
void uk_onnx_set_cache(uk_context *ctx, uint32_t output, uk_onnx_heads now, uk_size length);

#endif
