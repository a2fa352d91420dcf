#include "files/stages.h"

#include "files/file.h"
#include "files/kinds.h"
#include "files/walk.h"

typedef struct pipeline {
  const char *const *paths;
  size_t count;
  const unknot_check_options *check;
  uk_watcher watcher;
  unknot_report **report;
  unknot_file **files;  /* by stage; NULL unless open */
  unknot_error failure; /* why a stage could not be opened or read, which blame cannot know */
} pipeline;

static const unknot_source *open_stage(void *context, size_t index) {
  pipeline *self = context;
  unknot_error error;
  if (unknot_file_open(self->paths[index], &self->files[index], &error) != UNKNOT_OK) self->failure = error;
  uk_file_watch(self->files[index], self->watcher);
  return unknot_file_source(self->files[index]);
}

static void close_stage(void *context, size_t index) {
  pipeline *self = context;
  if (self->files[index] && self->files[index]->read_failure) {
    self->failure.status = UNKNOT_IO_ERROR;
    uk_file_explain_failure(self->files[index], &self->failure);
  }
  unknot_file_close(self->files[index]);
  self->files[index] = NULL;
}

static bool is_model_file(uk_arena *arena, const char *path) {
  uk_path_info info = {.kind = UK_PATH_FILE}; /* a broken link counts, so that opening it reports why */
  uk_path_look(path, &info);
  return info.kind == UK_PATH_FILE && uk_is_model_file(arena, path);
}

/* The stage that a folder's entry stands for: itself, or the only model in it. NULL if it is none. */
static const char *stage_at(uk_arena *arena, const char *path) {
  uk_path_info info;
  if (!uk_path_look(path, &info) || info.kind != UK_PATH_FOLDER) return is_model_file(arena, path) ? path : NULL;
  if (uk_find_model_file(arena, path)) return path;
  uk_paths entries;
  uk_path_list(arena, path, &entries);
  const char *found = NULL;
  for (uint32_t i = 0; i < entries.count; i++) {
    if (!is_model_file(arena, entries.at[i])) continue;
    if (found) return NULL;
    found = entries.at[i];
  }
  return found;
}

static void list_stages(uk_arena *arena, pipeline *self, const char *folder) {
  uk_paths entries;
  uk_path_require(arena, uk_path_list(arena, folder, &entries), "open", folder);
  self->paths = entries.at;
  self->count = 0;
  /* Where models lie side by side, a subfolder such as "old" holds none of the stages. */
  uint32_t direct = 0;
  for (uint32_t i = 0; i < entries.count; i++) direct += stage_at(arena, entries.at[i]) == entries.at[i];
  for (uint32_t i = 0; i < entries.count; i++) {
    const char *stage = stage_at(arena, entries.at[i]);
    if (stage == entries.at[i] || (stage && direct < 2)) entries.at[self->count++] = stage;
  }
  if (self->count == 0)
    uk_fail(arena->job, UNKNOT_UNREADABLE, "%s holds no model; a search takes %s", uk_path_show(arena, folder),
            uk_describe_model_files(arena));
}

static void blame(uk_job *job, void *argument) {
  pipeline *self = argument;
  uk_arena *arena = uk_arena_new(job);
  bool from_folder = self->count == 1 && uk_is_folder_of_models(arena, self->paths[0]);
  if (from_folder) list_stages(arena, self, self->paths[0]);
  self->files = UK_NEW(arena, unknot_file *, self->count);
  unknot_stage *stages = UK_NEW(arena, unknot_stage, self->count);
  for (size_t i = 0; i < self->count; i++) {
    uk_path_info info;
    stages[i] = (unknot_stage){self->paths[i], uk_path_look(self->paths[i], &info) ? info.modified_ns : 0};
  }
  unknot_blame_options options = {sizeof options, stages,     self->count, from_folder,
                                  self,           open_stage, close_stage, self->check};
  unknot_error error;
  if (unknot_blame(&options, self->report, &error) == UNKNOT_OK) return;
  if (self->failure.status != UNKNOT_OK) error = self->failure;
  uk_fail(job, error.status, "%s", error.message);
}

unknot_status uk_blame_paths(const char *const *paths, size_t count, const unknot_check_options *check,
                             uk_watcher watcher, unknot_report **report, unknot_error *error) {
  *report = NULL;
  return uk_run(
      blame, &(pipeline){.paths = paths, .count = count, .check = check, .watcher = watcher, .report = report}, error);
}
