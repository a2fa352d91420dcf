#include "extract/types.h"

#include "extract/ops.h"

static uk_element element_named(uk_bytes name) {
  static const struct {
    const char *name;
    uk_element element;
  } other_names[] = {{"float", UK_FLOAT32},
                     {"double", UK_FLOAT64},
                     {"float8e4m3fn", UK_FLOAT8_E4M3FN},
                     {"float8e5m2", UK_FLOAT8_E5M2}};
  for (size_t i = 0; i < UK_COUNT(other_names); i++)
    if (uk_bytes_are(name, other_names[i].name)) return other_names[i].element;
  return uk_element_named(name);
}

static _Noreturn void refuse(uk_arena *arena, const uk_model *model, const char *text) {
  uk_text names = {.arena = arena};
  for (uk_element element = UK_FLOAT32; element < UK_ELEMENT_COUNT; element++)
    if (model->format->extract->has_element(element)) uk_print(&names, " %s", uk_element_name(element));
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

const uk_type *uk_parse_type(uk_arena *arena, uk_model *model, const char *text) {
  const char *rest = text;
  uk_element element = element_named(take_word(&rest));
  if (!element || !model->format->extract->has_element(element)) refuse(arena, model, text);
  uk_type *type = UK_NEW(arena, uk_type, 1);
  *type = (uk_type){.kind = UK_TENSOR, .element = (uint8_t)element, .has_rank = *rest == '['};
  if (!*rest) return type;
  UK_LIST(uk_size) dims = {0};
  for (char opener = '['; *rest == opener; opener = ',') {
    rest++;
    uk_bytes word = take_word(&rest);
    if (word.length == 0 && opener == '[' && *rest == ']') break;
    uk_size size = UK_SIZE_UNKNOWN;
    uint64_t number = 0;
    if (uk_bytes_decimal(word, &number))
      size = (uk_size)number;
    else if (word.length > 0 && (uk_is_letter(word.at[0]) || word.at[0] == '_'))
      size = uk_size_tagged(UK_SIZE_IS_NAME, uk_intern(&model->names, word));
    else if (!uk_bytes_among(word, "? -1"))
      refuse(arena, model, text);
    UK_PUSH(arena, dims, size);
  }
  if (!type->has_rank || strcmp(rest, "]") != 0) refuse(arena, model, text);
  type->dims = dims.at;
  type->rank = dims.count;
  return type;
}
