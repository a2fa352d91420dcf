/* A library function as an operator. */
#include "formats/tensorflow/operators/operator.h"

typedef struct reader {
  uk_arena *arena;
  uk_model *model;
  uk_tf_operator *result;
} reader;

/* A signature may name an attribute that it does not declare. Nothing is then known of the argument. */
static uint32_t parameter_named(const reader *self, const uk_field *field) {
  uk_bytes name = uk_field_bytes(&self->model->source, field);
  if (name.length == 0) return UK_NONE;
  uint32_t known = uk_tf_find_parameter(self->result, name);
  return known == UK_NONE ? self->result->parameters.count - 1 : known;
}

static uk_tf_argument read_argument(const reader *self, uk_cursor cursor) {
  uk_tf_argument argument = {.name = uk_bytes_of(""), .type_attribute = UK_NONE, .count_attribute = UK_NONE};
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag == TF_ARGUMENT_NAME)
      argument.name = uk_bytes_copy(self->arena, uk_field_bytes(cursor.source, &field));
    if (field.tag == TF_ARGUMENT_TYPE) argument.element = uk_tf_type(field.varint).element;
    if (field.tag == TF_ARGUMENT_IS_REF) argument.is_reference = field.varint;
    if (field.tag == TF_ARGUMENT_NUMBER_ATTR) argument.count_attribute = parameter_named(self, &field);
    if (field.tag != TF_ARGUMENT_TYPE_ATTR && field.tag != TF_ARGUMENT_TYPE_LIST_ATTR) continue;
    uint32_t parameter = parameter_named(self, &field);
    if (parameter == UK_NONE) continue;
    argument.type_attribute = parameter;
    argument.is_type_list = field.tag == TF_ARGUMENT_TYPE_LIST_ATTR;
  }
  return argument;
}

const uk_tf_operator *uk_tf_operator_of_function(uk_arena *arena, uk_model *model, uint32_t scope) {
  enum { MOST_PARAMETERS = 256 }; /* that are told apart, which keeps finding one cheap */
  reader self = {arena, model, UK_NEW(arena, uk_tf_operator, 1)};
  self.result->removed_in = UK_NONE;
  self.result->is_function = true;
  uk_attributes attributes = uk_function_attributes(arena, model, scope);
  for (uint32_t i = 0; i < UK_MIN(attributes.count, MOST_PARAMETERS); i++) {
    const uk_attribute *attribute = &attributes.at[i];
    UK_PUSH(arena, self.result->parameters,
            (uk_tf_parameter){.name = uk_name_bytes(model, attribute->name),
                              .has_default = attribute->kind || attribute->is_list,
                              .fallback = *attribute});
  }
  UK_PUSH(arena, self.result->parameters, (uk_tf_parameter){.name = uk_bytes_of("")}); /* for the undeclared ones */
  uk_cursor function = uk_parts_of(model, scope).holder;
  for (uk_field part, field; uk_next(&function, &part);) {
    if (part.tag != TF_FUNCTION_SIGNATURE) continue;
    for (uk_cursor signature = uk_enter(&function, &part); uk_next(&signature, &field);) {
      if (field.tag == TF_OP_INPUT)
        UK_PUSH(arena, self.result->inputs, read_argument(&self, uk_enter(&signature, &field)));
      if (field.tag == TF_OP_OUTPUT)
        UK_PUSH(arena, self.result->outputs, read_argument(&self, uk_enter(&signature, &field)));
    }
  }
  return self.result;
}
