#include "files/path.h"

const char *uk_path_join(uk_arena *arena, const char *folder, const char *name) {
  size_t length = strlen(folder);
  return uk_format(arena, "%s%s%s", folder, length == 0 || folder[length - 1] == '/' ? "" : "/", name);
}

const char *uk_path_folder(uk_arena *arena, const char *path) {
  return uk_bytes_copy(arena, (uk_bytes){path, (size_t)(uk_path_name(path) - path)}).at;
}

const char *uk_path_trim(uk_arena *arena, const char *path) {
  size_t length = strlen(path);
  while (length > 1 && path[length - 1] == '/') length--;
  return uk_bytes_copy(arena, (uk_bytes){path, length}).at;
}

const char *uk_path_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

const char *uk_path_within(const char *folder, const char *path) {
  size_t length = strlen(folder);
  if (length > 0 && folder[length - 1] == '/') length--;
  if (strncmp(folder, path, length) != 0) return NULL;
  return path[length] == '/' ? path + length + 1 : path[length] ? NULL : path + length;
}

int uk_path_compare(const void *a, const void *b) { return strcmp(*(const char *const *)a, *(const char *const *)b); }

static const char *or_current(const char *folder) { return *folder ? folder : "./"; }

const char *uk_path_show(uk_arena *arena, const char *path) {
  uk_text text = {.arena = arena};
  uk_put_escaped(&text, uk_bytes_of(or_current(path)));
  return uk_text_string(&text);
}

void uk_path_require(uk_arena *arena, int code, const char *action, const char *path) {
  if (code == 0) return;
  uk_fail(arena->job, UNKNOT_IO_ERROR, "cannot %s %s: %s", action, uk_show(arena, uk_bytes_of(path)), strerror(code));
}

bool uk_path_look(const char *path, uk_path_info *info) { return uk_host_stat(or_current(path), true, info) == 0; }

bool uk_same_file(const uk_path_info *a, const uk_path_info *b) {
  return a->device == b->device && a->inode == b->inode;
}

bool uk_path_is(const char *path, const uk_path_info *info) {
  uk_path_info found;
  return uk_path_look(path, &found) && uk_same_file(&found, info);
}

bool uk_path_is_folder(const char *path) {
  uk_path_info info;
  return uk_host_stat(path, true, &info) == 0 && info.kind == UK_PATH_FOLDER;
}

bool uk_path_is_link(const char *path) {
  uk_path_info info;
  return uk_host_stat(path, false, &info) == 0 && info.kind == UK_PATH_LINK;
}

size_t uk_path_read(const char *path, uint64_t offset, void *buffer, size_t length) {
  uk_path_info info;
  int file = 0;
  /* Opening a pipe could wait for ever. */
  if (!uk_path_look(path, &info) || info.kind != UK_PATH_FILE || uk_host_open(path, UK_OPEN_READ, 0, &file)) return 0;
  size_t done = 0;
  for (size_t count = 0; done < length; done += count)
    if (uk_host_read(file, (int64_t)(offset + done), (char *)buffer + done, length - done, &count) || count == 0) break;
  uk_host_close(file);
  return done;
}

typedef struct listing {
  uk_arena *arena;
  const char *folder;
  const char *name;
  uk_paths entries;
  unknot_status status;
} listing;

static void add_entry(uk_job *job, void *argument) {
  listing *self = argument;
  self->arena->job = job;
  const char *path = uk_path_join(self->arena, self->folder, self->name);
  UK_PUSH(self->arena, self->entries, path);
}

/* Each entry is a job of its own, since a failure must not unwind through the host. */
static void visit_entry(void *context, const char *name) {
  listing *self = context;
  self->name = name;
  if (self->status == UNKNOT_OK) self->status = uk_run(add_entry, self, NULL);
}

int uk_path_list(uk_arena *arena, const char *folder, uk_paths *entries) {
  uk_job *job = arena->job;
  listing self = {.arena = arena, .folder = folder};
  int failure = uk_host_list(or_current(folder), visit_entry, &self);
  arena->job = job;
  uk_require(job, self.status);
  UK_SORT(self.entries, uk_path_compare);
  *entries = self.entries;
  return failure;
}
