#include "files/file.h"

#include "base/printable.h"
#include "files/kinds.h"
#include "files/path.h"
#include "files/side_lookup.h"
#include "graph/threads.h"

#include <stdio.h>

/* A pipe is held in memory, so one that never ends must be refused somewhere. Model files stop at half of this. */
#define MAX_PIPE_BYTES UINT32_C(4000000000)
enum { PIPE_STEP_BYTES = 1 << 16 };

static bool read_range(void *context, uint64_t offset, void *buffer, size_t length) {
  unknot_file *self = context;
  for (size_t done = 0, count = 0; done < length; done += count) {
    int failure = uk_host_read(self->handle, (int64_t)(self->start + offset + done), (char *)buffer + done,
                               length - done, &count);
    if (failure || count == 0) {
      const char *reason = failure ? strerror(failure) : "it became shorter while it was being read";
      __atomic_store_n(&self->read_failure, reason, __ATOMIC_RELAXED); /* weights are read on several threads */
      return false;
    }
  }
  return true;
}

typedef struct indexed_work {
  void (*work)(void *argument, size_t index);
  void *argument;
} indexed_work;

static void work_on_range(void *context, size_t begin, size_t end) {
  const indexed_work *self = context;
  while (begin < end) self->work(self->argument, begin++);
}

/* A copy of the source may have been given other functions, which need not be safe on several threads. */
static void for_each(const unknot_source *source, size_t count, void (*work)(void *, size_t), void *argument) {
  bool is_safe = source->read == read_range && (!source->read_side_file || source->read_side_file == uk_read_side_file);
  uk_parallel_for(is_safe ? uk_usable_threads() : 1, count, 1, work_on_range, &(indexed_work){work, argument});
}

void uk_file_explain_failure(const unknot_file *self, unknot_error *error) {
  if (!self || !self->read_failure || !error || error->status != UNKNOT_IO_ERROR) return;
  char path[sizeof error->message - 120];
  (void)snprintf(error->message, sizeof error->message, "cannot read %s: %s",
                 uk_printable(path, sizeof path, self->path), self->read_failure);
}

const unknot_file *uk_file_of_source(const unknot_source *source) {
  return source->read == read_range ? source->context : NULL;
}

bool uk_file_is_unchanged(const unknot_file *self, const uk_path_info *now) {
  return uk_same_file(now, &self->info) && now->size == self->info.size && now->modified_ns == self->info.modified_ns;
}

void uk_file_require_unchanged(const unknot_file *self, uk_arena *arena) {
  uk_path_info now;
  uk_path_require(arena, uk_host_stat_file(self->handle, &now), "read", self->path);
  if (!uk_file_is_unchanged(self, &now))
    uk_fail(arena->job, UNKNOT_IO_ERROR, "%s changed while it was being read", uk_path_show(arena, self->path));
}

static void read_pipe(unknot_file *self) {
  uk_text bytes = {.arena = self->arena};
  for (size_t count = 1; count > 0 && bytes.count <= self->pipe_limit; bytes.count += (uint32_t)count) {
    if (bytes.count > MAX_PIPE_BYTES)
      uk_fail(self->arena->job, UNKNOT_IO_ERROR, "a pipe is read into memory, up to 4 GB; save this one to a file");
    UK_RESERVE(self->arena, bytes, (uint32_t)PIPE_STEP_BYTES);
    int failure = uk_host_read(self->handle, -1, bytes.at + bytes.count, PIPE_STEP_BYTES, &count);
    uk_path_require(self->arena, failure, "read", self->path);
  }
  self->source.bytes = bytes.at;
  self->source.length = bytes.count;
}

/* Makes a source of the open handle. */
static void attach(unknot_file *self) {
  uk_path_require(self->arena, uk_host_stat_file(self->handle, &self->info), "read", self->path);
  self->source.length = self->info.size;
  self->source.for_each = for_each;
  if (self->info.kind == UK_PATH_FILE)
    self->source.read = read_range;
  else
    read_pipe(self);
}

static void find_model_file(unknot_file *self) {
  uk_arena *arena = self->arena;
  const char *folder = self->path, *path = uk_find_model_file(arena, folder);
  if (!path) {
    uk_path_info info;
    uk_path_require(arena, uk_host_stat(uk_path_join(arena, folder, "."), true, &info), "open", folder);
    uk_paths entries;
    uk_path_require(arena, uk_path_list(arena, folder, &entries), "open", folder);
    uk_fail(arena->job, UNKNOT_UNREADABLE, "%s is a folder without a %s; name one model in it",
            uk_path_show(arena, folder), uk_describe_model_names(arena));
  }
  self->path = path;
  self->layout = uk_layout_of_name(uk_path_name(path));
  if (self->layout && strcmp(uk_path_name(path), self->layout->declined_name) == 0)
    uk_fail(arena->job, UNKNOT_UNREADABLE, "%s %s", uk_path_show(arena, path), self->layout->declined_reason);
}

