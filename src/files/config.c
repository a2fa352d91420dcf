#include "files/config.h"

#include "base/suggest.h"
#include "files/feed_file.h"
#include "findings/rule.h"
#include "findings/settings.h"

enum { CONFIG_VERSION = 1 };

const char *uk_find_config(uk_arena *arena) {
  char current[UK_MAX_PATH_BYTES];
  if (uk_host_real_path(".", current, sizeof current)) return NULL;
  /* Relative, so that messages stay short. */
  const char *path = UK_CONFIG_NAME;
  for (const char *rest = strcmp(current, "/") == 0 ? NULL : current;; rest = strchr(rest + 1, '/')) {
    uk_path_info info;
    if (uk_path_look(path, &info) && info.kind == UK_PATH_FILE) return path;
    if (!rest) return NULL;
    path = uk_format(arena, "../%s", path);
  }
}

static const char *show(const uk_json_file *file, const char *text) { return uk_show(file->arena, uk_bytes_of(text)); }

static const char *read_string(const uk_json_file *file, const cJSON *item, const char *example) {
  if (!cJSON_IsString(item) || !*item->valuestring)
    uk_json_file_refuse(file, "\"%s\" must be a string, such as \"%s\"", item->string, example);
  return item->valuestring;
}

static uk_paths read_strings(const uk_json_file *file, const cJSON *list, const char *example) {
  uk_paths strings = {0};
  if (!list) return strings;
  bool is_valid = cJSON_IsArray(list);
  for (const cJSON *item = list->child; item; item = item->next) {
    is_valid &= cJSON_IsString(item) && *item->valuestring;
    UK_PUSH(file->arena, strings, item->valuestring);
  }
  if (!is_valid) uk_json_file_refuse(file, "\"%s\" must be a list of strings, such as [\"%s\"]", list->string, example);
  return strings;
}

static uk_paths read_codes(const uk_json_file *file, const cJSON *list) {
  uk_paths codes = read_strings(file, list, "out-of-order");
  for (uint32_t i = 0; i < codes.count; i++) {
    uk_suggestion suggestion = {.word = uk_bytes_of(codes.at[i])};
    if (uk_code_named(suggestion.word) < UK_CODE_COUNT) continue;
    for (uk_code code = 0; code < UK_CODE_COUNT; code++) uk_suggest(&suggestion, uk_code_name(code));
    uk_json_file_refuse(file, "unknown code \"%s\"; %s", show(file, codes.at[i]),
                        suggestion.best ? uk_format(file->arena, "did you mean \"%s\"?", suggestion.best)
                                        : "'unknot explain' lists the codes");
  }
  return codes;
}

static void read_target(const uk_json_file *file, const cJSON *item, uk_model_config *config) {
  config->has_target = item != NULL;
  if (!item || cJSON_IsNull(item)) return;
  unknot_error error;
  if (unknot_target_parse(read_string(file, item, "TOOL@VERSION"), &config->target, &config->target_version, &error))
    uk_json_file_refuse(file, "%s", error.message);
}

static void read_provider(const uk_json_file *file, const cJSON *item, uk_model_config *config) {
  if (!item) return;
  unknot_error error;
  config->provider = read_string(file, item, "cuda");
  if (uk_validate_provider(config->target, config->target_version, config->provider, &error))
    uk_json_file_refuse(file, "%s", error.message);
}

static unknot_level read_level(const uk_json_file *file, const cJSON *item) {
  static const char *const names[] = {[UNKNOT_LEVEL_STRUCTURE] = "structure",
                                      [UNKNOT_LEVEL_OPERATORS] = "operators",
                                      [UNKNOT_LEVEL_TYPES] = "types",
                                      [UNKNOT_LEVEL_SHAPES] = "shapes",
                                      [UNKNOT_LEVEL_VALUES] = "values"};
  if (!item) return UNKNOT_LEVEL_ALL;
  const char *name = read_string(file, item, "types");
  for (unknot_level level = UNKNOT_LEVEL_STRUCTURE; level < UK_COUNT(names); level++)
    if (strcmp(name, names[level]) == 0) return level;
  uk_json_file_refuse(file, "\"only\" takes structure, operators, types, shapes or values, not \"%s\"",
                      show(file, name));
}

