/* The syntax of TensorFlow's node names and inputs. */
#include "formats/tensorflow/tensorflow.h"

static bool is_port(uk_bytes text) {
  for (size_t i = 0; i < text.length; i++)
    if (!uk_is_digit(text.at[i])) return false;
  return text.length > 0;
}

/* Splits off what comes before the first colon. Returns whether there was one. */
static bool split(uk_bytes *rest, uk_bytes *head) {
  const char *colon = memchr(rest->at, ':', rest->length);
  *head = (uk_bytes){rest->at, colon ? (size_t)(colon - rest->at) : rest->length};
  *rest = uk_bytes_from(*rest, head->length + (colon != NULL));
  return colon != NULL;
}

uk_tf_input uk_tf_parse_input(uk_bytes text, bool in_function) {
  uk_tf_input input = {.is_control = text.length > 0 && text.at[0] == '^'};
  uk_bytes rest = uk_bytes_from(text, input.is_control);
  if (!split(&rest, &input.producer)) {
    input.is_well_formed = true;
  } else if (!in_function) {
    input.has_index = true;
    input.is_well_formed = !input.is_control && is_port(rest);
  } else {
    input.has_index = split(&rest, &input.output);
    input.names_output = !is_port(input.output);
    input.is_well_formed = input.output.length > 0 && (!input.has_index || (input.names_output && is_port(rest)));
  }
  uint64_t index = 0;
  if (input.has_index) input.index = uk_bytes_decimal(rest, &index) && index < INT32_MAX ? (uint32_t)index : INT32_MAX;
  input.is_well_formed &= input.producer.length > 0 && input.producer.at[0] != '^';
  return input;
}

/* Letters, digits, '.', '_', '/' and '-'. Without branches, so that the compiler takes many bytes at a time. */
static bool has_only_usual_characters(uk_bytes name) {
  unsigned char others = 0;
  for (size_t i = 0; i < name.length; i++) {
    unsigned char c = (unsigned char)name.at[i], letter = (unsigned char)((c | 0x20) - 'a'),
                  low = (unsigned char)(c - '-');
    others |= (unsigned char)((letter > 'z' - 'a') & (low > '9' - '-') & (c != '_'));
  }
  return !others;
}

bool uk_tf_is_valid_name(uk_bytes name, bool in_function) {
  if (has_only_usual_characters(name)) name.length = UK_MIN(name.length, 1);
  bool starts_part = true;
  for (size_t i = 0; i < name.length; i++) {
    char c = name.at[i];
    bool may_start = uk_is_letter(c) || uk_is_digit(c) || c == '.' || (c == '_' && i == 0 && in_function);
    if (!may_start && (starts_part || (c != '_' && c != '/' && c != '-' && c != '>'))) return false;
    starts_part = c == '>';
  }
  return !starts_part;
}
