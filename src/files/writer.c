#include "files/writer.h"

#include "files/file.h"

#include <errno.h>

enum {
  BUFFER_BYTES = 1 << 20,     /* a longer range is copied by the system, where it can */
  COPY_STEP_BYTES = 16 << 20, /* between reports of progress */
  MAX_TEMPORARY_NAMES = 100000
};

struct uk_staged_file {
  const char *path;
  uint32_t temporary; /* an index into `made` */
};

void uk_writer_start(uk_writer *self, uk_job *job) {
  self->arena = uk_arena_new(job);
  uk_arena_keep(self->arena);
  self->buffer = UK_NEW(self->arena, char, BUFFER_BYTES);
}

void uk_writer_finish(uk_writer *self, bool succeeded) {
  if (self->owns_handle) uk_host_close(self->handle);
  for (size_t i = 0; i < UK_COUNT(self->inputs); i++) unknot_file_close(self->inputs[i]);
  while (!succeeded && self->made.count > 0) uk_host_remove(self->made.at[--self->made.count]);
  if (self->arena) uk_arena_free(self->arena);
}

const unknot_file *uk_writer_open_input(uk_writer *self, size_t slot, const char *path, unknot_error *error) {
  unknot_file_close(self->inputs[slot]);
  unknot_file_open(path, &self->inputs[slot], error);
  return self->inputs[slot];
}

uk_payload uk_writer_open_whole(uk_writer *self, const char *path) {
  unknot_error error;
  const unknot_file *file = uk_writer_open_input(self, 0, path, &error);
  if (!file) uk_fail(self->arena->job, error.status, "%s", error.message);
  unknot_piece *whole = UK_NEW(self->arena, unknot_piece, 1);
  whole->length = file->source.length;
  return (uk_payload){&file->source, file, whole, 1, NULL};
}

static void require(const uk_writer *self, int code) { uk_path_require(self->arena, code, "write", self->name); }

static void advance(uk_writer *self, size_t length) {
  self->done += length;
  if (self->progress && !self->progress(self->context, self->done, self->total))
    uk_fail(self->arena->job, UNKNOT_CANCELLED, "stopped before %s was written", uk_path_show(self->arena, self->name));
}

static void flush(uk_writer *self) {
  require(self, uk_host_write(self->handle, self->buffer, self->buffered));
  advance(self, self->buffered);
  self->buffered = 0;
}

/* Has the system copy as much of `range` as it will, and leaves the rest in it. */
static void copy_range(uk_writer *self, const unknot_file *file, unknot_piece *range) {
  flush(self);
  while (range->length > 0) {
    size_t length = (size_t)UK_MIN(range->length, COPY_STEP_BYTES);
    size_t copied = uk_host_copy(file->handle, file->start + range->offset, self->handle, length);
    if (copied == 0) return;
    range->offset += copied;
    range->length -= copied;
    advance(self, copied);
  }
}

static _Noreturn void fail_to_read(const uk_writer *self, const unknot_file *file) {
  unknot_error error = {UNKNOT_IO_ERROR, "cannot read the model"};
  uk_file_explain_failure(file, &error);
  uk_fail(self->arena->job, error.status, "%s", error.message);
}

/* Moves the first `length` bytes of `piece` to `room`. */
static void take(const uk_writer *self, const uk_payload *content, unknot_piece *piece, char *room, size_t length) {
  const unknot_source *source = content->source;
  if (piece->bytes) {
    memcpy(room, piece->bytes, length);
    piece->bytes = (const char *)piece->bytes + length;
  } else if (source->bytes) { /* NOLINT(clang-analyzer-core.NullDereference): a side file is open by now */
    memcpy(room, (const char *)source->bytes + piece->offset, length);
  } else if (!source->read(source->context, piece->offset, room, length)) {
    fail_to_read(self, content->file);
  }
  piece->offset += length;
  piece->length -= length;
}

enum { SIDE_SLOT = 2 };

static void leave_side_file(uk_writer *self) {
  if (self->open_part) uk_file_require_unchanged(self->inputs[SIDE_SLOT], self->arena);
  self->open_part = NULL;
}

