/* A real tensor in a file, where the shape of an input is asked for. */
#ifndef UK_FILES_FEED_FILE_H
#define UK_FILES_FEED_FILE_H

#include "files/path.h"

/* Whether `given` names such a file from `folder`, and is no shape. */
bool uk_names_feed_file(uk_arena *arena, const char *folder, const char *given);
/* `given` itself if it is a shape; else the type, shape and integers of the NumPy array that it names. */
const char *uk_resolve_feed(uk_arena *arena, const char *folder, const char *given);

#endif
