#include "files/walk.h"

#include "files/file.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct walker {
  uk_paths *found;
  uk_paths folders; /* still to enter */
  uk_paths links;   /* to folders; entered last, so that a folder goes by its own name where it can */
  void *entered;    /* a search tree of uk_path_info */
} walker;

bool uk_is_model_name(const char *name) {
  static const char *const extensions[] = {".onnx", ".pb", ".pbtxt", ".meta"};
  const char *extension = strrchr(name, '.');
  if (!extension || strncmp(name, "._", 2) == 0) return false; /* macOS keeps a file's attributes in ._NAME */
  for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++)
    if (strcasecmp(extension, extensions[i]) == 0) return true;
  return false;
}

/* Git names references after branches, and the Hugging Face cache marks absent files with empty ones. */
static bool is_bookkeeping(const char *name) { return strcmp(name, ".git") == 0 || strcmp(name, ".no_exist") == 0; }

static bool is_saved_model_content(const char *name) {
  return uk_is_saved_model_name(name) || strcmp(name, "variables") == 0 || strcmp(name, "assets") == 0 ||
         strcmp(name, "assets.extra") == 0;
}

static int compare_identity(const void *left, const void *right) {
  const uk_path_info *a = left, *b = right;
  if (a->device != b->device) return a->device < b->device ? -1 : 1;
  return (a->inode > b->inode) - (a->inode < b->inode);
}

static bool is_first_visit(walker *self, const char *folder) {
  uk_path_info info;
  if (uk_host_stat(folder, true, &info) != 0) return true;
  if (tfind(&info, &self->entered, compare_identity)) return false;
  uk_path_info *kept = malloc(sizeof info);
  if (kept && tsearch(memcpy(kept, &info, sizeof info), &self->entered, compare_identity)) return true;
  free(kept);
  self->found->out_of_memory = true;
  return false;
}

/* The list that an entry belongs in, or NULL. A pipe is passed over, since opening it could wait for ever. */
static uk_paths *list_for(walker *self, const char *path) {
  uk_path_info info;
  int failure = uk_host_stat(path, false, &info);
  if (failure) return failure == ENOENT ? NULL : self->found;
  if (info.kind == UK_PATH_FOLDER) return &self->folders;
  if (info.kind == UK_PATH_LINK && uk_host_stat(path, true, &info) == 0 && info.kind == UK_PATH_FOLDER)
    return &self->links;
  return info.kind != UK_PATH_STREAM && uk_is_model_name(uk_path_name(path)) ? self->found : NULL;
}

static void enter(walker *self, const char *folder) {
  if (!is_first_visit(self, folder)) return;
  uk_paths entries = {0};
  int failure = uk_paths_add_entries(&entries, folder);
  bool is_saved_model = false;
  for (size_t i = 0; i < entries.count; i++) is_saved_model |= uk_is_saved_model_name(uk_path_name(entries.items[i]));
  if (failure == ENOMEM)
    self->found->out_of_memory = true;
  else if (failure || is_saved_model)
    uk_paths_add(self->found, strdup(folder));
  /* Backwards, because the lists of folders are taken from their ends. */
  for (size_t i = entries.count; i-- > 0;) {
    const char *name = uk_path_name(entries.items[i]);
    if (is_bookkeeping(name) || (is_saved_model && is_saved_model_content(name))) continue;
    uk_paths *list = list_for(self, entries.items[i]);
    if (list && !uk_paths_add(list, strdup(entries.items[i]))) self->found->out_of_memory = true;
  }
  uk_paths_free(&entries);
}

void uk_walk(const char *folder, uk_paths *found) {
  walker self = {.found = found};
  size_t first = found->count;
  enter(&self, folder);
  while (self.folders.count > 0 || self.links.count > 0) {
    uk_paths *list = self.folders.count > 0 ? &self.folders : &self.links;
    char *next = list->items[--list->count];
    enter(&self, next);
    free(next);
  }
  uk_paths_sort_from(found, first);
  while (self.entered) {
    uk_path_info *root = *(uk_path_info **)self.entered;
    tdelete(root, &self.entered, compare_identity);
    free(root);
  }
  uk_paths_free(&self.folders);
  uk_paths_free(&self.links);
}
