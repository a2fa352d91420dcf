/* Where the data of ONNX's tensors lies. */
#include "formats/onnx/values/values.h"

static void store_externally(uk_storage *self, uk_store *store, uk_arena *arena, const uk_tensor *tensor) {
  uk_external external = uk_onnx_describe_external(store->model, tensor->span);
  if (external.fault)
    self->obstacle = "its external data is wrongly described";
  else
    uk_store_in_side_file(self, arena, uk_store_file(store, uk_name_bytes(store->model, external.path)),
                          external.offset);
}

static uk_storage locate_dense(uk_store *store, uk_arena *arena, const uk_tensor *tensor) {
  uk_storage self = uk_storage_of(store->model, tensor->type.element, uk_element_count(tensor->type));
  uk_cursor fields = uk_open_at(&store->model->source, tensor->span, NULL);
  if (tensor->is_external)
    store_externally(&self, store, arena, tensor);
  else if (tensor->has_raw_data && !self.holds_strings)
    uk_store_in_field(&self, arena, fields, ONNX_TENSOR_RAW_DATA);
  else
    uk_store_in_list(&self, arena, fields, uk_onnx_data_tag(tensor->type.element));
  return self;
}

static uk_storage locate_part(uk_store *store, uk_arena *arena, const uk_tensor *sparse, uint32_t tag) {
  uk_field field;
  if (!uk_find_last(uk_open_at(&store->model->source, sparse->span, NULL), tag, &field))
    return (uk_storage){.model = store->model,
                        .obstacle = "it is a sparse tensor that lacks its values or its indices"};
  uk_tensor part = uk_onnx_decode_tensor(arena, store->model, &field);
  return locate_dense(store, arena, &part);
}

static uk_storage locate_indices(uk_store *store, uk_arena *arena, const uk_tensor *tensor) {
  return locate_part(store, arena, tensor, ONNX_SPARSE_INDICES);
}

static uk_storage locate_attribute(uk_store *store, uk_arena *arena, const uk_attribute *attribute) {
  static const struct {
    uk_element element;
    uint32_t tags[2];
  } forms[UK_ATTRIBUTE_KIND_COUNT] = {
      [UK_ATTRIBUTE_FLOAT] = {UK_FLOAT32, {ONNX_ATTRIBUTE_FLOAT, ONNX_ATTRIBUTE_FLOATS}},
      [UK_ATTRIBUTE_INT] = {UK_INT64, {ONNX_ATTRIBUTE_INT, ONNX_ATTRIBUTE_INTS}},
      [UK_ATTRIBUTE_STRING] = {UK_STRING, {ONNX_ATTRIBUTE_STRING, ONNX_ATTRIBUTE_STRINGS}}};
  uk_storage self = uk_storage_of(store->model, forms[attribute->kind].element, attribute->count);
  self.repeats_last = !attribute->is_list; /* a number that is left out is 0 */
  uk_store_in_list(&self, arena, uk_open_at(&store->model->source, attribute->span, NULL),
                   forms[attribute->kind].tags[attribute->is_list]);
  return self;
}

static uk_storage locate(uk_store *store, uk_arena *arena, const uk_tensor *tensor, uint32_t node) {
  (void)node;
  if (tensor->attribute) return locate_attribute(store, arena, tensor->attribute);
  if (tensor->type.kind == UK_SPARSE_TENSOR) return locate_part(store, arena, tensor, ONNX_SPARSE_VALUES);
  return locate_dense(store, arena, tensor);
}

const uk_value_ops uk_onnx_values = {
    .locate = locate,
    .locate_indices = locate_indices,
    .locate_attribute = locate_attribute,
    .operators = uk_onnx_operator_numbers,
    .vendor_domain = "com.microsoft",
    .propose_cure = uk_onnx_propose_cure,
};
