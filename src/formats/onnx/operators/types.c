/* Types that an operator does not take or that disagree, and the output types that its signature decides. */
#include "formats/onnx/operators/checks.h"

static uk_onnx_plain_type input_type(const uk_context *context, uint32_t input) {
  return uk_onnx_plain(uk_input(context, input)->type);
}

static const uk_node *producer_of(const uk_context *context, uint32_t input) {
  uk_ref definition = uk_input_definition(context, input);
  uint32_t node = definition == UK_NONE ? UK_NONE : uk_producer(context->model, definition);
  return node == UK_NONE ? NULL : &context->model->nodes.at[node];
}

static bool is_initializer(const uk_context *context, uint32_t input) {
  const uk_value *value = uk_ref_value(context->model, uk_input_definition(context, input));
  return value && (value->kind == UK_VALUE_INITIALIZER || value->paired);
}

static bool is_constant(const uk_context *context, uint32_t input) {
  const uk_node *producer = producer_of(context, input);
  return is_initializer(context, input) || (producer && producer->role == UK_ROLE_CONSTANT);
}

static bool is_cast(const uk_context *context, uint32_t input) {
  const uk_node *producer = producer_of(context, input);
  return producer && !producer->domain && uk_name_is(context->model, producer->op, "Cast");
}

static void help_to_convert(uk_context *context, uk_finding *finding, uint32_t input, uk_onnx_plain_type wanted) {
  const char *name = uk_show_input(context, input), *type = uk_onnx_show_plain(context->scratch, wanted);
  if (wanted.form != UK_ONNX_OF_TENSOR || input_type(context, input).form != UK_ONNX_OF_TENSOR)
    uk_fault_help(context, finding, "Check that %s is the value that was meant: it must be %s.", name, type);
  else if (is_constant(context, input))
    uk_fault_help(context, finding, "Convert %s to %s.", name, type);
  else if (!producer_of(context, input))
    uk_fault_help(context, finding, "Declare %s as %s and feed it so, or insert a Cast.", name, type);
  else if (is_cast(context, input))
    uk_fault_help(context, finding, "Make the Cast that gives %s convert to %s.", name, type);
  else
    uk_fault_help(context, finding, "Insert a Cast of %s to %s, or make it that type where it comes from.", name, type);
}

static uk_finding *report_not_allowed(uk_context *context, uk_fault_record fault, unsigned refusal) {
  uk_arena *scratch = context->scratch;
  const uk_onnx_parameter *parameter = uk_onnx_parameter_at(&fault.signature->inputs, fault.index);
  const uk_onnx_type_set *allowed = &fault.signature->constraints.at[parameter->constraint].types;
  uk_onnx_plain_type given = input_type(context, fault.index), only = uk_onnx_set_decides(allowed);
  const char *type = given.form < UK_ONNX_FORM_COUNT
                         ? uk_onnx_show_plain(scratch, given)
                         : uk_type_text(context, uk_without_shape(scratch, context->inputs[fault.index]->type));
  uk_finding *finding = uk_onnx_report(
      context, fault, refusal,
      only.element ? uk_format(scratch, "needs %s for its input %.*s, and gets %s", uk_onnx_show_plain(scratch, only),
                               UK_BYTES(parameter->name), type)
                   : uk_format(scratch, "does not take %s for its input %.*s", type, UK_BYTES(parameter->name)));
  if (!finding) return NULL;
  uk_fault_type_origin(context, finding, fault.index);
  if (!only.element)
    uk_fault_note(context, finding, "At opset %lld it takes %s.", (long long)context->opset,
                  uk_onnx_show_type_set(scratch, allowed));
  uk_fault_note(context, finding,
                "ONNX Runtime reports this as \"Type ... of input parameter (%s) of operator (%s) ... is invalid\".",
                uk_show_input(context, fault.index), fault.signature->schema->name);
  /* Another input of the same parameter tells which of the allowed types is wanted. */
  for (uint32_t i = 0; i < context->input_count && !only.element && !parameter->is_mixed; i++) {
    const uk_onnx_parameter *other = uk_onnx_parameter_at(&fault.signature->inputs, i);
    if (other && other->constraint == parameter->constraint && uk_onnx_is_known(input_type(context, i)) &&
        uk_onnx_set_admits(allowed, input_type(context, i)))
      only = input_type(context, i);
  }
  if (given.element == UK_BOOL && uk_bytes_are(parameter->name, "indices"))
    uk_fault_help(context, finding,
                  "To select by a mask, use Compress, or turn the mask into indices with NonZero. A Cast would only "
                  "pick the items 0 and 1.");
  else if (only.element)
    help_to_convert(context, finding, fault.index, only);
  else
    uk_fault_help(context, finding, "Give it one of those types: %s %s before this node.",
                  given.form == UK_ONNX_OF_TENSOR ? "cast" : "unpack", uk_show_input(context, fault.index));
  return finding;
}

