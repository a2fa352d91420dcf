/* Calls of the model's own functions. */
#include "formats/onnx/inference/control_flow.h"

static bool check_count(uk_context *context, uint32_t function, uk_value_kind kind, uint32_t given) {
  uint32_t declared = uk_count_values(context, function, kind);
  if (given <= declared) return true;
  const char *noun = kind == UK_VALUE_INPUT ? "input" : "output";
  uk_finding *finding = uk_fault(context, UK_CODE_CALL_SIGNATURE, UK_BY_RUNTIME, "has %s, and its function has %s",
                                 uk_counted(context->scratch, given, noun), uk_number(context->scratch, declared));
  uk_fault_note(context, finding, "ONNX Runtime refuses this.");
  return false;
}

void uk_onnx_infer_call(uk_context *context, uint32_t function) {
  if (!check_count(context, function, UK_VALUE_INPUT, context->input_count) ||
      !check_count(context, function, UK_VALUE_OUTPUT, context->output_count))
    return;
  uk_facts results = uk_infer_call(context, function);
  for (uint32_t i = 0; i < UK_MIN(results.count, context->output_count); i++) context->outputs[i] = *results.at[i];
}
