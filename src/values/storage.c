#include "values/storage.h"

#include "values/ops.h"
#include "wire/numbers.h"
#include "wire/text_format.h"

uk_store *uk_store_new(uk_arena *arena, uk_model *model) {
  uk_store *self = UK_NEW(arena, uk_store, 1);
  *self = (uk_store){.arena = arena, .model = model};
  uk_names_init(&self->paths, arena);
  UK_PUSH(arena, self->files, (uk_stored_file){"", "it names no side file", 0});
  return self;
}

static const char *fault_of_file(const unknot_source *source, const char *location, uint64_t *size) {
  if (!source->side_file || !source->read_side_file) return "was not given";
  switch (source->side_file(source->context, location, size)) {
  case UNKNOT_SIDE_FILE_REGULAR:
  case UNKNOT_SIDE_FILE_LINKED:
  case UNKNOT_SIDE_FILE_HARD_LINKED: return NULL;
  case UNKNOT_SIDE_FILE_MISSING: return "is missing";
  case UNKNOT_SIDE_FILE_LINKED_OUT: return "is behind a link out of the model's folder";
  case UNKNOT_SIDE_FILE_OTHER: return "is not a regular file";
  default: return "could not be looked at";
  }
}

uk_stored_file uk_store_file(uk_store *self, uk_bytes location) {
  uk_name path = uk_intern(&self->paths, location);
  if (path < self->files.count) return self->files.at[path];
  uk_stored_file file = {.location = uk_names_bytes(&self->paths, path).at};
  const char *fault = fault_of_file(&self->model->source.from, file.location, &file.size);
  if (fault) file.obstacle = uk_format(self->arena, "its side file \"%s\" %s", uk_show(self->arena, location), fault);
  UK_PUSH(self->arena, self->files, file);
  return file;
}

uk_storage uk_storage_of(uk_model *model, uk_element element, uint64_t count) {
  uk_storage self = {.model = model, .element = element, .count = count, .holds_strings = element == UK_STRING};
  if (element == UK_COMPLEX64 || element == UK_COMPLEX128) {
    self.element = element == UK_COMPLEX64 ? UK_FLOAT32 : UK_FLOAT64;
    self.count *= 2;
  }
  if (self.holds_strings) self.element = UK_UINT8;
  if (count > UINT64_MAX / 256) self.obstacle = "its shape gives no size";
  if (!uk_element_bits(self.element)) self.obstacle = "its type is not one of numbers or strings that unknot knows";
  if (__BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__) self.obstacle = "weights are read only on little-endian processors";
  return self;
}

uint64_t uk_storage_size(const uk_storage *self) { return (self->count * uk_element_bits(self->element) + 7) / 8; }

bool uk_field_lists(const uk_source *source, const uk_field *field, uint32_t tag) {
  return source->text ? uk_field_number(field) == tag >> 3 : uk_field_repeats(field, tag);
}

static uint64_t length_of(uk_source *source, const uk_field *field) {
  return source->text ? uk_text_decoded_length(source, field->value) : field->value.end - field->value.start;
}

static void store_in_span(uk_storage *self, uk_arena *arena, uk_span span) {
  UK_PUSH(arena, self->extents, (uk_extent){NULL, span.start, span.end - span.start});
}

void uk_store_in_field(uk_storage *self, uk_arena *arena, uk_cursor fields, uint32_t tag) {
  uk_field field;
  if (self->obstacle) return;
  if (self->holds_strings || !uk_find_last(fields, tag, &field) ||
      length_of(fields.source, &field) != uk_storage_size(self)) {
    self->obstacle = UK_VIOLATION_DATA;
  } else if (fields.source->text) {
    self->form = UK_IN_STRINGS;
    self->fields = fields;
    self->tag = tag;
  } else {
    store_in_span(self, arena, field.value);
  }
}

static void measure_strings(uk_storage *self) {
  uk_cursor fields = self->fields;
  self->form = UK_IN_STRINGS;
  self->count = 0;
  for (uk_field field; uk_next(&fields, &field);)
    if (field.tag == self->tag) self->count += sizeof(uint32_t) + length_of(fields.source, &field);
}

void uk_store_in_list(uk_storage *self, uk_arena *arena, uk_cursor fields, uint32_t tag) {
  if (self->obstacle) return;
  self->form = UK_IN_NUMBERS;
  self->fields = fields;
  self->tag = tag;
  if (self->holds_strings) measure_strings(self);
  if (self->holds_strings || fields.source->text || (tag & 7) == UK_WIRE_VARINT) return;
  /* One packed field of floats is as good as raw data. */
  uk_field field, packed = {0};
  while (uk_next(&fields, &field)) {
    if (!uk_field_repeats(&field, tag)) continue;
    if (packed.tag || field.tag == tag) return;
    packed = field;
  }
  if (!packed.tag || length_of(fields.source, &packed) != uk_storage_size(self)) return;
  self->form = UK_IN_EXTENTS;
  store_in_span(self, arena, packed.value);
}

void uk_store_in_side_file(uk_storage *self, uk_arena *arena, uk_stored_file file, uint64_t offset) {
  if (!self->obstacle) self->obstacle = file.obstacle;
  if (self->obstacle) return;
  uint64_t size = uk_storage_size(self);
  if (offset > file.size || size > file.size - offset)
    self->obstacle = uk_format(arena, "its side file \"%s\" is too short", uk_show(arena, uk_bytes_of(file.location)));
  else
    UK_PUSH(arena, self->extents, (uk_extent){file.location, offset, size});
}
