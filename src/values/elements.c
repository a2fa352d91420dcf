#include "values/elements.h"

#include "wire/numbers.h"

#include <math.h>

/* A float of at most eight bits. Its top exponent holds infinities and NaNs as in IEEE 754, or its top code is NaN, or
 * what would be -0 is, or it has neither. */
typedef struct small_float {
  uint8_t exponent_bits, fraction_bits, bias;
  enum { TOP_EXPONENT, TOP_CODE, NEGATIVE_ZERO, ALL_FINITE } specials;
} small_float;

static const small_float small_floats[UK_ELEMENT_COUNT] = {
    [UK_FLOAT8_E4M3FN] = {4, 3, 7, TOP_CODE},
    [UK_FLOAT8_E4M3FNUZ] = {4, 3, 8, NEGATIVE_ZERO},
    [UK_FLOAT8_E4M3B11FNUZ] = {4, 3, 11, NEGATIVE_ZERO},
    [UK_FLOAT8_E5M2] = {5, 2, 15, TOP_EXPONENT},
    [UK_FLOAT8_E5M2FNUZ] = {5, 2, 16, NEGATIVE_ZERO},
    [UK_FLOAT4_E2M1] = {2, 1, 1, ALL_FINITE},
};

static double power_of_two(int exponent) { return uk_double_from_bits((uint64_t)(exponent + 1023) << 52); }

static double small_float_value(small_float type, uint32_t bits) {
  uint32_t one = 1U << type.fraction_bits, sign = one << type.exponent_bits, size = bits & (sign - 1);
  uint32_t exponent = size >> type.fraction_bits, fraction = size & (one - 1);
  double value =
      (exponent ? one + fraction : fraction) * power_of_two((int)UK_MAX(exponent, 1) - type.bias - type.fraction_bits);
  if (type.specials == TOP_EXPONENT && size >= sign - one) value = fraction ? NAN : INFINITY;
  if ((type.specials == TOP_CODE && size == sign - 1) || (type.specials == NEGATIVE_ZERO && bits == sign)) value = NAN;
  return bits & sign ? -value : value;
}

static double signed_value(uint64_t bits, uint32_t width) {
  uint64_t sign = (uint64_t)1 << (width - 1);
  return (double)(int64_t)((bits ^ sign) - sign);
}

double uk_element_value(uk_element element, uint64_t bits) {
  switch (element) {
  case UK_FLOAT64: return uk_double_from_bits(bits);
  case UK_FLOAT32: return uk_float_from_bits((uint32_t)bits);
  case UK_BFLOAT16: return uk_float_from_bits((uint32_t)bits << 16);
  case UK_FLOAT16: return uk_half_from_bits((uint16_t)bits);
  case UK_FLOAT8_E8M0: return bits == 0xff ? NAN : power_of_two((int)bits - 127);
  case UK_INT2:
  case UK_INT4:
  case UK_INT8:
  case UK_INT16:
  case UK_INT32:
  case UK_INT64:
  case UK_QINT8:
  case UK_QINT16:
  case UK_QINT32: return signed_value(bits, uk_element_bits(element));
  default:
    return uk_element_is_float(element) ? small_float_value(small_floats[element], (uint32_t)bits) : (double)bits;
  }
}

static UK_ALWAYS_INLINE float float_of(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/* With no branch, for vectors. Moving the exponent up by 113 and taking 2^-14 away again gives a subnormal number. */
static UK_ALWAYS_INLINE float half_value(uint32_t half) {
  uint32_t size = (half & 0x7fff) << 13, is_subnormal = size < 0x400U << 13, is_special = size >= 0x7c00U << 13;
  float value =
      float_of(size + ((112 + is_subnormal + 112 * is_special) << 23)) - float_of(is_subnormal * (113U << 23));
  return copysignf(value, float_of(half << 16));
}

/* The types that whole models are stored in. Returns false for any other. */
static UK_ALWAYS_INLINE bool decode_floats(uk_element element, const char *restrict bytes, size_t count,
                                           double *restrict numbers) {
  typedef UK_UNALIGNED(float) single;
  typedef UK_UNALIGNED(uint16_t) half;
  if (element == UK_FLOAT32) {
    UK_IN_VECTORS
    for (size_t i = 0; i < count; i++) numbers[i] = ((const single *)bytes)[i];
  } else if (element == UK_FLOAT16) {
    UK_IN_VECTORS
    for (size_t i = 0; i < count; i++) numbers[i] = half_value(((const half *)bytes)[i]);
  } else if (element == UK_BFLOAT16) {
    UK_IN_VECTORS
    for (size_t i = 0; i < count; i++) numbers[i] = float_of((uint32_t)((const half *)bytes)[i] << 16);
  } else {
    return false;
  }
  return true;
}

static UK_WIDE_VECTORS bool decode_floats_widely(uk_element element, const char *bytes, size_t count, double *numbers) {
  return decode_floats(element, bytes, count, numbers);
}

void uk_decode_elements(const uk_storage *storage, const char *bytes, size_t first, size_t count, double *numbers) {
  uk_element element = storage->element;
  size_t width = uk_element_bits(element);
  const char *start = bytes + first * width / 8;
  if (UK_HAS_WIDE_VECTORS ? decode_floats_widely(element, start, count, numbers)
                          : decode_floats(element, start, count, numbers))
    return;
  for (size_t i = 0, bit = first * width; i < count; i++, bit += width) {
    uint64_t bits = width >= 8 ? uk_little_endian(bytes + bit / 8, width / 8)
                               : (uint64_t)((unsigned char)bytes[bit / 8] >> bit % 8 & ((1 << width) - 1));
    numbers[i] = uk_element_value(element, bits);
    if (!storage->is_affine) continue;
    double meant = storage->offset + storage->scale * numbers[i];
    numbers[i] = storage->rounds ? floor(meant + 0.5) : (float)meant;
  }
}
