#include "files/walk.h"

#include "base/names.h"
#include "files/file.h"

#include <errno.h>
#include <strings.h>

typedef struct walker {
  uk_arena *arena;
  uk_paths found;
  uk_paths folders; /* still to enter */
  uk_paths links;   /* to folders; entered last, so that a folder goes by its own name where it can */
  uk_names entered; /* the device and inode of each */
} walker;

bool uk_is_model_name(const char *name) {
  static const char *const extensions[] = {".onnx", ".pb", ".pbtxt", ".meta"};
  const char *extension = strrchr(name, '.');
  if (!extension || strncmp(name, "._", 2) == 0) return false; /* macOS keeps a file's attributes in ._NAME */
  for (size_t i = 0; i < UK_COUNT(extensions); i++)
    if (strcasecmp(extension, extensions[i]) == 0) return true;
  return false;
}

bool uk_is_folder_of_models(uk_arena *arena, const char *path) {
  return uk_path_is_folder(path) && !uk_find_saved_model(arena, path);
}

static bool is_passed_over(const char *name, bool in_saved_model) {
  /* Git names its references after branches, and the Hugging Face cache marks absent files with empty ones. */
  if (uk_bytes_among(uk_bytes_of(name), ".git .no_exist")) return true;
  return in_saved_model &&
         (uk_is_saved_model_name(name) || uk_bytes_among(uk_bytes_of(name), "variables assets assets.extra"));
}

static bool is_first_visit(walker *self, const char *folder) {
  uk_path_info info;
  if (!uk_path_look(folder, &info)) return true;
  uint64_t identity[] = {info.device, info.inode};
  uint32_t known = self->entered.texts.count;
  return uk_intern(&self->entered, (uk_bytes){(const char *)identity, sizeof identity}) >= known;
}

/* The list that an entry belongs in, or NULL. A pipe is passed over, since opening it could wait for ever. */
static uk_paths *list_for(walker *self, const char *path) {
  uk_path_info info;
  int failure = uk_host_stat(path, false, &info);
  if (failure) return failure == ENOENT ? NULL : &self->found;
  if (info.kind == UK_PATH_FOLDER) return &self->folders;
  if (info.kind == UK_PATH_LINK && uk_path_look(path, &info) && info.kind == UK_PATH_FOLDER) return &self->links;
  return info.kind != UK_PATH_STREAM && uk_is_model_name(uk_path_name(path)) ? &self->found : NULL;
}

static void enter(walker *self, const char *folder) {
  if (!is_first_visit(self, folder)) return;
  uk_arena *scratch = uk_arena_new(self->arena->job);
  uk_paths entries;
  int failure = uk_path_list(scratch, folder, &entries);
  bool is_saved_model = false;
  for (uint32_t i = 0; i < entries.count; i++) is_saved_model |= uk_is_saved_model_name(uk_path_name(entries.at[i]));
  if (failure || is_saved_model) UK_PUSH(self->arena, self->found, folder);
  /* Backwards, because folders are taken from the ends of their lists. */
  for (uint32_t i = entries.count; i-- > 0;) {
    const char *path = entries.at[i];
    uk_paths *list = is_passed_over(uk_path_name(path), is_saved_model) ? NULL : list_for(self, path);
    if (list) UK_PUSH(self->arena, *list, uk_bytes_copy(self->arena, uk_bytes_of(path)).at);
  }
  uk_arena_free(scratch);
}

uk_paths uk_walk(uk_arena *arena, const char *folder) {
  walker self = {.arena = arena};
  uk_names_init(&self.entered, uk_arena_new(arena->job));
  enter(&self, folder);
  while (self.folders.count > 0 || self.links.count > 0) {
    uk_paths *list = self.folders.count > 0 ? &self.folders : &self.links;
    enter(&self, list->at[--list->count]);
  }
  uk_arena_free(self.entered.arena);
  UK_SORT(self.found, uk_path_compare);
  return self.found;
}
