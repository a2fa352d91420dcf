#include "base/mapping.h"

#include <inttypes.h>

static const cJSON *item_at(const uk_mapper *m, const char *key) { return key ? uk_json_get(m->from, key) : m->from; }

static void put_string(uk_mapper *m, const char *text) {
  uk_json_print(&m->to->text, &(cJSON){.type = text ? cJSON_String : cJSON_NULL, .valuestring = (char *)text});
}

/* Returns the text that the item's value goes into. */
static uk_text *begin_item(uk_mapper *m, const char *key) {
  uk_text *text = &m->to->text;
  if (m->has_items) uk_put(text, ",");
  m->has_items = true;
  uk_printer_drain(m->to);
  if (!key) return text;
  uk_put(text, "\"");
  uk_put(text, key);
  uk_put(text, "\":");
  return text;
}

void uk_map_open(uk_mapper *m, const char *key, const char *bracket) {
  uk_put(begin_item(m, key), bracket);
  m->has_items = false;
}

void uk_map_close(uk_mapper *m, const char *bracket) {
  uk_put(&m->to->text, bracket);
  m->has_items = true;
}

void uk_map_tree(uk_mapper *m, const char *key, const cJSON *tree) { uk_json_print(begin_item(m, key), tree); }

bool uk_map_has(const uk_mapper *m, const char *key, bool is_set) { return m->to ? is_set : item_at(m, key) != NULL; }

bool uk_map_flag(const uk_mapper *m, const char *key, bool *is_set) {
  if (!m->to) *is_set = item_at(m, key) != NULL;
  return *is_set;
}

bool uk_map_has_list(const uk_mapper *m, const char *key, bool *is_set) {
  if (!m->to) *is_set = cJSON_IsArray(item_at(m, key));
  return *is_set;
}

bool uk_map_is(const uk_mapper *m, const char *key, const char *text) {
  return strcmp(uk_json_as_string(item_at(m, key)), text) == 0;
}

bool uk_map_writes_list(const uk_mapper *m, const char *key, const char *item) {
  (void)key;
  (void)item;
  return m->to;
}

void uk_map_nullable(uk_mapper *m, const char *key, const char **text) {
  if (m->to) {
    begin_item(m, key);
    put_string(m, *text);
  } else {
    *text = cJSON_GetStringValue(item_at(m, key));
  }
}

void uk_map_text(uk_mapper *m, const char *key, const char **text) {
  uk_map_nullable(m, key, text);
  if (!m->to && !*text) *text = "";
}

void uk_map_uint64(uk_mapper *m, const char *key, uint64_t *number) {
  if (m->to)
    uk_put_decimal(begin_item(m, key), *number);
  else
    *number = uk_json_as_number(item_at(m, key));
}

void uk_map_uint32(uk_mapper *m, const char *key, uint32_t *number) {
  uint64_t wide = *number;
  uk_map_uint64(m, key, &wide);
  if (!m->to) *number = (uint32_t)UK_MIN(wide, UINT32_MAX);
}

void uk_map_double(uk_mapper *m, const char *key, double *number) {
  if (m->to)
    uk_map_tree(m, key, &(cJSON){.type = cJSON_Number, .valuedouble = *number});
  else
    *number = cJSON_GetNumberValue(item_at(m, key));
}

void uk_map_bool(uk_mapper *m, const char *key, bool *value) {
  if (m->to)
    uk_put(begin_item(m, key), *value ? "true" : "false");
  else
    *value = cJSON_IsTrue(item_at(m, key));
}

void uk_map_scalar(uk_mapper *m, const char *key, uk_scalar *scalar) {
  const cJSON *item = m->to ? NULL : item_at(m, key);
  if (m->to && scalar->is_number)
    uk_print(begin_item(m, key), "%" PRId64, scalar->number);
  else if (item && cJSON_IsNumber(item) && item->valuedouble >= -0x1p63 && item->valuedouble < 0x1p63)
    *scalar = (uk_scalar){.number = (int64_t)item->valuedouble, .is_number = true};
  else
    uk_map_nullable(m, key, &scalar->text);
}

void uk_map_object(uk_mapper *m, const char *key, void *record, uk_map *map) {
  if (m->to) uk_map_open(m, key, "{");
  map(m->to ? m : &(uk_mapper){.from = item_at(m, key), .arena = m->arena}, record);
  if (m->to) uk_map_close(m, "}");
}

void uk_map_pointer(uk_mapper *m, const char *key, void *pointer, size_t size, uk_map *map) {
  void *record = NULL;
  memcpy(&record, pointer, sizeof record);
  if (!uk_map_has(m, key, record != NULL)) return;
  if (!m->to) {
    record = uk_alloc(m->arena, 1, size);
    memcpy(pointer, &record, sizeof record);
  }
  uk_map_object(m, key, record, map);
}

static void map_item(uk_mapper *m, void *item, uk_map *map, bool is_object) {
  if (is_object)
    uk_map_object(m, NULL, item, map);
  else
    map(m, item);
}

void uk_map_list(uk_mapper *m, const char *key, void *list, size_t size, uk_map *map, bool of_objects) {
  UK_LIST(char) items = {0};
  if (m->to) {
    memcpy(&items, list, sizeof items);
    uk_map_open(m, key, "[");
    for (uint32_t i = 0; i < items.count; i++) map_item(m, items.at + i * size, map, of_objects);
    uk_map_close(m, "]");
    return;
  }
  const cJSON *array = item_at(m, key);
  if (!cJSON_IsArray(array)) return;
  items.capacity = (uint32_t)cJSON_GetArraySize(array);
  items.at = uk_alloc(m->arena, items.capacity, size);
  for (const cJSON *item = array->child; item; item = item->next)
    map_item(&(uk_mapper){.from = item, .arena = m->arena}, items.at + items.count++ * size, map, of_objects);
  memcpy(list, &items, sizeof items);
}

static void map_text_item(uk_mapper *m, void *text) { uk_map_text(m, NULL, text); }
static void map_id(uk_mapper *m, void *id) { uk_map_uint32(m, NULL, id); }

void uk_map_texts(uk_mapper *m, const char *key, uk_texts *texts) {
  uk_map_list(m, key, texts, sizeof *texts->at, map_text_item, false);
}

void uk_map_ids(uk_mapper *m, const char *key, uk_ids *ids) {
  uk_map_list(m, key, ids, sizeof *ids->at, map_id, false);
}
