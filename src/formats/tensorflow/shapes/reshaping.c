/* Operators that give the same elements another shape or order, or repeat them. */
#include "formats/tensorflow/shapes/rules.h"

#include "infer/vocabulary/windows.h"

/* The only size that is unknown is what the others leave, as a -1 is. */
static uk_int_list with_open_size(uk_context *ctx, uk_int_list target) {
  uint32_t open = 0, place = 0;
  for (uint32_t i = 0; i < target.count; i++) {
    if (!uk_size_is_known(target.at[i])) place = i;
    open += !uk_size_is_known(target.at[i]) ? 1 : is_below(target.at[i], 1) ? 2 : 0;
  }
  if (open == 1 && list_shape(target).has_rank) target.at = uk_with_dim(ctx, list_shape(target), place, -1).dims;
  return target;
}

static void reshape(uk_context *ctx) {
  uk_need_rank(ctx, 1, "a shape", 0, 1);
  uk_reshape(ctx, with_open_size(ctx, uk_input_list(ctx, 1, "the shape")), false);
}

static void squeeze(uk_context *ctx) {
  uk_set_shape(ctx, 0, uk_squeezed(ctx, input_shape(ctx, 0), uk_attribute_list(ctx, "squeeze_dims")));
  uk_keep_content(ctx);
}

static void expand_dims(uk_context *ctx) {
  uk_size axis = integer_input(ctx, 1, "an axis");
  uk_unsqueeze(ctx, (uk_int_list){"the axis", true, true, 1, &axis});
}

static void transpose(uk_context *ctx) { uk_transpose(ctx, uk_vector_input(ctx, 1, "perm")); }
static void tile(uk_context *ctx) { uk_tile(ctx, uk_vector_input(ctx, 1, "multiples")); }

static void broadcast_to(uk_context *ctx) {
  uk_broadcast_to(ctx, 0, "an input", shape_of(uk_output_fact(ctx, 0)->type));
  uk_broadcast_content(ctx, uk_input(ctx, 0));
}

static void invert_permutation(uk_context *ctx) {
  uk_int_list perm = uk_input_list(ctx, 0, "the permutation");
  uk_scalar_values content = uk_new_content(ctx, 0);
  for (uint32_t i = 0; i < perm.count; i++)
    if (perm.at[i] >= 0 && perm.at[i] < content.count) content.at[perm.at[i]] = whole(i);
  uk_set_content(ctx, 0, content);
}

static void roll(uk_context *ctx) { (void)uk_axes_of(ctx, input_shape(ctx, 0), uk_input_list(ctx, 2, "axes"), 0); }

/* The variant is whether the blocks move into the channels. */
static void move_blocks(uk_context *ctx) {
  if (is_vectorized(ctx)) return;
  uk_need_rank(ctx, 0, "an input", 4, 4);
  uk_image image = uk_image_of(ctx, 0, is_channels_last(ctx));
  uk_size block = uk_positive_attribute(ctx, "block_size", ANY), area = times(ctx, block, block), space[2];
  for (uint32_t i = 0; i < 2; i++)
    space[i] = variant_of(ctx)
                   ? uk_divide_evenly(ctx, dim(image.space, i), i ? "columns" : "rows", block, "places of a block")
                   : times(ctx, dim(image.space, i), block);
  image.channels = variant_of(ctx) ? times(ctx, image.channels, area)
                                   : uk_divide_evenly(ctx, image.channels, "channels", area, "places of a block");
  image.space = shape_from(space, 2);
  uk_set_shape(ctx, 0, uk_image_shape(ctx, image));
}

/* Blocks of the axes after the first, and the places that are added to or cut from the two ends of each axis. */
typedef struct tiling {
  uk_type x;
  uk_int_list blocks, margins;
} tiling;

static tiling tiling_of(uk_context *ctx) {
  tiling self;
  if (ctx->input_count == 2) {
    uk_size block = size_attribute(ctx, "block_size", ANY);
    self.blocks = (uk_int_list){"block_size", true, true, 2, uk_copy_dims(ctx, DIMS(block, block))};
  } else {
    self.blocks = uk_vector_input(ctx, 1, "block_shape");
  }
  uk_need_shape(ctx, ctx->input_count - 1, "margins", DIMS(self.blocks.has_count ? self.blocks.count : ANY, 2));
  self.margins = uk_input_list(ctx, ctx->input_count - 1, "the margins");
  uk_need_items_at_least(ctx, self.blocks, 1);
  uk_need_items_at_least(ctx, self.margins, 0);
  self.x = uk_need_rank(ctx, 0, "an input", UK_MIN(self.blocks.count + 1, UK_MAX_RANK), UK_MAX_RANK);
  uk_set_shape(ctx, 0, uk_rank_only(ctx, self.x));
  if (!self.blocks.has_count || has_failed(ctx)) self.x = UNRANKED;
  return self;
}

static uk_size margin_of(uk_context *ctx, tiling self, uint32_t axis) {
  return plus(ctx, item(self.margins, 2 * axis, ANY), item(self.margins, 2 * axis + 1, ANY));
}

static void space_to_batch(uk_context *ctx) {
  tiling self = tiling_of(ctx);
  if (!self.x.has_rank) return;
  uk_size *dims = uk_copy_dims(ctx, self.x);
  dims[0] = times(ctx, dims[0], volume(ctx, list_shape(self.blocks)));
  for (uint32_t i = 0; i < self.blocks.count && i + 1 < self.x.rank; i++)
    dims[i + 1] = uk_divide_evenly(ctx, plus(ctx, dims[i + 1], margin_of(ctx, self, i)), "padded places",
                                   self.blocks.at[i], "places of a block");
  uk_set_shape(ctx, 0, shape_from(dims, self.x.rank));
}

static void batch_to_space(uk_context *ctx) {
  tiling self = tiling_of(ctx);
  if (!self.x.has_rank) return;
  uk_size *dims = uk_copy_dims(ctx, self.x);
  dims[0] =
      uk_divide_evenly(ctx, dims[0], "items of a batch", volume(ctx, list_shape(self.blocks)), "places of a block");
  for (uint32_t i = 0; i < self.blocks.count && i + 1 < self.x.rank; i++) {
    dims[i + 1] = minus(ctx, times(ctx, dims[i + 1], self.blocks.at[i]), margin_of(ctx, self, i));
    if (is_below(dims[i + 1], 0))
      SHAPE_FAULT(ctx, "has crops %s, which remove more than axis %u has", uk_list_text(ctx, self.margins), i + 1);
  }
  uk_set_shape(ctx, 0, shape_from(dims, self.x.rank));
}

const uk_tf_rule uk_tf_reshaping_rules[] = {
    {"Reshape", .function = reshape},
    {"QuantizedReshape", .pattern = "-> _ [] []", reshape},
    {"Squeeze", .function = squeeze},
    {"ExpandDims", .function = expand_dims},
    {"ConjugateTranspose Transpose", .function = transpose},
    {"Tile", .function = tile},
    {"BroadcastTo", .pattern = "_ {S} -> S", broadcast_to},
    {"InvertPermutation", .pattern = "[n] -> [n]", invert_permutation},
    {"Roll", .pattern = "[N,n] A A -> [N,n]", roll},
    {"DepthToSpace", .function = move_blocks, false},
    {"SpaceToDepth", .function = move_blocks, true},
    {"BatchToSpace BatchToSpaceND", .function = batch_to_space},
    {"SpaceToBatch SpaceToBatchND", .function = space_to_batch},
    {0},
};
