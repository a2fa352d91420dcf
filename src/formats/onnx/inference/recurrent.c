/* Recurrent layers. They differ in the number of gates whose weights are stacked. */
#include "formats/onnx/inference/rules.h"

typedef struct layer {
  uk_size steps, batch, features, directions, hidden;
} layer;

static uk_type state_shape(uk_context *ctx, layer sizes) {
  uk_type first = flag(ctx, "layout") ? DIMS(sizes.batch, sizes.directions) : DIMS(sizes.directions, sizes.batch);
  return uk_concat_dims(ctx, first, DIMS(sizes.hidden));
}

/* Checks all but the two weights, and sets the outputs. */
static layer unroll(uk_context *ctx, int64_t gates) {
  bool is_batch_first = flag(ctx, "layout");
  uk_type x = uk_need_shape(ctx, 0, "an input", DIMS(ANY, ANY, ANY));
  layer sizes = {dim(x, is_batch_first), dim(x, !is_batch_first), dim(x, 2),
                 attribute_is(ctx, "direction", "bidirectional") ? 2 : 1,
                 uk_positive_attribute(ctx, "hidden_size", dim(input_shape(ctx, 2), 2))};
  uk_need_shape(ctx, 3, "a bias", DIMS(sizes.directions, times(ctx, sizes.hidden, 2 * gates)));
  uk_need_shape(ctx, 4, "sequence lengths", DIMS(sizes.batch));
  uk_need_shape(ctx, 5, "an initial state", state_shape(ctx, sizes));
  uk_need_shape(ctx, 6, "an initial cell state", state_shape(ctx, sizes));
  uk_need_shape(ctx, 7, "peepholes", DIMS(sizes.directions, times(ctx, sizes.hidden, 3)));
  uk_set_shape(ctx, 0, uk_splice_dims(ctx, state_shape(ctx, sizes), is_batch_first, 0, DIMS(sizes.steps)));
  uk_set_shape(ctx, 1, state_shape(ctx, sizes));
  uk_set_shape(ctx, 2, state_shape(ctx, sizes));
  return sizes;
}

static void recur(uk_context *ctx, int64_t gates) {
  layer sizes = unroll(ctx, gates);
  uk_need_shape(ctx, 1, "a weight", DIMS(sizes.directions, times(ctx, sizes.hidden, gates), sizes.features));
  uk_need_shape(ctx, 2, "a recurrence weight", DIMS(sizes.directions, times(ctx, sizes.hidden, gates), sizes.hidden));
}

static void rnn(uk_context *ctx) { recur(ctx, 1); }
static void gru(uk_context *ctx) { recur(ctx, 3); }

static void lstm(uk_context *ctx) {
  layer sizes = unroll(ctx, 4);
  uk_prefer_shape(ctx, 1, "a weight", DIMS(sizes.directions, times(ctx, sizes.hidden, 4), sizes.features));
  uk_prefer_shape(ctx, 2, "a recurrence weight", DIMS(sizes.directions, times(ctx, sizes.hidden, 4), sizes.hidden));
}

static void attention_lstm(uk_context *ctx) { unroll(ctx, 4); }

static void quantized_lstm(uk_context *ctx) {
  layer sizes = unroll(ctx, 4);
  uk_prefer_shape(ctx, 1, "a weight", DIMS(sizes.directions, sizes.features, times(ctx, sizes.hidden, 4)));
  uk_prefer_shape(ctx, 2, "a recurrence weight", DIMS(sizes.directions, sizes.hidden, times(ctx, sizes.hidden, 4)));
}

const uk_onnx_entry uk_onnx_recurrent_shapes[] = {
    {ONNX_AI, "GRU", gru},
    {ONNX_AI, "GRUUnit", uk_same_shape},
    {ONNX_AI, "LSTM", lstm},
    {ONNX_AI, "RNN", rnn},
    {ONNX_MICROSOFT, "AttnLSTM", attention_lstm},
    {ONNX_MICROSOFT, "DynamicQuantizeLSTM", quantized_lstm},
    {0},
};
