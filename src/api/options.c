/* Checks the options of a request, and reads each into the fields that its row names. */
#include "api/options.h"

#include <inttypes.h>

/* JSON holds no larger one exactly. */
#define LARGEST_SIZE ((UINT64_C(1) << 53) - 1)

typedef struct reader {
  uk_arena *arena;
  const uk_option *option;
  uk_options *into;
} reader;

/* Gives a part of an option's value as the text that the option structs take. */
typedef const char *item_reader(const reader *self, const cJSON *item);

static const char *expected_value(const reader *self) {
  static const char *const by_type[] = {
      [UK_OPTION_FLAG] = "true or false",
      [UK_OPTION_NEGATED_FLAG] = "true or false",
      [UK_OPTION_NUMBER] = "a whole number from 0 to 4,294,967,295",
      [UK_OPTION_TEXT] = "a string",
      [UK_OPTION_TARGET] = "the name of a tool",
      [UK_OPTION_NAMES] = "a list of names",
      [UK_OPTION_CODES] = "a list of codes",
      [UK_OPTION_FINGERPRINTS] = "reports or fingerprints",
      [UK_OPTION_NODES] = "a list of nodes, each a name or an index",
      [UK_OPTION_NODE_PAIRS] = "a list of pairs of nodes",
      [UK_OPTION_TEXT_BY_NAME] = "a string for each name",
      [UK_OPTION_SHAPE_BY_NAME] = "a shape such as [2, 5] for each name",
      [UK_OPTION_FEED] = "a tensor for each name",
      [UK_OPTION_SIZE_BY_NAME] = "a whole number from 0 for each name",
  };
  const uk_option *option = self->option;
  if (option->type != UK_OPTION_CHOICE) return by_type[option->type];
  uk_text names = {.arena = self->arena};
  for (unsigned i = 0; i < option->choice_count; i++)
    if (option->choices[i]) uk_print(&names, "%s\"%s\"", names.count > 0 ? ", " : "one of ", option->choices[i]);
  return uk_text_string(&names);
}

static _Noreturn void refuse(const reader *self, const cJSON *item) {
  uk_text given = {.arena = self->arena};
  uk_json_print(&given, item);
  uk_fail(self->arena->job, UNKNOT_INVALID_ARGUMENT, "the option %s takes %s, not %s", self->option->name,
          expected_value(self), uk_show(self->arena, uk_text_bytes(&given)));
}

static void set(const reader *self, size_t field, const void *value, size_t size) {
  memcpy((char *)self->into + field, value, size);
}

static uint64_t read_number(const reader *self, const cJSON *item, uint64_t most) {
  uint64_t number = uk_json_as_number(item);
  if (!cJSON_IsNumber(item) || (double)number != item->valuedouble || number > most) refuse(self, item);
  return number;
}

static const char *read_text(const reader *self, const cJSON *item) {
  if (!cJSON_IsString(item)) refuse(self, item);
  return item->valuestring;
}

static const char *read_node(const reader *self, const cJSON *item) {
  if (cJSON_IsString(item)) return item->valuestring;
  return uk_format(self->arena, "#%" PRIu64, read_number(self, item, UINT32_MAX));
}

/* A number, or a dimension's name. */
static const char *read_size(const reader *self, const cJSON *item) {
  if (cJSON_IsString(item)) return item->valuestring;
  return uk_format(self->arena, "%" PRIu64, read_number(self, item, LARGEST_SIZE));
}

static const char *read_shape(const reader *self, const cJSON *item) {
  if (!cJSON_IsArray(item)) return read_text(self, item);
  uk_text sizes = {.arena = self->arena};
  for (const cJSON *size = item->child; size; size = size->next)
    uk_print(&sizes, "%s%s", read_size(self, size), size->next ? "," : "");
  return uk_format(self->arena, "[%s]", uk_text_string(&sizes));
}

static void read_flag(const reader *self, const cJSON *value, bool is_negated) {
  if (!cJSON_IsBool(value)) refuse(self, value);
  set(self, self->option->field, &(bool){(bool)cJSON_IsTrue(value) != is_negated}, sizeof(bool));
}

static void read_choice(const reader *self, const cJSON *value) {
  const uk_option *option = self->option;
  const char *name = read_text(self, value);
  unsigned choice = 0;
  while (!option->choices[choice] || strcmp(name, option->choices[choice]) != 0)
    if (++choice == option->choice_count) refuse(self, value);
  set(self, option->field, &choice, sizeof choice);
}

static void read_target(const reader *self, const cJSON *value) {
  unknot_target target = UNKNOT_TARGET_NONE;
  const char *version = NULL;
  unknot_error error;
  if (unknot_target_parse(read_text(self, value), &target, &version, &error) != UNKNOT_OK)
    uk_fail(self->arena->job, error.status, "%s", error.message);
  set(self, self->option->field, &target, sizeof target);
  set(self, self->option->second_field, &version, sizeof version);
}

static void set_list(const reader *self, const void *items, size_t count) {
  set(self, self->option->field, &items, sizeof items);
  set(self, self->option->second_field, &count, sizeof count);
}

