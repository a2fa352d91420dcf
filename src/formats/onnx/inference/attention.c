/* The standard attentions. */
#include "formats/onnx/inference/heads.h"

static void attention(uk_context *ctx) {
  uk_type query = uk_need_rank(ctx, 0, "a query", 3, 4);
  bool is_flat = has_rank(query, 3);
  if (is_flat && (!uk_attribute_named(ctx, "q_num_heads") || !uk_attribute_named(ctx, "kv_num_heads")))
    SHAPE_FAULT(ctx, "needs q_num_heads and kv_num_heads for a query of rank 3, such as %s", uk_shape_text(ctx, query));
  uk_onnx_heads q = uk_onnx_heads_of(ctx, query, is_flat ? uk_positive_attribute(ctx, "q_num_heads", ANY) : ANY);
  uk_onnx_heads k = uk_onnx_match_heads(
      ctx, 1, "a key",
      (uk_onnx_heads){q.batch, is_flat ? uk_positive_attribute(ctx, "kv_num_heads", ANY) : ANY, ANY, q.size});
  uk_onnx_heads v = uk_onnx_match_heads(ctx, 2, "a value", (uk_onnx_heads){k.batch, k.count, k.length, ANY});
  uk_divide_evenly(ctx, q.count, "query heads", k.count, "key heads");
  uk_size cached = uk_onnx_past_length(ctx, 4, "a past key", k), total = plus(ctx, cached, k.length);
  uk_need_shape(ctx, 5, "a past value", DIMS(v.batch, v.count, cached, v.size));
  uk_broadcast_to(ctx, 3, "a mask", DIMS(q.batch, q.count, q.length, ANY)); /* a short one is padded */
  if (is_flat)
    uk_set_shape(ctx, 0, DIMS(q.batch, q.length, times(ctx, q.count, v.size)));
  else
    uk_set_shape(ctx, 0, uk_with_dim(ctx, query, 3, v.size));
  uk_onnx_set_cache(ctx, 1, k, total);
  uk_onnx_set_cache(ctx, 2, v, total);
  uk_set_shape(ctx, 3, DIMS(q.batch, q.count, q.length, total));
}

static void flex_attention(uk_context *ctx) {
  uk_type query = uk_need_shape(ctx, 0, "a query", DIMS(ANY, ANY, ANY, ANY));
  uk_type key = uk_need_shape(ctx, 1, "a key", DIMS(dim(query, 0), ANY, ANY, dim(query, 3)));
  uk_set_shape(ctx, 0,
               uk_with_dim(ctx, query, 3, dim(uk_need_shape(ctx, 2, "a value", uk_with_dim(ctx, key, 3, ANY)), 3)));
}

static void linear_attention(uk_context *ctx) {
  uk_onnx_heads q = uk_onnx_heads_of(ctx, uk_need_shape(ctx, 0, "a query", DIMS(ANY, ANY, ANY)),
                                     uk_positive_attribute(ctx, "q_num_heads", ANY));
  uk_onnx_heads v = uk_onnx_heads_of(ctx, uk_need_shape(ctx, 2, "a value", DIMS(q.batch, q.length, ANY)),
                                     uk_positive_attribute(ctx, "kv_num_heads", ANY));
  uk_need_shape(ctx, 1, "a key", DIMS(q.batch, q.length, ANY));
  uk_set_shape(ctx, 0, DIMS(q.batch, q.length, times(ctx, uk_size_max(ctx->sizes, q.count, v.count), v.size)));
  uk_set_shape(ctx, 1, uk_need_shape(ctx, 3, "a past state", DIMS(q.batch, v.count, q.size, v.size)));
}

const uk_onnx_entry uk_onnx_attention_shapes[] = {
    {ONNX_AI, "Attention", attention},
    {ONNX_AI, "LinearAttention", linear_attention},
    {ONNX_PREVIEW, "FlexAttention", flex_attention},
    {ONNX_MICROSOFT, "LinearAttention", linear_attention},
    {0},
};
