/* Valid nodes that ONNX Runtime cannot compute. */
#include "formats/onnx/operators/support.h"

static bool has_any_kernel(const uk_onnx_schema *schema, int64_t opset, const uk_onnx_runtime *runtime) {
  return *uk_onnx_cpu_entry(schema, opset, runtime).text || *uk_onnx_gpu_entry(schema, opset, runtime).text;
}

/* The nearest opset at which the runtime has any kernel for the operator, or 0. */
static int64_t opset_with_kernel(const uk_onnx_operator *op, const uk_onnx_runtime *runtime) {
  int64_t newest = runtime->release->opsets[op->domain];
  for (int64_t distance = 1; distance < newest; distance++) {
    for (int64_t opset = op->opset + distance; opset >= op->opset - distance; opset -= 2 * distance) {
      const uk_onnx_schema *schema = uk_onnx_schema_at(op->history, opset, runtime->release);
      if (schema && !(schema->flags & UK_ONNX_DEPRECATED) && opset <= newest && has_any_kernel(schema, opset, runtime))
        return opset;
    }
  }
  return 0;
}

/* "CPU", or "CUDA or CPU". */
static const char *show_providers(uk_arena *arena, const uk_onnx_runtime *runtime) {
  return runtime->gpu ? uk_format(arena, "%s or CPU", uk_providers[runtime->provider].title) : "CPU";
}

static uk_finding *report_none(uk_context *context, const uk_onnx_operator *op, unsigned refusal,
                               const uk_onnx_runtime *runtime) {
  uk_arena *scratch = context->scratch;
  int64_t other = opset_with_kernel(op, runtime);
  uk_fault_record fault = {.kind = UK_ONNX_NO_KERNEL, .signature = op->judged->signature};
  const char *when = other ? uk_format(scratch, " at opset %d", (int)op->opset) : "";
  uk_finding *finding = uk_onnx_report(context, fault, refusal,
                                       uk_format(scratch, "has no %s kernel in %s%s", show_providers(scratch, runtime),
                                                 uk_onnx_show_runtime(scratch, runtime), when));
  if (other)
    uk_fault_help(context, finding, "Convert the model to opset %d, where it has one, or export it again with that.",
                  (int)other);
  else if (op->domain >= UK_ONNX_MICROSOFT)
    uk_fault_help(context, finding,
                  "Run the model on the device that it was optimized for, or optimize the original again for the CPU.");
  else
    uk_fault_help(context, finding,
                  "Replace the operator with others, or run the model with a provider or a plugin that has it.");
  return finding;
}

static uk_finding *report_types(uk_context *context, const uk_onnx_variant *variant, unsigned refusal,
                                const uk_onnx_runtime *runtime) {
  uk_arena *scratch = context->scratch;
  const uk_onnx_signature *signature = variant->signature;
  uk_onnx_binding binding = uk_onnx_bind(context, signature);
  uint32_t culprit = UK_NONE;
  uk_onnx_type_set taken = {0};
  uk_text types = {.arena = scratch};
  for (uint32_t i = 0; i < signature->constraints.count && culprit == UK_NONE; i++) {
    if (!uk_onnx_is_known(binding.types[i])) continue;
    taken = (uk_onnx_type_set){0};
    uk_onnx_add_types_taken(&taken, signature, variant->kernels, i);
    uk_onnx_add_types_taken(&taken, signature, variant->gpu_kernels, i);
    if (!uk_onnx_set_admits(&taken, binding.types[i])) culprit = i, types.count = 0;
    uk_print(&types, "%s%s", types.count ? " with " : "", uk_onnx_show_plain(scratch, binding.types[i]));
  }
  uk_fault_record fault = {.kind = UK_ONNX_NO_KERNEL, .signature = signature};
  uk_finding *finding =
      uk_onnx_report(context, fault, refusal,
                     uk_format(scratch, "has no %s kernel for %s in %s", show_providers(scratch, runtime),
                               uk_text_string(&types), uk_onnx_show_runtime(scratch, runtime)));
  uint32_t typed = 0, last = 0;
  for (uint32_t i = 0; finding && i < context->input_count; i++) {
    const uk_onnx_parameter *parameter = uk_onnx_parameter_at(&signature->inputs, i);
    if (!parameter || !uk_has_input(context, i) || (culprit != UK_NONE && parameter->constraint != culprit)) continue;
    uk_fault_type_origin(context, finding, i);
    typed++, last = i;
  }
  if (culprit == UK_NONE)
    uk_fault_help(context, finding, "It takes each of these types, but not together. Cast the inputs to one type.");
  else if (typed == 1 && context->input_count > 1)
    uk_fault_help(context, finding, "Give it %s as its input %.*s, in the model's source or with a Cast.",
                  uk_onnx_show_type_set(scratch, &taken),
                  UK_BYTES(uk_onnx_parameter_at(&signature->inputs, last)->name));
  else
    uk_fault_help(context, finding, "Give it %s, in the model's source or with a Cast.",
                  uk_onnx_show_type_set(scratch, &taken));
  return finding;
}

