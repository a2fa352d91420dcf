#include "files/kinds.h"

#include "files/file.h"
#include "files/path.h"

#include <strings.h>

#define EACH_FORMAT(format) for (const uk_format_ops *const *format = uk_formats; *(format); (format)++)
#define EACH_NAME(name, names) for (const char *const *name = (names); *(name); (name)++)

/* macOS keeps a file's attributes in ._NAME, which so has none. */
static const char *extension_of(const char *name) {
  const char *extension = strrchr(name, '.');
  return extension && strncmp(name, "._", 2) != 0 ? extension : "";
}

static const uk_file_ops *ops_of_name(const char *name) {
  const char *extension = extension_of(name);
  EACH_FORMAT(format) {
    EACH_NAME(known, (*format)->files->extensions) {
      if (strcasecmp(extension, *known) == 0) return (*format)->files;
    }
  }
  return NULL;
}

static bool is_claimed(uk_job *job, const uk_file_ops *ops, const char *path) {
  uk_arena *scratch = uk_arena_new(job);
  char *head = UK_NEW(scratch, char, UK_FILE_HEAD_BYTES);
  size_t length = uk_path_read(path, 0, head, UK_FILE_HEAD_BYTES);
  bool claimed = ops->claims((uk_bytes){head, length}, strcasecmp(uk_path_name(path), ops->usual_name) == 0);
  uk_arena_free(scratch);
  return claimed;
}

bool uk_is_model_file(uk_arena *arena, const char *path) {
  const uk_file_ops *ops = ops_of_name(uk_path_name(path));
  return ops && (!ops->claims || is_claimed(arena->job, ops, path));
}

bool uk_is_unread_format(const char *path) {
  static const char *const extensions[] = {".tflite", ".ort", ".h5",      ".hdf5",        ".keras",
                                           ".pt",     ".pth", ".pte",     ".gguf",        ".engine",
                                           ".plan",   ".trt", ".mlmodel", ".safetensors", NULL};
  const char *extension = extension_of(uk_path_name(path));
  EACH_NAME(known, extensions) {
    if (strcasecmp(extension, *known) == 0) return true;
  }
  return false;
}

static const char *join(uk_arena *arena, uk_paths words, const char *conjunction) {
  uk_text text = {.arena = arena};
  for (uint32_t i = 0; i < words.count; i++)
    uk_print(&text, "%s%s", i == 0 ? "" : i + 1 < words.count ? ", " : conjunction, words.at[i]);
  return uk_text_string(&text);
}

const char *uk_describe_model_files(uk_arena *arena) {
  uk_paths extensions = {0}, others = {0};
  EACH_FORMAT(format) {
    const uk_file_ops *ops = (*format)->files;
    if (ops->folder) UK_PUSH(arena, others, uk_format(arena, "%ss", ops->folder->title));
    if (ops->claims)
      UK_PUSH(arena, others, uk_format(arena, "%s models", (*format)->title));
    else
      EACH_NAME(extension, ops->extensions) UK_PUSH(arena, extensions, *extension);
  }
  return uk_format(arena, "%s files, and %s", join(arena, extensions, " and "), join(arena, others, " and "));
}

const char *uk_describe_model_names(uk_arena *arena) {
  uk_paths names = {0};
  EACH_FORMAT(format) {
    const uk_file_ops *ops = (*format)->files;
    if (ops->folder) UK_PUSH(arena, names, ops->folder->model_names[0]);
    if (ops->usual_name) UK_PUSH(arena, names, ops->usual_name);
  }
  return join(arena, names, " or a ");
}

const uk_folder_layout *uk_layout_of_name(const char *name) {
  EACH_FORMAT(format) {
    const uk_folder_layout *layout = (*format)->files->folder;
    if (!layout) continue;
    EACH_NAME(known, layout->model_names) {
      if (strcmp(name, *known) == 0) return layout;
    }
  }
  return NULL;
}

static const char *find_in(uk_arena *arena, const char *folder, const char *name) {
  const char *path = uk_path_join(arena, folder, name);
  uk_path_info info;
  return uk_host_stat(path, false, &info) == 0 ? path : NULL;
}

const char *uk_find_folder_model(uk_arena *arena, const char *folder) {
  EACH_FORMAT(format) {
    const uk_folder_layout *layout = (*format)->files->folder;
    if (!layout) continue;
    EACH_NAME(name, layout->model_names) {
      const char *path = find_in(arena, folder, *name);
      if (path) return path;
    }
  }
  return NULL;
}

static const char *find_only_claimed(uk_arena *arena, const char *folder) {
  uk_paths entries;
  uk_path_list(arena, folder, &entries);
  const char *found = NULL;
  for (uint32_t i = 0; i < entries.count; i++) {
    const uk_file_ops *ops = ops_of_name(uk_path_name(entries.at[i]));
    if (!ops || !ops->claims || !is_claimed(arena->job, ops, entries.at[i])) continue;
    if (found) return NULL;
    found = entries.at[i];
  }
  return found;
}

const char *uk_find_model_file(uk_arena *arena, const char *folder) {
  const char *path = uk_find_folder_model(arena, folder);
  EACH_FORMAT(format) {
    const uk_file_ops *ops = (*format)->files;
    if (!path && ops->usual_name) path = find_in(arena, folder, ops->usual_name);
  }
  return path ? path : find_only_claimed(arena, folder);
}

bool uk_is_companion(const unknot_file *file, const unknot_model *model) {
  return !file->layout && model->unreadable.is_companion;
}
