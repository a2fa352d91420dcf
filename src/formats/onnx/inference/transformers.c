/* What language models have beside attention: positions, experts, padding and generation. */
#include "formats/onnx/inference/rules.h"

static void need_within_head(uk_context *ctx, uk_size rotated, uk_size head) {
  if (!has_failed(ctx) && !uk_expect_at_most(ctx, rotated, head))
    SHAPE_FAULT(ctx, "has rotary_embedding_dim %s, which is more than the %s features of a head",
                uk_size_text(ctx, rotated), uk_size_text(ctx, head));
}

static void rotary_embedding(uk_context *ctx) {
  uk_type x = uk_need_rank(ctx, 0, "an input", 3, 4);
  uk_set_shape(ctx, 0, x);
  if (!x.has_rank) return;
  uk_size head =
      x.rank == 4 ? dim(x, 3)
                  : uk_divide_evenly(ctx, dim(x, 2), "features", uk_positive_attribute(ctx, "num_heads", 0), "heads");
  uk_size rotated = size_attribute(ctx, "rotary_embedding_dim", 0), length = dim(x, -2);
  need_within_head(ctx, rotated, head);
  uk_size half = quotient(ctx, rotated == 0 ? head : rotated, 2);
  uk_need_shape(ctx, 3, "position ids", DIMS(dim(x, 0), length));
  uk_need_shape(
      ctx, 2, "a sine cache",
      uk_need_shape(ctx, 1, "a cosine cache", uk_has_input(ctx, 3) ? DIMS(ANY, half) : DIMS(dim(x, 0), length, half)));
}

/* The caches are for the part of a head that is rotated, or for all of it. */
static void check_rotated_part(uk_context *ctx, uk_type x, uk_size half) {
  uk_size rotated = size_attribute(ctx, "rotary_embedding_dim", 0), heads = size_attribute(ctx, "num_heads", 0);
  if (rotated <= 0 || heads <= 0 || (has_rank(x, 4) && dim(x, 1) != heads)) return;
  uk_size head = has_rank(x, 4) ? dim(x, 3) : quotient(ctx, dim(x, 2), heads);
  need_within_head(ctx, rotated, head);
  if (uk_size_equal(ctx->sizes, half, quotient(ctx, head, 2)) == UK_NO)
    uk_need_shape(ctx, 2, "a cosine cache", DIMS(ANY, rotated / 2));
}

/* The positions are one for each token, or a single first one. */
static void fused_rotary_embedding(uk_context *ctx) {
  uk_type x = uk_need_rank(ctx, 0, "an input", 3, 4), positions = uk_need_rank(ctx, 1, "position ids", 0, 2);
  if (has_rank(positions, 2) && x.has_rank && !flag(ctx, "is_packed_batching"))
    uk_need_shape(ctx, 1, "position ids", DIMS(dim(x, 0), dim(x, -2)));

  if (has_rank(positions, 1) && uk_size_equal(ctx->sizes, dim(positions, 0), 1) == UK_NO)
    SHAPE_FAULT(ctx, "needs position ids of shape %s or a single first position, and gets %s",
                uk_shape_text(ctx, DIMS(dim(x, 0), dim(x, -2))), uk_shape_text(ctx, positions));
  uk_type cache = uk_need_shape(ctx, 3, "a sine cache", uk_need_shape(ctx, 2, "a cosine cache", DIMS(ANY, ANY)));
  check_rotated_part(ctx, x, dim(cache, 1));
  uk_set_shape(ctx, 0, x);
}

static void paired_rotary_embedding(uk_context *ctx) {
  uk_set_shape(ctx, 0, input_shape(ctx, 1));
  uk_set_shape(ctx, 1, input_shape(ctx, 1));
}

static void relative_position_bias(uk_context *ctx) {
  uk_set_shape(ctx, 0,
               DIMS(1, dim(input_shape(ctx, 0), 1), uk_single_input(ctx, 1, "a query length", ANY),
                    uk_single_input(ctx, 2, "a key length", ANY)));
}

