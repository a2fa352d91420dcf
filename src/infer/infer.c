#include "infer/inference.h"

static uk_inference *walk(uk_diagnosis *diagnosis, bool shares_names) {
  uk_arena *arena = diagnosis->arena;
  uk_model *model = diagnosis->model;
  uk_inference *self = UK_NEW(arena, uk_inference, 1);
  *self = (uk_inference){.arena = arena,
                         .diagnosis = diagnosis,
                         .model = model,
                         .ops = model->format->infer,
                         .sizes = uk_sizes_new(arena, &model->names),
                         .scopes = UK_NEW(arena, uk_scope_state, model->scopes.count),
                         .shares_names = shares_names,
                         .input_names.arena = arena,
                         .defaults.arena = arena};
  diagnosis->inference = self;
  uk_prepare_inputs(self);
  if (self->ops->begin) self->state = self->ops->begin(diagnosis);
  uk_walk_model(self);
  uk_finish_groups(self);
  if (self->ops->end) self->ops->end(diagnosis, self->state);
  diagnosis->limit = uk_describe_limit(self);
  return self;
}

/* Gives a list room of its own. */
#define DETACH(arena, list)                                                                                            \
  ((list).at = (list).count ? memcpy(uk_alloc(arena, (list).count, sizeof *(list).at), (list).at,                      \
                                     (list).count * sizeof *(list).at)                                                 \
                            : NULL,                                                                                    \
   (list).capacity = (list).count)

/* Two dimensions with one name are meant to be equal, and that is what makes shapes readable and exact. But no runtime
 * holds a caller to it, and models name unrelated dimensions alike. So if that walk finds faults of shapes, a second
 * one takes every dimension for itself, and is believed if it disagrees. */
void uk_infer(uk_diagnosis *diagnosis) {
  if (!diagnosis->model->format->infer->node || diagnosis->model->scopes.count == 0) return;
  uk_diagnosis before = *diagnosis;
  DETACH(diagnosis->arena, before.findings);
  DETACH(diagnosis->arena, before.repairs);
  DETACH(diagnosis->arena, before.notices);
  const uk_inference *trusting = walk(diagnosis, true);
  if (!trusting->has_shared_name || !trusting->shape_faults) return;
  uk_diagnosis first = *diagnosis;
  *diagnosis = before;
  if (walk(diagnosis, false)->shape_faults == trusting->shape_faults) *diagnosis = first;
}

uk_inference *uk_infer_model(uk_model *model, uk_settings settings) {
  if (!model->format || !model->format->infer) return NULL;
  uk_diagnosis *diagnosis = uk_diagnosis_new(model, settings, NULL);
  uk_infer(diagnosis);
  return diagnosis->inference;
}
