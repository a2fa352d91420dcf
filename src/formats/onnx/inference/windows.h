/* The sliding windows of convolutions and pools, and the images that they slide over. */
#ifndef UK_FORMATS_ONNX_INFERENCE_WINDOWS_H
#define UK_FORMATS_ONNX_INFERENCE_WINDOWS_H

#include "formats/onnx/inference/lists.h"

typedef struct uk_onnx_image {
  uk_size batch, channels;
  uk_type space;
  bool is_channels_last;
} uk_onnx_image;

uk_onnx_image uk_onnx_image_of(uk_context *ctx, uint32_t input, bool is_channels_last);
uk_type uk_onnx_image_shape(uk_context *ctx, uk_onnx_image image);

typedef enum uk_onnx_window_use { ONNX_CONVOLUTION, ONNX_TRANSPOSED, ONNX_POOL, ONNX_FOLD } uk_onnx_window_use;

typedef struct uk_onnx_window {
  uk_onnx_window_use use;
  uk_type kernel; /* its rank is the number of spatial axes */
  uk_onnx_list strides, dilations, pads;
  bool is_same; /* padded so that only the stride changes the size */

  bool rounds_up;
} uk_onnx_window;

/* Reads and checks the node's attributes. */
uk_onnx_window uk_onnx_window_of(uk_context *ctx, uk_type kernel, uk_onnx_window_use use);
/* The places that a window spans, and the padding at both ends, on one axis. */
uk_size uk_onnx_extent(uk_context *ctx, uk_onnx_window window, uint32_t axis);
uk_size uk_onnx_padding(uk_context *ctx, uk_onnx_window window, uint32_t axis);
/* The number of places that the window takes on each axis of `space`. */
uk_type uk_onnx_slide(uk_context *ctx, uk_onnx_window window, uk_type space);
/* The reverse: the space that that many places cover. */
uk_type uk_onnx_spread(uk_context *ctx, uk_onnx_window window, uk_type places);

#endif
