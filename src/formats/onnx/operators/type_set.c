#include "formats/onnx/operators/type_set.h"

#define BIT(element) (1U << (element))

/* The same words as in scripts/facts/onnx_tables.py. */
static const struct {
  const char *prefix, *plural;
  uint8_t wrappers[2]; /* uk_type_kind, outermost first */
  uint8_t key;         /* of the map among them */
} forms[UK_ONNX_FORM_COUNT] = {
    [UK_ONNX_OF_TENSOR] = {"", "", {0}, 0},
    [UK_ONNX_OF_SPARSE] = {"sparse:", "a sparse tensor of ", {0}, 0},
    [UK_ONNX_OF_SEQUENCE] = {"seq:", "a sequence of ", {UK_SEQUENCE}, 0},
    [UK_ONNX_OF_OPTIONAL] = {"optional:", "an optional of ", {UK_OPTIONAL}, 0},
    [UK_ONNX_OF_OPTIONAL_SEQUENCE] = {"optional_seq:", "an optional sequence of ", {UK_OPTIONAL, UK_SEQUENCE}, 0},
    [UK_ONNX_OF_INT_MAP] = {"int_map:", "a map from int64 to ", {UK_MAP}, UK_INT64},
    [UK_ONNX_OF_STRING_MAP] = {"string_map:", "a map from string to ", {UK_MAP}, UK_STRING},
    [UK_ONNX_OF_INT_MAPS] = {"int_maps:", "a sequence of maps from int64 to ", {UK_SEQUENCE, UK_MAP}, UK_INT64},
    [UK_ONNX_OF_STRING_MAPS] = {"string_maps:", "a sequence of maps from string to ", {UK_SEQUENCE, UK_MAP}, UK_STRING},
};

static const struct {
  const char *word, *shown;
  uint32_t elements;
} groups[] = {
    {"floats", NULL, BIT(UK_FLOAT16) | BIT(UK_FLOAT32) | BIT(UK_FLOAT64)},
    {"ints", "int8 to int64", BIT(UK_INT8) | BIT(UK_INT16) | BIT(UK_INT32) | BIT(UK_INT64)},
    {"uints", "uint8 to uint64", BIT(UK_UINT8) | BIT(UK_UINT16) | BIT(UK_UINT32) | BIT(UK_UINT64)},
    {"complex", NULL, BIT(UK_COMPLEX64) | BIT(UK_COMPLEX128)},
    {"float8s", "float8",
     BIT(UK_FLOAT8_E4M3FN) | BIT(UK_FLOAT8_E4M3FNUZ) | BIT(UK_FLOAT8_E5M2) | BIT(UK_FLOAT8_E5M2FNUZ)},
};

uk_onnx_plain_type uk_onnx_plain(uk_type type) {
  if (type.kind == UK_TENSOR) return (uk_onnx_plain_type){UK_ONNX_OF_TENSOR, type.element};
  if (type.kind == UK_SPARSE_TENSOR) return (uk_onnx_plain_type){UK_ONNX_OF_SPARSE, type.element};
  uint8_t wrappers[2] = {0}, key = 0;
  for (size_t depth = 0; depth < UK_COUNT(wrappers) && uk_type_has_item(type); depth++, type = *type.item) {
    wrappers[depth] = type.kind;
    if (type.kind != UK_MAP) continue;
    key = type.element;
    if (!key) return (uk_onnx_plain_type){UK_ONNX_FORM_UNKNOWN, 0};
  }
  if (type.kind == UK_NO_TYPE) return (uk_onnx_plain_type){UK_ONNX_FORM_UNKNOWN, 0};
  for (uint8_t form = UK_ONNX_OF_SEQUENCE; type.kind == UK_TENSOR && form < UK_ONNX_FORM_COUNT; form++)
    if (memcmp(wrappers, forms[form].wrappers, sizeof wrappers) == 0 && key == forms[form].key)
      return (uk_onnx_plain_type){form, type.element};
  return (uk_onnx_plain_type){UK_ONNX_FORM_COUNT, 0};
}

bool uk_onnx_types_differ(uk_onnx_plain_type a, uk_onnx_plain_type b) {
  if (a.form == UK_ONNX_FORM_UNKNOWN || b.form == UK_ONNX_FORM_UNKNOWN) return false;
  return a.form != b.form || (a.element && b.element && a.element != b.element);
}

