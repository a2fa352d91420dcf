/* The fusions that ONNX Runtime makes before it asks the providers, where they change what falls back to the CPU. */
#include "formats/onnx/deployment/session_graph.h"

static const uk_session_value *input_of(const uk_session_graph *self, const uk_session_node *node, uint32_t input) {
  return &self->values.at[uk_session_input(self, node, input)];
}

/* The node that makes an input, if it has one of these operators. */
static uk_session_node *producer_of(const uk_session_graph *self, const uk_session_node *node, uint32_t input,
                                    const char *operators) {
  uint32_t index = input_of(self, node, input)->producer;
  return index != UK_NONE && uk_session_is(self, &self->nodes.at[index], operators) ? &self->nodes.at[index] : NULL;
}

/* The same, if nothing else reads that value. */
static uk_session_node *own_producer(const uk_session_graph *self, const uk_session_node *node, uint32_t input,
                                     const char *operators) {
  return input_of(self, node, input)->readers == 1 ? producer_of(self, node, input, operators) : NULL;
}

static bool are_constants(const uk_session_graph *self, const uk_session_node *node, uint32_t first) {
  for (uint32_t i = first; i < node->input_count; i++)
    if (input_of(self, node, i)->origin != UK_SESSION_CONSTANT) return false;
  return true;
}

static void redirect(uk_session_graph *self, const uk_session_node *node, uint32_t input, uint32_t value) {
  uint32_t *read = &self->inputs.at[node->first_input + input];
  self->values.at[*read].readers--;
  self->values.at[ *read = value].readers++;
}

/* The node reads what `skipped` did, which is then left with no reader. */
static void bypass(uk_session_graph *self, const uk_session_node *node, const uk_session_node *skipped) {
  redirect(self, node, 0, uk_session_input(self, skipped, 0));
}

static bool pads_only_space_with_zeros(const uk_session_graph *self, const uk_session_node *pad) {
  const uk_context *context = &pad->form->context;
  const uk_attribute *listed = uk_onnx_given(context, "pads");
  const uk_fact *pads = input_of(self, pad, 1)->fact, *value = input_of(self, pad, 2)->fact;
  const int64_t *sizes = listed ? listed->integers : pads->integers;
  uint32_t count = listed ? listed->count : pads->count;
  bool is_zero = value->is_absent ? uk_float_attribute(context, "value", 0) == 0
                                  : value->floats && value->count == 1 && *value->floats == 0;
  if (!sizes || count < 6 || !is_zero || pad->input_count > 3 || !are_constants(self, pad, 1)) return false;
  for (uint32_t i = 0; i < count; i++)
    if (sizes[i] < 0 || (sizes[i] > 0 && i % (count / 2) < 2)) return false;
  return uk_bytes_are(uk_string_attribute(context, "mode", "constant"), "constant");
}

/* A Pad becomes the padding of the convolution or pool after it. */
static void fuse_pad(uk_session_graph *self, const uk_session_node *node) {
  enum { LAST_FUSED = 19 }; /* of Pad's versions */
  const uk_session_node *pad = own_producer(self, node, 0, "Pad");
  const uk_context *context = &node->form->context;
  if (!pad || pad->form->context.version > LAST_FUSED || context->version > LAST_FUSED || node->output_count > 1)
    return;
  if (uk_bytes_are(uk_string_attribute(context, "auto_pad", "NOTSET"), "NOTSET") &&
      pads_only_space_with_zeros(self, pad))
    bypass(self, node, pad);
}

/* The weights of a convolution take in the normalization after it, which then stands for both. */
static void fuse_normalization(uk_session_graph *self, uk_session_node *node) {
  const uk_session_node *convolution = own_producer(self, node, 0, "Conv");
  if (!convolution || node->output_count > 1 || !are_constants(self, node, 1) || !are_constants(self, convolution, 1))
    return;
  bypass(self, node, convolution);
  node->form = convolution->form;
  node->node = convolution->node;
}

/* A Where swaps its choices in place of a Not. */
static void fuse_negation(uk_session_graph *self, const uk_session_node *node) {
  const uk_session_node *negation = own_producer(self, node, 0, "Not");
  if (negation) bypass(self, node, negation);
}

void uk_session_fuse(uk_session_graph *self) {
  for (uint32_t n = 0; n < self->nodes.count; n++) {
    uk_session_node *node = &self->nodes.at[n];
    if (node->is_removed) continue;
    if (uk_session_is(self, node, "Conv MaxPool AveragePool")) fuse_pad(self, node);
    if (uk_session_is(self, node, "BatchNormalization")) fuse_normalization(self, node);
    if (uk_session_is(self, node, "Where")) fuse_negation(self, node);
  }
}
