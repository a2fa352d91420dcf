/* Model files as sources: what src/files and its callers need beyond unknot_file_open.
 *
 * unknot_file_open fails with UNKNOT_IO_ERROR where the system refused, and with UNKNOT_UNREADABLE for a folder that is
 * no SavedModel that can be read. Its message does not repeat the path. */
#ifndef UK_FILES_FILE_H
#define UK_FILES_FILE_H

#include "files/host.h"
#include "unknot.h"

struct unknot_file {
  unknot_source source; /* its name is the path as it was given */
  char *path;           /* the file that is read, which for a SavedModel lies in the folder that was given */
  char *folder;         /* where its side files are, or NULL for a pipe */
  bool is_saved_model;  /* a folder was given */
  int handle;
  uk_path_info info;
  bool read_failed;
  int read_error; /* why: an errno code, or 0 if the file had become shorter */
};

unknot_status uk_file_open_stdin(unknot_file **file, unknot_error *error);
/* Rewords an UNKNOT_IO_ERROR from a call that read this file, which cannot know why the read failed. */
void uk_file_explain_failure(const unknot_file *self, unknot_error *error);
/* The name of the model file in a SavedModel folder, or NULL if `folder` is none. */
const char *uk_saved_model_file_name(const char *folder);

#endif
