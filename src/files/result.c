/* The public calls that save or copy what sort, fix, convert and extract made. */
#include "files/file.h"
#include "files/path.h"
#include "files/save.h"
#include "findings/report.h"
#include "model/model.h"

typedef struct save_call {
  unknot_report *report;
  const unknot_source *source;
  const char *path;
  unknot_model *model;
} save_call;

static bool lie_within(uk_pieces pieces, const unknot_source *source) {
  UK_EACH_RECORD(unknot_piece, piece, pieces) {
    if (!piece->bytes && piece->offset + piece->length > source->length) return false;
  }
  return true;
}

static unknot_source read_arguments(uk_job *job, const unknot_report *report, const unknot_source *given) {
  uk_require_argument(job, report, "report");
  uk_require_argument(job, given, "source");
  unknot_source source = {0};
  uk_read_options(job, &source, sizeof source, given);
  if (!source.bytes && !source.read) uk_fail(job, UNKNOT_INVALID_ARGUMENT, "the source has neither bytes nor read");
  if (!report->pieces.at) uk_fail(job, UNKNOT_INVALID_ARGUMENT, "the report has no model to write");
  const uk_repacking *repacking = &report->repacking;
  bool fits = repacking->parts.count > 0 ? repacking->parts.at[0].start == source.length + 1
                                         : lie_within(report->pieces, &source) && lie_within(repacking->data, &source);
  if (!fits)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "the report was made from a longer source than this, or another one");
  return source;
}

static bool names_file(const char *path, const unknot_file *file) {
  return file && (strcmp(path, file->source.name) == 0 || strcmp(path, file->path) == 0);
}

static void save(uk_job *job, void *argument) {
  save_call *call = argument;
  unknot_source source = read_arguments(job, call->report, call->source);
  uk_require_argument(job, call->path, "path");
  const unknot_file *file = uk_file_of_source(&source);
  bool is_part = strcmp(call->report->command, "extract") == 0;
  unknot_error error;
  /* The report does not keep the model, which knows the side files that must not be overwritten. */
  if (unknot_model_read(&source, &call->model, &error) == UNKNOT_OK) {
    uk_save_request request = {.source = &source,
                               .file = file,
                               .model = call->model->unreadable.message ? NULL : call->model,
                               .output = !is_part && names_file(call->path, file) ? NULL : call->path,
                               .is_part = is_part,
                               .context = source.context,
                               .progress = source.progress};
    if (uk_save(&request, call->report, &error) == UNKNOT_OK) return;
  }
  uk_file_explain_failure(file, &error);
  uk_fail(job, error.status, "%s", error.message);
}

unknot_status unknot_report_save(unknot_report *self, const unknot_source *source, const char *path,
                                 unknot_error *error) {
  save_call call = {self, source, path, NULL};
  unknot_status status = uk_run(save, &call, error);
  unknot_model_free(call.model);
  return status;
}

typedef struct copy_call {
  const unknot_report *report;
  const unknot_source *source;
  char *buffer;
  size_t capacity;
  bool is_data; /* the new side file is wanted, not the model */
} copy_call;

static void copy_range(uk_job *job, const unknot_source *source, unknot_piece range, char *to) {
  enum { STEP_BYTES = 16 << 20 };
  for (uint64_t done = 0; done < range.length; done += STEP_BYTES) {
    size_t length = (size_t)UK_MIN(range.length - done, STEP_BYTES);
    if (!source->read(source->context, range.offset + done, to + done, length))
      uk_fail(job, UNKNOT_IO_ERROR, "cannot read the model");
    if (source->progress && !source->progress(source->context, range.offset + done + length, source->length))
      uk_require(job, UNKNOT_CANCELLED);
  }
}

static void copy(uk_job *job, void *argument) {
  const copy_call *call = argument;
  unknot_source source = read_arguments(job, call->report, call->source);
  uk_require_argument(job, call->buffer, "buffer");
  uk_pieces pieces = call->is_data ? call->report->repacking.data : call->report->pieces;
  if (uk_pieces_length(pieces) > call->capacity)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "the buffer is shorter than unknot_report_%ssize",
            call->is_data ? "data_" : "");
  const unknot_source *joined = &uk_joined_new(uk_arena_new(job), &source, &call->report->repacking)->source;
  char *to = call->buffer;
  for (uint32_t i = 0; i < pieces.count; to += pieces.at[i++].length) {
    if (pieces.at[i].bytes)
      memcpy(to, pieces.at[i].bytes, (size_t)pieces.at[i].length);
    else
      copy_range(job, joined, pieces.at[i], to);
  }
  const unknot_file *file = uk_file_of_source(&source);
  if (file) uk_file_require_unchanged(file, uk_arena_new(job));
}

unknot_status unknot_report_copy(const unknot_report *self, const unknot_source *source, void *buffer, size_t capacity,
                                 unknot_error *error) {
  return uk_run(copy, &(copy_call){self, source, buffer, capacity, false}, error);
}

uint64_t unknot_report_data_size(const unknot_report *self) { return uk_pieces_length(self->repacking.data); }

unknot_status unknot_report_copy_data(const unknot_report *self, const unknot_source *source, void *buffer,
                                      size_t capacity, unknot_error *error) {
  return uk_run(copy, &(copy_call){self, source, buffer, capacity, true}, error);
}
