#include "files/model_folder.h"

#include "files/file.h"
#include "files/tree.h"

/* The owner must be able to fill a folder, even if the original is read-only. */
static uint32_t folder_mode(const uk_tree_entry *original) { return original->info.mode | 0700; }

static void copy_file(uk_writer *writer, const char *from, const char *to) {
  uk_payload content = uk_writer_open_whole(writer, from);
  uk_write_file(writer, to, &content);
}

/* The path of something that is about to be made in `folder`. */
static const char *new_path(uk_writer *writer, const char *folder, const char *name) {
  const char *path = uk_path_join(writer->arena, folder, name + strspn(name, "/"));
  UK_PUSH(writer->arena, writer->made, path);
  return path;
}

static bool is_model_file(const uk_tree_entry *entry, const uk_payload *model) {
  return strcmp(entry->path, model->file->path) == 0;
}

/* The model file comes last, so that a folder that has it is complete. */
static uk_paths fill(uk_writer *writer, const char *folder, const uk_tree *tree, const uk_payload *model) {
  uk_paths left_out = {0};
  size_t root_length = strlen(tree->at[0].path);
  for (uint32_t i = 1; i < tree->count; i++) {
    const uk_tree_entry *entry = &tree->at[i];
    if (entry->info.kind == UK_PATH_FOLDER) {
      int failure = uk_host_make_folder(new_path(writer, folder, entry->path + root_length), folder_mode(entry));
      uk_path_require(writer->arena, failure, "write", writer->name);
    } else if (entry->info.kind == UK_PATH_FILE && !is_model_file(entry, model)) {
      copy_file(writer, entry->path, new_path(writer, folder, entry->path + root_length));
    } else if (!is_model_file(entry, model)) {
      UK_PUSH(writer->arena, left_out, entry->path);
    }
  }
  uk_write_file(writer, new_path(writer, folder, uk_path_name(model->file->path)), model);
  return left_out;
}

uk_paths uk_write_model_folder(uk_writer *writer, const char *output, const uk_payload *model) {
  uk_tree tree = uk_tree_list(writer->arena, model->source->name);
  for (uint32_t i = 0; i < tree.count; i++)
    if (tree.at[i].info.kind == UK_PATH_FILE && !is_model_file(&tree.at[i], model))
      writer->total += tree.at[i].info.size;
  /* A folder that exists is filled where it is, since a mount point or the current folder cannot be replaced. */
  bool exists = uk_path_is_folder(output);
  const char *folder = exists ? output : uk_write_temporary_folder(writer, output, folder_mode(&tree.at[0]));
  uk_paths left_out = fill(writer, folder, &tree, model);
  if (!exists) uk_path_require(writer->arena, uk_host_rename(folder, output), "write", output);
  writer->made.count = 0;
  return left_out;
}