/* A name for an inherited file says nothing about where that file lies. */
static bool names_a_handle(uk_bytes path) {
  return uk_bytes_are(path, "/dev/stdin") || uk_bytes_start(path, "/dev/fd/") || uk_bytes_start(path, "/proc/self/fd/");
}

typedef struct opening {
  const char *name;
  unknot_file **file;
  uint32_t pipe_limit;
} opening;

/* The caller gets the file at once, to close it if the rest fails. */
static unknot_file *new_file(uk_job *job, const opening *request) {
  uk_require_argument(job, request->name, "path");
  uk_require_argument(job, request->file, "file");
  uk_arena *arena = uk_arena_new(job);
  unknot_file *self = UK_NEW(arena, unknot_file, 1);
  self->arena = arena;
  self->pipe_limit = request->pipe_limit;
  self->path = uk_bytes_copy(arena, uk_bytes_of(request->name)).at;
  self->source = (unknot_source){.struct_size = sizeof self->source, .name = self->path, .context = self};
  uk_arena_keep(arena);
  return *request->file = self;
}

static void open_path(uk_job *job, void *argument) {
  unknot_file *self = new_file(job, argument);
  if (uk_path_is_folder(self->path)) find_model_file(self);
  uk_path_require(self->arena, uk_host_open(self->path, UK_OPEN_READ, 0, &self->handle), "open", self->path);
  self->owns_handle = true;
  attach(self);
  if (self->info.kind != UK_PATH_FILE || names_a_handle(uk_bytes_of(self->path))) return;
  self->folder = uk_path_folder(self->arena, self->path);
  self->source.file_name = uk_path_name(self->path);
  self->source.side_file = uk_look_at_side_file;
  self->source.read_side_file = uk_read_side_file;
}

static void open_stdin(uk_job *job, void *argument) {
  unknot_file *self = new_file(job, argument);
  self->handle = UK_STDIN;
  self->path = "standard input";
  attach(self);
  if (self->info.kind != UK_PATH_FILE) return;
  /* An earlier command may have read a part of the file. */
  uint64_t rest = 0;
  uk_path_require(self->arena, uk_host_skip_rest(self->handle, &rest), "read", self->path);
  self->source.length = UK_MIN(rest, self->info.size);
  self->start = self->info.size - self->source.length;
}

static unknot_status open_with(uk_work *work, opening request, unknot_error *error) {
  if (request.file) *request.file = NULL;
  unknot_status status = uk_run(work, &request, error);
  if (status != UNKNOT_OK && request.file) {
    unknot_file_close(*request.file);
    *request.file = NULL;
  }
  return status;
}

unknot_status unknot_file_open(const char *path, unknot_file **file, unknot_error *error) {
  return open_with(open_path, (opening){path, file, UINT32_MAX}, error);
}

unknot_status uk_file_open_stdin(unknot_file **file, unknot_error *error) {
  return open_with(open_stdin, (opening){"-", file, UINT32_MAX}, error);
}

unknot_status uk_file_open_text(const char *path, uint32_t limit, unknot_file **file, unknot_error *error) {
  return open_with(path ? open_path : open_stdin, (opening){path ? path : "-", file, limit}, error);
}

uk_bytes uk_file_read_all(unknot_file *self, uk_arena *arena) {
  if (self->source.length >= SIZE_MAX) uk_require(arena->job, UNKNOT_OUT_OF_MEMORY);
  size_t length = (size_t)self->source.length;
  if (self->source.bytes) return uk_bytes_copy(arena, (uk_bytes){self->source.bytes, length});
  char *text = UK_NEW(arena, char, length + 1);
  if (!read_range(self, 0, text, length))
    uk_fail(arena->job, UNKNOT_IO_ERROR, "cannot read %s: %s", uk_path_show(arena, self->path), self->read_failure);
  return (uk_bytes){text, length};
}

static bool tell_watcher(void *context, uint64_t done, uint64_t total) {
  const unknot_file *self = context;
  self->watcher.show(self->watcher.context, done, total);
  return true;
}

void uk_file_watch(unknot_file *self, uk_watcher watcher) {
  if (!self || !watcher.show) return;
  self->watcher = watcher;
  self->source.progress = tell_watcher;
}

void uk_file_map(unknot_file *self) {
  if (self->source.bytes || self->start > 0 || self->source.length >= SIZE_MAX) return;
  self->source.bytes = uk_host_map(self->handle, (size_t)self->source.length);
  self->is_mapped = self->source.bytes != NULL;
}

const unknot_source *unknot_file_source(const unknot_file *self) { return self ? &self->source : NULL; }

void unknot_file_close(unknot_file *self) {
  if (!self) return;
  if (self->is_mapped) uk_host_unmap(self->source.bytes, (size_t)self->source.length);
  if (self->owns_handle) uk_host_close(self->handle);
  uk_arena_free(self->arena);
}
