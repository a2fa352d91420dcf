/* The bare values of the text format: integers, floats, bools and enums. */
#include "wire/text_format.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Decimal, 0x hexadecimal or 0 octal. */
static bool read_magnitude(uk_bytes word, uint64_t *value) {
  bool is_hex = word.length > 2 && word.at[0] == '0' && uk_lower(word.at[1]) == 'x';
  uint64_t base = is_hex ? 16 : word.at[0] == '0' ? 8 : 10;
  *value = 0;
  for (size_t i = is_hex ? 2 : 0; i < word.length; i++) {
    char c = uk_lower(word.at[i]);
    uint64_t digit = uk_is_digit(c) ? (uint64_t)(c - '0') : uk_is_letter(c) ? (uint64_t)(c - 'a' + 10) : base;
    if (digit >= base || *value > (UINT64_MAX - digit) / base) return false;
    *value = *value * base + digit;
  }
  return true;
}

static bool read_integer(uk_bytes word, bool is_negative, ProtobufCType type, uint64_t *value) {
  bool is_signed = type != PROTOBUF_C_TYPE_UINT32 && type != PROTOBUF_C_TYPE_UINT64;
  uint64_t largest = type == PROTOBUF_C_TYPE_INT64 || type == PROTOBUF_C_TYPE_UINT64 ? UINT64_MAX : UINT32_MAX;
  if (is_signed) largest = largest / 2 + is_negative;
  if (!read_magnitude(word, value) || *value > largest || (is_negative && !is_signed && *value != 0)) return false;
  if (is_negative) *value = 0 - *value;
  return true;
}

static bool is_in_any_case(uk_bytes word, const char *words) {
  char lower[sizeof "infinityf"];
  if (word.length > sizeof lower) return false;
  for (size_t i = 0; i < word.length; i++) lower[i] = uk_lower(word.at[i]);
  return uk_bytes_among((uk_bytes){lower, word.length}, words);
}

/* strtod gets digits and an exponent, and no point, which it would read by the locale. */
static bool read_decimal(uk_bytes word, double *value) {
  enum { KEPT_DIGITS = 40, LARGEST_EXPONENT = 1000 * 1000 * 1000 };
  char plain[KEPT_DIGITS + sizeof "e-9223372036854775808"] = "0";
  size_t kept = 1, digits = 0, at = 0;
  int64_t scale = 0, exponent = 0;
  for (bool is_fraction = false; at < word.length; at++) {
    if (word.at[at] == '.' && !is_fraction) {
      is_fraction = true;
      continue;
    }
    if (!uk_is_digit(word.at[at])) break;
    digits++;
    scale += (kept == KEPT_DIGITS) - is_fraction;
    if (kept < KEPT_DIGITS && (kept > 1 || word.at[at] != '0')) plain[kept++] = word.at[at];
  }
  if (at + 1 < word.length && uk_lower(word.at[at]) == 'e') {
    char sign = word.at[++at];
    at += sign == '-' || sign == '+';
    if (at == word.length) return false;
    for (; at < word.length && uk_is_digit(word.at[at]); at++)
      exponent = UK_MIN(exponent * 10 + word.at[at] - '0', LARGEST_EXPONENT);
    if (sign == '-') exponent = -exponent;
  }
  (void)snprintf(plain + kept, sizeof plain - kept, "e%" PRId64, scale + exponent);
  *value = strtod(plain, NULL);
  return digits > 0 && at == word.length;
}

static bool read_float(uk_bytes word, bool is_negative, ProtobufCType type, uint64_t *bits) {
  double value = 0;
  if (!uk_is_letter(word.at[0])) {
    word.length -= uk_lower(word.at[word.length - 1]) == 'f';
    if (!read_decimal(word, &value)) return false;
  } else if (is_in_any_case(word, "inf inff infinity infinityf")) {
    value = INFINITY;
  } else if (is_in_any_case(word, "nan nanf")) {
    value = NAN;
  } else {
    return false;
  }
  if (is_negative) value = -value;
  float single = (float)value;
  uint32_t single_bits = 0;
  memcpy(&single_bits, &single, sizeof single);
  memcpy(bits, &value, sizeof value);
  if (type == PROTOBUF_C_TYPE_FLOAT) *bits = single_bits;
  return true;
}

static uint64_t enum_named(const ProtobufCEnumDescriptor *names, uk_bytes word) {
  for (unsigned i = 0; i < names->n_values; i++)
    if (uk_bytes_are(word, names->values[i].name)) return (uint64_t)names->values[i].value;
  return UK_UNKNOWN_ENUM;
}

uint64_t uk_text_scalar(uk_source *source, uk_span value, const ProtobufCFieldDescriptor *field) {
  bool is_negative = source->window[value.start] == '-';
  uk_bytes word =
      uk_text_at(source, (uk_span){uk_text_skip_blank(source, value.start + is_negative, value.end), value.end});
  uint64_t result = 0;
  const char *wanted = "a whole number that fits its type";
  switch (field->type) {
  case PROTOBUF_C_TYPE_FLOAT:
  case PROTOBUF_C_TYPE_DOUBLE:
    if (read_float(word, is_negative, field->type, &result)) return result;
    wanted = "a number";
    break;
  case PROTOBUF_C_TYPE_BOOL:
    if (!is_negative && uk_bytes_among(word, "true True t 1 false False f 0"))
      return uk_bytes_among(word, "true True t 1");
    wanted = "true or false";
    break;
  case PROTOBUF_C_TYPE_ENUM:
    if (!is_negative && (uk_is_letter(word.at[0]) || word.at[0] == '_')) return enum_named(field->descriptor, word);
    if (read_integer(word, is_negative, field->type, &result)) return result;
    wanted = "a name or a whole number";
    break;
  default:
    if (read_integer(word, is_negative, field->type, &result)) return result;
  }
  uk_text_fail(source, value.start,
               uk_format(source->arena, "%s takes %s, not %s", field->name, wanted,
                         uk_show(source->arena, uk_text_at(source, value))));
}
