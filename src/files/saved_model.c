#include "files/saved_model.h"

#include "files/file.h"
#include "files/message.h"
#include "files/replace.h"
#include "files/tree.h"

#include <stdlib.h>
#include <string.h>

typedef struct copier {
  const uk_splice *model;
  uk_tree tree;
  const char *output;
  uk_paths made; /* to remove after a failure */
  uk_meter *meter;
  unknot_report *report;
  unknot_error *error;
} copier;

static bool is_model_file(const copier *self, size_t index) {
  return strcmp(self->tree.paths.items[index], self->model->file->path) == 0;
}

/* The owner must be able to fill a folder, even if the original is read-only. */
static uint32_t folder_mode(const uk_path_info *original) { return original->mode | 0700; }

static unknot_status copy_file(copier *self, const char *from, const char *to) {
  unknot_file *file;
  unknot_error error;
  if (unknot_file_open(from, &file, &error) != UNKNOT_OK)
    return uk_path_fail(self->error, error.status, "%s: %s", from, error.message);
  unknot_piece whole = {.length = file->source.length};
  unknot_status status =
      uk_replace_file(to, self->output, &(uk_splice){&file->source, file, &whole, 1}, self->meter, self->error);
  unknot_file_close(file);
  return status;
}

/* The path of something that is about to be made, or NULL if memory ran out. */
static const char *plan_path(copier *self, const char *folder, const char *name) {
  return uk_paths_add(&self->made, uk_path_join(folder, name)) ? self->made.items[self->made.count - 1] : NULL;
}

static unknot_status copy_entry(copier *self, size_t index, const char *folder) {
  const uk_path_info *info = &self->tree.entries[index].info;
  const char *from = self->tree.paths.items[index];
  if (info->kind == UK_PATH_LINK || info->kind == UK_PATH_STREAM) {
    const char *what = info->kind == UK_PATH_LINK ? "a link that is broken or loops" : "a pipe or a device";
    bool told = uk_path_notice(self->report, UNKNOT_WARNING, "%s is %s, and was not copied.", from, what);
    return told ? UNKNOT_OK : uk_memory_fail(self->error);
  }
  const char *to = plan_path(self, folder, uk_tree_relative_path(&self->tree, index));
  if (!to) return uk_memory_fail(self->error);
  if (info->kind == UK_PATH_FILE) return copy_file(self, from, to);
  int failure = uk_host_make_folder(to, folder_mode(info));
  return failure ? uk_system_fail(self->error, failure, "write", self->output) : UNKNOT_OK;
}

/* The model file comes last, so that a folder that has it is complete. */
static unknot_status fill(copier *self, const char *folder) {
  for (size_t i = 1; i < self->tree.paths.count; i++) {
    unknot_status status = is_model_file(self, i) ? UNKNOT_OK : copy_entry(self, i, folder);
    if (status != UNKNOT_OK) return status;
  }
  const char *to = plan_path(self, folder, uk_path_name(self->model->file->path));
  return to ? uk_replace_file(to, self->output, self->model, self->meter, self->error) : uk_memory_fail(self->error);
}

static unknot_status fill_new_folder(copier *self) {
  char *temporary;
  int failure = uk_make_temporary(self->output, folder_mode(&self->tree.entries[0].info), NULL, &temporary);
  if (failure) return uk_system_fail(self->error, failure, "write", self->output);
  unknot_status status = plan_path(self, "", temporary) ? fill(self, temporary) : uk_memory_fail(self->error);
  if (status == UNKNOT_OK) failure = uk_host_rename(temporary, self->output);
  if (failure) status = uk_system_fail(self->error, failure, "write", self->output);
  if (self->made.count == 0) uk_host_remove(temporary);
  free(temporary);
  return status;
}

unknot_status uk_copy_saved_model(const uk_splice *model, const char *output, uk_meter *meter, unknot_report *report,
                                  unknot_error *error) {
  copier self = {.model = model, .output = output, .meter = meter, .report = report, .error = error};
  int failure = uk_tree_list(model->file->source.name, &self.tree);
  unknot_status status;
  if (failure) {
    status = uk_system_fail(error, failure, "read all of", model->file->source.name);
  } else {
    for (size_t i = 1; i < self.tree.paths.count; i++)
      if (self.tree.entries[i].info.kind == UK_PATH_FILE && !is_model_file(&self, i))
        meter->total += self.tree.entries[i].info.size;
    /* A folder that exists is filled where it is: it may be a mount point or the current folder. */
    status = uk_path_is_folder(output) ? fill(&self, output) : fill_new_folder(&self);
  }
  for (size_t i = self.made.count; status != UNKNOT_OK && i-- > 0;) uk_host_remove(self.made.items[i]);
  uk_paths_free(&self.made);
  uk_tree_free(&self.tree);
  return status;
}
