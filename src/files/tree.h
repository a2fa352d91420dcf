/* Everything under a folder, with links followed. */
#ifndef UK_FILES_TREE_H
#define UK_FILES_TREE_H

#include "files/path.h"

typedef struct uk_tree_entry {
  uk_path_info info; /* of what it leads to; UK_PATH_LINK for a link that is broken or leads to a folder above it */
  size_t parent;
} uk_tree_entry;

/* The first entry is the root, and a folder comes before what it holds. */
typedef struct uk_tree {
  uk_paths paths;
  uk_tree_entry *entries;
} uk_tree;

/* Returns 0 or an errno code. The tree is to be freed either way. */
int uk_tree_list(const char *root, uk_tree *tree);
/* An entry's path from the root. */
const char *uk_tree_relative_path(const uk_tree *self, size_t index);
void uk_tree_free(uk_tree *self);

#endif
