/* Mutates protobuf field by field, and puts the enclosing lengths right. Changing bytes alone would almost never get
 * past the wire reader to the rules and the writers. */
#include "subject.h"

#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

enum { MOST_FIELDS = 4096, LARGEST = 1 << 16, NO_PARENT = -1 };

typedef struct field {
  size_t start, length_at, value, end; /* `length_at` is `value` if the field has no length */
  uint64_t tag;
  int parent;
} field;

typedef struct document {
  uint8_t *data;
  size_t size, capacity;
  field fields[MOST_FIELDS];
  int count;
} document;

static bool read_varint(const uint8_t *data, size_t *at, size_t end, uint64_t *value) {
  *value = 0;
  for (unsigned shift = 0; *at < end && shift < 64; shift += 7) {
    *value |= (uint64_t)(data[*at] & 0x7f) << shift;
    if (data[(*at)++] < 0x80) return true;
  }
  return false;
}

static bool read_field(const uint8_t *data, size_t at, size_t end, field *found) {
  uint64_t length = 0;
  found->start = at;
  if (!read_varint(data, &at, end, &found->tag) || found->tag < 8) return false;
  found->length_at = found->value = at;
  switch (found->tag & 7) {
  case 0:
    if (!read_varint(data, &at, end, &(uint64_t){0})) return false;
    break;
  case 1: length = 8; break;
  case 2:
    if (!read_varint(data, &at, end, &length)) return false;
    found->value = at;
    break;
  case 5: length = 4; break;
  default: return false;
  }
  found->end = at + length;
  return length <= end - at;
}

/* Lists the fields from `at` to `end`, or none if those bytes are no message. */
static void list_fields(document *self, size_t at, size_t end, int parent) {
  int before = self->count;
  for (field found = {.parent = parent}; at < end && self->count < MOST_FIELDS; at = found.end) {
    if (!read_field(self->data, at, end, &found)) {
      self->count = before;
      return;
    }
    self->fields[self->count++] = found;
  }
}

static void index_document(document *self) {
  self->count = 0;
  list_fields(self, 0, self->size, NO_PARENT);
  for (int i = 0; i < self->count; i++)
    if ((self->fields[i].tag & 7) == 2) list_fields(self, self->fields[i].value, self->fields[i].end, i);
}

static void splice(document *self, size_t start, size_t end, const uint8_t *bytes, size_t length) {
  memmove(self->data + start + length, self->data + end, self->size - end);
  memcpy(self->data + start, bytes, length);
  self->size += length - (end - start);
}

/* Replaces a stretch of the value of the field `within`. */
static void replace(document *self, int within, size_t start, size_t end, const uint8_t *bytes, size_t length) {
  size_t old_size = self->size, headroom = length;
  for (int i = within; i != NO_PARENT; i = self->fields[i].parent) headroom += 2;
  if (self->size + headroom > self->capacity) return;
  splice(self, start, end, bytes, length);
  for (int i = within; i != NO_PARENT; i = self->fields[i].parent) {
    const field *outer = &self->fields[i];
    uint8_t varint[10];
    size_t used = 0, rest = outer->end - outer->value + self->size - old_size;
    for (; rest > 0x7f; rest >>= 7) varint[used++] = (uint8_t)(rest | 0x80);
    varint[used++] = (uint8_t)rest;
    splice(self, outer->length_at, outer->value, varint, used);
  }
}

static uint64_t parent_tag(const document *self, const field *child) {
  return child->parent == NO_PARENT ? 0 : self->fields[child->parent].tag;
}

/* Prefers a field of the same kind of message as `like`: a node for a node, an output's name for an input's. */
static const field *pick_relative(const document *self, const field *like, uint64_t *state) {
  const field *other = NULL;
  for (int tries = 0; tries < 32; tries++) {
    other = &self->fields[choose(state, self->count)];
    if (parent_tag(self, other) == parent_tag(self, like)) break;
  }
  return other;
}

static void mutate_field(document *self, uint64_t *state) {
  static uint8_t held[LARGEST];
  int index = (int)choose(state, self->count);
  const field *chosen = &self->fields[index], *other = pick_relative(self, chosen, state);
  size_t whole = other->end - other->start, value = other->end - other->value;
  memcpy(held, self->data + other->start, whole);
  const uint8_t *held_value = held + whole - value;
  switch (choose(state, (chosen->tag & 7) == 2 ? 6 : 3)) {
  case 0: replace(self, chosen->parent, chosen->start, chosen->end, held, 0); break;
  case 1: replace(self, chosen->parent, chosen->start, chosen->start, held, whole); break;
  case 2: replace(self, chosen->parent, chosen->start, chosen->end, held, whole); break;
  case 3:
    value = chosen->end - chosen->value;
    memcpy(held, self->data + chosen->value, value);
    replace(self, index, chosen->value, chosen->end, held, LLVMFuzzerMutate(held, value, value + 16));
    break;
  default: replace(self, index, chosen->value, chosen->end, held_value, value);
  }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
  static document self;
  uint64_t state = seed;
  if (capacity > LARGEST / 2 || choose(&state, 4) == 0) return LLVMFuzzerMutate(data, size, capacity);
  self.data = data;
  self.size = size;
  self.capacity = capacity;
  for (uint32_t left = 1 + choose(&state, 3); left > 0; left--) {
    index_document(&self);
    if (self.count == 0) return LLVMFuzzerMutate(data, self.size, capacity);
    mutate_field(&self, &state);
  }
  return self.size;
}
