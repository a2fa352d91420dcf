#include "formats/onnx/extract/tensors.h"

static const uk_field_rule dimension_rules[] = {
    UK_KEEP_NUMBER(ONNX_DIM_VALUE, NULL), UK_KEEP_NAME(ONNX_DIM_PARAM, NULL, DIMENSION), {0}};
static const uk_field_rule shape_rules[] = {UK_KEEP_MESSAGE(ONNX_SHAPE_DIM, NULL, dimension_rules), {0}};
static const uk_field_rule tensor_type_rules[] = {
    UK_KEEP_NUMBER(ONNX_TYPE_ELEMENT, NULL), UK_KEEP_MESSAGE(ONNX_TYPE_SHAPE, NULL, shape_rules), {0}};
static const uk_field_rule container_rules[] = {UK_KEEP_MESSAGE(ONNX_TYPE_ITEM, NULL, uk_onnx_type_rules), {0}};
static const uk_field_rule map_rules[] = {
    UK_KEEP_NUMBER(ONNX_TYPE_ELEMENT, NULL), UK_KEEP_MESSAGE(ONNX_TYPE_MAP_VALUE, NULL, uk_onnx_type_rules), {0}};
static const uk_field_rule opaque_rules[] = {
    UK_KEEP_NAME(ONNX_OPAQUE_DOMAIN, NULL, DOMAIN), UK_KEEP_NAME(ONNX_OPAQUE_NAME, NULL, OPERATOR), {0}};

const uk_field_rule uk_onnx_type_rules[] = {
    UK_KEEP_MESSAGE(ONNX_TYPE_OF_TENSOR, NULL, tensor_type_rules),
    UK_KEEP_MESSAGE(ONNX_TYPE_OF_SEQUENCE, NULL, container_rules),
    UK_KEEP_MESSAGE(ONNX_TYPE_OF_MAP, NULL, map_rules),
    UK_KEEP_MESSAGE(ONNX_TYPE_OF_OPAQUE, NULL, opaque_rules),
    UK_KEEP_MESSAGE(ONNX_TYPE_OF_SPARSE_TENSOR, NULL, tensor_type_rules),
    UK_KEEP_MESSAGE(ONNX_TYPE_OF_OPTIONAL, NULL, container_rules),
    {0},
};

static const uk_field_rule tensor_rules[] = {
    UK_KEEP_NUMBERS(ONNX_TENSOR_DIM, NULL),
    UK_KEEP_NUMBER(ONNX_TENSOR_TYPE, NULL),
    UK_KEEP_NAME(ONNX_TENSOR_NAME, NULL, VALUE),
    {0},
};

const uk_field_rule uk_onnx_sparse_rules[] = {
    UK_HANDLE(ONNX_SPARSE_VALUES, NULL, UK_FORM_MESSAGE, uk_onnx_copy_tensor, NULL),
    UK_HANDLE(ONNX_SPARSE_INDICES, NULL, UK_FORM_MESSAGE, uk_onnx_copy_tensor, NULL),
    UK_KEEP_NUMBERS(ONNX_SPARSE_DIM, NULL),
    {0},
};

enum { LARGEST_ZEROED = 1024 };

/* The extract of a finding is small and stands alone, unless a side file is what it has to show. */
uk_onnx_data uk_onnx_data_of(const uk_emitter *self, const uk_tensor *tensor) {
  const uk_plan *plan = self->plan;
  uk_field field = uk_field_at(self->source, tensor->span);
  if (!plan->no_weights) {
    bool is_dropped = tensor->is_external ? plan->finding && plan->finding->code != UK_CODE_EXTERNAL_DATA
                                          : plan->finding && uk_is_large(&field);
    return is_dropped ? UK_DATA_DROPPED : UK_DATA_KEPT;
  }
  uk_element element = tensor->type.element;
  uint64_t count = uk_element_count(tensor->type);
  if (!plan->is_detailed || tensor->is_external || plan->finding->code == UK_CODE_TENSOR_SIZE) return UK_DATA_DROPPED;
  if ((element == UK_INT64 || element == UK_INT32 || element == UK_BOOL) && count <= UK_LONGEST_SHAPE &&
      uk_is_short(&field) && !self->place.has_data)
    return uk_plan_withholds(self->plan, tensor->span) ? UK_DATA_WITHHELD : UK_DATA_KEPT;
  return count <= LARGEST_ZEROED && uk_element_bits(element) && !tensor->attribute && tensor->type.kind == UK_TENSOR
             ? UK_DATA_ZEROED
             : UK_DATA_DROPPED;
}

