/* Valid nodes that ONNX Runtime cannot compute on a CPU. */
#include "formats/onnx/operators/checks.h"

enum { FIRST_CAST = 6 }; /* the oldest opset whose Cast the runtime can insert */

static bool may_read_float16(const uk_context *context) {
  for (uint32_t i = 0; i < context->input_count; i++) {
    uk_onnx_plain_type type = uk_onnx_plain(context->inputs[i]->type);
    if (uk_has_input(context, i) && !uk_onnx_types_differ(type, (uk_onnx_plain_type){UK_ONNX_OF_TENSOR, UK_FLOAT16}))
      return true;
  }
  return false;
}

/* Where it has no float16 kernel, the runtime casts to float32 and back. */
static bool has_kernel(const uk_context *context, const uk_onnx_variant *variant, uk_onnx_binding binding) {
  uint32_t count = variant->signature->constraints.count;
  if (uk_onnx_kernels_take(variant->kernels, binding.types, count)) return true;
  if (!may_read_float16(context) || (!context->node->domain && context->opset < FIRST_CAST)) return false;
  for (uint32_t i = 0; i < count; i++)
    if (binding.types[i].form == UK_ONNX_OF_TENSOR && binding.types[i].element == UK_FLOAT16)
      binding.types[i].element = UK_FLOAT32;
  return uk_onnx_kernels_take(variant->kernels, binding.types, count);
}

/* The nearest opset at which the runtime has any kernel for the operator, or 0. */
static int64_t opset_with_kernel(const uk_onnx_operator *op, const uk_onnx_release *runtime) {
  for (int64_t distance = 1; distance < runtime->opsets[op->domain]; distance++) {
    for (int64_t opset = op->opset + distance; opset >= op->opset - distance; opset -= 2 * distance) {
      const uk_onnx_schema *schema = uk_onnx_schema_at(op->history, opset, runtime);
      if (schema && !(schema->flags & UK_ONNX_DEPRECATED) && opset <= runtime->opsets[op->domain] &&
          *uk_onnx_kernel_text(schema, opset, runtime))
        return opset;
    }
  }
  return 0;
}

static uk_finding *report_none(uk_context *context, const uk_onnx_operator *op, unsigned refusal,
                               const uk_onnx_release *runtime) {
  const char *title = uk_onnx_show_release(context->scratch, runtime);
  int64_t other = opset_with_kernel(op, runtime);
  uk_onnx_fault fault = {.kind = UK_ONNX_NO_KERNEL, .signature = op->judged->signature};
  const char *when = other ? uk_format(context->scratch, " at opset %d", (int)op->opset) : "";
  uk_finding *finding =
      uk_onnx_report(context, fault, refusal, uk_format(context->scratch, "has no CPU kernel in %s%s", title, when));
  if (other)
    uk_fault_help(
        context, finding,
        "Convert the model to opset %d, where it has one, with onnx.version_converter or by exporting it again.",
        (int)other);
  else if (op->domain >= UK_ONNX_MICROSOFT)
    uk_fault_help(context, finding,
                  "Run the model on the device that it was optimized for, or optimize the original again for the CPU.");
  else
    uk_fault_help(context, finding,
                  "Replace the operator with others, or run the model with a provider or a plugin that has it.");
  return finding;
}

/* What any of the kernels takes for one type parameter. */
static uk_onnx_type_set types_taken(const uk_onnx_variant *variant, uint32_t constraint) {
  uk_onnx_type_set all = {0};
  for (uint32_t k = 0; k < variant->kernels->count; k++) {
    const uk_onnx_type_set *set = variant->kernels->at[k].types[constraint];
    if (!set) return variant->signature->constraints.at[constraint].types;
    for (size_t form = 0; form < UK_ONNX_FORM_COUNT; form++) all.elements[form] |= set->elements[form];
  }
  return all;
}

