/* The conditions in the table of steps, and what they ask of a node and do to it. */
#ifndef UK_FORMATS_ONNX_OPSETS_STEPS_CONDITIONS_H
#define UK_FORMATS_ONNX_OPSETS_STEPS_CONDITIONS_H

#include "formats/onnx/opsets/versions.h"

/* Makes the changes that keep the node's meaning across the step, or gives the reason why none can. */
typedef const char *uk_step_condition(const uk_onnx_step *step);

/* axes.c */
uk_step_condition uk_if_only_raising, uk_if_old_broadcasting, uk_if_no_steps, uk_if_no_negative_axes,
    uk_if_no_negative_indices, uk_if_same_branches, uk_if_last_axis, uk_if_reduction, uk_if_no_zero_sizes,
    uk_if_equal_parts, uk_if_fourier_axis, uk_if_whole_mask;
/* images.c */
uk_step_condition uk_if_explicit_pads, uk_if_known_modes, uk_if_resize_coordinates, uk_if_resize_inputs,
    uk_if_roi_align, uk_if_pooling, uk_if_grid_sample;
/* numbers.c */
uk_step_condition uk_if_in_test_mode, uk_if_one_output, uk_if_in_inference, uk_if_gemm_bias, uk_if_clip_bounds,
    uk_if_per_tensor, uk_if_float8_options, uk_if_saturation, uk_if_quantized_type, uk_if_plain_keys;

/* Two reasons. The first also marks the draft as one that means something else across the step. */
const char *uk_step_differs(const uk_onnx_step *step, const char *how);
const char *uk_step_needs_newer(const uk_onnx_step *step, const char *what);
const uk_attribute *uk_step_given(const uk_onnx_step *step, const char *name);
/* UK_SIZE_UNKNOWN if a function's caller sets it, or it is of another kind. */
int64_t uk_step_integer(const uk_onnx_step *step, const char *name, uint32_t index, int64_t fallback);
/* Whether a string attribute is given as one of the words, or may be. */
bool uk_step_may_be(const uk_onnx_step *step, const char *name, const char *words);
bool uk_step_is_text(const uk_onnx_step *step, const char *name, const char *words);
/* These change the draft, and say so in its `changes`. */
void uk_step_set_integer(const uk_onnx_step *step, const char *name, int64_t number);
void uk_step_set_text(const uk_onnx_step *step, const char *name, const char *text);
const char *uk_step_drop(const uk_onnx_step *step, const char *name);
/* Whether an input is a constant whose integers, of which it has some, all lie in a range. */
bool uk_step_holds_only(const uk_onnx_step *step, uint32_t input, int64_t least, int64_t most);
/* Without a literal, the input is left out. */
void uk_step_set_input(const uk_onnx_step *step, uint32_t index, const char *name, const uk_onnx_literal *literal);
bool uk_step_is_empty(const uk_onnx_step *step, uint32_t input);

#endif
