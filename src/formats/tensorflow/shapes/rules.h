/* The rule of each operator: what its outputs' shapes and contents are, and which shapes and constants it cannot take.
 *
 * A rule runs after the node has been held against its operator, which gives the outputs their element types. It sees
 * only the attributes that the node states, and is safe on any node. */
#ifndef UK_FORMATS_TENSORFLOW_SHAPES_RULES_H
#define UK_FORMATS_TENSORFLOW_SHAPES_RULES_H

#include "formats/tensorflow/inference/inference.h"
#include "infer/operations/operations.h"

/* A family of operators is a file with a list of these, which ends with an empty one. */
struct uk_tf_rule {
  const char *operators;       /* separated by spaces */
  const char *pattern;         /* see infer/operations/patterns.h; may be NULL */
  uk_shape_function *function; /* runs after the pattern; may be NULL */
  uint32_t variant;            /* tells operators apart that share a function: an operation, or a number of axes */
};

extern const uk_tf_rule uk_tf_control_flow_rules[], uk_tf_convolution_rules[], uk_tf_dataflow_rules[],
    uk_tf_elementwise_rules[], uk_tf_generator_rules[], uk_tf_image_rules[], uk_tf_indexing_rules[], uk_tf_list_rules[],
    uk_tf_matrix_rules[], uk_tf_network_rules[], uk_tf_reduction_rules[], uk_tf_reshaping_rules[], uk_tf_signal_rules[],
    uk_tf_slicing_rules[], uk_tf_text_rules[], uk_tf_variable_rules[];

/* All of those, and then NULL. */
extern const uk_tf_rule *const uk_tf_families[];

static inline uk_tf_state *state_of(const uk_context *ctx) { return ctx->state; }
/* Ask before following a call. */
static inline uint32_t variant_of(const uk_context *ctx) { return state_of(ctx)->rule->variant; }
static inline bool is_channels_last(uk_context *ctx) {
  uk_bytes format = uk_string_attribute(ctx, "data_format", "");
  return !uk_bytes_start(format, "NC") && !uk_bytes_are(format, "CHANNELS_FIRST");
}
/* Whether the channels are packed in fours along a further axis, which no rule follows. */
static inline bool is_vectorized(uk_context *ctx) { return attribute_is(ctx, "data_format", "NCHW_VECT_C"); }
/* The integer in an input that must have one element. */
static inline uk_size integer_input(uk_context *ctx, uint32_t input, const char *role) {
  return uk_single_input(ctx, input, role, ANY);
}

/* One of the shapes in an attribute, or unranked. */
uk_type uk_tf_stated_shape(uk_context *ctx, const char *name, uint32_t position);
/* Gives an output all that is known of a value, unless their element types differ. */
void uk_tf_forward(uk_context *ctx, uint32_t output, const uk_fact *fact);
/* Gives an output whose rank is unknown a shape that the file declares for it. */
void uk_tf_trust_shape(uk_context *ctx, uint32_t output, uk_type declared);
/* The one integer or truth value in a fact, where the file proves it. */
uk_size uk_tf_decided_integer(const uk_fact *fact);

/* A handle of a variable, a table or a list has facts about what it holds as its `parts`. */
const uk_fact *uk_tf_keep_shape(uk_context *ctx, uk_type shape);
static inline uk_type held_shape(const uk_fact *handle) {
  return handle->part_count > 0 ? shape_of(handle->parts[0]->type) : UNRANKED;
}
void uk_tf_hold_shape(uk_context *ctx, uint32_t output, uk_type shape);
/* What holds of one value or the other, and of what they hold. A lasting fact. */
const uk_fact *uk_tf_join(uk_context *ctx, const uk_fact *a, const uk_fact *b);
/* The same, with no content: for a value that a loop carries. */
const uk_fact *uk_tf_widen(uk_context *ctx, const uk_fact *before, const uk_fact *after);

/* The slices of `data` that the second input names along `axis`. */
void uk_tf_gather(uk_context *ctx, uk_type data, uk_size axis);

#endif
