/* Limits on attention, and on what stands around it. Many are of models that were optimized for a GPU. */
#include "formats/onnx/operators/limits/conditions.h"

static bool has_short_mask(const uk_context *context, const uk_onnx_condition *self) {
  (void)self;
  uk_size cached = uk_has_input(context, 4) ? dim(given_shape(context, 4), 2) : 0;
  return differs(context, dim(given_shape(context, 3), -1),
                 uk_size_add(context->sizes, cached, dim(given_shape(context, 1), -2)));
}

static bool contradicts_heads(const uk_context *context, const uk_onnx_condition *self) {
  uk_type shape = given_shape(context, (uint32_t)self->number);
  int64_t count = uk_int_attribute(context, self->attribute, 0);
  return has_rank(shape, 4) && count > 0 && differs(context, dim(shape, 1), count);
}

static bool lacks_present(const uk_context *context, const uk_onnx_condition *self) {
  return uk_onnx_is_given(context, self) && !(uk_onnx_has_output(context, 1) && uk_onnx_has_output(context, 2));
}

static bool is_set_without_heads(const uk_context *context, const uk_onnx_condition *self) {
  return uk_int_attribute(context, self->attribute, 0) > 0 && uk_int_attribute(context, "num_heads", 0) <= 0;
}

static bool outgrows_cache(const uk_context *context, const uk_onnx_condition *self) {
  (void)self;
  return !is_set(context, "is_packed_batching") &&
         uk_size_at_most(context->sizes, dim(given_shape(context, 0), -2), dim(given_shape(context, 2), 0)) == UK_NO;
}

/* Of a GroupQueryAttention, whose query holds the keys and values too if there is no key. */
static bool head_is_no_multiple(const uk_context *context, const uk_onnx_condition *self) {
  uk_size heads = uk_size_number(uk_int_attribute(context, "num_heads", ANY));
  if (!uk_has_input(context, 1))
    heads = uk_size_add(context->sizes, heads,
                        uk_size_mul(context->sizes, 2, uk_size_number(uk_int_attribute(context, "kv_num_heads", ANY))));
  uk_size size = uk_size_div(context->sizes, dim(given_shape(context, 0), 2), heads);
  return size > 0 && size % self->number != 0;
}

static bool rotates_odd_head(const uk_context *context, const uk_onnx_condition *self) {
  return uk_has_input(context, 7) && head_is_no_multiple(context, self);
}

static bool is_set_without_caches(const uk_context *context, const uk_onnx_condition *self) {
  return uk_onnx_is_one(context, self) && uk_onnx_is_absent(context, self);
}

static bool is_set_without_output(const uk_context *context, const uk_onnx_condition *self) {
  return is_set(context, self->attribute) && !uk_onnx_has_output(context, (uint32_t)self->number);
}

static bool lacks_segment_embedding(const uk_context *context, const uk_onnx_condition *self) {
  return uk_onnx_is_given(context, self) && !uk_has_input(context, 4);
}

static bool is_unfused_swiglu(const uk_context *context, const uk_onnx_condition *self) {
  return uk_bytes_are(uk_string_attribute(context, "activation_type", ""), "swiglu") &&
         uk_int_attribute(context, self->attribute, 0) != 1;
}

static const char for_the_cpu[] =
    "Run the model on the device that it was optimized for, or optimize the original again for the CPU.";
static const char give_both[] = "Give it both, or neither.";

