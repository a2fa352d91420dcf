/* Looks at the files that a model needs beside it. */
#ifndef UK_FORMATS_TENSORFLOW_SIDE_FILES_H
#define UK_FORMATS_TENSORFLOW_SIDE_FILES_H

#include "model/model.h"

typedef struct uk_side_file {
  const char *location;
  enum { UK_FILE_UNSEEN, UK_FILE_MISSING, UK_FILE_PRESENT, UK_FILE_NOT_REGULAR } state;
  uint64_t size;
} uk_side_file;

/* UK_FILE_UNSEEN if the caller cannot look, or the path is a URL or leads out of the model's folder. */
uk_side_file uk_tf_look_at(uk_arena *arena, const uk_model *model, uk_bytes path);
/* Reads a file only if it has the size of a pointer. */
bool uk_tf_is_lfs_pointer(const uk_model *model, uk_side_file file);

#define UK_TF_LFS_HELP "Run `git lfs install` and `git lfs pull` in the model's repository."

#endif
