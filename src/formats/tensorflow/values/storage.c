/* Where the data of TensorFlow's constants lies. */
#include "formats/tensorflow/values/values.h"

enum { COMPLEX_FLOATS = UK_FIXED32(9), COMPLEX_DOUBLES = UK_FIXED64(12), FLOAT8_BYTES = UK_LENGTH(18) };

static uint32_t list_tag(uk_element element) {
  if (element == UK_COMPLEX64 || element == UK_COMPLEX128)
    return element == UK_COMPLEX64 ? COMPLEX_FLOATS : COMPLEX_DOUBLES;
  return element == UK_STRING ? TF_TENSOR_STRINGS : uk_tf_data_tag(element);
}

uk_storage uk_tf_locate(uk_store *store, uk_arena *arena, const uk_tensor *tensor, uint32_t node) {
  (void)node;
  uk_element element = tensor->type.element;
  uk_storage self =
      uk_storage_of(store->model, element, tensor->type.has_rank ? uk_element_count(tensor->type) : UINT64_MAX);
  uk_cursor fields = uk_open_at(&store->model->source, tensor->span, &uk__tf__tensor_proto__descriptor);
  /* A complex number that repeats is two of the stored ones, so only an empty list of those may be short. */
  self.repeats_last = self.element == element || !tensor->data_fields;
  if (!self.obstacle && uk_element_bits(self.element) < 8)
    self.obstacle = "unknot does not read TensorFlow's types of under a byte";
  if (tensor->has_raw_data)
    uk_store_in_field(&self, arena, fields, TF_TENSOR_CONTENT);
  else if (tensor->data_fields & 1U << (FLOAT8_BYTES >> 3))
    uk_store_in_field(&self, arena, fields, FLOAT8_BYTES);
  else
    uk_store_in_list(&self, arena, fields, list_tag(element));
  return self;
}

uk_storage uk_tf_locate_attribute(uk_store *store, uk_arena *arena, const uk_attribute *attribute) {
  static const struct {
    uk_element element;
    uint32_t tag;
  } forms[UK_ATTRIBUTE_KIND_COUNT] = {[UK_ATTRIBUTE_FLOAT] = {UK_FLOAT32, TF_ATTR_FLOAT},
                                      [UK_ATTRIBUTE_INT] = {UK_INT64, TF_ATTR_INT},
                                      [UK_ATTRIBUTE_BOOL] = {UK_BOOL, TF_ATTR_BOOL},
                                      [UK_ATTRIBUTE_TYPE] = {UK_INT32, TF_ATTR_TYPE},
                                      [UK_ATTRIBUTE_STRING] = {UK_STRING, TF_ATTR_STRING}};
  uk_source *source = &store->model->source;
  uk_storage self = uk_storage_of(store->model, forms[attribute->kind].element, attribute->count);
  uk_cursor fields =
      uk_open_at(source, attribute->span, uk_schema_of_field(&uk__tf__node_def__descriptor, TF_NODE_ATTR >> 3));
  uk_field field;
  if (uk_find_last(fields, TF_MAP_VALUE, &field)) fields = uk_enter(&fields, &field);
  if (attribute->is_list && uk_find_last(fields, TF_ATTR_LIST, &field)) fields = uk_enter(&fields, &field);
  uk_store_in_list(&self, arena, fields, forms[attribute->kind].tag);
  return self;
}

/* A bare graph comes with no checkpoint. */
static const char *other_weights(const uk_model *model) {
  static const char *const operators[] = {"VarHandleOp", "VariableV2", "Variable"};
  for (size_t i = 0; i < UK_COUNT(operators) && model->container != &uk_tf_graph_def; i++) {
    uk_name op = uk_names_find(&model->names, uk_bytes_of(operators[i]));
    for (uint32_t n = 0; op != UK_NONE && n < model->nodes.count; n++)
      if (model->nodes.at[n].op == op) return "the variables in the checkpoint";
  }
  return NULL;
}

const uk_value_ops uk_tf_values = {UK_TF_VALUE_HOOKS, .locate = uk_tf_locate, .other_weights = other_weights};