static void enter_side_file(uk_writer *self, const char *folder, const uk_side_part *part) {
  leave_side_file(self);
  unknot_error error;
  const unknot_file *file =
      uk_writer_open_input(self, SIDE_SLOT, uk_path_join(self->arena, folder, part->location), &error);
  if (!file) uk_fail(self->arena->job, error.status, "%s", error.message);
  if (file->source.length != part->length)
    uk_fail(self->arena->job, UNKNOT_IO_ERROR, "%s changed while it was being read",
            uk_path_show(self->arena, file->path));
  self->open_part = part;
}

/* The file that a piece lies in, which it is made relative to. */
static uk_payload file_of(uk_writer *self, const uk_payload *content, unknot_piece *piece) {
  if (piece->bytes || !content->joined || piece->offset < content->source->length) return *content;
  if (!content->file || !content->file->folder) return (uk_payload){.source = &content->joined->source};
  const uk_side_part *part = uk_side_part_at(content->joined->repacking, piece->offset);
  if (part != self->open_part) enter_side_file(self, content->file->folder, part);
  piece->offset -= part->start;
  return (uk_payload){.source = &self->inputs[SIDE_SLOT]->source, .file = self->inputs[SIDE_SLOT]};
}

static bool is_from_disk(const uk_payload *content) { return content->file && !content->source->bytes; }

static void write_piece(uk_writer *self, const uk_payload *content, unknot_piece piece) {
  uk_payload from = file_of(self, content, &piece);
  if (!piece.bytes && is_from_disk(&from) && piece.length >= BUFFER_BYTES) copy_range(self, from.file, &piece);
  while (piece.length > 0) {
    size_t length = (size_t)UK_MIN(piece.length, BUFFER_BYTES - self->buffered);
    take(self, &from, &piece, self->buffer + self->buffered, length);
    self->buffered += length;
    if (self->buffered == BUFFER_BYTES) flush(self);
  }
}

bool uk_file_holds(uk_writer *self, const unknot_file *file, const uk_payload *content) {
  const size_t half = BUFFER_BYTES / 2;
  uk_payload present = {.source = &file->source, .file = file};
  unknot_piece rest = {.length = file->source.length};
  uint64_t size = 0;
  for (size_t i = 0; i < content->count; i++) size += content->pieces[i].length;
  if (size != rest.length) return false;
  for (size_t i = 0; i < content->count; i++) {
    unknot_piece piece = content->pieces[i];
    for (uk_payload from = file_of(self, content, &piece); piece.length > 0;) {
      size_t length = (size_t)UK_MIN(piece.length, half);
      take(self, &from, &piece, self->buffer, length);
      take(self, &present, &rest, self->buffer + half, length);
      if (memcmp(self->buffer, self->buffer + half, length) != 0) return false;
      advance(self, 0);
    }
  }
  return true;
}

static void write_content(uk_writer *self, const uk_payload *content) {
  for (size_t i = 0; i < content->count; i++) write_piece(self, content, content->pieces[i]);
  flush(self);
  /* The pieces were measured on the file as it was. Cut from a changed one, they could make a wrong model that loads.
   */
  if (is_from_disk(content)) uk_file_require_unchanged(content->file, self->arena);
  leave_side_file(self);
}

void uk_write_stream(uk_writer *self, const char *path, const uk_payload *content) {
  self->handle = UK_STDOUT;
  if (path) require(self, uk_host_open(path, UK_OPEN_WRITE, 0, &self->handle));
  self->owns_handle = path != NULL;
  write_content(self, content);
}

/* Makes a folder, or a file that is left open, under a new name beside `path`. */
static const char *make_temporary(uk_writer *self, const char *path, uk_path_kind kind, uint32_t permissions) {
  const char *folder = uk_path_folder(self->arena, path), *temporary = NULL;
  UK_RESERVE(self->arena, self->made, 1U); /* nothing may fail between making it and noting it */
  int failure = EEXIST;
  for (unsigned number = 1; failure == EEXIST && number <= MAX_TEMPORARY_NAMES; number++) {
    temporary = uk_format(self->arena, "%s.unknot-%u.tmp", folder, number);
    failure = kind == UK_PATH_FOLDER ? uk_host_make_folder(temporary, permissions)
                                     : uk_host_open(temporary, UK_OPEN_CREATE, permissions, &self->handle);
  }
  if (failure == ENOENT)
    uk_fail(self->arena->job, UNKNOT_IO_ERROR, "cannot write %s: there is no folder %s",
            uk_path_show(self->arena, self->name), uk_path_show(self->arena, folder));
  require(self, failure);
  self->owns_handle = kind == UK_PATH_FILE;
  return self->made.at[self->made.count++] = temporary;
}

