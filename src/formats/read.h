/* From a source to a resolved model. */
#ifndef UK_FORMATS_READ_H
#define UK_FORMATS_READ_H

#include "model/model.h"

/* The model belongs to `job` until uk_arena_keep(model->arena); unknot_model_free frees it early. */
uk_model *uk_model_read(uk_job *job, const unknot_source *source);
/* Marks the model unreadable for the reason that `job` just failed with. */
void uk_model_give_up(uk_model *self, const uk_job *job);

#endif
