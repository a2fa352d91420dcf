/* How a format's models lie on disk. */
#ifndef UK_MODEL_FILES_H
#define UK_MODEL_FILES_H

#include "model/format.h"

/* A model that is a folder, which is read, and written, as a whole. */
typedef struct uk_folder_layout {
  const char *title;              /* as a message names it */
  const char *container;          /* the name of its model file's container */
  const char *const *model_names; /* a file of such a name makes its folder one. By preference, and then NULL */
  const char *parts;              /* the folders in it that hold no other model, separated by spaces */
  const char *declined_name;      /* one of `model_names` that cannot be read, */
  const char *declined_reason;    /* and the words that follow its path to say so */
  const char *checksum_name;      /* a file that a new model file makes stale, */
  const char *checksum_note;      /* and the words that follow its name to say so */
  const char *alone_note;         /* for a model file that was written without its folder */
} uk_folder_layout;

enum { UK_FILE_HEAD_BYTES = 1 << 16 };

typedef struct uk_file_ops {
  const char *const *extensions; /* that a search takes, in any letter case; with their dots, and then NULL */
  /* Set if most files with those extensions are no models. Says whether one is, from its first UK_FILE_HEAD_BYTES,
   * or is a failed download of one. */
  bool (*claims)(uk_bytes head, bool has_usual_name);
  const char *usual_name;         /* with `claims`: what the model file is called in a folder that is named for it */
  const uk_folder_layout *folder; /* optional */
  /* Optional. Whether `name` is loaded along with the model file `model_name` in the same folder, though the model
   * does not list it among its side files. */
  bool (*is_loaded_with)(const uk_container *container, const char *model_name, uk_bytes name);
} uk_file_ops;

#endif
