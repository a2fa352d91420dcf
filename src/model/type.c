#include "model/type.h"

#include <inttypes.h>

enum { SHOWN_DIMENSIONS = 12 };

static const struct {
  const char *name;
  uint8_t bits;
  enum { OTHER, FLOAT, INTEGER } family;
} elements[UK_ELEMENT_COUNT] = {
    [UK_FLOAT32] = {"float32", 32, FLOAT},
    [UK_UINT8] = {"uint8", 8, INTEGER},
    [UK_INT8] = {"int8", 8, INTEGER},
    [UK_UINT16] = {"uint16", 16, INTEGER},
    [UK_INT16] = {"int16", 16, INTEGER},
    [UK_INT32] = {"int32", 32, INTEGER},
    [UK_INT64] = {"int64", 64, INTEGER},
    [UK_STRING] = {"string", 0, OTHER},
    [UK_BOOL] = {"bool", 8, OTHER},
    [UK_FLOAT16] = {"float16", 16, FLOAT},
    [UK_FLOAT64] = {"float64", 64, FLOAT},
    [UK_UINT32] = {"uint32", 32, INTEGER},
    [UK_UINT64] = {"uint64", 64, INTEGER},
    [UK_COMPLEX64] = {"complex64", 64, OTHER},
    [UK_COMPLEX128] = {"complex128", 128, OTHER},
    [UK_BFLOAT16] = {"bfloat16", 16, FLOAT},
    [UK_FLOAT8_E4M3FN] = {"float8_e4m3fn", 8, FLOAT},
    [UK_FLOAT8_E4M3FNUZ] = {"float8_e4m3fnuz", 8, FLOAT},
    [UK_FLOAT8_E5M2] = {"float8_e5m2", 8, FLOAT},
    [UK_FLOAT8_E5M2FNUZ] = {"float8_e5m2fnuz", 8, FLOAT},
    [UK_UINT4] = {"uint4", 4, INTEGER},
    [UK_INT4] = {"int4", 4, INTEGER},
    [UK_FLOAT4_E2M1] = {"float4_e2m1fn", 4, FLOAT},
    [UK_FLOAT8_E8M0] = {"float8_e8m0fnu", 8, FLOAT},
    [UK_UINT2] = {"uint2", 2, INTEGER},
    [UK_INT2] = {"int2", 2, INTEGER},
    [UK_FLOAT8_E4M3B11FNUZ] = {"float8_e4m3b11fnuz", 8, FLOAT},
    [UK_QINT8] = {"qint8", 8, OTHER},
    [UK_QUINT8] = {"quint8", 8, OTHER},
    [UK_QINT16] = {"qint16", 16, OTHER},
    [UK_QUINT16] = {"quint16", 16, OTHER},
    [UK_QINT32] = {"qint32", 32, OTHER},
    [UK_RESOURCE] = {"resource", 0, OTHER},
    [UK_VARIANT] = {"variant", 0, OTHER},
};

const char *uk_element_name(uk_element element) { return elements[element].name; }

uk_element uk_element_named(uk_bytes name) {
  for (uk_element element = UK_FLOAT32; element < UK_ELEMENT_COUNT; element++)
    if (uk_bytes_are(name, elements[element].name)) return element;
  return UK_NO_ELEMENT;
}

uint32_t uk_element_bits(uk_element element) { return elements[element].bits; }

bool uk_element_is_float(uk_element element) { return elements[element].family == FLOAT; }

bool uk_element_is_integer(uk_element element) { return elements[element].family == INTEGER; }

typedef struct printer {
  uk_text text;
  const uk_names *names;
  uk_put_expression *put;
  const void *context;
} printer;

static void put_size(printer *self, uk_size size) {
  uk_size_kind kind = uk_size_kind_of(size);
  if (kind == UK_SIZE_IS_NUMBER)
    uk_print(&self->text, "%" PRId64, size);
  else if (kind == UK_SIZE_IS_NAME)
    uk_put(&self->text, uk_show(self->text.arena, uk_names_bytes(self->names, uk_size_index(size))));
  else if (kind == UK_SIZE_IS_EXPRESSION && self->put)
    self->put(&self->text, self->context, size);
  else
    uk_put(&self->text, "?");
}

static void put_tensor(printer *self, uk_type type) {
  uk_put(&self->text, type.element ? uk_element_name(type.element) : "?");
  if (!type.has_rank) return;
  uk_put(&self->text, "[");
  for (uint32_t i = 0; i < UK_MIN(type.rank, SHOWN_DIMENSIONS); i++) {
    if (i > 0) uk_put(&self->text, ",");
    put_size(self, type.dims[i]);
  }
  uk_put(&self->text, type.rank > SHOWN_DIMENSIONS ? ",…]" : "]");
}

const char *uk_show_type(uk_arena *arena, const uk_names *names, uk_type type, uk_put_expression *put,
                         const void *context) {
  static const char *const openings[] = {"?", "", "sparse ", "sequence<", "map<", "optional<", "opaque"};
  printer self = {{.arena = arena}, names, put, context};
  uint32_t depth = 0;
  for (; uk_type_has_item(type); type = *type.item, depth++) {
    uk_put(&self.text, openings[type.kind]);
    if (type.kind == UK_MAP) uk_print(&self.text, "%s,", type.element ? uk_element_name(type.element) : "?");
  }
  uk_put(&self.text, openings[type.kind]);
  if (uk_type_is_tensor(type)) put_tensor(&self, type);
  while (depth-- > 0) uk_put(&self.text, ">");
  return uk_text_string(&self.text);
}
