/* The attributes that a node lacks. Its inputs often decide the value. */
#include "formats/tensorflow/inference/inference.h"

#include "formats/tensorflow/repairs/repairs.h"

/* The attribute that gives the length of an input, or UK_NONE. */
static uint32_t length_attribute(const uk_tf_argument *argument) {
  return argument->is_type_list ? argument->type_attribute : argument->count_attribute;
}

/* The length that the number of inputs leaves for the lists of parameter `p`, or UK_NONE. */
static uint32_t decide_length(const uk_tf_visit *self, uint32_t p) {
  uint64_t others = 0, lists = 0;
  for (uint32_t i = 0; i < self->definition->inputs.count; i++) {
    const uk_tf_argument *argument = &self->definition->inputs.at[i];
    if (length_attribute(argument) == p)
      lists++;
    else
      others += uk_tf_argument_length(self->values, argument);
  }
  uint64_t count = self->context->input_count;
  if (lists == 0 || others > count || (count - others) % lists != 0) return UK_NONE;
  uint32_t length = (uint32_t)((count - others) / lists);
  return length >= self->definition->parameters.at[p].minimum ? length : UK_NONE;
}

/* Fills `types` from the inputs of parameter `p`, whose lists have `length`. Returns whether they decide them all. */
static bool decide_types(const uk_tf_visit *self, uint32_t p, uint32_t length, uk_type *types) {
  const uk_tf_parameter *parameter = &self->definition->parameters.at[p];
  uint64_t input = 0;
  for (uint32_t i = 0; i < self->definition->inputs.count; i++) {
    const uk_tf_argument *argument = &self->definition->inputs.at[i];
    uint32_t count = length_attribute(argument) == p ? length : uk_tf_argument_length(self->values, argument);
    if (input + count > self->context->input_count) return false;
    for (uint32_t k = 0; k < count && argument->type_attribute == p; k++) {
      uk_element element = self->context->inputs[input + k]->type.element;
      uk_type *type = &types[parameter->is_list ? k : 0];
      if (element && ((type->element && type->element != element) || !uk_tf_allows(parameter, element))) return false;
      if (element) *type = (uk_type){.kind = UK_TENSOR, .element = (uint8_t)element};
    }
    input += count;
  }
  for (uint32_t k = 0; k < length; k++)
    if (!types[k].element) return false;
  return input == self->context->input_count;
}

/* A Const has no input, and its value decides. */
static bool take_type_of_value(const uk_tf_visit *self, uk_type *type) {
  if (self->context->node->role != UK_ROLE_CONSTANT) return false;
  const uk_attribute *value = uk_find_attribute(self->context->model, self->attributes, "value");
  if (!value || !value->tensors || value->tensors->type.has_strange_element) return false;
  *type = (uk_type){.kind = UK_TENSOR, .element = value->tensors->type.element};
  return type->element;
}

/* The one value of parameter `p` that fits the inputs, or NULL. */
static const uk_attribute *decide(const uk_tf_visit *self, uint32_t p) {
  const uk_tf_parameter *parameter = &self->definition->parameters.at[p];
  uk_arena *scratch = self->context->scratch;
  bool is_length = parameter->kind == UK_ATTRIBUTE_INT && !parameter->is_list;
  if ((!is_length && parameter->kind != UK_ATTRIBUTE_TYPE) || uk_tf_may_expand(self->context)) return NULL;
  uint32_t length = is_length || parameter->is_list ? decide_length(self, p) : 1;
  if (length == UK_NONE) return NULL;
  uk_attribute *value = UK_NEW(scratch, uk_attribute, 1);
  *value = (uk_attribute){.name = self->known->parameter_names[p],
                          .kind = parameter->kind,
                          .is_list = parameter->is_list,
                          .count = is_length ? 1 : length};
  if (is_length) {
    int64_t *number = UK_NEW(scratch, int64_t, 1);
    *number = length;
    value->integers = number;
    return value;
  }
  uk_type *types = UK_NEW(scratch, uk_type, length + 1);
  value->types = types;
  return take_type_of_value(self, types) || decide_types(self, p, length, types) ? value : NULL;
}

static void report_decided(uk_tf_visit *self, uint32_t p, const uk_attribute *value) {
  uk_context *context = self->context;
  const uk_tf_parameter *parameter = &self->definition->parameters.at[p];
  const char *name = uk_tf_show(self, parameter->name);
  const char *shown = uk_show_attribute(context->scratch, context->model, value);
  self->values[p] = value;
  uk_finding *finding =
      uk_tf_fault(self, UK_CODE_MISSING_ATTRIBUTE, UK_BY_BOTH | UK_HARMLESS,
                  uk_format(context->scratch, "lacks its attribute %s, which can only be %s", name, shown));
  if (uk_tf_wants_repair(self)) uk_tf_add_attribute(context->diagnosis, context->index, value);
  if (!finding) return;
  finding->value = value->name;
  finding->fixable = !self->state->is_lenient;
  if (context->input_count > 0) uk_fault_input(context, finding, 0);
  if (parameter->has_default)
    uk_fault_note(context, finding, "Without it TensorFlow takes the default, %s, which the inputs do not have.",
                  uk_show_attribute(context->scratch, context->model, &parameter->fallback));
  uk_fault_help(context, finding, "A tool that adds a NodeDef by hand must set this itself.%s",
                finding->fixable ? " The repair fills it in." : "");
}

static bool is_missing(const uk_tf_visit *self, uint32_t p) {
  if (self->given[p] || self->values[p]) return false;
  /* The check of frames has said so. */
  return self->context->node->role != UK_ROLE_ENTER ||
         !uk_bytes_are(self->definition->parameters.at[p].name, "frame_name");
}

static void report_undecided(uk_tf_visit *self) {
  uk_context *context = self->context;
  uk_text names = {.arena = context->scratch};
  uint32_t count = 0, first = 0;
  for (uint32_t p = 0; p < self->definition->parameters.count; p++) {
    if (!is_missing(self, p)) continue;
    if (count++ == 0) first = p;
    uk_print(&names, "%s%s", count > 1 ? ", " : "", uk_tf_show(self, self->definition->parameters.at[p].name));
  }
  if (count == 0) return;
  uk_finding *finding = uk_tf_fault(
      self, UK_CODE_MISSING_ATTRIBUTE, UK_BY_BOTH,
      uk_format(context->scratch, "lacks its attribute%s %s", count > 1 ? "s" : "", uk_text_string(&names)));
  if (!finding) return;
  const uk_tf_parameter *parameter = &self->definition->parameters.at[first];
  finding->value = self->known->parameter_names[first];
  uk_fault_help(context, finding, "Set %s, which is of the kind %s and has no default.",
                uk_tf_show(self, parameter->name), uk_attribute_kind_name(parameter->kind, parameter->is_list));
}

void uk_tf_settle_missing_attributes(uk_tf_visit *self) {
  if (self->definition->is_function) return;
  /* Lengths come first, since they say which inputs a type belongs to. */
  for (int is_single_type = 0; is_single_type < 2; is_single_type++) {
    for (uint32_t p = 0; p < self->definition->parameters.count; p++) {
      const uk_tf_parameter *parameter = &self->definition->parameters.at[p];
      if (self->given[p] || (parameter->kind == UK_ATTRIBUTE_TYPE && !parameter->is_list) != is_single_type) continue;
      const uk_attribute *value = parameter->has_default && !is_single_type ? NULL : decide(self, p);
      if (value && (!parameter->has_default || value->types->element != parameter->fallback.types->element))
        report_decided(self, p, value);
    }
  }
  report_undecided(self);
}
