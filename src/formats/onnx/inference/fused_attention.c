/* The attentions that ONNX Runtime fuses. */
#include "formats/onnx/inference/heads.h"

static void check_bias(uk_context *ctx, uint32_t input, uk_onnx_heads q, uk_size total) {
  uk_need_shape(ctx, input, "an attention bias", DIMS(ANY, ANY, q.length, total));
  uk_broadcast_to(ctx, input, "an attention bias", DIMS(q.batch, q.count, ANY, ANY));
}

/* A mask of rank 1 holds lengths, and maybe starts; of a higher rank, an element for each key. */
static void check_mask(uk_context *ctx, uint32_t input, uk_onnx_heads q, uk_size total) {
  uk_type mask = uk_need_rank(ctx, input, "a mask", 1, 4);
  uk_size count = dim(mask, 0);
  if (has_rank(mask, 1) && count >= 0 && q.batch >= 0 && count != times(ctx, q.batch, 2) &&
      count != plus(ctx, times(ctx, q.batch, 3), 2))
    uk_need_shape(ctx, input, "a mask", DIMS(q.batch));
  if (has_rank(mask, 2) && uk_size_equal(ctx->sizes, dim(mask, 1), 1) != UK_YES)
    uk_need_shape(ctx, input, "a mask", DIMS(q.batch, total));
  if (has_rank(mask, 3)) uk_need_shape(ctx, input, "a mask", DIMS(q.batch, q.length, total));
  if (has_rank(mask, 4)) uk_need_shape(ctx, input, "a mask", DIMS(q.batch, 1, dim(mask, 3), dim(mask, 3)));
}

/* The width of the value that one weight projects to, beside the query and the key. */
static uk_size projected_width(uk_context *ctx, uk_size *key_width) {
  uk_type weight = uk_need_shape(ctx, 1, "a weight", DIMS(dim(input_shape(ctx, 0), -1), ANY));
  uk_size width = dim(uk_need_shape(ctx, 2, "a bias", DIMS(dim(weight, 1))), 0);
  uk_int_list widths = uk_attribute_list(ctx, "qkv_hidden_sizes");
  if (is_empty_list(widths))
    return *key_width = uk_divide_evenly(ctx, width, "columns of its weight", 3, "parts, for query, key and value");
  uk_need_count(ctx, widths, 3, "for query, key and value");
  *key_width = item(widths, 1, ANY);
  if (item(widths, 0, ANY) != *key_width)
    CONSTANT_FAULT(ctx, "has qkv_hidden_sizes %s, where the first two must be equal", uk_list_text(ctx, widths));
  uk_need_shape(ctx, 1, "a weight", DIMS(ANY, plus(ctx, times(ctx, *key_width, 2), item(widths, 2, ANY))));
  return item(widths, 2, ANY);
}

static void self_attention(uk_context *ctx, uint32_t mask, uint32_t past, uint32_t bias, bool checks_heads) {
  uk_type x = uk_need_shape(ctx, 0, "an input", DIMS(ANY, ANY, ANY));
  uk_size count = uk_positive_attribute(ctx, "num_heads", ANY), key_width = ANY,
          value_width = projected_width(ctx, &key_width);
  uk_onnx_heads q = {dim(x, 0), count, dim(x, 1),
                     checks_heads ? uk_divide_evenly(ctx, key_width, "features", count, "heads")
                                  : quotient(ctx, key_width, count)};
  if (checks_heads) uk_divide_evenly(ctx, value_width, "features", count, "heads");
  uk_size cached = uk_has_input(ctx, past)
                       ? dim(uk_need_shape(ctx, past, "a past state", DIMS(2, q.batch, count, ANY, q.size)), 3)
                       : 0;
  bool is_shared = flag(ctx, "past_present_share_buffer");
  uk_size total = is_shared ? ANY : plus(ctx, cached, q.length);
  check_mask(ctx, mask, q, total);
  check_bias(ctx, bias, q, total);
  uk_set_shape(ctx, 0, DIMS(q.batch, q.length, value_width));
  uk_set_shape(ctx, 1, DIMS(2, q.batch, count, is_shared && cached != 0 ? cached : total, q.size));
}