static bool is_size(const cJSON *item) {
  return cJSON_IsNumber(item) && item->valueint >= 0 && item->valuedouble == item->valueint;
}

/* Gives a list of sizes or a file as --input takes it. */
static const char *read_shape(const uk_json_file *file, const cJSON *shape) {
  if (cJSON_IsString(shape))
    return uk_resolve_feed(file->arena, uk_path_folder(file->arena, file->path), shape->valuestring);
  uk_text text = {.arena = file->arena};
  bool is_valid = cJSON_IsArray(shape);
  for (const cJSON *size = shape->child; size; size = size->next) {
    is_valid &= is_size(size);
    uk_print(&text, "%d%s", size->valueint, size->next ? "," : "");
  }
  if (!is_valid)
    uk_json_file_refuse(
        file, "the shape of \"%s\" must be a list of whole numbers, such as [2, 5], or a string such as \"int64[2,5]\"",
        show(file, shape->string));
  return uk_format(file->arena, "[%s]", uk_text_string(&text));
}

static uk_dims read_dims(const uk_json_file *file, const cJSON *object) {
  uk_dims dims = {0};
  bool is_valid = !object || cJSON_IsObject(object);
  for (const cJSON *item = object ? object->child : NULL; item && is_valid; item = item->next) {
    is_valid = is_size(item);
    UK_PUSH(file->arena, dims, (unknot_dim){item->string, item->valueint});
  }
  if (!is_valid)
    uk_json_file_refuse(file, "\"dims\" must be an object of names and whole numbers, such as {\"batch\": 2}");
  return dims;
}

static uk_model_config read_model_config(const uk_json_file *file, const cJSON *object) {
  uk_model_config config = {0};
  read_target(file, uk_json_get(object, "target"), &config);
  read_provider(file, uk_json_get(object, "provider"), &config);
  config.only = read_level(file, uk_json_get(object, "only"));
  config.ignore = read_codes(file, uk_json_get(object, "ignore"));
  config.dims = read_dims(file, uk_json_get(object, "dims"));
  const cJSON *inputs = uk_json_get(object, "inputs");
  if (inputs && !cJSON_IsObject(inputs))
    uk_json_file_refuse(file, "\"inputs\" must be an object of names and shapes, such as {\"x\": [2, 5]}");
  for (const cJSON *item = inputs ? inputs->child : NULL; item; item = item->next)
    UK_PUSH(file->arena, config.inputs, (unknot_input){item->string, read_shape(file, item)});
  return config;
}

static void read_overrides(uk_config *self, const cJSON *list) {
  static const char *const keys[] = {"paths", "target", "provider", "only", "inputs", "dims", "ignore", NULL};
  const uk_json_file *file = &self->json;
  const char *usage = "\"overrides\" must be a list of objects with \"paths\", such as [{\"paths\": [\"old\"], "
                      "\"only\": \"structure\"}]";
  if (!cJSON_IsArray(list)) uk_json_file_refuse(file, "%s", usage);
  for (const cJSON *item = list->child; item; item = item->next) {
    if (!cJSON_IsObject(item)) uk_json_file_refuse(file, "%s", usage);
    uk_json_file_require_keys(file, item, keys);
    uk_model_config config = read_model_config(file, item);
    uk_paths paths = read_strings(file, uk_json_get(item, "paths"), "old");
    if (paths.count == 0) uk_json_file_refuse(file, "%s", usage);
    uk_patterns_add(&self->overridden, file->arena, paths, self->overrides.count);
    UK_PUSH(file->arena, self->overrides, config);
  }
}

