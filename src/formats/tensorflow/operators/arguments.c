/* The tensors that an operator's inputs and outputs stand for, given a node's attributes. */
#include "formats/tensorflow/operators/operator.h"

uint32_t uk_tf_argument_length(const uk_attribute *const *values, const uk_tf_argument *argument) {
  if (argument->is_type_list) {
    const uk_attribute *types = values[argument->type_attribute];
    return types && (types->is_list || !types->kind) ? types->count : UK_NONE;
  }
  if (argument->count_attribute == UK_NONE) return 1;
  const uk_attribute *count = values[argument->count_attribute];
  if (!count || count->kind != UK_ATTRIBUTE_INT || count->is_list || count->integers[0] < 0) return UK_NONE;
  return (uint32_t)UK_MIN(count->integers[0], INT32_MAX);
}

uk_element uk_tf_argument_element(const uk_attribute *const *values, const uk_tf_argument *argument, uint32_t index) {
  if (argument->type_attribute == UK_NONE) return argument->element;
  const uk_attribute *types = values[argument->type_attribute];
  if (!types || types->kind != UK_ATTRIBUTE_TYPE || !types->types) return UK_NO_ELEMENT;
  if (!argument->is_type_list) return types->types->element;
  return index < types->count ? types->types[index].element : UK_NO_ELEMENT;
}

static const uk_attribute **values_of(uk_arena *arena, uk_model *model, uint32_t node,
                                      const uk_tf_operator *definition) {
  const uk_attribute **values = UK_NEW(arena, const uk_attribute *, definition->parameters.count + 1);
  for (uint32_t p = 0; p < definition->parameters.count; p++)
    if (definition->parameters.at[p].has_default) values[p] = &definition->parameters.at[p].fallback;
  uk_attributes attributes = uk_node_attributes(arena, model, node);
  for (uint32_t i = 0; i < attributes.count; i++) {
    uint32_t p = uk_tf_find_parameter(definition, uk_name_bytes(model, attributes.at[i].name));
    if (p != UK_NONE) values[p] = attributes.at[i].reference ? NULL : &attributes.at[i];
  }
  return values;
}

static uk_element element_at(const uk_tf_operator *definition, const uk_attribute *const *values, uint32_t port) {
  for (uint32_t i = 0; i < definition->outputs.count; i++) {
    uint32_t length = uk_tf_argument_length(values, &definition->outputs.at[i]);
    if (length == UK_NONE && definition->outputs.count > 1) break;
    if (port < length) return uk_tf_argument_element(values, &definition->outputs.at[i], port);
    port -= length;
  }
  return UK_NO_ELEMENT;
}

static uk_element shared_element(const uk_tf_operator *definition, const uk_attribute *const *values) {
  uk_element shared = UK_NO_ELEMENT;
  for (uint32_t i = 0; i < definition->outputs.count; i++) {
    const uk_tf_argument *output = &definition->outputs.at[i];
    for (uint32_t k = 0; k < (output->is_type_list ? uk_tf_argument_length(values, output) : 1); k++) {
      uk_element element = uk_tf_argument_element(values, output, k);
      if (!element || (shared && element != shared)) return UK_NO_ELEMENT;
      shared = element;
    }
  }
  return shared;
}

const uk_tf_operator *uk_tf_operator_of_node(uk_arena *arena, uk_model *model, uint32_t node) {
  uint32_t callee = uk_callee(model, node);
  const uk_tf_operator *definition = callee == UK_NONE ? NULL : uk_tf_operator_of_function(arena, model, callee);
  for (uk_tf_release release = UK_TF_RELEASE_COUNT; !definition && release-- > 0;)
    definition = uk_tf_operator_named(arena, uk_name_bytes(model, model->nodes.at[node].op), release);
  return definition;
}

uk_type uk_tf_port_type(uk_arena *arena, uk_model *model, uint32_t node, uint32_t port) {
  const uk_tf_operator *definition = uk_tf_operator_of_node(arena, model, node);
  if (!definition) return (uk_type){0};
  const uk_attribute *const *values = values_of(arena, model, node, definition);
  uk_element element = port == UK_NONE ? shared_element(definition, values) : element_at(definition, values, port);
  return (uk_type){.kind = element ? UK_TENSOR : UK_NO_TYPE, .element = (uint8_t)element};
}
