/* A Const's value, against its type and its shape. The importer looks at neither. */
#include "formats/tensorflow/inference/inference.h"

static bool is_read(uk_tf_visit *self) {
  uk_context *context = self->context;
  if (!self->state->is_read) self->state->is_read = uk_find_read_definitions(context->diagnosis->arena, context->model);
  return self->state->is_read[context->node->first_output];
}

static void check_size(uk_tf_visit *self, const uk_tensor *tensor) {
  uk_context *context = self->context;
  uint64_t width = uk_element_bits(tensor->type.element) / 8, count = uk_element_count(tensor->type), wanted = 0;
  if (!tensor->has_raw_data || width == 0 || !tensor->type.has_rank || __builtin_mul_overflow(count, width, &wanted) ||
      count == UINT64_MAX || count == 0 || wanted == tensor->data_length)
    return;
  uk_finding *finding =
      uk_tf_fault(self, UK_CODE_TENSOR_SIZE, (is_read(self) ? UK_BY_BOTH : UK_BY_NOBODY) | UK_HARMLESS,
                  uk_format(context->scratch, "holds %s, and %s takes %s",
                            uk_counted(context->scratch, tensor->data_length, "byte"),
                            uk_type_text(context, tensor->type), uk_number(context->scratch, wanted)));
  uk_fault_note(context, finding,
                "TensorFlow fails when it first needs the value: \"Cannot parse tensor from proto\".");
  uk_fault_help(context, finding,
                "A tool changed the type or the shape and not the data. Make the value with tf.make_tensor_proto.");
}

void uk_tf_check_constant(uk_tf_visit *self) {
  uk_context *context = self->context;
  if (context->node->role != UK_ROLE_CONSTANT || self->definition->is_function || self->state->is_lenient) return;
  const uk_attribute *value = self->values[uk_tf_find_parameter(self->definition, uk_bytes_of("value"))];
  if (!value) return;
  uk_element stated = uk_tf_argument_element(self->values, self->definition->outputs.at, 0),
             held = value->tensors->type.element;
  if (!stated || !held || stated == held) {
    check_size(self, value->tensors);
    return;
  }
  uk_finding *finding = uk_tf_fault(self, UK_CODE_TYPE_MISMATCH, UK_BY_NOBODY | UK_HARMLESS,
                                    uk_format(context->scratch, "has the dtype %s, and a value of %s",
                                              uk_element_name(stated), uk_element_name(held)));
  uk_fault_note(context, finding, "TensorFlow imports this, and fails when the node is run.");
  uk_fault_help(context, finding, "Change both together, and convert the data.");
}
