/* Losses, gradients and optimizers. */
#include "formats/onnx/inference/rules.h"

static void loss(uk_context *ctx) {
  uk_type scores = uk_need_rank(ctx, 0, "scores", 2, UK_MAX_RANK);
  uk_type labels = uk_need_rank(ctx, 1, "labels", scores.has_rank ? scores.rank - 1 : 0,
                                scores.has_rank ? scores.rank - 1 : UK_MAX_RANK);
  for (uint32_t i = 0; scores.has_rank && i < labels.rank && !has_failed(ctx); i++)
    if (!uk_expect_at_most(ctx, labels.dims[i], dim(scores, i == 0 ? 0 : i + 1)))
      SHAPE_FAULT(ctx, "has labels of shape %s, which reach past its scores %s", uk_shape_text(ctx, labels),
                  uk_shape_text(ctx, scores));
  uk_need_rank(ctx, 2, "weights", 1, 1);
  uk_set_shape(ctx, 0, attribute_is(ctx, "reduction", "none") ? labels : SCALAR);
  uk_set_shape(ctx, 1, scores);
}

static void copy_type(uk_context *ctx, uint32_t output, uint32_t input) {
  uk_set_element(ctx, output, input_element(ctx, input));
  uk_set_shape(ctx, output, input_shape(ctx, input));
}

static void gradient(uk_context *ctx) {
  for (uint32_t i = 0; i < ctx->output_count; i++) copy_type(ctx, i, i);
}

/* After the rate and the step come the tensors, their gradients and their states. All but the gradients come out. */
static void optimizer(uk_context *ctx) {
  if (ctx->input_count < ctx->output_count + 2) return;
  uint32_t tensors = ctx->input_count - ctx->output_count - 2;
  for (uint32_t i = 0; i < ctx->output_count; i++) copy_type(ctx, i, 2 + (i < tensors ? i : i + tensors));
}

const uk_onnx_entry uk_onnx_training_shapes[] = {
    {ONNX_AI, "NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss", loss},
    {ONNX_TRAINING, "Adagrad Adam Momentum", optimizer},
    {ONNX_TRAINING, "Gradient", gradient},
    {0},
};
