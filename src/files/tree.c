#include "files/tree.h"

#include <errno.h>

static bool is_own_ancestor(const uk_tree *tree, uint32_t index) {
  for (uint32_t above = index; above != 0;) {
    above = tree->at[above].parent;
    if (uk_same_file(&tree->at[above].info, &tree->at[index].info)) return true;
  }
  return false;
}

static void add(uk_arena *arena, uk_tree *tree, const char *path, uint32_t parent) {
  UK_PUSH(arena, *tree, (uk_tree_entry){.path = path, .parent = parent});
  uk_path_info *info = &tree->at[tree->count - 1].info;
  int failure = uk_host_stat(path, true, info);
  if (failure != ENOENT && failure != ELOOP) uk_path_require(arena, failure, "open", path);
  if (failure || is_own_ancestor(tree, tree->count - 1)) info->kind = UK_PATH_LINK;
}

uk_tree uk_tree_list(uk_arena *arena, const char *root) {
  uk_tree tree = {0};
  add(arena, &tree, root, 0);
  for (uint32_t i = 0; i < tree.count; i++) {
    if (tree.at[i].info.kind != UK_PATH_FOLDER) continue;
    uk_paths entries;
    uk_path_require(arena, uk_path_list(arena, tree.at[i].path, &entries), "open", tree.at[i].path);
    for (uint32_t j = 0; j < entries.count; j++) add(arena, &tree, entries.at[j], i);
  }
  return tree;
}
