#include "files/save.h"

#include "check/facts.h"
#include "files/file.h"
#include "files/message.h"
#include "files/path.h"
#include "files/replace.h"
#include "files/saved_model.h"
#include "files/side_files.h"
#include "report/amend.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct saver {
  const uk_save_request *request;
  uk_splice content;
  uk_meter meter;
  unknot_report *report;
  unknot_error *error;
} saver;

static unknot_status refuse(const saver *self, const char *path, const char *reason) {
  return uk_path_fail(self->error, UNKNOT_INVALID_ARGUMENT, "%s %s", path, reason);
}

static unknot_status told(const saver *self, bool done) { return done ? UNKNOT_OK : uk_memory_fail(self->error); }

static bool set_output(const saver *self, const char *path) {
  return uk_report_set_field(self->report, "output", path) == UNKNOT_OK;
}

static bool is_link(const char *path) {
  uk_path_info info;
  return uk_host_stat(path, false, &info) == 0 && info.kind == UK_PATH_LINK;
}

static bool is_whole_saved_model(const saver *self) {
  return !self->request->is_part && strcmp(uk_model_format_name(self->request->model), "savedmodel") == 0;
}

static bool tell_about_fingerprint(const saver *self) {
  if (!is_whole_saved_model(self) || uk_splice_is_copy(&self->content)) return true;
  char *path = uk_path_join(self->request->file->folder, "fingerprint.pb");
  if (!path) return false;
  uk_path_info info;
  bool exists = uk_host_stat(path, true, &info) == 0;
  free(path);
  return !exists || uk_path_notice(self->report, UNKNOT_NOTE,
                                   "fingerprint.pb is unchanged, so its hashes describe the model as it was. "
                                   "TensorFlow does not verify them when it loads a model.");
}

/* A part needs only some of the source's external data, and its own file says which. */
static bool tell_about_part(const saver *self, const char *path) {
  size_t count;
  uk_model_side_files(self->request->model, &count);
  if (count == 0) return true;
  unknot_file *file = NULL;
  unknot_model *part = NULL;
  if (unknot_file_open(path, &file, NULL) == UNKNOT_OK) unknot_model_read(&file->source, &part, NULL);
  bool done = uk_report_external_data(part ? part : self->request->model, self->request->file, path, self->report);
  unknot_model_free(part);
  unknot_file_close(file);
  return done;
}

/* Says what a model written as one file needs beside it. `path` is NULL for a pipe. */
static bool tell_about_side_files(const saver *self, const char *path) {
  if (self->request->is_part && path) return tell_about_part(self, path);
  if (is_whole_saved_model(self))
    return uk_path_notice(self->report, UNKNOT_NOTE,
                          "Only the model file was written. It loads as saved_model.%s beside the SavedModel's "
                          "variables and assets; give the SavedModel's folder and an output folder to get them all.",
                          uk_model_is_text(self->request->model) ? "pbtxt" : "pb");
  return uk_report_external_data(self->request->model, self->request->file, path, self->report);
}

static unknot_status save_in_place(saver *self) {
  const unknot_file *file = self->request->file;
  if (!file || !file->folder) return refuse(self, "the input", "is no file that could be replaced; name an output");
  char *given = uk_path_trim(file->source.name);
  if (!given) return uk_memory_fail(self->error);
  const char *link = is_link(file->path) ? file->path : is_link(given) ? file->source.name : NULL;
  free(given);
  if (link) return refuse(self, link, "is a symbolic link, whose target may be shared; name an output, or the target");
  if (unknot_report_verdict(self->report) != UNKNOT_VERDICT_OK)
    return told(self, uk_path_notice(self->report, UNKNOT_NOTE, "Errors are left, so %s was not changed.", file->path));
  if (uk_splice_is_copy(&self->content)) return UNKNOT_OK;
  unknot_status status = uk_replace_file(file->path, file->path, &self->content, &self->meter, self->error);
  return status != UNKNOT_OK ? status : told(self, set_output(self, file->source.name) && tell_about_fingerprint(self));
}

static unknot_status save_to_handle(saver *self, int handle, const char *name) {
  const char *shown = handle == UK_STDOUT ? "standard output" : name;
  unknot_status status = uk_splice_write(&self->content, handle, shown, &self->meter, self->error);
  return status != UNKNOT_OK ? status : told(self, set_output(self, name) && tell_about_side_files(self, NULL));
}

