/* Copies a model that is a folder, with a new model file. */
#ifndef UK_FILES_MODEL_FOLDER_H
#define UK_FILES_MODEL_FOLDER_H

#include "files/writer.h"

/* `model->file` is that model, and `output` a new path or an empty folder. Links become copies of what they lead
 * to, since a relative one would break. Returns what could not be copied: links that are broken or loop, and pipes. */
uk_paths uk_write_model_folder(uk_writer *writer, const char *output, const uk_payload *model);

#endif