void uk_config_read(uk_config *self, uk_arena *arena, const char *path) {
  static const char *const keys[] = {"version", "target", "provider", "only",     "inputs",    "dims",
                                     "ignore",  "strict", "exclude",  "baseline", "overrides", NULL};
  const uk_json_file *file = &self->json;
  uk_json_file_read(&self->json, arena, path, CONFIG_VERSION);
  uk_json_file_require_keys(file, file->root, keys);
  const char *folder = uk_path_folder(arena, path);
  self->base = uk_base_folder_at(arena, folder);
  self->general = read_model_config(file, file->root);
  uk_patterns_add(&self->exclude, arena, read_strings(file, uk_json_get(file->root, "exclude"), "old"), 0);
  const cJSON *strict = uk_json_get(file->root, "strict"), *baseline = uk_json_get(file->root, "baseline"),
              *overrides = uk_json_get(file->root, "overrides");
  if (strict && !cJSON_IsBool(strict)) uk_json_file_refuse(file, "\"strict\" must be true or false");
  self->strict = cJSON_IsTrue(strict);
  if (baseline) {
    const char *name = read_string(file, baseline, "unknot-baseline.json");
    self->baseline = *name == '/' ? name : uk_path_join(arena, folder, name);
  }
  if (overrides) read_overrides(self, overrides);
}

/* Leaves the inputs and dimensions that `upper` replaces in their lists. */
static void lay_over(uk_model_config *self, uk_arena *arena, const uk_model_config *upper) {
  if (upper->has_target) {
    self->target = upper->target;
    self->target_version = upper->target_version;
    /* A provider from further down stays only with a target that has it. */
    if (!self->target || uk_validate_provider(self->target, self->target_version, self->provider, NULL))
      self->provider = NULL;
  }
  if (upper->provider) {
    self->provider = upper->provider;
    if (!uk_has_providers(self->target)) self->target = UNKNOT_TARGET_NONE, self->target_version = NULL;
  }
  if (upper->only) self->only = upper->only;
  for (uint32_t i = 0; i < upper->ignore.count; i++) UK_PUSH(arena, self->ignore, upper->ignore.at[i]);
  for (uint32_t i = 0; i < upper->inputs.count; i++) UK_PUSH(arena, self->inputs, upper->inputs.at[i]);
  for (uint32_t i = 0; i < upper->dims.count; i++) UK_PUSH(arena, self->dims, upper->dims.at[i]);
}

/* Of a list of items that begin with their name, drops each of the first `lower` whose name comes again later. */
static void drop_replaced(uk_job *job, void *items, uint32_t *count, size_t size, uint32_t lower) {
  if (lower == 0 || *count < 2) return;
  uk_name_marks last = {.arena = uk_arena_new(job)};
  uk_name *name_of = UK_NEW(last.arena, uk_name, *count);
  uk_names names;
  uk_names_init(&names, last.arena);
  char *bytes = items;
  for (uint32_t i = 0; i < *count; i++) {
    const char *name = NULL;
    memcpy(&name, bytes + i * size, sizeof name);
    name_of[i] = uk_intern(&names, uk_bytes_of(name));
    uk_name_mark(&last, name_of[i], i);
  }
  uint32_t kept = 0;
  for (uint32_t i = 0; i < *count; i++)
    if (i >= lower || uk_name_marked(&last, name_of[i]) == i) memmove(bytes + kept++ * size, bytes + i * size, size);
  *count = kept;
  uk_arena_free(last.arena);
}

static void settle(uk_model_config *self, uk_job *job, uint32_t lower_inputs, uint32_t lower_dims) {
  drop_replaced(job, self->inputs.at, &self->inputs.count, sizeof *self->inputs.at, lower_inputs);
  drop_replaced(job, self->dims.at, &self->dims.count, sizeof *self->dims.at, lower_dims);
}

void uk_model_config_apply(uk_model_config *self, uk_arena *arena, const uk_model_config *upper) {
  uint32_t lower_inputs = self->inputs.count, lower_dims = self->dims.count;
  lay_over(self, arena, upper);
  settle(self, arena->job, lower_inputs, lower_dims);
}

uk_model_config uk_config_for(const uk_config *self, uk_arena *arena, const char *path) {
  uk_model_config config = {0};
  lay_over(&config, arena, &self->general);
  if (!path || self->overrides.count == 0) return config;
  uk_arena *scratch = uk_arena_new(arena->job);
  uk_ids found = uk_patterns_match(&self->overridden, scratch, uk_relative_path(scratch, self->base, path), true);
  for (uint32_t i = 0; i < found.count; i++) lay_over(&config, arena, &self->overrides.at[found.at[i]]);
  settle(&config, arena->job, config.inputs.count, config.dims.count);
  uk_arena_free(scratch);
  return config;
}
