/* Writes the model that sort, fix or extract made, so that no failure loses anything. */
#ifndef UK_FILES_SAVE_H
#define UK_FILES_SAVE_H

#include "unknot.h"

typedef struct uk_save_request {
  const unknot_source *source; /* what the report's pieces refer to */
  const unknot_file *file;     /* the file behind `source`, or NULL if it is a buffer */
  const unknot_model *model;   /* NULL for an edge list */
  const char *output;          /* a path; NULL to replace `file`, unless the errors that are left forbid it */
  bool to_stdout;              /* in place of `output` */
  bool is_part;                /* an extract: one file even from a model that is a folder, with side files of its own */
  void *context;
  bool (*progress)(void *context, uint64_t done, uint64_t total); /* optional; false cancels */
} uk_save_request;

/* Writes the report's pieces, if it has any, and adds `output` and the notices about side files to it.
 * UNKNOT_INVALID_ARGUMENT: writing there would lose something. A failed write leaves the files as they were. */
unknot_status uk_save(const uk_save_request *request, unknot_report *report, unknot_error *error);

/* Whether the report has pieces, and they are more than its source over again. */
bool uk_rewrites_source(const unknot_report *report, const unknot_source *source);

#endif
