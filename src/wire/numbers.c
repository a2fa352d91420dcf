#include "wire/numbers.h"

#include <inttypes.h>
#include <math.h>

uint64_t uk_little_endian(const char *bytes, size_t length) {
  uint64_t value = 0;
  while (length-- > 0) value = value << 8 | (unsigned char)bytes[length];
  return value;
}

double uk_float_from_bits(uint32_t bits) {
  float value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

double uk_double_from_bits(uint64_t bits) {
  double value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

double uk_half_from_bits(uint16_t bits) {
  uint32_t exponent = bits >> 10 & 0x1f, fraction = bits & 0x3ff;
  double size = exponent == 0x1f ? (fraction ? NAN : INFINITY)
                : exponent == 0  ? fraction * 0x1p-24
                                 : (double)((uint64_t)(fraction | 0x400) << exponent) * 0x1p-25;
  return bits & 0x8000 ? -size : size;
}

/* A varint ends with its one byte that is below 0x80. */
static uint64_t count_varints(uk_source *source, uint64_t at, uint64_t end) {
  uint64_t count = 0;
  while (at < end) {
    size_t length = (size_t)UK_MIN(end - at, UK_MAX_NAME);
    const unsigned char *bytes = (const unsigned char *)uk_source_peek(source, at, length);
    for (size_t i = 0; i < length; i++) count += bytes[i] < 0x80;
    at += length;
  }
  return count;
}

uint64_t uk_read_numbers(uk_arena *arena, uk_source *source, const uk_field *field, uint32_t tag, uk_numbers *list,
                         uint32_t most) {
  if (uk_field_wire(field) == UK_WIRE_VARINT) {
    if (list->count < most) UK_PUSH(arena, *list, (int64_t)field->varint);
    return 1;
  }
  uk_cursor packed = uk_open(source, field, NULL);
  if ((tag & 7) == UK_WIRE_VARINT) {
    uint64_t count = 0;
    for (; packed.at < packed.end && list->count < most; count++)
      UK_PUSH(arena, *list, (int64_t)uk_read_varint(&packed));
    return count + count_varints(source, packed.at, packed.end);
  }
  size_t width = (tag & 7) == UK_WIRE_FIXED32 ? 4 : 8;
  if ((packed.end - packed.at) % width != 0)
    uk_fail(source->arena->job, UNKNOT_UNREADABLE,
            "the file is damaged at byte %" PRIu64 ": a list of numbers ends in the middle of one", field->span.start);
  for (; packed.at < packed.end && list->count < most; packed.at += width)
    UK_PUSH(arena, *list, (int64_t)uk_little_endian(uk_source_peek(source, packed.at, width), width));
  return (field->value.end - field->value.start) / width;
}
