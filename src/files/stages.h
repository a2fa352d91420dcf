/* Finds and opens the stages of a pipeline for blame. */
#ifndef UK_FILES_STAGES_H
#define UK_FILES_STAGES_H

#include "files/file.h"

/* Runs unknot_blame on `paths`: the stages in order, or one folder that holds them. `check` may be NULL. */
unknot_status uk_blame_paths(const char *const *paths, size_t count, const unknot_check_options *check,
                             uk_watcher watcher, unknot_report **report, unknot_error *error);

#endif
