/* Finds the models in a folder. */
#ifndef UK_FILES_WALK_H
#define UK_FILES_WALK_H

#include "files/path.h"

/* Whether `path` is a folder to look for models in, and not itself a model. */
bool uk_is_folder_of_models(uk_arena *arena, const char *path);

/* Keeps a walk from files and folders. */
typedef struct uk_walk_filter {
  void *context;
  bool (*excludes)(void *context, const char *path);
  uint32_t unread; /* the walk adds the models that it leaves out for their format */
} uk_walk_filter;

/* The models under `folder`, sorted by path. It follows links, enters each folder once, and passes over installed
 * packages. What cannot be looked at is listed too, so that opening it reports why. `filter` may be NULL. */
uk_paths uk_walk(uk_arena *arena, const char *folder, uk_walk_filter *filter);

/* The same as a JSON array, to be freed with unknot_text_free. A path that is no folder of models lists itself. */
unknot_status uk_list_models(const char *folder, char **json, unknot_error *error);

#endif
