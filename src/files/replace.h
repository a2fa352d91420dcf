/* Puts a file in place in one step, by writing it under another name first. */
#ifndef UK_FILES_REPLACE_H
#define UK_FILES_REPLACE_H

#include "files/host.h"
#include "files/splice.h"

/* Makes a file, open in `handle`, or where that is NULL a folder, under a new hidden name beside `path`.
 * Returns 0 or an errno code. The caller frees `temporary`. */
int uk_make_temporary(const char *path, uint32_t permissions, int *handle, char **temporary);

/* Writes `content` as `path`, which messages call `name`. A file that it replaces passes on its mode and owner; a new
 * one gets the mode of the content's file. After a failure `path` is as it was. */
unknot_status uk_replace_file(const char *path, const char *name, const uk_splice *content, uk_meter *meter,
                              unknot_error *error);

#endif