void uk_onnx_copy_tensor(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  uk_arena_clear(self->scratch);
  uk_tensor tensor = uk_onnx_decode_tensor(self->scratch, self->model, field);
  uk_onnx_data data = uk_onnx_data_of(self, &tensor);
  if (data == UK_DATA_KEPT && !self->aliases) {
    uk_copy_whole(self, rule, field);
    return;
  }
  bool was_listing = self->lists_only;
  self->lists_only = true;
  uk_opening opening = uk_emit_open(self, rule->tag, NULL);
  uk_filter_fields(self, uk_open(self->source, field, NULL), tensor_rules);
  uint32_t bits = uk_element_bits(tensor.type.element);
  uk_content content = data == UK_DATA_KEPT ? uk_content_of(self->scratch, self->model, &tensor) : (uk_content){0};
  for (uint32_t i = 0; i < content.count; i++)
    uk_emit_number(self, uk_onnx_data_tag(tensor.type.element), NULL, (uint64_t)content.integers[i]);
  if (data == UK_DATA_ZEROED || data == UK_DATA_WITHHELD)
    uk_emit_zeros(self, ONNX_TENSOR_RAW_DATA, (size_t)(uk_element_count(tensor.type) * bits + 7) / 8);
  uk_emit_close(self, opening);
  self->lists_only = was_listing;
}

/* A size that is an expression is left open. */
static void emit_shape(uk_emitter *self, uk_type type) {
  uk_opening shape = uk_emit_open(self, ONNX_TYPE_SHAPE, NULL);
  for (uint32_t i = 0; i < type.rank; i++) {
    uk_size size = type.dims[i];
    uk_opening dimension = uk_emit_open(self, ONNX_SHAPE_DIM, NULL);
    if (size >= 0) uk_emit_number(self, ONNX_DIM_VALUE, NULL, (uint64_t)size);
    if (uk_size_kind_of(size) == UK_SIZE_IS_NAME)
      uk_emit_name(self, ONNX_DIM_PARAM, NULL, UK_ALIAS_DIMENSION, uk_name_bytes(self->model, uk_size_index(size)));
    uk_emit_close(self, dimension);
  }
  uk_emit_close(self, shape);
}

void uk_onnx_emit_type(uk_emitter *self, uint32_t tag, uk_type type) {
  static const uint32_t tags[] = {
      [UK_TENSOR] = ONNX_TYPE_OF_TENSOR,     [UK_SPARSE_TENSOR] = ONNX_TYPE_OF_SPARSE_TENSOR,
      [UK_SEQUENCE] = ONNX_TYPE_OF_SEQUENCE, [UK_MAP] = ONNX_TYPE_OF_MAP,
      [UK_OPTIONAL] = ONNX_TYPE_OF_OPTIONAL, [UK_OPAQUE] = ONNX_TYPE_OF_OPAQUE};
  if (!uk_type_is_complete(type)) type = (uk_type){.kind = UK_OPAQUE};
  uk_opening outer = uk_emit_open(self, tag, NULL), inner = uk_emit_open(self, tags[type.kind], NULL);
  if (type.element) uk_emit_number(self, ONNX_TYPE_ELEMENT, NULL, type.element);
  if (uk_type_is_tensor(type) && type.has_rank) emit_shape(self, type);
  if (uk_type_has_item(type))
    uk_onnx_emit_type(self, type.kind == UK_MAP ? ONNX_TYPE_MAP_VALUE : ONNX_TYPE_ITEM, *type.item);
  uk_emit_close(self, inner);
  uk_emit_close(self, outer);
}
