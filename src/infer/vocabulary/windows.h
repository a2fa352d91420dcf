/* The sliding windows of convolutions and pools, and the images that they slide over. */
#ifndef UK_INFER_VOCABULARY_WINDOWS_H
#define UK_INFER_VOCABULARY_WINDOWS_H

#include "infer/vocabulary/lists.h"

typedef struct uk_image {
  uk_size batch, channels;
  uk_type space;
  bool is_channels_last;
} uk_image;

uk_image uk_image_of(uk_context *ctx, uint32_t input, bool is_channels_last);
uk_type uk_image_shape(uk_context *ctx, uk_image image);

typedef enum uk_window_use {
  UK_WINDOW_CONVOLUTION,
  UK_WINDOW_TRANSPOSED,
  UK_WINDOW_POOL,
  UK_WINDOW_FOLD
} uk_window_use;

typedef struct uk_window {
  uk_window_use use;
  uk_type kernel; /* its rank is the number of spatial axes */
  uk_int_list strides, dilations;
  uk_int_list pads;           /* the starts, and then the ends */
  uk_int_list output_padding; /* of a transposed convolution */
  bool is_same;               /* padded so that only the stride changes the size, */
  bool pads_without_dilation; /* though that fails for a dilated window */
  bool rounds_up;
} uk_window;

/* The places that a window spans, and the padding at both ends, on one axis. */
uk_size uk_window_extent(uk_context *ctx, uk_window window, uint32_t axis);
uk_size uk_window_padding(uk_context *ctx, uk_window window, uint32_t axis);
/* The number of places that the window takes on each axis of `space`. */
uk_type uk_slide(uk_context *ctx, uk_window window, uk_type space);
/* The reverse: the space that that many places cover. */
uk_type uk_spread(uk_context *ctx, uk_window window, uk_type places);

#endif
