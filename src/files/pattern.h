/* Paths as a repository names them: relative to one folder, and matched by patterns. */
#ifndef UK_FILES_PATTERN_H
#define UK_FILES_PATTERN_H

#include "base/names.h"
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

/* Patterns, indexed so that a path is tried only against those that it shares some text with. Zero is empty. */
typedef struct uk_patterns {
  UK_LIST(struct uk_pattern) list;
  uk_names keys;          /* a run of plain text from each pattern */
  UK_LIST(uk_ids) by_key; /* indices into `list` */
  uk_ids key_lengths;
} uk_patterns;

/* `*`, `?` and `[]` match within a name, and `**` matches any run of folders. A pattern that starts with "/" or "./"
 * matches from the base, and any other at any depth. */
void uk_patterns_add(uk_patterns *self, uk_arena *arena, uk_paths texts, uint32_t tag);
/* The tags of the patterns that match a relative path or, with `or_folder`, a folder on the way to it. They ascend. */
uk_ids uk_patterns_match(const uk_patterns *self, uk_arena *arena, const char *relative, bool or_folder);

#endif
