/* Writes files so that a failure at any point can be undone. */
#ifndef UK_FILES_WRITER_H
#define UK_FILES_WRITER_H

#include "base/joined.h"
#include "files/path.h"

/* What a file is to hold. */
typedef struct uk_payload {
  const unknot_source *source;
  const unknot_file *file; /* the file behind `source`, or NULL */
  const unknot_piece *pieces;
  size_t count;
  const uk_joined *joined; /* if pieces may lie in the source's side files; else NULL */
} uk_payload;

/* Outlives the job that writes, and holds all that must be closed or removed after it. Start with it zeroed. */
typedef struct uk_writer {
  uk_arena *arena;
  const char *name; /* what messages call the output */
  uint64_t done, total;
  void *context;
  bool (*progress)(void *context, uint64_t done, uint64_t total); /* optional; false cancels */
  char *buffer;
  size_t buffered;
  int handle;
  bool owns_handle;
  unknot_file *inputs[3];        /* other files that are being read. The last is the writer's own, */
  const uk_side_part *open_part; /* for this side file */
  UK_LIST(struct uk_staged_file) staged;
  uk_paths made; /* removed after a failure */
} uk_writer;

void uk_writer_start(uk_writer *self, uk_job *job);
/* Call it after the job, however that ended. */
void uk_writer_finish(uk_writer *self, bool succeeded);

/* Opens a file as inputs[slot], closing the one that was there. Returns NULL on failure. */
const unknot_file *uk_writer_open_input(uk_writer *self, size_t slot, const char *path, unknot_error *error);

/* All of a file, which is opened as inputs[0], as content that lasts as long as that. Fails if it cannot be opened. */
uk_payload uk_writer_open_whole(uk_writer *self, const char *path);

/* Whether `file` has exactly the content's bytes. */
bool uk_file_holds(uk_writer *self, const unknot_file *file, const uk_payload *content);

/* Writes to standard output if `path` is NULL, else to the pipe or device that it names. */
void uk_write_stream(uk_writer *self, const char *path, const uk_payload *content);
/* Writes a temporary file and renames it to `path`. A file that it replaces passes on its mode and owner; a new one
 * gets the mode of the content's file. */
void uk_write_file(uk_writer *self, const char *path, const uk_payload *content);
/* Writes a side file under a temporary name, and makes the folders for it within `folder`. It gets its own name just
 * before the next file that is written does, and never replaces anything. */
void uk_stage_side_file(uk_writer *self, const char *folder, const char *location, const uk_payload *content);
/* As uk_write_file for the content's own file, which fails if its path has come to name anything else. */
void uk_replace_file(uk_writer *self, const uk_payload *content);
/* Makes a folder under a new hidden name beside `path`, and returns that. */
const char *uk_write_temporary_folder(uk_writer *self, const char *path, uint32_t permissions);

#endif