uk_type uk_onnx_type_of(uk_arena *arena, uk_onnx_plain_type plain) {
  if (plain.form >= UK_ONNX_FORM_COUNT) return (uk_type){0};
  uk_type type = {.kind = plain.form == UK_ONNX_OF_SPARSE ? UK_SPARSE_TENSOR : UK_TENSOR, .element = plain.element};
  for (size_t depth = UK_COUNT(forms[0].wrappers); depth-- > 0;) {
    uint8_t kind = forms[plain.form].wrappers[depth];
    if (!kind) continue;
    uk_type *item = UK_NEW(arena, uk_type, 1);
    *item = type;
    type = (uk_type){.kind = kind, .element = kind == UK_MAP ? forms[plain.form].key : 0, .item = item};
  }
  return type;
}

const char *uk_onnx_show_plain(uk_arena *arena, uk_onnx_plain_type type) {
  if (type.form >= UK_ONNX_FORM_COUNT) return "another kind of value";
  if (!type.element) return uk_format(arena, "%s%s", forms[type.form].plural, type.form ? "any type" : "a tensor");
  return uk_format(arena, "%s%s", forms[type.form].plural, uk_element_name(type.element));
}

uk_bytes uk_onnx_take_until(uk_bytes *text, char separator) {
  const char *found = memchr(text->at, separator, text->length);
  uk_bytes head = {text->at, found ? (size_t)(found - text->at) : text->length};
  *text = uk_bytes_from(*text, head.length + (found != NULL));
  return head;
}

static uint32_t elements_named(uk_bytes word) {
  for (size_t i = 0; i < UK_COUNT(groups); i++)
    if (uk_bytes_are(word, groups[i].word)) return groups[i].elements;
  return BIT(uk_element_named(word));
}

uk_onnx_type_set uk_onnx_read_type_set(uk_bytes text) {
  uk_onnx_type_set set = {0};
  while (text.length > 0) {
    uk_bytes part = uk_onnx_take_until(&text, ';');
    size_t form = UK_ONNX_FORM_COUNT - 1;
    while (!uk_bytes_start(part, forms[form].prefix)) form--;
    part = uk_bytes_from(part, strlen(forms[form].prefix));
    while (part.length > 0) set.elements[form] |= elements_named(uk_onnx_take_until(&part, ','));
  }
  return set;
}

bool uk_onnx_set_admits(const uk_onnx_type_set *set, uk_onnx_plain_type type) {
  if (type.form >= UK_ONNX_FORM_COUNT) return type.form == UK_ONNX_FORM_UNKNOWN;
  return (set->elements[type.form] & (type.element ? BIT(type.element) : UINT32_MAX)) != 0;
}

uk_onnx_plain_type uk_onnx_set_decides(const uk_onnx_type_set *set) {
  uk_onnx_plain_type common = {UK_ONNX_FORM_UNKNOWN, 0};
  for (size_t form = 0; form < UK_ONNX_FORM_COUNT; form++) {
    uint32_t elements = set->elements[form];
    if (!elements) continue;
    if (common.form != UK_ONNX_FORM_UNKNOWN) return (uk_onnx_plain_type){UK_ONNX_FORM_UNKNOWN, 0};
    common = (uk_onnx_plain_type){(uint8_t)form, elements & (elements - 1) ? 0 : (uint8_t)__builtin_ctz(elements)};
  }
  return common;
}

static void put_elements(uk_text *text, uint32_t elements) {
  static const uk_element first[] = {UK_FLOAT16, UK_BFLOAT16, UK_FLOAT32, UK_FLOAT64,
                                     UK_INT8,    UK_INT16,    UK_INT32,   UK_INT64};
  const char *words[UK_ELEMENT_COUNT];
  size_t count = 0;
  for (size_t i = 0; i < UK_COUNT(first) + UK_INT2; i++) {
    uk_element element = i < UK_COUNT(first) ? first[i] : (uk_element)(i - UK_COUNT(first) + 1);
    if (!(elements & BIT(element))) continue;
    words[count] = uk_element_name(element);
    for (size_t g = 0; g < UK_COUNT(groups); g++) {
      if (!groups[g].shown || !(groups[g].elements & BIT(element)) || (groups[g].elements & ~elements)) continue;
      words[count] = groups[g].shown;
      elements &= ~groups[g].elements;
    }
    elements &= ~BIT(element);
    count++;
  }
  for (size_t i = 0; i < count; i++) uk_print(text, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " or ", words[i]);
}

const char *uk_onnx_show_type_set(uk_arena *arena, const uk_onnx_type_set *set) {
  uk_text text = {.arena = arena};
  uint32_t before = 0;
  for (size_t form = 0; form < UK_ONNX_FORM_COUNT; form++) {
    uint32_t elements = set->elements[form];
    if (!elements) continue;
    uk_print(&text, "%s%s", before ? "; or " : "", forms[form].plural);
    if (elements == before && (elements & (elements - 1)))
      uk_put(&text, "the same");
    else
      put_elements(&text, elements);
    before = elements;
  }
  return uk_text_string(&text);
}
