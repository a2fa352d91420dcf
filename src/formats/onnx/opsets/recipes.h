/* Brings a node to an opset: by the table of steps where that will do, and else by a recipe. */
#ifndef UK_FORMATS_ONNX_OPSETS_RECIPES_H
#define UK_FORMATS_ONNX_OPSETS_RECIPES_H

#include "formats/onnx/opsets/recipe.h"

typedef struct uk_onnx_goal {
  uk_onnx_domain domain;
  int64_t opset;
  bool needs_kernels; /* of the runtime that is asked */
  bool may_add_nodes;
  bool is_cast; /* a Cast reads the node's result */
} uk_onnx_goal;

/* Rewrites a draft that is written for opset `from`, or writes it out. Gives the reason if it cannot. */
const char *uk_onnx_reach(uk_onnx_draft *draft, int64_t from, uk_onnx_goal goal);
/* Puts the nodes that stand for a written-out draft in the place of its node, and says what they are. */
const char *uk_onnx_write_out(uk_onnx_editor *editor, const uk_onnx_draft *draft);

/* Whether an Attention's mask is known to be as long as its keys. */
bool uk_onnx_has_whole_mask(const uk_onnx_draft *draft);

/* recipes/, by file. */
uk_recipe_writer uk_write_activation, uk_write_gelu, uk_write_softmax, uk_write_dropout;
uk_recipe_writer uk_write_attention, uk_write_padded_mask, uk_write_rotary_embedding;
uk_recipe_writer uk_write_einsum;
uk_recipe_writer uk_write_resize_axes, uk_write_upsample, uk_write_old_resize, uk_write_padded_pool,
    uk_write_depth_to_space, uk_write_pad_axes;
uk_recipe_writer uk_write_gather_elements, uk_write_gather_nd, uk_write_scatter, uk_write_trilu, uk_write_range,
    uk_write_slice, uk_write_smallest;
uk_recipe_writer uk_write_layer_normalization, uk_write_group_normalization;
uk_recipe_writer uk_write_widened, uk_write_comparison, uk_write_extremes, uk_write_pow, uk_write_round,
    uk_write_is_inf, uk_write_mod, uk_write_cast_like, uk_write_constant, uk_write_reduction;
uk_recipe_writer uk_write_quantize, uk_write_dequantize;
uk_recipe_writer uk_write_shape, uk_write_reshape, uk_write_equal_split, uk_write_split, uk_write_batch_first;

#endif
