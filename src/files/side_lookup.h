/* The two functions by which a file's source shows its side files. `context` is the unknot_file. */
#ifndef UK_FILES_SIDE_LOOKUP_H
#define UK_FILES_SIDE_LOOKUP_H

#include "unknot.h"

unknot_side_file_kind uk_look_at_side_file(void *context, const char *location, uint64_t *size);
bool uk_read_side_file(void *context, const char *location, uint64_t offset, void *buffer, size_t length);

#endif
