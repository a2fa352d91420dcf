#include "formats/onnx/inference/heads.h"

uk_onnx_heads uk_onnx_heads_of(uk_context *ctx, uk_type shape, uk_size count) {
  if (has_rank(shape, 4)) return (uk_onnx_heads){dim(shape, 0), dim(shape, 1), dim(shape, 2), dim(shape, 3)};
  if (has_rank(shape, 3))
    return (uk_onnx_heads){dim(shape, 0), count, dim(shape, 1),
                           uk_divide_evenly(ctx, dim(shape, 2), "features", count, "heads")};
  return (uk_onnx_heads){dim(shape, 0), ANY, ANY, ANY};
}

uk_onnx_heads uk_onnx_match_heads(uk_context *ctx, uint32_t input, const char *role, uk_onnx_heads wanted) {
  uk_type shape = uk_need_rank(ctx, input, role, 3, 4);
  if (has_rank(shape, 4))
    return uk_onnx_heads_of(
        ctx, uk_need_shape(ctx, input, role, DIMS(wanted.batch, wanted.count, wanted.length, wanted.size)), ANY);
  if (!shape.has_rank) return wanted;
  return uk_onnx_heads_of(
      ctx, uk_need_shape(ctx, input, role, DIMS(wanted.batch, wanted.length, times(ctx, wanted.count, wanted.size))),
      wanted.count);
}

uk_size uk_onnx_past_length(uk_context *ctx, uint32_t input, const char *role, uk_onnx_heads now) {
  return uk_has_input(ctx, input) ? dim(uk_need_shape(ctx, input, role, DIMS(now.batch, now.count, ANY, now.size)), 2)
                                  : 0;
}

void uk_onnx_set_cache(uk_context *ctx, uint32_t output, uk_onnx_heads now, uk_size length) {
  uk_set_shape(ctx, output, DIMS(now.batch, now.count, length, now.size));
}
