/* Tensors: their names, and where their external data is said to be. */
#include "formats/onnx/onnx.h"
#include "wire/message.h"

uint32_t uk_onnx_element_bits(uint64_t data_type) {
  static const uint8_t bits[] = {0,  32,  8,  8, 16, 16, 32, 64, 0, 8, 16, 64, 32, 64,
                                 64, 128, 16, 8, 8,  8,  8,  4,  4, 4, 8,  2,  2};
  return data_type < UK_COUNT(bits) ? bits[data_type] : 0;
}

static bool is_separator(char c) { return c == '/' || c == '\\'; }

/* Resolves "." and ".." from the text alone. Gives 0 for a location that is absolute, climbs out or holds a NUL.
 * A backslash counts as a separator in that test, since the model may be run on Windows. */
static uk_name normalise(uk_model *model, uk_arena *scratch, uk_bytes location) {
  bool has_drive =
      location.length > 2 && uk_is_letter(location.at[0]) && location.at[1] == ':' && is_separator(location.at[2]);
  if (is_separator(location.at[0]) || has_drive || memchr(location.at, 0, location.length)) return 0;
  uk_text path = {.arena = scratch};
  for (size_t start = 0, end = 0; start < location.length; start = end + 1) {
    for (end = start; end < location.length && !is_separator(location.at[end]);) end++;
    uk_bytes part = {location.at + start, end - start};
    if (uk_bytes_are(part, "..")) {
      if (path.count == 0) return 0;
      while (path.count > 0 && !is_separator(path.at[--path.count])) continue;
    } else if (part.length > 0 && !uk_bytes_are(part, ".")) {
      if (path.count > 0) uk_append(&path, (uk_bytes){part.at - 1, 1});
      uk_append(&path, part);
    }
  }
  return uk_intern(&model->names, path.count ? uk_text_bytes(&path) : uk_bytes_of("."));
}

static void note_fault(uk_model *model, uk_external *external, uk_external_fault fault, uk_bytes detail) {
  if (external->fault) return;
  external->fault = fault;
  external->detail = uk_intern(&model->names, detail);
}

static void read_entry(uk_model *model, const Uk__Onnx__StringPair *entry, uk_external *external, uint64_t *length) {
  uk_bytes key = uk_binary_bytes(entry->key), value = uk_binary_bytes(entry->value);
  if (uk_bytes_are(key, "location")) {
    external->location = uk_intern(&model->names, value);
  } else if (uk_bytes_are(key, "offset") || uk_bytes_are(key, "length")) {
    if (!uk_bytes_decimal(value, key.at[0] == 'o' ? &external->offset : length))
      note_fault(model, external, UK_EXTERNAL_BAD_NUMBER, value);
  } else if (!uk_bytes_are(key, "checksum") && !uk_bytes_start(key, "prepacked")) { /* ONNX Runtime writes the latter */
    note_fault(model, external, UK_EXTERNAL_UNKNOWN_KEY, key);
  }
}

/* The product of the dimensions, or UINT64_MAX once one is negative or it overflows. */
static uint64_t multiply(uint64_t product, uint64_t factor) {
  return product > INT64_MAX || factor > INT64_MAX || __builtin_mul_overflow(product, factor, &product) ? UINT64_MAX
                                                                                                        : product;
}

static bool is_inline_data(const uk_field *field) {
  uint32_t number = uk_field_number(field);
  return number >= 4 && number <= 11 && number != 8 && field->value.end > field->value.start;
}

uk_external uk_onnx_describe_external(uk_model *model, uk_span span) {
  uk_external external = {.span = span};
  uk_cursor cursor = uk_open_at(&model->source, span, NULL);
  uk_arena *scratch = uk_arena_new(model->arena->job);
  uint64_t elements = 1, data_type = 0, length = 0;
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag == ONNX_TENSOR_TYPE) data_type = field.varint;
    if (field.tag == ONNX_TENSOR_DIM) elements = multiply(elements, field.varint);
    if (field.tag == ONNX_TENSOR_PACKED_DIMS)
      for (uk_cursor dims = uk_enter(&cursor, &field); dims.at < dims.end;)
        elements = multiply(elements, uk_read_varint(&dims));
    if (field.tag == ONNX_TENSOR_EXTERNAL_DATA)
      read_entry(model, uk_decode(scratch, &model->source, &field, &uk__onnx__string_pair__descriptor), &external,
                 &length);
    if (is_inline_data(&field)) note_fault(model, &external, UK_EXTERNAL_INLINE_TOO, uk_bytes_of(""));
  }

  /* A type newer than our table has no known width: trust its length. */
  uint32_t width = uk_onnx_element_bits(data_type);
  uint64_t bits = multiply(elements, width);
  external.size = width ? bits / 8 + (bits % 8 != 0) : length;
  if (bits > INT64_MAX || data_type == 0 || data_type == 8) {
    note_fault(model, &external, UK_EXTERNAL_BAD_SIZE, uk_bytes_of(""));
  } else if (length != 0 && length != external.size) {
    note_fault(model, &external, UK_EXTERNAL_WRONG_LENGTH, uk_bytes_of(uk_counted(scratch, length, "byte")));
  }
  if (external.location) external.path = normalise(model, scratch, uk_name_bytes(model, external.location));
  if (!external.path) external.fault = external.location ? UK_EXTERNAL_OUTSIDE : UK_EXTERNAL_NO_LOCATION;
  uk_arena_free(scratch);
  return external;
}

uk_named uk_onnx_read_tensor(uk_model *model, const uk_field *tensor, uint32_t scope, uint32_t node) {
  uk_named named = {0};
  bool is_external = false;
  uk_cursor cursor = uk_open(&model->source, tensor, NULL);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag == ONNX_TENSOR_DATA_LOCATION) is_external = field.varint == 1;
    if (field.tag == ONNX_TENSOR_NAME) named = (uk_named){uk_intern_field(model, &field), field.span};
  }
  if (!is_external) return named;
  uk_external external = uk_onnx_describe_external(model, tensor->span);
  external.scope = scope;
  external.node = node;
  external.value = node == UK_NONE && model->scopes.at[scope].kind != UK_SCOPE_FUNCTION ? model->values.count : UK_NONE;
  external.tensor = named.name;
  uk_add_weight(model, 3);
  UK_PUSH(model->arena, model->externals, external);
  return named;
}

void uk_onnx_list_side_files(uk_model *model) {
  uk_name_marks listed = {.arena = uk_arena_new(model->arena->job)};
  for (uint32_t i = 0; i < model->externals.count; i++) {
    uk_name path = model->externals.at[i].path;
    if (path && !uk_name_mark(&listed, path, 1))
      UK_PUSH(model->arena, model->side_files, uk_name_bytes(model, path).at);
  }
  uk_arena_free(listed.arena);
}
