#include "files/feed_file.h"

#include "files/file.h"
#include "formats/npy.h"

#include <strings.h>

static const char *path_of(uk_arena *arena, const char *folder, const char *given) {
  return *given == '/' ? given : uk_path_join(arena, folder, given);
}

bool uk_names_feed_file(uk_arena *arena, const char *folder, const char *given) {
  const char *extension = strrchr(given, '.');
  if (extension && (strcasecmp(extension, ".npy") == 0 || strcasecmp(extension, ".npz") == 0)) return true;
  uk_path_info info;
  return strpbrk(given, "./") && uk_path_look(path_of(arena, folder, given), &info) && info.kind != UK_PATH_FOLDER;
}

typedef struct reading {
  const unknot_file *file;
  uk_arena *arena; /* the caller's, for the result */
  const char *feed;
} reading;

static void read_array(uk_job *job, void *argument) {
  reading *self = argument;
  uk_source source;
  uk_source_init(&source, uk_arena_new(job), &self->file->source);
  if (!uk_is_npy(&source))
    uk_fail(job, UNKNOT_UNREADABLE, "the file is no .npy array; save one tensor with numpy.save, or give its shape");
  self->arena->job = job;
  self->feed = uk_bytes_copy(self->arena, uk_bytes_of(uk_npy_describe(&source))).at;
}

const char *uk_resolve_feed(uk_arena *arena, const char *folder, const char *given) {
  if (!uk_names_feed_file(arena, folder, given)) return given;
  uk_job *job = arena->job;
  const char *path = path_of(arena, folder, given);
  unknot_file *file = NULL;
  unknot_error error;
  if (unknot_file_open(path, &file, &error) != UNKNOT_OK) uk_fail(job, error.status, "%s", error.message);
  reading self = {file, arena, NULL};
  unknot_status status = uk_run(read_array, &self, &error);
  arena->job = job;
  unknot_file_close(file);
  if (status != UNKNOT_OK) uk_fail(job, status, "%s: %s", uk_path_show(arena, path), error.message);
  return self.feed;
}
