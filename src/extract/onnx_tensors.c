#include "extract/onnx_tensors.h"

#include "formats/onnx/fields.h"

static const uk_field_rule dimension_rules[] = {UK_KEEP_NUMBER(1, NULL), UK_KEEP_NAME(2, NULL, DIMENSION), {0}};
static const uk_field_rule shape_rules[] = {UK_KEEP_MESSAGE(1, NULL, dimension_rules), {0}};
static const uk_field_rule tensor_type_rules[] = {UK_KEEP_NUMBER(1, NULL), UK_KEEP_MESSAGE(2, NULL, shape_rules), {0}};
static const uk_field_rule container_rules[] = {UK_KEEP_MESSAGE(1, NULL, uk_onnx_type_rules), {0}};
static const uk_field_rule map_rules[] = {UK_KEEP_NUMBER(1, NULL), UK_KEEP_MESSAGE(2, NULL, uk_onnx_type_rules), {0}};
static const uk_field_rule opaque_rules[] = {UK_KEEP_NAME(1, NULL, DOMAIN), UK_KEEP_NAME(2, NULL, OPERATOR), {0}};

const uk_field_rule uk_onnx_type_rules[] = {
    UK_KEEP_MESSAGE(1, NULL, tensor_type_rules), /* tensor_type */
    UK_KEEP_MESSAGE(4, NULL, container_rules),   /* sequence_type */
    UK_KEEP_MESSAGE(5, NULL, map_rules),         /* map_type */
    UK_KEEP_MESSAGE(7, NULL, opaque_rules),      /* opaque_type */
    UK_KEEP_MESSAGE(8, NULL, tensor_type_rules), /* sparse_tensor_type */
    UK_KEEP_MESSAGE(9, NULL, container_rules),   /* optional_type */
    {0},
};

static const uk_field_rule tensor_rules[] = {
    UK_KEEP_NUMBERS(1, NULL),     /* dims */
    UK_KEEP_NUMBER(2, NULL),      /* data_type */
    UK_KEEP_NAME(8, NULL, VALUE), /* name */
    {0},
};

const uk_field_rule uk_onnx_sparse_rules[] = {
    UK_HANDLE(1, NULL, UK_MESSAGE, uk_onnx_copy_tensor, NULL), /* values */
    UK_HANDLE(2, NULL, UK_MESSAGE, uk_onnx_copy_tensor, NULL), /* indices */
    UK_KEEP_NUMBERS(3, NULL),                                  /* dims */
    {0},
};

/* The extract of a finding is small and stands alone, unless a side file is what it has to show. */
static bool loses_data(const uk_emitter *self, const uk_field *tensor) {
  const uk_plan *plan = self->plan;
  if (plan->no_weights || !plan->finding) return plan->no_weights;
  uk_field location;
  if (uk_find_last(uk_open(self->source, tensor, NULL), ONNX_TENSOR_DATA_LOCATION, &location) && location.varint == 1)
    return plan->finding->code != UK_CODE_EXTERNAL_DATA;
  return uk_is_heavy(tensor);
}

void uk_onnx_copy_tensor(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  uk_field_rule tensor = {.number = rule->number, .inner = tensor_rules};
  (loses_data(self, field) ? uk_strip_message : uk_copy_whole)(self, &tensor, field);
}

bool uk_onnx_declares_type(uk_model *model, const uk_value *value) {
  uk_source *source = &model->source;
  uk_field type, kind, element;
  bool is_bare_name = value->span.start == value->name_field.start;
  if (is_bare_name || !uk_find_last(uk_open_at(source, value->span, NULL), ONNX_VALUE_TYPE, &type)) return false;
  const uk_field_rule *rule = NULL;
  for (uk_cursor kinds = uk_open(source, &type, NULL); uk_next_ruled(&kinds, uk_onnx_type_rules, &kind, &rule);)
    if (rule)
      return rule->inner != tensor_type_rules ||
             (uk_find_ruled(source, &kind, tensor_type_rules, 1, &element) && element.varint != 0);
  return false;
}

