#include "cli/examine.h"

#include "files/file.h"
#include "files/kinds.h"
#include "render/amend.h"
#include "render/sarif.h"

#include <stdlib.h>

static void close_model(uk_examination *self) {
  unknot_model_free(self->model);
  unknot_file_close(self->file);
  self->model = NULL;
  self->file = NULL;
}

static unknot_status adapt(const uk_examination *self, unknot_report *report, uk_style style) {
  if (style.omits_limit) return uk_report_set_field(report, "limit", "");
  /* An annotation must point at a file, and a model may go by its folder. */
  bool annotates = style.format == UNKNOT_FORMAT_SARIF || style.format == UNKNOT_FORMAT_GITHUB;
  if (!annotates || !self->file || !self->file->folder) return UNKNOT_OK;
  return uk_report_set_field(report, "file", self->file->path);
}

/* Takes over `report`, which is NULL if memory ran out. */
static void conclude(uk_examination *self, unknot_report *report, uk_style style) {
  unknot_status status = report ? adapt(self, report, style) : UNKNOT_OUT_OF_MEMORY;
  close_model(self);
  if (status == UNKNOT_OK)
    status = style.format == UNKNOT_FORMAT_SARIF ? uk_report_sarif_results(report, &self->text)
                                                 : unknot_report_render(report, style.format, &self->text, NULL);
  self->verdict = status == UNKNOT_OK ? unknot_report_verdict(report) : UNKNOT_VERDICT_UNREADABLE;
  self->exit_status = status == UNKNOT_OK ? unknot_report_exit_status(report) : UK_EXIT_TROUBLE;
  self->has_warnings = status == UNKNOT_OK && unknot_report_count(report, UNKNOT_WARNING) > 0;
  unknot_report_free(report);
}

static void give_up(uk_examination *self, const char *path, unknot_error *error, uk_style style) {
  unknot_report *report = NULL;
  uk_file_explain_failure(self->file, error);
  const char *help = error->status == UNKNOT_OUT_OF_MEMORY
                         ? "The model may be sound. Free some memory, or check fewer models at once with --jobs."
                         : NULL;
  uk_report_unreadable(path, error->message, help, &report);
  conclude(self, report, style);
}

static void refuse_options(uk_examination *self, const unknot_error *error) {
  close_model(self);
  self->misuse = strdup(error->message);
  self->verdict = UNKNOT_VERDICT_UNREADABLE;
  self->exit_status = UK_EXIT_TROUBLE;
}

void uk_examine_read(uk_examination *self, const uk_input *input, uk_style style) {
  unknot_error error;
  if (uk_open_input(input->path, &self->file, &error) != UNKNOT_OK ||
      unknot_model_read(&self->file->source, &self->model, &error) != UNKNOT_OK) {
    give_up(self, input->path, &error, style);
  } else if (input->was_found && uk_is_companion(self->file, self->model)) {
    self->is_skipped = true;
    close_model(self);
  }
}

void uk_examine_model(uk_examination *self, const unknot_check_options *options, uk_style style) {
  if (!self->model) return;
  unknot_report *report = NULL;
  unknot_error error;
  if (unknot_check(self->model, options, &report, &error) == UNKNOT_OK)
    conclude(self, report, style);
  else if (error.status == UNKNOT_INVALID_ARGUMENT)
    refuse_options(self, &error);
  else
    give_up(self, self->file->source.name, &error, style);
}

void uk_examination_release(uk_examination *self) {
  close_model(self);
  unknot_text_free(self->text);
  free(self->misuse);
  self->text = self->misuse = NULL;
}