const char *uk_write_temporary_folder(uk_writer *self, const char *path, uint32_t permissions) {
  return make_temporary(self, path, UK_PATH_FOLDER, permissions);
}

/* Returns the path of a file beside `path` that is complete and on its disk. */
static const char *write_temporary(uk_writer *self, const char *path, const uk_payload *content) {
  uk_path_info old;
  bool replaces = uk_path_look(path, &old);
  uint32_t mode = replaces ? old.mode : is_from_disk(content) ? content->file->info.mode : 0666;
  const char *temporary = make_temporary(self, path, UK_PATH_FILE, mode);
  /* Both may be refused, to a user who is not the owner or by a file system without modes. The model is still good,
   * and was created no more open than `mode`. */
  if (replaces) uk_host_set_owner(self->handle, old.owner, old.group);
  if (replaces || is_from_disk(content)) uk_host_set_mode(self->handle, mode);
  write_content(self, content);
  require(self, uk_host_sync(self->handle));
  self->owns_handle = false;
  require(self, uk_host_close(self->handle));
  return temporary;
}

void uk_stage_side_file(uk_writer *self, const char *folder, const char *location, const uk_payload *content) {
  for (const char *slash = strchr(location, '/'); slash; slash = strchr(slash + 1, '/')) {
    const char *inner = uk_path_join(self->arena, folder,
                                     uk_bytes_copy(self->arena, (uk_bytes){location, (size_t)(slash - location)}).at);
    UK_RESERVE(self->arena, self->made, 1U);
    int failure = uk_host_make_folder(inner, 0777);
    if (failure != EEXIST) uk_path_require(self->arena, failure, "write", inner);
    if (!failure) self->made.at[self->made.count++] = inner;
  }
  const char *path = uk_path_join(self->arena, folder, location);
  write_temporary(self, path, content);
  UK_PUSH(self->arena, self->staged, (struct uk_staged_file){path, self->made.count - 1});
}

/* Renaming would replace a file that has come meanwhile, so the name is taken first. */
static void commit_side_file(uk_writer *self, struct uk_staged_file file) {
  int handle = 0;
  uk_path_require(self->arena, uk_host_open(file.path, UK_OPEN_CREATE, 0600, &handle), "write", file.path);
  uk_host_close(handle);
  int failure = uk_host_rename(self->made.at[file.temporary], file.path);
  if (failure) uk_host_remove(file.path);
  uk_path_require(self->arena, failure, "write", file.path);
  self->made.at[file.temporary] = file.path;
}

/* All is on the disk by now. The model comes last, so that one that is there has its side files. */
static void commit(uk_writer *self, const char *temporary, const char *path) {
  for (; self->staged.count > 0; self->staged.count--) commit_side_file(self, self->staged.at[self->staged.count - 1]);
  require(self, uk_host_rename(temporary, path));
  self->made.count--;
}

void uk_write_file(uk_writer *self, const char *path, const uk_payload *content) {
  commit(self, write_temporary(self, path, content), path);
}

void uk_replace_file(uk_writer *self, const uk_payload *content) {
  const char *path = content->file->path, *temporary = write_temporary(self, path, content);
  /* Whoever saves by renaming leaves the open file as it was, so only the path can show that a newer one has come. */
  uk_path_info now;
  if (uk_host_stat(path, false, &now) != 0 || !uk_file_is_unchanged(content->file, &now))
    uk_fail(self->arena->job, UNKNOT_IO_ERROR, "%s was replaced or moved while it was being read; nothing was written",
            uk_path_show(self->arena, path));
  commit(self, temporary, path);
}
