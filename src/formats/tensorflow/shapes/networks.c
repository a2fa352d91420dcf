/* The other layers of networks: biases, normalizations, recurrent cells and losses. */
#include "formats/tensorflow/shapes/rules.h"

static int64_t channel_axis(uk_context *ctx) { return is_channels_last(ctx) ? -1 : 1; }

static void bias_add(uk_context *ctx) {
  if (state_of(ctx)->is_lenient) {
    uk_set_shape(ctx, 0, uk_broadcast(ctx, input_shape(ctx, 0), input_shape(ctx, 1)));
    return;
  }
  uk_type x = uk_need_rank(ctx, 0, "an input", 2, UK_MAX_RANK);
  uk_type bias = uk_need_shape(ctx, 1, "a bias", DIMS(dim(x, channel_axis(ctx))));
  uk_set_shape(ctx, 0, uk_with_dim(ctx, x, channel_axis(ctx), dim(bias, 0)));
}

static void bias_gradient(uk_context *ctx) { uk_set_shape(ctx, 0, DIMS(dim(input_shape(ctx, 0), channel_axis(ctx)))); }

/* In training the mean and the variance may be empty. */
static void batch_norm(uk_context *ctx) {
  static const char *const roles[] = {"a scale", "an offset", "a mean", "a variance"};
  uk_type x = uk_need_rank(ctx, 0, "an input", state_of(ctx)->is_lenient ? 2 : 4, 5);
  uk_size channels = dim(x, channel_axis(ctx));
  for (uint32_t i = 0; i < (uk_int_attribute(ctx, "is_training", 1) ? 2 : UK_COUNT(roles)); i++)
    channels = dim(uk_need_shape(ctx, i + 1, roles[i], DIMS(channels)), 0);
  uk_set_shape(ctx, 0, uk_with_dim(ctx, x, channel_axis(ctx), channels));
  for (uint32_t i = 1; i <= UK_COUNT(roles); i++) uk_set_shape(ctx, i, DIMS(channels));
}

static void cross_entropy(uk_context *ctx) {
  uk_type both = uk_broadcast(ctx, input_shape(ctx, 0), input_shape(ctx, 1));
  if (both.has_rank && both.rank != 2)
    SHAPE_FAULT(ctx, "needs logits and labels that broadcast to a matrix, and gets %s", uk_shape_text(ctx, both));
  uk_set_shape(ctx, 0, DIMS(dim(both, 0)));
  uk_set_shape(ctx, 1, DIMS(dim(both, 0), dim(both, 1)));
}

const uk_tf_rule uk_tf_network_rules[] = {
    {"BiasAdd BiasAddV1", .function = bias_add},
    {"QuantizedBiasAdd", .pattern = "-> _ [] []", bias_add},
    {"BiasAddGrad", .function = bias_gradient},
    {"FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3 _FusedBatchNormEx", .function = batch_norm},
    {"FusedBatchNormGrad FusedBatchNormGradV2 FusedBatchNormGradV3", .pattern = "X X [c] -> X [c] [c]"},
    {"BatchNormWithGlobalNormalization", .pattern = "[b,h,w,c] [c]... -> [b,h,w,c]"},
    {"QuantizedBatchNormWithGlobalNormalization QuantizedInstanceNorm", .pattern = "[b,h,w,c] -> [b,h,w,c] [] []"},
    {"LRN LRNGrad", .pattern = "[b,h,w,c]... -> [b,h,w,c]"},
    {"LogSoftmax Softmax", .pattern = "[N,c] -> [N,c]"},
    {"LSTMBlockCell", .pattern = "[b,i] [b,c] [b,c] [i+c,4c] _ _ _ [4c] -> [b,c]..."},
    {"BlockLSTM BlockLSTMV2", .pattern = "() [t,b,i] [b,c] [b,c] [i+c,4c] [c] [c] [c] [4c] -> [t,b,c]..."},
    {"GRUBlockCell", .pattern = "[b,i] [b,c] [i+c,2c] [i+c,c] [2c] [c] -> [b,c]..."},
    {"SoftmaxCrossEntropyWithLogits", .function = cross_entropy},
    {"SparseSoftmaxCrossEntropyWithLogits", .pattern = "[b,c] [b] -> [b] [b,c]"},
    {"CTCGreedyDecoder", .pattern = "[_,b,_] [b] -> [n,2] [n] [2] [b,1]"},
    {"CTCLoss CTCLossV2", .pattern = "[t,b,c] [n,2] [n] [b] -> [b] [t,b,c]"},
    {0},
};
