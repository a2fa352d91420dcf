#include "formats/read.h"

#include "formats/onnx/onnx.h"
#include "formats/sniff.h"
#include "formats/tensorflow/tensorflow.h"

static void parse(uk_job *job, void *argument) {
  (void)job;
  uk_model *model = argument;
  uk_sniff(model);
  if (model->unreadable.message) return;
  (model->format == UK_ONNX ? uk_onnx_read : uk_tf_read)(model);
  uk_model_resolve(model);
}

void uk_model_give_up(uk_model *self, const uk_job *job) {
  const char *message = job->error.message, *help = NULL;
  if (strstr(message, "the limit of"))
    help = "unknot's limits lie far above real models, so the file is probably damaged or generated in error.";
  else if (self->source.text)
    help = "Correct the text at that place. TensorFlow cannot parse it either.";
  else if (strstr(message, "cut short"))
    help = "The download or copy did not finish. Fetch the file again, and compare its size with the original's.";
  else
    help = "Fetch or export the file again. A transfer in text mode, or Git's line-ending conversion, damages a binary "
           "model.";
  uk_decline(self, uk_bytes_copy(self->arena, uk_bytes_of(message)).at, help);
}

uk_model *uk_model_read(uk_job *job, const unknot_source *source) {
  uk_model *model = uk_model_new(job, source);
  if (!uk_try(job, parse, model)) uk_model_give_up(model, job);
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
