#include "files/file.h"

#include "files/message.h"
#include "files/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A pipe is held in memory, so one that never ends must be refused somewhere. Model files stop at half of this. */
#define MAX_STREAM_BYTES ((size_t)UINT32_MAX)
enum { FIRST_STREAM_BYTES = 1 << 16 };

/* In the order that TensorFlow tries them. */
static const char *const saved_model_names[] = {"saved_model.pb", "saved_model.pbtxt", "saved_model.cpb"};
enum { SAVED_MODEL_NAME_COUNT = 3, CHUNKED_SAVED_MODEL = 2 };

bool uk_is_saved_model_name(const char *name) {
  for (size_t i = 0; i < SAVED_MODEL_NAME_COUNT; i++)
    if (strcmp(name, saved_model_names[i]) == 0) return true;
  return false;
}

/* Gives the path of the model file in a folder and the index of its name. Returns 0 or an errno code. */
static int find_saved_model(const char *folder, char **path, size_t *name) {
  for (*name = 0; *name < SAVED_MODEL_NAME_COUNT; ++*name) {
    *path = uk_path_join(folder, saved_model_names[*name]);
    if (!*path) return ENOMEM;
    uk_path_info info;
    int failure = uk_host_stat(*path, false, &info);
    if (!failure) return 0;
    free(*path);
    *path = NULL;
    if (failure != ENOENT) return failure;
  }
  return ENOENT;
}

bool uk_is_saved_model_folder(const char *path) {
  char *file;
  size_t name;
  bool found = find_saved_model(path, &file, &name) == 0;
  free(file);
  return found;
}

int uk_read_exactly(int handle, uint64_t offset, void *buffer, size_t length) {
  for (size_t done = 0, count; done < length; done += count) {
    int failure = uk_host_read(handle, (int64_t)(offset + done), (char *)buffer + done, length - done, &count);
    if (failure) return failure;
    if (count == 0) return UK_FILE_SHRANK;
  }
  return 0;
}

const char *uk_read_error_text(int code) {
  return code == UK_FILE_SHRANK ? "it became shorter while it was being read" : strerror(code);
}

static bool read_range(void *context, uint64_t offset, void *buffer, size_t length) {
  unknot_file *self = context;
  int failure = uk_read_exactly(self->handle, offset, buffer, length);
  if (failure) self->read_error = failure;
  return !failure;
}

void uk_file_explain_failure(const unknot_file *self, unknot_error *error) {
  if (!self || !self->read_error || !error || error->status != UNKNOT_IO_ERROR) return;
  uk_path_fail(error, UNKNOT_IO_ERROR, "cannot read %s: %s", self->path, uk_read_error_text(self->read_error));
}

static unknot_side_file_kind look_at_side_file(void *context, const char *location, uint64_t *size) {
  const unknot_file *self = context;
  char *path = uk_path_join(self->folder, location);
  if (!path) return UNKNOT_SIDE_FILE_UNKNOWN;
  uk_path_info info;
  int failure = uk_host_stat(path, false, &info);
  bool linked = !failure && info.kind == UK_PATH_LINK;
  if (linked) failure = uk_host_stat(path, true, &info);
  free(path);
  if (failure == ENOENT || failure == ENOTDIR || failure == ELOOP || failure == ENAMETOOLONG)
    return UNKNOT_SIDE_FILE_MISSING;
  if (failure) return UNKNOT_SIDE_FILE_UNKNOWN;
  if (info.kind != UK_PATH_FILE) return UNKNOT_SIDE_FILE_OTHER;
  *size = info.size;
  return linked ? UNKNOT_SIDE_FILE_LINKED : UNKNOT_SIDE_FILE_REGULAR;
}

static unknot_status read_stream(unknot_file *self, unknot_error *error) {
  char *bytes = NULL;
  size_t length = 0;
  for (size_t capacity = 0, count = 1; count > 0; length += count) {
    if (length == MAX_STREAM_BYTES)
      return uk_path_fail(error, UNKNOT_IO_ERROR, "a pipe is read into memory, up to 4 GiB; save this one to a file");
    if (length == capacity) {
      capacity = capacity > MAX_STREAM_BYTES / 2 ? MAX_STREAM_BYTES : capacity ? 2 * capacity : FIRST_STREAM_BYTES;
      bytes = realloc(bytes, capacity);
      if (!bytes) return uk_memory_fail(error);
      self->source.bytes = bytes;
    }
    int failure = uk_host_read(self->handle, -1, bytes + length, capacity - length, &count);
    if (failure) return uk_system_fail(error, failure, "read", "the input");
  }
  self->source.length = length;
  return UNKNOT_OK;
}

