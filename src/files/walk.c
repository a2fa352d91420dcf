#include "files/walk.h"

#include "base/json.h"
#include "base/names.h"
#include "files/kinds.h"

#include <errno.h>

typedef struct walker {
  uk_arena *arena;
  uk_walk_filter *filter;
  uk_paths found;
  uk_paths unread;  /* models in formats that are not read */
  uk_paths folders; /* still to enter */
  uk_paths links;   /* to folders; entered last, so that a folder goes by its own name where it can */
  uk_names entered; /* the device and inode of each */
} walker;

bool uk_is_folder_of_models(uk_arena *arena, const char *path) {
  return uk_path_is_folder(path) && !uk_find_folder_model(arena, path);
}

static bool is_passed_over(const char *name, const uk_folder_layout *layout) {
  /* Git names its references after branches, and the Hugging Face cache marks absent files with empty ones. */
  if (uk_bytes_among(uk_bytes_of(name), ".git .no_exist node_modules")) return true;
  return layout && (uk_layout_of_name(name) || uk_bytes_among(uk_bytes_of(name), layout->parts));
}

/* Python's packages come with models of their own, some broken on purpose. */
static bool marks_environment(const char *name) { return uk_bytes_among(uk_bytes_of(name), "pyvenv.cfg conda-meta"); }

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
  if (info.kind == UK_PATH_STREAM) return NULL;
  return uk_is_model_file(self->arena, path) ? &self->found : uk_is_unread_format(path) ? &self->unread : NULL;
}

static void add_entries(walker *self, uk_paths entries, const uk_folder_layout *layout) {
  /* Backwards, because folders are taken from the ends of their lists. */
  for (uint32_t i = entries.count; i-- > 0;) {
    const char *path = entries.at[i];
    uk_paths *list = is_passed_over(uk_path_name(path), layout) ? NULL : list_for(self, path);
    if (!list || (self->filter && self->filter->excludes(self->filter->context, path))) continue;
    UK_PUSH(self->arena, *list, uk_bytes_copy(self->arena, uk_bytes_of(path)).at);
  }
}

static void enter(walker *self, const char *folder, bool was_named) {
  if (!is_first_visit(self, folder)) return;
  uk_arena *scratch = uk_arena_new(self->arena->job);
  uk_paths entries;
  int failure = uk_path_list(scratch, folder, &entries);
  const uk_folder_layout *layout = NULL;
  bool is_environment = false;
  for (uint32_t i = 0; i < entries.count; i++) {
    if (!layout) layout = uk_layout_of_name(uk_path_name(entries.at[i]));
    is_environment |= marks_environment(uk_path_name(entries.at[i]));
  }
  if (failure || layout) UK_PUSH(self->arena, self->found, folder);
  if (was_named || !is_environment) add_entries(self, entries, layout);
  uk_arena_free(scratch);
}

uk_paths uk_walk(uk_arena *arena, const char *folder, uk_walk_filter *filter) {
  walker self = {.arena = arena, .filter = filter};
  uk_names_init(&self.entered, uk_arena_new(arena->job));
  enter(&self, folder, true);
  while (self.folders.count > 0 || self.links.count > 0) {
    uk_paths *list = self.folders.count > 0 ? &self.folders : &self.links;
    enter(&self, list->at[--list->count], false);
  }
  uk_arena_free(self.entered.arena);
  if (filter) filter->unread += self.unread.count;
  UK_SORT(self.found, uk_path_compare);
  return self.found;
}

typedef struct list_call {
  const char *folder;
  char **json;
} list_call;

static void list_models(uk_job *job, void *argument) {
  const list_call *call = argument;
  uk_arena *arena = uk_arena_new(job);
  uk_paths paths = {0};
  if (uk_is_folder_of_models(arena, call->folder))
    paths = uk_walk(arena, call->folder, NULL);
  else
    UK_PUSH(arena, paths, call->folder);
  cJSON *array = uk_json_add_array(arena, NULL, NULL);
  for (uint32_t i = 0; i < paths.count; i++) uk_json_add_bytes(arena, array, NULL, uk_bytes_of(paths.at[i]));
  uk_text text = {.arena = arena};
  uk_json_print(&text, array);
  *call->json = strdup(uk_text_string(&text));
  if (!*call->json) uk_require(job, UNKNOT_OUT_OF_MEMORY);
}

unknot_status uk_list_models(const char *folder, char **json, unknot_error *error) {
  *json = NULL;
  return uk_run(list_models, &(list_call){folder, json}, error);
}