static bool is_half(uk_element element) { return element == UK_FLOAT16 || element == UK_BFLOAT16; }

/* How likely an input is the one whose type went wrong: the rest of the model's weights have a say, and then whether
 * its type was written down or computed. */
static int suspicion(const uk_context *context, uint32_t input, uint32_t other) {
  const uk_onnx_state *state = context->state;
  uk_element own = input_type(context, input).element, others = input_type(context, other).element;
  /* Where the data and the results are float16, the model was meant to be, however many constants were missed. */
  if (is_half(own) && state->output_elements >> own & 1 && !(state->output_elements >> others & 1) &&
      is_constant(context, other))
    return -1;
  bool is_rarer = uk_element_is_float(own) && uk_element_is_float(others) &&
                  state->initializers[own] + is_initializer(context, other) <
                      state->initializers[others] + is_initializer(context, input);
  return 2 * is_rarer + (is_constant(context, input) || is_cast(context, input));
}

static void tell_story(uk_context *context, uk_finding *finding, uint32_t odd, uk_element wanted) {
  const uk_onnx_state *state = context->state;
  uk_element own = input_type(context, odd).element;
  uint32_t like_wanted = state->initializers[wanted], like_own = state->initializers[own];
  const char *name = uk_element_name(wanted);
  if (is_half(wanted) && own == UK_FLOAT32 && like_wanted > 0 && like_wanted >= like_own) {
    const char *others = uk_number(context->scratch, like_wanted);
    bool is_last = is_initializer(context, odd) && like_own == 1;
    if (like_wanted == 1)
      uk_fault_note(context, finding, "%s initializer is %s, so a conversion probably missed this value.",
                    is_last ? "The other float" : "Another", name);
    else if (is_last)
      uk_fault_note(context, finding,
                    "The other %s float initializers are %s, so a conversion probably missed this one.", others, name);
    else
      uk_fault_note(context, finding, "%s initializers are %s, so a conversion probably missed this value.", others,
                    name);
  } else if (is_half(wanted) && own == UK_FLOAT32 && is_constant(context, odd)) {
    uk_fault_note(context, finding, "The data here is %s, so a conversion probably missed this constant.", name);
  } else if (own == UK_FLOAT64 && wanted == UK_FLOAT32) {
    uk_fault_note(
        context, finding,
        "NumPy makes float64 arrays from Python's floats, which is the usual way for one to enter a float32 model.");
  }
}

