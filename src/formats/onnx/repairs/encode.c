#include "formats/onnx/repairs/encode.h"

#include "wire/numbers.h"

#include <float.h>
#include <math.h>

static uint32_t float_bits(double number) {
  float single = isfinite(number) ? (float)UK_MAX(-FLT_MAX, UK_MIN(FLT_MAX, number)) : (float)number;
  uint32_t bits = 0;
  memcpy(&bits, &single, sizeof bits);
  return bits;
}

static double from_short_bits(uk_element element, uint32_t bits) {
  return element == UK_FLOAT16 ? uk_half_from_bits((uint16_t)bits) : uk_float_from_bits(bits << 16);
}

/* The bits of positive floats are in the order of their values, so a binary search finds the two neighbours. */
static uint32_t short_bits(uk_element element, double number) {
  enum { SIGN = 0x8000, QUIET_NAN = 0x7fff };
  uint32_t infinity = element == UK_FLOAT16 ? 0x7c00 : 0x7f80, sign = signbit(number) ? SIGN : 0;
  if (!isfinite(number)) return isnan(number) ? QUIET_NAN : sign | infinity;
  double size = sign ? -number : number;
  uint32_t below = 0, above = infinity;
  while (below + 1 < above) {
    uint32_t middle = (below + above) / 2;
    *(from_short_bits(element, middle) <= size ? &below : &above) = middle;
  }
  double halfway = (from_short_bits(element, below) + from_short_bits(element, above)) / 2;
  return sign | (size > halfway || (size == halfway && below % 2) ? above : below);
}

static uint64_t bits_of(uk_element element, double number) {
  if (element != UK_FLOAT64) return element == UK_FLOAT32 ? float_bits(number) : short_bits(element, number);
  uint64_t bits = 0;
  memcpy(&bits, &number, sizeof bits);
  return bits;
}

double uk_onnx_round(uk_element element, double number) {
  if (element == UK_FLOAT64) return number;
  return element == UK_FLOAT32 ? uk_float_from_bits(float_bits(number))
                               : from_short_bits(element, short_bits(element, number));
}

const uk_onnx_literal *uk_onnx_scalar(uk_arena *arena, uk_element element, double number) {
  struct scalar {
    uk_onnx_literal literal;
    int64_t integer;
    double real;
  } *self = UK_NEW(arena, struct scalar, 1);
  self->literal = (uk_onnx_literal){{.kind = UK_TENSOR, .element = (uint8_t)element, .has_rank = true}, {.count = 1}};
  if (uk_element_is_float(element)) {
    self->real = number;
    self->literal.content.floats = &self->real;
  } else {
    self->integer = number >= (double)INT64_MAX ? INT64_MAX : (int64_t)number;
    self->literal.content.integers = &self->integer;
  }
  return &self->literal;
}

const uk_onnx_literal *uk_onnx_vector(uk_arena *arena, uk_element element, uk_content content) {
  uk_onnx_literal *literal = UK_NEW(arena, uk_onnx_literal, 1);
  uk_size *length = UK_NEW(arena, uk_size, 1);
  *length = content.count;
  literal->type =
      (uk_type){.kind = UK_TENSOR, .element = (uint8_t)element, .has_rank = true, .rank = 1, .dims = length};
  literal->content = content;
  return literal;
}

static void put_little_endian(uk_text *out, uint64_t bits, uint32_t length) {
  for (uint32_t i = 0; i < length; i++) UK_PUSH(out->arena, *out, (char)(bits >> (8 * i)));
}

void uk_onnx_put_number(uk_text *out, uint32_t tag, int64_t number) {
  uk_put_varint(out, tag);
  uk_put_varint(out, (uint64_t)number);
}

void uk_onnx_put_data(uk_text *out, const uk_onnx_literal *literal) {
  uk_element element = literal->type.element;
  uk_content content = literal->content;
  uint32_t width = uk_element_bits(element) / 8;
  uk_onnx_put_number(out, ONNX_TENSOR_TYPE, element);
  uk_put_varint(out, ONNX_TENSOR_RAW_DATA);
  uk_put_varint(out, (uint64_t)content.count * width);
  for (uint32_t i = 0; i < content.count; i++)
    put_little_endian(out, content.floats ? bits_of(element, content.floats[i]) : (uint64_t)content.integers[i], width);
}

void uk_onnx_put_tensor(uk_text *out, uk_bytes name, const uk_onnx_literal *literal) {
  for (uint32_t i = 0; i < literal->type.rank; i++) uk_onnx_put_number(out, ONNX_TENSOR_DIM, literal->type.dims[i]);
  if (name.length > 0) uk_put_bytes_field(out, ONNX_TENSOR_NAME, name);
  uk_onnx_put_data(out, literal);
}

void uk_onnx_put_attribute(uk_text *out, uk_bytes name, const uk_attribute *value) {
  uk_text fields = {.arena = out->arena};
  uk_put_bytes_field(&fields, ONNX_ATTRIBUTE_NAME, name);
  for (uint32_t i = 0; i < value->count; i++) {
    if (value->kind == UK_ATTRIBUTE_STRING) {
      uk_put_bytes_field(&fields, ONNX_ATTRIBUTE_STRING, value->strings[i]);
    } else if (value->kind == UK_ATTRIBUTE_INT) {
      uk_onnx_put_number(&fields, value->is_list ? ONNX_ATTRIBUTE_INTS : ONNX_ATTRIBUTE_INT, value->integers[i]);
    } else {
      uk_put_varint(&fields, value->is_list ? ONNX_ATTRIBUTE_FLOATS : ONNX_ATTRIBUTE_FLOAT);
      put_little_endian(&fields, float_bits(value->floats[i]), sizeof(float));
    }
  }
  uk_onnx_put_number(&fields, ONNX_ATTRIBUTE_TYPE, uk_onnx_attribute_type(value->kind, value->is_list));
  uk_put_bytes_field(out, ONNX_NODE_ATTRIBUTE, uk_text_bytes(&fields));
}

void uk_onnx_put_constant_value(uk_text *out, const uk_onnx_literal *literal) {
  uk_text tensor = {.arena = out->arena}, fields = {.arena = out->arena};
  uk_onnx_put_tensor(&tensor, uk_bytes_of(""), literal);
  uk_put_bytes_field(&fields, ONNX_ATTRIBUTE_NAME, uk_bytes_of("value"));
  uk_put_bytes_field(&fields, ONNX_ATTRIBUTE_TENSOR, uk_text_bytes(&tensor));
  uk_onnx_put_number(&fields, ONNX_ATTRIBUTE_TYPE, ONNX_TYPE_TENSOR);
  uk_put_bytes_field(out, ONNX_NODE_ATTRIBUTE, uk_text_bytes(&fields));
}
