#include "files/baseline.h"

#include "files/kinds.h"
#include "files/writer.h"

#include <errno.h>

enum { BASELINE_VERSION = 1 };

static uk_baseline_entry *entry_named(uk_baseline *self, const char *model) {
  uk_name name = uk_intern(&self->models, uk_bytes_of(model));
  while (self->entries.count <= name) UK_PUSH(self->json.arena, self->entries, (uk_baseline_entry){0});
  self->entries.at[name].model = model;
  return &self->entries.at[name];
}

static void start(uk_baseline *self, uk_arena *arena, const char *path) {
  self->json.arena = arena;
  self->json.path = path;
  self->base = uk_base_folder_at(arena, uk_path_folder(arena, path));
  uk_names_init(&self->models, arena);
}

static void read_model(uk_baseline *self, const cJSON *findings) {
  static const char *const keys[] = {"code", "fingerprint", NULL};
  const uk_json_file *file = &self->json;
  uk_baseline_entry *entry = entry_named(self, findings->string);
  if (entry->is_new) return;
  bool is_valid = cJSON_IsArray(findings);
  for (const cJSON *item = findings->child; item && is_valid; item = item->next) {
    if (cJSON_IsObject(item)) uk_json_file_require_keys(file, item, keys);
    is_valid = *uk_json_string(item, "code") && *uk_json_string(item, "fingerprint");
    UK_PUSH(file->arena, entry->codes, uk_json_string(item, "code"));
    UK_PUSH(file->arena, entry->fingerprints, uk_json_string(item, "fingerprint"));
  }
  if (!is_valid)
    uk_json_file_refuse(file, "\"%s\" must be a list of objects with a code and a fingerprint",
                        uk_show(file->arena, uk_bytes_of(findings->string)));
}

static void read_models(uk_baseline *self) {
  static const char *const keys[] = {"version", "models", NULL};
  const uk_json_file *file = &self->json;
  const cJSON *models = uk_json_get(file->root, "models");
  if (!cJSON_IsObject(models))
    uk_json_file_refuse(file,
                        "this is no baseline, as it has no \"models\"; 'unknot check --write-baseline' writes one");
  uk_json_file_require_keys(file, file->root, keys);
  for (const cJSON *findings = models->child; findings; findings = findings->next) read_model(self, findings);
}

void uk_baseline_read(uk_baseline *self, uk_arena *arena, const char *path) {
  uk_json_file_read(&self->json, arena, path, BASELINE_VERSION);
  start(self, arena, path);
  read_models(self);
}

/* Takes every entry that is not new from the file as it is now, which may be missing or empty. */
static void refresh(uk_baseline *self) {
  uk_arena *arena = self->json.arena;
  const char *path = self->json.path;
  for (uint32_t i = 0; i < self->entries.count; i++)
    if (!self->entries.at[i].is_new) self->entries.at[i] = (uk_baseline_entry){0};
  uk_json_file_close(&self->json);
  uk_path_info info;
  if (uk_host_stat(path, false, &info) != 0) return;
  if (info.kind != UK_PATH_FILE)
    uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT,
            "%s is a folder, a link or a device; name a plain file for the baseline", uk_path_show(arena, path));
  if (info.size == 0) return;
  uk_json_file_read(&self->json, arena, path, BASELINE_VERSION);
  read_models(self);
}

void uk_baseline_read_to_update(uk_baseline *self, uk_arena *arena, const char *path) {
  start(self, arena, path);
  refresh(self);
}

/* A model has one name here, whether it was given as its folder or as its file. */
static const char *name_of(const uk_baseline *self, uk_arena *arena, const char *path) {
  if (strcmp(path, "-") == 0) return path;
  const char *file = uk_path_is_folder(path) ? uk_find_model_file(arena, path) : NULL;
  return uk_utf8(arena, uk_bytes_of(uk_relative_path(arena, self->base, file ? file : path)));
}

uk_paths uk_baseline_for(const uk_baseline *self, uk_arena *arena, const char *path) {
  if (self->entries.count == 0) return (uk_paths){0};
  uk_arena *scratch = uk_arena_new(arena->job);
  uk_name name = uk_names_find(&self->models, uk_bytes_of(name_of(self, scratch, path)));
  uk_arena_free(scratch);
  return name < self->entries.count ? self->entries.at[name].fingerprints : (uk_paths){0};
}

