#include "extract/types.h"

static const uk_cut_element elements[] = {
    {"float32", 1, 1},        {"float", 1, 1},        {"float16", 10, 19}, {"bfloat16", 16, 14}, {"float64", 11, 2},
    {"double", 11, 2},        {"int8", 3, 6},         {"int16", 5, 5},     {"int32", 6, 3},      {"int64", 7, 9},
    {"uint8", 2, 4},          {"uint16", 4, 17},      {"uint32", 12, 22},  {"uint64", 13, 23},   {"bool", 9, 10},
    {"string", 8, 7},         {"int4", 22, 29},       {"uint4", 21, 30},   {"complex64", 14, 8}, {"complex128", 15, 18},
    {"float8e4m3fn", 17, 25}, {"float8e5m2", 19, 24}, {"qint8", 0, 11},    {"quint8", 0, 12},    {"qint32", 0, 13},
    {"resource", 0, 20},      {"variant", 0, 21},
};

const uk_cut_element *uk_cut_element_named(uk_bytes name) {
  for (size_t i = 0; i < UK_COUNT(elements); i++)
    if (uk_bytes_are(name, elements[i].name)) return &elements[i];
  return NULL;
}

static uint8_t number_of(const uk_cut_element *element, bool for_onnx) {
  return for_onnx ? element->onnx : element->tensorflow;
}

static _Noreturn void refuse(uk_arena *arena, const char *text, bool for_onnx) {
  uk_text names = {.arena = arena};
  for (size_t i = 0; i < UK_COUNT(elements); i++)
    if (number_of(&elements[i], for_onnx)) uk_print(&names, " %s", elements[i].name);
  uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT,
          "\"%s\" is no type: write one like float32[1,3], int64[batch,?] or bool[], with an element type from:%s",
          uk_show(arena, uk_bytes_of(text)), uk_text_string(&names));
}

/* Takes the text up to the next punctuation, without the spaces around it. */
static uk_bytes take_word(const char **rest) {
  *rest += strspn(*rest, " ");
  uk_bytes word = {*rest, strcspn(*rest, "[,] ")};
  *rest += word.length;
  *rest += strspn(*rest, " ");
  return word;
}

const uk_cut_type *uk_parse_type(uk_arena *arena, const char *text, bool for_onnx) {
  const char *rest = text;
  const uk_cut_element *element = uk_cut_element_named(take_word(&rest));
  if (!element || !number_of(element, for_onnx)) refuse(arena, text, for_onnx);
  uk_cut_type *type = UK_NEW(arena, uk_cut_type, 1);
  *type = (uk_cut_type){.element = *element, .has_shape = *rest == '['};
  if (!*rest) return type;
  for (char opener = '['; *rest == opener; opener = ',') {
    rest++;
    uk_bytes word = take_word(&rest);
    if (word.length == 0 && opener == '[' && *rest == ']') break;
    uk_dimension dimension = {.size = -1};
    uint64_t size = 0;
    if (uk_bytes_decimal(word, &size))
      dimension.size = (int64_t)size;
    else if (word.length > 0 && (uk_is_letter(word.at[0]) || word.at[0] == '_'))
      dimension.symbol = word;
    else if (!uk_bytes_among(word, "? -1"))
      refuse(arena, text, for_onnx);
    UK_PUSH(arena, type->shape, dimension);
  }
  if (!type->has_shape || strcmp(rest, "]") != 0) refuse(arena, text, for_onnx);
  return type;
}
