/* cJSON trees whose items live in an arena, so that building one checks no allocation and needs no global hooks.
 * Never pass such a tree to cJSON_Delete. */
#ifndef UK_BASE_JSON_H
#define UK_BASE_JSON_H

#include "base/text.h"

#include <cjson/cJSON.h>

/* Each adds an item to `parent` and returns it. `key` is not copied, and is NULL in an array. A NULL parent gives a
 * lone item. */
cJSON *uk_json_add_object(uk_arena *arena, cJSON *parent, const char *key);
cJSON *uk_json_add_array(uk_arena *arena, cJSON *parent, const char *key);
cJSON *uk_json_add_number(uk_arena *arena, cJSON *parent, const char *key, uint64_t number);
cJSON *uk_json_add_bool(uk_arena *arena, cJSON *parent, const char *key, bool value);
/* `text` is valid UTF-8 that lasts as long as the tree. NULL gives null. */
cJSON *uk_json_add_string(uk_arena *arena, cJSON *parent, const char *key, const char *text);
/* Copies any bytes, such as a name from a model, with NUL and invalid UTF-8 spelled as \xNN. */
cJSON *uk_json_add_bytes(uk_arena *arena, cJSON *parent, const char *key, uk_bytes bytes);

/* Reading. A tree may come from a user, so a missing object, a missing key or another type gives NULL, "", 0 or false.
 */
static inline cJSON *uk_json_get(const cJSON *object, const char *key) {
  return cJSON_GetObjectItemCaseSensitive(object, key);
}
const char *uk_json_as_string(const cJSON *item);
const char *uk_json_string(const cJSON *object, const char *key);
uint64_t uk_json_as_number(const cJSON *item);
uint64_t uk_json_number(const cJSON *object, const char *key);
bool uk_json_bool(const cJSON *object, const char *key);
bool uk_json_is(const cJSON *object, const char *key, const char *text);
uint32_t uk_json_length(const cJSON *object, const char *key);

/* Loops over the array at `key`. */
#define UK_JSON_EACH(item, object, key)                                                                                \
  for (const cJSON *item = uk_json_first(object, key); (item); (item) = (item)->next)
const cJSON *uk_json_first(const cJSON *object, const char *key);

/* Whether the bytes can stand in a JSON string as they are: valid UTF-8 with no NUL. */
bool uk_is_utf8(uk_bytes bytes);
/* Appends the digits alone, faster than uk_print. */
void uk_put_decimal(uk_text *text, uint64_t number);
/* Appends the tree as one line. */
void uk_json_print(uk_text *out, const cJSON *tree);

#endif
