#include "files/path.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *uk_path_join(const char *folder, const char *name) {
  size_t length = strlen(folder);
  const char *separator = length == 0 || folder[length - 1] == '/' ? "" : "/";
  char *path;
  return asprintf(&path, "%s%s%s", folder, separator, name) < 0 ? NULL : path;
}

char *uk_path_folder(const char *path) { return strndup(path, (size_t)(uk_path_name(path) - path)); }

char *uk_path_trim(const char *path) {
  size_t length = strlen(path);
  while (length > 1 && path[length - 1] == '/') length--;
  return strndup(path, length);
}

const char *uk_path_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

bool uk_same_file(const uk_path_info *a, const uk_path_info *b) {
  return a->device == b->device && a->inode == b->inode;
}

bool uk_path_is(const char *path, const uk_path_info *info) {
  uk_path_info found;
  return uk_host_stat(*path ? path : ".", true, &found) == 0 && uk_same_file(&found, info);
}

bool uk_path_is_folder(const char *path) {
  uk_path_info info;
  return uk_host_stat(path, true, &info) == 0 && info.kind == UK_PATH_FOLDER;
}

static bool make_room(uk_paths *self) {
  if (self->count < self->capacity) return true;
  size_t capacity = self->capacity ? 2 * self->capacity : 16;
  char **items = realloc(self->items, capacity * sizeof *items);
  if (!items) return false;
  self->items = items;
  self->capacity = capacity;
  return true;
}

bool uk_paths_add(uk_paths *self, char *path) {
  if (!path || !make_room(self)) {
    free(path);
    self->out_of_memory = true;
    return false;
  }
  self->items[self->count++] = path;
  return true;
}

typedef struct listing {
  uk_paths *paths;
  const char *folder;
} listing;

static void add_entry(void *context, const char *name) {
  listing *self = context;
  uk_paths_add(self->paths, uk_path_join(self->folder, name));
}

static int compare_paths(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

void uk_paths_sort_from(uk_paths *self, size_t first) {
  if (self->count > first) qsort(self->items + first, self->count - first, sizeof *self->items, compare_paths);
}

int uk_paths_add_entries(uk_paths *self, const char *folder) {
  size_t first = self->count;
  int failure = uk_host_list(*folder ? folder : ".", add_entry, &(listing){self, folder});
  uk_paths_sort_from(self, first);
  return self->out_of_memory ? ENOMEM : failure;
}

void uk_paths_free(uk_paths *self) {
  for (size_t i = 0; i < self->count; i++) free(self->items[i]);
  free(self->items);
  *self = (uk_paths){0};
}
