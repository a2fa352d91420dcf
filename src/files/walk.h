/* Finds the models in a folder. */
#ifndef UK_FILES_WALK_H
#define UK_FILES_WALK_H

#include "files/path.h"

/* Whether a walk takes a file of this name: .onnx, .pb, .pbtxt or .meta, in any letter case. */
bool uk_is_model_name(const char *name);

/* Adds the model files and SavedModel folders under `folder` to `found`, sorted by path. It follows links, and enters
 * each folder once. What cannot be looked at is added too, so that opening it reports why. */
void uk_walk(const char *folder, uk_paths *found);

#endif
