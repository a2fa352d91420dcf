#include "files/save.h"

#include "check/facts.h"
#include "files/file.h"
#include "files/model_folder.h"
#include "files/side_files.h"
#include "findings/report.h"
#include "model/files.h"
#include "render/amend.h"

#include <errno.h>
#include <strings.h>

typedef struct saver {
  const uk_save_request *request;
  const unknot_file *file;
  unknot_report *report;
  uk_payload content;
  uk_writer writer;
  uk_arena *arena;
  unknot_model *part; /* what is written, read back */
} saver;

static _Noreturn void refuse(const saver *self, const char *path, const char *reason) {
  uk_fail(self->arena->job, UNKNOT_INVALID_ARGUMENT, "%s %s", uk_path_show(self->arena, path), reason);
}

static void tell(const saver *self, unknot_severity severity, const char *path, const char *message) {
  if (path) message = uk_format(self->arena, "%s %s", uk_path_show(self->arena, path), message);
  uk_require(self->arena->job, uk_report_notice(self->report, severity, message));
}

static void tell_output(const saver *self, const char *path) {
  uk_require(self->arena->job, uk_report_set_text(self->report, &self->report->output, path));
}

bool uk_rewrites_source(const unknot_report *report, const unknot_source *source) {
  size_t count = 0;
  const unknot_piece *pieces = unknot_report_pieces(report, &count);
  uint64_t end = 0;
  for (size_t i = 0; i < count; end += pieces[i++].length)
    if (pieces[i].bytes || pieces[i].offset != end) return true;
  return pieces && end != source->length;
}

/* The layout of the folder that the written file belongs in, or NULL if it stands alone. */
static const uk_folder_layout *needed_layout(const saver *self) {
  const unknot_model *model = self->request->model;
  if (!model || !model->format || self->request->is_part) return NULL;
  const uk_folder_layout *layout = model->format->files->folder;
  return layout && strcmp(model->container->name, layout->container) == 0 ? layout : NULL;
}

static bool makes_folder(const saver *self) { return self->file && self->file->layout && !self->request->is_part; }

static void tell_about_checksum(const saver *self) {
  const uk_folder_layout *layout = needed_layout(self);
  uk_path_info info;
  if (!layout || !uk_rewrites_source(self->report, self->content.source)) return;
  if (uk_path_look(uk_path_join(self->arena, self->file->folder, layout->checksum_name), &info))
    tell(self, UNKNOT_NOTE, layout->checksum_name, layout->checksum_note);
}

static bool is_conversion(const saver *self) { return strcmp(self->report->command, "convert") == 0; }

/* A part or a converted model may need only some of the source's external data, and its own bytes say which. */
static const unknot_model *written_model(saver *self) {
  size_t side_file_count = 0;
  uk_model_side_files(self->request->model, &side_file_count);
  if (!(self->request->is_part || is_conversion(self)) || side_file_count == 0) return self->request->model;
  const uk_spliced *part = uk_spliced_new(self->arena, &self->content.joined->source, self->report->pieces);
  uk_require(self->arena->job, unknot_model_read(&part->source, &self->part, NULL));
  return self->part;
}

/* How the side files would stand beside a model that is written as one file. `path` is NULL for a pipe. */
static uk_side_survey survey_side_files(saver *self, const char *path) {
  const char *from = self->file ? self->file->folder : NULL, *to = path ? uk_path_folder(self->arena, path) : NULL;
  if (!self->request->model || self->report->repacking.data_file) return (uk_side_survey){.from = from, .to = to};
  const uk_folder_layout *layout = needed_layout(self);
  uk_paths locations = layout && from ? uk_files_in_parts(self->arena, from, layout->parts)
                                      : uk_listed_side_files(self->arena, written_model(self));
  return uk_survey_side_files(&self->writer, locations, from, to);
}

/* Refuses to write a model to `path` where that would do harm, and stages the side files that go with a conversion. */
static uk_side_survey prepare_side_files(saver *self, const char *path) {
  const uk_repacking *repacking = &self->report->repacking;
  uk_side_survey survey = survey_side_files(self, path);
  uk_refuse_foreign_side_files(self->arena, &survey);
  if (repacking->data_file) {
    if (strcasecmp(repacking->data_file, uk_path_name(path)) == 0)
      refuse(self, path, "is named both for the model and for its external data");
    uk_payload data = self->content;
    data.pieces = repacking->data.at;
    data.count = repacking->data.count;
    uk_stage_data_file(&self->writer, &survey, repacking->data_file, &data);
  } else if (is_conversion(self)) {
    uk_bring_side_files(&self->writer, &survey, self->file);
  }
  return survey;
}

static void tell_about_side_files(const saver *self, const uk_side_survey *survey) {
  const uk_folder_layout *layout = needed_layout(self);
  uk_report_side_files(self->arena, survey, self->report);
  if (layout) tell(self, UNKNOT_NOTE, NULL, layout->alone_note);
}

