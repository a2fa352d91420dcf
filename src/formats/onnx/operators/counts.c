/* The words for a node whose inputs or outputs are too many, too few or empty. */
#include "formats/onnx/operators/checks.h"

static const char *show_range(uk_arena *arena, const uk_onnx_parameters *list) {
  if (list->most == 0) return "none";
  if (list->least == list->most) return uk_number(arena, list->least);
  if (list->most == UINT32_MAX) return uk_format(arena, "at least %u", list->least);
  return uk_format(arena, "%u %s %u", list->least, list->least + 1 == list->most ? "or" : "to", list->most);
}

static void show_inputs(uk_context *context, uk_finding *finding) {
  for (uint32_t i = 0; finding && i < UK_MIN(context->input_count, UK_LISTED_SITES); i++)
    if (uk_has_input(context, i)) uk_fault_input(context, finding, i);
}

/* The attribute that an extra input would be in this version, and the opset from which it is an input. */
static const uk_onnx_attribute *find_later_input(uk_context *context, const uk_onnx_signature *signature,
                                                 uint32_t *since) {
  uk_onnx_schemas history = uk_onnx_history(signature->schema->domain, uk_bytes_of(signature->schema->name));
  for (uint32_t i = 0; i < history.count; i++) {
    const uk_onnx_signature *later = uk_onnx_cached_signature(context->state, &history.at[i]);
    for (uint32_t a = 0; later->schema->since > signature->schema->since && a < signature->attributes.count; a++) {
      if (uk_onnx_input_for_attribute(later, signature->attributes.at[a].name) != signature->inputs.count) continue;
      *since = later->schema->since;
      return &signature->attributes.at[a];
    }
  }
  return NULL;
}

static uk_finding *report_input_count(uk_context *context, uk_fault_record fault, unsigned refusal) {
  uk_arena *scratch = context->scratch;
  const uk_onnx_parameters *inputs = &fault.signature->inputs;
  uint32_t count = context->node->input_count, since = 0;
  uk_finding *finding = uk_onnx_report(
      context, fault, refusal,
      uk_format(scratch, "has %s, and takes %s", uk_counted(scratch, count, "input"), show_range(scratch, inputs)));
  if (!finding) return NULL;
  show_inputs(context, finding);
  const uk_onnx_attribute *attribute = count > inputs->most ? find_later_input(context, fault.signature, &since) : NULL;
  if (attribute)
    uk_fault_help(
        context, finding,
        "%.*s is an attribute until opset %u makes it an input. Move it there, or convert the model to opset %u.",
        UK_BYTES(attribute->name), since, since);
  else if (count > inputs->most)
    uk_fault_help(context, finding, "Remove the extra %s.", count == inputs->most + 1 ? "input" : "inputs");
  else
    uk_fault_help(context, finding, "Connect the input %.*s%s.",
                  UK_BYTES(inputs->at[UK_MIN(count, inputs->count - 1)].name),
                  count + 1 < inputs->least ? " and those after it" : "");
  return finding;
}

static uk_finding *report_output_count(uk_context *context, uk_fault_record fault, unsigned refusal) {
  uk_arena *scratch = context->scratch;
  const uk_onnx_parameters *outputs = &fault.signature->outputs;
  uint32_t count = context->node->output_count;
  const char *wanted = show_range(scratch, outputs);
  if (count >= outputs->least && count <= outputs->most) /* BatchNormalization */
    wanted = uk_format(scratch, "1, or %u %s", outputs->most,
                       fault.signature->schema->since < 14 ? "in training" : "if training_mode is set");
  uk_finding *finding =
      uk_onnx_report(context, fault, refusal,
                     uk_format(scratch, "has %s, and makes %s", uk_counted(scratch, count, "output"), wanted));
  uk_fault_help(context, finding, "%s",
                count < outputs->least ? "Name each required output, even one that nothing reads."
                                       : "List only the outputs that it makes.");
  return finding;
}

void uk_onnx_report_count(uk_context *context, uk_fault_record fault, unsigned refusal) {
  uk_finding *finding = NULL;
  if (fault.kind == UK_ONNX_INPUT_COUNT) {
    finding = report_input_count(context, fault, refusal);
  } else if (fault.kind == UK_ONNX_OUTPUT_COUNT) {
    finding = report_output_count(context, fault, refusal);
  } else if (fault.kind == UK_ONNX_EMPTY_INPUT &&
             context->model->uses.at[context->node->first_input + fault.index].name) {
    finding =
        uk_onnx_report(context, fault, refusal & ~(unsigned)UK_BY_CHECKER,
                       uk_format(context->scratch, "needs its input %.*s, which the call of its function leaves out",
                                 UK_BYTES(fault.signature->inputs.at[fault.index].name)));
    uk_fault_help(context, finding, "Pass a value for the function's input %s.",
                  uk_show_name(context->scratch, context->model,
                               context->model->uses.at[context->node->first_input + fault.index].name));
  } else {
    bool is_input = fault.kind == UK_ONNX_EMPTY_INPUT;
    uk_bytes name =
        uk_onnx_parameter_at(is_input ? &fault.signature->inputs : &fault.signature->outputs, fault.index)->name;
    finding = uk_onnx_report(context, fault, refusal,
                             uk_format(context->scratch, "leaves its required %s %.*s empty",
                                       is_input ? "input" : "output", UK_BYTES(name)));
    if (is_input) show_inputs(context, finding);
    uk_fault_help(context, finding, "%s",
                  is_input ? "Connect a value to it. Only an optional input may have an empty name."
                           : "Give it a name, even if nothing reads it.");
  }
  if (!finding) return;
  uk_fault_note(context, finding, "Since opset %u it is %s.", fault.signature->schema->since,
                uk_onnx_show_call(context->scratch, fault.signature));
  uk_onnx_note_other_versions(context, finding, fault.signature);
}
