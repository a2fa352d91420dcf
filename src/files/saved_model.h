/* Copies a SavedModel folder with a new model file. */
#ifndef UK_FILES_SAVED_MODEL_H
#define UK_FILES_SAVED_MODEL_H

#include "files/splice.h"

/* `model->file` is the SavedModel. `output` is a new path or an empty folder, and is so again after a failure.
 * Links become copies of what they lead to, since a relative one would break. The report is told what was left out. */
unknot_status uk_copy_saved_model(const uk_splice *model, const char *output, uk_meter *meter, unknot_report *report,
                                  unknot_error *error);

#endif
