/* Everything under a folder, with links followed. */
#ifndef UK_FILES_TREE_H
#define UK_FILES_TREE_H

#include "files/path.h"

typedef struct uk_tree_entry {
  const char *path;
  uk_path_info info; /* of what it leads to; UK_PATH_LINK for a link that is broken or leads to a folder above it */
  uint32_t parent;
} uk_tree_entry;

/* The first entry is the root, and a folder comes before what it holds. */
typedef UK_LIST(uk_tree_entry) uk_tree;

uk_tree uk_tree_list(uk_arena *arena, const char *root);

#endif
