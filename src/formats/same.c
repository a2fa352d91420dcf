#include "formats/same.h"

#include "formats/onnx/fields.h"
#include "formats/tensorflow/fields.h"
#include "proto/compare.h"

bool uk_same_definition(uk_model *model, uk_ref a, uk_ref b) {
  const uk_value *first = uk_ref_value(model, a), *second = uk_ref_value(model, b);
  if (first && second) {
    uk_schema *schema = first->kind == UK_VALUE_INITIALIZER ? &uk__onnx__tensor_proto__descriptor : NULL;
    return first->kind == second->kind && first->kind != UK_VALUE_INPUT &&
           uk_same_message(&model->source, first->span, second->span, schema, 0);
  }
  if (first || second || uk_producer(model, a) == uk_producer(model, b)) return false;
  const uk_node *one = &model->nodes.at[uk_producer(model, a)], *other = &model->nodes.at[uk_producer(model, b)];
  if (one->op != other->op || one->input_count != other->input_count || one->output_count != other->output_count)
    return false;
  if (model->format != UK_ONNX)
    return uk_same_message(&model->source, one->span, other->span, &uk__tf__node_def__descriptor, 0);
  return uk_same_message(&model->source, one->span, other->span, &uk__onnx__node_proto__descriptor,
                         ONNX_NODE_NAME >> 3);
}

bool uk_same_function(uk_model *model, uint32_t a, uint32_t b) {
  uk_schema *schema =
      model->format == UK_ONNX ? &uk__onnx__function_proto__descriptor : &uk__tf__function_def__descriptor;
  return uk_same_message(&model->source, model->scopes.at[a].span, model->scopes.at[b].span, schema, 0);
}