static uk_finding *report_types(uk_context *context, const uk_onnx_variant *variant, unsigned refusal,
                                const uk_onnx_release *runtime) {
  uk_arena *scratch = context->scratch;
  const uk_onnx_signature *signature = variant->signature;
  uk_onnx_binding binding = uk_onnx_bind(context, signature);
  uint32_t culprit = UK_NONE;
  uk_onnx_type_set taken = {0};
  uk_text types = {.arena = scratch};
  for (uint32_t i = 0; i < signature->constraints.count && culprit == UK_NONE; i++) {
    if (!uk_onnx_is_known(binding.types[i])) continue;
    taken = types_taken(variant, i);
    if (!uk_onnx_set_admits(&taken, binding.types[i])) culprit = i, types.count = 0;
    uk_print(&types, "%s%s", types.count ? " with " : "", uk_onnx_show_plain(scratch, binding.types[i]));
  }
  uk_onnx_fault fault = {.kind = UK_ONNX_NO_KERNEL, .signature = signature};
  uk_finding *finding = uk_onnx_report(context, fault, refusal,
                                       uk_format(scratch, "has no CPU kernel for %s in %s", uk_text_string(&types),
                                                 uk_onnx_show_release(scratch, runtime)));
  for (uint32_t i = 0; finding && i < context->input_count; i++) {
    const uk_onnx_parameter *parameter = uk_onnx_parameter_at(&signature->inputs, i);
    if (parameter && uk_has_input(context, i) && (culprit == UK_NONE || parameter->constraint == culprit))
      uk_fault_type_origin(context, finding, i);
  }
  if (culprit == UK_NONE)
    uk_fault_help(context, finding, "It takes each of these types, but not together. Cast the inputs to one type.");
  else
    uk_fault_help(context, finding, "Give it %s, in the model's source or with a Cast.",
                  uk_onnx_show_type_set(scratch, &taken));
  return finding;
}

/* Unless its optimizations are off, the runtime drops a branch that a constant condition rules out, and most nodes that
 * compute nothing. It keeps a node that nothing reads, and folds constants only with a kernel. */
static bool may_be_dropped(const uk_context *context) {
  return context->reach == UK_NEVER_RUNS ||
         (!context->node->domain &&
          uk_bytes_among(uk_name_bytes(context->model, context->node->op), "Dropout Identity Shape"));
}

void uk_onnx_check_kernels(uk_context *context, const uk_onnx_operator *op) {
  uk_onnx_state *state = context->state;
  if (context->node->role == UK_ROLE_CONSTANT || context->is_trial || context->reach == UK_NEVER_CALLED) return;
  uk_onnx_binding binding = uk_onnx_bind(context, op->signature);
  uint32_t runtimes = 0;
  for (uint32_t i = 0; i < op->variants.count; i++) {
    const uk_onnx_variant *variant = &op->variants.at[i];
    if (variant->signature == op->signature
            ? has_kernel(context, variant, binding)
            : uk_onnx_fits(context, variant->signature) &&
                  has_kernel(context, variant, uk_onnx_bind(context, variant->signature)))
      runtimes |= variant->runtimes;
  }
  bool is_dropped = runtimes != uk_onnx_runtimes_with(op) && may_be_dropped(context);
  if (!is_dropped && !context->model->scopes.at[context->node->scope].is_training) state->runtimes &= runtimes;
  if (context->is_faulty || !op->judged || op->judged->runtimes & runtimes) return;

  const uk_onnx_release *runtime = state->releases[UK_ONNX_RUNTIME];
  unsigned refusal = (is_dropped ? UK_BY_NOBODY : UK_BY_RUNTIME) | UK_HARMLESS;
  uk_finding *finding = op->judged->kernels->count ? report_types(context, op->judged, refusal, runtime)
                                                   : report_none(context, op, refusal, runtime);
  if (is_dropped)
    uk_fault_note(context, finding, "The model loads if the runtime's optimizer removes this node, as it often can.");
  const uk_onnx_release *later = uk_onnx_oldest_of(runtimes & ~(uk_onnx_runtime_bit(runtime) - 1));
  if (later && finding)
    uk_fault_help(context, finding, "%s Or use %s, which has this kernel.", finding->help,
                  uk_onnx_show_release(context->scratch, later));
  uk_fault_note(context, finding, "ONNX Runtime reports this as \"Could not find an implementation for %s(%u) node\".",
                op->judged->signature->schema->name, op->judged->signature->schema->since);
}
