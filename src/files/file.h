/* Model files as sources: what src/files and its callers need beyond unknot_file_open.
 *
 * unknot_file_open fails with UNKNOT_IO_ERROR where the system refused, and with UNKNOT_UNREADABLE for a folder that is
 * no model that can be read. */
#ifndef UK_FILES_FILE_H
#define UK_FILES_FILE_H

#include "base/text.h"
#include "files/host.h"

/* Who is told how far the reading of a file has come. With no `show`, nobody. */
typedef struct uk_watcher {
  void (*show)(void *context, uint64_t done, uint64_t total);
  void *context;
} uk_watcher;

struct unknot_file {
  uk_arena *arena;
  unknot_source source;                  /* its name is the path as it was given */
  const char *path;                      /* the file that is read, which lies in the folder if one was given */
  const char *folder;                    /* where its side files are, or NULL for a pipe */
  const struct uk_folder_layout *layout; /* set if a folder was given that is a model as a whole */
  bool owns_handle, is_mapped;
  int handle;
  uint32_t pipe_limit; /* reading a pipe stops past this many bytes */
  uint64_t start;      /* where in the file the source begins */
  uk_path_info info;
  uk_watcher watcher;
  const char *read_failure; /* why a read failed, if one did */
};

unknot_status uk_file_open_stdin(unknot_file **file, unknot_error *error);
/* Opens a file, or for NULL standard input, that the caller will refuse if it is longer than `limit`. So a pipe is read
 * only until it is. */
unknot_status uk_file_open_text(const char *path, uint32_t limit, unknot_file **file, unknot_error *error);
/* A copy of the whole file, with a NUL after it. */
uk_bytes uk_file_read_all(unknot_file *self, uk_arena *arena);
/* Call it before a model is read from the file. Takes NULL. */
void uk_file_watch(unknot_file *self, uk_watcher watcher);
/* Gives the source its `bytes`, if the host can map the file. */
void uk_file_map(unknot_file *self);
/* Rewords an UNKNOT_IO_ERROR from a call that read this file, which cannot know why the read failed. */
void uk_file_explain_failure(const unknot_file *self, unknot_error *error);

/* The file behind an unknot_file_source or a copy of one, if it is read from disk; else NULL. */
const unknot_file *uk_file_of_source(const unknot_source *source);
/* Whether the file is as it was when it was opened, if `now` describes it. */
bool uk_file_is_unchanged(const unknot_file *self, const uk_path_info *now);
/* Fails the job of `arena` if the open file has been written to. */
void uk_file_require_unchanged(const unknot_file *self, uk_arena *arena);

#endif
