/* Paths as a repository names them: relative to one folder, and matched by patterns. */
#ifndef UK_FILES_PATTERN_H
#define UK_FILES_PATTERN_H

#include "files/path.h"

/* A folder that paths are relative to. Both are absolute, with no link in them. */
typedef struct uk_base_folder {
  const char *path;
  const char *current; /* the working directory */
} uk_base_folder;

/* Fails if there is no such folder. */
uk_base_folder uk_base_folder_at(uk_arena *arena, const char *folder);
/* `path` as seen from the base. It has no "." parts, and ".." only at its start. */
const char *uk_relative_path(uk_arena *arena, uk_base_folder base, const char *path);

/* Whether one of `patterns` matches a relative path or, with `or_folder`, a folder on the way to it.
 * `*`, `?` and `[]` match within a name, and `**` matches any run of folders. A pattern that starts with "/" or "./"
 * matches from the base, and any other at any depth. */
bool uk_patterns_match(uk_arena *arena, uk_paths patterns, const char *relative, bool or_folder);

#endif
