#include "files/stages.h"

#include "files/file.h"
#include "files/message.h"
#include "files/walk.h"

#include <stdlib.h>
#include <string.h>

typedef struct pipeline {
  uk_paths paths;
  unknot_file **files; /* by stage; NULL unless open */
  unknot_error error;  /* why a stage could not be opened or read */
} pipeline;

static const unknot_source *open_stage(void *context, size_t index) {
  pipeline *self = context;
  unknot_error error;
  const char *path = self->paths.items[index];
  if (unknot_file_open(path, &self->files[index], &error) != UNKNOT_OK)
    uk_path_fail(&self->error, error.status, "%s: %s", path, error.message);
  return unknot_file_source(self->files[index]);
}

static void close_stage(void *context, size_t index) {
  pipeline *self = context;
  if (self->files[index] && self->files[index]->read_error) {
    self->error.status = UNKNOT_IO_ERROR;
    uk_file_explain_failure(self->files[index], &self->error);
  }
  unknot_file_close(self->files[index]);
  self->files[index] = NULL;
}

static bool is_stage(const char *path) {
  uk_path_info info;
  bool exists = uk_host_stat(path, true, &info) == 0;
  if (exists && info.kind == UK_PATH_FOLDER) return uk_is_saved_model_folder(path);
  return !(exists && info.kind == UK_PATH_STREAM) && uk_is_model_name(uk_path_name(path));
}

static unknot_status list_stages(const char *folder, uk_paths *stages, unknot_error *error) {
  uk_paths entries = {0};
  int failure = uk_paths_add_entries(&entries, folder);
  for (size_t i = 0; i < entries.count; i++)
    if (is_stage(entries.items[i])) uk_paths_add(stages, strdup(entries.items[i]));
  uk_paths_free(&entries);
  if (failure) return uk_system_fail(error, failure, "list", folder);
  if (stages->count > 0 || stages->out_of_memory) return UNKNOT_OK;
  return uk_path_fail(error, UNKNOT_UNREADABLE, "%s holds no .onnx, .pb, .pbtxt or .meta file, and no SavedModel",
                      folder);
}

static unknot_status blame(pipeline *self, bool from_folder, unknot_report **report, unknot_error *error) {
  size_t count = self->paths.count;
  unknot_stage *stages = calloc(count + 1, sizeof *stages);
  self->files = calloc(count + 1, sizeof *self->files);
  unknot_status status;
  if (stages && self->files && !self->paths.out_of_memory) {
    for (size_t i = 0; i < count; i++) {
      uk_path_info info;
      stages[i].name = self->paths.items[i];
      if (uk_host_stat(stages[i].name, true, &info) == 0) stages[i].modified_ns = info.modified_ns;
    }
    unknot_blame_options options = {sizeof options, stages, count, from_folder, self, open_stage, close_stage};
    status = unknot_blame(&options, report, error);
  } else {
    status = uk_memory_fail(error);
  }
  free(self->files);
  free(stages);
  if (status == UNKNOT_OK || self->error.status == UNKNOT_OK) return status;
  if (error) *error = self->error;
  return self->error.status;
}

unknot_status uk_blame_paths(const char *const *paths, size_t count, unknot_report **report, unknot_error *error) {
  *report = NULL;
  pipeline self = {0};
  bool from_folder = count == 1 && uk_path_is_folder(paths[0]) && !uk_is_saved_model_folder(paths[0]);
  unknot_status status = from_folder ? list_stages(paths[0], &self.paths, error) : UNKNOT_OK;
  for (size_t i = 0; i < count && !from_folder; i++) uk_paths_add(&self.paths, strdup(paths[i]));
  if (status == UNKNOT_OK) status = blame(&self, from_folder, report, error);
  uk_paths_free(&self.paths);
  return status;
}
