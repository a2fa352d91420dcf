#include "cli/examine.h"

#include "files/file.h"
#include "files/kinds.h"
#include "render/amend.h"

#include <stdlib.h>

static void close_model(uk_examination *self) {
  unknot_model_free(self->model);
  unknot_file_close(self->file);
  self->model = NULL;
  self->file = NULL;
}

static void give_up(uk_examination *self, unknot_error *error) {
  uk_file_explain_failure(self->file, error);
  const char *help = error->status == UNKNOT_OUT_OF_MEMORY
                         ? "The model may be sound. Free some memory, or check fewer models at once with --jobs."
                         : NULL;
  uk_report_unreadable(self->input->path, error->message, help, &self->report);
}

static void conclude(uk_examination *self) {
  if (self->report && self->names_file && self->file && self->file->folder)
    uk_report_set_text(self->report, &self->report->file, self->file->path);
  close_model(self);
}

void uk_examine_read(uk_examination *self) {
  unknot_error error;
  unknot_status status = uk_open_input(self->input->path, &self->file, &error);
  uk_file_watch(self->file, self->watcher);
  if (status != UNKNOT_OK || unknot_model_read(&self->file->source, &self->model, &error) != UNKNOT_OK) {
    give_up(self, &error);
    conclude(self);
  } else if (self->input->was_found && uk_is_companion(self->file, self->model)) {
    self->is_skipped = true;
    close_model(self);
  }
}

void uk_examine_model(uk_examination *self, unknot_sorter *sorter) {
  if (!self->model) return;
  unknot_check_options options = uk_options_fit(&self->options, self->model);
  options.sorter = sorter;
  unknot_error error;
  unknot_status status = unknot_check(self->model, &options, &self->report, &error);
  if (status == UNKNOT_INVALID_ARGUMENT)
    self->misuse = strdup(error.message);
  else if (status != UNKNOT_OK)
    give_up(self, &error);
  conclude(self);
}

void uk_examination_release(uk_examination *self) {
  close_model(self);
  unknot_report_free(self->report);
  free(self->misuse);
  self->report = NULL;
  self->misuse = NULL;
}
