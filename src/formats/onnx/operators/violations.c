/* The ways in which a node can differ from one version of its operator. Nothing here reports. */
#include "formats/onnx/operators/checks.h"

enum { COMPARED_ATTRIBUTES = 64 }; /* a node with more is searched for repeats among its first ones only */

static void add(uk_onnx_violations *found, uk_onnx_fault_kind kind, uint32_t index, uint32_t other) {
  if (found->count < UK_ONNX_MAX_VIOLATIONS) found->at[found->count++] = (uk_onnx_violation){kind, index, other};
}

void uk_onnx_find_garbled_attributes(const uk_context *context, uk_onnx_violations *found) {
  for (uint32_t i = 0; i < context->attributes.count; i++) {
    const uk_attribute *it = &context->attributes.at[i];
    bool lacks_message = !it->is_list && !it->reference && it->kind >= UK_ATTRIBUTE_TENSOR && !it->filled;
    if (!it->name || (it->filled & ~UK_ATTRIBUTE_BIT(it->kind, it->is_list)) || lacks_message)
      add(found, UK_ONNX_ATTRIBUTE_GARBLED, i, 0);
    else if (!it->states_kind && uk_onnx_ir_version(context->model) >= 2)
      add(found, UK_ONNX_ATTRIBUTE_UNTYPED, i, 0);
  }
}

static bool same_in_any_case(uk_bytes a, uk_bytes b) {
  for (size_t i = 0; i < a.length && a.length == b.length; i++)
    if (uk_lower(a.at[i]) != uk_lower(b.at[i])) return false;
  return a.length == b.length;
}

static bool defines_attribute(const uk_onnx_schema *schema, uk_bytes name) {
  for (uk_bytes rest = uk_bytes_of(schema->attributes); rest.length > 0;) {
    uk_bytes word = uk_onnx_take_until(&rest, ' ');
    if (uk_bytes_equal(uk_onnx_take_until(&word, ':'), name)) return true;
  }
  return false;
}

uint32_t uk_onnx_input_for_attribute(const uk_onnx_signature *signature, uk_bytes attribute) {
  const uk_onnx_schema *schema = signature->schema;
  uk_onnx_schemas history = uk_onnx_history(schema->domain, uk_bytes_of(schema->name));
  bool was_attribute = false;
  for (uint32_t i = 0; i < history.count && history.at[i].since < schema->since; i++)
    was_attribute |= defines_attribute(&history.at[i], attribute);
  if (!was_attribute || defines_attribute(schema, attribute)) return UK_NONE;
  if (uk_bytes_are(attribute, "value")) attribute = uk_bytes_of("constant_value");
  for (uint32_t i = 0; i < signature->inputs.count; i++)
    if (same_in_any_case(signature->inputs.at[i].name, attribute)) return i;
  return UK_NONE;
}

/* Returns whether some of them are inputs in this version. */
static bool find_given_attributes(const uk_context *context, const uk_onnx_signature *signature,
                                  uk_onnx_violations *found) {
  bool has_moved = false;
  for (uint32_t i = 0; i < context->attributes.count && found->count < UK_ONNX_MAX_VIOLATIONS; i++) {
    const uk_attribute *it = &context->attributes.at[i];
    uk_bytes name = uk_name_bytes(context->model, it->name);
    const uk_onnx_attribute *defined = uk_onnx_attribute_named(signature, name);
    uint32_t same = 0;
    while (same < UK_MIN(i, COMPARED_ATTRIBUTES) && context->attributes.at[same].name != it->name) same++;
    if (same < UK_MIN(i, COMPARED_ATTRIBUTES)) {
      add(found, UK_ONNX_ATTRIBUTE_REPEATED, i, same);
    } else if (defined) {
      if (it->kind != defined->kind || it->is_list != defined->is_list) add(found, UK_ONNX_ATTRIBUTE_KIND, i, 0);
    } else if (signature->schema->flags & UK_ONNX_ANY_ATTRIBUTES || uk_bytes_start(name, "__")) {
      continue;
    } else if (uk_onnx_input_for_attribute(signature, name) == UK_NONE) {
      add(found, UK_ONNX_UNKNOWN_ATTRIBUTE, i, 0);
    } else if (!has_moved) {
      add(found, UK_ONNX_ATTRIBUTES_MOVED, i, 0);
      has_moved = true;
    }
  }
  return has_moved;
}

static void find_missing_attributes(const uk_context *context, const uk_onnx_signature *signature,
                                    uk_onnx_violations *found) {
  for (uint32_t i = 0; i < signature->attributes.count; i++) {
    bool is_missing = signature->attributes.at[i].is_required;
    for (uint32_t j = 0; is_missing && j < context->attributes.count; j++)
      is_missing = !uk_bytes_equal(uk_name_bytes(context->model, context->attributes.at[j].name),
                                   signature->attributes.at[i].name);
    if (is_missing) add(found, UK_ONNX_MISSING_ATTRIBUTE, i, 0);
  }
}