void uk_onnx_emit_type(uk_emitter *self, const uk_cut_type *type) {
  uk_opening outer = uk_emit_open(self, 2, NULL), tensor = uk_emit_open(self, type->element.onnx ? 1 : 7, NULL);
  if (type->element.onnx) uk_emit_number(self, 1, NULL, type->element.onnx);
  if (type->element.onnx && type->has_shape) {
    uk_opening shape = uk_emit_open(self, 2, NULL);
    for (uint32_t i = 0; i < type->shape.count; i++) {
      uk_dimension dimension = type->shape.at[i];
      uk_opening opening = uk_emit_open(self, 1, NULL);
      if (dimension.size >= 0) uk_emit_number(self, 1, NULL, (uint64_t)dimension.size);
      if (dimension.symbol.length) uk_emit_name(self, 2, NULL, UK_ALIAS_DIMENSION, dimension.symbol);
      uk_emit_close(self, opening);
    }
    uk_emit_close(self, shape);
  }
  uk_emit_close(self, tensor);
  uk_emit_close(self, outer);
}

static void add_dimension(const uk_emitter *self, uk_cut_type *type, uint64_t size) {
  UK_PUSH(self->plan->arena, type->shape, (uk_dimension){.size = (int64_t)size});
}

static void read_dimensions(const uk_emitter *self, const uk_field *holder, uint32_t number, uk_cut_type *type) {
  uk_cursor cursor = uk_open(self->source, holder, NULL);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag == UK_VARINT(number)) add_dimension(self, type, field.varint);
    if (field.tag != UK_LENGTH(number)) continue;
    for (uk_cursor packed = uk_enter(&cursor, &field); packed.at < packed.end;)
      add_dimension(self, type, uk_read_varint(&packed));
  }
}

static uk_constant describe_tensor(const uk_emitter *self, const uk_field *tensor, bool is_sparse) {
  uk_constant constant = {.type.has_shape = true};
  uk_field values = *tensor, element;
  if (is_sparse && !uk_find_last(uk_open(self->source, tensor, NULL), ONNX_SPARSE_VALUES, &values)) return constant;
  if (uk_find_last(uk_open(self->source, &values, NULL), ONNX_TENSOR_TYPE, &element) && element.varint <= UINT8_MAX)
    constant.type.element.onnx = (uint8_t)element.varint;
  read_dimensions(self, tensor, is_sparse ? 3 : 1, &constant.type);
  constant.loses_data = loses_data(self, &values);
  return constant;
}

/* Besides a tensor, a Constant may hold a float, an int or a string (fields 2 to 4), or a list of them (7 to 9). */
static uk_constant describe_attribute(const uk_emitter *self, const uk_field *attribute) {
  static const uint8_t elements[] = {[2] = 1, [3] = 7, [4] = 8, [7] = 1, [8] = 7, [9] = 8};
  uk_constant constant = {.type.has_shape = true, .loses_data = self->plan->no_weights};
  constant.loses_data |= self->is_lean && uk_is_heavy(attribute);
  uint64_t count = 0;
  uk_cursor cursor = uk_open(self->source, attribute, NULL);
  for (uk_field field; uk_next(&cursor, &field);) {
    uint32_t number = uk_field_number(&field);
    if (field.tag == ONNX_ATTRIBUTE_TENSOR || field.tag == ONNX_ATTRIBUTE_SPARSE_TENSOR)
      return describe_tensor(self, &field, field.tag == ONNX_ATTRIBUTE_SPARSE_TENSOR);
    if (number >= UK_COUNT(elements) || !elements[number]) continue;
    constant.type.element.onnx = elements[number];
    if (field.tag == UK_LENGTH(8)) {
      for (uk_cursor packed = uk_enter(&cursor, &field); packed.at < packed.end; count++) uk_read_varint(&packed);
    } else if (number >= 7) {
      count += number == 7 ? (field.value.end - field.value.start) / sizeof(float) : 1;
    }
  }
  if (count > 0) add_dimension(self, &constant.type, count);
  return constant;
}

uk_constant uk_onnx_cut_constant(uk_emitter *self, uk_ref definition) {
  const uk_model *model = self->model;
  const uk_value *value = uk_ref_value(model, definition);
  const uk_node *node = value ? NULL : &model->nodes.at[uk_producer(model, definition)];
  uk_field field;
  if (value && value->kind != UK_VALUE_INPUT) {
    field = uk_field_at(self->source, value->span);
    return describe_tensor(self, &field, value->kind == UK_VALUE_SPARSE_INITIALIZER);
  }
  if (node && node->role == UK_ROLE_CONSTANT &&
      uk_find_last(uk_open_at(self->source, node->span, NULL), ONNX_NODE_ATTRIBUTE, &field))
    return describe_attribute(self, &field);
  return (uk_constant){0};
}
