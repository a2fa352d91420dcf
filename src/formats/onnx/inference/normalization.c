/* Normalizations, and the embeddings and sums that are fused with them. */
#include "formats/onnx/inference/rules.h"

static void batch_norm(uk_context *ctx) {
  static const char *const roles[] = {"", "a scale", "a bias", "a mean", "a variance"};
  uk_type x = uk_need_rank(ctx, 0, "an input", 1, UK_MAX_RANK);
  uk_type each = uk_int_attribute(ctx, "spatial", 1) ? DIMS(has_rank(x, 1) ? 1 : dim(x, 1)) : uk_dims_from(x, 1);
  for (uint32_t i = 1; i < UK_COUNT(roles) && (ctx->opset >= 7 || uk_int_attribute(ctx, "spatial", 1)); i++)
    each = uk_need_shape(ctx, i, roles[i], each);
  uk_set_shape(ctx, 0, x);
  for (uint32_t i = 1; i < ctx->output_count; i++) uk_set_shape(ctx, i, each);
  if (ctx->opset >= 14 && ctx->output_count != (flag(ctx, "training_mode") ? 3U : 1U) && !has_failed(ctx))
    uk_fault_help(ctx,
                  uk_fault(ctx, UK_CODE_OUTPUT_COUNT, UK_BY_BOTH, "has %s, and needs %s",
                           uk_counted(ctx->scratch, ctx->output_count, "output"),
                           flag(ctx, "training_mode") ? "3 with training_mode" : "1 without training_mode"),
                  "Export the model in evaluation mode.");
}

static void instance_norm(uk_context *ctx) {
  uk_type x = uk_need_rank(ctx, 0, "an input", 3, UK_MAX_RANK);
  uk_need_shape(ctx, 2, "a bias", uk_need_shape(ctx, 1, "a scale", DIMS(dim(x, 1))));
  uk_set_shape(ctx, 0, x);
}

/* The scale and the bias were for each group at first, and are for each channel from opset 21. */
static void group_norm(uk_context *ctx) {
  uk_type x = uk_need_rank(ctx, 0, "an input", 2, UK_MAX_RANK);
  uk_size groups = uk_positive_attribute(ctx, "num_groups", ANY), each = ctx->opset < 21 ? groups : dim(x, 1);
  uk_divide_evenly(ctx, dim(x, 1), "channels", groups, "groups");
  if (volume(ctx, input_shape(ctx, 1)) > 1) uk_need_volume(ctx, 1, "a scale", each);
  if (volume(ctx, input_shape(ctx, 2)) > 1) uk_need_volume(ctx, 2, "a bias", each);
  uk_set_shape(ctx, 0, x);
}

static void fused_group_norm(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uk_size channels = dim(x, uk_int_attribute(ctx, "channels_last", 1) ? -1 : 1);
  uk_divide_evenly(ctx, channels, "channels", uk_positive_attribute(ctx, "groups", ANY), "groups");
  uk_need_shape(ctx, 2, "a bias", uk_need_shape(ctx, 1, "a scale", DIMS(channels)));
  for (uint32_t i = 0; i < ctx->output_count; i++) uk_set_shape(ctx, i, x);
}

/* The shape of a mean: 1 from `axis` on. */
static uk_type statistics(uk_context *ctx, uk_type x, uint32_t axis) {
  if (axis >= x.rank) return uk_rank_only(ctx, x);
  uk_size *dims = uk_copy_dims(ctx, x);
  for (uint32_t i = axis; i < x.rank; i++) dims[i] = 1;
  return shape_from(dims, x.rank);
}

/* ONNX Runtime has long taken it flattened, too. */
static void need_parameter(uk_context *ctx, uint32_t input, const char *role, uk_type x, uint32_t axis) {
  uk_type given = input_shape(ctx, input), normalized = uk_dims_from(x, axis);
  if (has_rank(given, 1) && normalized.rank > 1 && dim(given, 0) == volume(ctx, normalized)) return;
  uk_broadcast_to(ctx, input, role, x);
}

static void layer_norm(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uint32_t axis = axis_attribute(ctx, x, -1);
  need_parameter(ctx, 1, "a scale", x, axis);
  need_parameter(ctx, 2, "a bias", x, axis);
  uk_set_shape(ctx, 0, x);
  for (uint32_t i = 1; i < ctx->output_count; i++) {
    uk_onnx_set_element_from(ctx, i, "stash_type", UK_FLOAT32);
    uk_set_shape(ctx, i, statistics(ctx, x, axis));
  }
}

