/* Operators on strings and words. */
#include "formats/onnx/inference/rules.h"

/* Stop words are dropped, but one empty string is left of none. */
static void normalize(uk_context *ctx) {
  uk_type x = uk_need_rank(ctx, 0, "an input", 1, 2);
  const uk_attribute *stop_words = uk_attribute_named(ctx, "stopwords");
  uk_set_shape(
      ctx, 0, stop_words && stop_words->count > 0 ? uk_with_dim(ctx, x, -1, uk_size_fresh(ctx->sizes, dim(x, -1))) : x);
}

static void tokenize(uk_context *ctx) {
  uk_set_shape(ctx, 0, uk_concat_dims(ctx, input_shape(ctx, 0), DIMS(uk_size_fresh(ctx->sizes, ANY))));
  uk_set_shape(ctx, 1, input_shape(ctx, 0));
}

static void count_grams(uk_context *ctx) {
  uk_int_list places = uk_attribute_list(ctx, "ngram_indexes");
  uk_size last = places.has_count ? -1 : ANY;
  for (uint32_t i = 0; i < places.count; i++) last = uk_size_max(ctx->sizes, last, places.at[i]);
  uk_set_shape(ctx, 0, uk_with_dim(ctx, uk_need_rank(ctx, 0, "an input", 0, 2), -1, plus(ctx, last, 1)));
  if (has_rank(input_shape(ctx, 0), 0)) uk_set_shape(ctx, 0, UNRANKED);
}

static void embed_words(uk_context *ctx) {
  uk_set_shape(ctx, 0, DIMS(dim(input_shape(ctx, 0), 0), dim(input_shape(ctx, 1), 0)));
}

const uk_onnx_entry uk_onnx_text_shapes[] = {
    {ONNX_AI, "RegexFullMatch", uk_same_shape},
    {ONNX_AI, "StringNormalizer", normalize},
    {ONNX_AI, "StringSplit", tokenize},
    {ONNX_AI, "TfIdfVectorizer", count_grams},
    {ONNX_MICROSOFT, "Tokenizer", tokenize},
    {ONNX_MICROSOFT, "WordConvEmbedding", embed_words},
    {0},
};