static void save_in_place(saver *self) {
  const unknot_file *file = self->file;
  if (!file || !file->folder) refuse(self, "the input", "is no file that could be replaced; name an output");
  const char *given = uk_path_trim(self->arena, file->source.name);
  const char *link = uk_path_is_link(file->path) ? file->path : uk_path_is_link(given) ? given : NULL;
  if (link) refuse(self, link, "is a symbolic link, whose target may be shared; name an output, or the target itself");
  if (unknot_report_verdict(self->report) != UNKNOT_VERDICT_OK) {
    tell(self, UNKNOT_NOTE, file->path,
         "was not changed, because errors are left. Name an output to get what could be repaired.");
  } else if (uk_rewrites_source(self->report, self->content.source)) {
    self->writer.name = file->path;
    uk_side_survey survey =
        self->report->repacking.data_file ? prepare_side_files(self, file->path) : (uk_side_survey){0};
    uk_replace_file(&self->writer, &self->content);
    uk_report_side_files(self->arena, &survey, self->report);
    tell_output(self, file->source.name);
    tell_about_checksum(self);
  }
}

static void save_to_stream(saver *self, const char *path) {
  if (self->report->repacking.data_file)
    refuse(self, self->writer.name, "has no folder for the external data; name a file to write");
  uk_side_survey survey = survey_side_files(self, NULL);
  uk_write_stream(&self->writer, path, &self->content);
  tell_output(self, path ? path : "-");
  tell_about_side_files(self, &survey);
}

static void refuse_side_file(const saver *self, const char *path) {
  if (self->request->model && uk_is_side_file(self->arena, self->request->model, self->file, path))
    refuse(self, path, "is a side file of the model; choose another output");
}

static void save_to_file(saver *self, const char *path) {
  refuse_side_file(self, path);
  if (uk_path_is_link(path)) refuse(self, path, "is a symbolic link; name its target, or another output");
  uk_side_survey survey = prepare_side_files(self, path);
  uk_write_file(&self->writer, path, &self->content);
  tell_output(self, path);
  tell_about_side_files(self, &survey);
}

static void save_as_folder(saver *self, const char *path) {
  uk_paths left_out = uk_write_model_folder(&self->writer, uk_path_trim(self->arena, path), &self->content);
  tell_output(self, path);
  for (uint32_t i = 0; i < left_out.count; i++)
    tell(self, UNKNOT_WARNING, left_out.at[i], "was not copied: it is a pipe, or a link that is broken or loops.");
  tell_about_checksum(self);
}

/* An empty folder becomes the model's folder, or takes a file under the name that it had. */
static void save_to_folder(saver *self, const char *folder) {
  uk_paths entries;
  uk_path_require(self->arena, uk_path_list(self->arena, folder, &entries), "write", folder);
  if (entries.count > 0)
    refuse(self, folder,
           makes_folder(self) ? "is a folder that is not empty; name a new or empty one"
                              : "is a folder that is not empty; name the file to write");
  refuse_side_file(self, folder);
  if (makes_folder(self))
    save_as_folder(self, folder);
  else if (self->file && self->file->folder && !self->file->layout)
    save_to_file(self, uk_path_join(self->arena, folder, uk_path_name(self->file->path)));
  else
    refuse(self, folder, "is a folder; name the file to write");
}

static void refuse_input(const saver *self, const char *name, const uk_path_info *target) {
  const unknot_file *file = self->file;
  if (!file || target->kind == UK_PATH_STREAM) return;
  if (uk_same_file(target, &file->info) || (file->layout && uk_path_is(file->source.name, target)))
    refuse(self, name, "is the input; choose another output (only fix --in-place replaces a model)");
}

static void save_to_stdout(saver *self) {
  uk_path_info target;
  self->writer.name = "standard output";
  if (uk_host_stat_file(UK_STDOUT, &target) == 0) refuse_input(self, self->writer.name, &target);
  save_to_stream(self, NULL);
}

static void save_to_path(saver *self, const char *path) {
  if (!*path) refuse(self, "the output's path", "is empty");
  self->writer.name = path;
  uk_path_info target;
  int failure = uk_host_stat(path, true, &target);
  if (failure == ENOENT) {
    (makes_folder(self) ? save_as_folder : save_to_file)(self, path);
    return;
  }
  uk_path_require(self->arena, failure, "write", path);
  refuse_input(self, path, &target);
  if (target.kind == UK_PATH_STREAM)
    save_to_stream(self, path);
  else if (target.kind == UK_PATH_FOLDER)
    save_to_folder(self, path);
  else if (makes_folder(self))
    refuse(
        self, path,
        uk_format(self->arena, "is a file, but a %s is written as a new or empty folder", self->file->layout->title));
  else
    save_to_file(self, path);
}

static void save(uk_job *job, void *argument) {
  saver *self = argument;
  uk_writer_start(&self->writer, job);
  self->arena = self->writer.arena;
  self->writer.total = uk_pieces_length(self->report->pieces);
  self->content.joined = uk_joined_new(self->arena, self->content.source, &self->report->repacking);
  if (self->request->to_stdout)
    save_to_stdout(self);
  else if (self->request->output)
    save_to_path(self, self->request->output);
  else
    save_in_place(self);
}

unknot_status uk_save(const uk_save_request *request, unknot_report *report, unknot_error *error) {
  saver self = {.request = request,
                .file = request->file,
                .report = report,
                .content = {.source = request->source, .file = request->file},
                .writer = {.context = request->context, .progress = request->progress}};
  self.content.pieces = unknot_report_pieces(report, &self.content.count);
  if (!self.content.pieces) return UNKNOT_OK;
  unknot_status status = uk_run(save, &self, error);
  unknot_model_free(self.part);
  uk_writer_finish(&self.writer, status == UNKNOT_OK);
  return status;
}
