/* Records as JSON. One function for each kind of record names its fields, and serves both ways: it writes the record
 * out as it goes, or fills a zeroed one from JSON that was saved. A field's key is its name in C.
 *
 *   static void map_port(uk_mapper *m, void *record) {
 *     port *self = record;
 *     UK_MAP(m, self, name);
 *     UK_MAP_IF_SET(m, self, line);
 *   }
 *
 * Saved JSON may come from anywhere, so a missing key or another type reads as "", 0, false or an empty list.
 *
 * The JSON Schemas and the packages' types come from the same functions: scripts/generate/describe_records.c runs them
 * as if to read, once with every question below answered yes and once no. So ask one of those, and never look at the
 * record or at `from`, to decide whether a field is there. */
#ifndef UK_BASE_MAPPING_H
#define UK_BASE_MAPPING_H

#include "base/json.h"
#include "base/printer.h"

typedef struct uk_mapper {
  uk_printer *to;    /* when writing, which changes no record; else NULL */
  const cJSON *from; /* when reading. The records point into it, */
  uk_arena *arena;   /* and their lists lie here */
  bool has_items;    /* the object or array being written */
} uk_mapper;

typedef void uk_map(uk_mapper *m, void *record);
typedef UK_LIST(const char *) uk_texts;

/* An item that is a string, an integer, or null. */
typedef struct uk_scalar {
  const char *text;
  int64_t number;
  bool is_number;
} uk_scalar;

/* `key` needs no escaping, and is NULL for the item of a list. Text is valid UTF-8, and NULL is written as null. */
void uk_map_text(uk_mapper *m, const char *key, const char **text);
void uk_map_uint32(uk_mapper *m, const char *key, uint32_t *number);
void uk_map_uint64(uk_mapper *m, const char *key, uint64_t *number);
/* NaN and the infinities are written as null, which is read as NaN. */
void uk_map_double(uk_mapper *m, const char *key, double *number);
void uk_map_bool(uk_mapper *m, const char *key, bool *value);
void uk_map_scalar(uk_mapper *m, const char *key, uk_scalar *scalar);
void uk_map_texts(uk_mapper *m, const char *key, uk_texts *texts);
void uk_map_ids(uk_mapper *m, const char *key, uk_ids *ids);
/* Text that is read as NULL unless it is there. */
void uk_map_nullable(uk_mapper *m, const char *key, const char **text);
void uk_map_object(uk_mapper *m, const char *key, void *record, uk_map *map);
/* `list` is a UK_LIST. `map` names the fields of an item, or unless `of_objects`, maps all of it with a NULL key. */
void uk_map_list(uk_mapper *m, const char *key, void *list, size_t size, uk_map *map, bool of_objects);
/* `pointer` is the address of a pointer to a record, which is left out if it is NULL. */
void uk_map_pointer(uk_mapper *m, const char *key, void *pointer, size_t size, uk_map *map);

/* Whether to map a field that may be left out: `is_set` when writing, and when reading, whether the key is there. */
bool uk_map_has(const uk_mapper *m, const char *key, bool is_set);
/* The same, for a record that keeps the answer. */
bool uk_map_flag(const uk_mapper *m, const char *key, bool *is_set);
/* The same, for a list that may be null in its place. */
bool uk_map_has_list(const uk_mapper *m, const char *key, bool *is_set);
/* For reading alone: whether the text at `key` is this one. */
bool uk_map_is(const uk_mapper *m, const char *key, const char *text);
/* Whether to write a list that is never read back, with the calls below. `item` names the type of its items: "integer",
 * "string", or a record that scripts/generate/reports.py describes. */
bool uk_map_writes_list(const uk_mapper *m, const char *key, const char *item);

/* For writing alone: '{' or '[' and the bracket that closes it, and a tree as one item. */
void uk_map_open(uk_mapper *m, const char *key, const char *bracket);
void uk_map_close(uk_mapper *m, const char *bracket);
void uk_map_tree(uk_mapper *m, const char *key, const cJSON *tree);

#define UK_MAP_AS(m, key, address)                                                                                     \
  _Generic(address,                                                                                                    \
      const char **: uk_map_text,                                                                                      \
      uint32_t *: uk_map_uint32,                                                                                       \
      uint64_t *: uk_map_uint64,                                                                                       \
      double *: uk_map_double, \
      bool *: uk_map_bool,                                                                                             \
      uk_scalar *: uk_map_scalar,                                                                                      \
      uk_texts *: uk_map_texts,                                                                                        \
      uk_ids *: uk_map_ids)(m, key, address)
#define UK_MAP(m, record, field) UK_MAP_AS(m, #field, &(record)->field)
#define UK_MAP_IF(m, record, field, condition) (uk_map_has(m, #field, condition) ? UK_MAP(m, record, field) : (void)0)
/* Leaves out NULL, 0 and false. */
#define UK_MAP_IF_SET(m, record, field) UK_MAP_IF(m, record, field, (record)->field)
#define UK_MAP_LIST(m, record, field, map)                                                                             \
  uk_map_list(m, #field, &(record)->field, sizeof *(record)->field.at, map, true)
#define UK_MAP_POINTER(m, record, field, map) uk_map_pointer(m, #field, &(record)->field, sizeof *(record)->field, map)
/* An enumeration of `count` values, by their names. Another name leaves the field as it is. */
#define UK_MAP_ENUM(m, record, field, name_of, count)                                                                  \
  do {                                                                                                                 \
    if ((m)->to) uk_map_text(m, #field, &(const char *){name_of((record)->field)});                                    \
    for (unsigned field##_value = 0; !(m)->to && field##_value < (count); field##_value++)                             \
      if (uk_map_is(m, #field, name_of(field##_value))) (record)->field = field##_value;                               \
  } while (0)

#endif
