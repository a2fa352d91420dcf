/* Model files as sources: what src/files and its callers need beyond unknot_file_open.
 *
 * unknot_file_open fails with UNKNOT_IO_ERROR where the system refused, and with UNKNOT_UNREADABLE for a folder that is
 * no SavedModel that can be read. */
#ifndef UK_FILES_FILE_H
#define UK_FILES_FILE_H

#include "base/arena.h"
#include "files/host.h"

struct unknot_file {
  uk_arena *arena;
  unknot_source source; /* its name is the path as it was given */
  const char *path;     /* the file that is read, which for a SavedModel lies in the folder that was given */
  const char *folder;   /* where its side files are, or NULL for a pipe */
  bool is_saved_model;  /* a folder was given */
  bool owns_handle, is_mapped;
  int handle;
  uk_path_info info;
  const char *read_failure; /* why a read failed, if one did */
};

unknot_status uk_file_open_stdin(unknot_file **file, unknot_error *error);
/* Gives the source its `bytes`, if the host can map the file. */
void uk_file_map(unknot_file *self);
/* Rewords an UNKNOT_IO_ERROR from a call that read this file, which cannot know why the read failed. */
void uk_file_explain_failure(const unknot_file *self, unknot_error *error);

/* Whether a file of this name makes its folder a SavedModel. */
bool uk_is_saved_model_name(const char *name);
/* The path of the model file in `folder`, or NULL if that is no SavedModel. */
const char *uk_find_saved_model(uk_arena *arena, const char *folder);

#endif