static bool runs(const uk_context *context, uk_onnx_operator *op, uk_onnx_runtime runtime) {
  return uk_onnx_supports(context, op, &runtime) >= UK_ONNX_ON_CPU;
}

/* A later release, or else another import or provider, that has the kernel. */
static void name_other_runtime(uk_context *context, uk_onnx_operator *op, uk_finding *finding, uk_onnx_runtime asked) {
  uint32_t count = 0;
  const uk_onnx_release *known = uk_onnx_releases(UK_ONNX_RUNTIME, &count);
  for (const uk_onnx_release *later = asked.release + 1; later < known + count; later++) {
    uk_onnx_runtime other = uk_onnx_runtime_of(later, asked.package, asked.provider);
    if (!runs(context, op, other)) continue;
    uk_fault_help(context, finding, "%s Or use %s, which has this kernel.", finding->help,
                  uk_onnx_show_runtime(context->scratch, &other));
    return;
  }
  if (asked.package == UK_PACKAGE_WEB_WEBGPU &&
      runs(context, op, uk_onnx_runtime_of(asked.release, UK_PACKAGE_WEB, UK_PROVIDER_CPU)))
    uk_fault_note(context, finding,
                  "The default import of onnxruntime-web has this kernel. Its import /webgpu is a smaller build.");
  else if (!asked.gpu && asked.package < UK_PACKAGE_WEB &&
           runs(context, op, uk_onnx_runtime_of(asked.release, asked.package, UK_PROVIDER_CUDA)))
    uk_fault_note(context, finding, "The CUDA provider has this kernel.");
}

void uk_onnx_check_kernels(uk_context *context, uk_onnx_operator *op) {
  const uk_onnx_runtime *runtime = &((const uk_onnx_state *)context->state)->runtime;
  if (context->is_faulty || !op->judged || context->is_trial || context->reach == UK_NEVER_CALLED) return;
  if (uk_onnx_find_kernel(context, op->judged) != UK_ONNX_LACKS_KERNEL) return;

  bool is_dropped = uk_onnx_may_be_dropped(context);
  unsigned refusal = (is_dropped ? UK_BY_NOBODY : UK_BY_RUNTIME) | UK_HARMLESS;
  uk_finding *finding = op->judged->kernels->count + op->judged->gpu_kernels->count > 0
                            ? report_types(context, op->judged, refusal, runtime)
                            : report_none(context, op, refusal, runtime);
  if (!finding) return;
  if (is_dropped)
    uk_fault_note(context, finding, "The model loads if the runtime's optimizer removes this node, as it often can.");
  name_other_runtime(context, op, finding, *runtime);
  uk_fault_note(context, finding, "ONNX Runtime reports this as \"Could not find an implementation for %s(%u) node\".",
                op->judged->signature->schema->name, op->judged->signature->schema->since);
}
