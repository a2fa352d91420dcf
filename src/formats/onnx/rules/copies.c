/* Whether two definitions are copies of each other. */
#include "formats/onnx/rules/rules.h"
#include "wire/compare.h"

bool uk_onnx_same_definition(uk_model *model, uk_ref a, uk_ref b) {
  const uk_value *first = uk_ref_value(model, a), *second = uk_ref_value(model, b);
  if (first) {
    uk_schema *schema = first->kind == UK_VALUE_INITIALIZER ? &uk__onnx__tensor_proto__descriptor : NULL;
    return uk_same_message(&model->source, first->span, second->span, schema, 0);
  }
  return uk_same_message(&model->source, model->nodes.at[uk_producer(model, a)].span,
                         model->nodes.at[uk_producer(model, b)].span, &uk__onnx__node_proto__descriptor,
                         ONNX_NODE_NAME >> 3);
}
