/* Fits the settings' inputs and dimensions to one model. */
#include "cli/options.h"
#include "infer/feeds/feeds.h"
#include "infer/ops.h"
#include "model/attribute.h"

typedef struct fitting {
  uk_model_options *options;
  uk_model *model; /* NULL if there is none to look at */
  uk_name_marks inputs, dims;
} fitting;

static void mark_dims(uk_job *job, void *argument) {
  fitting *self = argument;
  uk_arena *scratch = uk_arena_new(job);
  uk_ids inputs = uk_list_inputs(scratch, self->model, false);
  for (uint32_t i = 0; i < inputs.count; i++) {
    uk_type type = uk_declared_type(scratch, self->model, inputs.at[i] & ~UK_VALUE_BIT);
    for (uint32_t axis = 0; type.has_rank && axis < type.rank; axis++)
      if (uk_size_kind_of(type.dims[axis]) == UK_SIZE_IS_NAME)
        uk_name_mark(&self->dims, uk_size_index(type.dims[axis]), 1);
  }
}

static bool is_marked(const fitting *self, const uk_name_marks *marks, const char *text) {
  uk_name name = self->model ? uk_names_find(&self->model->names, uk_bytes_of(text)) : UK_NONE;
  return name != UK_NONE && uk_name_marked(marks, name);
}

static bool has_input(const fitting *self, const char *text) {
  const uk_infer_ops *ops = self->model ? self->model->format->infer : NULL;
  return is_marked(self, &self->inputs, text) ||
         (ops && ops->input_named && ops->input_named(self->model, uk_bytes_of(text)) != UK_NONE);
}

static void fit(uk_job *job, void *argument) {
  fitting *self = argument;
  uk_model_options *options = self->options;
  uint32_t input_count = options->inputs.count - options->flag_input_count;
  uint32_t dim_count = options->dims.count - options->flag_dim_count;
  if (input_count + dim_count == 0) return;
  if (self->model) {
    self->inputs.arena = self->dims.arena = uk_arena_new(job);
    uk_ids inputs = uk_list_inputs(self->inputs.arena, uk_model_use(job, self->model), true);
    for (uint32_t i = 0; i < inputs.count; i++)
      uk_name_mark(&self->inputs, uk_definition_name(self->model, inputs.at[i]), 1);
    if (dim_count > 0) (void)uk_try(job, mark_dims, self); /* the check will report a damaged declaration */
  }
  uint32_t kept = 0;
  for (uint32_t i = 0; i < options->inputs.count; i++)
    if (i >= input_count || has_input(self, options->inputs.at[i].name))
      options->inputs.at[kept++] = options->inputs.at[i];
  options->inputs.count = kept;
  kept = 0;
  for (uint32_t i = 0; i < options->dims.count; i++)
    if (i >= dim_count || is_marked(self, &self->dims, options->dims.at[i].name))
      options->dims.at[kept++] = options->dims.at[i];
  options->dims.count = kept;
}

unknot_check_options uk_options_fit(uk_model_options *self, unknot_model *model) {
  /* After a failure all are kept, so that none is passed over without a word. */
  (void)uk_run(fit, &(fitting){.options = self, .model = model && !model->unreadable.message ? model : NULL}, NULL);
  unknot_check_options options = self->check;
  options.inputs = self->inputs.at;
  options.input_count = self->inputs.count;
  options.dims = self->dims.at;
  options.dim_count = self->dims.count;
  return options;
}
