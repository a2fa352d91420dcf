/* Fourier transforms, and audio. A transform's variant is the number of its axes. */
#include "formats/tensorflow/shapes/rules.h"

static uk_type signal_of(uk_context *ctx) { return uk_need_rank(ctx, 0, "an input", variant_of(ctx), UK_MAX_RANK); }

static void complex_transform(uk_context *ctx) { uk_set_shape(ctx, 0, signal_of(ctx)); }

/* The real signal has the given lengths on its last axes. */
static uk_type real_signal(uk_context *ctx) {
  uk_need_shape(ctx, 1, "fft_length", DIMS(variant_of(ctx)));
  uk_type lengths = list_shape(uk_input_list(ctx, 1, "fft_length"));
  if (!lengths.has_rank) lengths = uk_shape_of_rank(ctx, variant_of(ctx));
  return uk_concat_dims(ctx, uk_dims_before(signal_of(ctx), -(int64_t)variant_of(ctx)), lengths);
}

static void real_transform(uk_context *ctx) {
  uk_type signal = real_signal(ctx);
  uk_size length = dim(signal, -1);
  uk_set_shape(ctx, 0, uk_with_dim(ctx, signal, -1, length == 0 ? 0 : plus(ctx, quotient(ctx, length, 2), 1)));
}

static void inverse_real_transform(uk_context *ctx) { uk_set_shape(ctx, 0, real_signal(ctx)); }

/* Each window is padded to a power of two. */
static void spectrogram(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uk_size window = uk_positive_attribute(ctx, "window_size", ANY), stride = uk_positive_attribute(ctx, "stride", ANY),
          padded = 1;
  if (window < 0 || window > INT32_MAX) return;
  while (padded < window) padded *= 2;
  uk_size frames = plus(ctx, quotient(ctx, minus(ctx, dim(x, 0), window), stride), 1);
  uk_set_shape(ctx, 0, DIMS(dim(x, 1), uk_size_max(ctx->sizes, frames, 0), padded / 2 + 1));
}

static void cepstrum(uk_context *ctx) {
  uk_set_shape(
      ctx, 0,
      uk_with_dim(ctx, shape_of(uk_output_fact(ctx, 0)->type), -1, size_attribute(ctx, "dct_coefficient_count", 13)));
}

static uk_size desired(uk_context *ctx, const char *name) {
  uk_size size = size_attribute(ctx, name, -1);
  return size < 0 ? uk_size_fresh(ctx->sizes, ANY) : size;
}

static void decode_wav(uk_context *ctx) {
  uk_size samples = desired(ctx, "desired_samples");
  uk_set_shape(ctx, 0, DIMS(samples, desired(ctx, "desired_channels")));
}

const uk_tf_rule uk_tf_signal_rules[] = {
    {"FFT IFFT", .function = complex_transform, 1},
    {"FFT2D IFFT2D", .function = complex_transform, 2},
    {"FFT3D IFFT3D", .function = complex_transform, 3},
    {"RFFT", .function = real_transform, 1},
    {"RFFT2D", .function = real_transform, 2},
    {"RFFT3D", .function = real_transform, 3},
    {"IRFFT", .function = inverse_real_transform, 1},
    {"IRFFT2D", .function = inverse_real_transform, 2},
    {"IRFFT3D", .function = inverse_real_transform, 3},
    {"AudioSpectrogram", .pattern = "[_,_]", spectrogram},
    {"Mfcc", .pattern = "[c,t,_] () -> [c,t,_]", cepstrum},
    {"DecodeWav", .pattern = "() -> _ []", decode_wav},
    {"EncodeWav", .pattern = "[_,_] () -> []"},
    {0},
};