static unknot_status save_to_stream(saver *self, const char *path) {
  int handle;
  int failure = uk_host_open(path, UK_OPEN_WRITE, 0, &handle);
  if (failure) return uk_system_fail(self->error, failure, "write", path);
  unknot_status status = save_to_handle(self, handle, path);
  uk_host_close(handle);
  return status;
}

static unknot_status save_to_file(saver *self, const char *path) {
  unknot_status status = uk_protect_side_files(self->request->model, self->request->file, path, self->error);
  if (status == UNKNOT_OK) status = uk_replace_file(path, path, &self->content, &self->meter, self->error);
  return status != UNKNOT_OK ? status : told(self, set_output(self, path) && tell_about_side_files(self, path));
}

static unknot_status save_to_saved_model(saver *self, const char *path) {
  unknot_status status = uk_copy_saved_model(&self->content, path, &self->meter, self->report, self->error);
  return status != UNKNOT_OK ? status : told(self, set_output(self, path) && tell_about_fingerprint(self));
}

static bool makes_folder(const saver *self) {
  return self->request->file && self->request->file->is_saved_model && !self->request->is_part;
}

static void note_entry(void *context, const char *name) {
  (void)name;
  *(bool *)context = false;
}

/* An empty folder becomes the SavedModel, or takes a file under the name that it had. */
static unknot_status save_to_folder(saver *self, const char *folder) {
  bool is_empty = true;
  int failure = uk_host_list(folder, note_entry, &is_empty);
  if (failure) return uk_system_fail(self->error, failure, "write", folder);
  if (!is_empty)
    return refuse(self, folder,
                  makes_folder(self) ? "is a folder that is not empty; name a new or empty one"
                                     : "is a folder that is not empty; name the file to write");
  if (makes_folder(self)) return save_to_saved_model(self, folder);
  const unknot_file *file = self->request->file;
  if (!file || !file->folder || file->is_saved_model)
    return refuse(self, folder, "is a folder; name the file to write");
  char *path = uk_path_join(folder, uk_path_name(file->path));
  unknot_status status = path ? save_to_file(self, path) : uk_memory_fail(self->error);
  free(path);
  return status;
}

static bool is_input(const saver *self, const uk_path_info *target) {
  const unknot_file *file = self->request->file;
  if (!file || target->kind == UK_PATH_STREAM) return false;
  return uk_same_file(target, &file->info) || (file->is_saved_model && uk_path_is(file->source.name, target));
}

static unknot_status save_to_stdout(saver *self) {
  uk_path_info target;
  if (uk_host_stat_file(UK_STDOUT, &target) == 0 && is_input(self, &target))
    return refuse(self, "standard output", "is the input; choose another output");
  return save_to_handle(self, UK_STDOUT, "-");
}

static unknot_status save_over(saver *self, const char *path, const uk_path_info *target) {
  if (is_input(self, target))
    return refuse(self, path, "is the input; choose another output (only fix --in-place replaces a model)");
  if (target->kind == UK_PATH_STREAM) return save_to_stream(self, path);
  if (target->kind == UK_PATH_FOLDER) return save_to_folder(self, path);
  if (makes_folder(self)) return refuse(self, path, "is a file, but a SavedModel is written as a new or empty folder");
  if (is_link(path)) return refuse(self, path, "is a symbolic link; name its target, or another output");
  return save_to_file(self, path);
}

static unknot_status save_as_new(saver *self, const char *path) {
  char *trimmed = uk_path_trim(path);
  if (!trimmed) return uk_memory_fail(self->error);
  unknot_status status;
  if (is_link(trimmed))
    status = refuse(self, trimmed, "is a broken symbolic link; choose another output");
  else if (makes_folder(self))
    status = save_to_saved_model(self, trimmed);
  else
    status = save_to_file(self, path);
  free(trimmed);
  return status;
}

unknot_status uk_save(const uk_save_request *request, unknot_report *report, unknot_error *error) {
  saver self = {.request = request, .content = {request->source, request->file}, .report = report, .error = error};
  self.content.pieces = unknot_report_pieces(report, &self.content.count);
  if (!self.content.pieces) return UNKNOT_OK;
  self.meter = (uk_meter){0, uk_splice_length(&self.content), request->context, request->progress};
  if (request->to_stdout) return save_to_stdout(&self);
  if (!request->output) return save_in_place(&self);
  if (!*request->output) return refuse(&self, "the output's path", "is empty");
  uk_path_info target;
  int failure = uk_host_stat(request->output, true, &target);
  if (failure && failure != ENOENT) return uk_system_fail(error, failure, "write", request->output);
  return failure ? save_as_new(&self, request->output) : save_over(&self, request->output, &target);
}