static void report_mismatch(uk_context *context, uk_fault_record fault, unsigned refusal) {
  uk_arena *scratch = context->scratch;
  const uk_onnx_signature *signature = fault.signature;
  uint32_t first = fault.other, second = fault.index, sharing = 0;
  uk_onnx_plain_type a = input_type(context, first), b = input_type(context, second);
  uint8_t constraint = uk_onnx_parameter_at(&signature->inputs, first)->constraint;
  int votes = 0; /* for the first one's type, less those for the second's */
  for (uint32_t i = 0; i < context->input_count; i++) {
    const uk_onnx_parameter *parameter = uk_onnx_parameter_at(&signature->inputs, i);
    if (!parameter || parameter->constraint != constraint) continue;
    sharing++;
    votes += (input_type(context, i).element == a.element) - (input_type(context, i).element == b.element);
  }
  if (votes < 0 || (votes == 0 && suspicion(context, first, second) > suspicion(context, second, first)))
    fault.index = first, fault.other = second;

  const char *which = "inputs";
  if (sharing < context->input_count && !uk_onnx_parameter_at(&signature->inputs, first)->is_variadic)
    which = uk_format(scratch, "%.*s and %.*s", UK_BYTES(signature->inputs.at[first].name),
                      UK_BYTES(uk_onnx_parameter_at(&signature->inputs, second)->name));
  uk_finding *finding = uk_onnx_report(context, fault, refusal,
                                       uk_format(scratch, "needs %s of one type, and gets %s and %s", which,
                                                 uk_onnx_show_plain(scratch, a), uk_onnx_show_plain(scratch, b)));
  if (!finding) return;
  uk_fault_input(context, finding, fault.other);
  uk_fault_type_origin(context, finding, fault.index);
  tell_story(context, finding, fault.index, input_type(context, fault.other).element);
  uk_fault_note(context, finding,
                "ONNX Runtime reports this as \"Type parameter (%.*s) of Optype (%s) bound to different types\".",
                UK_BYTES(signature->constraints.at[constraint].name), signature->schema->name);
  help_to_convert(context, finding, fault.index, input_type(context, fault.other));
}

void uk_onnx_report_type(uk_context *context, uk_fault_record fault, unsigned refusal) {
  if (fault.kind == UK_ONNX_TYPE_MISMATCH) {
    report_mismatch(context, fault, refusal);
    return;
  }
  uk_finding *finding = report_not_allowed(context, fault, refusal);
  if (finding) uk_onnx_note_other_versions(context, finding, fault.signature);
}

void uk_onnx_set_output_types(uk_context *context, const uk_onnx_signature *signature) {
  uk_onnx_binding binding = uk_onnx_bind(context, signature);
  for (uint32_t i = 0; i < context->output_count; i++) {
    const uk_onnx_parameter *parameter = uk_onnx_parameter_at(&signature->outputs, i);
    if (!parameter || parameter->is_mixed) continue;
    uk_onnx_plain_type type = binding.types[parameter->constraint];
    if (!type.element) {
      uk_onnx_plain_type common = uk_onnx_set_decides(&signature->constraints.at[parameter->constraint].types);
      if (common.form != UK_ONNX_FORM_UNKNOWN) type = common;
    }
    context->outputs[i].type = uk_onnx_type_of(context->scratch, type);
  }
}

/* The runtime does not look at the types of outputs. It trips over such a one in the next node, or finds no kernel. */
void uk_onnx_check_output_types(uk_context *context, const uk_onnx_operator *op) {
  const uk_onnx_signature *signature = op->of_tool[UK_ONNX_CHECKER];
  for (uint32_t i = 0; signature && i < context->output_count; i++) {
    const uk_onnx_parameter *parameter = uk_onnx_parameter_at(&signature->outputs, i);
    uk_onnx_plain_type type = uk_onnx_plain(context->outputs[i].type);
    if (!parameter || !uk_onnx_is_known(type)) continue;
    const uk_onnx_type_set *allowed = &signature->constraints.at[parameter->constraint].types;
    if (uk_onnx_set_admits(allowed, type)) continue;
    uk_fault_record fault = {.kind = UK_ONNX_OUTPUT_TYPE, .index = i, .signature = signature};
    uk_finding *finding = uk_onnx_report(context, fault, (op->covered_by & UK_BY_CHECKER) | UK_HARMLESS,
                                         uk_format(context->scratch, "may not make %s at opset %lld",
                                                   uk_onnx_show_plain(context->scratch, type), (long long)op->opset));
    if (!finding) return;
    uk_fault_note(context, finding, "It may make %s.", uk_onnx_show_type_set(context->scratch, allowed));
    uk_fault_help(context, finding, "Have it make one of those types, and cast the result.");
    for (uint32_t v = op->history.count; v-- > 0 && op->history.at[v].since > op->opset;) {
      const uk_onnx_signature *later = uk_onnx_cached_signature(context->state, &op->history.at[v]);
      parameter = uk_onnx_parameter_at(&later->outputs, i);
      if (parameter && uk_onnx_set_admits(&later->constraints.at[parameter->constraint].types, type))
        uk_fault_help(context, finding, "Convert the model to opset %u, which allows it.", later->schema->since);
    }
    return;
  }
}
