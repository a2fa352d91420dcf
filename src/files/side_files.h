/* The files that a model needs beside it: external data, variables, assets and checkpoints. */
#ifndef UK_FILES_SIDE_FILES_H
#define UK_FILES_SIDE_FILES_H

#include "files/writer.h"

/* Whether `output` is one of the side files of `model`, or is where the written model would look for one.
 * `file` holds the model, and is NULL for a buffer. */
bool uk_is_side_file(uk_arena *arena, const unknot_model *model, const unknot_file *file, const char *output);

/* Tells the report which external data `model` needs brought from the folder `from` now that it is in `to`, and which
 * is there but is not the source's own. Either folder may be NULL, for a pipe. */
void uk_report_external_data(uk_writer *writer, const unknot_model *model, const char *from, const char *to,
                             unknot_report *report);

#endif
