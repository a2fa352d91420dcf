#include "files/tree.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool is_own_ancestor(const uk_tree *self, size_t index) {
  for (size_t above = index; above != 0;) {
    above = self->entries[above].parent;
    if (uk_same_file(&self->entries[above].info, &self->entries[index].info)) return true;
  }
  return false;
}

/* Describes the paths from `first` on, which were just added. */
static int describe_new_paths(uk_tree *self, size_t first, size_t parent) {
  uk_tree_entry *entries = realloc(self->entries, self->paths.capacity * sizeof *entries);
  if (!entries) return ENOMEM;
  self->entries = entries;
  for (size_t i = first; i < self->paths.count; i++) {
    entries[i] = (uk_tree_entry){.parent = parent};
    int failure = uk_host_stat(self->paths.items[i], true, &entries[i].info);
    if (failure && failure != ENOENT && failure != ELOOP) return failure;
    if (failure || is_own_ancestor(self, i)) entries[i].info.kind = UK_PATH_LINK;
  }
  return 0;
}

int uk_tree_list(const char *root, uk_tree *tree) {
  *tree = (uk_tree){0};
  int failure = uk_paths_add(&tree->paths, strdup(root)) ? describe_new_paths(tree, 0, 0) : ENOMEM;
  for (size_t i = 0; !failure && i < tree->paths.count; i++) {
    if (tree->entries[i].info.kind != UK_PATH_FOLDER) continue;
    size_t first = tree->paths.count;
    failure = uk_paths_add_entries(&tree->paths, tree->paths.items[i]);
    if (!failure) failure = describe_new_paths(tree, first, i);
  }
  return failure;
}

const char *uk_tree_relative_path(const uk_tree *self, size_t index) {
  const char *path = self->paths.items[index] + strlen(self->paths.items[0]);
  return *path == '/' ? path + 1 : path;
}

void uk_tree_free(uk_tree *self) {
  uk_paths_free(&self->paths);
  free(self->entries);
  self->entries = NULL;
}