static void fused_attention(uk_context *ctx) {
  self_attention(ctx, 3, 4, 5, uk_attribute_named(ctx, "qkv_hidden_sizes") != NULL);
}
static void quantized_attention(uk_context *ctx) { self_attention(ctx, 5, 8, UK_NONE, false); }

static void packed_attention(uk_context *ctx) {
  uk_size key_width = ANY;
  uk_set_shape(ctx, 0, DIMS(dim(input_shape(ctx, 0), 0), projected_width(ctx, &key_width)));
}

/* The query may hold all three, as [batch, length, heads, 3, size], and the key the last two. */
static void multi_head_attention(uk_context *ctx) {
  uk_type query = uk_need_rank(ctx, 0, "a query", 3, 5), key = input_shape(ctx, 1);
  uk_size count = uk_positive_attribute(ctx, "num_heads", ANY);
  uk_onnx_heads q = has_rank(query, 5) ? (uk_onnx_heads){dim(query, 0), count, dim(query, 1), dim(query, 4)}
                                       : uk_onnx_heads_of(ctx, query, count),
                k = q, v = q;
  if (has_rank(key, 5)) {
    k.length = v.length = dim(key, 1);
  } else if (uk_has_input(ctx, 1)) {
    k = uk_onnx_match_heads(ctx, 1, "a key", (uk_onnx_heads){q.batch, count, ANY, q.size});
    v = uk_onnx_match_heads(ctx, 2, "a value", (uk_onnx_heads){q.batch, count, k.length, ANY});
  }
  uk_size cached = uk_onnx_past_length(ctx, 6, "a past key", k), value_width = times(ctx, count, v.size);
  bool is_shared = uk_has_input(ctx, 8) && uk_has_input(ctx, 6);
  uk_size total = is_shared ? ANY : plus(ctx, cached, k.length);
  uk_onnx_past_length(ctx, 7, "a past value", v);
  uk_need_shape(ctx, 3, "a bias", DIMS(plus(ctx, times(ctx, times(ctx, count, q.size), 2), value_width)));
  check_mask(ctx, 4, q, total);
  check_bias(ctx, 5, q, total);
  uk_set_shape(ctx, 0, DIMS(q.batch, q.length, value_width));
  uk_onnx_set_cache(ctx, 1, k, is_shared ? cached : total);
  uk_onnx_set_cache(ctx, 2, v, is_shared ? cached : total);
  uk_set_shape(ctx, 3, DIMS(q.batch, count, q.length, total));
}

static void packed_multi_head_attention(uk_context *ctx) {
  uk_type query = input_shape(ctx, 0);
  uk_set_shape(
      ctx, 0,
      DIMS(dim(query, 0), has_rank(query, 4) ? times(ctx, dim(query, 1), dim(query, 3)) : dim(input_shape(ctx, 2), 1)));
}

/* The size of a head, where a query with no key holds the keys and values too. */
static uk_size grouped_head_size(uk_context *ctx, uk_size *count, uk_size *key_count) {
  *count = uk_positive_attribute(ctx, "num_heads", ANY);
  *key_count = uk_positive_attribute(ctx, "kv_num_heads", ANY);
  uk_divide_evenly(ctx, *count, "query heads", *key_count, "key heads");
  return uk_divide_evenly(ctx, dim(input_shape(ctx, 0), -1), "features",
                          uk_has_input(ctx, 1) ? *count : plus(ctx, *count, times(ctx, *key_count, 2)), "heads");
}

static uk_onnx_heads grouped_attention(uk_context *ctx) {
  uk_type query = uk_need_shape(ctx, 0, "a query", DIMS(ANY, ANY, ANY));
  uk_onnx_heads k = {.batch = dim(query, 0), .length = ANY};
  uk_size count = ANY;
  k.size = grouped_head_size(ctx, &count, &k.count);
  uk_need_shape(ctx, 2, "a value", uk_need_shape(ctx, 1, "a key", DIMS(k.batch, ANY, times(ctx, k.count, k.size))));
  uk_set_shape(ctx, 0, DIMS(k.batch, dim(query, 1), times(ctx, count, k.size)));
  if (uk_int_attribute(ctx, "kv_cache_bit_width", 0) == 4) k.size = dim(input_shape(ctx, 3), 3); /* two to a byte */
  k.length = uk_onnx_past_length(ctx, 3, "a past key", k);
  uk_need_shape(ctx, 4, "a past value", DIMS(k.batch, k.count, uk_has_input(ctx, 3) ? k.length : ANY, k.size));
  return k;
}

