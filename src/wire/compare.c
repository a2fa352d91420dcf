#include "wire/compare.h"

#include "base/limits.h"
#include "wire/text_format.h"

typedef struct entry {
  uk_field field;
  uk_bytes key; /* of a map entry or an attribute, or in text, the name of a field that the schema lacks */
} entry;
typedef UK_LIST(entry) entries;

/* In our schemas, the messages that are looked up by their first field are map entries and attributes. */
static bool is_keyed(uk_schema *schema) {
  return schema && (strstr(schema->short_name, "MapEntry") || strcmp(schema->short_name, "AttributeProto") == 0);
}

static int compare_entries(const void *left, const void *right) {
  const entry *a = left, *b = right;
  int order = UK_COMPARE(uk_field_number(&a->field), uk_field_number(&b->field));
  if (!order) order = uk_bytes_compare(a->key, b->key);
  return order ? order : UK_COMPARE(a->field.span.start, b->field.span.start);
}

static entries sorted_fields(uk_arena *arena, uk_cursor cursor, uint32_t ignored) {
  entries list = {0};
  for (entry next; uk_next(&cursor, &next.field);) {
    uint32_t number = uk_field_number(&next.field);
    uk_schema *inner = uk_schema_of_field(cursor.schema, number);
    if (ignored && number == ignored) continue;
    next.key = number ? uk_bytes_of("") : uk_text_at(cursor.source, cursor.name);
    if (uk_field_wire(&next.field) == UK_WIRE_LENGTH && is_keyed(inner))
      next.key = uk_bytes_copy(arena, uk_find_bytes(uk_open(cursor.source, &next.field, inner), UK_LENGTH(1)));
    UK_PUSH(arena, list, next);
  }
  UK_SORT(list, compare_entries);
  return list;
}

static bool same_value(uk_source *source, const uk_field *a, const uk_field *b, uk_schema *schema, uint32_t ignored,
                       uint32_t depth);

/* Whether a binary field is part of a list of numbers, which may be packed, or not, or both in turn. */
static bool lists_numbers(const uk_cursor *holder, const uk_field *field) {
  const ProtobufCFieldDescriptor *known =
      holder->source->text || !holder->schema
          ? NULL
          : protobuf_c_message_descriptor_get_field(holder->schema, uk_field_number(field));
  if (!known || known->label != PROTOBUF_C_LABEL_REPEATED || known->type >= PROTOBUF_C_TYPE_STRING) return false;
  uint32_t wire = known->type == PROTOBUF_C_TYPE_FLOAT    ? UK_WIRE_FIXED32
                  : known->type == PROTOBUF_C_TYPE_DOUBLE ? UK_WIRE_FIXED64
                                                          : UK_WIRE_VARINT;
  return uk_field_wire(field) == UK_WIRE_LENGTH || uk_field_wire(field) == wire;
}

/* Steps to the next entry that holds anything, or returns NULL. */
static entry *next_entry(const uk_cursor *holder, const entries *list, uint32_t *at) {
  for (; *at < list->count; ++*at) {
    const uk_field *field = &list->at[*at].field;
    if (field->value.start < field->value.end || !lists_numbers(holder, field)) return &list->at[*at];
  }
  return NULL;
}

/* Compares the bytes that both have, and takes them off both. */
static bool take_same_numbers(uk_source *source, uk_span *a, uk_span *b) {
  uint64_t length = UK_MIN(a->end - a->start, b->end - b->start);
  a->start += length;
  b->start += length;
  return uk_source_equal(source, (uk_span){a->start - length, a->start}, (uk_span){b->start - length, b->start});
}

static bool same_fields(uk_cursor a, uk_cursor b, uint32_t ignored, uint32_t depth) {
  uk_arena *scratch = uk_arena_new(a.source->arena->job);
  entries left = sorted_fields(scratch, a, ignored), right = sorted_fields(scratch, b, ignored);
  bool same = true;
  for (uint32_t i = 0, j = 0; same;) {
    entry *first = next_entry(&a, &left, &i), *second = next_entry(&b, &right, &j);
    same = !first == !second;
    if (!first || !second) break;
    uk_field *one = &first->field, *other = &second->field;
    if (lists_numbers(&a, one) && lists_numbers(&b, other)) {
      same = uk_field_number(one) == uk_field_number(other) && take_same_numbers(a.source, &one->value, &other->value);
      continue;
    }
    same = one->tag == other->tag && uk_bytes_equal(first->key, second->key) &&
           same_value(a.source, one, other, uk_schema_of_field(a.schema, uk_field_number(one)), 0, depth + 1);
    i++, j++;
  }
  uk_arena_free(scratch);
  return same;
}

static bool same_strings(uk_source *source, uk_span a, uk_span b) {
  uk_arena *scratch = uk_arena_new(source->arena->job);
  uk_bytes first = uk_bytes_copy(scratch, uk_text_decode(source, a));
  bool same = uk_bytes_equal(first, uk_text_decode(source, b));
  uk_arena_free(scratch);
  return same;
}

static bool same_value(uk_source *source, const uk_field *a, const uk_field *b, uk_schema *schema, uint32_t ignored,
                       uint32_t depth) {
  if (uk_source_equal(source, a->value, b->value)) return true;
  bool message = uk_field_may_be_message(source, a);
  if (uk_field_wire(a) != UK_WIRE_LENGTH || message != uk_field_may_be_message(source, b)) return false;
  if (!message) return same_strings(source, a->value, b->value);
  /* Binary bytes that no schema describes may be weights, and can only be compared as they are. */
  if (depth == UK_MAX_NESTING || (!source->text && (!schema || schema->n_fields == 0))) return false;
  return same_fields(uk_open(source, a, schema), uk_open(source, b, schema), ignored, depth);
}

typedef struct comparison {
  uk_source *source;
  uk_field first, second;
  uk_schema *schema;
  uint32_t ignored;
  bool same;
} comparison;

static void compare(uk_job *job, void *argument) {
  (void)job;
  comparison *self = argument;
  self->same = same_value(self->source, &self->first, &self->second, self->schema, self->ignored, 0);
}

bool uk_same_message(uk_source *source, uk_span a, uk_span b, uk_schema *schema, uint32_t ignored) {
  comparison self = {source, uk_field_at(source, a), uk_field_at(source, b), schema, ignored, false};
  return uk_try(source->arena->job, compare, &self) && self.same;
}