static void skip_layer_norm(uk_context *ctx) {
  static const char *const roles[] = {"", "", "a scale", "a bias", "a bias"};
  uk_type x = uk_need_rank(ctx, 0, "an input", 2, 3), skip = uk_need_rank(ctx, 1, "a skip input", 2, 3);
  if (x.has_rank && skip.has_rank)
    uk_need_shape(ctx, 1, "a skip input",
                  uk_concat_dims(ctx, uk_rank_only(ctx, uk_dims_before(skip, -2)), uk_dims_from(x, -2)));
  if (dim(skip, 0) != 1 && has_rank(skip, 3)) uk_prefer_shape(ctx, 1, "a skip input", x);
  for (uint32_t i = 2; i < UK_COUNT(roles); i++) {
    /* ONNX Runtime converts stored float16 weights while it loads the model, and keeps no shape of them. */
    if (input_element(ctx, i) == UK_FLOAT16 && uk_input_is_stored(ctx, i))
      uk_prefer_shape(ctx, i, roles[i], DIMS(dim(x, -1)));
    else
      uk_need_shape(ctx, i, roles[i], DIMS(dim(x, -1)));
  }
  uk_set_shape(ctx, 0, x);
  uk_set_shape(ctx, 1, statistics(ctx, x, x.rank - 1));
  uk_set_shape(ctx, 2, statistics(ctx, x, x.rank - 1));
  uk_set_shape(ctx, 3, x);
}

static void embed(uk_context *ctx, uint32_t positions) {
  uk_type ids = uk_need_shape(ctx, 0, "token ids", DIMS(ANY, ANY));
  ids = uk_need_shape(ctx, 7, "a mask", uk_need_shape(ctx, 1, "segment ids", ids));
  uk_size hidden = dim(uk_need_shape(ctx, 2, "a word embedding", DIMS(ANY, ANY)), 1);
  uk_size places = dim(uk_need_shape(ctx, 3, "a position embedding", DIMS(ANY, hidden)), 0);
  uk_need_shape(ctx, 4, "a segment embedding", DIMS(ANY, hidden));
  uk_need_shape(ctx, 6, "a bias", uk_need_shape(ctx, 5, "a scale", DIMS(hidden)));
  uk_need_shape(ctx, positions, "position ids", DIMS(ANY, dim(ids, 1)));
  if (!uk_has_input(ctx, positions) && !has_failed(ctx) && !uk_expect_at_most(ctx, dim(ids, 1), places))
    uk_fault_help(ctx,
                  SHAPE_FAULT(ctx, "gets %s tokens, and has embeddings for only %s positions",
                              uk_size_text(ctx, dim(ids, 1)), uk_size_text(ctx, places)),
                  "Feed a shorter sequence.");
  uk_set_shape(ctx, 0, DIMS(dim(ids, 0), dim(ids, 1), hidden));
  uk_set_shape(ctx, 1, DIMS(dim(ids, 0)));
  uk_set_shape(ctx, 2, DIMS(dim(ids, 0), dim(ids, 1), hidden));
}

static void embed_layer_norm(uk_context *ctx) { embed(ctx, 8); }
static void quantized_embed_layer_norm(uk_context *ctx) { embed(ctx, UK_NONE); }

static void lp_norm(uk_context *ctx) {
  axis_attribute(ctx, input_shape(ctx, 0), -1);
  uk_same_shape(ctx);
}

static void local_response_norm(uk_context *ctx) {
  uk_positive_attribute(ctx, "size", ANY);
  uk_set_shape(ctx, 0, uk_need_rank(ctx, 0, "an input", 2, UK_MAX_RANK));
}

static void mean_variance_norm(uk_context *ctx) {
  uk_axes_of(ctx, input_shape(ctx, 0), uk_attribute_list(ctx, "axes"), 0);
  uk_same_shape(ctx);
}

const uk_onnx_entry uk_onnx_normalization_shapes[] = {
    {ONNX_AI, "BatchNormalization", batch_norm},
    {ONNX_AI, "GroupNormalization", group_norm},
    {ONNX_AI, "InstanceNormalization", instance_norm},
    {ONNX_AI, "LayerNormalization RMSNormalization SimplifiedLayerNormalization", layer_norm},
    {ONNX_AI, "LpNormalization", lp_norm},
    {ONNX_AI, "LRN", local_response_norm},
    {ONNX_AI, "MeanVarianceNormalization", mean_variance_norm},
    {ONNX_MICROSOFT, "EmbedLayerNormalization", embed_layer_norm},
    {ONNX_MICROSOFT, "GroupNorm SkipGroupNorm", fused_group_norm},
    {ONNX_MICROSOFT, "QEmbedLayerNormalization", quantized_embed_layer_norm},
    {ONNX_MICROSOFT, "SkipLayerNormalization SkipSimplifiedLayerNormalization", skip_layer_norm},
    {0},
};
