#include "base/json.h"

#include "base/printable.h"

static cJSON *add(uk_arena *arena, cJSON *parent, const char *key, int type) {
  cJSON *item = UK_NEW(arena, cJSON, 1);
  item->type = type;
  if (parent && key)
    cJSON_AddItemToObjectCS(parent, key, item);
  else if (parent)
    cJSON_AddItemToArray(parent, item);
  return item;
}

cJSON *uk_json_add_object(uk_arena *arena, cJSON *parent, const char *key) {
  return add(arena, parent, key, cJSON_Object);
}

cJSON *uk_json_add_array(uk_arena *arena, cJSON *parent, const char *key) {
  return add(arena, parent, key, cJSON_Array);
}

void uk_put_decimal(uk_text *text, uint64_t number) {
  char digits[20];
  size_t start = sizeof digits;
  do digits[--start] = (char)('0' + number % 10);
  while (number /= 10);
  uk_append(text, (uk_bytes){digits + start, sizeof digits - start});
}

bool uk_is_utf8(uk_bytes bytes) {
  for (size_t i = 0; i < bytes.length; i++) {
    if (bytes.at[i] >= ' ' && bytes.at[i] <= '~') continue;
    uk_character next = uk_next_character(bytes.at + i, bytes.length - i, false);
    if (next.escape[0]) return false;
    i += next.length - 1;
  }
  return true;
}

/* Our numbers are whole. cJSON would print each as a double and parse it back to check, so they carry their digits. */
cJSON *uk_json_add_number(uk_arena *arena, cJSON *parent, const char *key, uint64_t number) {
  cJSON *item = add(arena, parent, key, cJSON_Raw);
  uk_text digits = {.arena = arena};
  uk_put_decimal(&digits, number);
  item->valuedouble = (double)number;
  item->valuestring = (char *)uk_text_string(&digits);
  return item;
}

cJSON *uk_json_add_bool(uk_arena *arena, cJSON *parent, const char *key, bool value) {
  return add(arena, parent, key, value ? cJSON_True : cJSON_False);
}

cJSON *uk_json_add_string(uk_arena *arena, cJSON *parent, const char *key, const char *text) {
  cJSON *item = add(arena, parent, key, text ? cJSON_String : cJSON_NULL);
  item->valuestring = (char *)text;
  return item;
}

cJSON *uk_json_add_bytes(uk_arena *arena, cJSON *parent, const char *key, uk_bytes bytes) {
  return uk_json_add_string(arena, parent, key, uk_utf8(arena, bytes));
}

const char *uk_json_as_string(const cJSON *item) { return cJSON_IsString(item) ? item->valuestring : ""; }

const char *uk_json_string(const cJSON *object, const char *key) { return uk_json_as_string(uk_json_get(object, key)); }

uint64_t uk_json_number(const cJSON *object, const char *key) { return uk_json_as_number(uk_json_get(object, key)); }

uint64_t uk_json_as_number(const cJSON *item) {
  return item && item->valuedouble >= 0 && item->valuedouble < 0x1p63 ? (uint64_t)item->valuedouble : 0;
}

bool uk_json_bool(const cJSON *object, const char *key) { return cJSON_IsTrue(uk_json_get(object, key)); }

bool uk_json_is(const cJSON *object, const char *key, const char *text) {
  return strcmp(uk_json_string(object, key), text) == 0;
}

const cJSON *uk_json_first(const cJSON *object, const char *key) {
  const cJSON *array = uk_json_get(object, key);
  return cJSON_IsArray(array) ? array->child : NULL;
}

uint32_t uk_json_length(const cJSON *object, const char *key) {
  uint32_t length = 0;
  UK_JSON_EACH(item, object, key) length++;
  return length;
}

/* No less than the printed size. Recurses as deep as the tree, which cJSON's parser limits. */
static size_t printed_size(const cJSON *item) {
  size_t size = item->type & cJSON_Number ? 32 : 8;
  const char *const strings[] = {item->string, item->valuestring};
  for (size_t i = 0; i < UK_COUNT(strings); i++)
    for (const char *c = strings[i]; c && *c; c++) size += (unsigned char)*c < ' ' || *c == '"' || *c == '\\' ? 6 : 1;
  for (const cJSON *child = item->child; child; child = child->next) size += printed_size(child);
  return size;
}

void uk_json_print(uk_text *out, const cJSON *tree) {
  size_t size = printed_size(tree) + 8;
  if (size > INT32_MAX) uk_require(out->arena->job, UNKNOT_OUT_OF_MEMORY);
  UK_RESERVE(out->arena, *out, size);
  if (!cJSON_PrintPreallocated((cJSON *)tree, out->at + out->count, (int)size, false))
    uk_require(out->arena->job, UNKNOT_OUT_OF_MEMORY);
  out->count += (uint32_t)strlen(out->at + out->count);
}
