#include "formats/onnx/operators/checks.h"
#include "formats/onnx/operators/limits/conditions.h"

uk_onnx_limits uk_onnx_limits_of(uk_arena *arena, const uk_onnx_schema *schema) {
  static const uk_onnx_limit *const tables[] = {uk_onnx_standard_limits, uk_onnx_quantized_limits,
                                                uk_onnx_transformer_limits};
  uk_onnx_limits found = {0};
  if (schema->domain > UK_ONNX_ML && schema->domain != UK_ONNX_MICROSOFT) return found;
  uk_bytes name = uk_bytes_of(uk_format(arena, "%s%s", schema->domain == UK_ONNX_MICROSOFT ? "ms." : "", schema->name));
  for (size_t i = 0; i < UK_COUNT(tables); i++)
    for (const uk_onnx_limit *limit = tables[i]; limit->operators; limit++)
      if (uk_bytes_among(name, limit->operators)) UK_PUSH(arena, found, limit);
  return found;
}

const uk_onnx_limit *uk_onnx_limit_met(const uk_context *context, uk_onnx_limits limits, uk_provider provider,
                                       uint32_t version) {
  if (context->has_open_reference) return NULL;
  for (uint32_t i = 0; i < limits.count; i++) {
    const uk_onnx_limit *limit = limits.at[i];
    bool is_in_force = limit->providers >> provider & 1 && version >= UK_VERSION_NUMBER(1, limit->since) &&
                       (!limit->until || version < UK_VERSION_NUMBER(1, limit->until));
    if (is_in_force && limit->condition.holds(context, &limit->condition)) return limit;
  }
  return NULL;
}

/* Why the runtime may get by with the node, or NULL. */
static const char *doubt(const uk_context *context, const uk_onnx_limit *limit) {
  if (context->reach == UK_NEVER_RUNS) return "This subgraph never runs, and the runtime's optimizer often removes it.";
  if (limit->stage == UK_ONNX_AT_RUN && context->reach == UK_MAY_RUN)
    return "This fails only if the subgraph runs, which depends on the model's inputs.";
  if (limit->condition.inputs && context->has_assumed_input) return "This rests on a shape that could not be checked.";
  return NULL;
}

void uk_onnx_check_kernel_limits(uk_context *context, const uk_onnx_operator *op) {

  const uk_settings *settings = &context->diagnosis->settings;
  uk_provider provider = uk_onnx_is_on_gpu(context, op) ? settings->provider : UK_PROVIDER_CPU;
  const uk_onnx_limit *limit = uk_onnx_limit_met(context, op->limits, provider, uk_onnx_runtime_version(settings));
  if (!limit) return;
  const char *why_not = doubt(context, limit);
  uk_finding *finding =
      uk_onnx_report(context, (uk_fault_record){.kind = UK_ONNX_KERNEL_LIMIT, .signature = op->signature},
                     (why_not ? UK_BY_NOBODY : op->covered_by & UK_BY_RUNTIME) | UK_HARMLESS,
                     uk_format(context->scratch, "has %s, which ONNX Runtime%s does not take", limit->what,
                               limit->providers == CPU ? "'s CPU kernel" : ""));
  for (uint32_t i = 0; finding && i < UK_MIN(context->input_count, 32U); i++)
    if (limit->condition.inputs >> i & 1 && uk_has_input(context, i)) uk_fault_input(context, finding, i);
  if (limit->stage == UK_ONNX_AT_RUN)
    uk_fault_note(context, finding, "The model loads, and fails when this node runs.");
  if (why_not) uk_fault_note(context, finding, "%s", why_not);
  uk_fault_help(context, finding, "%s%s", limit->help,
                limit->until ? uk_format(context->scratch, " Or use ONNX Runtime 1.%u or later.", limit->until) : "");
}
