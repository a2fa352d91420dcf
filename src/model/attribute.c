#include "model/attribute.h"

#include "model/describe.h"
#include "wire/numbers.h"

#include <inttypes.h>

enum { SHOWN_VALUES = 16 };

const uk_attribute *uk_find_attribute(const uk_model *model, uk_attributes attributes, const char *name) {
  for (uint32_t i = attributes.count; i-- > 0;)
    if (uk_name_is(model, attributes.at[i].name, name)) return &attributes.at[i];
  return NULL;
}

const char *uk_attribute_kind_name(uk_attribute_kind kind, bool is_list) {
  static const char *const names[UK_ATTRIBUTE_KIND_COUNT][2] = {{"nothing", "empty list"},
                                                                {"float", "list of floats"},
                                                                {"int", "list of ints"},
                                                                {"string", "list of strings"},
                                                                {"tensor", "list of tensors"},
                                                                {"graph", "list of graphs"},
                                                                {"sparse tensor", "list of sparse tensors"},
                                                                {"type", "list of types"},
                                                                {"bool", "list of bools"},
                                                                {"shape", "list of shapes"},
                                                                {"function", "list of functions"}};
  return names[kind][is_list];
}

static const char *show_value(uk_arena *arena, const uk_model *model, const uk_attribute *self, uint32_t i) {
  switch ((uk_attribute_kind)self->kind) {
  case UK_ATTRIBUTE_FLOAT: return uk_show_float(arena, self->floats[i]);
  case UK_ATTRIBUTE_INT: return uk_format(arena, "%" PRId64, self->integers[i]);
  case UK_ATTRIBUTE_BOOL: return self->integers[i] ? "true" : "false";
  case UK_ATTRIBUTE_STRING: return uk_format(arena, "\"%s\"", uk_show(arena, self->strings[i]));
  case UK_ATTRIBUTE_FUNCTION: return uk_show(arena, self->strings[i]);
  case UK_ATTRIBUTE_TYPE: return uk_show_type(arena, &model->names, self->types[i], NULL, NULL);
  case UK_ATTRIBUTE_SHAPE: {
    const char *shape = strchr(uk_show_type(arena, &model->names, self->types[i], NULL, NULL), '[');
    return shape ? shape : "any shape";
  }
  default: return uk_show_type(arena, &model->names, self->tensors[i].type, NULL, NULL);
  }
}

const char *uk_show_attribute(uk_arena *arena, const uk_model *model, const uk_attribute *attribute) {
  if (attribute->reference) return uk_format(arena, "@%s", uk_show_name(arena, model, attribute->reference));
  if (attribute->is_list && attribute->count == 0) return "[]";
  if (!attribute->kind) return "nothing";
  if (!attribute->integers) return uk_counted(arena, attribute->count, uk_attribute_kind_name(attribute->kind, false));
  if (!attribute->is_list) return show_value(arena, model, attribute, 0);
  uk_text text = {.arena = arena};
  for (uint32_t i = 0; i < UK_MIN(attribute->count, SHOWN_VALUES); i++)
    uk_print(&text, "%s%s", i ? "," : "[", show_value(arena, model, attribute, i));
  uk_put(&text, attribute->count > SHOWN_VALUES ? ",…]" : "]");
  return uk_text_string(&text);
}

uint64_t uk_element_count(uk_type type) {
  uint64_t count = 1;
  bool is_empty = false, overflows = false;
  for (uint32_t i = 0; i < type.rank; i++) {
    if (type.dims[i] < 0) return UINT64_MAX;
    is_empty |= type.dims[i] == 0;
    overflows |= __builtin_mul_overflow(count, (uint64_t)type.dims[i], &count) || count > INT64_MAX;
  }
  return is_empty ? 0 : overflows ? UINT64_MAX : count;
}

bool uk_element_has_content(uk_element element) {
  uint32_t bits = uk_element_bits(element);
  return element == UK_BOOL || (uk_element_is_integer(element) && bits >= 8) ||
         (uk_element_is_float(element) && bits >= 16);
}

static int64_t integer_from_bits(uk_element element, int64_t bits) {
  switch (element) {
  case UK_BOOL: return bits != 0;
  case UK_INT8: return ((bits & 0xff) ^ 0x80) - 0x80;
  case UK_INT16: return (int16_t)bits;
  case UK_INT32: return (int32_t)bits;
  case UK_UINT8: return (uint8_t)bits;
  case UK_UINT16: return (uint16_t)bits;
  case UK_UINT32: return (uint32_t)bits;
  default: return bits;
  }
}

static double float_from_bits(uk_element element, int64_t bits) {
  if (element == UK_FLOAT16) return uk_half_from_bits((uint16_t)bits);
  if (element == UK_FLOAT64) return uk_double_from_bits((uint64_t)bits);
  return uk_float_from_bits((uint32_t)bits << (element == UK_BFLOAT16 ? 16 : 0));
}

uk_content uk_content_from_bits(uk_arena *arena, uk_element element, const int64_t *bits, uint32_t count) {
  if (uk_element_is_float(element)) {
    double *floats = UK_NEW(arena, double, UK_MAX(count, 1));
    for (uint32_t i = 0; i < count; i++) floats[i] = float_from_bits(element, bits[i]);
    return (uk_content){count, NULL, floats};
  }
  int64_t *integers = UK_NEW(arena, int64_t, UK_MAX(count, 1));
  for (uint32_t i = 0; i < count; i++) {
    if (element == UK_UINT64 && bits[i] < 0) return (uk_content){0};
    integers[i] = integer_from_bits(element, bits[i]);
  }
  return (uk_content){count, integers, NULL};
}
