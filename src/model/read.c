/* From a source to a resolved model. */
#include "model/format.h"

static void parse(uk_job *job, void *argument) {
  (void)job;
  uk_model *model = argument;
  uk_sniff(model);
  if (model->unreadable.message) return;
  model->format = model->container->format;
  model->format->read(model);
  uk_model_resolve(model);
}

uk_unreadable uk_why_unreadable(uk_arena *arena, const uk_model *model, const uk_job *job) {
  const char *help = NULL;
  if (job->cause == UK_PAST_LIMIT)
    help = "unknot's limits lie far above real models, so the file is probably damaged or generated in error.";
  else if (model->source.text)
    help = uk_format(arena, "Correct the text at that place. %s cannot parse it either.",
                     model->format ? model->format->title : "Protobuf");
  else if (job->cause == UK_CUT_SHORT)
    help = "The download or copy did not finish. Fetch the file again, and compare its size with the original's.";
  else
    help = "Fetch or export the file again. A transfer in text mode, or Git's line-ending conversion, damages a binary "
           "model.";
  return (uk_unreadable){.message = uk_bytes_copy(arena, uk_bytes_of(job->error.message)).at, .help = help};
}

uk_model *uk_model_read(uk_job *job, const unknot_source *source) {
  uk_model *model = uk_model_new(job, source);
  if (!uk_try(job, parse, model)) model->unreadable = uk_why_unreadable(model->arena, model, job);
  return model;
}

typedef struct read_call {
  const unknot_source *source;
  unknot_model **model;
} read_call;

static void run_read(uk_job *job, void *argument) {
  read_call *call = argument;
  uk_require_argument(job, call->model, "model");
  *call->model = NULL;
  *call->model = uk_model_read(job, call->source);
  uk_arena_keep((*call->model)->arena);
}

unknot_status unknot_model_read(const unknot_source *source, unknot_model **model, unknot_error *error) {
  return uk_run(run_read, &(read_call){source, model}, error);
}

void uk_require_writable(const uk_model *model) {
  if (model->unreadable.message || !model->format->read_only_help) return;
  uk_fail(model->arena->job, UNKNOT_INVALID_ARGUMENT, "unknot does not write %s models. %s", model->format->title,
          model->format->read_only_help);
}