/* The cache grows to the total length, unless it is longer already. */
static void group_query_attention(uk_context *ctx) {
  uk_onnx_heads cache = grouped_attention(ctx);
  for (uint32_t i = 1; i <= 2 && !uk_has_input(ctx, 3) && !flag(ctx, "kv_cache_bit_width"); i++)
    uk_set_element(ctx, i, input_element(ctx, 0));
  uk_size total = uk_single_input(ctx, 6, "a total length", ANY),
          length = or_fresh(ctx, uk_size_max(ctx->sizes, cache.length, total), ANY);
  uk_onnx_set_cache(ctx, 1, cache, length);
  uk_onnx_set_cache(ctx, 2, cache, length);
  uk_set_shape(ctx, 3, DIMS(cache.batch, size_attribute(ctx, "num_heads", ANY), dim(input_shape(ctx, 0), 1), total));
}

static void sparse_attention(uk_context *ctx) {
  uk_onnx_heads cache = grouped_attention(ctx);
  uk_onnx_set_cache(ctx, 1, cache, cache.length);
  uk_onnx_set_cache(ctx, 2, cache, cache.length);
}

static void paged_attention(uk_context *ctx) {
  uk_size count = ANY, key_count = ANY, size = grouped_head_size(ctx, &count, &key_count);
  uk_set_shape(ctx, 0, DIMS(dim(input_shape(ctx, 0), 0), times(ctx, count, size)));
  uk_set_shape(ctx, 1, input_shape(ctx, 3));
  uk_set_shape(ctx, 2, input_shape(ctx, 4));
}

static void masked_multi_head_attention(uk_context *ctx) {
  uk_type query = input_shape(ctx, 0);
  uk_set_shape(ctx, 0, uk_has_input(ctx, 1) ? query : uk_with_dim(ctx, query, -1, quotient(ctx, dim(query, -1), 3)));
  for (uint32_t i = 1; i <= 2; i++)
    uk_set_shape(ctx, i, flag(ctx, "past_present_share_buffer") ? input_shape(ctx, 4 + i) : uk_shape_of_rank(ctx, 4));
  uk_set_shape(ctx, 3, DIMS(dim(query, 0), size_attribute(ctx, "num_heads", ANY), dim(query, 1), ANY));
}

static void decoder_attention(uk_context *ctx) {
  uk_type query = input_shape(ctx, 0);
  uk_size count = uk_positive_attribute(ctx, "num_heads", ANY);
  uk_same_shape(ctx);
  for (uint32_t i = 1; i <= 2; i++)
    uk_set_shape(ctx, i, DIMS(dim(query, 1), count, ANY, quotient(ctx, dim(query, 2), count)));
}

const uk_onnx_entry uk_onnx_fused_attention_shapes[] = {
    {ONNX_AI, "DisentangledAttention_TRT", uk_same_shape},
    {ONNX_MICROSOFT, "Attention DecoderMaskedSelfAttention", fused_attention},
    {ONNX_MICROSOFT, "DecoderAttention", decoder_attention},
    {ONNX_MICROSOFT, "DecoderMaskedMultiHeadAttention", masked_multi_head_attention},
    {ONNX_MICROSOFT, "GroupQueryAttention", group_query_attention},
    {ONNX_MICROSOFT, "LongformerAttention", uk_same_shape},
    {ONNX_MICROSOFT, "MultiHeadAttention", multi_head_attention},
    {ONNX_MICROSOFT, "PackedAttention", packed_attention},
    {ONNX_MICROSOFT, "PackedMultiHeadAttention", packed_multi_head_attention},
    {ONNX_MICROSOFT, "PagedAttention", paged_attention},
    {ONNX_MICROSOFT, "QAttention", quantized_attention},
    {ONNX_MICROSOFT, "SparseAttention", sparse_attention},
    {0},
};