const uk_onnx_limit uk_onnx_transformer_limits[] = {
    {"Attention",
     {uk_onnx_is_unpaired, .inputs = IN(4) | IN(5)},
     CPU,
     RUN,
     0,
     0,
     "only one of past_key and past_value",
     give_both},
    {"Attention",
     {lacks_present, .inputs = IN(4) | IN(5)},
     CPU,
     RUN,
     0,
     0,
     "a past and no outputs for the present",
     "Name the outputs present_key and present_value, even if nothing reads them."},
    {"Attention",
     {has_short_mask, .inputs = IN(1) | IN(3) | IN(4)},
     CPU,
     RUN,
     0,
     0,
     "a mask whose last size is not the number of keys",
     "Pad or expand the mask to the length of the past and the new keys together."},
    {"Attention",
     {contradicts_heads, .inputs = IN(0), .attribute = "q_num_heads", .number = 0},
     CPU,
     RUN,
     0,
     0,
     "a q_num_heads other than the heads of its query",
     "Remove q_num_heads, which a query of rank 4 does not need."},
    {"Attention",
     {contradicts_heads, .inputs = IN(1), .attribute = "kv_num_heads", .number = 1},
     CPU,
     RUN,
     0,
     0,
     "a kv_num_heads other than the heads of its key",
     "Remove kv_num_heads, which a key of rank 4 does not need."},
    {"Attention",
     {uk_onnx_is_not_positive, .attribute = "scale"},
     CPU,
     LOAD,
     0,
     0,
     "a scale of 0 or less",
     "Remove scale to get the default, 1 / sqrt(head size)."},

    {"ms.Attention",
     {uk_onnx_is_one, .attribute = "do_rotary"},
     CPU,
     RUN,
     17,
     0,
     "do_rotary = 1",
     "Run it on a GPU, or use RotaryEmbedding and MultiHeadAttention in its place."},
    {"ms.Attention",
     {uk_onnx_has_rank, .inputs = IN(3), .number = 4},
     CPU,
     RUN,
     0,
     0,
     "a mask of rank 4",
     "Run it on a GPU, or pass the mask as [batch, length, total length]."},
    {"ms.Attention",
     {uk_onnx_is_absent, .inputs = IN(2)},
     CPU,
     RUN,
     0,
     0,
     "no bias",
     "Give it a bias of zeros. The kernel crashes without one."},
    {"ms.MultiHeadAttention",
     {uk_onnx_has_rank, .inputs = IN(0), .number = 5},
     CPU,
     RUN,
     0,
     0,
     "its query, key and value packed in one input",
     for_the_cpu},
    {"ms.MultiHeadAttention",
     {uk_onnx_has_rank, .inputs = IN(1), .number = 5},
     CPU,
     RUN,
     0,
     0,
     "its key and value packed in one input",
     for_the_cpu},
    {"ms.MultiHeadAttention",
     {uk_onnx_has_rank, .inputs = IN(0), .number = 4},
     ALL,
     LOAD,
     0,
     0,
     "a query of rank 4",
     "Pass the query as [batch, length, heads * head size]."},
    {"ms.MultiHeadAttention",
     {uk_onnx_is_absent, .inputs = IN(1) | IN(2)},
     CPU,
     RUN,
     0,
     0,
     "no key or no value",
     "Give it the query, the key and the value as three inputs."},
    {"ms.MultiHeadAttention",
     {uk_onnx_is_unpaired, .inputs = IN(6) | IN(7)},
     CPU,
     RUN,
     0,
     0,
     "only one of past_key and past_value",
     give_both},

    {"ms.GroupQueryAttention",
     {uk_onnx_is_unpaired, .inputs = IN(1) | IN(2)},
     CPU,
     RUN,
     0,
     0,
     "only one of key and value",
     give_both},
    {"ms.GroupQueryAttention",
     {uk_onnx_is_unpaired, .inputs = IN(3) | IN(4)},
     CPU,
     RUN,
     0,
     0,
     "only one of past_key and past_value",
     give_both},
    {"ms.GroupQueryAttention",
     {uk_onnx_is_unpaired, .inputs = IN(7) | IN(8)},
     CPU,
     RUN,
     0,
     0,
     "only one of cos_cache and sin_cache",
     give_both},
    {"ms.GroupQueryAttention",
     {is_set_without_caches, .inputs = IN(7) | IN(8), .attribute = "do_rotary"},
     CPU,
     RUN,
     0,
     0,
     "do_rotary = 1 and no cos_cache and sin_cache",
     "Give it both caches, or remove do_rotary."},
    {"ms.GroupQueryAttention",
     {head_is_no_multiple, .inputs = IN(0), .number = 8},
     CPU,
     RUN,
     0,
     0,
     "a head size that is no multiple of 8",
     "Export the model with MultiHeadAttention, which takes any."},
    {"ms.GroupQueryAttention",
     {rotates_odd_head, .inputs = IN(0) | IN(7), .number = 16},
     CPU,
     RUN,
     0,
     0,
     "rotary caches and a head size that is no multiple of 16",
     "Rotate the query and the key with RotaryEmbedding nodes instead."},
    {"ms.GroupQueryAttention",
     {is_set_without_output, .attribute = "qk_output", .number = 3},
     CPU,
     RUN,
     0,
     0,
     "the attribute qk_output and no output output_qk",
     give_both},

    {"ms.RotaryEmbedding",
     {is_set_without_heads, .attribute = "rotary_embedding_dim"},
     CPU,
     LOAD,
     0,
     0,
     "a rotary_embedding_dim and no num_heads",
     "Set num_heads."},
    {"ms.RotaryEmbedding",
     {outgrows_cache, .inputs = IN(0) | IN(2)},
     CPU,
     RUN,
     0,
     0,
     "more tokens than its caches have positions",
     "Feed a shorter sequence, or export the model with longer caches."},

    {"ms.EmbedLayerNormalization ms.SkipLayerNormalization ms.SkipSimplifiedLayerNormalization",
     {uk_onnx_is_negative, .attribute = "epsilon"},
     CPU,
     LOAD,
     0,
     0,
     "a negative epsilon",
     "Set it to a small positive number, such as 1e-5."},
    {"ms.EmbedLayerNormalization",
     {lacks_segment_embedding, .inputs = IN(1)},
     CPU,
     RUN,
     0,
     0,
     "segment_ids and no segment_embedding",
     give_both},
    {"ms.MoE",
     {is_unfused_swiglu, .attribute = "swiglu_fusion"},
     CPU,
     LOAD,
     0,
     0,
     "the activation swiglu without swiglu_fusion = 1",
     for_the_cpu},
    {"ms.MoE", {uk_onnx_is_given, .inputs = IN(6)}, CPU, RUN, 0, 0, "a third layer in its experts", for_the_cpu},
    {0},
};