/* Makes a source of the open handle. */
static unknot_status attach(unknot_file *self, unknot_error *error) {
  int failure = uk_host_stat_file(self->handle, &self->info);
  if (failure) return uk_system_fail(error, failure, "read", "the input");
  if (self->info.kind != UK_PATH_FILE) return read_stream(self, error);
  self->source.length = self->info.size;
  self->source.read = read_range;
  return UNKNOT_OK;
}

static void ignore_name(void *context, const char *name) { (void)context, (void)name; }

static unknot_status choose_saved_model_file(unknot_file *self, unknot_error *error) {
  size_t name;
  int failure = find_saved_model(self->source.name, &self->path, &name);
  /* A folder that cannot be listed may be full of models, so that is the thing to say. */
  if (failure == ENOENT) failure = uk_host_list(self->source.name, ignore_name, NULL);
  if (!failure && !self->path)
    return uk_path_fail(error, UNKNOT_UNREADABLE,
                        "this folder has no saved_model.pb or saved_model.pbtxt; name one model file or SavedModel");
  if (failure) return uk_system_fail(error, failure, "open", "the folder");
  if (name == CHUNKED_SAVED_MODEL)
    return uk_path_fail(error, UNKNOT_UNREADABLE,
                        "this SavedModel is in the chunked format (saved_model.cpb), which unknot does not read; "
                        "save it without experimental_image_format");
  self->is_saved_model = true;
  return UNKNOT_OK;
}

/* A name for an inherited file says nothing about where that file lies. */
static bool names_a_handle(const char *path) {
  return strcmp(path, "/dev/stdin") == 0 || strncmp(path, "/dev/fd/", 8) == 0 ||
         strncmp(path, "/proc/self/fd/", 14) == 0;
}

static unknot_status open_path(unknot_file *self, unknot_error *error) {
  if (uk_path_is_folder(self->source.name)) {
    unknot_status status = choose_saved_model_file(self, error);
    if (status != UNKNOT_OK) return status;
  } else if (!(self->path = strdup(self->source.name))) {
    return uk_memory_fail(error);
  }
  int handle;
  int failure = uk_host_open(self->path, UK_OPEN_READ, 0, &handle);
  if (failure) return uk_system_fail(error, failure, "open", self->is_saved_model ? uk_path_name(self->path) : "it");
  self->handle = handle;
  self->owns_handle = true;
  unknot_status status = attach(self, error);
  if (status != UNKNOT_OK || self->info.kind != UK_PATH_FILE || names_a_handle(self->path)) return status;
  self->source.side_file = look_at_side_file;
  self->folder = uk_path_folder(self->path);
  return self->folder ? UNKNOT_OK : uk_memory_fail(error);
}

static unknot_status open_stdin(unknot_file *self, unknot_error *error) {
  self->handle = UK_STDIN;
  self->path = strdup("standard input");
  return self->path ? attach(self, error) : uk_memory_fail(error);
}

static unknot_status new_file(const char *name, unknot_status (*open)(unknot_file *, unknot_error *),
                              unknot_file **file, unknot_error *error) {
  size_t name_size = strlen(name) + 1;
  unknot_file *self = calloc(1, sizeof *self + name_size);
  if (!self) return uk_memory_fail(error);
  self->source =
      (unknot_source){.struct_size = sizeof self->source, .name = memcpy(self + 1, name, name_size), .context = self};
  unknot_status status = open(self, error);
  if (status == UNKNOT_OK)
    *file = self;
  else
    unknot_file_close(self);
  return status;
}

unknot_status unknot_file_open(const char *path, unknot_file **file, unknot_error *error) {
  if (file) *file = NULL;
  if (!path || !file) return uk_path_fail(error, UNKNOT_INVALID_ARGUMENT, "path and file must not be NULL");
  return new_file(path, open_path, file, error);
}

unknot_status uk_file_open_stdin(unknot_file **file, unknot_error *error) {
  *file = NULL;
  return new_file("-", open_stdin, file, error);
}

const unknot_source *unknot_file_source(const unknot_file *self) { return self ? &self->source : NULL; }

void unknot_file_close(unknot_file *self) {
  if (!self) return;
  if (self->owns_handle) uk_host_close(self->handle);
  free((void *)self->source.bytes);
  free(self->folder);
  free(self->path);
  free(self);
}
