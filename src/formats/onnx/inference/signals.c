/* Fourier transforms and their windows. The last axis of a signal is 1 for real numbers, and 2 for complex ones. */
#include "formats/onnx/inference/rules.h"

static uk_size bins(uk_context *ctx, uk_size length) { return plus(ctx, quotient(ctx, length, 2), 1); }

static void need_signal(uk_context *ctx, uk_type signal) {
  if (signal.rank > 2 && dim(signal, -1) > 2)
    SHAPE_FAULT(ctx, "needs a signal whose last size is 1 (real) or 2 (complex), and gets %s",
                uk_shape_text(ctx, signal));
}

static void dft(uk_context *ctx) {
  uk_type x = uk_need_rank(ctx, 0, "a signal", 2, UK_MAX_RANK);
  need_signal(ctx, x);
  uint32_t axis =
      uk_axis(ctx, x, ctx->opset < 20 ? size_attribute(ctx, "axis", 1) : uk_single_input(ctx, 2, "an axis", -2), 0);
  bool is_half = flag(ctx, "onesided"), gives_real = is_half && flag(ctx, "inverse");
  uk_size length =
      uk_single_input(ctx, 1, "a length", gives_real ? times(ctx, minus(ctx, dim(x, axis), 1), 2) : dim(x, axis));
  if (uk_has_input(ctx, 1)) uk_need_at_least(ctx, "dft_length", length, 1);
  if (x.rank == 2 || axis + 1 == x.rank) return; /* ONNX Runtime has its own reading of these */
  uk_set_shape(ctx, 0,
               uk_with_dim(ctx, uk_with_dim(ctx, x, axis, is_half && !gives_real ? bins(ctx, length) : length), -1,
                           gives_real ? 1 : 2));
}

static void stft(uk_context *ctx) {
  uk_type signal = uk_need_rank(ctx, 0, "a signal", 2, 3);
  need_signal(ctx, signal);
  uk_size step = uk_need_at_least(ctx, "frame_step", uk_single_input(ctx, 1, "a frame step", ANY), 1),
          length = uk_single_input(ctx, 3, "a frame length", ANY);
  if (has_rank(input_shape(ctx, 2), 1)) length = dim(uk_need_shape(ctx, 2, "a window", DIMS(length)), 0);
  if (!has_failed(ctx) && !uk_expect_at_most(ctx, length, dim(signal, 1)))
    SHAPE_FAULT(ctx, "has frames of %s, which are longer than its signal %s", uk_size_text(ctx, length),
                uk_shape_text(ctx, signal));
  uk_size frames = plus(ctx, quotient(ctx, minus(ctx, dim(signal, 1), length), step), 1);
  uk_set_shape(ctx, 0,
               DIMS(dim(signal, 0), frames, uk_int_attribute(ctx, "onesided", 1) ? bins(ctx, length) : length, 2));
}

static void window(uk_context *ctx) {
  uk_need_scalar(ctx, 0, "a size");
  uk_onnx_set_element_from(ctx, 0, "output_datatype", UK_FLOAT32);
  uk_set_shape(ctx, 0, DIMS(uk_need_at_least(ctx, "size", uk_single_input(ctx, 0, "a size", ANY), 0)));
}

static void mel_weights(uk_context *ctx) {
  uk_onnx_set_element_from(ctx, 0, "output_datatype", UK_FLOAT32);
  uk_size bands = uk_need_at_least(ctx, "num_mel_bins", uk_single_input(ctx, 0, "a number of bins", ANY), 0);
  uk_set_shape(ctx, 0, DIMS(bins(ctx, uk_single_input(ctx, 1, "a length", ANY)), bands));
}

static void real_fft(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uk_set_shape(ctx, 0,
               uk_splice_dims(ctx, x, -1, 1,
                              DIMS(uk_int_attribute(ctx, "onesided", 1) ? bins(ctx, dim(x, -1)) : dim(x, -1), 2)));
}

static void inverse_real_fft(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uk_set_shape(ctx, 0,
               uk_splice_dims(
                   ctx, x, -2, 2,
                   DIMS(uk_int_attribute(ctx, "onesided", 1) ? times(ctx, minus(ctx, dim(x, -2), 1), 2) : dim(x, -2))));
}

const uk_onnx_entry uk_onnx_signal_shapes[] = {
    {ONNX_AI, "BlackmanWindow HammingWindow HannWindow", window},
    {ONNX_AI, "DFT", dft},
    {ONNX_AI, "MelWeightMatrix", mel_weights},
    {ONNX_AI, "STFT", stft},
    {ONNX_MICROSOFT, "Irfft", inverse_real_fft},
    {ONNX_MICROSOFT, "Rfft", real_fft},
    {0},
};