static void gated_position_bias(uk_context *ctx) {
  uk_type tokens = input_shape(ctx, uk_has_input(ctx, 6) ? 6 : 0);
  uk_set_shape(ctx, 0, DIMS(dim(tokens, 0), size_attribute(ctx, "num_heads", ANY), dim(tokens, 1), dim(tokens, 1)));
}

static void experts(uk_context *ctx) {
  uk_type x = uk_need_rank(ctx, 0, "an input", 2, 3);
  uk_need_shape(ctx, 1, "router scores",
                DIMS(volume(ctx, uk_dims_before(x, -1)), dim(uk_need_rank(ctx, 2, "expert weights", 3, 3), 0)));
  uk_set_shape(ctx, 0, x);
}

static void remove_padding(uk_context *ctx) {
  uk_type x = uk_need_shape(ctx, 0, "an input", DIMS(ANY, ANY, ANY));
  uk_set_shape(ctx, 0, DIMS(uk_size_fresh(ctx->sizes, times(ctx, dim(x, 0), dim(x, 1))), dim(x, 2)));
  uk_set_shape(ctx, 1, uk_dims_before(x, 2));
  uk_set_shape(ctx, 2, DIMS(plus(ctx, dim(x, 0), 1)));
  uk_set_shape(ctx, 3, DIMS(1));
}

static void restore_padding(uk_context *ctx) {
  uk_set_shape(
      ctx, 0,
      uk_concat_dims(ctx, uk_need_shape(ctx, 1, "token offsets", DIMS(ANY, ANY)), DIMS(dim(input_shape(ctx, 0), 1))));
}

static uk_size generated_length(uk_context *ctx) {
  return or_fresh(ctx, uk_single_input(ctx, 1, "a maximum length", ANY), ANY);
}

static void greedy_search(uk_context *ctx) {
  uk_set_shape(ctx, 0, DIMS(dim(input_shape(ctx, 0), 0), generated_length(ctx)));
}

static void beam_search(uk_context *ctx) {
  uk_size batch = dim(input_shape(ctx, 0), 0),
          returned = or_fresh(ctx, uk_single_input(ctx, 4, "a number of sequences", ANY), ANY);
  uk_set_element(ctx, 0, UK_INT32);
  uk_set_shape(ctx, 0, DIMS(batch, returned, generated_length(ctx)));
  uk_set_shape(ctx, 1, DIMS(batch, returned));
  uk_set_shape(ctx, 2, DIMS(ANY, batch, uk_single_input(ctx, 3, "a number of beams", ANY), ANY));
}

static void block_repeats(uk_context *ctx) { uk_set_shape(ctx, 0, input_shape(ctx, 1)); }

static void bifurcation(uk_context *ctx) {
  uk_set_shape(ctx, 0, DIMS(uk_size_fresh(ctx->sizes, ANY)));
  uk_set_shape(ctx, 1, input_shape(ctx, 2));
}

static void time_warping(uk_context *ctx) { uk_set_shape(ctx, 0, DIMS(2, uk_size_fresh(ctx->sizes, ANY))); }

const uk_onnx_entry uk_onnx_transformer_shapes[] = {
    {ONNX_AI, "RotaryEmbedding", rotary_embedding},
    {ONNX_MICROSOFT, "BeamSearch WhisperBeamSearch", beam_search},
    {ONNX_MICROSOFT, "BifurcationDetector", bifurcation},
    {ONNX_MICROSOFT, "DynamicTimeWarping", time_warping},
    {ONNX_MICROSOFT, "GatedRelativePositionBias", gated_position_bias},
    {ONNX_MICROSOFT, "GemmaRotaryEmbedding", paired_rotary_embedding},
    {ONNX_MICROSOFT, "GreedySearch Sampling", greedy_search},
    {ONNX_MICROSOFT, "MoE QMoE", experts},
    {ONNX_MICROSOFT, "NGramRepeatBlock", block_repeats},
    {ONNX_MICROSOFT, "RelativePositionBias", relative_position_bias},
    {ONNX_MICROSOFT, "RemovePadding", remove_padding},
    {ONNX_MICROSOFT, "RestorePadding", restore_padding},
    {ONNX_MICROSOFT, "RotaryEmbedding", fused_rotary_embedding},
    {0},
};
