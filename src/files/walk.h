/* Finds the models in a folder. */
#ifndef UK_FILES_WALK_H
#define UK_FILES_WALK_H

#include "files/path.h"

/* Whether a walk takes a file of this name: .onnx, .pb, .pbtxt or .meta, in any letter case. */
bool uk_is_model_name(const char *name);
/* Whether `path` is a folder to look for models in, and not itself a SavedModel. */
bool uk_is_folder_of_models(uk_arena *arena, const char *path);

/* The model files and SavedModel folders under `folder`, sorted by path. It follows links, and enters each folder once.
 * What cannot be looked at is listed too, so that opening it reports why. */
uk_paths uk_walk(uk_arena *arena, const char *folder);

#endif
