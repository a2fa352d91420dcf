/* base/mapping.h once more, linked in place of base/mapping.c: a call notes the field that it was asked to read.
 *
 * A record is {"always": FIELDS, "all": FIELDS}: what its function maps when each question is answered no, and when
 * yes. FIELDS gives the type for each key as JSON Schema does, but a record is {"record": INDEX or NAME}. */
#include "describe.h"

static struct {
  uk_arena *arena;
  cJSON *records, *fields;
  UK_LIST(uk_map *) maps; /* by record */
  bool answer;
} state;

/* The item of a list has no key. */
static cJSON *add_field(const char *key, const char *type) {
  cJSON *field = uk_json_add_object(state.arena, state.fields, key ? key : "items");
  if (type) uk_json_add_string(state.arena, field, "type", type);
  return field;
}

static void map_into(cJSON *fields, bool answer, void *record, uk_map *map) {
  cJSON *outer_fields = state.fields;
  bool outer_answer = state.answer;
  state.fields = fields;
  state.answer = answer;
  map(&(uk_mapper){.arena = state.arena}, record);
  state.fields = outer_fields;
  state.answer = outer_answer;
}

void describe_start(uk_arena *arena, cJSON *root) {
  state.arena = arena;
  state.records = uk_json_add_array(arena, root, "records");
}

uint32_t describe_record(void *record, uk_map *map) {
  uint32_t index = 0;
  while (index < state.maps.count && state.maps.at[index] != map) index++;
  if (index < state.maps.count) return index;
  UK_PUSH(state.arena, state.maps, map);
  cJSON *described = uk_json_add_object(state.arena, state.records, NULL);
  map_into(uk_json_add_object(state.arena, described, "always"), false, record, map);
  map_into(uk_json_add_object(state.arena, described, "all"), true, record, map);
  return index;
}

/* The header's functions write through these pointers. */
/* NOLINTBEGIN(readability-non-const-parameter) */
#define DESCRIBE(function, value_type, json_type)                                                                      \
  void function(uk_mapper *m, const char *key, value_type value) {                                                     \
    (void)m;                                                                                                           \
    (void)value;                                                                                                       \
    add_field(key, json_type);                                                                                         \
  }
DESCRIBE(uk_map_text, const char **, "string")
DESCRIBE(uk_map_nullable, const char **, "string null")
DESCRIBE(uk_map_uint32, uint32_t *, "integer")
DESCRIBE(uk_map_uint64, uint64_t *, "integer")
DESCRIBE(uk_map_double, double *, "number null")
DESCRIBE(uk_map_scalar, uk_scalar *, "integer string null")
/* NOLINTEND(readability-non-const-parameter) */

void uk_map_bool(uk_mapper *m, const char *key, bool *value) {
  (void)m;
  *value = state.answer;
  add_field(key, "boolean");
}

bool uk_map_is(const uk_mapper *m, const char *key, const char *text) {
  (void)m;
  cJSON *names = uk_json_get(uk_json_get(state.fields, key), "enum");
  uk_json_add_string(state.arena, names ? names : uk_json_add_array(state.arena, add_field(key, NULL), "enum"), NULL,
                     text);
  return false;
}

void uk_map_object(uk_mapper *m, const char *key, void *record, uk_map *map) {
  (void)m;
  uk_json_add_number(state.arena, add_field(key, NULL), "record", describe_record(record, map));
}

void uk_map_pointer(uk_mapper *m, const char *key, void *pointer, size_t size, uk_map *map) {
  (void)pointer;
  if (state.answer) uk_map_object(m, key, uk_alloc(state.arena, 1, size), map);
}

void uk_map_list(uk_mapper *m, const char *key, void *list, size_t size, uk_map *map, bool of_objects) {
  (void)m;
  (void)list;
  cJSON *field = add_field(key, "array");
  void *item = uk_alloc(state.arena, 1, size);
  if (of_objects)
    uk_json_add_number(state.arena, uk_json_add_object(state.arena, field, "items"), "record",
                       describe_record(item, map));
  else
    map_into(field, true, item, map);
}

bool uk_map_writes_list(const uk_mapper *m, const char *key, const char *item) {
  (void)m;
  cJSON *items = uk_json_add_object(state.arena, add_field(key, "array"), "items");
  uk_json_add_string(state.arena, items, uk_lower(*item) == *item ? "type" : "record", item);
  return false;
}

void uk_map_texts(uk_mapper *m, const char *key, uk_texts *texts) {
  (void)texts;
  (void)uk_map_writes_list(m, key, "string");
}

void uk_map_ids(uk_mapper *m, const char *key, uk_ids *ids) {
  (void)ids;
  (void)uk_map_writes_list(m, key, "integer");
}

bool uk_map_has(const uk_mapper *m, const char *key, bool is_set) {
  (void)m;
  (void)key;
  (void)is_set;
  return state.answer;
}

bool uk_map_flag(const uk_mapper *m, const char *key, bool *is_set) { return *is_set = uk_map_has(m, key, *is_set); }

bool uk_map_has_list(const uk_mapper *m, const char *key, bool *is_set) { return uk_map_flag(m, key, is_set); }

static _Noreturn void refuse_writing(const uk_mapper *m, const char *key) {
  uk_fail(m->arena->job, UNKNOT_UNSUPPORTED, "%s is written while reading", key ? key : "an item");
}

void uk_map_open(uk_mapper *m, const char *key, const char *bracket) { refuse_writing(m, key ? key : bracket); }

void uk_map_close(uk_mapper *m, const char *bracket) { refuse_writing(m, bracket); }

void uk_map_tree(uk_mapper *m, const char *key, const cJSON *tree) { refuse_writing(m, key ? key : tree->string); }
