/* The numbers of a repeated binary field, packed or not. */
#ifndef UK_WIRE_NUMBERS_H
#define UK_WIRE_NUMBERS_H

#include "wire/cursor.h"

/* The bits of each number: a varint's value, or those of a float or a double. */
typedef UK_LIST(int64_t) uk_numbers;

static inline bool uk_field_repeats(const uk_field *field, uint32_t tag) {
  return field->tag == tag || field->tag == UK_PACKED(tag);
}

/* Appends the numbers of a field that repeats `tag`, until the list has `most`. Returns how many the field holds. */
uint64_t uk_read_numbers(uk_arena *arena, uk_source *source, const uk_field *field, uint32_t tag, uk_numbers *list,
                         uint32_t most);

/* `length` bytes, at most eight, the lowest first. */
uint64_t uk_little_endian(const char *bytes, size_t length);
double uk_float_from_bits(uint32_t bits);
double uk_double_from_bits(uint64_t bits);
double uk_half_from_bits(uint16_t bits);

#endif
