/* Why a GPU provider leaves a node to the CPU. */
#include "formats/onnx/deployment/placement.h"

static bool has_other_activations(const uk_context *context, uk_bytes op) {
  const uk_attribute *given = uk_onnx_given(context, "activations");
  for (uint32_t i = 0; given && given->kind == UK_ATTRIBUTE_STRING && i < given->count; i++) {
    bool is_gate = i % (uk_bytes_are(op, "LSTM") ? 3 : 2) == 0;
    const char *taken = uk_bytes_are(op, "RNN") ? "Tanh tanh Relu relu" : is_gate ? "Sigmoid sigmoid" : "Tanh tanh";
    if (!uk_bytes_among(given->strings[i], taken)) return true;
  }
  return false;
}

/* cuDNN has only the usual cells. */
static const char *cuda_objection(const uk_context *context, uk_bytes op) {
  enum { PEEPHOLES = 7 };
  if (uk_bytes_are(op, "Cast")) return uk_int_attribute(context, "to", 0) == UK_STRING ? "a cast to string" : NULL;
  if (!uk_bytes_among(op, UK_ONNX_RECURRENT)) return NULL;
  if (uk_attribute_named(context, "clip")) return "the attribute clip";
  if (uk_attribute_named(context, "activation_alpha") || uk_attribute_named(context, "activation_beta") ||
      has_other_activations(context, op))
    return "these activations";
  if (uk_int_attribute(context, "input_forget", 0)) return "input_forget = 1";
  const uk_attribute *reset = uk_onnx_given(context, "linear_before_reset");
  if (reset && !*reset->integers) return "linear_before_reset = 0";
  return context->input_count > PEEPHOLES ? "a peephole input" : NULL;
}

static const char *webgpu_objection(const uk_context *context, const uk_onnx_schema *schema) {
  enum { MASK = 3, PAST = 4, PAST_LENGTH = 6 };
  if (schema->domain != UK_ONNX_MICROSOFT || strcmp(schema->name, "Attention") != 0) return NULL;
  if (uk_has_input(context, MASK)) return "the input mask_index";
  bool has_cache = uk_has_input(context, PAST) || uk_has_input(context, PAST_LENGTH) || context->output_count > 1;
  return has_cache || uk_int_attribute(context, "past_present_share_buffer", 0) ? "a past or present state" : NULL;
}

const char *uk_onnx_gpu_objection(const uk_context *context, const uk_onnx_schema *schema,
                                  const uk_onnx_runtime *runtime) {
  if (runtime->gpu == UK_ONNX_WEBGPU) return webgpu_objection(context, schema);
  bool is_cudas = runtime->gpu == UK_ONNX_CUDA && schema->domain == UK_ONNX_STANDARD;
  return is_cudas ? cuda_objection(context, uk_bytes_of(schema->name)) : NULL;
}

static bool has_kernel_at(const uk_onnx_operator *op, int64_t opset, const uk_onnx_runtime *runtime) {
  const uk_onnx_schema *schema = uk_onnx_schema_at(op->history, opset, runtime->release);
  return schema && !(schema->flags & UK_ONNX_DEPRECATED) && *uk_onnx_gpu_entry(schema, opset, runtime).text;
}

static const char *show_missing_opset(uk_arena *arena, const uk_onnx_operator *op, const uk_onnx_runtime *runtime) {
  int64_t newest = runtime->release->opsets[op->domain];
  for (int64_t opset = UK_MIN(op->opset - 1, newest); opset > 0; opset--)
    if (has_kernel_at(op, opset, runtime)) return uk_format(arena, "no kernel past opset %d", (int)opset);
  for (int64_t opset = op->opset + 1; opset <= newest; opset++)
    if (has_kernel_at(op, opset, runtime)) return uk_format(arena, "no kernel before opset %d", (int)opset);
  return "no kernel";
}

static const char *show_missing_type(uk_arena *arena, const uk_context *context, const uk_onnx_variant *variant) {
  uk_onnx_binding binding = uk_onnx_bind(context, variant->signature);
  uk_text all = {.arena = arena};
  for (uint32_t i = 0; i < variant->signature->constraints.count; i++) {
    if (!uk_onnx_is_known(binding.types[i])) continue;
    uk_onnx_type_set taken = {0};
    uk_onnx_add_types_taken(&taken, variant->signature, variant->gpu_kernels, i);
    const char *type = uk_onnx_show_plain(arena, binding.types[i]);
    if (!uk_onnx_set_admits(&taken, binding.types[i])) return uk_format(arena, "no kernel for %s", type);
    uk_print(&all, "%s%s", all.count ? " with " : "", type);
  }
  return uk_format(arena, "no kernel for %s", uk_text_string(&all));
}

const char *uk_onnx_why_not_on_gpu(uk_arena *arena, const uk_onnx_node_form *form, const uk_onnx_runtime *runtime) {
  const uk_context *context = &form->context;
  const uk_onnx_variant *variant = uk_onnx_variant_in(context->state, form->op, runtime);
  if (!variant || variant->gpu_kernels->count == 0) return show_missing_opset(arena, form->op, runtime);
  if (uk_onnx_find_kernel(context, variant) != UK_ONNX_ON_GPU) return show_missing_type(arena, context, variant);
  return uk_format(arena, "no kernel for %s", uk_onnx_gpu_objection(context, variant->signature->schema, runtime));
}
