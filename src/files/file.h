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
  bool owns_handle;
  int handle;
  uk_path_info info;
  int read_error; /* why the latest read failed, as uk_read_exactly says it */
};

/* What uk_read_exactly gives, beside errno codes, when the file ends too soon. */
enum { UK_FILE_SHRANK = -1 };

int uk_read_exactly(int handle, uint64_t offset, void *buffer, size_t length);
const char *uk_read_error_text(int code);

unknot_status uk_file_open_stdin(unknot_file **file, unknot_error *error);
/* Rewords an UNKNOT_IO_ERROR from a call that read this file, which cannot know why the read failed. */
void uk_file_explain_failure(const unknot_file *self, unknot_error *error);
/* Whether a file of this name makes its folder a SavedModel. */
bool uk_is_saved_model_name(const char *name);
bool uk_is_saved_model_folder(const char *path);

#endif