uk_baseline_entry *uk_baseline_replace(uk_baseline *self, const char *path) {
  uk_baseline_entry *entry = entry_named(self, name_of(self, self->json.arena, path));
  *entry = (uk_baseline_entry){.model = entry->model, .is_new = true};
  return entry;
}

static const char *quote(uk_arena *arena, const char *text) {
  uk_text quoted = {.arena = arena};
  uk_json_print(&quoted, uk_json_add_string(arena, NULL, NULL, text));
  return uk_text_string(&quoted);
}

static void put_lines(uk_text *text, uk_paths lines, const char *indent) {
  for (uint32_t i = 0; i < lines.count; i++)
    uk_print(text, "%s%s%s\n", indent, lines.at[i], i + 1 < lines.count ? "," : "");
}

static const char *render_entry(uk_arena *arena, const uk_baseline_entry *entry) {
  uk_paths lines = {0};
  for (uint32_t i = 0; i < entry->codes.count; i++)
    UK_PUSH(arena, lines,
            uk_format(arena, "{\"code\": %s, \"fingerprint\": %s}", quote(arena, entry->codes.at[i]),
                      quote(arena, entry->fingerprints.at[i])));
  UK_SORT(lines, uk_path_compare);
  uk_text text = {.arena = arena};
  uk_print(&text, "%s: [\n", quote(arena, entry->model));
  put_lines(&text, lines, "      ");
  uk_put(&text, "    ]");
  return uk_text_string(&text);
}

static bool is_kept(const uk_baseline *self, const uk_baseline_entry *entry) {
  uk_path_info info;
  return entry->codes.count > 0 &&
         (entry->is_new || uk_path_look(uk_path_join(self->json.arena, self->base.path, entry->model), &info));
}

/* Sorted, and one finding a line, so that a change to it is a short diff. */
static uk_bytes render(const uk_baseline *self, uint64_t *count) {
  uk_arena *arena = self->json.arena;
  uk_paths models = {0};
  *count = 0;
  for (uint32_t i = 0; i < self->entries.count; i++) {
    if (!is_kept(self, &self->entries.at[i])) continue;
    UK_PUSH(arena, models, render_entry(arena, &self->entries.at[i]));
    *count += self->entries.at[i].codes.count;
  }
  UK_SORT(models, uk_path_compare);
  uk_text text = {.arena = arena};
  uk_print(&text, "{\n  \"version\": %d,\n  \"models\": {\n", BASELINE_VERSION);
  put_lines(&text, models, "    ");
  uk_put(&text, "  }\n}\n");
  return uk_text_bytes(&text);
}

const char *uk_baseline_lock_path(const uk_baseline *self) {
  return uk_format(self->json.arena, "%s.lock", self->json.path);
}

typedef struct update {
  uk_baseline *baseline;
  uk_writer writer;
  uint64_t count;
} update;

static void merge_and_write(uk_job *job, void *argument) {
  update *self = argument;
  self->baseline->json.arena->job = job;
  uk_writer_start(&self->writer, job);
  refresh(self->baseline);
  uk_bytes text = render(self->baseline, &self->count);
  unknot_source source = {.bytes = text.at, .length = text.length};
  uk_write_file(&self->writer, self->writer.name,
                &(uk_payload){&source, NULL, &(unknot_piece){.length = source.length}, 1, NULL});
}

bool uk_baseline_write(uk_baseline *self, uint64_t *count) {
  uk_arena *arena = self->json.arena;
  uk_job *job = arena->job;
  const char *lock_path = uk_baseline_lock_path(self);
  int lock = 0, failure = uk_host_open(lock_path, UK_OPEN_CREATE, 0666, &lock);
  if (failure == EEXIST) return false;
  uk_path_require(arena, failure, "write", self->json.path);
  uk_host_close(lock);

  update call = {.baseline = self, .writer.name = self->json.path};
  unknot_error error;
  unknot_status status = uk_run(merge_and_write, &call, &error);
  arena->job = job;
  uk_writer_finish(&call.writer, status == UNKNOT_OK);
  uk_host_remove(lock_path);
  if (status != UNKNOT_OK) uk_fail(job, status, "%s", error.message);
  *count = call.count;
  return true;
}