static void read_list(const reader *self, const cJSON *value, item_reader *read_item) {
  UK_LIST(const char *) texts = {0};
  if (cJSON_IsArray(value))
    for (const cJSON *item = value->child; item; item = item->next) UK_PUSH(self->arena, texts, read_item(self, item));
  else
    UK_PUSH(self->arena, texts, read_text(self, value));
  set_list(self, texts.at, texts.count);
}

typedef struct pair {
  const cJSON *first, *second;
} pair;
typedef UK_LIST(pair) pairs;

static pairs pairs_of(const reader *self, const cJSON *value) {
  pairs result = {0};
  bool is_object = cJSON_IsObject(value);
  if (!is_object && !cJSON_IsArray(value)) refuse(self, value);
  for (const cJSON *item = value->child; item; item = item->next) {
    if (!is_object && (!cJSON_IsArray(item) || cJSON_GetArraySize(item) != 2)) refuse(self, item);
    const cJSON *first = is_object ? uk_json_add_string(self->arena, NULL, NULL, item->string) : item->child;
    UK_PUSH(self->arena, result, (pair){first, is_object ? item : first->next});
  }
  return result;
}

static void read_pairs(const reader *self, const cJSON *value, item_reader *read_first, item_reader *read_second) {
  pairs given = pairs_of(self, value);
  const char **texts = UK_NEW(self->arena, const char *, 2 * (size_t)given.count);
  for (size_t i = 0; i < given.count; i++) {
    texts[2 * i] = read_first(self, given.at[i].first);
    texts[2 * i + 1] = read_second(self, given.at[i].second);
  }
  set_list(self, texts, given.count);
}

static void read_dims(const reader *self, const cJSON *value) {
  pairs given = pairs_of(self, value);
  unknot_dim *dims = UK_NEW(self->arena, unknot_dim, given.count);
  for (size_t i = 0; i < given.count; i++)
    dims[i] =
        (unknot_dim){read_text(self, given.at[i].first), (int64_t)read_number(self, given.at[i].second, LARGEST_SIZE)};
  set_list(self, dims, given.count);
}

static void read_option(const reader *self, const cJSON *value) {
  const uk_option *option = self->option;
  switch (option->type) {
  case UK_OPTION_FLAG:
  case UK_OPTION_NEGATED_FLAG: read_flag(self, value, option->type == UK_OPTION_NEGATED_FLAG); break;
  case UK_OPTION_NUMBER:
    set(self, option->field, &(uint32_t){(uint32_t)read_number(self, value, UINT32_MAX)}, sizeof(uint32_t));
    break;
  case UK_OPTION_TEXT: set(self, option->field, &(const char *){read_text(self, value)}, sizeof(const char *)); break;
  case UK_OPTION_CHOICE: read_choice(self, value); break;
  case UK_OPTION_TARGET: read_target(self, value); break;
  case UK_OPTION_NAMES:
  case UK_OPTION_CODES:
  case UK_OPTION_FINGERPRINTS: read_list(self, value, read_text); break;
  case UK_OPTION_NODES: read_list(self, value, read_node); break;
  case UK_OPTION_NODE_PAIRS: read_pairs(self, value, read_node, read_node); break;
  case UK_OPTION_TEXT_BY_NAME: read_pairs(self, value, read_text, read_text); break;
  case UK_OPTION_SHAPE_BY_NAME:
  case UK_OPTION_FEED: read_pairs(self, value, read_text, read_shape); break;
  case UK_OPTION_SIZE_BY_NAME: read_dims(self, value); break;
  }
}

static const uk_option *find_option(uk_arena *arena, const uk_option_table *table, const char *name) {
  for (size_t i = 0; i < table->count; i++)
    if (strcmp(name, table->options[i].name) == 0) return &table->options[i];
  uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT, "%s has no option \"%s\"", table->command,
          uk_show(arena, uk_bytes_of(name)));
}

uk_options uk_options_from_json(uk_arena *arena, const uk_option_table *table, const cJSON *given) {
  uk_options options = {.check.struct_size = sizeof options.check,
                        .info.struct_size = sizeof options.info,
                        .sort.struct_size = sizeof options.sort,
                        .fix.struct_size = sizeof options.fix,
                        .convert.struct_size = sizeof options.convert,
                        .diff.struct_size = sizeof options.diff,
                        .extract.struct_size = sizeof options.extract};
  if (given && !cJSON_IsObject(given)) uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT, "the options must be an object");
  for (const cJSON *value = given ? given->child : NULL; value; value = value->next) {
    reader self = {arena, find_option(arena, table, value->string), &options};
    if (cJSON_IsNull(value)) continue;
    read_option(&self, value);
    options.check.whole_feed |= self.option->type == UK_OPTION_FEED;
  }
  if (options.check.whole_feed && uk_json_get(given, "inputs") && !cJSON_IsNull(uk_json_get(given, "inputs")))
    uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT, "a feed has every input, so the option inputs cannot go with it");
  return options;
}
