/* A baseline file: the findings that a repository has accepted, by model. */
#ifndef UK_FILES_BASELINE_H
#define UK_FILES_BASELINE_H

#include "base/names.h"
#include "files/json_file.h"
#include "files/pattern.h"

typedef struct uk_baseline_entry {
  const char *model;            /* its path from the baseline's folder */
  uk_paths codes, fingerprints; /* by finding */
  bool is_new;                  /* the model was checked in this run */
} uk_baseline_entry;

/* Start with it zeroed, which is no baseline, and close `json` however the job ended. */
typedef struct uk_baseline {
  uk_json_file json;
  uk_base_folder base;
  uk_names models;
  UK_LIST(uk_baseline_entry) entries; /* by name in `models` */
} uk_baseline;

void uk_baseline_read(uk_baseline *self, uk_arena *arena, const char *path);
/* The same, but a file that is missing or empty is an empty baseline. */
void uk_baseline_read_to_update(uk_baseline *self, uk_arena *arena, const char *path);

/* The fingerprints that are accepted for the model at `path`. */
uk_paths uk_baseline_for(const uk_baseline *self, uk_arena *arena, const char *path);
/* Forgets what the baseline holds for the model at `path`, and gives its entry to fill, valid until the next call. */
uk_baseline_entry *uk_baseline_replace(uk_baseline *self, const char *path);
/* Merges the new entries into the file as it is now, and replaces it in one step, leaving out models that are gone.
 * `count` gets how many findings it holds. Returns false, having done nothing, while another process holds the lock. */
bool uk_baseline_write(uk_baseline *self, uint64_t *count);
/* The file whose presence is that lock. */
const char *uk_baseline_lock_path(const uk_baseline *self);

#endif
