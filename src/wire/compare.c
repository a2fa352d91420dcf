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

static bool same_fields(uk_cursor a, uk_cursor b, uint32_t ignored, uint32_t depth) {
  uk_arena *scratch = uk_arena_new(a.source->arena->job);
  entries left = sorted_fields(scratch, a, ignored), right = sorted_fields(scratch, b, ignored);
  bool same = left.count == right.count;
  for (uint32_t i = 0; same && i < left.count; i++) {
    const uk_field *one = &left.at[i].field, *other = &right.at[i].field;
    same = one->tag == other->tag && uk_bytes_equal(left.at[i].key, right.at[i].key) &&
           same_value(a.source, one, other, uk_schema_of_field(a.schema, uk_field_number(one)), 0, depth + 1);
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
