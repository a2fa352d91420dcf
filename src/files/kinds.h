/* Which files and folders are models, by the formats' own account. */
#ifndef UK_FILES_KINDS_H
#define UK_FILES_KINDS_H

#include "model/files.h"

/* Whether a search takes this file: by its extension and, where most files with that are no models, by its content. */
bool uk_is_model_file(uk_arena *arena, const char *path);
/* Whether a file's extension is that of a format of models that unknot does not read. */
bool uk_is_unread_format(const char *path);
/* What a search takes, for a message. */
const char *uk_describe_model_files(uk_arena *arena);

/* The layout in which a file of this name makes its folder a model, or NULL. */
const uk_folder_layout *uk_layout_of_name(const char *name);
/* The model file that makes `folder` as a whole a model, or NULL. */
const char *uk_find_folder_model(uk_arena *arena, const char *folder);
/* The file to read where `folder` is given as one model: that one, or the only one that is told by content. Or NULL. */
const char *uk_find_model_file(uk_arena *arena, const char *folder);
/* The names that such a file usually has, for a message. */
const char *uk_describe_model_names(uk_arena *arena);

/* Whether a search passes over the file that `model` was read from, as one that only lies beside models. */
bool uk_is_companion(const unknot_file *file, const unknot_model *model);

#endif
