/* The files that a model needs beside it: ONNX external data, a SavedModel's variables, a meta graph's checkpoint. */
#ifndef UK_FILES_SIDE_FILES_H
#define UK_FILES_SIDE_FILES_H

#include "unknot.h"

/* Refuses an `output` that is one of the side files of `model`, or where the written model would look for one.
 * `file` holds the model, and is NULL for a buffer. */
unknot_status uk_protect_side_files(const unknot_model *model, const unknot_file *file, const char *output,
                                    unknot_error *error);

/* Tells the report which external data `model`, now written as `output`, still needs from beside `source`, and which
 * of it is there but is not the source's own. Either may be NULL, for a pipe. Returns false if memory ran out. */
bool uk_report_external_data(const unknot_model *model, const unknot_file *source, const char *output,
                             unknot_report *report);

#endif
