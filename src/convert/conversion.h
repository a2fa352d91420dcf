/* A model on its way to the one that was asked for, as the steps of convert see it. */
#ifndef UK_CONVERT_CONVERSION_H
#define UK_CONVERT_CONVERSION_H

#include "repair/changes.h"

typedef struct uk_conversion {
  unknot_convert_options options;
  uk_settings asked; /* the target, and the sizes to declare */
  uk_draft draft;
  uk_change_log log;
  uk_diagnosis *diagnosis; /* of the draft's model, with no target and no sizes */
  bool is_refused;         /* no later step runs, and nothing is written */
} uk_conversion;

/* Does nothing unless the options ask for it. The model has no error when it starts. */
typedef void uk_convert_step(uk_conversion *self);

/* What this job needs to know of a format. */
typedef struct uk_convert_ops {
  uk_convert_step *const *steps; /* in order, and then NULL */
  unknot_target runtime;         /* a model that it runs counts as sound, once its safe repairs are made */
} uk_convert_ops;

/* A change that cures no finding has this for its code. */
#define UK_ASKED_FOR UK_CODE_COUNT

uk_round uk_conversion_round(uk_conversion *self);
/* Applies the round's edits, frees it and the diagnosis, and checks the result. An error there refuses it. */
void uk_conversion_advance(uk_conversion *self, uk_round *round);
/* The target that was asked for, without the sizes. */
uk_settings uk_conversion_target(const uk_conversion *self);
/* Makes the safe repairs of what the target finds. The diagnosis is then the target's, and an error in it refuses. */
void uk_conversion_repair(uk_conversion *self);
/* Adds a cannot-convert error to the diagnosis, whose arena must hold the message. NULL if there are too many. */
uk_finding *uk_conversion_refuse(uk_conversion *self, uint32_t scope, const char *message);

#endif