/* It makes its statistics all together or not at all, and from opset 14 exactly when it is training. */
static bool fits_batch_normalization(const uk_context *context, const uk_onnx_signature *signature) {
  uint32_t count = context->node->output_count;
  if (signature->schema->domain != UK_ONNX_STANDARD || strcmp(signature->schema->name, "BatchNormalization") != 0)
    return true;
  const uk_attribute *mode = uk_attribute_named(context, "training_mode");
  if (signature->schema->since < 14 || (mode && mode->reference))
    return count == 1 || count == signature->outputs.count;
  return count == (uk_int_attribute(context, "training_mode", 0) ? signature->outputs.count : 1);
}

static void find_outputs(const uk_context *context, const uk_onnx_signature *signature, uk_onnx_violations *found) {
  const uk_node *node = context->node;
  const uk_onnx_parameters *outputs = &signature->outputs;
  if (node->output_count < outputs->least || node->output_count > outputs->most ||
      (outputs->count > 1 && !fits_batch_normalization(context, signature))) {
    add(found, UK_ONNX_OUTPUT_COUNT, 0, 0);
    return;
  }
  for (uint32_t i = 0; i < UK_MIN(node->output_count, outputs->count); i++)
    if (!context->model->outputs.at[node->first_output + i].name && !outputs->at[i].is_optional &&
        !outputs->at[i].is_variadic)
      add(found, UK_ONNX_EMPTY_OUTPUT, i, 0);
}

/* In a function, so is an input that the call leaves out, unless a branch may guard its use. */
static bool is_empty(const uk_context *context, uint32_t input) {
  return !context->model->uses.at[context->node->first_input + input].name ||
         (context->inputs[input]->is_absent && context->reach == UK_ALWAYS_RUNS);
}

void uk_onnx_find_form_violations(const uk_context *context, const uk_onnx_signature *signature,
                                  uk_onnx_violations *found) {
  const uk_node *node = context->node;
  const uk_onnx_parameters *inputs = &signature->inputs;
  /* An attribute in the place of an input, or the other way round, is one fault and not two. */
  bool has_moved = find_given_attributes(context, signature, found);
  if (node->input_count > inputs->most || (node->input_count < inputs->least && !has_moved))
    add(found, UK_ONNX_INPUT_COUNT, 0, 0);
  if (node->input_count <= inputs->most && found->count == 0) find_missing_attributes(context, signature, found);
  for (uint32_t i = 0; i < UK_MIN(node->input_count, inputs->count); i++)
    if (!inputs->at[i].is_optional && !inputs->at[i].is_variadic && is_empty(context, i))
      add(found, UK_ONNX_EMPTY_INPUT, i, 0);
  find_outputs(context, signature, found);
}

void uk_onnx_find_type_violations(const uk_context *context, const uk_onnx_signature *signature,
                                  uk_onnx_violations *found) {
  uint32_t first[UK_ONNX_MAX_CONSTRAINTS]; /* the input that binds each parameter */
  uint32_t faulty = 0;                     /* bits by parameter: one fault of each is enough */
  memset(first, 0xff, sizeof first);
  for (uint32_t i = 0; i < context->input_count; i++) {
    const uk_onnx_parameter *parameter = uk_onnx_parameter_at(&signature->inputs, i);
    uk_onnx_plain_type type = uk_onnx_plain(context->inputs[i]->type);
    if (!parameter || type.form == UK_ONNX_FORM_UNKNOWN || faulty >> parameter->constraint & 1) continue;
    uint32_t *bound = &first[parameter->constraint], before = found->count;
    if (!uk_onnx_set_admits(&signature->constraints.at[parameter->constraint].types, type))
      add(found, UK_ONNX_INPUT_TYPE, i, 0);
    else if (parameter->is_mixed)
      continue;
    else if (*bound != UK_NONE && uk_onnx_types_differ(type, uk_onnx_plain(context->inputs[*bound]->type)))
      add(found, UK_ONNX_TYPE_MISMATCH, i, *bound);
    else if (*bound == UK_NONE && type.element)
      *bound = i;
    if (found->count > before) faulty |= 1U << parameter->constraint;
  }
}

bool uk_onnx_fits(const uk_context *context, const uk_onnx_signature *signature) {
  uk_onnx_violations found = {0};
  uk_onnx_find_form_violations(context, signature, &found);
  if (found.count == 0) uk_onnx_find_type_violations(context, signature, &found);
  return found.count == 0;
}

static void bind(uk_onnx_binding *binding, const uk_onnx_parameter *parameter, uk_type type) {
  if (!parameter || binding->types[parameter->constraint].element) return;
  uk_onnx_plain_type plain = uk_onnx_plain(type);
  if (plain.form < UK_ONNX_FORM_COUNT) binding->types[parameter->constraint] = plain;
}

uk_onnx_binding uk_onnx_bind(const uk_context *context, const uk_onnx_signature *signature) {
  uk_onnx_binding binding;
  for (size_t i = 0; i < UK_COUNT(binding.types); i++) binding.types[i] = (uk_onnx_plain_type){UK_ONNX_FORM_UNKNOWN, 0};
  for (uint32_t i = 0; i < context->input_count; i++)
    bind(&binding, uk_onnx_parameter_at(&signature->inputs, i), context->inputs[i]->type);
  for (uint32_t i = 0; i < context->output_count; i++)
    if (context->model->outputs.at[context->node->first_output + i].name)
      bind(&binding, uk_onnx_parameter_at(&signature->outputs, i), context->outputs[i].type);
  return binding;
}
