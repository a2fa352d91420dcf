/* Paths as text, and lists of them. What returns `char *` gives memory to free, or NULL if there is none. */
#ifndef UK_FILES_PATH_H
#define UK_FILES_PATH_H

#include "files/host.h"

/* `name` within `folder`. An empty folder is the current one, and adds nothing. */
char *uk_path_join(const char *folder, const char *name);
/* The folder that holds `path`, with its final '/'; empty for the current one. */
char *uk_path_folder(const char *path);
/* The same path without any final '/'. */
char *uk_path_trim(const char *path);
/* What follows the last '/'. */
const char *uk_path_name(const char *path);

bool uk_same_file(const uk_path_info *a, const uk_path_info *b);
/* Whether `path` leads to the file that `info` describes. */
bool uk_path_is(const char *path, const uk_path_info *info);
/* Whether `path` leads to a folder. */
bool uk_path_is_folder(const char *path);

typedef struct uk_paths {
  char **items;
  size_t count;
  size_t capacity;
  bool out_of_memory; /* an addition was lost */
} uk_paths;

/* Takes over `path`, which may be the NULL of a failed allocation. Returns whether it was added. */
bool uk_paths_add(uk_paths *self, char *path);
/* Sorts the items from `first` on by their bytes, which is the same order everywhere. */
void uk_paths_sort_from(uk_paths *self, size_t first);
/* Adds the path of each entry of `folder`, sorted. Returns 0 or an errno code. */
int uk_paths_add_entries(uk_paths *self, const char *folder);
void uk_paths_free(uk_paths *self);

#endif
